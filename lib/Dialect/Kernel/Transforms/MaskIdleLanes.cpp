//===- MaskIdleLanes.cpp - Keep lanes with no invocation out --------------===//

#include "kernel/Dialect/Kernel/Transforms/Passes.h"

namespace mlir::kernel {
#define GEN_PASS_DEF_MASKIDLELANESPASS
#include "kernel/Dialect/Kernel/Transforms/Passes.h.inc"
} // namespace mlir::kernel

using namespace mlir;
using namespace mlir::kernel;

namespace {
struct MaskIdleLanesPass
    : kernel::impl::MaskIdleLanesPassBase<MaskIdleLanesPass> {
  void runOnOperation() override {
    Block &body = getOperation().front();
    SmallVector<Operation *> work;
    for (Operation &op : body.without_terminator())
      if (!isa<SharedOp>(op))
        work.push_back(&op);

    // A comparison of ids would be folded by the driver; a ballot is not.
    auto builder =
        ImplicitLocOpBuilder::atBlockTerminator(getOperation().getLoc(), &body);
    Value votes =
        BallotOp::create(builder, arith::ConstantOp::create(
                                      builder, builder.getBoolAttr(true)))
            .getX();
    Value own =
        ShRUIOp::create(builder, votes, IdOp::create(builder, IdKind::Lane));
    Value isLive = arith::TruncIOp::create(builder, builder.getI1Type(), own);
    Operation *end = scf::IfOp::create(builder, isLive).thenYield();
    for (Operation *op : work)
      op->moveBefore(end);
  }
};
} // namespace
