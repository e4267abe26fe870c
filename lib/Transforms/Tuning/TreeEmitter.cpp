//===- TreeEmitter.cpp - Compute a tree by subgroup ops -------------------===//
//
// Each subgroup combines its own inputs, and one barrier lets all see the
// totals of the subgroups.
//
// A float's minimum or maximum is taken of integers in the same order, since a
// subgroup op on floats leaves the zeros open. A NaN becomes the identity,
// which becomes a NaN again.
//
// A tournament takes the best value, then the best tie-break among those who
// have that value, and then the companions of the one who has both.
//
//===----------------------------------------------------------------------===//

#include "TreeEmitter.h"
#include "kernel/Dialect/Kernel/Utils/Combiners.h"

using namespace mlir;
using namespace mlir::kernel;
using Meaning = Tree::Meaning;
using enum arith::CmpIPredicate;

/// Makes the bits of a float a signed integer in the same order, and back.
static Value flipNegative(ImplicitLocOpBuilder &builder, Value bits) {
  Value sign = arith::ShRSIOp::create(builder, bits,
                                      createI32(builder, builder.getLoc(), 31));
  Value mask = arith::AndIOp::create(
      builder, sign, createI32(builder, builder.getLoc(), INT32_MAX));
  return arith::XOrIOp::create(builder, bits, mask);
}

static bool ordersFloats(const Tree &tree) {
  return tree.kind != AtomicKind::Add &&
         !StoreOp(tree.starts[0]).getValue().getType().isInteger();
}

TreeEmitter::TreeEmitter(const Tree &tree, Operation *place,
                         unsigned subgroupSize)
    : tree(tree), builder(tree.starts[0]->getLoc(), place),
      subgroupSize(subgroupSize),
      subgroupCount(place->getParentOfType<FuncOp>().getInvocationCount() /
                    subgroupSize) {
  Value index = IdOp::create(builder, IdKind::LocalIndex);
  lane = RemUIOp::create(builder, index, constant(subgroupSize));
  subgroup = DivUIOp::create(builder, index, constant(subgroupSize));
  addValue();
  if (tree.tieBreak)
    addCompanions(*tree.tieBreak, index);
  if (subgroupCount > 1)
    publishTotals(llvm::any_of(tree.exits, [](const Tree::Exit &exit) {
      return exit.meaning == Meaning::Inclusive;
    }));
}

void TreeEmitter::addKey(AtomicKind kind, Value key) {
  kinds.push_back(kind);
  inputs.push_back(key);
}

void TreeEmitter::addValue() {
  Value key = getInput(0);
  if (ordersFloats(tree)) {
    Value isNumber =
        arith::CmpFOp::create(builder, arith::CmpFPredicate::OEQ, key, key);
    key = arith::BitcastOp::create(builder, builder.getI32Type(), key);
    key = keepIf(isNumber, tree.kind, flipNegative(builder, key));
  }
  keyOfColumn.push_back(0);
  addKey(tree.kind, key);
}

void TreeEmitter::addCompanions(TieBreak tieBreak, Value index) {
  using enum TieBreak::By;
  if (tieBreak.by != Companion)
    addKey(tieBreak.kind, tieBreak.by == Place
                              ? index
                              : ReverseBitsOp::create(builder, index));
  for (unsigned column : llvm::seq<unsigned>(1, tree.starts.size())) {
    keyOfColumn.push_back(inputs.size());
    addKey(tieBreak.kind, builder.createOrFold<arith::BitcastOp>(
                              builder.getI32Type(), getInput(column)));
  }
  if (!ordersFloats(tree))
    return;
  // The two zeros tie, and then the winner's own is wanted, if there is one
  // winner.
  Value exact = inputs[0];
  inputs[0] = arith::SelectOp::create(
      builder, arith::CmpIOp::create(builder, eq, exact, constant(-1)),
      constant(0), exact);
  if (llvm::any_of(tree.exits,
                   [](const Tree::Exit &exit) { return exit.column == 0; })) {
    keyOfColumn[0] = inputs.size();
    addKey(tree.kind, exact);
  }
}

