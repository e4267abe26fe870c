//===- Speculation.cpp - Compute what an edge test would skip -------------===//
//
// Neighbours at an edge disagree on its test, and so would share nothing under
// it. An op may run where it would not have if:
//
//  1. It has no effect, so it reads only memory that nothing writes.
//  2. It is total, as arithmetic is here, and as a read is with its check.
//  3. It ends, as a counted loop does. Its caller must know that the loop is
//     no longer than those that others run.
//
//===----------------------------------------------------------------------===//

#include "Speculation.h"
#include "kernel/Dialect/Kernel/Utils/Branches.h"
#include "kernel/Dialect/Kernel/Utils/CodeSize.h"

using namespace mlir;
using namespace mlir::kernel;

bool kernel::isFreeOfData(Value value) {
  SetVector<Value> values;
  values.insert(value);
  for (size_t next = 0; next < values.size(); ++next) {
    Operation *op = values[next].getDefiningOp();
    if (auto load = dyn_cast_if_present<LoadOp>(op)) {
      if (load.getRoot().getType().getSpace() != Space::Uniform)
        return false;
      values.insert_range(load.getIndices());
    } else if (op && !isa<LengthOp>(op)) {
      if (op->getNumRegions() != 0 || !isMemoryEffectFree(op))
        return false;
      values.insert_range(op->getOperands());
    }
  }
  return true;
}

void kernel::recheckLoads(Operation *op) {
  op->walk([](Operation *inner) {
    if (auto load = dyn_cast<WideLoadOp>(inner))
      load.setInBounds(false);
    else if (auto access = dyn_cast<AccessOpInterface>(inner);
             access && isMemoryEffectFree(inner) &&
             !access.getIndices().empty())
      access.setInBounds(false);
  });
}

static bool maySpeculate(Operation &op, Speculated what) {
  auto stays = [&](Operation *inner) {
    if (isa<LoopLikeOpInterface>(inner))
      return what < Speculated::Loops || !isa<scf::ForOp>(inner);
    auto access = dyn_cast<AccessOpInterface>(inner);
    return what < Speculated::Reads && access &&
           access.getSpace() != Space::Uniform;
  };
  return isMemoryEffectFree(&op) && !holdsOp<Operation *>(&op, stays);
}

void kernel::speculate(scf::IfOp branch, Speculated what) {
  for (Region &arm : branch->getRegions())
    for (Operation &op : llvm::make_early_inc_range(arm.getOps())) {
      if (isa<scf::YieldOp>(op) || !maySpeculate(op, what))
        continue;
      if (llvm::any_of(getUsedValues(&op), [&](Value input) {
            return input.getParentRegion() == &arm;
          }))
        continue;
      recheckLoads(&op);
      op.moveBefore(branch);
    }
}

scf::IfOp kernel::guardByPresence(FuncOp kernel, Operation *first,
                                  ArrayRef<int32_t> merge) {
  ImplicitLocOpBuilder builder(kernel.getLoc(), first);
  Value test = arith::ConstantOp::create(builder, builder.getBoolAttr(true));
  for (unsigned axis : llvm::seq(merge.size())) {
    if (merge[axis] == 1)
      continue;
    Value id = IdOp::create(builder, IdKind::Workgroup, axis);
    Value count = IdOp::create(builder, IdKind::WorkgroupCount, axis);
    test = builder.createOrFold<arith::AndIOp>(
        arith::CmpIOp::create(builder, arith::CmpIPredicate::ult, id, count),
        test);
  }
  auto branch = scf::IfOp::create(builder, test);
  Block &body = kernel.front();
  branch.thenBlock()->getOperations().splice(
      branch.thenBlock()->begin(), body.getOperations(), first->getIterator(),
      body.back().getIterator());
  return branch;
}
