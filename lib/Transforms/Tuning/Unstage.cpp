//===- Unstage.cpp - Let a stencil read its buffers directly --------------===//
//
// A cache serves a stencil as well as a tile does, and without one
// `kernel-coarsen` can slide its window in registers. RemoveTiles.cpp says why
// the result is the same; this file only decides whether it is better.
//
//===----------------------------------------------------------------------===//

#include "RemoveTiles.h"
#include "Reshaping.h"
#include "kernel/Analysis/Sharing/IndexTerms.h"
#include "kernel/Analysis/Symbolic/LoopView.h"
#include "kernel/Dialect/Kernel/Utils/CodeSize.h"
#include "kernel/Explain/Remarks.h"
#include "kernel/Transforms/Passes.h"
#include "kernel/Transforms/Scalar/Simplify.h"
#include "kernel/Transforms/Scalar/Unroll.h"

namespace mlir::kernel {
#define GEN_PASS_DEF_UNSTAGEPASS
#include "kernel/Transforms/Passes.h.inc"
} // namespace mlir::kernel

using namespace mlir;
using namespace mlir::kernel;

constexpr StringLiteral passName = "unstage";
constexpr uint64_t maxOps = 3000;
/// Each reader does again what the writer did to a value.
constexpr unsigned maxRepeatedFloatOps = 4;

static unsigned countFloatOps(FuncOp kernel) {
  unsigned count = 0;
  kernel.walk([&](Operation *op) {
    count += llvm::any_of(op->getOperandTypes(), llvm::IsaPred<FloatType>) &&
             op->getNumRegions() == 0 && isMemoryEffectFree(op) &&
             !isa<arith::SelectOp, scf::YieldOp>(op);
  });
  return count;
}

/// Neighbours share reads only in code without loops.
static bool unrollAll(FuncOp kernel) {
  WalkResult result = kernel.walk([](LoopLikeOpInterface op) {
    auto loop = dyn_cast<scf::ForOp>(*op);
    std::optional<uint64_t> trips = loop ? countTrips(loop) : std::nullopt;
    if (!trips || *trips > maxOps / countOps(loop))
      return WalkResult::interrupt();
    unroll(loop, {*trips, /*isExact=*/true});
    return WalkResult::advance();
  });
  return !result.wasInterrupted() && countOps(kernel) <= maxOps;
}

static bool readsAlongRows(FuncOp kernel) {
  IndexTerms terms(kernel);
  WalkResult result = kernel.walk([&](LoadOp load) {
    if (load.getRoot().getType().getSpace() != Space::Storage ||
        load.getIndices().empty())
      return WalkResult::advance();
    std::optional<int32_t> stride =
        terms.guessStride(terms.get(load.getIndices()[0]), 0);
    return stride && *stride >= -1 && *stride <= 1 ? WalkResult::advance()
                                                   : WalkResult::interrupt();
  });
  return !result.wasInterrupted();
}

namespace {
struct UnstagePass : kernel::impl::UnstagePassBase<UnstagePass> {
  LogicalResult initialize(MLIRContext *context) override {
    simplifications = getSimplifications(context);
    return success();
  }

  /// Gives why it leaves `source` unfit, if it does.
  StringRef unstage(FuncOp source) {
    unsigned floatOps = countFloatOps(source);
    if (StringRef obstacle = removeTiles(source); !obstacle.empty())
      return obstacle;
    simplify(source, simplifications);
    if (countFloatOps(source) > floatOps + maxRepeatedFloatOps)
      return "each reader would repeat too much of the writer's work";
    if (!unrollAll(source))
      return "its loops are too long to unroll, so a tile pays";
    simplify(source, simplifications);
    return readsAlongRows(source)
               ? ""
               : "neighbours would not read neighbouring elements";
  }

  void runOnOperation() override {
    FuncOp kernel = getOperation();
    if (kernel.getOps<SharedOp>().empty() || kernel.getMerge() ||
        !findObstacleToReshaping(kernel).empty())
      return markAllAnalysesPreserved();
    OwningOpRef<FuncOp> source = createSource(kernel);
    if (StringRef obstacle = unstage(*source); !obstacle.empty())
      return remarkMissed(kernel.getLoc(), passName, obstacle);
    for (SharedOp shared : kernel.getOps<SharedOp>())
      remarkApplied(shared.getLoc(), passName,
                    "what '" + shared.getName() +
                        "' held is read from the buffers");
    remarkOnBarriers(kernel, "the tile that it guarded is gone");
    replaceKernel(kernel, *source);
  }

  FrozenRewritePatternSet simplifications;
};
} // namespace
