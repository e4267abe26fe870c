//===- ReplaySubgroups.cpp - The subgroup operations of a replay ----------===//

#include "Replay.h"
#include "kernel/Dialect/Kernel/Utils/Combiners.h"

using namespace mlir;
using namespace mlir::kernel;

void Replay::combine(CombineOp op, ArrayRef<uint32_t> lanes) {
  const Column &operand = values[op.getValue()];
  Column &result = values[op];
  std::optional<AtomicKind> kind = getCombiner(op);
  if (op.getType().isInteger(1))
    kind = op.getCombiner() == Combiner::And ? AtomicKind::And : AtomicKind::Or;
  if (!kind || op.getCluster()) {
    result.marks |= Unknown;
    return;
  }
  unsigned width = op.getType().getIntOrFloatBitWidth();
  Operator which = getOperator(*kind);
  uint64_t total = getIdentityBits(*kind, op.getType());
  for (uint32_t lane : lanes) {
    uint64_t before = total;
    total = wrap(evaluate(which, width, total, operand.bits[lane]), width);
    result.bits[lane] = op.getRange() == LaneRange::Exclusive ? before : total;
  }
  if (op.getRange() == LaneRange::All)
    for (uint32_t lane : lanes)
      result.bits[lane] = total;
}

/// What an absent lane gives is unspecified. On the interpreter it is one's own
/// value, so a race that needs that is shown, though it is not certain.
void Replay::shuffle(ShuffleOp op, ArrayRef<uint32_t> lanes) {
  const Column &operand = values[op.getValue()],
               &selectors = values[op.getSelector()];
  Column &result = values[op];
  unsigned subgroupSize = request->inputs.subgroupSize;
  ShuffleKind kind = op.getKind();
  for (uint32_t lane : lanes) {
    uint64_t own = lane % subgroupSize, selector = selectors.bits[lane];
    uint64_t source = kind == ShuffleKind::Index  ? selector
                      : kind == ShuffleKind::Down ? own + selector
                      : kind == ShuffleKind::Up   ? own - selector
                                                  : own ^ selector;
    uint32_t giver = lane - own + source;
    if (source >= subgroupSize || !llvm::binary_search(lanes, giver))
      giver = lane;
    result.bits[lane] = operand.bits[giver];
  }
}

void Replay::ballot(BallotOp op, ArrayRef<uint32_t> lanes) {
  const Column &votes = values[op.getVote()];
  std::array<uint64_t, 4> words = {};
  for (uint32_t lane : lanes) {
    uint32_t bit = lane % request->inputs.subgroupSize;
    words[bit / 32] |= votes.bits[lane] << (bit % 32);
  }
  for (auto [result, word] : llvm::zip_equal(op.getResults(), words)) {
    Column &column = values[result];
    for (uint32_t lane : lanes)
      column.bits[lane] = word;
  }
}

/// Who is in a subgroup with whom is one choice among those of a device. That
/// each has one elected lane is not.
void Replay::runSubgroupOp(Operation *op, const Mask &mask) {
  // On the interpreter, those that do not come here run ahead.
  takesTurns &= mask.lanes.size() == size;
  stepsLeft -= 4 * mask.lanes.size();
  for (Value result : op->getResults())
    define(result,
           isa<ElectOp>(op) ? mask.marks : getOperandMarks(op) | Chosen);
  unsigned subgroupSize = request->inputs.subgroupSize;
  for (ArrayRef<uint32_t> rest = mask.lanes; !rest.empty();) {
    ArrayRef<uint32_t> lanes = rest.take_while([&](uint32_t lane) {
      return lane / subgroupSize == rest.front() / subgroupSize;
    });
    rest = rest.drop_front(lanes.size());
    if (auto combineOp = dyn_cast<CombineOp>(op))
      combine(combineOp, lanes);
    else if (auto shuffleOp = dyn_cast<ShuffleOp>(op))
      shuffle(shuffleOp, lanes);
    else if (auto ballotOp = dyn_cast<BallotOp>(op))
      ballot(ballotOp, lanes);
    else
      for (uint32_t lane : lanes)
        values[op->getResult(0)].bits[lane] = lane == lanes.front();
  }
}
