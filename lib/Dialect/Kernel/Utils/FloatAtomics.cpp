//===- FloatAtomics.cpp - What atomics on floats need ---------------------===//

#include "kernel/Dialect/Kernel/Utils/FloatAtomics.h"

using namespace mlir;
using namespace mlir::kernel;

bool kernel::holdsFloatsAsWords(Value root) {
  return llvm::any_of(root.getUsers(), [](Operation *user) {
    auto atomic = dyn_cast<AtomicOp>(user);
    return atomic && atomic.getType().isF32() &&
           atomic.getKind() != AtomicKind::AddF;
  });
}

void kernel::assumeFloatAtomics(FuncOp kernel) {
  kernel.walk([&](AtomicOp atomic) {
    if (atomic.getKind() == AtomicKind::AddF)
      kernel->setAttr(floatAtomicsAttrName, UnitAttr::get(kernel.getContext()));
  });
}
