//===- LoopView.cpp - scf.for and scf.while as one ------------------------===//

#include "kernel/Analysis/LoopView.h"

using namespace mlir;
using namespace mlir::kernel;

LoopView::LoopView(Operation *op) : op(op), counted(dyn_cast<scf::ForOp>(op)) {
  if (counted) {
    after = counted.getBody();
    inits.push_back(counted.getLowerBound());
    llvm::append_range(inits, counted.getInitArgs());
  } else {
    before = &op->getRegion(0).front();
    after = &op->getRegion(1).front();
    inits = op->getOperands();
  }
  llvm::append_range(carried, (before ? before : after)->getArguments());
}
