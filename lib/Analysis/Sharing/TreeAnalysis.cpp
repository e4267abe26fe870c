//===- TreeAnalysis.cpp - What a tree in shared memory computes -----------===//
//
// The sets are exact, in a kernel with no race, because:
//
//  1. Accesses are taken in the order of the text, so no hand-over may reorder
//     them, and no loop or atomic may touch the array.
//  2. The local id alone decides each index, and whether each store happens.
//  3. Each input has an element of its own, and all elements have its type.
//  4. A sum or an xor takes no input twice.
//  5. An element that was never written is the empty set only if zero is the
//     identity.
//
// A value may leave only as a total, a scan or the input, for all who use it.
//
//===----------------------------------------------------------------------===//

#include "kernel/Analysis/Sharing/TreeAnalysis.h"
#include "kernel/Analysis/Hazards/HandOvers.h"
#include "kernel/Dialect/Kernel/Utils/Combiners.h"

using namespace mlir;
using namespace mlir::kernel;
using llvm::BitVector;

namespace {
/// Which inputs a value combines. Nothing stands for any other value.
using Inputs = std::optional<BitVector>;
using Lanes = std::vector<Inputs>;

class TreeFinder {
public:
  TreeFinder(SharedOp shared, Trace &trace, Enumerator &enumerator, Tree &tree);
  LogicalResult visit(Block &block, const BitVector &active, bool isExact);

private:
  std::optional<ArrayRef<uint64_t>> evaluate(Value value);
  std::optional<Lanes> getLanes(Value value);
  bool isInTree(Value value) const { return values.contains(value); }
  LogicalResult visitStart(ArrayRef<uint64_t> offsets,
                           ArrayRef<uint64_t> inRange);
  LogicalResult visitAccess(AccessOpInterface access, const BitVector &active,
                            bool isExact);
  LogicalResult visitIf(scf::IfOp op, const BitVector &active, bool isExact);
  LogicalResult visitOther(Operation *op, const BitVector &active);
  bool choose(Value result, Value test, Value chosen, Value other);
  bool combine(Operation *op, const BitVector &active);
  LogicalResult leave(OpOperand &use, const BitVector &active);

  SharedOp shared;
  Trace &trace;
  Enumerator &enumerator;
  Tree &tree;
  unsigned size;
  Budget budget{2000};
  /// What zero is, as a fresh element or one out of range holds.
  Inputs zero;
  DenseMap<Operation *, const Step *> steps;
  DenseMap<uint64_t, Inputs> elements;
  DenseMap<Value, Lanes> values;
};
} // namespace

TreeFinder::TreeFinder(SharedOp shared, Trace &trace, Enumerator &enumerator,
                       Tree &tree)
    : shared(shared), trace(trace), enumerator(enumerator), tree(tree),
      size(trace.kernel.getInvocationCount()) {
  for (const Step &step : trace.steps)
    steps[step.op] = &step;
  if (getIdentityBits(tree.kind, tree.start.getValue().getType()) == 0)
    zero = BitVector(size);
}

std::optional<ArrayRef<uint64_t>> TreeFinder::evaluate(Value value) {
  auto facts = trace.values.find(value);
  if (facts == trace.values.end() || !facts->second.term ||
      !facts->second.term->isOfLocalId())
    return std::nullopt;
  return enumerator.evaluate(facts->second.term);
}

/// For a value of the tree, its input, or the identity.
std::optional<Lanes> TreeFinder::getLanes(Value value) {
  if (isInTree(value))
    return values[value];
  Lanes lanes(size, BitVector(size));
  if (value == tree.start.getValue()) {
    for (auto [lane, inputs] : llvm::enumerate(lanes))
      inputs->set(lane);
    return lanes;
  }
  Operation *op = value.getDefiningOp();
  if (op && getConstantBits(op) == getIdentityBits(tree.kind, value.getType()))
    return lanes;
  return std::nullopt;
}

/// An invocation that skips the first store leaves a zero in its element, so
/// that is its input.
LogicalResult TreeFinder::visitStart(ArrayRef<uint64_t> offsets,
                                     ArrayRef<uint64_t> inRange) {
  Lanes inputs = *getLanes(tree.start.getValue());
  return success(llvm::all_of(llvm::seq(size), [&](unsigned lane) {
    return !inRange[lane] ||
           elements.try_emplace(offsets[lane], inputs[lane]).second;
  }));
}

