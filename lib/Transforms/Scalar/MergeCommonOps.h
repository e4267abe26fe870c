//===- MergeCommonOps.h - Compute each value once ---------------*- C++ -*-===//

#ifndef LIB_DIALECT_KERNEL_TRANSFORMS_MERGECOMMONOPS_H
#define LIB_DIALECT_KERNEL_TRANSFORMS_MERGECOMMONOPS_H

#include "kernel/Dialect/Kernel/IR/KernelOps.h"

namespace mlir::kernel {

/// Merges common subexpressions in linear time, and gives whether it found any.
bool mergeCommonOps(FuncOp kernel);

} // namespace mlir::kernel

#endif // LIB_DIALECT_KERNEL_TRANSFORMS_MERGECOMMONOPS_H
