//===- CheckExpressions.cpp - Check primaries and their parts -------------===//

#include "Checker.h"
#include "Folding.h"
#include "Indexer.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace mlir::kernel::miri;

Node *Checker::check(const Expression &expression, TypeRef expected) {
  llvm::SaveAndRestore deeper(depth, depth + 1);
  if (mustGiveUp(expression.text))
    return makeInvalid();
  if (expected && expected->is(DataType::Optional))
    expected = expected->getElement();
  Node *value = checkByKind(expression, expected);
  if (isOnDevice() && value->type != types.none &&
      !admitOnDevice(value->type, expression.text))
    return makeInvalid();
  return value;
}

Node *Checker::checkByKind(const Expression &expression, TypeRef expected) {
  if (std::optional<Literal> literal = getLiteral(expression))
    return checkLiteral(*literal, expected, expression.text);
  switch (expression.kind) {
  case Expression::Integer:
  case Expression::Decimal:
  case Expression::Bool:
    return makeInteger(types.boolean, expression.integer, expression.text);
  case Expression::String: {
    Node *string = make(Node::Constant, types.string, expression.text);
    string->string = expression.string;
    return string;
  }
  case Expression::Format:
    return checkFormat(expression);
  case Expression::Name:
    return readValue(checkName(expression));
  case Expression::Unary:
    return checkUnary(expression, expected);
  case Expression::Binary:
    return checkBinary(expression);
  case Expression::Conditional:
    return checkConditional(expression, expected);
  case Expression::Cast:
    return checkCast(expression);
  case Expression::Call:
    return checkCall(expression, expected);
  case Expression::Index:
    return checkIndex(*expression.operands[0], *expression.operands[1],
                      expression.text);
  case Expression::Member:
    return checkMember(expression);
  case Expression::Array:
    return checkArray(expression, expected);
  case Expression::Tuple:
  case Expression::Set:
  case Expression::Map:
    return checkCollection(expression, expected);
  case Expression::Lambda:
    return checkLambda(expression);
  case Expression::Match:
    break;
  }
  return checkMatch(expression, expected);
}

Node *Checker::requireData(Node *value) {
  if (value->type->isData())
    return value;
  return refuse(value->text, "a value is needed here, and '{}' {}", value->text,
                value->type == types.none ? "has no result"
                                          : "is " + value->type->name);
}

Node *Checker::checkData(const Expression &expression, TypeRef expected) {
  return requireData(check(expression, expected));
}

Node *Checker::checkAs(const Expression &expression, TypeRef type,
                       StringRef what) {
  return fit(checkData(expression, type), type, what);
}

Node *Checker::checkBase(const Expression &expression, TypeRef expected) {
  return expression.kind == Expression::Name && !getLiteral(expression)
             ? checkName(expression)
             : check(expression, expected);
}

Node *Checker::checkName(const Expression &expression) {
  if (expression.type)
    return refuse(expression.text,
                  "'{}' is a type; to make a value of it, write '{}()'",
                  expression.text, expression.text);
  if (Variable *variable = findVariable(expression.name))
    return use(variable, expression.text);
  const FunctionSyntax *function = functions.lookup(expression.name);
  if (!function)
    return refuseName(expression.name);
  Node *callee =
      make(Node::Callee, types.get(DataType::Function), expression.text);
  callee->syntax = function;
  return callee;
}

//===----------------------------------------------------------------------===//
// Literals
//===----------------------------------------------------------------------===//

