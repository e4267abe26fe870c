//===- Carry.h - What a kernel keeps at the gpu stage -----------*- C++ -*-===//

#ifndef KERNEL_CONVERSION_CARRY_H
#define KERNEL_CONVERSION_CARRY_H

#include "kernel/Dialect/Kernel/IR/KernelOps.h"

namespace mlir::kernel {

/// Copies the attributes that mean the same on a `kernel.func` and a
/// `gpu.func`. Lowering settles an open size, so that is not among them.
inline void carryAttributes(Operation *from, Operation *to) {
  for (StringRef name :
       {fusedAttrName, foreignAttrName, asWrittenAttrName, uncheckedAttrName,
        volatileAttrName, nativeFloatsAttrName, preconditionsAttrName,
        subgroupSizeAttrName, vendorIdAttrName, cappedLoopsAttrName,
        minWorkgroupsAttrName, minWorkgroupTotalAttrName})
    if (Attribute value = from->getAttr(name))
      to->setAttr(name, value);
}

} // namespace mlir::kernel

#endif // KERNEL_CONVERSION_CARRY_H
