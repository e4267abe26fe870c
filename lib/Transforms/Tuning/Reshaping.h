//===- Reshaping.h - Passes that deal a kernel's work anew ------*- C++ -*-===//

#ifndef KERNEL_LIB_TRANSFORMS_TUNING_RESHAPING_H
#define KERNEL_LIB_TRANSFORMS_TUNING_RESHAPING_H

#include "kernel/Dialect/Kernel/IR/KernelOps.h"

namespace mlir::kernel {

/// Why one invocation may not do the work of others, of its workgroup or of
/// another; empty if it may.
StringRef findObstacleToReshaping(FuncOp kernel);

/// A copy of `kernel` for code to be emitted from. Its ids stand at its top,
/// and none is global.
OwningOpRef<FuncOp> createSource(FuncOp kernel);
/// A copy of `kernel` with an empty body, and a workgroup of `invocations` in a
/// row.
OwningOpRef<FuncOp> createTarget(FuncOp kernel, int32_t invocations);
/// Gives `kernel` the body and the attributes of `target`.
void replaceKernel(FuncOp kernel, FuncOp target);

/// Says that a workgroup of `kernel` does the work of `merge` of the source's,
/// and pays from `leastWorkgroups` of those on.
void markMerged(FuncOp kernel, ArrayRef<int32_t> merge,
                uint64_t leastWorkgroups);

/// Says that each barrier of `kernel` is removed, for `reason`.
void remarkOnBarriers(FuncOp kernel, StringRef reason);

} // namespace mlir::kernel

#endif // KERNEL_LIB_TRANSFORMS_TUNING_RESHAPING_H
