//===- TreeFinder.cpp - Follow the inputs through a tree ------------------===//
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
//  6. A companion is taken only by a match of the same two sets; see
//     Matches.cpp. All columns start in the kernel's body, before any is read.
//
// A value may leave only as a total, a scan or the input, for all who use it. A
// tree with companions has no scans.
//
//===----------------------------------------------------------------------===//

#include "TreeFinder.h"
#include "Matches.h"
#include "kernel/Dialect/Kernel/Utils/Combiners.h"

using namespace mlir;
using namespace mlir::kernel;
using llvm::BitVector;

namespace {
/// Which inputs a value combines. Nothing stands for any other value.
using Inputs = std::optional<BitVector>;
using Lanes = std::vector<Inputs>;

/// A test on the entries that two values of the tree are part of.
struct Test {
  Lanes first, second;
  Outcomes outcomes;
  /// Who makes it.
  BitVector active;
};

class TreeFinder {
public:
  TreeFinder(ArrayRef<StoreOp> starts, Trace &trace, Enumerator &enumerator);
  std::optional<Tree> run();

private:
  std::optional<ArrayRef<uint64_t>> evaluate(Value value);
  std::optional<unsigned> findColumn(Value root) const;
  std::optional<unsigned> getColumn(Value one, Value other) const;
  std::optional<Lanes> getLanes(Value value, unsigned column);
  std::optional<Outcomes> getOutcomes(Value value, const Test &like,
                                      const BitVector &active);
  bool isInTree(Value value) const {
    return values.contains(value) || tests.contains(value);
  }

  LogicalResult visit(Block &block, const BitVector &active, bool isExact);
  LogicalResult visitStart(unsigned column, ArrayRef<uint64_t> offsets,
                           ArrayRef<uint64_t> inRange);
  LogicalResult visitAccess(AccessOpInterface access, unsigned column,
                            const BitVector &active, bool isExact);
  LogicalResult visitIf(scf::IfOp op, const BitVector &active, bool isExact);
  LogicalResult visitOther(Operation *op, const BitVector &active);

  // Each says whether it has found what the op's result is.
  bool follow(Operation *op, const BitVector &active);
  bool choose(Value result, Value test, Value chosen, Value other);
  bool combine(Operation *op, const BitVector &active);
  bool compare(Operation *op, const BitVector &active);
  bool joinTests(Operation *op, const BitVector &active);
  bool playMatch(arith::SelectOp select, const BitVector &active);
  bool unite(Value result, unsigned column, AtomicKind by, Lanes lanes,
             const Lanes &others, const BitVector &active);

  LogicalResult leave(OpOperand &use, const BitVector &active);
  LogicalResult leaveTest(Value test);

  Trace &trace;
  Enumerator &enumerator;
  Tree tree;
  std::optional<AtomicKind> kind;
  Referee referee;
  unsigned size, started = 0;
  Budget budget{2000};
  /// The bits of the value that stands for no input, if there is one.
  std::optional<uint64_t> identity;
  DenseMap<Operation *, const Step *> steps;
  /// By column and offset.
  DenseMap<std::pair<unsigned, uint64_t>, Inputs> elements;
  DenseMap<Value, std::pair<unsigned, Lanes>> values;
  DenseMap<Value, Test> tests;
};
} // namespace

static std::optional<AtomicKind> getTreeCombiner(Operation *op) {
  if (isa<arith::MinNumFOp, arith::MaxNumFOp>(op))
    return isa<arith::MinNumFOp>(op) ? AtomicKind::MinS : AtomicKind::MaxS;
  return isa<AtomicOp, CombineOp>(op) ? std::nullopt
                                      : getCombiner(op, /*ofFloats=*/true);
}

/// What first combines a value of `root`, unless a match comes before it.
static std::optional<AtomicKind> findFirstCombiner(Value root,
                                                   const Trace &trace) {
  for (const Step &step : trace.steps) {
    if (step.kind != Step::Kind::Access || step.getRoot() != root)
      continue;
    for (Operation *user : step.op->getUsers())
      if (std::optional<AtomicKind> kind = getTreeCombiner(user))
        return kind;
    if (llvm::any_of(step.op->getUsers(),
                     llvm::IsaPred<arith::CmpIOp, arith::CmpFOp>))
      break;
  }
  return std::nullopt;
}

