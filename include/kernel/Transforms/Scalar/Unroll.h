//===- Unroll.h - Unroll one loop -------------------------------*- C++ -*-===//

#ifndef KERNEL_TRANSFORMS_SCALAR_UNROLL_H
#define KERNEL_TRANSFORMS_SCALAR_UNROLL_H

#include "kernel/Analysis/Symbolic/Trace.h"

namespace mlir::kernel {

/// Replaces the `scf.for` or `scf.while` `op` by its `trips`.
void unroll(Operation *op, TripCount trips);

} // namespace mlir::kernel

#endif // KERNEL_TRANSFORMS_SCALAR_UNROLL_H
