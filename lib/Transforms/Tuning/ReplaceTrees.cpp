//===- ReplaceTrees.cpp - Reduce and scan by subgroup ops -----------------===//
//
// Each subgroup combines its own inputs, and one barrier lets all see the
// totals of the subgroups. `findTree` says what each value that leaves the
// array is. The same comes of subgroup ops if:
//
//  1. The order of combining cannot be seen: floats need `fast-math`.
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
#include "kernel/Analysis/Hazards/HandOvers.h"
#include "kernel/Analysis/Sharing/TreeAnalysis.h"
#include "kernel/Dialect/Kernel/IR/Subgroups.h"
#include "kernel/Dialect/Kernel/Utils/Branches.h"
#include "kernel/Dialect/Kernel/Utils/Combiners.h"
#include "kernel/Explain/Remarks.h"
#include "kernel/Transforms/Passes.h"
#include "llvm/ADT/Statistic.h"

namespace mlir::kernel {
#define GEN_PASS_DEF_REPLACETREESPASS
#include "kernel/Transforms/Passes.h.inc"
} // namespace mlir::kernel

using namespace mlir;
using namespace mlir::kernel;
using Meaning = Tree::Meaning;

#define DEBUG_TYPE "kernel-replace-trees"
ALWAYS_ENABLED_STATISTIC(replaced, "Arrays replaced");

namespace {
class TreeEmitter {
public:
  TreeEmitter(const Tree &tree, unsigned subgroupSize);
  Value get(Meaning meaning);

private:
  Value constant(int64_t value) {
    return createI32(builder, builder.getLoc(), value);
  }
  Value combineLanes(LaneRange range, Value value) {
    return CombineOp::create(builder, range, *getSubgroupCombiner(kind), value);
  }
  Value getWithinSubgroup(LaneRange range);
  void publishTotals(bool scans);
  Value combineFirstTotals(Value count);

  StoreOp start;
  AtomicKind kind;
  ImplicitLocOpBuilder builder;
  unsigned subgroupSize, subgroupCount;
  Value lane, subgroup;
  /// In lane n, the total of subgroup n.
  Value totals;
  DenseMap<LaneRange, Value> withinSubgroup;
  DenseMap<Meaning, Value> results;
};
} // namespace

TreeEmitter::TreeEmitter(const Tree &tree, unsigned subgroupSize)
    : start(tree.start), kind(tree.kind), builder(start.getLoc(), start),
      subgroupSize(subgroupSize),
      subgroupCount(start->getParentOfType<FuncOp>().getInvocationCount() /
                    subgroupSize) {
  Value index = IdOp::create(builder, IdKind::LocalIndex);
  lane = RemUIOp::create(builder, index, constant(subgroupSize));
  subgroup = DivUIOp::create(builder, index, constant(subgroupSize));
  if (subgroupCount > 1)
    publishTotals(llvm::is_contained(llvm::make_second_range(tree.exits),
                                     Meaning::Inclusive));
}

Value TreeEmitter::getWithinSubgroup(LaneRange range) {
  Value &value = withinSubgroup[range];
  return value ? value : value = combineLanes(range, start.getValue());
}

/// The last lane has the total either way, and a scan may be needed anyhow.
void TreeEmitter::publishTotals(bool scans) {
  Value total =
      getWithinSubgroup(scans ? LaneRange::Inclusive : LaneRange::All);
  Value memory =
      SharedOp::create(builder, getMemoryName(start.getRoot()),
                       ArrayType::get(subgroupCount, total.getType()));
  auto isLast = scf::IfOp::create(
      builder, arith::CmpIOp::create(builder, arith::CmpIPredicate::eq, lane,
                                     constant(subgroupSize - 1)));
  OpBuilder inside = isLast.getThenBodyBuilder();
  StoreOp::create(inside, builder.getLoc(), total, memory, subgroup,
                  /*in_bounds=*/true,
                  /*exclusive=*/false);
  BarrierOp::create(builder);
  totals = LoadOp::create(
      builder, memory,
      ValueRange(RemUIOp::create(builder, lane, constant(subgroupCount))),
      /*in_bounds=*/true, /*uniform=*/false);
}

