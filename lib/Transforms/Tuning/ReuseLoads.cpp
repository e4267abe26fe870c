//===- ReuseLoads.cpp - Read each shared element once ---------------------===//
//
// Simplifying merges loads only within a block. A compare-and-swap reads its
// two elements in each arm of one branch, and then again under another.
//
// With no race, a shared element changes for an invocation only by its own
// write, or at a barrier, a fence or an opaque op. So:
//
//  1. A load is replaced by an earlier one of the same place if none of those
//     can come between. For a load in a loop, that takes in the whole loop.
//  2. A load is hoisted only if both arms make it before any effect. It is then
//     `in_bounds` only if both were.
//
//===----------------------------------------------------------------------===//

#include "kernel/Dialect/Kernel/IR/Foreign.h"
#include "kernel/Dialect/Kernel/IR/KernelOps.h"
#include "kernel/Dialect/Kernel/IR/Touches.h"
#include "kernel/Transforms/Passes.h"
#include "llvm/ADT/Statistic.h"

namespace mlir::kernel {
#define GEN_PASS_DEF_REUSELOADSPASS
#include "kernel/Transforms/Passes.h.inc"
} // namespace mlir::kernel

using namespace mlir;
using namespace mlir::kernel;

#define DEBUG_TYPE "kernel-reuse-loads"
ALWAYS_ENABLED_STATISTIC(reused, "Loads replaced by an earlier one");

/// Loads whose elements cannot have changed since. Each holds a register.
using Loads = SmallVector<LoadOp>;
constexpr size_t maxLoads = 16;

static LoadOp asSharedLoad(Operation &op) {
  auto load = dyn_cast<LoadOp>(op);
  return load && !isOpaque(load) &&
                 load.getRoot().getType().getSpace() == Space::Shared &&
                 !load.getUniform()
             ? load
             : nullptr;
}

static LoadOp findTwin(ArrayRef<LoadOp> loads, LoadOp load) {
  const LoadOp *found = llvm::find_if(loads, [&](LoadOp other) {
    return llvm::equal(other.getOperands(), load.getOperands());
  });
  return found == loads.end() ? nullptr : *found;
}

/// Another invocation's write can show only after a barrier or a fence.
static void forgetChanged(Operation *op, Loads &loads) {
  op->walk([&](Operation *inner) {
    if (isa<BarrierOp, FenceOp>(inner) || isOpaque(inner))
      loads.clear();
    if (auto access = dyn_cast<AccessOpInterface>(inner);
        access && access.writes())
      llvm::erase_if(loads, [&](LoadOp load) {
        return load.getRoot() == access.getRoot();
      });
    return loads.empty() ? WalkResult::interrupt() : WalkResult::advance();
  });
}

/// The loads that `arm` makes before anything has an effect.
static Loads getFirstLoads(Block &arm) {
  Loads loads;
  for (Operation &op : arm) {
    if (LoadOp load = asSharedLoad(op); load && loads.size() < maxLoads)
      loads.push_back(load);
    else if (!isMemoryEffectFree(&op))
      break;
  }
  return loads;
}

static void hoistCommonLoads(scf::IfOp branch) {
  if (!branch.elseBlock())
    return;
  Loads others = getFirstLoads(*branch.elseBlock());
  for (LoadOp load : getFirstLoads(*branch.thenBlock()))
    if (LoadOp twin = findTwin(others, load)) {
      load.setInBounds(load.getInBounds() && twin.getInBounds());
      load->moveBefore(branch);
    }
}

static void reuse(Block &block, Loads known) {
  for (Operation &op : llvm::make_early_inc_range(block)) {
    if (LoadOp load = asSharedLoad(op)) {
      if (LoadOp twin = findTwin(known, load)) {
        load.replaceAllUsesWith(twin.getResult());
        load.erase();
        ++reused;
        continue;
      }
      if (known.size() == maxLoads)
        known.erase(known.begin());
      known.push_back(load);
      continue;
    }
    if (isa<LoopLikeOpInterface>(op) || isOpaque(&op))
      forgetChanged(&op, known);
    for (Region &region : op.getRegions())
      for (Block &inner : region)
        reuse(inner, known);
    forgetChanged(&op, known);
  }
}

namespace {
struct ReuseLoadsPass : kernel::impl::ReuseLoadsPassBase<ReuseLoadsPass> {
  void runOnOperation() override {
    if (!isTunable(getOperation()))
      return markAllAnalysesPreserved();
    getOperation().walk(hoistCommonLoads);
    reuse(getOperation().front(), {});
  }
};
} // namespace
