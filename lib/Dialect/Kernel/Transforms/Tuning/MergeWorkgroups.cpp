//===- MergeWorkgroups.cpp - Let one workgroup do several -----------------===//
//
// Running several workgroups in step is one of the schedules that a device
// might have chosen itself, so merging needs no proof beyond this: they pass
// the same barriers, and none waits for another.
//
//===----------------------------------------------------------------------===//

#include "Merge.h"
#include "kernel/Analysis/Combiners.h"
#include "kernel/Analysis/Hazards.h"
#include "kernel/Dialect/Kernel/IR/Origin.h"
#include "kernel/Dialect/Kernel/Transforms/Passes.h"
#include "kernel/Dialect/Kernel/Transforms/Remarks.h"
#include "kernel/Dialect/Kernel/Transforms/Utils.h"
#include "mlir/IR/Matchers.h"

namespace mlir::kernel {
#define GEN_PASS_DEF_MERGEWORKGROUPSPASS
#include "kernel/Dialect/Kernel/Transforms/Passes.h.inc"
} // namespace mlir::kernel

using namespace mlir;
using namespace mlir::kernel;

constexpr StringLiteral passName = "merge-workgroups";
/// Even a merge that is asked for stays below this.
constexpr uint64_t maxForcedOps = 1'000'000;

static bool mayWaitForOthers(FuncOp kernel) {
  WalkResult result = kernel.walk([](AtomicOp atomic) {
    bool spins = !atomic.use_empty() && atomic->getParentOfType<scf::WhileOp>();
    return spins ? WalkResult::interrupt() : WalkResult::advance();
  });
  return result.wasInterrupted() || mayHandOver(kernel);
}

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

static bool isSameRead(Value lhs, Value rhs) {
  auto first = lhs.getDefiningOp<LoadOp>(),
       second = rhs.getDefiningOp<LoadOp>();
  if (lhs == rhs || !first || !second)
    return lhs == rhs;
  // Nothing may write between the two.
  Operation *branch = second->getParentOp();
  return llvm::equal(first.getOperands(), second.getOperands()) &&
         first->getBlock() == branch->getBlock() &&
         llvm::all_of(llvm::make_range(std::next(first->getIterator()),
                                       branch->getIterator()),
                      [](Operation &op) { return isMemoryEffectFree(&op); });
}

/// Turns `if (v != 0) atomic(v)` into the atomic alone, which can be pooled.
static void dropZeroTest(scf::IfOp branch) {
  auto test = branch.getCondition().getDefiningOp<arith::CmpIOp>();
  auto atomic =
      dyn_cast_if_present<AtomicOp>(branch.thenYield()->getPrevNode());
  if (!test || !atomic || branch.elseBlock() ||
      !matchPattern(test.getRhs(), m_Zero()) ||
      (test.getPredicate() != arith::CmpIPredicate::ne &&
       test.getPredicate() != arith::CmpIPredicate::ugt))
    return;
  std::optional<AtomicKind> kind = getCombiner(atomic);
  Value operand = kind ? atomic.getValues()[0] : Value();
  if (!kind || getIdentityBits(*kind, atomic.getType()) != 0 ||
      !isSameRead(test.getLhs(), operand) ||
      !llvm::all_of(branch.thenBlock()->without_terminator(),
                    [&](Operation &op) {
                      return &op == atomic || &op == operand.getDefiningOp() ||
                             isPure(&op);
                    }))
    return;
  atomic.setInBounds(false);
  branch->getBlock()->getOperations().splice(
      branch->getIterator(), branch.thenBlock()->getOperations(),
      branch.thenBlock()->begin(), branch.thenYield()->getIterator());
  branch.erase();
  if (test.use_empty())
    test.erase();
}