std::optional<Checker::Literal>
Checker::getLiteral(const Expression &expression) {
  if (expression.kind == Expression::Integer ||
      expression.kind == Expression::Decimal)
    return Literal{expression.kind == Expression::Decimal, expression.integer,
                   expression.decimal};
  if (expression.op == Operator::Negate || expression.op == Operator::Plus) {
    std::optional<Literal> literal = getLiteral(*expression.operands.front());
    if (literal && expression.op == Operator::Negate)
      return Literal{literal->isDecimal, -literal->integer, -literal->decimal};
    return literal;
  }
  if (expression.kind != Expression::Name || expression.type)
    return std::nullopt;
  if (!isDeclared(expression.name))
    return findMathConstant(expression.name);
  const Variable *variable = findVariable(expression.name);
  const Node *value = variable ? variable->value : nullptr;
  if (!value || !value->is(Node::Constant) || !value->type->isNative)
    return std::nullopt;
  return Literal{value->type == types.real, value->integer, value->decimal};
}

Node *Checker::checkLiteral(const Literal &literal, TypeRef expected,
                            StringRef text) {
  if (literal.isDecimal) {
    TypeRef type =
        isOnDevice() || context.isInResidentValue ? types.f32 : types.real;
    if (expected && expected->is(DataType::Float))
      type = expected;
    Node *constant = make(Node::Constant, type, text);
    constant->decimal = roundTo(type, literal.decimal);
    return constant;
  }
  if (expected && expected->is(DataType::Integer) &&
      holds(expected, context.side, literal.integer))
    return makeInteger(expected, literal.integer, text);
  if (holds(types.integer, context.side, literal.integer))
    return makeInteger(types.integer, literal.integer, text);
  if (expected == types.invalid)
    return makeInvalid();
  if (isOnDevice())
    return refuse(text,
                  "{} is beyond the 32 bits of an int in device code; give it "
                  "a type that holds it, as in '{} as i64'",
                  text, text);
  return refuse(text, "{} is beyond the 64 bits of an int; write '{} as u64'",
                text, text);
}

Node *Checker::checkFormat(const Expression &expression) {
  Node *string = make(Node::Format, types.string, expression.text);
  if (isOnDevice())
    return string;
  for (const Expression *operand : expression.operands) {
    Node *piece = checkData(*operand);
    TypeRef type = piece->type;
    if (!piece->isInvalid() && !type->isNumber() && type != types.boolean &&
        type != types.string)
      piece = refuse(piece->text,
                     "an f-string takes numbers, bools and strings, and '{}' "
                     "is {}; insert its parts one by one",
                     piece->text, type);
    string->operands.push_back(piece);
  }
  return fold(string);
}

Node *Checker::checkArray(const Expression &expression, TypeRef expected) {
  TypeRef element =
      expected && expected->isSequence() ? expected->getElement() : nullptr;
  Nodes parts;
  for (const Expression *operand : expression.operands) {
    Node *part = checkData(*operand, element);
    if (parts.empty() && !(element && fits(part->type, element)))
      element = part->type;
    parts.push_back(fit(part, element, "this array's element"));
  }
  if (llvm::any_of(parts, [](Node *part) { return part->isInvalid(); }))
    return makeInvalid();
  if (!element)
    return refuse(expression.text,
                  "'[]' has no element type, so it cannot be held or be "
                  "accelerable; write 'Array<T, 0>()' or 'List<T>()'");
  TypeRef type =
      types.get(DataType::Array, element, static_cast<int64_t>(parts.size()));
  return make(Node::Compose, type, expression.text, parts);
}

Node *Checker::checkCollection(const Expression &expression, TypeRef expected) {
  auto kind = expression.kind == Expression::Tuple ? DataType::Tuple
              : expression.kind == Expression::Set ? DataType::Set
                                                   : DataType::Map;
  size_t count = kind == DataType::Tuple ? expression.operands.size()
                 : kind == DataType::Set ? 1
                                         : 2;
  if (expression.operands.empty())
    return expected && (expected->is(kind) || expected->is(DataType::Set))
               ? make(Node::Compose, expected, expression.text)
               : refuse(expression.text, "'{}' has no types to go by; write "
                                         "'Map<K, V>()' or 'Set<T>()'");
  std::vector<TypeRef> arguments(count);
  if (expected && expected->is(kind) && expected->arguments.size() == count)
    arguments = expected->arguments;
  Nodes parts;
  for (auto [index, operand] : llvm::enumerate(expression.operands)) {
    TypeRef &type = arguments[index % count];
    parts.push_back(type ? checkAs(*operand, type, "this element")
                         : checkData(*operand));
    type = parts.back()->type;
  }
  return make(Node::Compose, types.get(kind, arguments), expression.text,
              parts);
}

