//===- Subgroups.h - Which kernels use subgroups ----------------*- C++ -*-===//

#ifndef KERNEL_DIALECT_KERNEL_IR_SUBGROUPS_H
#define KERNEL_DIALECT_KERNEL_IR_SUBGROUPS_H

#include "kernel/Dialect/Kernel/IR/KernelOps.h"

namespace mlir::kernel {

/// Whether `op`, or any in `kernel`, could tell how invocations are dealt into
/// subgroups.
bool isSubgroupOp(Operation *op);
bool usesSubgroups(FuncOp kernel);

/// Whether each run of `size` local indices can be made a subgroup, and the
/// promise that it will be.
bool canAssumeSubgroups(FuncOp kernel, unsigned size);
void assumeSubgroups(FuncOp kernel, unsigned size);

/// For a pass that was given `size`: the target's, if `kernel` has one. A size
/// of 0 forbids assuming any, and stays 0.
unsigned chooseSubgroupSize(FuncOp kernel, unsigned size);

} // namespace mlir::kernel

#endif // KERNEL_DIALECT_KERNEL_IR_SUBGROUPS_H
