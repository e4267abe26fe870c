//===- MarkUniformLoads.cpp - Trust reads that nothing races with ---------===//

#include "kernel/Analysis/Races/Races.h"
#include "kernel/Analysis/Uniformity/Uniformity.h"
#include "kernel/Transforms/Passes.h"

namespace mlir::kernel {
#define GEN_PASS_DEF_MARKUNIFORMLOADSPASS
#include "kernel/Transforms/Passes.h.inc"
} // namespace mlir::kernel

using namespace mlir;
using namespace mlir::kernel;

/// Whether something that must be uniform is not yet known to be.
static bool lacksUniformity(FuncOp kernel) {
  Uniformity uniformity(kernel);
  auto differs = [&](Value value) { return !uniformity.isUniform(value); };
  WalkResult result = kernel.walk([&](Operation *op) {
    auto load = dyn_cast<LoadOp>(op);
    bool lacks =
        load ? load.getUniform() && llvm::any_of(load.getIndices(), differs)
             : isa<BarrierOp>(op) && !uniformity.isUniform(op->getBlock());
    return lacks ? WalkResult::interrupt() : WalkResult::advance();
  });
  return result.wasInterrupted();
}

namespace {
struct MarkUniformLoadsPass
    : kernel::impl::MarkUniformLoadsPassBase<MarkUniformLoadsPass> {
  void runOnOperation() override {
    FuncOp kernel = getOperation();
    if (!lacksUniformity(kernel))
      return markAllAnalysesPreserved();
    DenseSet<Operation *> stable = findStableLoads(kernel);
    Uniformity uniformity(
        kernel, Scope::Workgroup,
        [&](AccessOpInterface load) { return stable.contains(load); });
    kernel.walk([&](LoadOp load) {
      if (stable.contains(load) && uniformity.isUniform(load.getResult()))
        load.setUniform(true);
    });
  }
};
} // namespace
