//===- Registration.h - Make the project known to MLIR ----------*- C++ -*-===//

#ifndef KERNEL_DRIVER_REGISTRATION_H
#define KERNEL_DRIVER_REGISTRATION_H

#include "mlir/IR/DialectRegistry.h"

namespace mlir::kernel {

/// Our dialects, and those that we lower through.
void registerDialects(DialectRegistry &registry);
/// Our passes and pipelines, and upstream's that apply to our IR.
void registerPasses();

} // namespace mlir::kernel

#endif // KERNEL_DRIVER_REGISTRATION_H
