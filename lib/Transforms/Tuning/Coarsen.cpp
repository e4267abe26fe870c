//===- Coarsen.cpp - Let one invocation do several ------------------------===//
//
// Merging workgroups gives an invocation far-apart work. Coarsening gives it
// its neighbours', so that accesses are wide, a stencil's window slides in
// registers, and most steps of a network need no shared memory.
// CoarsenEmission.cpp says why the result is the same; this file chooses the
// grain.
//
//===----------------------------------------------------------------------===//

#include "Coarsen.h"
#include "Reshaping.h"
#include "kernel/Analysis/Sharing/WorkgroupDependence.h"
#include "kernel/Analysis/Symbolic/Trace.h"
#include "kernel/Dialect/Kernel/IR/DataLayout.h"
#include "kernel/Dialect/Kernel/IR/WideOps.h"
#include "kernel/Dialect/Kernel/Utils/CodeSize.h"
#include "kernel/Explain/Remarks.h"
#include "kernel/Transforms/Passes.h"
#include "kernel/Transforms/Scalar/Simplify.h"

namespace mlir::kernel {
#define GEN_PASS_DEF_COARSENPASS
#include "kernel/Transforms/Passes.h.inc"
} // namespace mlir::kernel

using namespace mlir;
using namespace mlir::kernel;

constexpr StringLiteral passName = "coarsen";
/// What a doubling must save.
constexpr double leastSaving = 0.03;
/// A processor holds only so many workgroups, however small.
constexpr double ofLoneSubgroup = 1.08;
/// An invocation may have this many times the shared memory that is free.
/// Beyond that, a processor holds too few to keep it busy.
constexpr uint64_t timesFreeBytes = 4;
constexpr unsigned maxGrain = 64;
constexpr uint64_t maxSourceOps = 2500;

namespace {
struct Candidate {
  Grain grain = {1, 1, 1};
  OwningOpRef<FuncOp> code;
  /// What kept the grain from growing.
  StringRef why;
};

struct CoarsenPass : kernel::impl::CoarsenPassBase<CoarsenPass> {
  using Base::Base;
  LogicalResult initialize(MLIRContext *context) override {
    simplifications = getSimplifications(context);
    return success();
  }
  void runOnOperation() override;

private:
  Candidate takeForced(FuncOp source);
  Candidate search(FuncOp source);
  StringRef findObstacle(FuncOp source, Grain grain);

  FrozenRewritePatternSet simplifications;
  Profile profile;
};
} // namespace

constexpr StringLiteral doesNotSuit =
    "more would not divide its workgroup, or would part at a barrier or a "
    "subgroup operation";

Candidate CoarsenPass::takeForced(FuncOp source) {
  Candidate candidate;
  for (auto [factor, wanted] : llvm::zip(candidate.grain, forced))
    factor = wanted;
  double count = llvm::product_of(candidate.grain, 1.0);
  if (count > 1 && count <= maxGrain &&
      llvm::all_of(candidate.grain, llvm::isPowerOf2_32))
    candidate.code = emitCoarsened(source, candidate.grain, profile);
  candidate.why =
      candidate.code || count == 1 ? "that is what was asked for" : doesNotSuit;
  return candidate;
}

StringRef CoarsenPass::findObstacle(FuncOp source, Grain grain) {
  uint32_t count = llvm::product_of(grain);
  if (count > std::min<unsigned>(limit, maxGrain))
    return "the launch, or the limit on coarsening, allows no more";
  if (!isLoose(source) &&
      source.getInvocationCount() < count * profile.subgroupSize)
    return "more would leave less than a subgroup";
  if (getSharedBytes(source) * count >
      timesFreeBytes * profile.freeSharedBytes * source.getInvocationCount())
    return "more would leave too few invocations for its shared memory";
  return "";
}

static bool poolsItsResult(FuncOp source,
                           const WorkgroupDependence &dependence) {
  return holdsOp<AtomicOp>(source, [&](AtomicOp atomic) {
    return dependence.getPooling(atomic.getOperation()).has_value();
  });
}

