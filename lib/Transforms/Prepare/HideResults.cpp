//===- HideResults.cpp - Keep results from being folded -------------------===//
//
// NVIDIA's driver folds some results into the instruction that takes them, and
// goes wrong:
//
//  1. It drops a negation when it joins two minima or maxima into one.
//  2. It forgets that a negation of 8 or 16 bits wraps. Any difference or
//     magnitude may turn out to be one.
//  3. It miscomputes a sum with a quotient or a remainder of 64 bits.
//  4. It gets the low bit of 64 wrong, where a bool has gone into them.
//
// Each is xored with a zero that the driver cannot know, which changes no
// value.
//
//===----------------------------------------------------------------------===//

#include "kernel/Dialect/Kernel/Utils/Ids.h"
#include "kernel/Transforms/Passes.h"
#include "mlir/Analysis/SliceWalk.h"
#include "mlir/Dialect/Math/IR/Math.h"

namespace mlir::kernel {
#define GEN_PASS_DEF_HIDERESULTSPASS
#include "kernel/Transforms/Passes.h.inc"
} // namespace mlir::kernel

using namespace mlir;
using namespace mlir::kernel;

/// A driver finds `-x` in a difference from zero, a product or quotient with
/// -1, and an inversion with a sum before or after it.
static bool mayNegate(Operation *op) {
  auto isAllOnes = [](Value value) { return getConstantIntValue(value) == -1; };
  auto isInverted = [&](Value value) {
    auto inversion = value.getDefiningOp<arith::XOrIOp>();
    return inversion && llvm::any_of(inversion.getOperands(), isAllOnes);
  };
  if (isa<arith::SubIOp>(op))
    return isZeroInteger(op->getOperand(0));
  if (isa<arith::AddIOp>(op))
    return llvm::any_of(op->getOperands(), isInverted);
  return isa<arith::MulIOp, arith::DivSIOp, arith::XOrIOp>(op) &&
         llvm::any_of(op->getOperands(), isAllOnes);
}

static bool isNarrow(Type type) {
  return type.isInteger(8) || type.isInteger(16);
}

/// The values that must not be seen to be negations.
static SetVector<Value> findExposed(FuncOp kernel) {
  SetVector<Value> values;
  kernel.walk([&](Operation *op) {
    Type type = op->getNumResults() == 1 ? op->getResult(0).getType() : Type();
    if (!type || type.isInteger(1))
      return;
    if (isa<arith::MinSIOp, arith::MaxSIOp, arith::MinUIOp, arith::MaxUIOp>(
            op) ||
        (isNarrow(type) && isa<arith::TruncIOp>(op)))
      values.insert_range(op->getOperands());
  });
  for (size_t next = 0; next < values.size(); ++next)
    if (isa_and_present<arith::SelectOp, scf::IfOp>(
            values[next].getDefiningOp()))
      values.insert_range(getControlFlowPredecessors(values[next])
                              .value_or(SmallVector<Value>()));
  return values;
}

static bool takesLowBit(Operation *op) {
  if (isa<arith::AndIOp>(op))
    return llvm::any_of(op->getOperands(), isOneInteger);
  return isa<arith::TruncIOp>(op) && op->getResult(0).getType().isInteger(1);
}

static bool mustHide(Operation *op, const SetVector<Value> &exposed) {
  if (op->getNumResults() != 1)
    return false;
  Value result = op->getResult(0);
  if (isNarrow(result.getType()))
    return isa<arith::SubIOp, math::AbsIOp>(op) || mayNegate(op);
  if (result.getType().isInteger(64) &&
      (isa<arith::DivSIOp, arith::DivUIOp, arith::RemSIOp, arith::RemUIOp>(
           op) ||
       llvm::any_of(result.getUsers(), takesLowBit)))
    return !isa<arith::ConstantOp>(op);
  return exposed.contains(result) && mayNegate(op);
}

namespace {
struct HideResultsPass : kernel::impl::HideResultsPassBase<HideResultsPass> {
  void runOnOperation() override {
    if (getOperation().getStage() != Stage::Compute)
      return;
    SetVector<Value> exposed = findExposed(getOperation());
    SmallVector<Value> results;
    getOperation().walk([&](Operation *op) {
      if (mustHide(op, exposed))
        results.push_back(op->getResult(0));
    });
    llvm::for_each(results, hideFromDriver);
  }
};
} // namespace
