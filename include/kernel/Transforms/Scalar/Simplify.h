//===- Simplify.h - Simplify from within another pass -----------*- C++ -*-===//

#ifndef KERNEL_TRANSFORMS_SCALAR_SIMPLIFY_H
#define KERNEL_TRANSFORMS_SCALAR_SIMPLIFY_H

#include "kernel/Dialect/Kernel/IR/KernelOps.h"
#include "mlir/Rewrite/FrozenRewritePatternSet.h"

namespace mlir::kernel {

/// The patterns of `--kernel-simplify`, and their application.
FrozenRewritePatternSet getSimplifications(MLIRContext *context);
void simplify(FuncOp kernel, const FrozenRewritePatternSet &patterns);

/// Erases the unused ops that have neither effects nor regions.
void eraseDeadOps(FuncOp kernel);

/// Whether a device may approximate `op`, as it does a quotient or a sine.
bool isApproximated(Operation *op);

} // namespace mlir::kernel

#endif // KERNEL_TRANSFORMS_SCALAR_SIMPLIFY_H
