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
//===----------------------------------------------------------------------===//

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

namespace {
struct ReplaceTreesPass : kernel::impl::ReplaceTreesPassBase<ReplaceTreesPass> {
  using Base::Base;
  void runOnOperation() override {
    FuncOp kernel = getOperation();
    // One subgroup must be able to hold the totals of all.
    unsigned size = chooseSubgroupSize(kernel, subgroupSize);
    if (!canAssumeSubgroups(kernel, size) ||
        kernel.getInvocationCount() > int64_t{size} * size)
      return markAllAnalysesPreserved();
    TraceOptions options;
    options.allAccesses = options.allValues = true;
    std::optional<Trace> trace;
    for (SharedOp shared : llvm::to_vector(kernel.getOps<SharedOp>())) {
      if (!trace)
        trace.emplace(kernel, options);
      Budget budget(10'000'000);
      Enumerator enumerator(*trace, budget);
      std::optional<Tree> tree = findTree(shared, *trace, enumerator);
      if (!tree || Waits(kernel).mayBlock(getStart(*tree)))
        continue;
      if (!fastMath && !tree->start.getValue().getType().isInteger()) {
        remarkMissed(shared.getLoc(), "replace-trees",
                     "subgroup operations would round the sum in '" +
                         shared.getName() +
                         "' otherwise; --fast-math allows it");
        continue;
      }
      remarkApplied(shared.getLoc(), "replace-trees",
                    "subgroup operations compute what the tree in '" +
                        shared.getName() + "' did");
      trace.reset();
      replace(*tree, shared, size);
      assumeSubgroups(kernel, size);
      ++replaced;
    }
  }
};
} // namespace
