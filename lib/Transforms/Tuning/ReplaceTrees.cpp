//===- ReplaceTrees.cpp - Reduce and scan by subgroup ops -----------------===//
//
// `findTree` says what each value that leaves an array is. The same comes of
// subgroup ops, as TreeEmitter.cpp uses them, if:
//
//  1. The order of combining cannot be seen, or `fast-math` allows another.
//  2. Subgroups are full runs of local indices, and one can hold all the
//     totals.
//  3. The new barrier holds back no invocation that another waits for.
//
// Trees that use one array in turn are first given an array each. That is at a
// store in the kernel's body which covers all of it. With no race and no
// hand-over, nothing before that sees it, and nothing after sees past it.
//
//===----------------------------------------------------------------------===//

#include "Runs.h"
#include "TreeEmitter.h"
#include "kernel/Analysis/Hazards/HandOvers.h"
#include "kernel/Dialect/Kernel/IR/Subgroups.h"
#include "kernel/Dialect/Kernel/Utils/Branches.h"
#include "kernel/Explain/Remarks.h"
#include "kernel/Transforms/Passes.h"
#include "llvm/ADT/Statistic.h"

namespace mlir::kernel {
#define GEN_PASS_DEF_REPLACETREESPASS
#include "kernel/Transforms/Passes.h.inc"
} // namespace mlir::kernel

using namespace mlir;
using namespace mlir::kernel;

#define DEBUG_TYPE "kernel-replace-trees"
ALWAYS_ENABLED_STATISTIC(replaced, "Arrays replaced");

/// The op of the kernel's body before which the subgroup ops will stand.
static Operation *getStart(const Tree &tree) {
  Operation *last =
      *llvm::max_element(tree.starts, [](StoreOp one, StoreOp other) {
        return one->isBeforeInBlock(other);
      });
  return isa<scf::IfOp>(last->getParentOp())
             ? last->getParentOp()->getNextNode()
             : last;
}

/// Puts the first store where every invocation has its input.
static void leaveBranch(StoreOp start) {
  if (!isa<scf::IfOp>(start->getParentOp()))
    return;
  Value input =
      exportFromBranches(start.getValue(), start->getParentOp()->getBlock());
  start.getValueMutable().assign(input);
  start->moveAfter(start->getParentOp());
}

/// What is left of a tree feeds only its own stores.
static void eraseWithAccesses(Operation *shared) {
  for (Operation *access : llvm::to_vector(shared->getUsers())) {
    OpBuilder builder(access);
    for (Value result : access->getResults())
      result.replaceAllUsesWith(
          createZero(builder, access->getLoc(), result.getType()));
    access->erase();
  }
  shared->erase();
}

static void replace(const Tree &tree, unsigned subgroupSize) {
  leaveBranch(tree.starts[0]);
  TreeEmitter emitter(tree, getStart(tree), subgroupSize);
  for (auto [use, meaning, column] : tree.exits)
    use->set(emitter.get(meaning, column));
  for (StoreOp start : tree.starts)
    eraseWithAccesses(start.getRoot().getDefiningOp());
}

static bool coversAll(StoreOp store, IndexTerms &terms) {
  TermRef offset = terms.getOffset(store);
  return offset->isOfLocalId() &&
         DenseSet<uint32_t>(llvm::from_range, terms.getTable(offset)).size() ==
             getScalarCount(store.getRoot().getType().getElement());
}

/// A scan's own steps cover its array too, but they add to what they have
/// just read there.
static bool startsAfresh(StoreOp store) {
  Operation *last = store.getValue().getDefiningOp();
  return !last || llvm::none_of(last->getOperands(), [&](Value operand) {
    auto load = operand.getDefiningOp<LoadOp>();
    return load && load.getRoot() == store.getRoot() &&
           llvm::equal(load.getIndices(), store.getIndices());
  });
}

/// Each part costs a search of the whole kernel.
constexpr size_t maxParts = 8;

