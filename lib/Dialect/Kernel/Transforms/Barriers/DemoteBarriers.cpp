//===- DemoteBarriers.cpp - Wait for the subgroup alone -------------------===//
//
// The barriers that no hazard between two subgroups needs still wait, but only
// for the subgroup, which is all that their other hazards ask.
//
//===----------------------------------------------------------------------===//

#include "BarrierChoice.h"
#include "kernel/Dialect/Kernel/Transforms/Passes.h"
#include "kernel/Dialect/Kernel/Transforms/Remarks.h"
#include "kernel/Dialect/Kernel/Transforms/Utils.h"
#include "llvm/ADT/Statistic.h"

namespace mlir::kernel {
#define GEN_PASS_DEF_DEMOTEBARRIERSPASS
#include "kernel/Dialect/Kernel/Transforms/Passes.h.inc"
} // namespace mlir::kernel

using namespace mlir;
using namespace mlir::kernel;

#define DEBUG_TYPE "kernel-demote-barriers"
ALWAYS_ENABLED_STATISTIC(demoted, "Barriers demoted");

namespace {
struct DemoteBarriersPass
    : kernel::impl::DemoteBarriersPassBase<DemoteBarriersPass> {
  using Base::Base;
  void runOnOperation() override {
    FuncOp kernel = getOperation();
    Points barriers = getBarriers(kernel);
    if (barriers.empty() || !canAssumeSubgroups(kernel, subgroupSize))
      return markAllAnalysesPreserved();
    widenBarriers(kernel);
    HazardAnalysis analysis(kernel);
    auto hazards = analysis.findHazards(Parties::ofTwoRuns(subgroupSize));
    if (!hazards)
      return;
    barriers.set_subtract(choosePoints(analysis.getTrace(), *hazards));
    for (Operation *barrier : barriers) {
      cast<BarrierOp>(barrier).setScope(Scope::Subgroup);
      remarkOnBarrier(barrier, "weakened",
                      "it waits for the subgroup alone, since its hazards stay "
                      "within runs of " +
                          Twine(subgroupSize.getValue()) + " invocations");
      assumeSubgroups(kernel, subgroupSize);
      ++demoted;
    }
  }
};
} // namespace
