//===- CoarsenEmission.cpp - Emit the work of several invocations ---------===//
//
// Each invocation of the source is run by one of the target's, in step with
// some others; see InStep.h. That gives what the source does if:
//
//  1. Each is run once. Opening bits in the target's id and filling them in
//     every way is one to one.
//  2. All that become one reach each barrier together, and it is passed once.
//  3. A subgroup op is one that combines, in the kernel's body where all lanes
//     are. The source's subgroups are runs of local indices, and each stays
//     within one of the target's. Its order of combining is the device's to
//     choose.
//  4. Workgroups are merged only if there is no barrier and no shared memory.
//     One that the launch does not have does only what has no effect. The
//     factors are powers of two, so its id does not wrap.
//  5. Where an invocation passes from one of the target's to another, a barrier
//     keeps its accesses in order; see Dealings.cpp.
//
//===----------------------------------------------------------------------===//

#include "Coarsen.h"
#include "InStep.h"
#include "Reshaping.h"
#include "Speculation.h"
#include "kernel/Analysis/Symbolic/Trace.h"
#include "kernel/Dialect/Kernel/IR/Subgroups.h"
#include "kernel/Dialect/Kernel/Utils/CodeSize.h"
#include "kernel/Dialect/Kernel/Utils/Combiners.h"
#include "kernel/Transforms/Scalar/Simplify.h"

using namespace mlir;
using namespace mlir::kernel;
using enum Operator;

using Extents = std::array<int32_t, 3>;

bool kernel::isLoose(FuncOp kernel) {
  return !holdsOp<SyncOpInterface>(kernel) &&
         kernel.getOps<SharedOp>().empty() && !usesSubgroups(kernel);
}

namespace {
class Coarsener {
public:
  Coarsener(FuncOp source, FuncOp target, Grain grain, Extents merge,
            unsigned subgroupSize);
  LogicalResult run();

private:
  SmallVector<Invocation, 0> deal(uint32_t dealing);
  void emitSync(Operation *op, Group group);
  void emitCombine(CombineOp op, Group neighbours);
  Value shuffle(ShuffleKind kind, Value value, unsigned distance) {
    return ShuffleOp::create(builder, kind, value,
                             builder.materialize(terms.getConstant(distance)));
  }

  FuncOp source, target;
  Grain grain;
  Extents merge;
  unsigned subgroupSize;
  FoldingBuilder builder;
  IndexTerms &terms;
  InStep inStep;
  uint32_t dealing = 0;
  bool hasFailed = false;
};
} // namespace

Coarsener::Coarsener(FuncOp source, FuncOp target, Grain grain, Extents merge,
                     unsigned subgroupSize)
    : source(source), target(target), grain(grain), merge(merge),
      subgroupSize(subgroupSize), builder(target), terms(builder.terms),
      inStep(source, target, builder) {
  inStep.emitSync = [this](Operation *op, Group group) { emitSync(op, group); };
}

/// `value`, moved apart to leave a zero at each of `bits`.
static TermRef openBits(IndexTerms &terms, TermRef value, uint32_t bits) {
  while (bits != 0) {
    uint32_t lowest = 1U << llvm::countr_zero(bits);
    uint32_t span = 1U << llvm::countr_one(bits / lowest);
    value = terms.join(terms.apply(DivU, value, lowest), lowest * span,
                       terms.apply(RemU, value, lowest));
    bits &= ~(lowest * span - 1);
  }
  return value;
}

/// Renumbers each two rows of `across` invocations to alternate. Shared memory
/// then finds that lanes want their words in pairs, whether those go by the row
/// or by the column, and serves a wide load in half the turns.
static TermRef pairRows(IndexTerms &terms, TermRef index, uint64_t across) {
  TermRef row = terms.join(terms.apply(DivU, index, 2 * across), 2,
                           terms.apply(RemU, index, 2));
  return terms.join(row, across,
                    terms.apply(RemU, terms.apply(DivU, index, 2), across));
}

/// The invocations that one of the target's runs, x fastest.
SmallVector<Invocation, 0> Coarsener::deal(uint32_t alongX) {
  SmallVector<Invocation, 0> invocations(1);
  TermRef rest = builder.getId(IdKind::LocalIndex);
  if (int32_t across = source.getWorkgroupSize()[0] / grain[0];
      !isLoose(source) && !usesSubgroups(source) &&
      source.getWorkgroupSize()[1] / grain[1] % 2 == 0)
    rest = pairRows(terms, rest, across);
  for (unsigned axis : {0, 1, 2}) {
    int32_t extent = source.getWorkgroupSize()[axis];
    uint32_t bits = axis == 0 ? alongX : grain[axis] - 1;
    uint32_t count = extent * merge[axis] / grain[axis];
    TermRef first = openBits(terms, terms.apply(RemU, rest, count), bits);
    TermRef dispatched = builder.getId(IdKind::Workgroup, axis);
    rest = terms.apply(DivU, rest, count);
    SmallVector<Invocation, 0> lines = std::exchange(invocations, {});
    // Each step gives the next subset of the bits.
    for (uint32_t copy = 0, offset = 0; copy < grain[axis];
         ++copy, offset = (offset - bits) & bits)
      for (Invocation invocation : lines) {
        TermRef place = terms.apply(Add, first, offset);
        invocation.local[axis] = terms.apply(RemU, place, extent);
        invocation.workgroup[axis] = terms.join(
            dispatched, merge[axis], terms.apply(DivU, place, extent));
        invocations.push_back(std::move(invocation));
      }
  }
  return invocations;
}

