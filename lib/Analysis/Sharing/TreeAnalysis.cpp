//===- TreeAnalysis.cpp - What a tree in shared memory computes -----------===//
//
// Finds the arrays of a tree, and where they start. TreeFinder.cpp follows the
// values from there, and says why its answer is exact.
//
//===----------------------------------------------------------------------===//

#include "kernel/Analysis/Sharing/TreeAnalysis.h"
#include "TreeFinder.h"
#include "kernel/Analysis/Hazards/HandOvers.h"

using namespace mlir;
using namespace mlir::kernel;

/// Under a branch, it must be all that the tree has there.
static bool canStartTree(StoreOp store) {
  auto branch = dyn_cast<scf::IfOp>(store->getParentOp());
  if (!branch)
    return isa<FuncOp>(store->getParentOp());
  Value input = store.getValue();
  return isa<FuncOp>(branch->getParentOp()) && input.hasOneUse() &&
         llvm::count_if(
             store.getRoot().getUsers(),
             [&](Operation *user) { return branch->isAncestor(user); }) == 1 &&
         input.getParentBlock() == store->getBlock() &&
         !store.getRoot().getDefiningOp<SharedOp>().getUninitialized();
}

/// The loads of `shared` among the first few values that `results` come from.
static SmallVector<LoadOp> findLoads(SharedOp shared, ValueRange results) {
  constexpr size_t maxValues = 16;
  SetVector<Value> values(llvm::from_range, results);
  SmallVector<LoadOp> loads;
  for (size_t next = 0; next < std::min(values.size(), maxValues); ++next) {
    Operation *op = values[next].getDefiningOp();
    auto load = dyn_cast_if_present<LoadOp>(op);
    if (load && load.getRoot() == shared)
      loads.push_back(load);
    else if (op && !load)
      values.insert_range(op->getOperands());
  }
  return loads;
}

/// Whether a test on `shared` chooses between values of `other`, which keeps
/// the result.
static bool isCompanion(SharedOp other, SharedOp shared) {
  return other != shared &&
         llvm::any_of(other->getUsers(), [&](Operation *user) {
           auto store = dyn_cast<StoreOp>(user);
           auto select = store
                             ? store.getValue().getDefiningOp<arith::SelectOp>()
                             : nullptr;
           return select && !findLoads(shared, select.getCondition()).empty() &&
                  !findLoads(other, select->getOperands().drop_front()).empty();
         });
}

/// The first access to `shared`, if it is a store of a word; or null.
static StoreOp findStart(SharedOp shared, const Trace &trace) {
  for (const Step &step : trace.steps)
    if (step.kind == Step::Kind::Access && step.getRoot() == shared) {
      auto start = dyn_cast<StoreOp>(step.op);
      return start && start.getValue().getType().getIntOrFloatBitWidth() == 32
                 ? start
                 : nullptr;
    }
  return {};
}

std::optional<Tree> kernel::findTree(SharedOp shared, Trace &trace,
                                     Enumerator &enumerator) {
  constexpr int64_t maxInvocations = 1024;
  SmallVector<StoreOp> starts = {findStart(shared, trace)};
  if (!starts[0] || !canStartTree(starts[0]) ||
      !isSharedInTextOrder(trace.kernel) ||
      trace.kernel.getInvocationCount() > maxInvocations)
    return std::nullopt;
  for (SharedOp other : trace.kernel.getOps<SharedOp>())
    if (isCompanion(other, shared))
      starts.push_back(findStart(other, trace));
  if (starts.size() > 1 && !llvm::all_of(starts, [](StoreOp start) {
        return start && isa<FuncOp>(start->getParentOp());
      }))
    return std::nullopt;
  return followTree(starts, trace, enumerator);
}

bool kernel::looksLikeTree(SharedOp shared) {
  return llvm::any_of(shared->getUsers(), [&](Operation *user) {
    auto store = dyn_cast<StoreOp>(user);
    if (!store)
      return false;
    SmallVector<Value> values = {store.getValue()};
    if (auto branch = dyn_cast<scf::IfOp>(store->getParentOp()))
      values.push_back(branch.getCondition());
    // The invocation's own value may be in a register by now.
    SmallVector<LoadOp> loads = findLoads(shared, values);
    return loads.size() >= 2 ||
           (loads.size() == 1 && loads[0].getResult() != store.getValue() &&
            !llvm::equal(loads[0].getIndices(), store.getIndices()));
  });
}