/// Gives `shared`, and the arrays that now stand for its later uses.
static SmallVector<SharedOp> splitUses(SharedOp shared) {
  auto kernel = shared->getParentOfType<FuncOp>();
  SmallVector<SharedOp> parts = {shared};
  if (!holdsPlainWords(shared) || !looksLikeTree(shared) ||
      !isSharedInTextOrder(kernel))
    return parts;
  IndexTerms terms(kernel);
  bool isUsed = false;
  kernel.walk([&](AccessOpInterface access) {
    if (access.getRoot() != shared)
      return;
    auto store = dyn_cast<StoreOp>(*access);
    if (store && parts.size() < maxParts && store->getParentOp() == kernel &&
        coversAll(store, terms) && startsAfresh(store) && isUsed)
      parts.push_back(cast<SharedOp>(OpBuilder(shared).clone(*shared)));
    access.getRootMutable().assign(parts.back());
    isUsed = true;
  });
  return parts;
}

namespace {
struct ReplaceTreesPass : kernel::impl::ReplaceTreesPassBase<ReplaceTreesPass> {
  using Base::Base;
  void runOnOperation() override;

private:
  /// Gives why it does not, if so.
  StringRef tryToReplace(SharedOp shared, unsigned size);
  void rejoin(ArrayRef<SharedOp> parts);

  /// Of the kernel as it is now, if it has been needed.
  std::shared_ptr<Trace> trace;
  /// For each array that is left, why.
  DenseMap<Operation *, StringRef> obstacles;
};
} // namespace

StringRef ReplaceTreesPass::tryToReplace(SharedOp shared, unsigned size) {
  FuncOp kernel = getOperation();
  // One subgroup must be able to hold the totals of all.
  if (!canAssumeSubgroups(kernel, size) ||
      kernel.getInvocationCount() > int64_t{size} * size)
    return "the workgroup is not a whole number of subgroups, or is too many";
  if (!trace)
    trace = std::make_shared<Trace>(
        kernel, TraceOptions{.allAccesses = true, .allValues = true});
  Budget budget(10'000'000);
  Enumerator enumerator(*trace, budget);
  std::optional<Tree> tree = findTree(shared, *trace, enumerator);
  if (!tree)
    return "what leaves it is no total or scan of 32-bit inputs, outside any "
           "loop, by a sum, a minimum, a maximum or logic, nor a winner's "
           "index";
  if (Waits(kernel).mayBlock(getStart(*tree)))
    return "a new barrier might hold back an invocation that another waits for";
  if (tree->showsOrder && !fastMath)
    return tree->kind == AtomicKind::Add
               ? "subgroup operations would round the sum otherwise; "
                 "--fast-math allows it"
               : "subgroup operations would treat a NaN or a zero otherwise; "
                 "--fast-math "
                 "allows it";
  for (StoreOp start : tree->starts) {
    auto array = start.getRoot().getDefiningOp<SharedOp>();
    remarkApplied(array.getLoc(), "replace-trees",
                  "subgroup operations compute what the tree in '" +
                      array.getName() + "' did");
    obstacles.erase(array);
    ++replaced;
  }
  trace.reset();
  replace(*tree, size);
  assumeSubgroups(kernel, size);
  return "";
}

/// Those that stay are one array again.
void ReplaceTreesPass::rejoin(ArrayRef<SharedOp> parts) {
  SharedOp whole;
  for (SharedOp part : parts) {
    if (!obstacles.contains(part))
      continue;
    if (explains && looksLikeTree(part))
      remarkMissed(part.getLoc(), "replace-trees",
                   "'" + part.getName() + "' stays, as " + obstacles[part]);
    if (!whole) {
      whole = part;
      continue;
    }
    part.replaceAllUsesWith(whole.getResult());
    whole->moveBefore(&getOperation().front().front());
    part.erase();
  }
}

void ReplaceTreesPass::runOnOperation() {
  FuncOp kernel = getOperation();
  unsigned size = chooseSubgroupSize(kernel, subgroupSize);
  auto arrays = llvm::map_to_vector(llvm::to_vector(kernel.getOps<SharedOp>()),
                                    splitUses);
  auto parts = llvm::to_vector(kernel.getOps<SharedOp>());
  for (SharedOp part : parts)
    obstacles[part] = "";
  // A companion goes with its tree, whichever is declared first.
  for (SharedOp part : parts)
    if (obstacles.contains(part))
      if (StringRef obstacle = tryToReplace(part, size); !obstacle.empty())
        obstacles[part] = obstacle;
  for (ArrayRef<SharedOp> uses : arrays)
    rejoin(uses);
  trace.reset();
  obstacles.clear();
}
