//===- Simplify.cpp - Canonicalise without changing a bit -----------------===//
//
// Upstream's folds and patterns, less those that assume what a kernel does not
// promise. Integers wrap here, a loop's counter included. Of what is used:
//
//  1. `scf.for` counts its trips in the counter's own width. It finds none if a
//     signed span overflows or the step's top bit is set, and too few if the
//     last step wraps. Its patterns get only the loops that it counts rightly.
//  2. `arith` reasons modulo the width, unless an op is marked `nsw` or `nuw`.
//     No front end and no pass marks one, and `scf.if` does no arithmetic.
//  3. A float is folded only where every device gives the same bits, and two
//     roundings do not become one.
//
//===----------------------------------------------------------------------===//

#include "kernel/Transforms/Scalar/Simplify.h"
#include "MergeCommonOps.h"
#include "kernel/Analysis/Symbolic/LoopView.h"
#include "kernel/Transforms/Passes.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/Iterators.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

namespace mlir::kernel {
#define GEN_PASS_DEF_SIMPLIFYPASS
#include "kernel/Transforms/Passes.h.inc"
} // namespace mlir::kernel

using namespace mlir;
using namespace mlir::kernel;

constexpr unsigned maxCheapResults = 128, maxComparedResults = 24;
constexpr unsigned maxGreedyHeight = 8;

bool kernel::isApproximated(Operation *op) {
  if (isa<math::MathDialect>(op->getDialect()))
    return isa<FloatType>(op->getResult(0).getType()) &&
           !isa<math::AbsFOp, math::FloorOp, math::CeilOp, math::FmaOp>(op);
  return isa<arith::DivFOp, arith::RemFOp>(op);
}

/// Whether Vulkan lets a device give other bits than the folder would.
static bool isInexact(Operation *op) {
  return isApproximated(op) || isa<math::FmaOp, arith::TruncFOp>(op);
}

static bool isCountedRightly(scf::ForOp loop) {
  std::optional<APInt> trips = loop.getStaticTripCount();
  return !trips || loop.getLowerBound() == loop.getUpperBound() ||
         countTrips(loop) == trips->getLimitedValue();
}

static bool hasManyResults(Operation *op) {
  return op && op->getNumResults() > maxCheapResults;
}

/// Three of upstream's patterns are quadratic in the number of results. One
/// compares each with every other, one follows each round a loop through all
/// the others, and one makes them all anew for each branch that it joins on.
static bool isSlowOn(const Pattern &pattern, Operation *op) {
  StringRef name = pattern.getDebugName();
  if (name.contains("RemoveDuplicate"))
    return op->getNumResults() > maxComparedResults;
  if (hasManyResults(op) && isa<scf::ForOp>(op) &&
      name.contains("SuccessorInputsDead"))
    return true;
  return hasManyResults(op->getPrevNode()) && name.contains("CombineIfs");
}

namespace {
/// An upstream pattern for `scf.if` or `scf.for`, kept from the ops that it
/// would get wrong or be slow on.
struct GuardedPattern : RewritePattern {
  explicit GuardedPattern(std::unique_ptr<RewritePattern> pattern)
      : RewritePattern(pattern->getRootKind()->getStringRef(),
                       pattern->getBenefit(), pattern->getContext()),
        upstream(std::move(pattern)) {}

  LogicalResult matchAndRewrite(Operation *op,
                                PatternRewriter &rewriter) const override {
    auto loop = dyn_cast<scf::ForOp>(op);
    if ((loop && !isCountedRightly(loop)) || isSlowOn(*upstream, op))
      return failure();
    return upstream->matchAndRewrite(op, rewriter);
  }

  std::unique_ptr<RewritePattern> upstream;
};

struct FoldExactOps : RewritePattern {
  explicit FoldExactOps(MLIRContext *context)
      : RewritePattern(MatchAnyOpTypeTag(), /*benefit=*/10, context) {}

  LogicalResult matchAndRewrite(Operation *op,
                                PatternRewriter &rewriter) const override {
    SmallVector<Value> results;
    if (isInexact(op) || failed(rewriter.tryFold(op, results)))
      return failure();
    if (results.empty())
      rewriter.modifyOpInPlace(op, [] {});
    else
      rewriter.replaceOp(op, results);
    return success();
  }
};

/// `test ? (if (test) a else b) : b` is the branch's result.
struct DropRepeatedChoice : OpRewritePattern<arith::SelectOp> {
  using Base::Base;

  LogicalResult matchAndRewrite(arith::SelectOp select,
                                PatternRewriter &rewriter) const override {
    auto chosen = dyn_cast<OpResult>(select.getTrueValue());
    auto branch = chosen ? dyn_cast<scf::IfOp>(chosen.getOwner()) : nullptr;
    if (!branch || branch.getCondition() != select.getCondition() ||
        branch.elseYield().getOperand(chosen.getResultNumber()) !=
            select.getFalseValue())
      return failure();
    rewriter.replaceOp(select, chosen);
    return success();
  }
};

/// A sorting network chooses between two integers by `up ? a < b : a > b`. If
/// they are equal the choice does not matter, so `up ^ (a > b)` serves as well.
struct CompareOnce : OpRewritePattern<arith::SelectOp> {
  using Base::Base;

