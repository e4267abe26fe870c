//===- CompleteBarriers.cpp - Order memory as Vulkan asks -----------------===//
//
// In Vulkan's memory model a control barrier joins a release before it to an
// acquire at or after it, and both must name the storage class. A fence and a
// barrier on shared memory alone would release a buffer and never acquire it.
//
//===----------------------------------------------------------------------===//

#include "kernel/Dialect/Kernel/Utils/Fences.h"
#include "kernel/Transforms/Passes.h"

namespace mlir::kernel {
#define GEN_PASS_DEF_COMPLETEBARRIERSPASS
#include "kernel/Transforms/Passes.h.inc"
} // namespace mlir::kernel

using namespace mlir;
using namespace mlir::kernel;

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
