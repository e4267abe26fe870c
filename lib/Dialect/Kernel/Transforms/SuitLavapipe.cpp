//===- SuitLavapipe.cpp - Avoid what Mesa 22 runs wrongly -----------------===//
//
// lavapipe runs eight invocations as the lanes of a vector, under a mask. Each
// rewrite here keeps the kernel's meaning, and avoids a place where the mask is
// forgotten in the version that Debian 12 ships.
//
//===----------------------------------------------------------------------===//

#include "kernel/Dialect/Kernel/Transforms/Passes.h"
#include "mlir/IR/PatternMatch.h"

namespace mlir::kernel {
#define GEN_PASS_DEF_SUITLAVAPIPEPASS
#include "kernel/Dialect/Kernel/Transforms/Passes.h.inc"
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

namespace {
struct SuitLavapipePass : kernel::impl::SuitLavapipePassBase<SuitLavapipePass> {
  void runOnOperation() override {
    constexpr int32_t lanes = 8;
    FuncOp kernel = getOperation();
    // A fence of the workgroup's scope is taken for a barrier.
    kernel.walk([](FenceOp fence) {
      if (fence.getScope() == Scope::Workgroup)
        fence.setScope(Scope::Device);
    });
    bool hasLoops = false;
    kernel.walk([&](LoopLikeOpInterface op) {
      hasLoops = true;
      if (auto loop = dyn_cast<scf::WhileOp>(*op); loop && losesResults(loop))
        carryResults(loop);
    });
    if (hasLoops && kernel.getWorkgroupSize()[0] % lanes != 0)
      maskIdleLanes(kernel);
  }
};
} // namespace
