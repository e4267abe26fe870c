//===- Emitter.cpp - Emit expressions and control flow --------------------===//

#include "Emitter.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::miri;

Value Emitter::emit(const Node &node) {
  bool isSimple = node.type->isSimple();
  if (isSimple && module.getBudget().isSpent())
    return at(node).createConstant(node.type, 0, 0);
  switch (node.kind) {
  case Node::Constant:
  case Node::Zero:
    return isSimple
               ? at(node).createConstant(node.type, node.integer, node.decimal)
               : emitForSide(node);
  case Node::Read:
  case Node::Element:
  case Node::Field:
    return load(emitPlace(node));
  case Node::Current:
    return load(*assigned);
  case Node::Length:
    if (!node[0].type->is(DataType::Array))
      return emitForSide(node);
    if (!node[0].is(Node::Read))
      emit(node[0]);
    return at(node).createConstant(node.type, node[0].type->length, 0);
  case Node::Compose:
    return isSimple ? at(node).compose(node.type, emitOperands(node))
                    : emitForSide(node);
  case Node::Convert:
    return isSimple ? at(node).convert(emitTyped(node[0]), node.type)
                    : emit(node[0]);
  case Node::Unary:
    return at(node).createUnary(node.op, emitTyped(node[0]));
  case Node::Binary: {
    if (!node[0].type->isSimple())
      return emitForSide(node);
    Typed left = emitTyped(node[0]), right = emitTyped(node[1]);
    return isComparison(node.op) ? at(node).compare(node.op, left, right)
                                 : at(node).createBinary(node.op, left, right);
  }
  case Node::Math:
    return at(node).createMath(node.math, node.type, emitOperands(node));
  case Node::Conditional:
    return emitConditional(node);
  case Node::Block:
    return emitBlock(node);
  case Node::Assign: {
    Place place = emitPlace(node[0]);
    llvm::SaveAndRestore<const Place *> inAssignment(assigned, &place);
    store(place, node);
    return {};
  }
  case Node::Loop:
    emitLoop(node);
    return {};
  case Node::Break:
  case Node::Continue:
    emitExit((node.is(Node::Break) ? loopEnds : tripEnds)[node.loop],
             locate(node));
    return {};
  case Node::Return:
    emitReturn(node);
    return {};
  default:
    return emitForSide(node);
  }
}

SmallVector<Value> Emitter::emitOperands(const Node &node) {
  SmallVector<Value> values;
  for (const Node *operand : node.operands)
    values.push_back(emit(*operand));
  return values;
}

Emitter::Place Emitter::emitPlace(const Node &node) {
  if (node.is(Node::Read))
    return {&node, node.variable, variables.lookup(node.variable)};
  if (!node.is(Node::Element) && !node.is(Node::Field))
    return {&node, nullptr, emit(node)};
  Place place = emitPlace(node[0]);
  place.node = &node;
  place.steps.push_back(
      {&node, node.is(Node::Element) ? emit(node[1]) : Value()});
  return place;
}

//===----------------------------------------------------------------------===//
// Blocks and branches
//===----------------------------------------------------------------------===//

void Emitter::endLifetimes(size_t count, Location location) {
  releaseDownTo(count, location);
  owned.truncate(count);
}

void Emitter::emitStatement(const Node &node) {
  if (node.is(Node::Let))
    return declare(*node.variable, node[0]);
  if (module.getBudget().isSpent())
    return;
  size_t outer = owned.size();
  if (Value unused = emitIsolated(node))
    own(unused);
  endLifetimes(outer, locate(node));
}

Value Emitter::emitBlock(const Node &node) {
  size_t outer = owned.size();
  bool givesValue = node.type->isData();
  for (const Node *statement : ArrayRef(node.operands).drop_back(givesValue))
    emitStatement(*statement);
  Value value = givesValue ? emitIsolated(*node.operands.back()) : Value();
  endLifetimes(outer, locate(node));
  return value ? own(value) : value;
}

