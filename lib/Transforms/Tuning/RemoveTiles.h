//===- RemoveTiles.h - Read what a tile held from buffers -------*- C++ -*-===//

#ifndef KERNEL_LIB_TRANSFORMS_TUNING_REMOVETILES_H
#define KERNEL_LIB_TRANSFORMS_TUNING_REMOVETILES_H

#include "kernel/Dialect/Kernel/IR/KernelOps.h"

namespace mlir::kernel {

/// Leaves `source`, from `createSource`, with no shared memory and no barrier.
/// Gives why it cannot, if so; `source` is then spoilt.
StringRef removeTiles(FuncOp source);

} // namespace mlir::kernel

#endif // KERNEL_LIB_TRANSFORMS_TUNING_REMOVETILES_H
