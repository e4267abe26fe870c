//===- Placement.cpp - Barriers for code that a pass made -----------------===//
//
// A barrier only takes schedules away. The analysis offers places in uniform
// control flow alone, and the kernel must have no loop that waits, so none
// hangs.
//
//===----------------------------------------------------------------------===//

#include "kernel/Transforms/Barriers/Placement.h"
#include "BarrierChoice.h"

using namespace mlir;
using namespace mlir::kernel;

LogicalResult kernel::placeSharedBarriers(scf::ForOp loop) {
  HazardAnalysis analysis(loop->getParentOfType<FuncOp>(), {.places = true});
  std::optional<SmallVector<Hazard>> hazards = analysis.findUncutHazards();
  if (!hazards)
    return failure();
  for (Hazard &hazard : *hazards) {
    llvm::erase_if(hazard.points, [&](Operation *point) {
      return point->getParentOp() != loop;
    });
    if (hazard.points.empty() || hazard.spaces != Spaces::Shared)
      return failure();
  }
  // Each place is a little cheaper than the one before.
  DenseMap<Operation *, double> costs;
  for (auto [position, op] : llvm::enumerate(*loop.getBody()))
    costs[&op] = 1 + 1.0 / static_cast<double>(position + 2);
  for (Operation *point :
       findCover(*hazards, [&](Operation *op) { return costs[op]; }))
    placeBarrier(point, Spaces::Shared);
  return success();
}
