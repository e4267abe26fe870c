//===- MergeWorkgroups.cpp - Let one workgroup do several -----------------===//
//
// Running several workgroups in step is one of the schedules that a device
// might have chosen itself, provided that:
//
//  1. They pass the same barriers.
//  2. None waits for another, or hands over to it. A copy's loop runs to its
//     end before the next copy's starts, and pooling moves atomics past fences.
//  3. Only `kernel.id` tells them apart, since that is what gets rewritten.
//  4. None prints, since each invocation's text is marked as its own.
//
// `WorkgroupDependence` says what may then be done once for several.
//
//===----------------------------------------------------------------------===//

#include "Merge.h"
#include "Reshaping.h"
#include "kernel/Dialect/Kernel/IR/Foreign.h"
#include "kernel/Dialect/Kernel/Utils/CodeSize.h"
#include "kernel/Explain/Remarks.h"
#include "kernel/Transforms/Passes.h"
#include "kernel/Transforms/Scalar/Simplify.h"

namespace mlir::kernel {
#define GEN_PASS_DEF_MERGEWORKGROUPSPASS
#include "kernel/Transforms/Passes.h.inc"
} // namespace mlir::kernel

using namespace mlir;
using namespace mlir::kernel;

constexpr StringLiteral passName = "merge-workgroups";
/// Even a merge that is asked for stays below this.
constexpr uint64_t maxForcedOps = 1'000'000;

/// The axes along which the workgroups pass the same barriers.
static Axes findAxesInStep(FuncOp kernel) {
  WorkgroupDependence dependence(kernel, 3);
  Axes axes = 3;
  kernel.walk([&](BarrierOp barrier) {
    if (Axes differing = dependence.getControlAxes(barrier) & axes) {
      remarkMissed(
          barrier.getLoc(), passName,
          "neighbouring workgroups may differ on passing this barrier");
      axes &= ~differing;
    }
  });
  return axes;
}

static void remarkOnMemory(FuncOp kernel, const WorkgroupDependence &dependence,
                           Factors factors) {
  for (SharedOp shared : kernel.getOps<SharedOp>()) {
    unsigned copies = factors.count(dependence.getAxes(shared.getResult()));
    if (dependence.getPooling(shared.getResult()))
      remarkApplied(shared.getLoc(), passName,
                    "'" + shared.getName() +
                        "' is kept once, and flushed once");
    else if (copies < factors.count())
      remarkApplied(shared.getLoc(), passName,
                    "each copy of '" + shared.getName() + "' serves " +
                        Twine(factors.count() / copies) + " workgroups");
  }
}

namespace {
struct MergeWorkgroupsPass
    : kernel::impl::MergeWorkgroupsPassBase<MergeWorkgroupsPass> {
  using Base::Base;
  LogicalResult initialize(MLIRContext *context) override {
    simplifications = getSimplifications(context);
    return success();
  }
  void runOnOperation() override;
  Choice choose(FuncOp kernel, const Profile &profile);

  FrozenRewritePatternSet simplifications;
};
} // namespace

Choice MergeWorkgroupsPass::choose(FuncOp kernel, const Profile &profile) {
  Axes axes = findAxesInStep(kernel);
  if (forced.empty()) {
    // A kernel that cannot tell rows apart is seldom launched in several.
    axes &= getHighestAxis(kernel) == 0 ? 1 : 3;
    return axes ? chooseFactors(kernel, axes, limit, profile)
                : Choice{{}, "its workgroups may pass different barriers"};
  }
  Factors factors{axes & 1 ? std::max(forced[0], 1U) : 1,
                  axes & 2 && forced.size() > 1 ? std::max(forced[1], 1U) : 1};
  if (double(factors.x) * factors.y * countOps(kernel) > maxForcedOps)
    return {{}, "that would make too much code"};
  return {factors, "that is what was asked for, as far as its barriers allow"};
}

void MergeWorkgroupsPass::runOnOperation() {
  FuncOp kernel = getOperation();
  FailureOr<Profile> profile = chooseProfile(kernel, profileName);
  if (failed(profile))
    return signalPassFailure();
  if (kernel.getStage() != Stage::Compute || kernel.getMerge() ||
      !isTunable(kernel))
    return;
  if (StringRef obstacle = findObstacleToReshaping(kernel); !obstacle.empty())
    return remarkMissed(kernel.getLoc(), passName, obstacle);

  OwningOpRef<FuncOp> merged = kernel.clone();
  prepareToMerge(*merged, simplifications);
  auto [factors, why, leastWorkgroups] = choose(*merged, *profile);
  if (factors.count() == 1)
    return remarkMissed(kernel.getLoc(), passName, "none are merged: " + why);

  WorkgroupDependence dependence(*merged, factors.getAxes());
  remarkApplied(kernel.getLoc(), passName,
                "one workgroup does the work of " + Twine(factors.x) + " by " +
                    Twine(factors.y) + "; " + why);
  remarkOnMemory(*merged, dependence, factors);
  emitMerged(*merged, dependence, factors);
  kernel.getBody().takeBody(merged->getBody());
  markMerged(
      kernel,
      {static_cast<int32_t>(factors.x), static_cast<int32_t>(factors.y), 1},
      leastWorkgroups);
}