/// Whether `test` asks only where the invocation is, as at the edge of the
/// data.
static bool isEdgeTest(Value test, unsigned depth = 8) {
  Operation *op = test.getDefiningOp();
  if (auto load = dyn_cast_if_present<LoadOp>(op))
    return load.getRoot().getType().getSpace() == Space::Uniform;
  if (!op || isa<LengthOp>(op))
    return true;
  return depth != 0 && op->getNumRegions() == 0 && isMemoryEffectFree(op) &&
         llvm::all_of(op->getOperands(), [&](Value operand) {
           return isEdgeTest(operand, depth - 1);
         });
}

/// Takes reads of the inputs out from under an edge test. They are safe without
/// it, and those of all the merged workgroups can then be in flight at once.
static void hoistReads(scf::IfOp branch,
                       const WorkgroupDependence &dependence) {
  if (dependence.getAxes(branch.getCondition()) == 0 ||
      !isEdgeTest(branch.getCondition()))
    return;
  for (Operation &op :
       llvm::make_early_inc_range(branch.thenBlock()->without_terminator())) {
    auto load = dyn_cast<LoadOp>(op);
    bool isSafe = load ? isa<BlockArgument>(load.getRoot()) &&
                             !dependence.isOutput(load.getRoot())
                       : op.getNumRegions() == 0 && isPure(&op);
    if (!isSafe || llvm::any_of(op.getOperands(), [&](Value operand) {
          return operand.getParentBlock() == branch.thenBlock();
        }))
      continue;
    if (load)
      load.setInBounds(false);
    op.moveBefore(branch);
  }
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
  void runOnOperation() override;
  Factors choose(FuncOp kernel, const Profile &profile, StringRef &why);
};
} // namespace

Factors MergeWorkgroupsPass::choose(FuncOp kernel, const Profile &profile,
                                    StringRef &why) {
  Axes axes = findAxesInStep(kernel);
  if (forced.empty()) {
    // A kernel that cannot tell rows apart is seldom launched in several.
    axes &= getHighestAxis(kernel) == 0 ? 1 : 3;
    why = "its workgroups may pass different barriers";
    return axes ? chooseFactors(kernel, axes, limit, profile, why) : Factors();
  }
  Factors factors{axes & 1 ? std::max(forced[0], 1U) : 1,
                  axes & 2 && forced.size() > 1 ? std::max(forced[1], 1U) : 1};
  why = "that is what was asked for, as far as its barriers allow";
  if (double(factors.x) * factors.y * countOps(kernel) <= maxForcedOps)
    return factors;
  why = "that would make too much code";
  return {};
}

void MergeWorkgroupsPass::runOnOperation() {
  FuncOp kernel = getOperation();
  const Profile *profile = findProfile(profileName);
  if (!profile) {
    emitError(kernel.getLoc(), "there is no profile '") << profileName << "'";
    return signalPassFailure();
  }
  if (kernel.getStage() != Stage::Compute || kernel.getMerge())
    return;
  if (mayWaitForOthers(kernel))
    return remarkMissed(kernel.getLoc(), passName,
                        "its workgroups may wait on each other");

  OwningOpRef<FuncOp> merged = kernel.clone();
  expandGlobalIds(*merged);
  merged->walk(dropZeroTest);
  WorkgroupDependence ofBoth(*merged, 3);
  merged->walk([&](scf::IfOp branch) { hoistReads(branch, ofBoth); });
  StringRef why;
  Factors factors = choose(*merged, *profile, why);
  if (factors.count() == 1)
    return remarkMissed(kernel.getLoc(), passName, "none are merged: " + why);

  WorkgroupDependence dependence(*merged, factors.getAxes());
  remarkApplied(kernel.getLoc(), passName,
                "one workgroup does the work of " + Twine(factors.x) + " by " +
                    Twine(factors.y) + "; " + why);
  remarkOnMemory(*merged, dependence, factors);
  emitMerged(*merged, dependence, factors);
  kernel.getBody().takeBody(merged->getBody());
  kernel.setMerge(ArrayRef<int32_t>{static_cast<int32_t>(factors.x),
                                    static_cast<int32_t>(factors.y), 1});
  kernel.setGridConstants(true);
  kernel.removeLaunchesAttr();
}