//===----------------------------------------------------------------------===//
// Elements and fields
//===----------------------------------------------------------------------===//

Node *Checker::checkIndex(const Expression &base, const Expression &index,
                          StringRef text) {
  Node *sequence = requireData(checkBase(base));
  if (!isOnDevice() && sequence->is(Node::Read) &&
      sequence->variable->isResident && sequence->type->isSequence())
    return refuse(text,
                  "host code cannot index '{}', which is resident on the "
                  "device; copy it back first, as in 'let copy = {}'",
                  base.name, base.name);
  return makeElement(sequence, index, text);
}

Node *Checker::makeElement(Node *sequence, const Expression &index,
                           StringRef text) {
  TypeRef type = sequence->type;
  Node *position = checkData(index);
  if (sequence->isInvalid() || position->isInvalid())
    return makeInvalid();
  if (isOnDevice() && !admitOnDevice(type, sequence->text))
    return makeInvalid();
  if (type == types.string || type->is(DataType::Map) ||
      type->is(DataType::Tuple))
    return refuse(text, "indexing {} is not supported", type);
  if (!type->isSequence())
    return refuse(sequence->text, "'{}' is {}, which has no elements to index",
                  sequence->text, type);
  if (!position->type->is(DataType::Integer))
    return refuse(index.text,
                  "an index of '{}' must be an integer, and this is {}",
                  sequence->text, position->type);
  if (position->is(Node::Constant) && position->integer < 0)
    return refuse(index.text, "this index of '{}' is negative", sequence->text);
  if (position->is(Node::Constant) && type->is(DataType::Array) &&
      position->integer >= type->length)
    return refuse(
        index.text, "the index {} is past the end of '{}', whose length is {}",
        static_cast<uint64_t>(position->integer), sequence->text, type->length);
  return fold(
      make(Node::Element, type->getElement(), text, {sequence, position}));
}

SmallVector<StringRef> Checker::getFieldNames(TypeRef type) {
  static const StringRef components[] = {"x", "y", "z", "w"};
  if (type->hasComponents())
    return llvm::to_vector(ArrayRef(components).take_front(type->length));
  if (!type->record)
    return {};
  return llvm::map_to_vector(
      type->record->fields,
      [](const FieldSyntax &field) { return field.name; });
}

Node *Checker::checkMember(const Expression &expression) {
  const Expression &baseSyntax = *expression.operands.front();
  if (namesKernelContext(baseSyntax))
    return checkKernelMember(expression);
  if (namesWarp(baseSyntax))
    return checkWarpMember(expression);
  if (namesFrame(baseSyntax))
    return checkFrameInput(expression);

  Node *base = checkData(baseSyntax);
  if (base->isInvalid())
    return base;
  SmallVector<StringRef> names = getFieldNames(base->type);
  unsigned position = llvm::find(names, expression.name) - names.begin();
  if (position == names.size())
    return refuse(expression.name, "'{}' is {}, which has no field '{}'{}",
                  base->text, base->type, expression.name,
                  expression.name == "length"
                      ? "; call 'length()'"
                      : suggest(expression.name, names));
  if (base->is(Node::Compose) && !base->operands.empty() &&
      llvm::all_of(base->operands,
                   [](Node *part) { return part->is(Node::Id); }) &&
      baseSyntax.kind == Expression::Member) {
    base->operands[position]->text = expression.text;
    return base->operands[position];
  }
  TypeRef type = base->type->record ? base->type->fields[position]
                                    : base->type->getElement();
  Node *field = make(Node::Field, type, expression.text, {base});
  field->position = position;
  return fold(field);
}

