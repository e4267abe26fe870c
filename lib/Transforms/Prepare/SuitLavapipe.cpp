//===- SuitLavapipe.cpp - Avoid what Mesa 22 runs wrongly -----------------===//
//
// lavapipe runs eight invocations as the lanes of a vector, under a mask, and
// the version that Debian 12 ships has places where it forgets the mask. It
// also ends every loop, in silence, once a vector has made 65,535 trips in all.
//
//===----------------------------------------------------------------------===//

#include "kernel/Analysis/Symbolic/LoopView.h"
#include "kernel/Analysis/Uniformity/Uniformity.h"
#include "kernel/Dialect/Kernel/IR/DataLayout.h"
#include "kernel/Dialect/Kernel/Utils/CodeSize.h"
#include "kernel/Dialect/Kernel/Utils/Ids.h"
#include "kernel/Transforms/Passes.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/Utils/Utils.h"
#include "mlir/IR/PatternMatch.h"

namespace mlir::kernel {
#define GEN_PASS_DEF_SUITLAVAPIPEPASS
#include "kernel/Transforms/Passes.h.inc"
} // namespace mlir::kernel

using namespace mlir;
using namespace mlir::kernel;

/// Lanes that hold no invocation run loops too. They store nothing, so they may
/// never leave one, and then use up the driver's cap on trips.
static void maskIdleLanes(FuncOp kernel) {
  Block &body = kernel.front();
  SmallVector<Operation *> work;
  for (Operation &op : body.without_terminator())
    if (!isa<SharedOp>(op))
      work.push_back(&op);

  // A comparison of ids would be folded by the driver; a ballot is not.
  auto builder =
      ImplicitLocOpBuilder::atBlockTerminator(kernel.getLoc(), &body);
  Value yes = arith::ConstantOp::create(builder, builder.getBoolAttr(true));
  Value votes = BallotOp::create(builder, yes).getX();
  Value own =
      ShRUIOp::create(builder, votes, IdOp::create(builder, IdKind::Lane));
  Value isLive = arith::TruncIOp::create(builder, builder.getI1Type(), own);
  Operation *end = scf::IfOp::create(builder, isLive).thenYield();
  for (Operation *op : work)
    op->moveBefore(end);
}

/// The driver leaves a last subgroup that is not full out of their count.
static void countSubgroups(FuncOp kernel) {
  constexpr int64_t widestVector = 16;
  int64_t invocations = kernel.getInvocationCount();
  if (invocations % widestVector == 0)
    return;
  kernel.walk([&](IdOp id) {
    if (id.getKind() != IdKind::SubgroupCount)
      return;
    ImplicitLocOpBuilder builder(id.getLoc(), id);
    Value size = IdOp::create(builder, IdKind::SubgroupSize);
    Value others = DivUIOp::create(
        builder, createI32(builder, id.getLoc(), invocations - 1), size);
    id->replaceAllUsesWith(arith::AddIOp::create(
        builder, others, createI32(builder, id.getLoc(), 1)));
    id.erase();
  });
}

/// The driver counts the trips to a constant limit with no thought of wrapping.
static void hideLimit(arith::CmpIOp test) {
  auto isCarried = [](Value value) {
    return isa<BlockArgument>(value) &&
           isa<scf::WhileOp>(value.getParentBlock()->getParentOp());
  };
  if (llvm::none_of(test.getOperands(), isCarried))
    return;
  for (OpOperand &limit : test->getOpOperands()) {
    if (!getConstantIntValue(limit.get()))
      continue;
    ImplicitLocOpBuilder builder(test.getLoc(), test);
    Value never = createHiddenFalse(builder);
    Value counter = test.getOperand(1 - limit.getOperandNumber());
    limit.set(arith::SelectOp::create(builder, never, counter, limit.get()));
  }
}

/// The driver narrows a comparison of such a value with a constant, and takes
/// the least `i32` for a positive number as it does so.
static void hideWidening(arith::ExtSIOp wide) {
  if (wide.getIn().getType().isInteger(32))
    hideFromDriver(wide);
}

/// A lane that has left a loop keeps only the values that the loop carries;
/// what the last trip computed is overwritten as other lanes go on.
static bool losesResults(scf::WhileOp loop) {
  Block *before = loop.getBeforeBody();
  bool branches = llvm::any_of(
      *before, [](Operation &op) { return op.getNumRegions() != 0; });
  for (auto [result, value] :
       llvm::zip_equal(loop.getResults(), loop.getConditionOp().getArgs()))
    if (!result.use_empty() && (branches || (value.getDefiningOp() &&
                                             value.getParentBlock() == before)))
      return true;
  return false;
}

