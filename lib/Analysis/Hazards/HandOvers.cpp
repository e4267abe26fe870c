//===- HandOvers.cpp - Order that the text does not show ------------------===//

#include "kernel/Analysis/Hazards/HandOvers.h"
#include "kernel/Analysis/Uniformity/Dependencies.h"
#include "kernel/Dialect/Kernel/IR/Touches.h"

using namespace mlir;
using namespace mlir::kernel;

/// An invocation that ignores an atomic's result cannot tell that another came
/// before it, so only one that is used can take a signal.
Spaces kernel::getHandedOverSpaces(FuncOp kernel) {
  if (hasOpaqueOp(kernel))
    return Spaces::Shared | Spaces::Storage | Spaces::Image;
  Spaces fenced = Spaces::None;
  bool hasSignal = false;
  kernel.walk([&](Operation *op) {
    if (auto fence = dyn_cast<FenceOp>(op))
      fenced = fenced | fence.getSpaces();
    hasSignal |= isa<AtomicOp>(op) && !op->use_empty();
  });
  return hasSignal ? fenced : Spaces::None;
}

bool kernel::mayHandOver(FuncOp kernel) {
  return getHandedOverSpaces(kernel) != Spaces::None;
}

/// Whether `atomic` swaps what it last saw, and asks only if it succeeded. That
/// ends once the others hold still, so it waits for nobody.
static bool isRetry(AtomicOp atomic, scf::WhileOp loop) {
  if (atomic.getKind() != AtomicKind::CompareExchange)
    return false;
  Value expected = atomic.getValues()[0];
  return !loop.isDefinedOutsideOfLoop(expected) &&
         !expected.getDefiningOp<arith::ConstantOp>() &&
         llvm::all_of(atomic->getUsers(), [&](Operation *user) {
           return !isa<arith::CmpIOp>(user) ||
                  llvm::is_contained(user->getOperands(), expected);
         });
}

/// The atomics in loops whose results may decide when a loop ends.
static SmallVector<AtomicOp> findWaits(FuncOp kernel) {
  SmallVector<AtomicOp> waits;
  kernel.walk([&](AtomicOp atomic) {
    auto loop = atomic->getParentOfType<scf::WhileOp>();
    if (loop && !atomic.use_empty() && !isRetry(atomic, loop))
      waits.push_back(atomic);
  });
  if (waits.empty())
    return waits;
  Dependencies ofEnds(kernel);
  kernel.walk([&](scf::ConditionOp end) { ofEnds.add(end.getCondition()); });
  llvm::erase_if(waits, [&](AtomicOp atomic) {
    return !ofEnds.contains(atomic.getResult());
  });
  return waits;
}

/// A wait may last up to the last atomic that writes its memory. Within one op
/// of the body no order is assumed, since that may be a loop.
Waits::Waits(FuncOp kernel) : body(&kernel.front()) {
  if (hasOpaqueOp(kernel)) {
    for (Operation &op : *body)
      spanned[&op] = true;
    return;
  }
  DenseSet<Value> memories;
  for (AtomicOp wait : findWaits(kernel)) {
    Value memory = getMemory(wait.getRoot());
    if (!memories.insert(memory).second)
      continue;
    Operation *first = body->findAncestorOpInBlock(*wait), *last = nullptr;
    kernel.walk([&](AtomicOp signal) {
      Operation *top = body->findAncestorOpInBlock(*signal);
      if (signal.writes() && getMemory(signal.getRoot()) == memory &&
          !top->isBeforeInBlock(first))
        last = top;
    });
    if (!last)
      continue;
    for (Operation &op :
         llvm::make_range(first->getIterator(), ++last->getIterator()))
      spanned[&op] |= &op != first;
  }
}

bool Waits::mayBlock(Operation *op) const {
  Operation *top = body->findAncestorOpInBlock(*op);
  return top == op ? spanned.lookup(top) : spanned.contains(top);
}
