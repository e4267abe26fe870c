//===- CheckMethods.cpp - Check calls of methods --------------------------===//

#include "Checker.h"

using namespace mlir;
using namespace mlir::kernel::miri;

static bool isResidentOnHost(const Node &node, Side side) {
  return side == Side::Host && node.is(Node::Read) && node.variable->isResident;
}

Node *Checker::checkMethodCall(const Expression &call) {
  const Expression &member = *call.operands.front();
  const Expression &baseSyntax = *member.operands.front();
  StringRef name = member.name;
  if (name == "barrier" && namesKernelContext(baseSyntax))
    return hasArgumentCount(call, 0)
               ? make(Node::Barrier, types.none, call.text)
               : makeInvalid();
  if (name == "shuffle_down" && namesWarp(baseSyntax))
    return checkShuffle(call);
  if (namesKernelContext(baseSyntax) || namesWarp(baseSyntax))
    return check(member)->isInvalid()
               ? makeInvalid()
               : refuse(call.text, "'{}' is not a function", member.text);

  Node *base = checkBase(baseSyntax);
  if (base->is(Node::Bind) && name == "launch")
    return checkLaunch(call, base);
  if (name == "launch" && !base->isInvalid() && !base->type->record)
    return refuse(call.text,
                  "'.launch' applies to the call of a 'gpu fn', and '{}' is "
                  "not a kernel",
                  base->text);
  base = requireData(base);
  if (base->isInvalid())
    return base;
  TypeRef type = base->type;
  if (isResidentOnHost(*base, context.side) &&
      !(type->isSequence() &&
        (name == "length" || name == "slice" || name == "reduce")))
    return refuse(name,
                  "host code cannot call '{}' on '{}', which is resident on "
                  "the device; copy it back first, as in 'let copy = {}'",
                  name, base->text, base->text);
  if (isOnDevice() && !admitOnDevice(type, base->text))
    return makeInvalid();
  if (name == "length" && (type->isSequence() || type == types.string))
    return hasArgumentCount(call, 0)
               ? fold(make(Node::Length, types.integer, call.text, {base}))
               : makeInvalid();
  if (type->isSequence())
    return checkSequenceMethod(call, base);
  if (type->record)
    for (const FunctionSyntax *method : type->record->methods)
      if (method->name == name) {
        Node *callee = make(Node::Callee, types.none, name);
        callee->syntax = method;
        return checkFunctionCall(call, *callee, base);
      }
  if (type == types.string || (type->isCheckedOnly() && !type->record))
    return refuse(name, "the method '{}' of {} is not supported", name, type);
  return refuse(name, "'{}' is {}, which has no method '{}'", base->text, type,
                name);
}

Node *Checker::checkSequenceMethod(const Expression &call, Node *sequence) {
  StringRef name = call.operands.front()->name;
  if (name == "element_at")
    return hasArgumentCount(call, 1)
               ? makeElement(sequence, *call.operands[1], call.text)
               : makeInvalid();
  if (name == "set")
    return hasArgumentCount(call, 2)
               ? assign(makeElement(sequence, *call.operands[1], call.text),
                        Operator::None, *call.operands[2], call.text)
               : makeInvalid();
  if (isOnDevice())
    return refuse(name,
                  "device code cannot call '{}' on '{}'; there an array has "
                  "'length', 'element_at' and 'set'",
                  name, sequence->text);
  if (name == "slice")
    return checkSlice(call, sequence);
  if (name == "contains" || name == "index_of")
    return checkSearch(call, sequence);
  if (name == "reduce")
    return checkReduce(call, sequence);
  static constexpr StringLiteral others[] = {
      "all",       "any",      "clear",    "clone",  "enumerate", "filter",
      "first",     "flat_map", "get",      "insert", "is_empty",  "last",
      "map",       "max",      "min",      "pop",    "push",      "remove",
      "remove_at", "reverse",  "reversed", "skip",   "sort",      "sorted_by",
      "sum",       "take",     "unique",   "zip"};
  if (llvm::is_contained(others, name))
    return refuse(name, "the method '{}' of {} is not supported", name,
                  sequence->type);
  return refuse(name, "'{}' is {}, which has no method '{}'{}", sequence->text,
                sequence->type, name,
                suggest(name, {"length", "element_at", "set", "slice",
                               "contains", "index_of", "reduce"}));
}

