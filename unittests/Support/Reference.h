//===- Reference.h - The operators, written a second time -------*- C++ -*-===//

#ifndef KERNEL_UNITTESTS_SUPPORT_REFERENCE_H
#define KERNEL_UNITTESTS_SUPPORT_REFERENCE_H

#include "kernel/Dialect/Kernel/IR/Operator.h"

namespace mlir::kernel::test {

/// What the ops' descriptions say that `which` gives, in `width` bits. It
/// shares no code with `evaluate`.
APInt applyReference(Operator which, ArrayRef<APInt> operands, unsigned width);

/// Every value of a small width. Of a larger one, those near where something
/// changes: zero, the width as a shift count, and both ways to overflow.
SmallVector<APInt> getEdgeValues(unsigned width);

/// The operators from `first` to `last`.
inline auto getOperators(Operator first, Operator last) {
  return llvm::enum_seq_inclusive(first, last,
                                  llvm::force_iteration_on_noniterable_enum);
}

} // namespace mlir::kernel::test

#endif // KERNEL_UNITTESTS_SUPPORT_REFERENCE_H
