//===- StoreZeros.cpp - Clear shared memory by hand -----------------------===//

#include "kernel/Dialect/Kernel/Utils/Clearing.h"
#include "kernel/Transforms/Passes.h"

namespace mlir::kernel {
#define GEN_PASS_DEF_STOREZEROSPASS
#include "kernel/Transforms/Passes.h.inc"
} // namespace mlir::kernel

using namespace mlir;
using namespace mlir::kernel;

namespace {
struct StoreZerosPass : kernel::impl::StoreZerosPassBase<StoreZerosPass> {
  void runOnOperation() override {
    FuncOp kernel = getOperation();
    auto builder =
        ImplicitLocOpBuilder::atBlockBegin(kernel.getLoc(), &kernel.front());
    auto zeroed =
        llvm::filter_to_vector(kernel.getOps<SharedOp>(), [](SharedOp shared) {
          return !shared.getUninitialized();
        });
    for (SharedOp shared : zeroed) {
      auto moved = cast<SharedOp>(builder.clone(*shared));
      moved.setUninitialized(true);
      shared.replaceAllUsesWith(moved.getResult());
      createClearingLoops(builder, moved,
                          IdOp::create(builder, IdKind::LocalIndex),
                          kernel.getInvocationCount());
    }
    if (!zeroed.empty())
      BarrierOp::create(builder);
    for (SharedOp shared : zeroed)
      shared.erase();
  }
};
} // namespace
