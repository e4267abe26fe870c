//===- LoopView.cpp - scf.for and scf.while as one ------------------------===//

#include "kernel/Analysis/Symbolic/LoopView.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::kernel;

LoopView::LoopView(Operation *op) : op(op), counted(dyn_cast<scf::ForOp>(op)) {
  if (counted) {
    after = counted.getBody();
    inits.push_back(counted.getLowerBound());
    llvm::append_range(inits, counted.getInitArgs());
  } else {
    before = &op->getRegion(0).front();
    after = &op->getRegion(1).front();
    inits = op->getOperands();
  }
  llvm::append_range(carried, (before ? before : after)->getArguments());
}

Operator LoopView::getCountedTest() const {
  return cast<scf::ForOp>(op).getUnsignedCmp() ? Operator::LessU
                                               : Operator::LessS;
}

ValueRange LoopView::getLastValues() const {
  return before ? ValueRange(before->back().getOperands().drop_front())
                : ValueRange(after->getArguments().drop_front());
}

std::optional<uint64_t> kernel::countTrips(scf::ForOp loop) {
  APInt first, limit, step;
  if (!matchPattern(loop.getLowerBound(), m_ConstantInt(&first)) ||
      !matchPattern(loop.getUpperBound(), m_ConstantInt(&limit)) ||
      !matchPattern(loop.getStep(), m_ConstantInt(&step)))
    return std::nullopt;
  // As unsigned numbers in the same order.
  if (!loop.getUnsignedCmp()) {
    first.flipBit(first.getBitWidth() - 1);
    limit.flipBit(limit.getBitWidth() - 1);
  }
  if (limit.ule(first))
    return 0;
  if (step.isZero())
    return std::nullopt;
  APInt last = limit - 1 - (limit - 1 - first).urem(step);
  if ((last + step).ult(last))
    return std::nullopt;
  return (last - first).udiv(step).getLimitedValue() + 1;
}

scf::ForOp kernel::getLoopOfCounter(Value value) {
  scf::ForOp loop = scf::getForInductionVarOwner(value);
  return loop && loop.getInductionVar() == value ? loop : nullptr;
}

bool kernel::countsPlainly(Operation *op) {
  auto loop = dyn_cast_if_present<scf::ForOp>(op);
  APInt step, limit;
  if (!loop || !loop.getStep().getType().isInteger(32) ||
      !matchPattern(loop.getStep(), m_ConstantInt(&step)) ||
      !step.isStrictlyPositive())
    return false;
  bool wraps = true;
  if (matchPattern(loop.getUpperBound(), m_ConstantInt(&limit)))
    (void)(loop.getUnsignedCmp() ? limit.uadd_ov(step - 1, wraps)
                                 : limit.sadd_ov(step - 1, wraps));
  return step.isPowerOf2() || !wraps;
}
