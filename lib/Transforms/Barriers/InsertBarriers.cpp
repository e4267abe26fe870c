//===- InsertBarriers.cpp - Mend races with barriers ----------------------===//
//
// A barrier only takes schedules away, so it cannot give a result that the
// kernel could not. It can hang the kernel, so:
//
//  1. It stands in uniform control flow. A branch that holds both accesses is
//     split in two, which keeps each invocation's own order.
//  2. It does not part a loop that waits from an atomic that may end the wait.
//
// The kernel is then judged again, so no race is called mended that is not.
//
//===----------------------------------------------------------------------===//

#include "BarrierChoice.h"
#include "kernel/Analysis/Races/Races.h"
#include "kernel/Analysis/Uniformity/Uniformity.h"
#include "kernel/Dialect/Kernel/IR/Foreign.h"
#include "kernel/Dialect/Kernel/Utils/Branches.h"
#include "kernel/Explain/Remarks.h"
#include "kernel/Transforms/Passes.h"
#include "llvm/ADT/Statistic.h"

namespace mlir::kernel {
#define GEN_PASS_DEF_INSERTBARRIERSPASS
#include "kernel/Transforms/Passes.h.inc"
} // namespace mlir::kernel

using namespace mlir;
using namespace mlir::kernel;

#define DEBUG_TYPE "kernel-insert-barriers"
ALWAYS_ENABLED_STATISTIC(inserted, "Barriers inserted");

/// Each split costs a new analysis.
constexpr unsigned maxSplits = 64;

/// Whether only branches lie between `op` and uniform control flow.
static bool canReachUniformFlow(Operation *op, const Uniformity &uniformity) {
  for (; !uniformity.isUniform(op->getBlock()); op = op->getParentOp())
    if (!isa<scf::IfOp>(op->getParentOp()))
      return false;
  return true;
}

/// Makes a place between the two accesses of a hazard that has none, by ending
/// the branches that hold both before the second. Says whether it could.
static bool makePlace(const Hazard &hazard, const Uniformity &uniformity) {
  Operation *op = hazard.second;
  if (op == hazard.first)
    return false;
  while (!op->getParentOp()->isAncestor(hazard.first))
    op = op->getParentOp();
  if (uniformity.isUniform(op->getBlock()) ||
      !canReachUniformFlow(op, uniformity))
    return false;
  unsigned depth = 0;
  for (Operation *inner = op; !uniformity.isUniform(inner->getBlock());
       inner = inner->getParentOp())
    ++depth;
  while (depth-- != 0)
    op = splitBranchBefore(op);
  return true;
}

static void reportInsertion(BarrierOp barrier, const Hazard &hazard) {
  remarkOnBarrier(barrier, "inserted", "it orders " + describe(hazard),
                  &hazard);
  emitRemark(barrier.getLoc())
      << "inserted a barrier here, between " << describe(hazard);
}

/// Drops the hazards whose accesses meet only if an index overflows.
static void excuseOverflow(FuncOp kernel, SmallVector<Hazard> &hazards) {
  Proof proof(kernel, /*launch=*/nullptr, {});
  for (const auto &[conflict, reason] : proof.getDoubts())
    if (reason == DoubtReason::MayWrap && !conflict.isBetweenWorkgroups)
      llvm::erase_if(hazards, [&](const Hazard &hazard) {
        return std::ranges::is_permutation(
            conflict.ops, std::array{hazard.first, hazard.second});
      });
}

/// Refuses a race that is left, and warns of what may be one.
static LogicalResult checkMended(FuncOp kernel, bool assumesNoWrap) {
  Verdict verdict = judgeRacesAsSized(kernel, {assumesNoWrap});
  if (verdict.witness) {
    reportRace(*verdict.witness, DiagnosticSeverity::Error)
            .attachNote(kernel.getLoc())
        << "no barrier can mend this race";
    return failure();
  }
  if (verdict.kind == Verdict::Kind::RaceFree)
    return success();
  if (verdict.conflicts.empty())
    emitWarning(kernel.getLoc(), "this kernel is too large to be mended");
  else
    emitWarning(verdict.conflicts[0].ops[1]->getLoc())
        << "no barrier can order "
        << describeAccess(verdict.conflicts[0].ops[0]) << " and "
        << describeAccess(verdict.conflicts[0].ops[1])
        << ", and they are not proven to stay apart; try -O0 --interpret";
  return success();
}

namespace {
struct InsertBarriersPass
    : kernel::impl::InsertBarriersPassBase<InsertBarriersPass> {
  using Base::Base;

  void runOnOperation() override {
    if (staysAsWritten(getOperation())) {
      emitWarning(
          getOperation().getLoc(),
          "no barrier is inserted, since this kernel's must stay as written");
      return markAllAnalysesPreserved();
    }
    // Following the places between every two accesses costs far more than this.
    auto conflicts =
        HazardAnalysis(getOperation()).findConflictsWithinWorkgroup(1);
    bool isDone = conflicts && conflicts->empty();
    for (unsigned splits = 0; !isDone; ++splits)
      isDone = tryToInsert(splits < maxSplits);
    if (failed(checkMended(getOperation(), assumeNoWrap)))
      signalPassFailure();
  }

  /// Gives false if it split a branch instead, and must start again.
  bool tryToInsert(bool maySplit) {
    TraceOptions options;
    options.places = true;
    HazardAnalysis analysis(getOperation(), options);
    SmallVector<Hazard> hazards =
        analysis.findUncutHazards().value_or(SmallVector<Hazard>());
    if (assumeNoWrap)
      excuseOverflow(getOperation(), hazards);
    Uniformity uniformity(getOperation());
    for (const Hazard &hazard : hazards)
      if (maySplit && hazard.points.empty() && makePlace(hazard, uniformity))
        return false;
    Waits waits(getOperation());
    for (Hazard &hazard : hazards)
      llvm::erase_if(hazard.points, [&](Operation *point) {
        return !isa<BarrierOp>(point) && waits.mayBlock(point);
      });

    DenseMap<Operation *, double> passes = countPasses(analysis.getTrace());
    // A written barrier that only lacks a space is the cheapest mend.
    auto getCost = [&](Operation *point) {
      return passes[point] * (isa<BarrierOp>(point) ? 0.1 : 1);
    };
    Points cover = findCover(hazards, getCost);
    for (Operation *point : llvm::reverse(cover)) {
      SmallVector<const Hazard *> cut = getHazardsAt(point, hazards);
      Spaces spaces = Spaces::None;
      for (const Hazard *hazard : cut)
        spaces = spaces | hazard->spaces;
      reportInsertion(placeBarrier(point, spaces), *cut.front());
      ++inserted;
    }
    return true;
  }
};
} // namespace
