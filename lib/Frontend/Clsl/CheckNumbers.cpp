//===- CheckNumbers.cpp - Arithmetic, comparisons and bits ----------------===//

#include "Checker.h"

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::clsl;

Expr *Checker::requireNumber(Expr *expr, StringRef user, bool allowMatrices) {
  if (!expr || expr->type.hasIntegers() ||
      (expr->type.hasFloats() &&
       (allowMatrices || !expr->type.as<MatrixType>())))
    return expr;
  return fail(*expr->form, user, " takes numbers, and ", *expr->form, " is ",
              expr->type, ".",
              expr->type.isBool() ? " For 1 or 0, write (IF x 1 0)." : "");
}

Expr *Checker::requireIntegers(Expr *expr, StringRef user) {
  if (!expr || expr->type.hasIntegers())
    return expr;
  return fail(*expr->form, user,
              " takes integers, such as an :INT or a :UINT, and ", *expr->form,
              " is ", expr->type, ".");
}

Expr *Checker::requireScalar(Expr *expr, StringRef user) {
  if (!expr || expr->type.isScalar())
    return expr;
  return fail(*expr->form, user, " takes scalars, and ", *expr->form, " is ",
              expr->type, ". Take its components with X, Y, Z and W.");
}

std::optional<Checker::Exprs> Checker::checkNumbers(const Call &call,
                                                    bool allowMatrices) {
  Exprs numbers;
  for (const Form &argument : call.arguments)
    numbers.push_back(
        requireNumber(checkValue(argument), call.name, allowMatrices));
  if (llvm::is_contained(numbers, nullptr))
    return std::nullopt;
  return numbers;
}

std::optional<ExprType> Checker::balance(const Form &form,
                                         MutableArrayRef<Expr *> operands) {
  if (Type real = chooseFloat(operands))
    for (Expr *&operand : operands)
      operand = toFloat(operand, real);
  if (llvm::is_contained(operands, nullptr))
    return std::nullopt;

  // The operand whose type the result has.
  Expr *model = operands.front();
  for (Expr *operand : operands.drop_front()) {
    bool agrees = unify(model->type.getElement(), operand->type.getElement());
    if (!agrees || (!model->type.isScalar() && !operand->type.isScalar() &&
                    model->type.get() != operand->type.get())) {
      fail(form, *model->form, " is ", model->type, " and ", *operand->form,
           " is ", operand->type,
           agrees ? ", which differ in shape. Give them the same number of "
                    "components."
                  : phrase(", which do not mix.",
                           suggestConversion(model->type, operand->type)));
      return std::nullopt;
    }
    if (!operand->type.isScalar())
      model = operand;
  }
  return model->type;
}

static bool isComparison(Primitive primitive) {
  return primitive >= Primitive::Equal && primitive <= Primitive::GreaterEqual;
}

Expr *Checker::makePrimitive(const Form &form, Primitive primitive,
                             Exprs operands) {
  std::optional<ExprType> type = balance(form, operands);
  if (!type)
    return nullptr;
  Expr *result =
      make(Kind::Primitive, isComparison(primitive) ? getType("BOOL") : *type,
           form, operands, primitive);
  bool servesFloats = llvm::is_contained({Primitive::Add, Primitive::Subtract,
                                          Primitive::Multiply,
                                          Primitive::Divide, Primitive::Negate},
                                         primitive);
  if (result && servesFloats)
    result->isLiteral = llvm::all_of(
        operands, [](Expr *operand) { return operand->isLiteral; });
  return result;
}

Expr *Checker::makeProduct(const Form &form, Expr *left, Expr *right) {
  if (!left || !right || left->type.isScalar() || right->type.isScalar() ||
      (!left->type.as<MatrixType>() && !right->type.as<MatrixType>()))
    return makePrimitive(form, Primitive::Multiply, {left, right});
  if (getPartCount(left->type.get()) != getPartCount(right->type.get()))
    return fail(form, *left->form, " is ", left->type, " and ", *right->form,
                " is ", right->type,
                ", which differ in size and so have no product.");
  Expr *factors[] = {toFloat(left), toFloat(right)};
  for (Expr *&factor : factors)
    if (factor && !factor->type.getElement().get().isF32())
      factor = coerce(factor, factor->type.withElement(getType("FLOAT")));
  Expr *model = factors[left->type.as<MatrixType>() ? 1 : 0];
  return model ? make(Kind::Primitive, model->type, form, factors,
                      Primitive::Product)
               : nullptr;
}

