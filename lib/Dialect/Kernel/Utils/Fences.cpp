//===- Fences.cpp - Let barriers acquire what fences release --------------===//

#include "kernel/Dialect/Kernel/Utils/Fences.h"

using namespace mlir;
using namespace mlir::kernel;

/// Takes the spaces released and not yet acquired on entering `region`, and
/// gives those on leaving it.
static Spaces widen(Region &region, Spaces released) {
  for (Operation &op : region.getOps()) {
    if (auto fence = dyn_cast<FenceOp>(op)) {
      released = released | fence.getSpaces();
    } else if (auto barrier = dyn_cast<BarrierOp>(op)) {
      barrier.setSpaces(barrier.getSpaces() | released);
      if (barrier.getScope() == Scope::Workgroup)
        released = Spaces::None;
    } else if (auto branch = dyn_cast<scf::IfOp>(op)) {
      released = widen(branch.getThenRegion(), released) |
                 widen(branch.getElseRegion(), released);
    } else if (op.getNumRegions() != 0) {
      // A loop may end after any of its regions, and goes round with that.
      for (Spaces before = ~released; before != released;) {
        Spaces current = before = released;
        for (Region &part : op.getRegions())
          released = released | (current = widen(part, current));
      }
    }
  }
  return released;
}

void kernel::widenBarriers(FuncOp kernel) {
  widen(kernel.getBody(), Spaces::None);
}