Node *Checker::checkSlice(const Expression &call, Node *sequence) {
  if (!hasArgumentCount(call, 1))
    return makeInvalid();
  const Expression &bounds = *call.operands[1];
  if (!bounds.isRange())
    return refuse(bounds.text, "'slice' takes a range, as in '{}.slice(0..2)'",
                  sequence->text);
  Node *range = checkRange(bounds);
  if (range->isInvalid())
    return makeInvalid();
  Node *start = convert(range->operands[0], types.integer);
  Node *end = convert(range->operands[1], types.integer);
  if (bounds.op == Operator::RangeInclusive)
    end = makeBinary(Operator::Add, end,
                     makeInteger(types.integer, 1, end->text), end->text);
  for (const Node *bound : {start, end}) {
    if (bound->is(Node::Constant) && bound->integer < 0)
      return refuse(bound->text, "this slice of '{}' has a negative bound",
                    sequence->text);
    if (bound->is(Node::Constant) && sequence->type->is(DataType::Array) &&
        bound->integer > sequence->type->length)
      return refuse(bound->text,
                    "this slice goes past the end of '{}', whose length is {}",
                    sequence->text, sequence->type->length);
  }
  if (start->is(Node::Constant) && end->is(Node::Constant) &&
      start->integer > end->integer)
    return refuse(bounds.text,
                  "this slice of '{}' is reversed: it starts after its end",
                  sequence->text);
  return make(Node::Slice,
              types.get(DataType::List, sequence->type->getElement()),
              call.text, {sequence, start, end});
}

Node *Checker::checkSearch(const Expression &call, Node *sequence) {
  if (!hasArgumentCount(call, 1))
    return makeInvalid();
  StringRef text = call.text;
  TypeRef type = sequence->type->getElement();
  Nodes statements;
  if (!sequence->is(Node::Read))
    sequence = hold(sequence, statements);
  Node *wanted = hold(checkAs(*call.operands[1], type, "the value to look for"),
                      statements);
  Variable *found = makeVariable("", types.integer, Variable::Var);
  Node *absent = makeInteger(types.integer, -1, text);
  statements.push_back(makeLet(found, absent, text));
  Node *range = makeRange(make(Node::Length, types.integer, text, {sequence}));
  statements.push_back(makeCount("", range, text, [&](auto *loop, Node *index) {
    Node *element = make(Node::Element, type, text, {sequence, index});
    Node *stop = make(Node::Break, types.none, text);
    stop->loop = loop;
    Node *note =
        make(Node::Assign, types.none, text, {makeRead(found, text), index});
    return make(Node::Conditional, types.none, text,
                {compare(Operator::Equal, element, wanted, text),
                 make(Node::Block, types.none, text, {note, stop})});
  }));
  Node *result = makeRead(found, text);
  if (call.operands.front()->name == "contains")
    result = makeBinary(Operator::NotEqual, result, absent, text);
  statements.push_back(result);
  return make(Node::Block, result->type, text, statements);
}