Expr *Checker::checkArithmetic(const Call &call) {
  auto primitive = call.get<Primitive>();
  std::optional<Exprs> operands =
      checkNumbers(call, /*allowMatrices=*/primitive <= Primitive::Divide);
  if (!operands)
    return nullptr;
  if (operands->empty())
    return makeInteger(call.form, primitive == Primitive::Multiply);
  if (primitive == Primitive::Divide && !chooseFloat(*operands))
    return fail(
        call.form,
        "/ of integers would give a ratio, which clsl lacks. For the integer "
        "quotient write (FLOOR a b), and for a float (/ (FLOAT a) b).");
  if (operands->size() == 1 && primitive == Primitive::Subtract &&
      chooseFloat(*operands))
    return makePrimitive(call.form, Primitive::Negate, *operands);
  if (operands->size() == 1 &&
      (primitive == Primitive::Subtract || primitive == Primitive::Divide))
    operands->insert(operands->begin(),
                     makeInteger(call.form, primitive == Primitive::Divide));
  // Only for sums and products does it matter that integers come first.
  if (Type real = chooseFloat(*operands))
    for (Expr *&operand : *operands)
      if (primitive >= Primitive::Divide || operand->type.hasFloats())
        operand = toFloat(operand, real);

  Expr *result = operands->front();
  if (operands->size() == 1)
    return makeSequence(call.form, {result});
  for (Expr *operand : llvm::drop_begin(*operands))
    result = primitive == Primitive::Multiply
                 ? makeProduct(call.form, result, operand)
                 : makePrimitive(call.form, primitive, {result, operand});
  return result;
}

Expr *Checker::checkSuccessor(const Call &call) {
  Expr *number = requireNumber(checkValue(call.arguments[0]), call.name);
  return makePrimitive(call.form, call.get<Primitive>(),
                       {number, makeInteger(call.form, 1)});
}

Expr *Checker::checkMagnitudeOrSign(const Call &call) {
  std::optional<Exprs> operands = checkNumbers(call);
  return operands ? makePrimitive(call.form, call.get<Primitive>(), *operands)
                  : nullptr;
}

Expr *Checker::makeQuotient(const Form &form, Primitive rounding,
                            Exprs operands) {
  if (!chooseFloat(operands))
    return operands.size() == 1 ? makeSequence(form, operands)
                                : makePrimitive(form, rounding, operands);
  Expr *ratio = operands.size() == 1
                    ? operands.front()
                    : makePrimitive(form, Primitive::Divide, operands);
  return makePrimitive(form, rounding, {ratio});
}

/// `quotient` and `operands` are used again.
Expr *Checker::makeRemainder(const Form &form, Primitive rounding,
                             Expr *quotient, Exprs operands) {
  if (operands.size() == 1)
    return makePrimitive(form, Primitive::Subtract,
                         {operands.front(), quotient});
  if (rounding == Primitive::Floor || rounding == Primitive::Truncate)
    return makePrimitive(
        form, rounding == Primitive::Floor ? Primitive::Mod : Primitive::Rem,
        operands);
  Expr *taken =
      makePrimitive(form, Primitive::Multiply, {quotient, operands.back()});
  Expr *left =
      makePrimitive(form, Primitive::Subtract, {operands.front(), taken});
  if (!left || left->type.hasFloats())
    return left;
  // A divisor of 0 leaves nothing, as in MOD and REM.
  Expr *sign = makePrimitive(form, Primitive::Signum, {operands.back()});
  return makePrimitive(form, Primitive::Multiply,
                       {left, makePrimitive(form, Primitive::Abs, {sign})});
}