Value TreeEmitter::keepIf(Value test, AtomicKind kind, Value key) {
  return arith::SelectOp::create(builder, test, key,
                                 createIdentity(builder, kind, key.getType()));
}

TreeEmitter::Keys TreeEmitter::combineLanes(LaneRange range, const Keys &keys) {
  Keys combined;
  Value hasWon;
  for (auto [kind, key] : llvm::zip_equal(kinds, keys)) {
    combined.push_back(
        CombineOp::create(builder, range, *getSubgroupCombiner(kind),
                          hasWon ? keepIf(hasWon, kind, key) : key));
    if (combined.size() == keys.size())
      break;
    Value isBest = arith::CmpIOp::create(builder, eq, key, combined.back());
    hasWon = hasWon ? arith::AndIOp::create(builder, hasWon, isBest) : isBest;
  }
  return combined;
}

const TreeEmitter::Keys &TreeEmitter::getWithinSubgroup(LaneRange range) {
  Keys &keys = withinSubgroup[range];
  return keys.empty() ? keys = combineLanes(range, inputs) : keys;
}

/// The last lane has the total either way, and a scan may be needed anyhow.
void TreeEmitter::publishTotals(bool scans) {
  Keys own = getWithinSubgroup(scans ? LaneRange::Inclusive : LaneRange::All);
  auto memories = llvm::map_to_vector(own, [&](Value total) -> Value {
    return SharedOp::create(builder,
                            getMemoryName(StoreOp(tree.starts[0]).getRoot()),
                            ArrayType::get(subgroupCount, total.getType()));
  });
  auto isLast = scf::IfOp::create(
      builder,
      arith::CmpIOp::create(builder, eq, lane, constant(subgroupSize - 1)));
  OpBuilder inside = isLast.getThenBodyBuilder();
  for (auto [total, memory] : llvm::zip_equal(own, memories))
    StoreOp::create(inside, builder.getLoc(), total, memory, subgroup,
                    /*in_bounds=*/true, /*exclusive=*/false);
  BarrierOp::create(builder);
  Value place = RemUIOp::create(builder, lane, constant(subgroupCount));
  for (Value memory : memories)
    totals.push_back(LoadOp::create(builder, memory, ValueRange(place),
                                    /*in_bounds=*/true, /*uniform=*/false));
}

TreeEmitter::Keys TreeEmitter::combineFirstTotals(Value count) {
  Value isWanted = arith::CmpIOp::create(builder, ult, lane, count);
  Keys wanted;
  for (auto [kind, total] : llvm::zip_equal(kinds, totals))
    wanted.push_back(keepIf(isWanted, kind, total));
  return combineLanes(LaneRange::All, wanted);
}

TreeEmitter::Keys TreeEmitter::compute(Meaning meaning) {
  if (meaning == Meaning::Total)
    return totals.empty() ? getWithinSubgroup(LaneRange::All)
                          : combineFirstTotals(constant(subgroupCount));
  Keys scan =
      getWithinSubgroup(meaning == Meaning::Inclusive ? LaneRange::Inclusive
                                                      : LaneRange::Exclusive);
  if (!totals.empty())
    scan[0] = createCombination(builder, tree.kind, scan[0],
                                combineFirstTotals(subgroup)[0]);
  return scan;
}

Value TreeEmitter::get(Meaning meaning, unsigned column) {
  if (meaning == Meaning::Input)
    return getInput(column);
  Keys &keys = results[meaning];
  if (keys.empty())
    keys = compute(meaning);
  Value key = keys[keyOfColumn[column]];
  if (column == 0 && ordersFloats(tree))
    key = flipNegative(builder, key);
  return builder.createOrFold<arith::BitcastOp>(getInput(column).getType(),
                                                key);
}
