//===- Words.h - What words hold, for front ends ----------------*- C++ -*-===//

#ifndef KERNEL_FRONTEND_WORDS_H
#define KERNEL_FRONTEND_WORDS_H

#include "kernel/Dialect/Kernel/IR/KernelTypes.h"
#include "mlir/IR/Builders.h"

namespace mlir::kernel {

/// The two `f16` of `word` as `f32`, the low one first.
SmallVector<Value> createHalves(OpBuilder &builder, Location location,
                                Value word);

/// How many of the lanes below the id `limit` have a bit among the four words
/// of `ballot`. It involves no other lane.
Value createVoteCount(OpBuilder &builder, Location location, ValueRange ballot,
                      IdKind limit);

} // namespace mlir::kernel

#endif // KERNEL_FRONTEND_WORDS_H
