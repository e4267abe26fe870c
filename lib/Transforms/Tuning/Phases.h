//===- Phases.h - A kernel's body between its barriers ----------*- C++ -*-===//

#ifndef KERNEL_LIB_TRANSFORMS_TUNING_PHASES_H
#define KERNEL_LIB_TRANSFORMS_TUNING_PHASES_H

#include "kernel/Dialect/Kernel/IR/KernelOps.h"

namespace mlir::kernel {

/// The ops of the body of `kernel`, cut after each barrier that orders the
/// whole workgroup's shared memory.
SmallVector<SmallVector<Operation *, 0>> splitIntoPhases(FuncOp kernel);

} // namespace mlir::kernel

#endif // KERNEL_LIB_TRANSFORMS_TUNING_PHASES_H
