//===- FloatAtomics.h - What atomics on floats need -------------*- C++ -*-===//

#ifndef KERNEL_DIALECT_KERNEL_UTILS_FLOATATOMICS_H
#define KERNEL_DIALECT_KERNEL_UTILS_FLOATATOMICS_H

#include "kernel/Dialect/Kernel/IR/KernelOps.h"

namespace mlir::kernel {

/// Whether `root` has an atomic on a float other than `addf`. Only integers are
/// sure to have those, and a SPIR-V variable has one type, so all its `f32` are
/// then declared as words.
bool holdsFloatsAsWords(Value root);

/// Lets `kernel` use the device's atomic addition of floats, if it makes any.
void assumeFloatAtomics(FuncOp kernel);

} // namespace mlir::kernel

#endif // KERNEL_DIALECT_KERNEL_UTILS_FLOATATOMICS_H
