//===- Subgroups.cpp - Which kernels use subgroups ------------------------===//

#include "kernel/Dialect/Kernel/IR/Subgroups.h"

using namespace mlir;
using namespace mlir::kernel;

bool kernel::isSubgroupOp(Operation *op) {
  if (auto id = dyn_cast<IdOp>(op))
    return llvm::is_contained({IdKind::Lane, IdKind::Subgroup,
                               IdKind::SubgroupSize, IdKind::SubgroupCount},
                              id.getKind());
  auto sync = dyn_cast<SyncOpInterface>(op);
  return sync ? sync.getScope() == Scope::Subgroup
              : isa<TileOpInterface, FragmentLengthOp>(op);
}

bool kernel::usesSubgroups(FuncOp kernel) {
  WalkResult result = kernel.walk([](Operation *op) {
    return isSubgroupOp(op) ? WalkResult::interrupt() : WalkResult::advance();
  });
  return result.wasInterrupted();
}

unsigned kernel::chooseSubgroupSize(FuncOp kernel, unsigned size) {
  TargetAttr target = getTarget(kernel);
  return target && size != 0 ? target.getSubgroupSize() : size;
}

bool kernel::canAssumeSubgroups(FuncOp kernel, unsigned size) {
  auto assumed = kernel->getAttrOfType<IntegerAttr>(subgroupSizeAttrName);
  return kernel.getStage() == Stage::Compute && llvm::isPowerOf2_32(size) &&
         kernel.getInvocationCount() % size == 0 &&
         (!assumed || assumed.getValue() == size);
}

void kernel::assumeSubgroups(FuncOp kernel, unsigned size) {
  kernel->setAttr(subgroupSizeAttrName,
                  Builder(kernel).getI32IntegerAttr(size));
}
