//===- CompleteStores.cpp - Store whether or not a value changes ----------===//
//
// A compare-and-swap, or a step towards a maximum and its index, stores only if
// its test holds. No later load is then known to see that store, and the other
// passes lose the value. So the branch goes, and `if (test) a[i] = v` becomes
// `a[i] = test ? v : a[i]`. Who would have skipped an arm now runs it, which
// changes nothing if:
//
//  1. It holds only pure ops, loads and stores of shared memory, and branches
//     like itself.
//  2. No two invocations touch one element of those arrays between the barriers
//     around it, so the new accesses race with nothing. The local id must
//     decide every index there, and only its tests count as keeping anyone
//     away.
//  3. Each index is in range for all who now come.
//  4. What a store puts back was read from its place, with no write since.
//
//===----------------------------------------------------------------------===//

#include "Phases.h"
#include "Runs.h"
#include "kernel/Dialect/Kernel/IR/Foreign.h"
#include "kernel/Dialect/Kernel/Utils/CodeSize.h"
#include "kernel/Transforms/Passes.h"
#include "kernel/Transforms/Scalar/Simplify.h"
#include "mlir/IR/Matchers.h"

namespace mlir::kernel {
#define GEN_PASS_DEF_COMPLETESTORESPASS
#include "kernel/Transforms/Passes.h.inc"
} // namespace mlir::kernel

using namespace mlir;
using namespace mlir::kernel;

/// A larger branch is worth skipping.
constexpr uint64_t maxOps = 32;

namespace {
/// Finds the branches of one phase that all its invocations may as well enter.
class BranchFinder {
public:
  BranchFinder(ArrayRef<Operation *> phase, const DenseSet<Value> &plain,
               IndexTerms &terms)
      : phase(phase), plain(plain), terms(terms) {}
  void find(Operation *op, SmallVector<scf::IfOp> &found);

private:
  SmallVector<unsigned> getLanes(Operation *op);
  bool isDealtOut(Value root);
  bool staysInRange(AccessOpInterface access);
  bool mayRunAnyway(Operation *op);
  bool canComplete(scf::IfOp branch);

  ArrayRef<Operation *> phase;
  const DenseSet<Value> &plain;
  IndexTerms &terms;
  DenseMap<Value, bool> dealtOut;
};
} // namespace

/// The invocations that no test of the local id keeps from `op`.
SmallVector<unsigned> BranchFinder::getLanes(Operation *op) {
  auto lanes = llvm::to_vector(
      llvm::seq<unsigned>(op->getParentOfType<FuncOp>().getInvocationCount()));
  for (Region *arm = op->getParentRegion(); arm; arm = arm->getParentRegion()) {
    auto branch = dyn_cast<scf::IfOp>(arm->getParentOp());
    if (!branch || !terms.get(branch.getCondition())->isOfLocalId())
      continue;
    const IndexTerms::Table &tests =
        terms.getTable(terms.get(branch.getCondition()));
    bool isSecond = arm == &branch.getElseRegion();
    llvm::erase_if(lanes,
                   [&](unsigned lane) { return tests[lane] == isSecond; });
  }
  return lanes;
}

/// Whether no two invocations touch one element of `root` in the phase.
bool BranchFinder::isDealtOut(Value root) {
  if (auto known = dealtOut.find(root); known != dealtOut.end())
    return known->second;
  DenseMap<uint64_t, unsigned> owners;
  auto claim = [&](AccessOpInterface access) {
    if (access.getRoot() != root)
      return WalkResult::advance();
    TermRef offset = terms.getOffset(access);
    if (!offset->isOfLocalId())
      return WalkResult::interrupt();
    const IndexTerms::Table &elements = terms.getTable(offset);
    for (unsigned lane : getLanes(access))
      if (owners.try_emplace(elements[lane], lane).first->second != lane)
        return WalkResult::interrupt();
    return WalkResult::advance();
  };
  return dealtOut[root] = llvm::none_of(phase, [&](Operation *op) {
           return op->walk(claim).wasInterrupted();
         });
}

/// Its promise of range may rest on the test that is about to go.
bool BranchFinder::staysInRange(AccessOpInterface access) {
  SmallVector<unsigned> lanes = getLanes(access);
  for (auto [index, type] :
       llvm::zip_equal(access.getIndices(),
                       getIndexedTypes(access.getRoot().getType().getElement(),
                                       access.getIndices()))) {
    TermRef term = terms.get(index);
    if (!term->isOfLocalId())
      return false;
    const IndexTerms::Table &indices = terms.getTable(term);
    for (unsigned lane : lanes)
      if (indices[lane] >= getPartCount(type))
        return false;
  }
  return true;
}

bool BranchFinder::mayRunAnyway(Operation *op) {
  if (auto branch = dyn_cast<scf::IfOp>(op))
    return IndexTerms::isData(terms.get(branch.getCondition()));
  if (auto access = dyn_cast<AccessOpInterface>(op))
    return plain.contains(access.getRoot()) && isDealtOut(access.getRoot()) &&
           staysInRange(access);
  return op->getNumRegions() == 0 && isPure(op);
}

static bool onlyReads(Operation *op) {
  return !holdsOp<Operation *>(op, [](Operation *inner) {
    return !isa<LoadOp, scf::IfOp>(inner) && !isMemoryEffectFree(inner);
  });
}

