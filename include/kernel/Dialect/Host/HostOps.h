//===- HostOps.h - The host dialect -----------------------------*- C++ -*-===//

#ifndef KERNEL_DIALECT_HOST_HOSTOPS_H
#define KERNEL_DIALECT_HOST_HOSTOPS_H

#include "kernel/Dialect/Kernel/IR/KernelOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

#include "kernel/Dialect/Host/HostDialect.h.inc"
#include "kernel/Dialect/Host/HostEnums.h.inc"

#define GET_TYPEDEF_CLASSES
#include "kernel/Dialect/Host/HostTypes.h.inc"

#define GET_OP_CLASSES
#include "kernel/Dialect/Host/HostOps.h.inc"

namespace mlir::host {

/// Whether a value of `type` is a handle, which its owner must release.
bool isObject(Type type);

/// The program in `module` if it has something to run, or else null.
ProgramOp findRunnableProgram(ModuleOp module);

} // namespace mlir::host

#endif // KERNEL_DIALECT_HOST_HOSTOPS_H
