//===- HideWideCounters.cpp - Keep drivers from miscounting trips ---------===//
//
// A driver that sees `i += step` works out the trips from the limit less the
// start, in the counter's own width. NVIDIA's gets them wrong once that span
// nears 2^31, whether the bounds are constants or not, and even if the loop is
// marked not to be unrolled. Mesa's does if the loop ends by wrapping. So such
// a counter is xored, in each trip, with a zero that no driver can know:
// whether the launch has no workgroups. That changes no value, since a launch
// that runs has some.
//
// It also stops the driver from unrolling, so a counter is left alone if:
//
//  1. No test compares it, so that it cannot decide the trips.
//  2. It moves toward its limit, and its values and its step are proven to lie
//     close together.
//  3. It has 32 bits or more, moves toward its limit by a small step, and its
//     trips are not known to take it far. It would then need half a million of
//     them to go wrong.
//
//===----------------------------------------------------------------------===//

#include "kernel/Analysis/Symbolic/LoopView.h"
#include "kernel/Analysis/Symbolic/Trace.h"
#include "kernel/Dialect/Kernel/Utils/Ids.h"
#include "kernel/Transforms/Passes.h"
#include "mlir/Analysis/SliceWalk.h"
#include "mlir/IR/Matchers.h"

namespace mlir::kernel {
#define GEN_PASS_DEF_HIDEWIDECOUNTERSPASS
#include "kernel/Transforms/Passes.h.inc"
} // namespace mlir::kernel

using namespace mlir;
using namespace mlir::kernel;
using llvm::ConstantRange;

constexpr uint64_t maxSmallStep = 4096;

namespace {
/// Judges the counters of a kernel, which must not change while this lives.
class Judge {
public:
  explicit Judge(FuncOp kernel) : kernel(kernel) {}

  bool isWide(scf::ForOp loop);
  bool isWide(scf::WhileOp loop, unsigned position);

private:
  Trace &getTrace();
  ConstantRange getRange(Value value);
  uint64_t getMagnitude(Value value) {
    return getRange(value).abs().getUnsignedMax().getZExtValue();
  }
  bool movesAway(scf::WhileOp loop, Value counter, Operation *sum);
  bool isWide(Value counter, uint64_t step, std::optional<uint64_t> trips);

  FuncOp kernel;
  std::optional<Trace> trace;
};
} // namespace

/// Most loops are judged without one.
Trace &Judge::getTrace() {
  TraceOptions options;
  options.allValues = true;
  return trace ? *trace : trace.emplace(kernel, options);
}

ConstantRange Judge::getRange(Value value) {
  if (APInt constant; matchPattern(value, m_ConstantInt(&constant)))
    return constant;
  auto facts = getTrace().values.find(value);
  return facts != getTrace().values.end()
             ? facts->second.range
             : ConstantRange::getFull(value.getType().getIntOrFloatBitWidth());
}

bool Judge::isWide(Value counter, uint64_t step,
                   std::optional<uint64_t> trips) {
  unsigned width = counter.getType().getIntOrFloatBitWidth();
  if (width == 1)
    return false;
  uint64_t far = uint64_t{1} << (width - 3);
  if (step <= maxSmallStep && width >= 32)
    return llvm::SaturatingMultiply(trips.value_or(0), step) > far;
  return step > far || getRange(counter).isSizeLargerThan(2 * far);
}

bool Judge::isWide(scf::ForOp loop) {
  return getRange(loop.getStep()).isAllNegative() ||
         isWide(loop.getInductionVar(), getMagnitude(loop.getStep()),
                countTrips(loop));
}

/// The sums and differences that may become `value` by way of branches.
static SmallVector<Operation *> findSums(Value value, scf::WhileOp loop) {
  SmallVector<Operation *> sums;
  llvm::SmallSetVector<Value, 4> sources;
  sources.insert(value);
  for (size_t next = 0; next < sources.size(); ++next) {
    Value source = sources[next];
    Operation *op = source.getDefiningOp();
    if (isa_and_present<arith::AddIOp, arith::SubIOp>(op)) {
      sums.push_back(op);
    } else if (isa_and_present<arith::SelectOp, scf::IfOp>(op)) {
      sources.insert_range(
          getControlFlowPredecessors(source).value_or(SmallVector<Value>()));
    } else if (!op && source.getParentBlock() == loop.getAfterBody()) {
      unsigned position = cast<BlockArgument>(source).getArgNumber();
      sources.insert(loop.getConditionOp().getArgs()[position]);
    }
  }
  return sums;
}