/// The load of the place of `store` that `branch` follows with no effect
/// between.
static LoadOp findFormer(StoreOp store, scf::IfOp branch) {
  for (Operation *op = branch->getPrevNode(); op; op = op->getPrevNode()) {
    auto load = dyn_cast<LoadOp>(op);
    if (load && load.getRoot() == store.getRoot() &&
        llvm::equal(load.getIndices(), store.getIndices()))
      return load;
    if (!onlyReads(op))
      break;
  }
  return {};
}

/// Only an exchange gains, or the rest of a test that stops early.
bool BranchFinder::canComplete(scf::IfOp branch) {
  if (countOps(branch) > maxOps)
    return false;
  bool exchanges = false, reads = false, writes = false, isSafe = true;
  branch->walk([&](Operation *op) {
    isSafe = isSafe && mayRunAnyway(op);
    reads |= isa<LoadOp>(op);
    if (auto store = dyn_cast<StoreOp>(op)) {
      writes = true;
      exchanges = exchanges || findFormer(store, branch);
    }
  });
  return isSafe && (writes ? exchanges
                           : reads && branch.getNumResults() == 1 &&
                                 branch.getType(0).isInteger(1));
}

void BranchFinder::find(Operation *op, SmallVector<scf::IfOp> &found) {
  auto branch = dyn_cast<scf::IfOp>(op);
  if (!branch)
    return;
  if (canComplete(branch))
    return found.push_back(branch);
  for (Region &arm : branch->getRegions())
    for (Operation &inner : arm.getOps())
      find(&inner, found);
}

/// Gives `store` what its place holds, for those who would not enter its arm.
static void keepFormer(StoreOp store, scf::IfOp branch, LoadOp former) {
  ImplicitLocOpBuilder builder(store.getLoc(), store);
  if (!former)
    former = LoadOp::create(builder, store.getRoot(), store.getIndices(),
                            /*in_bounds=*/true, /*uniform=*/false);
  Value chosen = store.getValue(), other = former;
  if (store->getBlock() != branch.thenBlock())
    std::swap(chosen, other);
  store.getValueMutable().assign(
      arith::SelectOp::create(builder, branch.getCondition(), chosen, other));
}

/// Runs both arms, one after the other.
static void complete(scf::IfOp branch) {
  for (Region &arm : branch->getRegions()) {
    if (arm.empty())
      continue;
    for (StoreOp store : arm.getOps<StoreOp>())
      keepFormer(store, branch, findFormer(store, branch));
    for (Operation &op :
         llvm::make_early_inc_range(arm.front().without_terminator()))
      op.moveBefore(branch);
  }
  ImplicitLocOpBuilder builder(branch.getLoc(), branch);
  for (OpResult result : branch.getResults())
    result.replaceAllUsesWith(arith::SelectOp::create(
        builder, branch.getCondition(),
        branch.thenYield().getOperand(result.getResultNumber()),
        branch.elseYield().getOperand(result.getResultNumber())));
  branch.erase();
}

/// `if (a && b)` comes as a branch on `a` that gives `b` or false, and then one
/// on that. The second moves into the first, if it only touches shared memory.
static void nest(scf::IfOp second) {
  auto first = second.getCondition().getDefiningOp<scf::IfOp>();
  if (!first || first != second->getPrevNode() || !first->hasOneUse() ||
      second.elseBlock() ||
      !matchPattern(first.elseYield().getOperand(0), m_Zero()) ||
      first.getNumResults() != 1)
    return;
  if (!llvm::all_of(second.getThenRegion().getOps(), [](Operation &op) {
        auto access = dyn_cast<AccessOpInterface>(op);
        return access ? access.getSpace() == Space::Shared : isPure(&op);
      }))
    return;
  second->moveBefore(first.thenYield());
  second.getConditionMutable().assign(first.thenYield().getOperand(0));
}

static SmallVector<scf::IfOp> findBranches(FuncOp kernel,
                                           const DenseSet<Value> &plain) {
  IndexTerms terms(kernel);
  SmallVector<scf::IfOp> found;
  for (ArrayRef<Operation *> phase : splitIntoPhases(kernel)) {
    BranchFinder finder(phase, plain, terms);
    for (Operation *op : phase)
      finder.find(op, found);
  }
  return found;
}

namespace {
struct CompleteStoresPass
    : kernel::impl::CompleteStoresPassBase<CompleteStoresPass> {
  LogicalResult initialize(MLIRContext *context) override {
    patterns = getSimplifications(context);
    return success();
  }

  void runOnOperation() override {
    FuncOp kernel = getOperation();
    DenseSet<Value> plain = findPlainMemories(kernel);
    if (plain.empty() || !isTunable(kernel))
      return markAllAnalysesPreserved();
    for (scf::IfOp branch : llvm::to_vector(kernel.getOps<scf::IfOp>()))
      nest(branch);
    SmallVector<scf::IfOp> branches = findBranches(kernel, plain);
    for (scf::IfOp outermost : branches)
      outermost->walk(complete);
    if (!branches.empty())
      simplify(kernel, patterns);
  }

  FrozenRewritePatternSet patterns;
};
} // namespace
