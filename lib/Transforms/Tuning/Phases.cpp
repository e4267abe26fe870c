//===- Phases.cpp - A kernel's body between its barriers ------------------===//

#include "Phases.h"

using namespace mlir;
using namespace mlir::kernel;

SmallVector<SmallVector<Operation *, 0>>
kernel::splitIntoPhases(FuncOp kernel) {
  SmallVector<SmallVector<Operation *, 0>> phases(1);
  for (Operation &op : kernel.front().without_terminator()) {
    phases.back().push_back(&op);
    if (auto barrier = dyn_cast<BarrierOp>(op);
        barrier && barrier.getScope() == Scope::Workgroup &&
        bitEnumContainsAny(barrier.getSpaces(), Spaces::Shared))
      phases.emplace_back();
  }
  return phases;
}