Node *Checker::checkReduce(const Expression &call, Node *sequence) {
  if (!hasArgumentCount(call, 2))
    return makeInvalid();
  StringRef text = call.text;
  const Expression &foldSyntax = *call.operands[2];
  bool isResident = isResidentOnHost(*sequence, context.side);
  bool isOnBuffer = isResident && sequence->variable->holdsBuffer();
  // The device needs only the shape of a lambda, which may not suit the host.
  Node *callee = isOnBuffer && foldSyntax.lambda ? nullptr : check(foldSyntax);
  if (callee && callee->isInvalid())
    return callee;
  const FunctionSyntax *fold = callee ? callee->syntax : foldSyntax.lambda;
  if (!fold || fold->isGpu)
    return refuse(
        foldSyntax.text,
        "'reduce' folds '{}' with a lambda or a plain function's name",
        sequence->text);
  if (fold->parameters.size() != 2 ||
      llvm::any_of(fold->parameters, [](const ParameterSyntax &parameter) {
        return parameter.isOut || parameter.mark == ParameterSyntax::Gpu;
      }))
    return refuse(foldSyntax.text,
                  "the fold of '{}.reduce' must take exactly two parameters, "
                  "by value: the total so far and an element",
                  sequence->text);
  if (isOnBuffer)
    return checkDeviceReduce(call, sequence, *fold);

  Function *function =
      callee->function ? callee->function : getInstance(*fold, Side::Host);
  const Signature &signature = getSignature(*fold);
  Nodes statements;
  if (!sequence->is(Node::Read))
    sequence = hold(sequence, statements);
  Variable *total = makeVariable("", signature.parameters[0], Variable::Var);
  statements.push_back(makeLet(
      total, checkAs(*call.operands[1], total->type, "the fold's total"),
      text));
  statements.push_back(makeWalk(sequence, text, [&](auto *, Node *element) {
    Node *step =
        make(Node::Call, function->result, foldSyntax.text,
             {makeRead(total, text), fit(element, signature.parameters[1],
                                         "the fold's second parameter")});
    step->function = function;
    return make(Node::Assign, types.none, text,
                {makeRead(total, text),
                 fit(requireData(step), total->type, "the fold's total")});
  }));
  statements.push_back(makeRead(total, text));
  return make(Node::Block, total->type, text, statements);
}

/// The operator of `fold`, if all it does is add or multiply its parameters.
static Operator getFoldOperator(const FunctionSyntax &fold) {
  if (fold.body.size() != 1)
    return Operator::None;
  const Statement &body = *fold.body.front();
  if ((body.kind != Statement::Evaluate && body.kind != Statement::Return) ||
      body.operands.empty())
    return Operator::None;
  const Expression &value = *body.operands.front();
  if (value.op != Operator::Add && value.op != Operator::Multiply)
    return Operator::None;
  auto getName = [&](size_t side) {
    const Expression &operand = *value.operands[side];
    return operand.kind == Expression::Name ? operand.name : StringRef();
  };
  StringRef first = fold.parameters[0].name, second = fold.parameters[1].name;
  bool usesBoth =
      first != second && ((getName(0) == first && getName(1) == second) ||
                          (getName(0) == second && getName(1) == first));
  return usesBoth ? value.op : Operator::None;
}

Node *Checker::checkDeviceReduce(const Expression &call, Node *buffer,
                                 const FunctionSyntax &fold) {
  StringRef where = call.operands[2]->text;
  TypeRef type = buffer->type->getElement();
  Node *start = checkAs(*call.operands[1], type,
                        phrase("an element of '{}'", buffer->text));
  Operator op = getFoldOperator(fold);
  if (op == Operator::None || type == types.dim3)
    return refuse(where,
                  "'{}.reduce' folds on the device in any order, so its fold "
                  "must be exactly the sum or the product of its two "
                  "parameters, as in 'a + b'",
                  buffer->text);
  const Signature &signature = getSignature(fold);
  for (TypeRef parameter : signature.parameters)
    if (!fits(type, parameter))
      return refuse(where,
                    "the elements of '{}' are {}, and do not fit the fold's "
                    "parameter, which is {}",
                    buffer->text, type, parameter);
  if ((fold.result || !fold.isLambda) && !fits(type, signature.result))
    return refuse(where, "the fold of '{}' must give {}, and not {}",
                  buffer->text, type, signature.result);
  if (!fold.isLambda)
    getInstance(fold, Side::Device, nullptr, 0, where);
  if (start->isInvalid())
    return start;
  Node *reduce = make(Node::Reduce, type, call.text, {buffer, start});
  reduce->op = op;
  return make(Node::Download, type, call.text, {reduce});
}
