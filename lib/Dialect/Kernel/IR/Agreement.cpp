//===- Agreement.cpp - Who gets the same from an op -----------------------===//

#include "kernel/Dialect/Kernel/IR/Agreement.h"
#include "kernel/Dialect/Kernel/IR/Touches.h"

using namespace mlir;
using namespace mlir::kernel;

/// Having no effect is not enough: `gpu.lane_id` and `gpu.shuffle` have none.
static bool isArithmetic(Operation *op) {
  return op->hasTrait<OpTrait::ConstantLike>() ||
         (op->hasTrait<OpTrait::Elementwise>() && isMemoryEffectFree(op));
}

bool kernel::isUniformIn(Operation *op, Scope scope) {
  auto described = dyn_cast<UniformityOpInterface>(op);
  return described ? described.isUniformIn(scope) : isArithmetic(op);
}

static bool isUnknown(Operation *op) {
  if (isOpaque(op) || !llvm::all_of(op->getResultTypes(), [](Type type) {
        return isLegalValue(type) || isa<RefType>(type);
      }))
    return true;
  return op->getNumResults() != 0 && op->getNumRegions() == 0 &&
         !isUniformIn(op, Scope::Device) &&
         !isa<IdOp, FragCoordOp, FragmentExtractOp, UnmodelledOp,
              AccessOpInterface, SyncOpInterface>(op);
}

bool kernel::hasUnknownOp(FuncOp kernel) {
  WalkResult result = kernel.getBody().walk([](Operation *op) {
    return isUnknown(op) ? WalkResult::interrupt() : WalkResult::advance();
  });
  return result.wasInterrupted();
}