/// Whether all workgroups pass the same tiles through shared memory, in a loop.
static bool streamsCommonTiles(FuncOp source,
                               const WorkgroupDependence &dependence) {
  auto arrays = source.getOps<SharedOp>();
  return !arrays.empty() && llvm::all_of(arrays, [&](SharedOp shared) {
    return dependence.getAxes(shared.getResult()) == 0 &&
           llvm::all_of(shared->getUsers(), [](Operation *user) {
             return user->getParentOfType<LoopLikeOpInterface>();
           });
  });
}

/// The grains to try after `from`: it doubled along each axis, and the least
/// that makes wide accesses of narrow numbers.
static SmallVector<Grain> getLargerGrains(FuncOp source, Grain from) {
  unsigned axes = getHighestAxis(source) + 1;
  for (unsigned axis : {1, 2})
    axes =
        source.getWorkgroupSize()[axis] > 1 ? std::max(axes, axis + 1) : axes;
  SmallVector<Grain> grains(axes, from);
  for (unsigned axis : llvm::seq(axes))
    grains[axis][axis] *= 2;
  unsigned run = 0;
  for (Type type : source.getArgumentTypes())
    if (auto buffer = cast<RefType>(type); WideLoadOp::canRead(buffer))
      run = std::max(run, countRunElements(buffer, /*words=*/1));
  if (run > 2 * from[0])
    grains.push_back({run, from[1], from[2]});
  return grains;
}

/// Takes the best larger grain, for as long as that saves enough.
Candidate CoarsenPass::search(FuncOp source) {
  WorkgroupDependence dependence(source, 3);
  if (streamsCommonTiles(source, dependence))
    return {.why =
                "merging workgroups shares its tiles, and their filling too"};
  if (poolsItsResult(source, dependence))
    return {.why = "merging workgroups pools its result, which saves more"};
  double memoryTime = estimateMemoryTime(source, profile);
  double time = estimateTime(source, memoryTime, profile).time;
  Candidate best;
  for (Grain from{}; from != best.grain;) {
    from = best.grain;
    best.why = "more would save too little";
    double needed = time * (1 - leastSaving);
    for (Grain grain : getLargerGrains(source, from)) {
      Candidate next{grain};
      Estimate estimate{0, findObstacle(source, next.grain)};
      if (estimate.obstacle.empty()) {
        next.code = emitCoarsened(source, next.grain, profile);
        estimate = next.code ? estimateTime(*next.code, memoryTime, profile)
                             : Estimate{0, doesNotSuit};
      }
      if (next.code && next.code->getInvocationCount() <= profile.subgroupSize)
        estimate.time *= ofLoneSubgroup;
      if (!estimate.obstacle.empty() && estimate.time < needed) {
        best.why = estimate.obstacle;
      } else if (estimate.time < needed) {
        needed = time = estimate.time;
        best = std::move(next);
      }
    }
  }
  return best;
}

void CoarsenPass::runOnOperation() {
  FuncOp kernel = getOperation();
  FailureOr<Profile> chosen = chooseProfile(kernel, profileName);
  if (failed(chosen))
    return signalPassFailure();
  profile = *chosen;
  if (kernel.getMerge() || kernel.getStage() != Stage::Compute)
    return markAllAnalysesPreserved();
  if (StringRef obstacle = findObstacleToReshaping(kernel); !obstacle.empty())
    return remarkMissed(kernel.getLoc(), passName, obstacle);
  if (countOps(kernel) > maxSourceOps)
    return remarkMissed(kernel.getLoc(), passName,
                        "it has too much code as it is");
  OwningOpRef<FuncOp> source = createSource(kernel);
  auto [grain, code, why] =
      forced.empty() ? search(*source) : takeForced(*source);
  if (!code)
    return remarkMissed(kernel.getLoc(), passName,
                        "each invocation keeps its own work: " + why);
  remarkApplied(kernel.getLoc(), passName,
                "one invocation does the work of " + Twine(grain[0]) + " by " +
                    Twine(grain[1]) +
                    (grain[2] == 1 ? "" : " by " + std::to_string(grain[2])) +
                    "; " + why);
  code->setLeastWorkgroups(llvm::product_of(grain) *
                           countBusyWorkgroups(kernel, profile));
  replaceKernel(kernel, *code);
  simplify(kernel, simplifications);
}
