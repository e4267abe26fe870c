//===- CompleteStores.cpp - Store whether or not a value changes ----------===//
//
// A compare-and-swap stores only if it swaps, so no later load is known to see
// its store. `if (test) a[i] = v` becomes `a[i] = test ? v : former` if:
//
//  1. `former` was read from that place, with no effect since.
//  2. No other invocation touches the element between the barriers around it,
//     so the new write races with nothing. The local id must decide every index
//     of that array there, and all must be in range.
//
//===----------------------------------------------------------------------===//

#include "Coarsen.h"
#include "Runs.h"

using namespace mlir;
using namespace mlir::kernel;

using Phase = ArrayRef<Operation *>;

/// Whether no two invocations touch one element of `root` in `phase`.
static bool isDealtOut(Value root, Phase phase, IndexTerms &terms) {
  DenseMap<uint32_t, size_t> owners;
  auto claim = [&](AccessOpInterface access) {
    if (access.getRoot() != root)
      return WalkResult::advance();
    TermRef offset = terms.getOffset(access);
    if (!offset->isOfLocalId())
      return WalkResult::interrupt();
    for (auto [lane, element] : llvm::enumerate(terms.getTable(offset)))
      if (owners.try_emplace(element, lane).first->second != lane)
        return WalkResult::interrupt();
    return WalkResult::advance();
  };
  return llvm::none_of(
      phase, [&](Operation *op) { return op->walk(claim).wasInterrupted(); });
}

/// The load of the place of `store` that `branch` follows with no write
/// between.
static LoadOp findFormer(StoreOp store, scf::IfOp branch) {
  for (Operation *op = branch->getPrevNode(); op; op = op->getPrevNode()) {
    auto load = dyn_cast<LoadOp>(op);
    if (load && load.getRoot() == store.getRoot() &&
        llvm::equal(load.getIndices(), store.getIndices()))
      return load;
    if (!load && !isMemoryEffectFree(op))
      break;
  }
  return {};
}

static bool canComplete(scf::IfOp branch, Phase phase,
                        const DenseSet<Value> &plain, IndexTerms &terms) {
  return !branch.elseBlock() &&
         llvm::all_of(branch.thenBlock()->without_terminator(),
                      [&](Operation &op) {
                        auto store = dyn_cast<StoreOp>(op);
                        return store && plain.contains(store.getRoot()) &&
                               findFormer(store, branch) &&
                               isDealtOut(store.getRoot(), phase, terms);
                      }) &&
         IndexTerms::isData(terms.get(branch.getCondition()));
}

static void complete(scf::IfOp branch) {
  auto stores = llvm::to_vector(branch.thenBlock()->getOps<StoreOp>());
  OpBuilder builder(branch);
  for (StoreOp store : stores)
    store.getValueMutable().assign(
        arith::SelectOp::create(builder, store.getLoc(), branch.getCondition(),
                                store.getValue(), findFormer(store, branch)));
  for (StoreOp store : stores)
    store->moveBefore(branch);
  branch.erase();
}

void kernel::completeStores(FuncOp kernel) {
  IndexTerms terms(kernel);
  DenseSet<Value> plain = findPlainMemories(kernel);
  SmallVector<scf::IfOp> branches;
  for (Phase phase : splitIntoPhases(kernel))
    for (Operation *op : phase)
      if (auto branch = dyn_cast<scf::IfOp>(op);
          branch && canComplete(branch, phase, plain, terms))
        branches.push_back(branch);
  llvm::for_each(branches, complete);
}