LogicalResult TreeFinder::visitAccess(AccessOpInterface access,
                                      const BitVector &active, bool isExact) {
  const Step *step = steps.lookup(access);
  TermRef offset = step ? trace.getOffset(*step) : nullptr;
  if (!step || !offset->isOfLocalId() || !step->inRange->isOfLocalId() ||
      isa<AtomicOp>(access))
    return failure();
  Value data =
      access->getNumResults() ? access->getResult(0) : access->getOperand(0);
  if (data.getType() != tree.start.getValue().getType())
    return failure();
  ArrayRef<uint64_t> offsets = enumerator.evaluate(offset);
  ArrayRef<uint64_t> inRange = enumerator.evaluate(step->inRange);
  if (access == tree.start)
    return visitStart(offsets, inRange);
  if (auto store = dyn_cast<StoreOp>(*access)) {
    std::optional<Lanes> lanes = getLanes(store.getValue());
    if (!lanes || !isExact)
      return failure();
    for (unsigned lane : active.set_bits())
      if (inRange[lane])
        elements[offsets[lane]] = (*lanes)[lane];
    return success();
  }
  Lanes &lanes = values[access->getResult(0)] = Lanes(size);
  for (unsigned lane : active.set_bits())
    lanes[lane] =
        inRange[lane] ? elements.lookup_or(offsets[lane], zero) : zero;
  return success();
}

bool TreeFinder::choose(Value result, Value test, Value chosen, Value other) {
  std::optional<ArrayRef<uint64_t>> tests = evaluate(test);
  if (!tests || (!isInTree(chosen) && !isInTree(other)))
    return false;
  std::optional<Lanes> lanes = getLanes(chosen), others = getLanes(other);
  if (!lanes || !others)
    return false;
  for (unsigned lane : llvm::seq(size))
    if (!(*tests)[lane])
      (*lanes)[lane] = (*others)[lane];
  values[result] = std::move(*lanes);
  return true;
}

bool TreeFinder::combine(Operation *op, const BitVector &active) {
  if (isa<AtomicOp, CombineOp>(op) ||
      getCombiner(op, /*ofFloats=*/true) != tree.kind)
    return false;
  std::optional<Lanes> lanes = getLanes(op->getOperand(0));
  std::optional<Lanes> others = getLanes(op->getOperand(1));
  if (!lanes || !others)
    return false;
  for (unsigned lane : active.set_bits()) {
    Inputs &inputs = (*lanes)[lane], &more = (*others)[lane];
    bool countsTwice =
        tree.kind == AtomicKind::Add || tree.kind == AtomicKind::Xor;
    if (!inputs || !more || (countsTwice && inputs->anyCommon(*more)))
      return false;
    *inputs |= *more;
  }
  values[op->getResult(0)] = std::move(*lanes);
  return true;
}

LogicalResult TreeFinder::leave(OpOperand &use, const BitVector &active) {
  if (!isInTree(use.get()))
    return success();
  const Lanes &lanes = values[use.get()];
  using enum Tree::Meaning;
  for (Tree::Meaning meaning : {Total, Inclusive, Exclusive, Input}) {
    auto fits = [&](unsigned lane) {
      unsigned end = meaning == Total       ? size
                     : meaning == Exclusive ? lane
                                            : lane + 1;
      return lanes[lane] ==
             BitVector(size).set(meaning == Input ? lane : 0, end);
    };
    if (llvm::all_of(active.set_bits(), fits)) {
      tree.exits.emplace_back(&use, meaning);
      return success();
    }
  }
  return failure();
}

