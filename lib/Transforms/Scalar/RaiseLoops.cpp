//===- RaiseLoops.cpp - Turn counted loops into scf.for -------------------===//
//
// An `scf.for` tells upstream that its counter does not wrap, and that its
// span, the limit less the start, fits the counter's type. Upstream's own
// uplifting takes both for granted. Here `while (i < limit) { ...; i += step }`
// is raised only if:
//
//  1. The test is all that runs before it, so nothing runs once more than the
//     body does.
//  2. The limit is fixed, and the step is a positive constant.
//  3. No value that passes the test can wrap by one more step. Or else the loop
//     is taken to end, the step is a power of two and the test is strict; see
//     `countsPlainly`.
//  4. The span fits, where both ends are constants. One that only later turns
//     out too wide is kept from upstream by `--kernel-simplify`.
//
//===----------------------------------------------------------------------===//

#include "kernel/Dialect/Kernel/IR/Operator.h"
#include "kernel/Transforms/Passes.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Transforms/LoopInvariantCodeMotionUtils.h"

namespace mlir::kernel {
#define GEN_PASS_DEF_RAISELOOPSPASS
#include "kernel/Transforms/Passes.h.inc"
} // namespace mlir::kernel

using namespace mlir;
using namespace mlir::kernel;
using enum Operator;

namespace {
struct Count {
  BlockArgument counter;
  Value limit, step;
  bool isSigned, isInclusive;
};
} // namespace

/// The test runs at least once, so even a load may leave it.
static void hoistFromTest(scf::WhileOp loop) {
  moveLoopInvariantCode(
      &loop.getBefore(),
      [&](Value value, Region *) { return loop.isDefinedOutsideOfLoop(value); },
      [](Operation *op, Region *) {
        return op->getNumRegions() == 0 && isMemoryEffectFree(op);
      },
      [&](Operation *op, Region *) { op->moveBefore(loop); });
}

static bool cannotWrap(const Count &count, const APInt &step) {
  unsigned width = step.getBitWidth();
  APInt room = (count.isSigned ? APInt::getSignedMaxValue(width)
                               : APInt::getMaxValue(width)) -
               step + !count.isInclusive;
  APInt limit;
  if (matchPattern(count.limit, m_ConstantInt(&limit)))
    return count.isSigned ? limit.sle(room) : limit.ule(room);
  return step.isOne() && !count.isInclusive;
}

static bool isSpanTooWide(const Count &count, Value start) {
  APInt first, limit;
  bool overflows = false;
  if (count.isSigned && matchPattern(start, m_ConstantInt(&first)) &&
      matchPattern(count.limit, m_ConstantInt(&limit)))
    (void)(limit + count.isInclusive).ssub_ov(first, overflows);
  return overflows;
}

static std::optional<Count> findCount(scf::WhileOp loop, bool assumesEnd) {
  scf::ConditionOp condition = loop.getConditionOp();
  Operation *test = condition.getCondition().getDefiningOp();
  if (test != &loop.getBeforeBody()->front() ||
      test->getNextNode() != condition || !test->hasOneUse() ||
      !isa<arith::CmpIOp>(test))
    return std::nullopt;
  auto [which, operands] = *getApplication(test);
  Count count{dyn_cast<BlockArgument>(operands[0]),
              operands[1],
              {},
              which == LessS || which == AtMostS,
              which == AtMostS || which == AtMostU};
  if (which == Equal || which == Unequal || !count.counter ||
      count.counter.getOwner() != loop.getBeforeBody() ||
      count.counter.getType().isInteger(1) ||
      !loop.isDefinedOutsideOfLoop(count.limit))
    return std::nullopt;
  auto next = loop.getYieldedValues()[count.counter.getArgNumber()]
                  .getDefiningOp<arith::AddIOp>();
  auto current = next ? dyn_cast<BlockArgument>(next.getLhs()) : nullptr;
  APInt step;
  if (!current || current.getOwner() != loop.getAfterBody() ||
      condition.getArgs()[current.getArgNumber()] != count.counter ||
      !matchPattern(next.getRhs(), m_ConstantInt(&step)) ||
      !loop.isDefinedOutsideOfLoop(next.getRhs()) ||
      !step.isStrictlyPositive() ||
      !(cannotWrap(count, step) ||
        (assumesEnd && step.isPowerOf2() && !count.isInclusive)) ||
      isSpanTooWide(count, loop.getInits()[count.counter.getArgNumber()]))
    return std::nullopt;
  count.step = next.getRhs();
  return count;
}

/// The counter is carried as well, in case its last value is used.
static void raise(scf::WhileOp loop, Count count) {
  IRRewriter rewriter(loop);
  if (count.isInclusive)
    count.limit = rewriter.createOrFold<arith::AddIOp>(
        loop.getLoc(), count.limit,
        arith::ConstantIntOp::create(rewriter, loop.getLoc(),
                                     count.limit.getType(), 1));
  auto counted = scf::ForOp::create(
      rewriter, loop.getLoc(), loop.getInits()[count.counter.getArgNumber()],
      count.limit, count.step, loop.getInits(),
      [](OpBuilder &, Location, Value, ValueRange) {}, !count.isSigned);
  auto getPassed = [&](ValueRange carried) {
    IRMapping mapping;
    mapping.map(loop.getBeforeArguments(), carried);
    return llvm::map_to_vector(
        loop.getConditionOp().getArgs(),
        [&](Value value) { return mapping.lookupOrDefault(value); });
  };
  SmallVector<Value> inBody(counted.getRegionIterArgs());
  inBody[count.counter.getArgNumber()] = counted.getInductionVar();
  rewriter.mergeBlocks(loop.getAfterBody(), counted.getBody(),
                       getPassed(inBody));
  rewriter.replaceOp(loop, getPassed(counted.getResults()));
}

namespace {
struct RaiseLoopsPass : kernel::impl::RaiseLoopsPassBase<RaiseLoopsPass> {
  using Base::Base;
  void runOnOperation() override {
    getOperation().walk([&](scf::WhileOp loop) {
      hoistFromTest(loop);
      if (std::optional<Count> count = findCount(loop, assumesEnd))
        raise(loop, *count);
    });
  }
};
} // namespace