Expr *Checker::checkRounding(const Call &call) {
  std::optional<Exprs> operands = checkNumbers(call);
  if (!operands)
    return nullptr;
  auto rounding = call.get<Primitive>();
  Expr *quotient = makeQuotient(call.form, rounding, *operands);
  if (!quotient || !quotient->type.hasFloats())
    return quotient;
  // The conversion truncates by itself.
  return convert(rounding == Primitive::Truncate ? quotient->operands.front()
                                                 : quotient,
                 getType("INT"));
}

Expr *Checker::checkComparison(const Call &call) {
  auto primitive = call.get<Primitive>();
  std::optional<Exprs> operands = checkNumbers(call);
  if (!operands)
    return nullptr;
  if (primitive != Primitive::Equal && primitive != Primitive::NotEqual)
    for (Expr *&operand : *operands)
      operand = requireScalar(operand, call.name);
  if (operands->size() == 2)
    return makePrimitive(call.form, primitive, *operands);
  if (!balance(call.form, *operands))
    return nullptr;

  Exprs steps;
  for (Expr *&operand : *operands)
    operand = remember(operand, steps);
  Expr *all = makeBool(call.form, true);
  // `/=` asks that no two are equal, and the others look at neighbours.
  for (size_t right = 1; all && right < operands->size(); ++right)
    for (size_t left = primitive == Primitive::NotEqual ? 0 : right - 1;
         left < right; ++left)
      all = make(Kind::Primitive, getType("BOOL"), call.form,
                 {all, makePrimitive(call.form, primitive,
                                     {(*operands)[left], (*operands)[right]})},
                 Primitive::And);
  steps.push_back(all);
  return makeSequence(call.form, steps);
}

Expr *Checker::checkSign(const Call &call) {
  Expr *number = requireScalar(
      requireNumber(checkValue(call.arguments[0]), call.name), call.name);
  return makePrimitive(call.form, call.get<Primitive>(),
                       {number, makeInteger(call.form, 0)});
}

Expr *Checker::checkParity(const Call &call) {
  Expr *bit = makePrimitive(
      call.form, Primitive::And,
      {checkInteger(call.arguments[0]), makeInteger(call.form, 1)});
  return makePrimitive(call.form, call.get<Primitive>(),
                       {bit, makeInteger(call.form, 0)});
}

Expr *Checker::checkBitwise(const Call &call) {
  auto primitive = call.get<Primitive>();
  Exprs operands;
  for (const Form &argument : call.arguments)
    operands.push_back(requireIntegers(checkValue(argument), call.name));
  if (operands.empty()) {
    Expr *zero = makeInteger(call.form, 0);
    return primitive == Primitive::And
               ? makePrimitive(call.form, Primitive::Not, {zero})
               : zero;
  }
  if (primitive >= Primitive::Not)
    return makePrimitive(call.form, primitive, operands);
  Expr *result = operands.size() == 1 ? makeSequence(call.form, operands)
                                      : operands.front();
  for (Expr *operand : llvm::drop_begin(operands))
    result = makePrimitive(call.form, primitive, {result, operand});
  return result;
}

Expr *Checker::checkBitTest(const Call &call) {
  Exprs steps;
  Expr *first = remember(checkInteger(call.arguments[0]), steps);
  Expr *second = checkInteger(call.arguments[1]);
  Expr *bits = nullptr;
  if (call.name == "LOGTEST")
    bits = makePrimitive(call.form, Primitive::And, {first, second});
  else if (second)
    bits = make(Kind::Primitive, second->type, call.form,
                {makeInteger(call.form, 1, getType("UINT")), first, second},
                Primitive::LoadByte);
  steps.push_back(makePrimitive(call.form, Primitive::NotEqual,
                                {bits, makeInteger(call.form, 0)}));
  return makeSequence(call.form, steps);
}

