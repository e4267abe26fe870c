//===- DemoteBarriers.cpp - Wait for the subgroup alone -------------------===//
//
// A demoted barrier still waits and orders the same spaces, but only within a
// subgroup. That is all that its hazards ask, provided that:
//
//  1. Each hazard between two runs of local indices keeps a workgroup barrier.
//  2. Each run is a subgroup. The size must divide the workgroup, and the
//     kernel is marked so that `--kernel-tie-subgroups` and the runtime make it
//     so.
//  3. In a hand-over, where one invocation may signal for all, every hazard
//     counts as being between two runs.
//
//===----------------------------------------------------------------------===//

#include "BarrierChoice.h"
#include "kernel/Dialect/Kernel/IR/Subgroups.h"
#include "kernel/Dialect/Kernel/Utils/Fences.h"
#include "kernel/Explain/Remarks.h"
#include "kernel/Transforms/Passes.h"
#include "llvm/ADT/Statistic.h"

namespace mlir::kernel {
#define GEN_PASS_DEF_DEMOTEBARRIERSPASS
#include "kernel/Transforms/Passes.h.inc"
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
    unsigned size = chooseSubgroupSize(kernel, subgroupSize);
    Points barriers = getBarriers(kernel);
    if (barriers.empty() || !canAssumeSubgroups(kernel, size))
      return markAllAnalysesPreserved();
    widenBarriers(kernel);
    HazardAnalysis analysis(kernel);
    auto hazards = analysis.findHazards(Parties::ofTwoRuns(size));
    if (!hazards)
      return;
    barriers.set_subtract(choosePoints(analysis.getTrace(), *hazards));
    for (Operation *barrier : barriers) {
      cast<BarrierOp>(barrier).setScope(Scope::Subgroup);
      remarkOnBarrier(barrier, "weakened",
                      "it waits for the subgroup alone, since its hazards stay "
                      "within runs of " +
                          Twine(size) + " invocations");
      assumeSubgroups(kernel, size);
      ++demoted;
    }
  }
};
} // namespace