/// Itself, or with something added.
static bool isCompared(Value value) {
  auto isTest = llvm::IsaPred<arith::CmpIOp>;
  return llvm::any_of(value.getUsers(), [&](Operation *user) {
    return isTest(user) || (isa<arith::AddIOp, arith::SubIOp>(user) &&
                            llvm::any_of(user->getUsers(), isTest));
  });
}

/// Whether the loop's test keeps `counter` below a limit while `sum` lowers it,
/// or the reverse.
bool Judge::movesAway(scf::WhileOp loop, Value counter, Operation *sum) {
  Value test = loop.getConditionOp().getCondition();
  bool isNegated = false;
  while (matchPattern(test, m_Op<arith::XOrIOp>(matchers::m_Any(), m_One()))) {
    test = test.getDefiningOp()->getOperand(0);
    isNegated = !isNegated;
  }
  auto comparison = test.getDefiningOp<arith::CmpIOp>();
  if (!comparison || !llvm::is_contained(comparison.getOperands(), counter))
    return false;
  auto [which, operands] = *getApplication(comparison);
  if (which == Operator::Equal || which == Operator::Unequal)
    return false;
  bool staysBelow = (operands[0] == counter) != isNegated;
  ConstantRange step = getRange(sum->getOperand(1));
  return staysBelow == isa<arith::AddIOp>(sum) ? step.isAllNegative()
                                               : step.isAllPositive();
}

bool Judge::isWide(scf::WhileOp loop, unsigned position) {
  Value counter = loop.getBeforeArguments()[position];
  if (!isCompared(counter))
    return false;
  SmallVector<Operation *> sums =
      findSums(loop.getYieldedValues()[position], loop);
  return llvm::any_of(sums, [&](Operation *sum) {
    std::optional<TripCount> trips = getTrace().tripCounts.lookup(loop);
    return movesAway(loop, counter, sum) ||
           isWide(sum->getResult(0),
                  std::min(getMagnitude(sum->getOperand(0)),
                           getMagnitude(sum->getOperand(1))),
                  trips ? std::optional(trips->most) : std::nullopt);
  });
}

/// The counter becomes the first value that the new loop carries.
static scf::WhileOp spellOut(scf::ForOp loop) {
  IRRewriter rewriter(loop);
  SmallVector<Value> inits = LoopView(loop).inits;
  auto spelt = scf::WhileOp::create(
      rewriter, loop.getLoc(), TypeRange(ValueRange(inits)), inits,
      [&](OpBuilder &builder, Location location, ValueRange carried) {
        Value again = arith::CmpIOp::create(
            builder, location,
            loop.getUnsignedCmp() ? arith::CmpIPredicate::ult
                                  : arith::CmpIPredicate::slt,
            carried.front(), loop.getUpperBound());
        scf::ConditionOp::create(builder, location, again, carried);
      },
      nullptr);
  rewriter.mergeBlocks(loop.getBody(), spelt.getAfterBody(),
                       spelt.getAfterArguments());
  rewriter.setInsertionPoint(spelt.getYieldOp());
  Value next =
      arith::AddIOp::create(rewriter, loop.getLoc(),
                            spelt.getAfterArguments().front(), loop.getStep());
  spelt.getYieldOp()->insertOperands(0, next);
  rewriter.replaceOp(loop, spelt.getResults().drop_front());
  return spelt;
}

static void hide(scf::WhileOp loop, unsigned position) {
  ImplicitLocOpBuilder builder(loop.getLoc(), loop);
  OpOperand &next = loop.getYieldOp()->getOpOperand(position);
  Value zero = arith::ExtUIOp::create(builder, next.get().getType(),
                                      createHiddenFalse(builder));
  builder.setInsertionPoint(loop.getYieldOp());
  next.set(arith::XOrIOp::create(builder, next.get(), zero));
}

namespace {
struct HideWideCountersPass
    : kernel::impl::HideWideCountersPassBase<HideWideCountersPass> {
  void runOnOperation() override {
    FuncOp kernel = getOperation();
    if (kernel.getStage() != Stage::Compute)
      return markAllAnalysesPreserved();
    SmallVector<std::pair<Operation *, unsigned>> counters;
    Judge judge(kernel);
    kernel.walk([&](Operation *op) {
      if (auto loop = dyn_cast<scf::ForOp>(op); loop && judge.isWide(loop))
        counters.emplace_back(op, 0);
      if (auto loop = dyn_cast<scf::WhileOp>(op))
        for (unsigned position : llvm::seq(loop->getNumOperands()))
          if (judge.isWide(loop, position))
            counters.emplace_back(op, position);
    });
    for (auto [op, position] : counters) {
      auto counted = dyn_cast<scf::ForOp>(op);
      hide(counted ? spellOut(counted) : cast<scf::WhileOp>(op), position);
    }
  }
};
} // namespace
