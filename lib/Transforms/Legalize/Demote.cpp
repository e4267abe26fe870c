//===- Demote.cpp - Carry values in variables, not regions ----------------===//

#include "Demote.h"
#include "kernel/Dialect/Kernel/IR/KernelOps.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::kernel;

namespace {

/// A variable for each of some values.
class Variables {
public:
  Variables(OpBuilder &builder, Location location, TypeRange types)
      : builder(builder), location(location) {
    for (Type type : types)
      roots.push_back(VariableOp::create(builder, location, "", type));
  }

  void store(ValueRange values) {
    for (auto [value, root] : llvm::zip_equal(values, roots))
      StoreOp::create(builder, location, value, root, ValueRange());
  }

  void loadInPlaceOf(ValueRange values) {
    for (auto [value, root] : llvm::zip_equal(values, roots))
      Value(value).replaceAllUsesWith(
          LoadOp::create(builder, location, root, ValueRange()));
  }

  /// Stores what `block` yields, and leaves it yielding nothing.
  void catchYield(Block &block) {
    builder.setInsertionPoint(block.getTerminator());
    store(block.getTerminator()->getOperands());
    block.getTerminator()->setOperands({});
  }

private:
  OpBuilder &builder;
  Location location;
  SmallVector<Value> roots;
};

} // namespace

static void demote(OpBuilder &builder, scf::IfOp op) {
  if (op.getNumResults() == 0)
    return;
  Variables results(builder, op.getLoc(), op.getResultTypes());
  auto bare = scf::IfOp::create(builder, op.getLoc(), TypeRange(),
                                op.getCondition(), false, false);
  results.loadInPlaceOf(op.getResults());
  for (auto [to, from] : llvm::zip(bare->getRegions(), op->getRegions())) {
    to.takeBody(from);
    results.catchYield(to.front());
  }
  op.erase();
}

static void demote(OpBuilder &builder, scf::ForOp op) {
  if (op.getNumResults() == 0)
    return;
  Variables carried(builder, op.getLoc(), op.getResultTypes());
  carried.store(op.getInitArgs());
  auto bare = scf::ForOp::create(builder, op.getLoc(), op.getLowerBound(),
                                 op.getUpperBound(), op.getStep(), {}, nullptr,
                                 op.getUnsignedCmp());
  carried.loadInPlaceOf(op.getResults());
  bare.getRegion().takeBody(op.getRegion());
  Block *body = bare.getBody();
  builder.setInsertionPointToStart(body);
  carried.loadInPlaceOf(body->getArguments().drop_front());
  carried.catchYield(*body);
  body->eraseArguments(1, op.getNumResults());
  op.erase();
}

/// Moves all but the terminator of `from` to the end of `to`.
static void appendBody(Block *to, Block *from) {
  to->getOperations().splice(to->end(), from->getOperations(), from->begin(),
                             std::prev(from->end()));
}

static void demote(OpBuilder &builder, scf::WhileOp op) {
  Location location = op.getLoc();
  scf::ConditionOp test = op.getConditionOp();
  Variables carried(builder, location, op.getInits().getTypes());
  Variables results(builder, location, op.getResultTypes());
  carried.store(op.getInits());
  auto scope = ScopeOp::create(builder, location);
  results.loadInPlaceOf(op.getResults());

  builder.setInsertionPointToStart(scope.getBody());
  Block *body = LoopOp::create(builder, location).getBody();
  builder.setInsertionPointToEnd(body);
  carried.loadInPlaceOf(op.getBeforeArguments());
  appendBody(body, op.getBeforeBody());
  results.store(test.getArgs());
  auto branch = scf::IfOp::create(builder, location, test.getCondition(),
                                  /*withElseRegion=*/true);
  OpBuilder leave = branch.getElseBodyBuilder();
  ExitOp::create(leave, location, scope.getLabel());
  for (auto [argument, value] :
       llvm::zip_equal(op.getAfterArguments(), test.getArgs()))
    argument.replaceAllUsesWith(value);
  appendBody(body, op.getAfterBody());
  carried.store(op.getYieldOp().getOperands());
  op.erase();
}

void kernel::demoteToVariables(Operation *op) {
  OpBuilder builder(op);
  TypeSwitch<Operation *>(op).Case<scf::IfOp, scf::ForOp, scf::WhileOp>(
      [&](auto typed) { demote(builder, typed); });
}