Value Emitter::emitConditional(const Node &node) {
  Location location = locate(node);
  bool givesValue = node.type->isData();
  Value condition = emitIsolated(node[0]);
  auto branch = scf::IfOp::create(builder, location,
                                  givesValue ? TypeRange(getType(node.type))
                                             : TypeRange(),
                                  condition, /*addThenBlock=*/true,
                                  /*addElseBlock=*/node.operands.size() > 2);
  for (auto [region, arm] :
       llvm::zip(branch->getRegions(), llvm::drop_begin(node.operands))) {
    OpBuilder::InsertionGuard guard(builder);
    builder.setInsertionPointToStart(&region.front());
    SmallVector<Value, 1> values;
    if (givesValue)
      values.push_back(emitIsolated(*arm));
    else
      emitStatement(*arm);
    scf::YieldOp::create(builder, location, values);
  }
  return givesValue ? own(branch.getResult(0)) : Value();
}

//===----------------------------------------------------------------------===//
// Loops and exits
//===----------------------------------------------------------------------===//

/// Leaves no scope behind unless something exits it.
void Emitter::emitScope(Location location,
                        function_ref<void(Target)> emitInside) {
  auto scope = ScopeOp::create(builder, location);
  builder.setInsertionPointToStart(scope.getBody());
  emitInside({scope.getLabel(), owned.size()});
  builder.setInsertionPointAfter(scope);
  Block &body = *scope.getBody();
  if (auto last =
          dyn_cast_if_present<ExitOp>(body.empty() ? nullptr : &body.back());
      last && last.getLabel() == scope.getLabel())
    last.erase();
  if (!scope.getLabel().use_empty())
    return;
  scope->getBlock()->getOperations().splice(scope->getIterator(),
                                            body.getOperations());
  scope.erase();
}

void Emitter::emitExit(Target target, Location location) {
  releaseDownTo(target.ownedCount, location);
  ExitOp::create(builder, location, target.label);
}

void Emitter::emitLoopTest(const Node &loop, const Node &test) {
  Location location = locate(loop);
  Value ends =
      at(loop).createUnary(Operator::Not, {emitIsolated(test), test.type});
  auto branch = scf::IfOp::create(builder, location, ends);
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPointToStart(branch.thenBlock());
  emitExit(loopEnds[&loop], location);
}

void Emitter::emitLoop(const Node &node) {
  Location location = locate(node);
  emitScope(location, [&](Target end) {
    loopEnds[&node] = end;
    builder.setInsertionPointToStart(
        LoopOp::create(builder, location).getBody());
    if (node.operands[0])
      emitLoopTest(node, node[0]);
    emitScope(location, [&](Target next) {
      tripEnds[&node] = next;
      emitStatement(node[1]);
    });
    if (node.operands[2])
      emitLoopTest(node, node[2]);
    if (node.operands[3])
      emitStatement(node[3]);
  });
}

void Emitter::emitReturn(const Node &node) {
  if (!node.operands.empty())
    store({&node, &result, variables.lookup(&result)}, node);
  emitExit(functionEnd, locate(node));
}

Value Emitter::emitBody(const Function &function) {
  // Most functions are one expression, and need no variable for its value.
  const Node &body = *function.body;
  bool givesValue = function.result->isData();
  unsigned returnCount = 0;
  walk(body, [&](const Node &node) { returnCount += node.is(Node::Return); });
  if (givesValue && returnCount == 1 && body[0].is(Node::Return))
    return emitIsolated(body[0][0]);

  Node absent = {Node::Invalid, function.result, function.name};
  if (givesValue) {
    result = {"result", function.result, Variable::Var};
    declare(result, absent);
  }
  emitScope(locate(absent), [&](Target end) {
    functionEnd = end;
    emitStatement(body);
  });
  return givesValue ? load({&absent, &result, variables.lookup(&result)})
                    : Value();
}
