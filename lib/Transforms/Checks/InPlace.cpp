//===- InPlace.cpp - Whether bindings may be the same memory --------------===//
//
// Once an input may be an output too, it is no longer `read`, and a barrier
// that depends on it is no longer plainly uniform. But an optimisation need
// keep only the runs that have no race. In those, a load still gives all the
// same if:
//
//  1. All invocations make it together, at one place. They are then between the
//     same two barriers, so a write there would race with one of them.
//  2. No hand-over could order such a write.
//
// If a barrier depends on any other, all stay as written.
//
//===----------------------------------------------------------------------===//

#include "kernel/Analysis/Hazards/HandOvers.h"
#include "kernel/Analysis/Uniformity/Uniformity.h"
#include "kernel/Dialect/Kernel/IR/Foreign.h"
#include "kernel/Transforms/Passes.h"

namespace mlir::kernel {
#define GEN_PASS_DEF_ALLOWOVERLAPPASS
#define GEN_PASS_DEF_PRESUMEAPARTPASS
#include "kernel/Transforms/Passes.h.inc"
} // namespace mlir::kernel

using namespace mlir;
using namespace mlir::kernel;

static void markUniformReads(FuncOp kernel,
                             ArrayRef<BlockArgument> parameters) {
  Uniformity uniformity(kernel);
  bool handsOver = mayHandOver(kernel);
  for (Value parameter : parameters)
    for (Operation *user : parameter.getUsers())
      if (auto load = dyn_cast<LoadOp>(user))
        load.setUniform(!handsOver && uniformity.isUniform(load.getResult()) &&
                        uniformity.isUniform(load->getBlock()));
}

static bool hasDivergentBarrier(FuncOp kernel) {
  Uniformity uniformity(kernel);
  WalkResult result = kernel.walk([&](BarrierOp barrier) {
    return barrier.getScope() == Scope::Workgroup &&
                   !uniformity.isUniform(barrier->getBlock())
               ? WalkResult::interrupt()
               : WalkResult::advance();
  });
  return result.wasInterrupted();
}

namespace {
struct PresumeApartPass : kernel::impl::PresumeApartPassBase<PresumeApartPass> {
  void runOnOperation() override { presumeApart(getOperation()); }
};

struct AllowOverlapPass : kernel::impl::AllowOverlapPassBase<AllowOverlapPass> {
  void runOnOperation() override {
    FuncOp kernel = getOperation();
    SmallVector<BlockArgument> buffers =
        getInPlaceParameters(kernel, Space::Storage);
    if (buffers.empty() && getInPlaceParameters(kernel, Space::Image).empty())
      return markAllAnalysesPreserved();
    markUniformReads(kernel, buffers);
    allowOverlap(kernel);
    if (hasDivergentBarrier(kernel))
      kernel->setAttr(asWrittenAttrName, UnitAttr::get(&getContext()));
  }
};
} // namespace
