//===- Words.h - What words hold, for front ends ----------------*- C++ -*-===//

#ifndef KERNEL_FRONTEND_WORDS_H
#define KERNEL_FRONTEND_WORDS_H

#include "kernel/Dialect/Kernel/IR/KernelTypes.h"
#include "mlir/IR/Builders.h"

namespace mlir::kernel {

/// The two `f16` of `word` as `f32`, the low one first.
SmallVector<Value> createHalves(OpBuilder &builder, Location location,
                                Value word);

/// The word at `position` of a ballot in which the lanes below `limit` vote.
Value createLaneMask(ImplicitLocOpBuilder &builder, Value limit,
                     unsigned position);

/// How many of the lanes below `limit` have a bit among the four words
/// of `ballot`. It involves no other lane.
Value createVoteCount(OpBuilder &builder, Location location, ValueRange ballot,
                      Value limit);

} // namespace mlir::kernel

#endif // KERNEL_FRONTEND_WORDS_H
