//===- Branches.h - Take values and ops out of branches ---------*- C++ -*-===//

#ifndef KERNEL_DIALECT_KERNEL_UTILS_BRANCHES_H
#define KERNEL_DIALECT_KERNEL_UTILS_BRANCHES_H

#include "kernel/Dialect/Kernel/IR/KernelOps.h"

namespace mlir::kernel {

/// The operands of `op`, and what its regions use from outside.
SetVector<Value> getUsedValues(Operation *op);

/// Makes `value`, which is defined under branches, usable in the block `outer`
/// after them. It is zero for an invocation that did not compute it.
Value exportFromBranches(Value value, Block *outer);

/// Ends the branch around `op` just before it, and goes on in a second branch
/// on the same test, which it gives.
scf::IfOp splitBranchBefore(Operation *op);

} // namespace mlir::kernel

#endif // KERNEL_DIALECT_KERNEL_UTILS_BRANCHES_H