  /// Whether one is the other with its operands exchanged, and so holds of two
  /// different integers just where the other fails.
  static bool areOpposed(arith::CmpIOp one, arith::CmpIOp other) {
    using enum arith::CmpIPredicate;
    constexpr std::pair<arith::CmpIPredicate, arith::CmpIPredicate> mirrors[] =
        {{slt, sgt}, {sle, sge}, {ult, ugt}, {ule, uge}};
    arith::CmpIPredicate first = one.getPredicate(),
                         second = other.getPredicate();
    if (one.getLhs() == other.getRhs() && one.getRhs() == other.getLhs())
      return first == second && first != eq && first != ne;
    return llvm::equal(one.getOperands(), other.getOperands()) &&
           llvm::is_contained(
               mirrors, std::pair<arith::CmpIPredicate, arith::CmpIPredicate>(
                            std::minmax(first, second)));
  }

  LogicalResult matchAndRewrite(arith::SelectOp test,
                                PatternRewriter &rewriter) const override {
    auto one = test.getTrueValue().getDefiningOp<arith::CmpIOp>();
    auto other = test.getFalseValue().getDefiningOp<arith::CmpIOp>();
    if (!one || !other || !test.getType().isInteger(1) ||
        !areOpposed(one, other))
      return failure();
    if (!llvm::all_of(test->getUsers(), [&](Operation *user) {
          return isa<arith::SelectOp>(user) && user->getOperand(0) == test &&
                 std::ranges::is_permutation(
                     llvm::to_vector(user->getOperands().drop_front()),
                     std::array<Value, 2>{one.getLhs(), one.getRhs()});
        }))
      return failure();
    rewriter.replaceOpWithNewOp<arith::XOrIOp>(test, test.getCondition(),
                                               other);
    return success();
  }
};

struct ErasedOps : RewriterBase::Listener {
  void notifyOperationErased(Operation *op) override { ops.insert(op); }

  DenseSet<Operation *> ops;
};

struct SimplifyPass : kernel::impl::SimplifyPassBase<SimplifyPass> {
  LogicalResult initialize(MLIRContext *context) override {
    patterns = getSimplifications(context);
    return success();
  }
  void runOnOperation() override { simplify(getOperation(), patterns); }

  FrozenRewritePatternSet patterns;
};
} // namespace

FrozenRewritePatternSet kernel::getSimplifications(MLIRContext *context) {
  RewritePatternSet patterns(context);
  patterns.add<FoldExactOps, DropRepeatedChoice, CompareOnce>(context);
  // Not `getRegisteredOperationsByDialect`, which in MLIR 22 misses dialects.
  for (RegisteredOperationName op : context->getRegisteredOperations())
    if (isa<arith::ArithDialect>(op.getDialect()) &&
        op.getTypeID() != TypeID::get<arith::DivFOp>() &&
        op.getTypeID() != TypeID::get<arith::TruncFOp>())
      op.getCanonicalizationPatterns(patterns, context);
  // A while loop keeps the shape that raising and the analyses know.
  RewritePatternSet ofControl(context);
  scf::IfOp::getCanonicalizationPatterns(ofControl, context);
  scf::ForOp::getCanonicalizationPatterns(ofControl, context);
  for (std::unique_ptr<RewritePattern> &pattern : ofControl.getNativePatterns())
    patterns.add(std::make_unique<GuardedPattern>(std::move(pattern)));
  return patterns;
}

/// Lists the ops within `op`, last first, by whether they are the top of a
/// deep nest. Gives how many levels it holds.
static unsigned sortByHeight(Operation *op, SmallVector<Operation *> &low,
                             SmallVector<Operation *> &tall) {
  unsigned height = 0;
  for (Region &region : llvm::reverse(op->getRegions()))
    for (Block &block : region)
      for (Operation &inner : llvm::reverse(block)) {
        unsigned own = sortByHeight(&inner, low, tall);
        (own > maxGreedyHeight ? tall : low).push_back(&inner);
        height = std::max(height, own + 1);
      }
  return height;
}

/// After each change the greedy driver looks again at every op around it, and
/// into all that each holds. So the top of a deep nest gets one look a round.
/// Gives whether another round might do more.
static bool applyPatterns(FuncOp kernel,
                          const FrozenRewritePatternSet &patterns) {
  GreedyRewriteConfig config;
  config.setUseTopDownTraversal().enableFolding(false);
  config.setRegionSimplificationLevel(GreedySimplifyRegionLevel::Disabled);
  SmallVector<Operation *> low, tall;
  sortByHeight(kernel, low, tall);
  if (tall.empty()) {
    (void)applyPatternsGreedily(kernel, patterns, config);
    return false;
  }
  ErasedOps erased;
  config.setStrictness(GreedyRewriteStrictness::ExistingAndNewOps);
  config.setScope(&kernel.getBody()).setListener(&erased);
  (void)applyOpPatternsGreedily(low, patterns, config);
  bool changedAny = false;
  for (Operation *op : llvm::reverse(tall)) {
    bool changed = false;
    if (!erased.ops.contains(op))
      (void)applyOpPatternsGreedily(op, patterns, config, &changed);
    changedAny |= changed;
  }
  return changedAny;
}

void kernel::simplify(FuncOp kernel, const FrozenRewritePatternSet &patterns) {
  // Each of the two opens chances for the other, but seldom more than twice.
  bool goesOn = true;
  for (unsigned round = 0; goesOn && round < 3; ++round) {
    goesOn = applyPatterns(kernel, patterns);
    goesOn |= mergeCommonOps(kernel);
  }
}

void kernel::eraseDeadOps(FuncOp kernel) {
  kernel.walk<WalkOrder::PostOrder, ReverseIterator>([](Operation *op) {
    if (op->getNumRegions() == 0 && isOpTriviallyDead(op))
      op->erase();
  });
}
