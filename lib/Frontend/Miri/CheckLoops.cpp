//===- CheckLoops.cpp - Check loops, and make them of one node ------------===//

#include "Checker.h"

using namespace mlir;
using namespace mlir::kernel::miri;

Node *Checker::checkLoopBody(const Node *loop, function_ref<Node *()> check) {
  size_t earlierMoves = context.moves.size();
  context.loops.push_back(loop);
  Node *body = check();
  context.loops.pop_back();
  bool repeats = fallsThrough(*body);
  walk(*body, [&](const Node &node) {
    repeats = repeats || (node.is(Node::Continue) && node.loop == loop);
  });
  if (!repeats)
    return body;
  for (auto [variable, where] : llvm::drop_begin(context.moves, earlierMoves))
    if (variable->depth <= context.blocks.size())
      refuse(where,
             "'{}' is moved here, and the loop's next trip would use it after "
             "the move; copy it with '=' instead",
             variable->name);
  return body;
}

Node *Checker::checkWhile(const Statement &statement) {
  Node *loop = make(Node::Loop, types.none, statement.text);
  loop->operands.resize(4);
  auto checkTest = [&] {
    return checkCondition(*statement.operands.front(), statement.isNegated);
  };
  if (statement.kind == Statement::While && !statement.operands.empty())
    loop->operands[0] = checkTest();
  loop->operands[1] =
      checkLoopBody(loop, [&] { return checkBlock(statement.body); });
  if (statement.kind == Statement::DoWhile)
    loop->operands[2] = checkTest();
  return loop;
}

/// The bounds keep their own integer types.
Node *Checker::checkRange(const Expression &expression) {
  Node *range = make(Node::Range, types.none, expression.text);
  range->op = expression.op;
  for (const Expression *operand : expression.operands) {
    Node *bound = checkData(*operand);
    if (!bound->isInvalid() && !bound->type->is(DataType::Integer))
      bound =
          refuse(bound->text, "a range's bound must be an int, and '{}' is {}",
                 bound->text, bound->type);
    if (bound->isInvalid())
      range->type = types.invalid;
    range->operands.push_back(bound);
  }
  return range;
}

Node *Checker::checkFor(const Statement &statement,
                        function_ref<Node *()> checkBody) {
  StringRef name = statement.names.front();
  const Expression &walked = *statement.operands.front();
  auto makeBody = [&](const Node *loop, Node *value) {
    return checkLoopBody(loop, [&] {
      Nodes statements;
      Variable *variable = value->variable;
      if (!variable || variable->role != Variable::LoopName) {
        variable = makeVariable(name, value->type, Variable::LoopName);
        statements.push_back(makeLet(variable, value, name));
      }
      variable->isPlain = !isOnDevice();
      context.blocks.emplace_back();
      declare(variable);
      statements.push_back(checkBody());
      context.blocks.pop_back();
      return make(Node::Block, types.none, statement.text, statements);
    });
  };
  if (walked.isRange())
    return makeCount(name, checkRange(walked), statement.text, makeBody);

  Node *sequence =
      requireData(isOnDevice() ? checkBase(walked) : check(walked));
  if (sequence->type->isSequence())
    return makeWalk(sequence, statement.text, makeBody);
  if (sequence->type->is(DataType::String) || sequence->type->isCheckedOnly())
    refuse(walked.text, "a 'for' over {} is not supported", sequence->type);
  else if (!sequence->isInvalid())
    refuse(walked.text,
           "'for' walks a range, an array or a List, and '{}' is {}",
           walked.text, sequence->type);
  Node *broken = makeInvalid();
  makeBody(broken, broken);
  return broken;
}

Node *Checker::makeRange(Node *end) {
  Node *range = make(Node::Range, types.none, end->text,
                     {makeInteger(types.integer, 0, end->text), end});
  range->op = Operator::Range;
  return range;
}

Node *Checker::makeCount(StringRef name, Node *range, StringRef text,
                         BodyMaker makeBody) {
  Nodes statements;
  Node *start = hold(convert(range->operands[0], types.integer), statements);
  Node *end = hold(convert(range->operands[1], types.integer), statements);
  Node *one = makeInteger(types.integer, 1, text);
  Variable *counter = makeVariable(name, types.integer, Variable::LoopName);
  Node *current = makeRead(counter, name.empty() ? text : name);
  Node *value = current;

  if (range->op == Operator::RangeInclusive) {
    bool hasSuccessor = end->is(Node::Constant) &&
                        holds(types.integer, context.side, end->integer + 1);
    if (hasSuccessor) {
      end = makeBinary(Operator::Add, end, one, text);
    } else {
      // A counter cannot pass the greatest int, so count the trips instead.
      Node *zero = makeInteger(types.integer, 0, text);
      Node *trips = makeBinary(Operator::Add,
                               makeBinary(Operator::Subtract, end, start, text),
                               one, text);
      Node *isEmpty = makeBinary(Operator::Less, end, start, text);
      end = hold(
          make(Node::Conditional, types.integer, text, {isEmpty, zero, trips}),
          statements);
      value = makeBinary(Operator::Add, start, current, current->text);
      start = zero;
    }
  }

  Node *loop = make(Node::Loop, types.none, text);
  Node *step = make(Node::Assign, types.none, text,
                    {current, makeBinary(Operator::Add, current, one, text)});
  Node *test = makeBinary(Operator::Less, current, end, text);
  loop->operands = {test, makeBody(loop, value), nullptr, step};
  statements.append({makeLet(counter, start, text), loop});
  return make(Node::Block, types.none, text, statements);
}

Node *Checker::makeWalk(Node *sequence, StringRef text, BodyMaker makeBody) {
  // Both are filled in once it is known whether the body changes the sequence.
  Node *length = make(Node::Length, types.integer, text, {sequence});
  Node *element = make(Node::Element, sequence->type->getElement(),
                       sequence->text, {sequence});
  Node *loop =
      makeCount("", makeRange(length), text, [&](auto *loop, Node *index) {
        element->operands.push_back(index);
        return makeBody(loop, element);
      });
  if (sequence->is(Node::Read) &&
      (sequence->variable->isBuffer() ||
       sequence->variable->role == Variable::Shared ||
       !changes(*loop, sequence->variable)))
    return loop;
  Nodes statements;
  length->operands[0] = element->operands[0] = hold(sequence, statements);
  statements.push_back(loop);
  return make(Node::Block, types.none, text, statements);
}
