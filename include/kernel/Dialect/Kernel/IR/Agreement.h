//===- Agreement.h - Who gets the same from an op ---------------*- C++ -*-===//

#ifndef KERNEL_DIALECT_KERNEL_IR_AGREEMENT_H
#define KERNEL_DIALECT_KERNEL_IR_AGREEMENT_H

#include "kernel/Dialect/Kernel/IR/KernelOps.h"

namespace mlir::kernel {

/// Whether the invocations of one `scope` get the same from `op`, and store the
/// same, if they run it together on equal operands. False unless the op says
/// so.
bool isUniformIn(Operation *op, Scope scope);

/// Whether some op of `kernel` is opaque, or gives what is no number, or what
/// neither its operands nor memory decide. Such an op might read any id.
bool hasUnknownOp(FuncOp kernel);

} // namespace mlir::kernel

#endif // KERNEL_DIALECT_KERNEL_IR_AGREEMENT_H
