//===- Branches.cpp - Take values and ops out of branches -----------------===//

#include "kernel/Dialect/Kernel/Utils/Branches.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;
using namespace mlir::kernel;

SetVector<Value> kernel::getUsedValues(Operation *op) {
  SetVector<Value> used(llvm::from_range, op->getOperands());
  getUsedValuesDefinedAbove(op->getRegions(), used);
  return used;
}

/// Replaces `branch` by one that also yields `values`, which one of its arms
/// defines, and gives those results.
static ValueRange addResults(scf::IfOp &branch, Region *arm,
                             ValueRange values) {
  ImplicitLocOpBuilder builder(branch.getLoc(), branch);
  SmallVector<Type> types(branch.getResultTypes());
  llvm::append_range(types, values.getTypes());
  auto zeros = llvm::map_to_vector(values.getTypes(), [&](Type type) {
    return createZero(builder, branch.getLoc(), type);
  });
  auto wider =
      scf::IfOp::create(builder, types, branch.getCondition(), false, false);
  for (auto [region, former] :
       llvm::zip_equal(wider->getRegions(), branch->getRegions())) {
    region.takeBody(former);
    scf::IfOp::ensureTerminator(region, builder, branch.getLoc());
    cast<scf::YieldOp>(region.front().back())
        .getResultsMutable()
        .append(&former == arm ? values : ValueRange(zeros));
  }
  branch.replaceAllUsesWith(wider.getResults().drop_back(values.size()));
  branch.erase();
  branch = wider;
  return wider.getResults().take_back(values.size());
}

Value kernel::exportFromBranches(Value value, Block *outer) {
  while (!value.getParentRegion()->isAncestor(outer->getParent())) {
    auto branch = cast<scf::IfOp>(value.getParentRegion()->getParentOp());
    value = addResults(branch, value.getParentRegion(), value).front();
  }
  return value;
}

scf::IfOp kernel::splitBranchBefore(Operation *op) {
  auto first = cast<scf::IfOp>(op->getParentOp());
  for (auto variable : llvm::to_vector(op->getBlock()->getOps<VariableOp>()))
    variable->moveBefore(first);
  ImplicitLocOpBuilder builder(first.getLoc(), first->getBlock(),
                               std::next(first->getIterator()));
  auto second = scf::IfOp::create(builder, first.getResultTypes(),
                                  first.getCondition(), true, true);
  first.replaceAllUsesWith(second);

  // The second takes each arm's yield, and every op from `op` on.
  unsigned side = op->getParentRegion()->getRegionNumber();
  scf::IfOp::ensureTerminator(first.getElseRegion(), builder, first.getLoc());
  for (unsigned arm : {0, 1}) {
    Block &from = first->getRegion(arm).front();
    Operation *start = arm == side  ? op
                       : arm > side ? &from.front()
                                    : &from.back();
    Block &into = second->getRegion(arm).front();
    into.getOperations().splice(into.end(), from.getOperations(),
                                start->getIterator(), from.end());
  }
  builder.setInsertionPoint(first);
  auto bare = scf::IfOp::create(builder, TypeRange(), first.getCondition(),
                                false, false);
  for (unsigned arm : {0, 1}) {
    bare->getRegion(arm).takeBody(first->getRegion(arm));
    scf::IfOp::ensureTerminator(bare->getRegion(arm), builder, first.getLoc());
  }
  first.erase();

  for (unsigned arm : {0, 1}) {
    SmallVector<Value> passed;
    for (Operation &earlier : bare->getRegion(arm).front())
      for (Value result : earlier.getResults())
        if (llvm::any_of(result.getUsers(), [&](Operation *user) {
              return second->isAncestor(user);
            }))
          passed.push_back(result);
    ValueRange results = addResults(bare, &bare->getRegion(arm), passed);
    for (auto [value, result] : llvm::zip_equal(passed, results))
      value.replaceUsesWithIf(result, [&](OpOperand &use) {
        return second->isAncestor(use.getOwner());
      });
  }
  return second;
}