TreeFinder::TreeFinder(ArrayRef<StoreOp> starts, Trace &trace,
                       Enumerator &enumerator)
    : trace(trace), enumerator(enumerator),
      tree{.starts = llvm::to_vector<2>(starts)},
      kind(findFirstCombiner(tree.starts[0].getRoot(), trace)),
      referee(starts.size()), size(trace.kernel.getInvocationCount()) {
  for (const Step &step : trace.steps)
    steps[step.op] = &step;
  Type type = tree.starts[0].getValue().getType();
  if (kind && starts.size() == 1 &&
      (type.isInteger() || kind == AtomicKind::Add))
    identity = getIdentityBits(*kind, type);
}

std::optional<ArrayRef<uint64_t>> TreeFinder::evaluate(Value value) {
  auto facts = trace.values.find(value);
  if (facts == trace.values.end() || !facts->second.term ||
      !facts->second.term->isOfLocalId())
    return std::nullopt;
  return enumerator.evaluate(facts->second.term);
}

std::optional<unsigned> TreeFinder::findColumn(Value root) const {
  for (unsigned column : llvm::seq(tree.starts.size()))
    if (StoreOp(tree.starts[column]).getRoot() == root)
      return column;
  return std::nullopt;
}

/// Of the first of the two that the tree holds.
std::optional<unsigned> TreeFinder::getColumn(Value one, Value other) const {
  for (Value value : {one, other})
    if (auto known = values.find(value); known != values.end())
      return known->second.first;
  return std::nullopt;
}

/// For a value of `column`, its input, or the identity.
std::optional<Lanes> TreeFinder::getLanes(Value value, unsigned column) {
  if (auto known = values.find(value);
      known != values.end() && known->second.first == column)
    return known->second.second;
  Lanes lanes(size, BitVector(size));
  if (value == tree.starts[column].getValue()) {
    for (auto [lane, inputs] : llvm::enumerate(lanes))
      inputs->set(lane);
    return lanes;
  }
  Operation *op = value.getDefiningOp();
  if (op && identity && getConstantBits(op) == identity)
    return lanes;
  return std::nullopt;
}

/// For a constant, or a test on the same two entries as `like`.
std::optional<Outcomes> TreeFinder::getOutcomes(Value value, const Test &like,
                                                const BitVector &active) {
  if (std::optional<int64_t> constant = getConstantIntValue(value))
    return *constant ? ~Outcomes() : Outcomes();
  auto known = tests.find(value);
  if (known == tests.end())
    return std::nullopt;
  const Test &test = known->second;
  auto isOf = [&](const Lanes &first, const Lanes &second) {
    return llvm::all_of(active.set_bits(), [&](unsigned lane) {
      return test.first[lane] == first[lane] &&
             test.second[lane] == second[lane];
    });
  };
  if (isOf(like.first, like.second))
    return test.outcomes;
  if (isOf(like.second, like.first))
    return exchangeEntries(test.outcomes);
  return std::nullopt;
}

/// An invocation that skips the first store leaves a zero in its element, so
/// that is its input.
LogicalResult TreeFinder::visitStart(unsigned column,
                                     ArrayRef<uint64_t> offsets,
                                     ArrayRef<uint64_t> inRange) {
  ++started;
  Lanes inputs = *getLanes(tree.starts[column].getValue(), column);
  return success(llvm::all_of(llvm::seq(size), [&](unsigned lane) {
    return !inRange[lane] ||
           elements.try_emplace({column, offsets[lane]}, inputs[lane]).second;
  }));
}

LogicalResult TreeFinder::visitAccess(AccessOpInterface access, unsigned column,
                                      const BitVector &active, bool isExact) {
  const Step *step = steps.lookup(access);
  TermRef offset = step ? trace.getOffset(*step) : nullptr;
  if (!step || !offset->isOfLocalId() || !step->inRange->isOfLocalId() ||
      isa<AtomicOp>(access))
    return failure();
  Value data =
      access->getNumResults() ? access->getResult(0) : access->getOperand(0);
  if (data.getType() != tree.starts[column].getValue().getType())
    return failure();
  ArrayRef<uint64_t> offsets = enumerator.evaluate(offset);
  ArrayRef<uint64_t> inRange = enumerator.evaluate(step->inRange);
  if (access == tree.starts[column])
    return visitStart(column, offsets, inRange);
  if (started != tree.starts.size())
    return failure();
  if (auto store = dyn_cast<StoreOp>(*access)) {
    std::optional<Lanes> lanes = getLanes(store.getValue(), column);
    if (!lanes || !isExact)
      return failure();
    for (unsigned lane : active.set_bits())
      if (inRange[lane])
        elements[{column, offsets[lane]}] = (*lanes)[lane];
    return success();
  }
  // What a fresh element holds, or one out of range.
  Inputs zero = identity == 0 ? Inputs(BitVector(size)) : std::nullopt;
  Lanes lanes(size);
  for (unsigned lane : active.set_bits())
    lanes[lane] = inRange[lane]
                      ? elements.lookup_or({column, offsets[lane]}, zero)
                      : zero;
  values[data] = {column, std::move(lanes)};
  return success();
}

