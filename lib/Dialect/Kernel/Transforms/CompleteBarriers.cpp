//===- CompleteBarriers.cpp - Order memory as Vulkan asks -----------------===//
//
// In Vulkan's memory model a control barrier joins a release before it to an
// acquire at or after it, and both must name the storage class. A fence and a
// barrier on shared memory alone would release a buffer and never acquire it.
//
//===----------------------------------------------------------------------===//

#include "kernel/Dialect/Kernel/Transforms/Passes.h"
#include "kernel/Dialect/Kernel/Transforms/Utils.h"

namespace mlir::kernel {
#define GEN_PASS_DEF_COMPLETEBARRIERSPASS
#include "kernel/Dialect/Kernel/Transforms/Passes.h.inc"
} // namespace mlir::kernel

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

namespace {
struct CompleteBarriersPass
    : kernel::impl::CompleteBarriersPassBase<CompleteBarriersPass> {
  void runOnOperation() override {
    FuncOp kernel = getOperation();
    widenBarriers(kernel);
    Spaces ordered = Spaces::None;
    kernel.walk([&](BarrierOp op) { ordered = ordered | op.getSpaces(); });
    kernel.walk([&](FenceOp op) { ordered = ordered | op.getSpaces(); });
    for (BlockArgument parameter : kernel.getArguments()) {
      auto type = cast<RefType>(parameter.getType());
      unsigned index = parameter.getArgNumber();
      if (!type.getReadOnly() &&
          bitEnumContainsAny(ordered, getSpaces(type.getSpace())) &&
          !kernel.getArgAttr(index, FuncOp::unsharedAttrName))
        kernel.setArgAttr(index, FuncOp::coherentAttrName,
                          UnitAttr::get(&getContext()));
    }
  }
};
} // namespace
