//===- CheckOperators.cpp - Check operators and casts ---------------------===//

#include "Checker.h"
#include "Folding.h"

using namespace mlir;
using namespace mlir::kernel::miri;

Node *Checker::checkUnary(const Expression &expression, TypeRef expected) {
  const Expression &operandSyntax = *expression.operands.front();
  if (expression.op == Operator::Await) {
    const FunctionSyntax *around =
        context.function ? context.function->syntax : nullptr;
    Node *launch = check(operandSyntax);
    if (around && !around->isAsync)
      return refuse(expression.text,
                    "'await' belongs at the top level or in an 'async fn'; "
                    "make '{}' one",
                    around->name);
    if (launch->is(Node::Call) && launch->function->syntax->isAsync)
      return refuse(expression.text, "awaiting a function is not supported");
    if (!launch->isInvalid() && !launch->type->is(DataType::Launch))
      return refuse(launch->text, "'await' applies to a launch, and '{}' is {}",
                    launch->text, launch->type);
    return launch;
  }

  Node *operand = checkData(operandSyntax);
  if (operand->isInvalid())
    return operand;
  TypeRef type = operand->type;
  auto [isAdmitted, wanted] =
      expression.op == Operator::Not
          ? std::pair(type == types.boolean, "a bool")
      : expression.op == Operator::Complement
          ? std::pair(type->is(DataType::Integer), "an integer")
          : std::pair(type->isNumber() || type->is(DataType::Vector),
                      "a number");
  if (!isAdmitted)
    return refuse(expression.text, "'{}' takes {}, and '{}' is {}",
                  expression.name, wanted, operand->text, type);
  if (expression.op == Operator::Plus)
    return operand;
  Node *unary = make(Node::Unary, type, expression.text, {operand});
  unary->op = expression.op;
  return fold(unary);
}

Node *Checker::checkCast(const Expression &expression) {
  const Expression &operandSyntax = *expression.operands.front();
  TypeRef type = resolveData(*expression.type);
  std::optional<Literal> literal = getLiteral(operandSyntax);
  if (literal && !literal->isDecimal && type->isNumber()) {
    Node *constant = make(Node::Constant, type, expression.text);
    if (type->is(DataType::Integer))
      constant->integer = wrap(type, context.side, literal->integer);
    else
      constant->decimal = roundTo(type, static_cast<double>(literal->integer));
    return constant;
  }
  Node *operand = checkData(operandSyntax);
  if (operand->isInvalid() || type == types.invalid)
    return makeInvalid();
  if (!operand->type->isNumber() || !type->isNumber())
    return refuse(expression.text,
                  "'as' converts between numbers, and not from {} to {}",
                  operand->type, type);
  return fold(make(Node::Convert, type, expression.text, {operand}));
}

/// The type that a literal takes from the other side of its operator, if any.
static TypeRef getLiteralType(TypeRef other) {
  TypeRef scalar = other->getScalar();
  bool lends = scalar->is(DataType::Float)
                   ? scalar->bits != 32 && !scalar->isNative
                   : !scalar->isNative;
  return lends ? scalar : nullptr;
}

Node *Checker::checkRightOperand(const Expression &right, const Node &left) {
  return checkData(right, getLiteralType(left.type));
}

std::pair<Node *, Node *> Checker::checkOperands(const Expression &left,
                                                 const Expression &right) {
  std::optional<Literal> literal = getLiteral(left);
  if (literal && literal->isDecimal) {
    Node *second = checkData(right);
    return {checkData(left, getLiteralType(second->type)), second};
  }
  Node *first = checkData(left);
  return {first, checkRightOperand(right, *first)};
}

Node *Checker::checkLogic(const Expression &expression) {
  std::string what = phrase("each side of '{}'", expression.name);
  Node *left = checkAs(*expression.operands[0], types.boolean, what);
  Node *right = checkAs(*expression.operands[1], types.boolean, what);
  if (left->isInvalid() || right->isInvalid())
    return makeInvalid();
  bool isOr = expression.op == Operator::Or;
  Node *early = makeInteger(types.boolean, isOr, expression.text);
  return fold(make(Node::Conditional, types.boolean, expression.text,
                   {left, isOr ? early : right, isOr ? right : early}));
}

Node *Checker::checkBinary(const Expression &expression) {
  Operator op = expression.op;
  if (op == Operator::And || op == Operator::Or)
    return checkLogic(expression);
  if (expression.isRange())
    return refuse(expression.text, "a range is not supported here; it stands "
                                   "in a 'for', a 'forall' or a 'slice'");
  const Expression &first = *expression.operands[0];
  const Expression &second = *expression.operands[1];
  const Variable *leftResident = findResident(first);
  const Variable *rightResident = findResident(second);
  if (isArithmetic(op) && !leftResident != !rightResident)
    return refuse(expression.text,
                  "this mixes the resident '{}' with a host value; copy it to "
                  "the host first, as in 'let copy = {}'",
                  (leftResident ? first : second).name,
                  (leftResident ? first : second).name);
  auto [left, right] = checkOperands(first, second);
  if (isComparison(op))
    return compare(op, left, right, expression.text);
  return admitDivisor(op, second) ? combine(op, left, right, expression.text)
                                  : makeInvalid();
}