bool TreeFinder::choose(Value result, Value test, Value chosen, Value other) {
  std::optional<ArrayRef<uint64_t>> holds = evaluate(test);
  std::optional<unsigned> column = getColumn(chosen, other);
  if (!holds || !column)
    return false;
  std::optional<Lanes> lanes = getLanes(chosen, *column),
                       others = getLanes(other, *column);
  if (!lanes || !others)
    return false;
  for (unsigned lane : llvm::seq(size))
    if (!(*holds)[lane])
      (*lanes)[lane] = (*others)[lane];
  values[result] = {*column, std::move(*lanes)};
  return true;
}

bool TreeFinder::unite(Value result, unsigned column, AtomicKind by,
                       Lanes lanes, const Lanes &others,
                       const BitVector &active) {
  if (kind && kind != by)
    return false;
  bool countsTwice = by == AtomicKind::Add || by == AtomicKind::Xor;
  for (unsigned lane : active.set_bits()) {
    Inputs &inputs = lanes[lane];
    const Inputs &more = others[lane];
    if (!inputs || !more || (countsTwice && inputs->anyCommon(*more)))
      return false;
    *inputs |= *more;
  }
  kind = by;
  values[result] = {column, std::move(lanes)};
  return true;
}

bool TreeFinder::combine(Operation *op, const BitVector &active) {
  std::optional<AtomicKind> by = getTreeCombiner(op);
  if (!by)
    return false;
  std::optional<Lanes> lanes = getLanes(op->getOperand(0), 0);
  std::optional<Lanes> others = getLanes(op->getOperand(1), 0);
  return lanes && others &&
         unite(op->getResult(0), 0, *by, std::move(*lanes), *others, active);
}

bool TreeFinder::compare(Operation *op, const BitVector &active) {
  Value lhs = op->getOperand(0), rhs = op->getOperand(1);
  unsigned column = getColumn(lhs, rhs).value_or(0);
  std::optional<Lanes> first = getLanes(lhs, column),
                       second = getLanes(rhs, column);
  if (!first || !second)
    return false;
  std::optional<Outcomes> outcomes = referee.readComparison(op, column);
  if (outcomes)
    tests[op->getResult(0)] = {std::move(*first), std::move(*second), *outcomes,
                               active};
  return outcomes.has_value();
}

/// For an and, an or, an xor or a choice of truth values.
bool TreeFinder::joinTests(Operation *op, const BitVector &active) {
  auto like = llvm::find_if(op->getOperands(),
                            [&](Value each) { return tests.contains(each); });
  if (like == op->getOperands().end() ||
      !isa<arith::AndIOp, arith::OrIOp, arith::XOrIOp, arith::SelectOp>(op))
    return false;
  Test joined = tests[*like];
  joined.active = active;
  SmallVector<Outcomes, 3> parts;
  for (Value operand : op->getOperands()) {
    std::optional<Outcomes> outcomes = getOutcomes(operand, joined, active);
    if (!outcomes)
      return false;
    parts.push_back(*outcomes);
  }
  joined.outcomes = isa<arith::AndIOp>(op)  ? parts[0] & parts[1]
                    : isa<arith::OrIOp>(op) ? parts[0] | parts[1]
                    : isa<arith::XOrIOp>(op)
                        ? parts[0] ^ parts[1]
                        : (parts[0] & parts[1]) | (~parts[0] & parts[2]);
  tests[op->getResult(0)] = std::move(joined);
  return true;
}

bool TreeFinder::playMatch(arith::SelectOp select, const BitVector &active) {
  unsigned column =
      getColumn(select.getTrueValue(), select.getFalseValue()).value_or(0);
  std::optional<Lanes> first = getLanes(select.getTrueValue(), column);
  std::optional<Lanes> second = getLanes(select.getFalseValue(), column);
  if (!first || !second)
    return false;
  std::optional<Outcomes> outcomes =
      getOutcomes(select.getCondition(), {*first, *second}, active);
  std::optional<AtomicKind> by =
      outcomes ? referee.getKind(*outcomes) : std::nullopt;
  if (!by || !unite(select, column, *by, *first, *second, active))
    return false;
  tree.showsOrder |= !tree.starts[0].getValue().getType().isInteger();
  if (column == 0)
    return true;
  for (unsigned lane : active.set_bits())
    referee.watchTie(*outcomes, *(*first)[lane], *(*second)[lane]);
  return true;
}