Value TreeEmitter::combineFirstTotals(Value count) {
  Value isWanted =
      arith::CmpIOp::create(builder, arith::CmpIPredicate::ult, lane, count);
  return combineLanes(
      LaneRange::All,
      arith::SelectOp::create(builder, isWanted, totals,
                              createIdentity(builder, kind, totals.getType())));
}

Value TreeEmitter::get(Meaning meaning) {
  if (meaning == Meaning::Input)
    return start.getValue();
  Value &result = results[meaning];
  if (result)
    return result;
  if (meaning == Meaning::Total)
    return result = totals ? combineFirstTotals(constant(subgroupCount))
                           : getWithinSubgroup(LaneRange::All);
  result =
      getWithinSubgroup(meaning == Meaning::Inclusive ? LaneRange::Inclusive
                                                      : LaneRange::Exclusive);
  if (totals)
    result =
        createCombination(builder, kind, result, combineFirstTotals(subgroup));
  return result;
}

/// The op of the kernel's body before which the subgroup ops will stand.
static Operation *getStart(const Tree &tree) {
  Operation *parent = tree.start->getParentOp();
  return isa<scf::IfOp>(parent) ? parent->getNextNode() : tree.start;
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

static void replace(const Tree &tree, SharedOp shared, unsigned subgroupSize) {
  leaveBranch(tree.start);
  TreeEmitter emitter(tree, subgroupSize);
  for (auto [use, meaning] : tree.exits)
    use->set(emitter.get(meaning));
  // What is left of the tree feeds only its own stores.
  for (Operation *access : llvm::to_vector(shared->getUsers())) {
    OpBuilder builder(access);
    for (Value result : access->getResults())
      result.replaceAllUsesWith(
          createZero(builder, access->getLoc(), result.getType()));
    access->erase();
  }
  shared.erase();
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
    return load && llvm::equal(load.getIndices(), store.getIndices());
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
  std::string tryToReplace(SharedOp shared, unsigned size);

  /// Of the kernel as it is now, if it has been needed.
  std::shared_ptr<Trace> trace;
};
} // namespace

std::string ReplaceTreesPass::tryToReplace(SharedOp shared, unsigned size) {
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
           "loop, by a sum or an integer's minimum, maximum or logic";
  if (Waits(kernel).mayBlock(getStart(*tree)))
    return "a new barrier might hold back an invocation that another waits for";
  if (!fastMath && !tree->start.getValue().getType().isInteger())
    return "subgroup operations would round the sum otherwise; --fast-math "
           "allows it";
  remarkApplied(shared.getLoc(), "replace-trees",
                "subgroup operations compute what the tree in '" +
                    shared.getName() + "' did");
  trace.reset();
  replace(*tree, shared, size);
  assumeSubgroups(kernel, size);
  ++replaced;
  return "";
}

void ReplaceTreesPass::runOnOperation() {
  FuncOp kernel = getOperation();
  unsigned size = chooseSubgroupSize(kernel, subgroupSize);
  for (SharedOp whole : llvm::to_vector(kernel.getOps<SharedOp>())) {
    SmallVector<SharedOp> parts = splitUses(whole);
    if (parts.size() > 1)
      trace.reset();
    llvm::erase_if(parts, [&](SharedOp shared) {
      std::string obstacle = tryToReplace(shared, size);
      if (!obstacle.empty() && looksLikeTree(shared))
        remarkMissed(shared.getLoc(), "replace-trees",
                     "'" + shared.getName() + "' stays, as " + obstacle);
      return obstacle.empty();
    });
    // Those that stay are one array again.
    for (; parts.size() > 1; parts.pop_back()) {
      trace.reset();
      parts.back().replaceAllUsesWith(parts.front().getResult());
      parts.front()->moveBefore(&kernel.front().front());
      parts.back().erase();
    }
  }
  trace.reset();
}
