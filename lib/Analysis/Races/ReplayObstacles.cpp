//===- ReplayObstacles.cpp - Why a replay stayed out of a block -----------===//

#include "Replay.h"

using namespace mlir;
using namespace mlir::kernel;

void Replay::noteObstacle(Block &block, Operation *test, uint32_t lane) {
  Value lhs = test->getOperand(0), rhs = test->getOperand(1);
  if (!((values[lhs].marks | values[rhs].marks) & Chosen) ||
      outcome.entered.contains(&block) || !missed.insert(&block).second)
    return;
  auto getNumber = [&](Value side) {
    return llvm::SignExtend64(values[side].bits[lane],
                              side.getType().getIntOrFloatBitWidth());
  };
  outcome.obstacles.push_back({&block, test, {getNumber(lhs), getNumber(rhs)}});
}

/// The truth values that gave `test` its own in `lane`, the nearest first.
SmallVector<Value> Replay::getCauses(Value test, uint32_t lane) {
  auto getBit = [&](Value truth) { return values[truth].bits[lane]; };
  Operation *op = test.getDefiningOp();
  if (auto branch = dyn_cast_if_present<scf::IfOp>(op)) {
    Value condition = branch.getCondition();
    scf::YieldOp end =
        getBit(condition) ? branch.thenYield() : branch.elseYield();
    return {end.getOperand(cast<OpResult>(test).getResultNumber()), condition};
  }
  if (auto select = dyn_cast_if_present<arith::SelectOp>(op))
    return {select.getOperand(getBit(select.getCondition()) ? 1 : 2),
            select.getCondition()};
  if (isa_and_present<arith::XOrIOp>(op))
    return op->getOperands();
  if (!isa_and_present<arith::AndIOp, arith::OrIOp>(op))
    return {};
  return llvm::filter_to_vector(op->getOperands(), [&](Value operand) {
    return getBit(operand) == getBit(test);
  });
}

/// Blames the first comparison behind `test` that the inputs have a say in.
void Replay::noteMissed(Block &block, Value test, uint32_t lane) {
  if (!(values[test].marks & Chosen) || outcome.entered.contains(&block))
    return;
  SmallVector<Value> pending = {test};
  llvm::SmallDenseSet<Value> seen;
  while (!pending.empty() && !missed.contains(&block) && spend(16)) {
    Value next = pending.pop_back_val();
    if (!seen.insert(next).second)
      continue;
    if (auto comparison = next.getDefiningOp<arith::CmpIOp>())
      noteObstacle(block, comparison, lane);
    else
      llvm::append_range(pending, llvm::reverse(getCauses(next, lane)));
  }
}
