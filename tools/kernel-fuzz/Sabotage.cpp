//===- Sabotage.cpp - An unsound pass, to test the tester -----------------===//

#include "Judge.h"
#include "mlir/Pass/Pass.h"

using namespace mlir;
using namespace mlir::kernel;

namespace {
/// Makes a likely mistake: it overlooks the hazards of a loop's back edge.
struct SabotagePass : PassWrapper<SabotagePass, OperationPass<FuncOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(SabotagePass)

  StringRef getArgument() const override { return "sabotage"; }

  void runOnOperation() override {
    getOperation().walk([](BarrierOp barrier) {
      if (barrier->getParentOfType<LoopLikeOpInterface>() &&
          llvm::all_of(
              llvm::make_range(std::next(barrier->getIterator()),
                               barrier->getBlock()->end()),
              [](Operation &later) { return isMemoryEffectFree(&later); }))
        barrier.erase();
    });
  }
};
} // namespace

void kernelfuzz::registerSabotage() { PassRegistration<SabotagePass>(); }