//===----------------------------------------------------------------------===//
// Choices
//===----------------------------------------------------------------------===//

Node *Checker::checkConditional(const Expression &expression,
                                TypeRef expected) {
  Node *condition = checkCondition(*expression.operands[0]);
  Node *first = check(*expression.operands[1], expected);
  Node *second = check(*expression.operands[2],
                       first->type->isData() ? first->type : expected);
  if (first->type != types.none || second->type != types.none) {
    first = requireData(first);
    second = fit(requireData(second), first->type, "the side before the 'if'");
  }
  if (condition->isInvalid() || second->isInvalid())
    return makeInvalid();
  return fold(make(Node::Conditional, first->type, expression.text,
                   {condition, first, second}));
}

/// Gives a block, whose type is that of its last expression.
Node *Checker::checkArm(const MatchArm &arm, TypeRef expected) {
  context.blocks.emplace_back();
  Nodes statements;
  TypeRef type = types.none;
  for (const Statement *statement : arm.body) {
    if (statement != arm.body.back() ||
        statement->kind != Statement::Evaluate) {
      checkStatement(*statement, statements, /*givesResult=*/false);
      continue;
    }
    if (indexer)
      indexer->indexStatement(*statement);
    statements.push_back(check(*statement->operands.front(), expected));
    if (statements.back()->type->isData())
      type = statements.back()->type;
  }
  context.blocks.pop_back();
  return make(Node::Block, type, arm.text, statements);
}

Node *Checker::checkPatterns(const MatchArm &arm, Node *subject) {
  Node *test = nullptr;
  for (const Expression *pattern : arm.patterns) {
    Node *value = checkData(*pattern, subject->type);
    Node *isEqual = compare(Operator::Equal, subject, value, arm.text);
    Node *always = makeInteger(types.boolean, 1, arm.text);
    test = test ? make(Node::Conditional, types.boolean, arm.text,
                       {test, always, isEqual})
                : isEqual;
  }
  return test;
}

static bool coversBothBools(ArrayRef<MatchArm> arms) {
  unsigned seen = 0;
  for (const MatchArm &arm : arms)
    for (const Expression *pattern : arm.patterns)
      if (pattern->kind == Expression::Bool)
        seen |= pattern->integer ? 2 : 1;
  return seen == 3;
}

Node *Checker::checkMatch(const Expression &expression, TypeRef expected) {
  StringRef text = expression.text;
  Nodes statements, tests, bodies;
  Node *subject = hold(checkData(*expression.operands.front()), statements);
  TypeRef type = nullptr;
  for (const MatchArm &arm : expression.arms) {
    tests.push_back(checkPatterns(arm, subject));
    Node *body = checkArm(arm, type && type->isData() ? type : expected);
    bodies.push_back(body);
    if (body->isInvalid() ||
        (fallsThrough(*body) && (!type || body->type == types.none)))
      type = type == types.invalid ? type : body->type;
  }
  if (!type)
    type = types.none;
  if (type == types.invalid)
    return makeInvalid();

  // With no arm that fits, the value is zero.
  Node *rest = make(type->isData() ? Node::Zero : Node::Block, type, text);
  for (size_t index = bodies.size(); index-- > 0;) {
    Node *body = bodies[index];
    if (type->isData()) {
      if (body->type == types.none)
        body->operands.push_back(make(Node::Zero, type, text));
      Node *&last = body->operands.back();
      last = fit(last, type, "the first arm of this 'match'");
    }
    body->type = type;
    bool takesRest = !tests[index] || (index + 1 == bodies.size() &&
                                       coversBothBools(expression.arms));
    rest = takesRest ? body
                     : make(Node::Conditional, type, text,
                            {tests[index], body, rest});
  }
  statements.push_back(rest);
  return make(Node::Block, type, text, statements);
}
