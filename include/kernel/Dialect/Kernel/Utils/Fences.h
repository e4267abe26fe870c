//===- Fences.h - Let barriers acquire what fences release ------*- C++ -*-===//

#ifndef KERNEL_DIALECT_KERNEL_UTILS_FENCES_H
#define KERNEL_DIALECT_KERNEL_UTILS_FENCES_H

#include "kernel/Dialect/Kernel/IR/KernelOps.h"

namespace mlir::kernel {

/// Adds to each barrier the spaces of the fences that can reach it.
void widenBarriers(FuncOp kernel);

} // namespace mlir::kernel

#endif // KERNEL_DIALECT_KERNEL_UTILS_FENCES_H
