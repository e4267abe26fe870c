//===- Dependencies.cpp - What may have a say in a value ------------------===//

#include "kernel/Analysis/Uniformity/Dependencies.h"
#include "kernel/Dialect/Kernel/IR/Touches.h"

using namespace mlir;
using namespace mlir::kernel;

Dependencies::Dependencies(FuncOp kernel)
    : kernel(kernel), holdsAll(hasOpaqueOp(kernel)) {
  kernel.walk([&](RegionBranchOpInterface op) {
    // This replaces what the mapping holds, so each op needs its own.
    RegionBranchInverseSuccessorMapping own;
    op.getSuccessorInputOperandMapping(own);
    forwarded.insert_range(own);
  });
}

/// Those of `op` and of all around it.
void Dependencies::noteTests(Operation *op) {
  for (; !isa<FuncOp>(op) && testsNoted.insert(op).second;
       op = op->getParentOp()) {
    if (auto branch = dyn_cast<scf::IfOp>(op))
      values.insert(branch.getCondition());
    else if (auto loop = dyn_cast<scf::WhileOp>(op))
      values.insert(loop.getConditionOp().getCondition());
    else if (isa<scf::ForOp>(op))
      values.insert_range(op->getOperands().take_front(3));
  }
}

void Dependencies::noteInputs(Operation *op) {
  values.insert_range(op->getOperands());
  noteTests(op->getParentOp());
}

void Dependencies::noteSources(Value value) {
  Operation *op = value.getDefiningOp();
  if (isa<RefType>(value.getType())) {
    for (Value parameter : kernel.getArguments())
      if (getMemory(parameter) == getMemory(value))
        values.insert(parameter);
    for (Operation *user : value.getUsers())
      if (auto access = dyn_cast<AccessOpInterface>(user);
          access && access.writes())
        noteInputs(user);
  } else if (op && op->getNumRegions() == 0) {
    // No write changes a length.
    if (!isa<LengthOp>(op))
      values.insert_range(op->getOperands());
  } else {
    noteTests(op ? op : value.getParentBlock()->getParentOp());
    for (OpOperand *source : forwarded.lookup(value))
      values.insert(source->get());
  }
}

void Dependencies::close() {
  while (!holdsAll && next < values.size())
    noteSources(values[next++]);
}

void Dependencies::add(Value value) {
  values.insert(value);
  close();
}

void Dependencies::add(Operation *op) {
  noteInputs(op);
  close();
}
