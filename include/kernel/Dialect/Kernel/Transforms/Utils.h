//===- Utils.h - What several passes share ----------------------*- C++ -*-===//

#ifndef KERNEL_DIALECT_KERNEL_TRANSFORMS_UTILS_H
#define KERNEL_DIALECT_KERNEL_TRANSFORMS_UTILS_H

#include "kernel/Dialect/Kernel/IR/KernelOps.h"
#include "mlir/Rewrite/FrozenRewritePatternSet.h"

namespace mlir::kernel {

/// The patterns of `--kernel-simplify`, and their application.
FrozenRewritePatternSet getSimplifications(MLIRContext *context);
void simplify(FuncOp kernel, const FrozenRewritePatternSet &patterns);

/// Adds to each barrier the spaces of the fences that can reach it.
void widenBarriers(FuncOp kernel);

} // namespace mlir::kernel

#endif // KERNEL_DIALECT_KERNEL_TRANSFORMS_UTILS_H
