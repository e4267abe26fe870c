//===- KernelOps.cpp - The generated part of the ops ----------------------===//

#include "kernel/Dialect/Kernel/IR/KernelOps.h"

using namespace mlir;
using namespace mlir::kernel;

/// Nothing can change read-only memory, so reading it has no effect, and
/// upstream's passes may merge such loads across barriers.
static void
getAccessEffects(AccessOpInterface access,
                 SmallVectorImpl<MemoryEffects::EffectInstance> &effects) {
  if (access.getRoot().getType().getReadOnly())
    return;
  OpOperand *root = &access.getRootMutable();
  if (access->getNumResults() != 0)
    effects.emplace_back(MemoryEffects::Read::get(), root);
  // Even an atomic load must not be merged with an earlier one.
  if (access.writes() || isa<AtomicOp>(access))
    effects.emplace_back(MemoryEffects::Write::get(), root);
}

#define GET_OP_CLASSES
#include "kernel/Dialect/Kernel/IR/KernelOps.cpp.inc"
