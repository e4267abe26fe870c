//===- WideOps.h - Runs of words --------------------------------*- C++ -*-===//

#ifndef KERNEL_DIALECT_KERNEL_IR_WIDEOPS_H
#define KERNEL_DIALECT_KERNEL_IR_WIDEOPS_H

#include "kernel/Dialect/Kernel/IR/KernelOps.h"

namespace mlir::kernel {

/// The most words that one access moves.
constexpr unsigned maxRunWords = 4;

/// How many elements of the array `root` a run of `words` holds.
unsigned countRunElements(RefType root, unsigned words);

/// How many numbers it holds.
unsigned countRunNumbers(RefType root, unsigned words);

/// Whether each aligned run of `elements` lies all in the array `root`, or all
/// outside it, by its type or by its kernel's preconditions.
bool holdsWholeRuns(TypedValue<RefType> root, unsigned elements);

/// The words that hold `numbers`, which are of one type. Narrow ones are packed
/// in `i32`s, the first lowest.
SmallVector<Value> packWords(OpBuilder &builder, Location location,
                             ValueRange numbers);
/// The number of `type` at `position` among those that `words` hold.
Value unpackNumber(OpBuilder &builder, Location location, ValueRange words,
                   unsigned position, Type type);

/// Replaces each wide access by plain ones, which analyses can follow.
void narrowAccesses(FuncOp kernel);

} // namespace mlir::kernel

#endif // KERNEL_DIALECT_KERNEL_IR_WIDEOPS_H
