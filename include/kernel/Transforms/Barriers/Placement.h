//===- Placement.h - Barriers for code that a pass made ---------*- C++ -*-===//

#ifndef KERNEL_TRANSFORMS_BARRIERS_PLACEMENT_H
#define KERNEL_TRANSFORMS_BARRIERS_PLACEMENT_H

#include "kernel/Dialect/Kernel/IR/KernelOps.h"

namespace mlir::kernel {

/// Puts in the body of `loop` the fewest barriers that order its kernel's
/// shared memory, each as late as it can stand. Fails if none are proven to.
LogicalResult placeSharedBarriers(scf::ForOp loop);

} // namespace mlir::kernel

#endif // KERNEL_TRANSFORMS_BARRIERS_PLACEMENT_H
