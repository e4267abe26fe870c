//===- RemoveBarriers.cpp - Drop barriers that are not needed -------------===//
//
// A barrier does nothing but order the accesses on either side of it. So a
// kernel with no race keeps its meaning if:
//
//  1. Every hazard keeps one of its barriers. The choice is made for the whole
//     set at once, since two neighbours can each make the other look spare.
//  2. A barrier that a fence reaches counts as ordering the fence's spaces,
//     since it is the one that completes the fence.
//  3. Pinned barriers stay, and so do a subgroup's, which no hazard lists.
//
// If the hazards cannot be listed, all stay.
//
//===----------------------------------------------------------------------===//

#include "BarrierChoice.h"
#include "kernel/Dialect/Kernel/IR/Foreign.h"
#include "kernel/Dialect/Kernel/IR/Origin.h"
#include "kernel/Dialect/Kernel/Utils/Fences.h"
#include "kernel/Explain/Remarks.h"
#include "kernel/Transforms/Passes.h"
#include "llvm/ADT/Statistic.h"

namespace mlir::kernel {
#define GEN_PASS_DEF_REMOVEBARRIERSPASS
#include "kernel/Transforms/Passes.h.inc"
} // namespace mlir::kernel

using namespace mlir;
using namespace mlir::kernel;

#define DEBUG_TYPE "kernel-remove-barriers"
ALWAYS_ENABLED_STATISTIC(removed, "Barriers removed");

static void explainRemoval(Operation *barrier, ArrayRef<Hazard> hazards,
                           const Points &kept) {
  SmallVector<const Hazard *> cut = getHazardsAt(barrier, hazards);
  if (cut.empty())
    return remarkOnBarrier(
        barrier, "removed",
        "no two invocations touch one element on either side "
        "of it, but for what other barriers order");
  Operation *other = *llvm::find_if(
      cut[0]->points, [&](Operation *point) { return kept.contains(point); });
  remarkOnBarrier(barrier, "removed",
                  "the barrier at line " + Twine(getLine(other->getLoc())) +
                      " already orders " + describe(*cut[0]),
                  cut[0]);
}

namespace {
struct RemoveBarriersPass
    : kernel::impl::RemoveBarriersPassBase<RemoveBarriersPass> {
  void runOnOperation() override {
    FuncOp kernel = getOperation();
    Points barriers = getBarriers(kernel);
    if (barriers.empty() || staysAsWritten(kernel))
      return markAllAnalysesPreserved();
    widenBarriers(kernel);
    HazardAnalysis analysis(kernel);
    std::optional<SmallVector<Hazard>> hazards = analysis.findHazards();
    if (!hazards)
      return remarkMissed(kernel.getLoc(), "remove-barriers",
                          "the kernel is too large to analyse");
    Points kept = choosePoints(analysis.getTrace(), *hazards);
    barriers.set_subtract(kept);
    for (Operation *barrier : barriers)
      explainRemoval(barrier, *hazards, kept);
    for (Operation *barrier : barriers)
      barrier->erase();
    removed += barriers.size();
  }
};
} // namespace