/// Makes the loop carry its results and its condition, and test that first.
static void carryResults(scf::WhileOp loop) {
  IRRewriter rewriter(loop);
  Location location = loop.getLoc();
  size_t stateCount = loop.getInits().size();
  SmallVector<Value> inits(loop.getInits());
  for (Type type : loop.getResultTypes())
    inits.push_back(createZero(rewriter, location, type));
  inits.push_back(arith::ConstantOp::create(rewriter, location,
                                            rewriter.getBoolAttr(true)));
  auto carrier = scf::WhileOp::create(
      rewriter, location, TypeRange(ValueRange(inits)), inits,
      [](OpBuilder &builder, Location where, ValueRange carried) {
        scf::ConditionOp::create(builder, where, carried.back(), carried);
      },
      nullptr);

  Block *trip = carrier.getAfterBody();
  ValueRange state = trip->getArguments().take_front(stateCount);
  scf::ConditionOp condition = loop.getConditionOp();
  Block *after = loop.getAfterBody();
  rewriter.mergeBlocks(loop.getBeforeBody(), trip, state);
  rewriter.setInsertionPoint(condition);
  auto step = scf::IfOp::create(rewriter, location, state.getTypes(),
                                condition.getCondition(),
                                /*addThenBlock=*/true, /*addElseBlock=*/true);
  rewriter.mergeBlocks(after, step.thenBlock(), condition.getArgs());
  SmallVector<Value> next(step.getResults());
  llvm::append_range(next, condition.getArgs());
  next.push_back(condition.getCondition());
  rewriter.replaceOpWithNewOp<scf::YieldOp>(condition, next);
  rewriter.setInsertionPointToEnd(step.elseBlock());
  scf::YieldOp::create(rewriter, location, state);
  rewriter.replaceOp(loop,
                     carrier.getResults().drop_front(stateCount).drop_back());
}

/// The driver suspends a vector at each fence as if at a barrier, and goes
/// wrong if vectors pass different numbers of them. Its processor keeps
/// accesses in order without them.
static void dropUnevenFences(FuncOp kernel) {
  SmallVector<FenceOp> inLoops;
  kernel.walk([&](FenceOp fence) {
    if (fence->getParentOfType<LoopLikeOpInterface>())
      inLoops.push_back(fence);
  });
  if (inLoops.empty())
    return;
  Uniformity uniformity(kernel);
  for (FenceOp fence : inLoops) {
    // Both arms of a branch always run, under their masks.
    Operation *top = fence;
    while (!isa<LoopLikeOpInterface>(top->getParentOp()))
      top = top->getParentOp();
    if (!uniformity.isUniform(top->getBlock()))
      fence.erase();
  }
}

/// The value of `number`, if a few ops work it out from constants, as they do
/// `1 - t` for a constant `t`, or `-0`.
static Attribute evaluate(Value number, unsigned depth = 4) {
  Operation *op = number.getDefiningOp();
  if (!op || depth == 0 || op->getNumResults() != 1 ||
      !isa<arith::ArithDialect>(op->getDialect()))
    return {};
  SmallVector<Attribute> operands;
  for (Value operand : op->getOperands())
    if (!operands.emplace_back(evaluate(operand, depth - 1)))
      return {};
  SmallVector<OpFoldResult> results;
  if (failed(op->fold(operands, results)) || results.empty())
    return {};
  auto value = dyn_cast<Value>(results.front());
  return value ? evaluate(value, depth - 1) : cast<Attribute>(results.front());
}

/// Whatever the float controls, the driver takes `x * 0` for 0 and `x + 0` for
/// `x`.
static void hideZeros(FuncOp kernel) {
  kernel.walk([](Operation *op) {
    if (!isa<arith::AddFOp, arith::SubFOp, arith::MulFOp, arith::DivFOp,
             math::FmaOp>(op))
      return;
    ImplicitLocOpBuilder builder(op->getLoc(), op);
    for (OpOperand &operand : op->getOpOperands()) {
      auto constant = dyn_cast_if_present<FloatAttr>(evaluate(operand.get()));
      if (!constant || !constant.getValue().isZero())
        continue;
      Value never = createHiddenFalse(builder);
      // With 1, the driver would take the choice for a conversion, and lose -0.
      Type type = operand.get().getType();
      Value other =
          arith::ConstantOp::create(builder, builder.getFloatAttr(type, 2.0));
      operand.set(
          arith::SelectOp::create(builder, never, other, operand.get()));
    }
  });
}

/// How often the loops of `region` may repeat in all; saturates. The driver
/// also counts the test that ends a loop.
static uint64_t boundTrips(Region &region) {
  uint64_t total = 0;
  for (Operation &op : region.getOps()) {
    uint64_t inner = 0;
    for (Region &nested : op.getRegions())
      inner = llvm::SaturatingAdd(inner, boundTrips(nested));
    if (isa<LoopLikeOpInterface>(op)) {
      auto loop = dyn_cast<scf::ForOp>(op);
      std::optional<uint64_t> trips = loop ? countTrips(loop) : std::nullopt;
      inner = trips ? llvm::SaturatingMultiply(
                          llvm::SaturatingAdd<uint64_t>(*trips, 1),
                          llvm::SaturatingAdd<uint64_t>(inner, 1))
                    : UINT64_MAX;
    }
    total = llvm::SaturatingAdd(total, inner);
  }
  return total;
}

