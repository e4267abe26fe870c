//===- BarrierChoice.cpp - Weigh sets of barriers -------------------------===//
//
// Weights decide only the speed. What `choosePoints` gives is right whatever
// they are, since it has a point of every hazard and every pinned barrier.
//
//===----------------------------------------------------------------------===//

#include "BarrierChoice.h"
#include "kernel/Dialect/Kernel/IR/Origin.h"
#include "kernel/Dialect/Kernel/IR/Touches.h"

using namespace mlir;
using namespace mlir::kernel;

Points kernel::getBarriers(FuncOp kernel) {
  Points barriers;
  kernel.walk([&](BarrierOp barrier) {
    if (barrier.getScope() == Scope::Workgroup)
      barriers.insert(barrier);
  });
  return barriers;
}

/// A barrier in an opaque op is in no trace, so it stays as well.
static bool isPinned(Operation *point) {
  auto barrier = dyn_cast<BarrierOp>(point);
  return barrier && (barrier.getPinned() || findOpaqueAncestor(barrier));
}

Points kernel::choosePoints(const Trace &trace, ArrayRef<Hazard> hazards) {
  DenseMap<Operation *, double> passes = countPasses(trace);
  Points chosen = findCover(hazards, [&](Operation *point) {
    constexpr double newness = 1.001;
    return isPinned(point)
               ? 0
               : passes[point] * (isa<BarrierOp>(point) ? 1 : newness);
  });
  chosen.insert_range(
      llvm::make_filter_range(getBarriers(trace.kernel), isPinned));
  return chosen;
}

bool kernel::isCheaper(const Trace &trace, const Points &after,
                       const Points &before) {
  auto getSaving = [&](Scenario scenario) {
    DenseMap<Operation *, double> passes = countPasses(trace, scenario);
    double saving = 0;
    for (Operation *point : before)
      saving += passes[point];
    for (Operation *point : after)
      saving -= passes[point];
    return saving;
  };
  constexpr double tolerance = 1e-6;
  for (double trips : {1, 8})
    for (double firstArm : {0, 1})
      if (getSaving({trips, firstArm}) < -tolerance)
        return false;
  return getSaving({}) > tolerance;
}

SmallVector<const Hazard *> kernel::getHazardsAt(Operation *point,
                                                 ArrayRef<Hazard> hazards) {
  SmallVector<const Hazard *> cut;
  for (const Hazard &hazard : hazards)
    if (llvm::is_contained(hazard.points, point))
      cut.push_back(&hazard);
  return cut;
}

BarrierOp kernel::placeBarrier(Operation *point, Spaces spaces) {
  if (auto barrier = dyn_cast<BarrierOp>(point)) {
    barrier.setSpaces(barrier.getSpaces() | spaces);
    return barrier;
  }
  // A terminator has the line of its construct, and the op before it a truer
  // one.
  Operation *neighbour =
      point->hasTrait<OpTrait::IsTerminator>() && point->getPrevNode()
          ? point->getPrevNode()
          : point;
  FileLineColRange position = getPosition(neighbour->getLoc());
  OpBuilder builder(point);
  return BarrierOp::create(builder, position ? position : neighbour->getLoc(),
                           Scope::Workgroup,
                           spaces == Spaces::None ? Spaces::Shared : spaces);
}