bool Checker::admitDivisor(Operator op, const Expression &divisor) {
  if (op != Operator::Divide && op != Operator::Remainder)
    return true;
  std::optional<Literal> literal = getLiteral(divisor);
  // A named zero may stand in a branch that it rules out.
  if (!literal || literal->integer != 0 || literal->decimal != 0 ||
      (divisor.kind == Expression::Name && !context.isInConstant))
    return true;
  refuse(divisor.text, "this divides by zero");
  return false;
}

/// Whether the numbers `right` and `left` may meet in arithmetic.
bool Checker::admitOperands(const Node &left, const Node &right,
                            StringRef text) {
  TypeRef first = left.type->getScalar(), second = right.type->getScalar();
  if (fits(second, first))
    return true;
  if (first->kind == second->kind) {
    refuse(text,
           "'{}' is {}, which does not fit the {} on its left; convert one "
           "side with 'as'",
           right.text, second, first);
    return false;
  }
  bool isLeftWhole = first->is(DataType::Integer);
  const Node &whole = isLeftWhole ? left : right;
  bool isLiteral = llvm::all_of(whole.text, llvm::isDigit);
  refuse(text,
         "an integer meets a float: '{}' is {} and '{}' is {}; write '{}'",
         left.text, left.type, right.text, right.type,
         isLiteral ? whole.text.str() + ".0"
                   : phrase(whole.is(Node::Binary) && !whole.text.ends_with(")")
                                ? "({}) as {}"
                                : "{} as {}",
                            whole.text, isLeftWhole ? second : first));
  return false;
}

Node *Checker::combine(Operator op, Node *left, Node *right, StringRef text) {
  if (left->isInvalid() || right->isInvalid())
    return makeInvalid();
  if (op == Operator::Add && left->type == types.string &&
      right->type == types.string)
    return fold(make(Node::Format, types.string, text, {left, right}));
  for (const Node *operand : {left, right}) {
    TypeRef type = operand->type;
    if (!isArithmetic(op) && !type->is(DataType::Integer))
      return refuse(text, "'&', '|' and '^' take integers, and '{}' is {}{}",
                    operand->text, type,
                    type == types.boolean ? "; use 'and' or 'or'" : "");
    if (!type->isNumber() && !type->is(DataType::Vector))
      return refuse(text, "this arithmetic takes numbers, and '{}' is {}",
                    operand->text, type);
  }
  if (left->type->is(DataType::Vector) || right->type->is(DataType::Vector))
    return combineVectors(op, left, right, text);
  return admitOperands(*left, *right, text) ? makeBinary(op, left, right, text)
                                            : makeInvalid();
}

Node *Checker::combineVectors(Operator op, Node *left, Node *right,
                              StringRef text) {
  if (op == Operator::Remainder)
    return refuse(text, "vectors have '+', '-', '*' and '/', but not '%'");
  TypeRef type = left->type->isNumber() ? right->type : left->type;
  if (left->type->isNumber())
    left = fit(left, type->getElement(), "the vector's component");
  else if (!right->type->isNumber())
    right = fit(right, type, phrase("'{}'", left->text));
  if (left->isInvalid() || right->isInvalid() ||
      !admitOperands(*left, *right, text))
    return makeInvalid();
  Node *binary = make(Node::Binary, type, text, {left, right});
  binary->op = op;
  return binary;
}

Node *Checker::compare(Operator op, Node *left, Node *right, StringRef text) {
  if (left->isInvalid() || right->isInvalid())
    return makeInvalid();
  TypeRef type = left->type;
  if (type->isNumber() && right->type->isNumber())
    return type->kind == right->type->kind || admitOperands(*left, *right, text)
               ? makeBinary(op, left, right, text)
               : makeInvalid();
  if (type != right->type)
    return refuse(text,
                  "cannot compare '{}', which is {}, with '{}', which is "
                  "{}",
                  left->text, type, right->text, right->type);
  bool isEquality = op == Operator::Equal || op == Operator::NotEqual;
  if (isEquality && (type == types.boolean || type == types.string))
    return makeBinary(op, left, right, text);
  if (type == types.boolean)
    return refuse(text, "bools have '==' and '!=', and no order");
  return refuse(text, "this comparison of two values of {} is not supported",
                type);
}