/// It is then an op like any other, whose operands have left the tree.
LogicalResult TreeFinder::leaveTest(Value test) {
  BitVector active = std::move(tests[test].active);
  tests.erase(test);
  return success(
      llvm::all_of(test.getDefiningOp()->getOpOperands(), [&](OpOperand &use) {
        return succeeded(leave(use, active));
      }));
}

LogicalResult TreeFinder::leave(OpOperand &use, const BitVector &active) {
  if (tests.contains(use.get()))
    return leaveTest(use.get());
  auto known = values.find(use.get());
  if (known == values.end())
    return success();
  const auto &[column, lanes] = known->second;
  using enum Tree::Meaning;
  for (Tree::Meaning meaning : {Total, Input, Inclusive, Exclusive}) {
    auto fits = [&](unsigned lane) {
      unsigned end = meaning == Total       ? size
                     : meaning == Exclusive ? lane
                                            : lane + 1;
      return lanes[lane] ==
             BitVector(size).set(meaning == Input ? lane : 0, end);
    };
    if (llvm::all_of(active.set_bits(), fits)) {
      tree.exits.push_back({&use, meaning, column});
      return success(tree.starts.size() == 1 || meaning == Total ||
                     meaning == Input);
    }
  }
  return failure();
}

LogicalResult TreeFinder::visitIf(scf::IfOp op, const BitVector &active,
                                  bool isExact) {
  std::optional<ArrayRef<uint64_t>> holds = evaluate(op.getCondition());
  if (failed(leave(op.getConditionMutable(), active)))
    return failure();
  BitVector arms[2] = {active, active};
  if (holds)
    for (unsigned lane : active.set_bits())
      arms[(*holds)[lane]].reset(lane);
  for (unsigned side : {0, 1})
    if (!op->getRegion(side).empty() &&
        failed(
            visit(op->getRegion(side).front(), arms[side], isExact && holds)))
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

bool TreeFinder::follow(Operation *op, const BitVector &active) {
  if (isa<arith::CmpIOp, arith::CmpFOp>(op))
    return compare(op, active);
  if (op->getNumResults() == 1 && op->getResult(0).getType().isInteger(1))
    return joinTests(op, active);
  auto select = dyn_cast<arith::SelectOp>(op);
  if (!select)
    return combine(op, active);
  if (tests.contains(select.getCondition()))
    return playMatch(select, active);
  return choose(select, select.getCondition(), select.getTrueValue(),
                select.getFalseValue());
}

LogicalResult TreeFinder::visitOther(Operation *op, const BitVector &active) {
  if (op->getNumRegions() == 0 &&
      llvm::none_of(op->getOperands(),
                    [&](Value value) { return isInTree(value); }))
    return success();
  if (follow(op, active))
    return success();
  WalkResult result = op->walk([&](Operation *inner) {
    for (OpOperand &use : inner->getOpOperands())
      if (findColumn(use.get()) || failed(leave(use, active)))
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
    std::optional<unsigned> column =
        access ? findColumn(access.getRoot()) : std::nullopt;
    size_t known = values.size() + tests.size();
    if (failed(column   ? visitAccess(access, *column, active, isExact)
               : branch ? visitIf(branch, active, isExact)
                        : visitOther(&op, active)) ||
        !budget.spend(values.size() + tests.size() != known))
      return failure();
  }
  return success();
}

std::optional<Tree> TreeFinder::run() {
  if (failed(visit(trace.kernel.front(), BitVector(size, true),
                   /*isExact=*/true)) ||
      !kind || !getSubgroupCombiner(*kind) || tree.exits.empty())
    return std::nullopt;
  tree.kind = *kind;
  tree.showsOrder |= kind == AtomicKind::Add &&
                     !tree.starts[0].getValue().getType().isInteger();
  if (tree.starts.size() > 1 && !(tree.tieBreak = referee.getTieBreak()))
    return std::nullopt;
  return tree;
}

std::optional<Tree> kernel::followTree(ArrayRef<StoreOp> starts, Trace &trace,
                                       Enumerator &enumerator) {
  return TreeFinder(starts, trace, enumerator).run();
}