/// The source's subgroup is now fewer lanes, each with some `neighbours`.
void Coarsener::emitCombine(CombineOp op, Group neighbours) {
  AtomicKind kind = *getCombiner(op, /*ofFloats=*/true);
  auto combine = [&](Value lhs, Value rhs) {
    return createCombination(builder, kind, lhs, rhs);
  };
  SmallVector<Value> values = inStep.gather(op.getValue(), neighbours);
  std::partial_sum(values.begin(), values.end(), values.begin(), combine);
  unsigned lanes = subgroupSize / neighbours.size();
  Value total = values.back();
  if (op.getRange() == LaneRange::All) {
    for (unsigned distance = 1; distance < lanes; distance *= 2)
      total = combine(total, shuffle(ShuffleKind::Xor, total, distance));
    llvm::fill(values, total);
    return InStep::scatter(op.getResult(), neighbours, values);
  }
  TermRef lane = terms.apply(RemU, builder.getId(IdKind::LocalIndex), lanes);
  Value identity = createIdentity(builder, kind, op.getType());
  auto takeFromBelow = [&](unsigned distance) {
    Value other = shuffle(ShuffleKind::Up, total, distance);
    return builder.createSelect(
        builder.materialize(terms.apply(LessU, lane, distance)), identity,
        other);
  };
  for (unsigned distance = 1; distance < lanes; distance *= 2)
    total = combine(takeFromBelow(distance), total);
  Value before = takeFromBelow(1);
  for (Value &value : values)
    value = combine(before, value);
  if (op.getRange() == LaneRange::Exclusive)
    values.insert(values.begin(), before);
  InStep::scatter(op.getResult(), neighbours, values);
}

void Coarsener::emitSync(Operation *op, Group group) {
  auto combine = dyn_cast<CombineOp>(op);
  unsigned neighbours = (dealing & (subgroupSize - 1)) + 1;
  hasFailed |= group.size() != llvm::product_of(grain) ||
               (combine && !llvm::isPowerOf2_32(neighbours));
  if (!combine)
    builder.clone(*op);
  else if (hasFailed)
    InStep::scatter(combine.getResult(), group,
                    inStep.gather(combine.getValue(), group));
  else
    for (; !group.empty(); group = group.drop_front(neighbours))
      emitCombine(combine, group.take_front(neighbours));
}

LogicalResult Coarsener::run() {
  FoldingBuilder::Scope scope(builder, &target.front().back());
  auto dealings = chooseDealings(source, grain[0], subgroupSize);
  orderAcrossDealings(source, dealings);
  std::map<uint32_t, SmallVector<Invocation, 0>> hands;
  for (Operation &op : source.front().without_terminator()) {
    dealing = dealings.lookup(&op);
    SmallVector<Invocation, 0> &hand = hands[dealing];
    if (hand.empty())
      hand = deal(dealing);
    inStep.emit(&op, getGroup(hand));
  }
  return failure(hasFailed);
}

/// Enough workgroups for whole subgroups along x, and a few of those.
static Extents chooseMerge(FuncOp source, Grain grain, unsigned subgroupSize) {
  ArrayRef<int32_t> extents = source.getWorkgroupSize();
  Extents merge;
  for (unsigned axis : {0, 1, 2})
    merge[axis] = grain[axis] / std::gcd(grain[axis], extents[axis]);
  auto count = [&](unsigned axis) {
    return extents[axis] * merge[axis] / grain[axis];
  };
  while (count(0) < subgroupSize &&
         2 * count(0) * count(1) * count(2) <= 8 * subgroupSize)
    merge[0] *= 2;
  unsigned axis = std::min(getHighestAxis(source), 1U);
  while (count(0) * count(1) * count(2) < 4 * subgroupSize)
    merge[axis] *= 2;
  return merge;
}

/// Whether each subgroup op of `source` is one that `emitCombine` takes.
static bool canRegroupSubgroups(FuncOp source, Grain grain) {
  WalkResult result = source.walk([&](Operation *op) {
    auto combine = dyn_cast<CombineOp>(op);
    bool fits =
        !combine ? !isSubgroupOp(op)
                 : op->getParentOp() == source && !combine.getCluster() &&
                       source->hasAttr(subgroupSizeAttrName) &&
                       grain[1] * grain[2] == 1 &&
                       getCombiner(op, combine.getCombiner() == Combiner::Add);
    return fits ? WalkResult::advance() : WalkResult::interrupt();
  });
  return !result.wasInterrupted();
}

OwningOpRef<FuncOp> kernel::emitCoarsened(FuncOp source, Grain grain,
                                          const Profile &profile) {
  bool merges = isLoose(source);
  Extents merge = merges ? chooseMerge(source, grain, profile.subgroupSize)
                         : Extents{1, 1, 1};
  int32_t invocations = 1;
  for (auto [extent, factor, count] :
       llvm::zip_equal(source.getWorkgroupSize(), merge, grain)) {
    if (extent * factor % count != 0)
      return {};
    invocations *= extent * factor / count;
  }
  OwningOpRef<FuncOp> target = createTarget(source, invocations);
  if (!canRegroupSubgroups(source, grain) ||
      (source->hasAttr(subgroupSizeAttrName) &&
       !canAssumeSubgroups(*target, profile.subgroupSize)))
    return {};
  OwningOpRef<FuncOp> prepared = source.clone();
  if (merges) {
    guardByPresence(*prepared, &prepared->front().front(), merge);
    prepared->walk([](scf::IfOp branch) {
      if (isFreeOfData(branch.getCondition()))
        speculate(branch, Speculated::Reads);
    });
    markMerged(*target, merge, /*leastWorkgroups=*/0);
  }
  if (failed(Coarsener(*prepared, *target, grain, merge, profile.subgroupSize)
                 .run()))
    return {};
  eraseDeadOps(*target);
  return target;
}
