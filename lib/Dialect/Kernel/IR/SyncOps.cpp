//===- SyncOps.cpp - Barriers, fences and subgroups -----------------------===//

#include "kernel/Dialect/Kernel/IR/KernelOps.h"

using namespace mlir;
using namespace mlir::kernel;

LogicalResult BarrierOp::verify() {
  if (getScope() == Scope::Device)
    return emitOpError("cannot wait for the whole device");
  return success();
}

LogicalResult FenceOp::verify() {
  if (getSpaces() == Spaces::None)
    return emitOpError("must order some memory");
  if (getScope() == Scope::Subgroup)
    return emitOpError("needs the workgroup or the device scope");
  return success();
}

LogicalResult CombineOp::verify() {
  if (getType().isInteger(1) &&
      (getRange() != LaneRange::All ||
       !llvm::is_contained({Combiner::And, Combiner::Or}, getCombiner())))
    return emitOpError("of bools takes 'all and' or 'all or'");
  if (isa<FloatType>(getType()) &&
      !llvm::is_contained(
          {Combiner::Add, Combiner::Mul, Combiner::MinS, Combiner::MaxS},
          getCombiner()))
    return emitOpError("of floats takes 'add', 'mul', 'mins' or 'maxs'");
  if (getCluster() && (getRange() != LaneRange::All || getType().isInteger(1) ||
                       !llvm::isPowerOf2_32(*getCluster())))
    return emitOpError(
        "has a cluster only for 'all' of numbers, and it is a power of two");
  return success();
}
