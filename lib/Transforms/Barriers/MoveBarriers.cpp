//===- MoveBarriers.cpp - Put barriers where they cost least --------------===//
//
// Both steps offer the hazard analysis more points than the written barriers,
// and take its choice only if that is cheaper. The second offers each loop a
// barrier that its first trip skips:
//
//      loop {                   write  <A>  read  <B>  }
//   => loop {  if (!first) <B>  write  <A>  read       }
//
// Any choice with a point on each hazard keeps the meaning, provided that:
//
//  1. All invocations reach a new barrier together. Places are in uniform
//     control flow, and so is a loop that has a workgroup barrier of its own.
//  2. A new barrier orders the spaces of all the hazards that it cuts.
//  3. No invocation waits for another, which a new barrier might hold back; and
//     no fence may be part of a hand-over, which no barrier stands in for.
//
//===----------------------------------------------------------------------===//

#include "BarrierChoice.h"
#include "kernel/Analysis/Symbolic/LoopView.h"
#include "kernel/Dialect/Kernel/IR/Foreign.h"
#include "kernel/Dialect/Kernel/IR/Origin.h"
#include "kernel/Dialect/Kernel/Utils/Fences.h"
#include "kernel/Explain/Remarks.h"
#include "kernel/Transforms/Passes.h"
#include "llvm/ADT/Statistic.h"

namespace mlir::kernel {
#define GEN_PASS_DEF_MOVEBARRIERSPASS
#include "kernel/Transforms/Passes.h.inc"
} // namespace mlir::kernel

using namespace mlir;
using namespace mlir::kernel;

#define DEBUG_TYPE "kernel-move-barriers"
ALWAYS_ENABLED_STATISTIC(moved, "Barriers moved");

/// In a longer loop one barrier in all is not worth a test in every trip.
constexpr uint64_t maxPeeledTrips = 32;
/// Places in a row cost the same, and each costs a step from every access.
constexpr unsigned maxPlacesInRow = 64;

namespace {
struct MoveBarriersPass : kernel::impl::MoveBarriersPassBase<MoveBarriersPass> {
  using Base::Base;
  void runOnOperation() override;

  /// Says whether the barriers `written` gave way to a cheaper choice.
  bool choose(const Points &written, const TraceOptions &options,
              Points &chosen);
  void spareFirstTrips();
};
} // namespace

static void explainMove(Operation *barrier, ArrayRef<Hazard> hazards,
                        const DenseMap<Operation *, BarrierOp> &placed,
                        const Points &written) {
  for (const Hazard *hazard : getHazardsAt(barrier, hazards))
    for (Operation *point : hazard->points)
      if (BarrierOp successor = placed.lookup(point);
          successor && !written.contains(successor))
        return remarkOnBarrier(
            barrier, "moved",
            (successor == point
                 ? "to the top of the loop, for all trips but the first,"
                 : "to line " + std::to_string(getLine(successor.getLoc())) +
                       ", where it is passed less often,") +
                " to order " + describe(*hazard),
            hazard);
  remarkOnBarrier(barrier, "removed",
                  "once others have moved, it orders nothing");
}

bool MoveBarriersPass::choose(const Points &written,
                              const TraceOptions &options, Points &chosen) {
  HazardAnalysis analysis(getOperation(), options);
  std::optional<SmallVector<Hazard>> hazards = analysis.findHazards();
  if (!hazards)
    return false;
  chosen = choosePoints(analysis.getTrace(), *hazards);
  if (!isCheaper(analysis.getTrace(), chosen, written))
    return false;
  DenseMap<Operation *, BarrierOp> placed;
  for (Operation *point : chosen) {
    Spaces spaces = Spaces::None;
    for (const Hazard *hazard : getHazardsAt(point, *hazards))
      spaces = spaces | hazard->spaces;
    placed[point] = placeBarrier(point, spaces);
  }
  auto left = llvm::filter_to_vector(
      written, [&](Operation *barrier) { return !chosen.contains(barrier); });
  for (Operation *barrier : left)
    explainMove(barrier, *hazards, placed, written);
  for (Operation *barrier : left)
    barrier->erase();
  moved += left.size();
  return true;
}

/// Null unless the loop has a barrier of its own, which might part its trips.
static BarrierOp offerBarrier(scf::ForOp loop) {
  auto own = llvm::filter_to_vector(loop.getOps<BarrierOp>(), [](BarrierOp op) {
    return op.getScope() == Scope::Workgroup;
  });
  if (own.empty() || countTrips(loop) > maxPeeledTrips)
    return {};
  auto builder =
      ImplicitLocOpBuilder::atBlockBegin(own.back().getLoc(), loop.getBody());
  Value isLater =
      arith::CmpIOp::create(builder, arith::CmpIPredicate::ne,
                            loop.getInductionVar(), loop.getLowerBound());
  builder.setInsertionPointToStart(
      scf::IfOp::create(builder, isLater).thenBlock());
  return BarrierOp::create(builder, Scope::Workgroup, own.back().getSpaces());
}

void MoveBarriersPass::spareFirstTrips() {
  Points written = getBarriers(getOperation()), chosen;
  SmallVector<BarrierOp> offered;
  getOperation().walk([&](scf::ForOp loop) {
    if (BarrierOp barrier = offerBarrier(loop))
      offered.push_back(barrier);
  });
  if (!offered.empty() && !choose(written, {}, chosen))
    chosen.clear();
  for (BarrierOp barrier : offered)
    if (!chosen.contains(barrier)) {
      Operation *test = barrier->getParentOp()->getPrevNode();
      barrier->getParentOp()->erase();
      test->erase();
    }
}

void MoveBarriersPass::runOnOperation() {
  Points written = getBarriers(getOperation()), chosen;
  if (written.empty() || staysAsWritten(getOperation()) ||
      mayHandOver(getOperation()) || !Waits(getOperation()).empty())
    return markAllAnalysesPreserved();
  widenBarriers(getOperation());
  TraceOptions options;
  options.places = true;
  options.maxPlacesInRow = maxPlacesInRow;
  choose(written, options, chosen);
  if (peel)
    spareFirstTrips();
}
