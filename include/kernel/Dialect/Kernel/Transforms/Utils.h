//===- Utils.h - What several passes share ----------------------*- C++ -*-===//

#ifndef KERNEL_DIALECT_KERNEL_TRANSFORMS_UTILS_H
#define KERNEL_DIALECT_KERNEL_TRANSFORMS_UTILS_H

#include "kernel/Dialect/Kernel/IR/KernelOps.h"
#include "mlir/Rewrite/FrozenRewritePatternSet.h"

namespace mlir::kernel {

/// The patterns of `--kernel-simplify`, and their application.
FrozenRewritePatternSet getSimplifications(MLIRContext *context);
void simplify(FuncOp kernel, const FrozenRewritePatternSet &patterns);

/// Whether each run of `size` local indices can be made a subgroup, and the
/// promise that it will be.
bool canAssumeSubgroups(FuncOp kernel, unsigned size);
void assumeSubgroups(FuncOp kernel, unsigned size);

/// Spells out each global id, from the workgroup's and the local one.
void expandGlobalIds(FuncOp kernel);

/// Makes `value`, which is defined under branches, usable in the block `outer`
/// after them. It is zero for an invocation that did not compute it.
Value exportFromBranches(Value value, Block *outer);

/// Ends the branch around `op` just before it, and goes on in a second branch
/// on the same test, which it gives.
scf::IfOp splitBranchBefore(Operation *op);

/// The number of ops in `op`, itself included and constants left out.
uint64_t countOps(Operation *op);

/// Adds to each barrier the spaces of the fences that can reach it.
void widenBarriers(FuncOp kernel);

} // namespace mlir::kernel

#endif // KERNEL_DIALECT_KERNEL_TRANSFORMS_UTILS_H
