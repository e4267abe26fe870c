//===- GroupExits.cpp - Keep long rows of exits shallow -------------------===//
//
// A scope that nothing exits changes no order. It does hide what it defines, so
// a memory that is used after it is declared before it, and a value goes
// through a variable.
//
//===----------------------------------------------------------------------===//

#include "GroupExits.h"

using namespace mlir;
using namespace mlir::kernel;

/// Analyses know less of a value that has left a group, so a short row stays.
constexpr size_t longestRow = 64, exitsInGroup = 24;

/// For each block, its ops that may leave it early, in order.
static llvm::MapVector<Block *, SmallVector<Operation *>>
findRows(FuncOp kernel) {
  llvm::MapVector<Block *, SmallVector<Operation *>> rows;
  kernel.walk([&](ExitOp exit) {
    Operation *target = exit.getLabel().getParentBlock()->getParentOp();
    for (Operation *op = exit; op != target; op = op->getParentOp())
      if (auto &row = rows[op->getBlock()]; row.empty() || row.back() != op)
        row.push_back(op);
  });
  return rows;
}

static void passOn(Value value, ScopeOp scope,
                   function_ref<bool(OpOperand &)> isOutside) {
  Operation *op = value.getDefiningOp();
  if (op->getNumOperands() == 0 && op->getNumRegions() == 0)
    return op->moveBefore(scope);
  ImplicitLocOpBuilder builder(value.getLoc(), scope);
  Value variable = VariableOp::create(builder, "", value.getType());
  builder.setInsertionPointAfter(scope);
  value.replaceUsesWithIf(LoadOp::create(builder, variable, ValueRange()),
                          isOutside);
  builder.setInsertionPointAfter(op);
  StoreOp::create(builder, value, variable, ValueRange());
}

/// Puts the ops from `first` to `last` in a scope.
static Operation *group(Operation *first, Operation *last) {
  OpBuilder builder(first);
  auto scope = ScopeOp::create(builder, first->getLoc());
  Block *body = scope.getBody();
  body->getOperations().splice(body->end(), first->getBlock()->getOperations(),
                               first->getIterator(), ++last->getIterator());
  auto isOutside = [&](OpOperand &use) {
    return !scope->isAncestor(use.getOwner());
  };
  for (Operation *op : llvm::to_vector(llvm::make_pointer_range(*body)))
    for (Value result : op->getResults())
      if (llvm::any_of(result.getUses(), isOutside))
        passOn(result, scope, isOutside);
  return scope;
}

void kernel::groupExits(FuncOp kernel) {
  for (auto &[block, row] : findRows(kernel))
    while (row.size() > longestRow) {
      SmallVector<Operation *> groups;
      for (size_t first = 0; first < row.size(); first += exitsInGroup)
        groups.push_back(group(
            row[first], row[std::min(first + exitsInGroup, row.size()) - 1]));
      row = std::move(groups);
    }
}
