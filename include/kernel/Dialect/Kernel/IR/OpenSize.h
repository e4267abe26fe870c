//===- OpenSize.h - Kernels whose size nobody chose -------------*- C++ -*-===//

#ifndef KERNEL_DIALECT_KERNEL_IR_OPENSIZE_H
#define KERNEL_DIALECT_KERNEL_IR_OPENSIZE_H

#include "kernel/Dialect/Kernel/IR/KernelOps.h"

namespace mlir::kernel {

/// Whether its workgroup size is only a default. It is compiled for that size,
/// but what holds for one invocation says nothing of what its author meant, so
/// no verdict or explanation rests on it.
inline bool hasOpenSize(FuncOp kernel) {
  return kernel->hasAttr(openSizeAttrName);
}

/// The flag that would give it its size.
inline StringRef getSizeFlag(FuncOp kernel) {
  auto flag = kernel->getAttrOfType<StringAttr>(openSizeAttrName);
  return flag ? flag.getValue() : "--threads";
}

} // namespace mlir::kernel

#endif // KERNEL_DIALECT_KERNEL_IR_OPENSIZE_H
