//===- Reshaping.cpp - Passes that deal a kernel's work anew --------------===//

#include "Reshaping.h"
#include "kernel/Analysis/Hazards/HandOvers.h"
#include "kernel/Dialect/Kernel/IR/Agreement.h"
#include "kernel/Dialect/Kernel/IR/DataLayout.h"
#include "kernel/Dialect/Kernel/Utils/CodeSize.h"
#include "kernel/Dialect/Kernel/Utils/Ids.h"
#include "kernel/Explain/Remarks.h"

using namespace mlir;
using namespace mlir::kernel;

static bool mayWaitForOthers(FuncOp kernel) {
  auto spins = [](AtomicOp atomic) {
    return !atomic.use_empty() && atomic->getParentOfType<scf::WhileOp>();
  };
  return holdsOp<AtomicOp>(kernel, spins) || mayHandOver(kernel);
}

StringRef kernel::findObstacleToReshaping(FuncOp kernel) {
  if (kernel.getStage() != Stage::Compute || !isTunable(kernel))
    return "it must stay as it was written";
  if (hasUnknownOp(kernel))
    return "one of its ops does not say what it depends on";
  if (!Bindings(kernel).hasRoomForGrid())
    return "its push constants leave no room for the grid's";
  if (!OutputLayout(kernel).empty())
    return "it prints";
  return mayWaitForOthers(kernel) ? "its workgroups may wait on each other"
                                  : "";
}

void kernel::markMerged(FuncOp kernel, ArrayRef<int32_t> merge,
                        uint64_t leastWorkgroups) {
  kernel.setMerge(merge);
  if (leastWorkgroups > kernel.getLeastWorkgroups().value_or(0))
    kernel.setLeastWorkgroups(leastWorkgroups);
  kernel.setGridConstants(true);
  kernel.removeLaunchesAttr();
}

void kernel::remarkOnBarriers(FuncOp kernel, StringRef reason) {
  kernel.walk(
      [&](BarrierOp barrier) { remarkOnBarrier(barrier, "removed", reason); });
}

OwningOpRef<FuncOp> kernel::createSource(FuncOp kernel) {
  OwningOpRef<FuncOp> source = kernel.clone();
  expandGlobalIds(*source);
  hoistIds(*source);
  return source;
}

OwningOpRef<FuncOp> kernel::createTarget(FuncOp kernel, int32_t invocations) {
  OwningOpRef<FuncOp> target = kernel.cloneWithoutRegions();
  OpBuilder builder(kernel.getContext());
  builder.createBlock(
      &target->getBody(), {}, kernel.getArgumentTypes(),
      llvm::map_to_vector(kernel.getArguments(),
                          [](Value each) { return each.getLoc(); }));
  builder.clone(kernel.front().back());
  target->setWorkgroupSize({invocations, 1, 1});
  target->removeLaunchesAttr();
  return target;
}

void kernel::replaceKernel(FuncOp kernel, FuncOp target) {
  kernel.getBody().takeBody(target.getBody());
  kernel->copyProperties(target->getPropertiesStorage());
  kernel->setDiscardableAttrs(target->getDiscardableAttrDictionary());
}