LogicalResult TreeFinder::visitIf(scf::IfOp op, const BitVector &active,
                                  bool isExact) {
  std::optional<ArrayRef<uint64_t>> tests = evaluate(op.getCondition());
  BitVector arms[2] = {active, active};
  if (tests)
    for (unsigned lane : active.set_bits())
      arms[(*tests)[lane]].reset(lane);
  for (unsigned side : {0, 1})
    if (!op->getRegion(side).empty() &&
        failed(
            visit(op->getRegion(side).front(), arms[side], isExact && tests)))
      return failure();
  for (OpResult result : op.getResults()) {
    OpOperand &chosen = op.thenYield()->getOpOperand(result.getResultNumber());
    OpOperand &other = op.elseYield()->getOpOperand(result.getResultNumber());
    if (!choose(result, op.getCondition(), chosen.get(), other.get()) &&
        (failed(leave(chosen, arms[0])) || failed(leave(other, arms[1]))))
      return failure();
  }
  return success();
}

LogicalResult TreeFinder::visitOther(Operation *op, const BitVector &active) {
  if (op->getNumRegions() == 0 &&
      llvm::none_of(op->getOperands(),
                    [&](Value value) { return isInTree(value); }))
    return success();
  if (auto select = dyn_cast<arith::SelectOp>(op);
      select ? choose(select, select.getCondition(), select.getTrueValue(),
                      select.getFalseValue())
             : combine(op, active))
    return success();
  WalkResult result = op->walk([&](Operation *inner) {
    for (OpOperand &use : inner->getOpOperands())
      if (use.get() == shared || failed(leave(use, active)))
        return WalkResult::interrupt();
    return WalkResult::advance();
  });
  return failure(result.wasInterrupted());
}

/// Unless `isExact`, `active` may hold more invocations than do run the block.
LogicalResult TreeFinder::visit(Block &block, const BitVector &active,
                                bool isExact) {
  for (Operation &op : block.without_terminator()) {
    auto access = dyn_cast<AccessOpInterface>(op);
    auto branch = dyn_cast<scf::IfOp>(op);
    size_t known = values.size();
    if (failed(access && access.getRoot() == shared
                   ? visitAccess(access, active, isExact)
               : branch ? visitIf(branch, active, isExact)
                        : visitOther(&op, active)) ||
        !budget.spend(values.size() != known))
      return failure();
  }
  return success();
}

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

std::optional<Tree> kernel::findTree(SharedOp shared, Trace &trace,
                                     Enumerator &enumerator) {
  constexpr int64_t maxInvocations = 1024;
  const Step *first = nullptr;
  std::optional<AtomicKind> kind;
  for (const Step &step : trace.steps) {
    if (step.kind != Step::Kind::Access || step.getRoot() != shared)
      continue;
    first = first ? first : &step;
    for (Operation *user : step.op->getUsers())
      if (!kind && !isa<AtomicOp>(user))
        kind = getCombiner(user, /*ofFloats=*/true);
  }
  auto start = first ? dyn_cast<StoreOp>(first->op) : nullptr;
  if (!start || !isSharedInTextOrder(trace.kernel) || !canStartTree(start) ||
      !kind || !getSubgroupCombiner(*kind) ||
      start.getValue().getType().getIntOrFloatBitWidth() != 32 ||
      trace.kernel.getInvocationCount() > maxInvocations)
    return std::nullopt;
  Tree tree{start, *kind};
  BitVector all(trace.kernel.getInvocationCount(), true);
  if (failed(TreeFinder(shared, trace, enumerator, tree)
                 .visit(trace.kernel.front(), all, /*isExact=*/true)) ||
      tree.exits.empty())
    return std::nullopt;
  return tree;
}

bool kernel::looksLikeTree(SharedOp shared) {
  constexpr size_t maxValues = 8;
  return llvm::any_of(shared->getUsers(), [&](Operation *user) {
    auto store = dyn_cast<StoreOp>(user);
    if (!store)
      return false;
    SetVector<Value> values;
    values.insert(store.getValue());
    if (auto branch = dyn_cast<scf::IfOp>(store->getParentOp()))
      values.insert(branch.getCondition());
    unsigned loads = 0;
    for (size_t next = 0; next < std::min(values.size(), maxValues); ++next)
      if (auto load = values[next].getDefiningOp<LoadOp>())
        loads += load.getRoot() == shared;
      else if (Operation *op = values[next].getDefiningOp())
        values.insert_range(op->getOperands());
    return loads >= 2;
  });
}