Expr *Checker::checkShift(const Call &call) {
  Expr *integer = requireIntegers(checkValue(call.arguments[0]), call.name);
  Expr *count = checkInteger(call.arguments[1]);
  Expr *shift = integer ? make(Kind::Primitive, integer->type, call.form,
                               {integer, count}, Primitive::Shift)
                        : nullptr;
  if (!shift)
    return nullptr;
  std::optional<Exact> known = foldInteger(*count);
  if (known = known ? known : foldExactly(call.arguments[1]); known)
    shifts.emplace_back(shift, *known);
  return shift;
}

Expr *Checker::checkByteAccess(const Call &call) {
  Exprs operands;
  if (call.arguments.size() == 3)
    operands.push_back(checkInteger(call.arguments[0]));

  const Form *byte = &call.arguments[call.arguments.size() - 2];
  SmallVector<Variable *> hidden;
  if (Constant *constant = definitions.constants.lookup(byte->name);
      constant && !findVariable(byte->name)) {
    // A constant's form sees no variables.
    byte = &constant->getValue();
    std::swap(hidden, visible);
  }
  if (byte->getHead() != "BYTE" || byte->items.size() != 3)
    operands.push_back(fail(call.form, call.name,
                            " takes its bits as (BYTE size position), and got ",
                            *byte, "."));
  else
    for (const Form &argument : byte->getArguments())
      operands.push_back(checkInteger(argument));
  if (!hidden.empty())
    std::swap(hidden, visible);

  Expr *integer = requireIntegers(checkValue(call.arguments.back()), call.name);
  operands.push_back(integer);
  return integer ? make(Kind::Primitive, integer->type, call.form, operands,
                        call.detail)
                 : nullptr;
}

/// A device would work it out with no more than a `:float`'s precision.
static std::nullptr_t refuseDouble(const Call &call, Problems &problems) {
  return problems.fail(call.form, "Vulkan has no ", call.name,
                       " of a :DOUBLE. Convert it with (FLOAT x).");
}

Expr *Checker::checkFloatFunction(const Call &call) {
  std::optional<Exprs> operands = checkNumbers(call);
  if (!operands)
    return nullptr;
  Type real = chooseFloat(*operands);
  for (Expr *&operand : *operands)
    operand = real ? toFloat(operand, real) : toFloat(operand);
  auto primitive = call.get<Primitive>();
  if (real && real.isF64() && primitive >= Primitive::Exp &&
      primitive <= Primitive::Tanh)
    return refuseDouble(call, *this);
  if (operands->size() != 2)
    return makePrimitive(call.form, primitive, *operands);
  if (primitive == Primitive::Atan)
    return makePrimitive(call.form, Primitive::Atan2, *operands);
  for (Expr *&operand : *operands)
    operand = makePrimitive(call.form, Primitive::Log, {operand});
  return makePrimitive(call.form, Primitive::Divide, *operands);
}

Expr *Checker::checkPower(const Call &call) {
  std::optional<Exprs> operands = checkNumbers(call);
  if (!operands)
    return nullptr;
  Expr *base = operands->front(), *power = operands->back();
  // An integer power stays one, so that it can be worked out by multiplying.
  if (power->type.isScalar() && power->type.hasIntegers()) {
    base = toFloat(base);
    return base ? make(Kind::Primitive, base->type, call.form, {base, power},
                       Primitive::Power)
                : nullptr;
  }
  Type real = chooseFloat(*operands);
  if (real && real.isF64())
    return refuseDouble(call, *this);
  return makePrimitive(call.form, Primitive::Power,
                       {real ? base : toFloat(base), power});
}

Expr *Checker::checkFixed(const Call &call) {
  auto [primitive, operand, result] = call.get<Signature>();
  Exprs operands;
  for (const Form &argument : call.arguments)
    operands.push_back(checkAs(argument, getType(operand)));
  return make(Kind::Primitive, getType(result), call.form, operands, primitive);
}

Expr *Checker::checkClamp(const Call &call) {
  std::optional<Exprs> operands = checkNumbers(call);
  if (!operands || !balance(call.form, *operands))
    return nullptr;
  Expr *raised = makePrimitive(call.form, Primitive::Max,
                               {(*operands)[0], (*operands)[1]});
  return makePrimitive(call.form, Primitive::Min, {raised, (*operands)[2]});
}
