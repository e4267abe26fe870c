//===- HoistLoads.cpp - Take loads of shared memory out of loops ----------===//
//
// A load gives before its loop what it would in any trip, if:
//
//  1. Its indices are fixed, and nothing writes its array from the loop on.
//  2. All earlier writes are done. The loop stands in the kernel's body, where
//     all invocations come, and gets a barrier before it. None may wait for
//     another, or hand over to it.
//  3. It is in range whether or not the loop makes a trip.
//
//===----------------------------------------------------------------------===//

#include "kernel/Analysis/Hazards/HandOvers.h"
#include "kernel/Analysis/Sharing/IndexTerms.h"
#include "kernel/Dialect/Kernel/IR/Touches.h"
#include "kernel/Explain/Remarks.h"
#include "kernel/Transforms/Passes.h"
#include "kernel/Transforms/Tuning/Profile.h"
#include "mlir/Transforms/LoopInvariantCodeMotionUtils.h"

namespace mlir::kernel {
#define GEN_PASS_DEF_HOISTLOADSPASS
#include "kernel/Transforms/Passes.h.inc"
} // namespace mlir::kernel

using namespace mlir;
using namespace mlir::kernel;

static bool isWrittenFrom(Value root, scf::ForOp loop) {
  return llvm::any_of(root.getUsers(), [&](Operation *user) {
    return !isa<LoadOp>(user) &&
           !loop->getBlock()->findAncestorOpInBlock(*user)->isBeforeInBlock(
               loop);
  });
}

static void hoistIndices(scf::ForOp loop) {
  moveLoopInvariantCode(
      &loop.getRegion(),
      [&](Value value, Region *) { return loop.isDefinedOutsideOfLoop(value); },
      [](Operation *op, Region *) {
        return op->getNumRegions() == 0 && isPure(op) &&
               llvm::all_of(op->getOperandTypes(), llvm::IsaPred<IntegerType>);
      },
      [&](Operation *op, Region *) { op->moveBefore(loop); });
}

/// Fewer reads repay a processor that holds as little as one workgroup.
static size_t countSpareRegisters(scf::ForOp loop, const Profile &profile) {
  int64_t invocations = loop->getParentOfType<FuncOp>().getInvocationCount();
  int64_t registers = std::min<int64_t>(profile.registers / invocations,
                                        profile.maxLiveValues * 5 / 2);
  return std::max<int64_t>(
      registers - profile.maxLiveValues - loop.getNumResults(), 0);
}

static void hoist(scf::ForOp loop, size_t maxValues) {
  if (loop.getOps<BarrierOp>().empty())
    return;
  hoistIndices(loop);
  IndexTerms terms(loop->getParentOfType<FuncOp>());
  auto isInRange = [&](LoadOp load) {
    Type type = load.getRoot().getType().getElement();
    return llvm::all_of(
        llvm::zip_equal(load.getIndices(),
                        getIndexedTypes(type, load.getIndices())),
        [&](auto step) {
          auto [index, composite] = step;
          return std::cmp_less(terms.get(index)->getMax(),
                               getPartCount(composite));
        });
  };
  auto loads = llvm::filter_to_vector(loop.getOps<LoadOp>(), [&](LoadOp load) {
    return load.getRoot().getDefiningOp<SharedOp>() && isInRange(load) &&
           !isWrittenFrom(load.getRoot(), loop) &&
           llvm::all_of(load.getIndices(), [&](Value index) {
             return loop.isDefinedOutsideOfLoop(index);
           });
  });
  if (loads.empty())
    return;
  if (loads.size() > maxValues)
    return remarkMissed(loads[0].getLoc(), "hoist-loads",
                        "what every trip reads would take too many registers");
  OpBuilder builder(loop);
  BarrierOp::create(builder, loop.getLoc());
  for (LoadOp load : loads) {
    remarkApplied(load.getLoc(), "hoist-loads",
                  "'" + getMemoryName(load.getRoot()) +
                      "' is read once, before the loop");
    load->moveBefore(loop);
  }
}

namespace {
struct HoistLoadsPass : kernel::impl::HoistLoadsPassBase<HoistLoadsPass> {
  using Base::Base;
  void runOnOperation() override {
    FuncOp kernel = getOperation();
    FailureOr<Profile> profile = chooseProfile(kernel, profileName);
    if (failed(profile))
      return signalPassFailure();
    if (!isTunable(kernel) || mayHandOver(kernel) || !Waits(kernel).empty() ||
        hasOpaqueOp(kernel))
      return markAllAnalysesPreserved();
    for (scf::ForOp loop : kernel.getOps<scf::ForOp>())
      hoist(loop, countSpareRegisters(loop, *profile));
  }
};
} // namespace