/// Upstream's unrolling works its bounds out with no thought of wrapping.
static bool countsByOneFromZero(scf::ForOp loop) {
  return isZeroInteger(loop.getLowerBound()) && isOneInteger(loop.getStep()) &&
         getConstantIntValue(loop.getUpperBound()).value_or(0) > 0;
}

/// Whether `root` is a variable, or holds those that were spilled.
static bool isPrivate(FuncOp kernel, Value root) {
  auto parameter = dyn_cast<BlockArgument>(root);
  return parameter ? kernel.getArgAttr(parameter.getArgNumber(),
                                       scratchAttrName) != nullptr
                   : isa<VariableOp>(root.getDefiningOp());
}

/// Clearing and copying private arrays takes trips that the source does not
/// show, so each trip is made to do the work of several.
static void unrollPrivateFills(FuncOp kernel) {
  constexpr uint64_t leastTrips = 64, maxFactor = 32, maxOps = 256;
  SmallVector<scf::ForOp> fills;
  kernel.walk([&](scf::ForOp loop) {
    if (countTrips(loop) >= leastTrips && countsByOneFromZero(loop) &&
        llvm::any_of(loop.getOps<StoreOp>(), [&](StoreOp store) {
          return isPrivate(kernel, store.getRoot());
        }))
      fills.push_back(loop);
  });
  for (scf::ForOp loop : fills)
    if (uint64_t factor =
            llvm::bit_floor(std::min(maxFactor, maxOps / countOps(loop)));
        factor > 1)
      (void)loopUnrollByFactor(loop, factor);
}

/// Ends the kernel with a loop of as many trips as the first word of a new last
/// parameter says. If the cap cuts that short, it sets the second word.
static void addLoopProbe(FuncOp kernel, unsigned set) {
  auto builder =
      ImplicitLocOpBuilder::atBlockTerminator(kernel.getLoc(), &kernel.front());
  BlockArgument status = kernel.addParameter(
      "loop status",
      RefType::get(ArrayType::get(2, builder.getI32Type()), Space::Storage),
      kernel.getLoc(), set);
  kernel.setArgAttr(status.getArgNumber(), loopStatusAttrName,
                    builder.getUnitAttr());
  Value zero = createI32(builder, kernel.getLoc(), 0),
        one = createI32(builder, kernel.getLoc(), 1);
  Value wanted = LoadOp::create(builder, status, zero, /*in_bounds=*/true);
  auto probe = scf::ForOp::create(
      builder, zero, wanted, one, zero,
      [&](OpBuilder &inner, Location location, Value, ValueRange made) {
        scf::YieldOp::create(
            inner, location,
            arith::AddIOp::create(inner, location, made.front(), one)
                .getResult());
      });
  Value isCut = arith::CmpIOp::create(builder, arith::CmpIPredicate::ne,
                                      probe.getResult(0), wanted);
  builder.setInsertionPointToStart(
      scf::IfOp::create(builder, isCut).thenBlock());
  StoreOp::create(builder, one, status, one, /*in_bounds=*/true);
}

static bool hasLoopProbe(FuncOp kernel) {
  return llvm::any_of(llvm::seq(kernel.getNumArguments()), [&](unsigned index) {
    return kernel.getArgAttr(index, loopStatusAttrName) != nullptr;
  });
}

namespace {
struct SuitLavapipePass : kernel::impl::SuitLavapipePassBase<SuitLavapipePass> {
  using Base::Base;

  void runOnOperation() override {
    constexpr int32_t lanes = 8;
    constexpr uint64_t tripCap = 65535;
    FuncOp kernel = getOperation();
    dropUnevenFences(kernel);
    hideZeros(kernel);
    countSubgroups(kernel);
    kernel.walk([](scf::WhileOp loop) {
      if (losesResults(loop))
        carryResults(loop);
    });
    kernel.walk(hideLimit);
    kernel.walk(hideWidening);
    if (boundTrips(kernel.getBody()) < tripCap)
      return;
    unrollPrivateFills(kernel);
    if (boundTrips(kernel.getBody()) < tripCap)
      return;
    if (std::optional<unsigned> set = getFreeSet(kernel);
        set && probe && !hasLoopProbe(kernel))
      addLoopProbe(kernel, *set);
    if (kernel.getWorkgroupSize()[0] % lanes != 0)
      maskIdleLanes(kernel);
  }
};
} // namespace
