//===- FlattenBranches.cpp - Turn small branches into choices -------------===//
//
// The other tuning passes follow values, and lose them in branches. So the many
// ways to write "this value, or else that one" are brought to one.
//
//  1. An op leaves its branch only if it has no effect and cannot fail.
//  2. Two stores become one after the branch only if they have the same root
//     and indices, and each is the last op of its arm.
//  3. A store before the branch is a default only if nothing between it and the
//     other store touches memory, so that nobody can have seen it.
//  4. The joined store is `in_bounds` only if both were.
//
//===----------------------------------------------------------------------===//

#include "kernel/Dialect/Kernel/IR/Foreign.h"
#include "kernel/Dialect/Kernel/IR/Touches.h"
#include "kernel/Dialect/Kernel/Utils/Branches.h"
#include "kernel/Dialect/Kernel/Utils/CodeSize.h"
#include "kernel/Transforms/Passes.h"
#include "kernel/Transforms/Scalar/Simplify.h"
#include "llvm/ADT/Statistic.h"

namespace mlir::kernel {
#define GEN_PASS_DEF_FLATTENBRANCHESPASS
#include "kernel/Transforms/Passes.h.inc"
} // namespace mlir::kernel

using namespace mlir;
using namespace mlir::kernel;

#define DEBUG_TYPE "kernel-flatten-branches"
ALWAYS_ENABLED_STATISTIC(joined, "Pairs of stores joined");

constexpr uint64_t maxSpeculatedOps = 12;
/// Each round reaches one level further out of a chain of tests.
constexpr unsigned maxRounds = 4;

/// Whether all may as well run `op`: it is safe, and takes about a cycle.
static bool isCheap(Operation &op) {
  if (auto load = dyn_cast<LoadOp>(op))
    return load.getRoot().getType().getSpace() == Space::Uniform &&
           load.getIndices().empty();
  return op.getNumRegions() == 0 && isPure(&op) &&
         !isa<DivSIOp, DivUIOp, RemSIOp, RemUIOp>(op) &&
         (isa<arith::CmpFOp>(op) ||
          llvm::none_of(op.getOperandTypes(), llvm::IsaPred<FloatType>));
}

static bool hoistCheapOps(scf::IfOp branch) {
  bool changed = false;
  for (Region &arm : branch->getRegions())
    for (Operation &op : llvm::make_early_inc_range(arm.getOps()))
      if (!isa<scf::YieldOp>(op) && isCheap(op) &&
          llvm::none_of(op.getOperands(), [&](Value operand) {
            return operand.getParentRegion() == &arm;
          })) {
        op.moveBefore(branch);
        changed = true;
      }
  return changed;
}

static bool isSmallChoice(scf::IfOp branch) {
  return countOps(branch) <= maxSpeculatedOps &&
         llvm::all_of(branch->getRegions(), [](Region &arm) {
           return llvm::all_of(arm.getOps(), isCheap);
         });
}

static StoreOp getLastStore(Block *arm) {
  return arm ? dyn_cast_if_present<StoreOp>(arm->back().getPrevNode())
             : nullptr;
}

/// The store that gives a place its default, just before `branch` may give it
/// another value; else null.
static StoreOp findDefault(scf::IfOp branch, StoreOp other) {
  WalkResult inside = branch.walk([&](Operation *op) {
    return op == other || isMemoryEffectFree(op) ||
                   (op->getNumRegions() != 0 && !isOpaque(op))
               ? WalkResult::advance()
               : WalkResult::interrupt();
  });
  if (inside.wasInterrupted())
    return {};
  Operation *earlier = branch->getPrevNode();
  while (earlier && isMemoryEffectFree(earlier))
    earlier = earlier->getPrevNode();
  return dyn_cast_if_present<StoreOp>(earlier);
}

/// Leaves one store after `branch`, of a value that it yields.
static void join(scf::IfOp branch, StoreOp chosen, StoreOp other) {
  ImplicitLocOpBuilder builder(chosen.getLoc(), branch->getNextNode());
  Value test = branch.getCondition();
  Block *block = branch->getBlock();
  // Each export replaces the branch, and with it the results of the last.
  for (StoreOp store : {chosen, other})
    store.getValueMutable().assign(exportFromBranches(store.getValue(), block));
  auto choice = arith::SelectOp::create(builder, test, chosen.getValue(),
                                        other.getValue());
  chosen->moveAfter(choice);
  chosen.getValueMutable().assign(choice);
  chosen.setInBounds(chosen.getInBounds() && other.getInBounds());
  other.erase();
  ++joined;
}

static bool flatten(scf::IfOp branch) {
  if (isSmallChoice(branch))
    return hoistCheapOps(branch);
  StoreOp chosen = getLastStore(branch.thenBlock());
  if (!chosen)
    return false;
  StoreOp other = getLastStore(branch.elseBlock());
  if (!other)
    other = findDefault(branch, chosen);
  if (!other || other.getRoot() != chosen.getRoot())
    return false;
  // Once hoisted, equal indices become one value.
  if (!llvm::equal(chosen.getIndices(), other.getIndices()))
    return hoistCheapOps(branch);
  join(branch, chosen, other);
  return true;
}

namespace {
struct FlattenBranchesPass
    : kernel::impl::FlattenBranchesPassBase<FlattenBranchesPass> {
  LogicalResult initialize(MLIRContext *context) override {
    patterns = getSimplifications(context);
    return success();
  }

  void runOnOperation() override {
    if (!isTunable(getOperation()))
      return markAllAnalysesPreserved();
    for (unsigned round = 0; round < maxRounds; ++round) {
      bool changed = false;
      getOperation().walk([&](scf::IfOp op) { changed |= flatten(op); });
      if (!changed)
        return;
      simplify(getOperation(), patterns);
    }
  }

  FrozenRewritePatternSet patterns;
};
} // namespace
