//===- Clearing.h - Store zeros with loops ----------------------*- C++ -*-===//

#ifndef KERNEL_DIALECT_KERNEL_UTILS_CLEARING_H
#define KERNEL_DIALECT_KERNEL_UTILS_CLEARING_H

#include "kernel/Dialect/Kernel/IR/KernelOps.h"

namespace mlir::kernel {

/// Stores zeros to `root`. Each nest of arrays in it counts as one array, of
/// which this clears the element `first` and every `step`th after it.
void createClearingLoops(ImplicitLocOpBuilder &builder, Value root, Value first,
                         int64_t step);

} // namespace mlir::kernel

#endif // KERNEL_DIALECT_KERNEL_UTILS_CLEARING_H
