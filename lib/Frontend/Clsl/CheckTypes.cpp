//===- CheckTypes.cpp - Conversions, and the types of literals ------------===//

#include "Checker.h"

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::clsl;

Type Checker::parseType(const Form &form) {
  return definitions.parseType(form.unquote(), *this, [&](StringRef name) {
    return findVariable(name) != nullptr;
  });
}

bool Checker::learn(const Variable &variable, Type type) {
  Type &known = lessons.types[{variable.form, variable.expansion}];
  // A `:float` may be no more than the default of a literal.
  if (known == type || (known && !known.isF32() && isa<FloatType>(known)))
    return false;
  known = type;
  return lessons.areNew = true;
}

//===----------------------------------------------------------------------===//
// Integers
//===----------------------------------------------------------------------===//

std::optional<Exact> Checker::foldInteger(const Expr &expr) {
  if (expr.kind == Kind::Integer)
    return expr.get<Exact>();
  // Division and shifts of what has wrapped would not agree with exact folding.
  if (expr.kind != Kind::Primitive || expr.operands.size() != 2 ||
      !expr.type.hasIntegers())
    return std::nullopt;
  auto left = foldInteger(*expr.operands[0]),
       right = foldInteger(*expr.operands[1]);
  auto fitsSigned = [&](std::optional<Exact> value) {
    return value && fits(*value, expr.type.getWidth(), /*isUnsigned=*/false);
  };
  if (!fitsSigned(left) || !fitsSigned(right))
    return std::nullopt;
  Exact result = -1;
  if (expr.get<Primitive>() == Primitive::Add)
    result = *left + *right;
  else if (expr.get<Primitive>() == Primitive::Subtract)
    result = *left - *right;
  else if (expr.get<Primitive>() == Primitive::Multiply)
    result = *left * *right;
  return result >= 0 && fitsSigned(result) ? std::optional(result)
                                           : std::nullopt;
}

std::optional<Exact> Checker::foldExactly(const Form &form) {
  std::optional<Folded> folded = definitions.fold(
      form, [&](StringRef name) { return findVariable(name) != nullptr; });
  if (!folded || folded->kind != Folded::Kind::Open)
    return std::nullopt;
  for (SmallVector<const Form *> parts = {&form}; !parts.empty();) {
    const Form *part = parts.pop_back_val();
    if (findFunction(part->getHead()))
      return std::nullopt;
    llvm::append_range(parts, llvm::make_pointer_range(part->items));
  }
  return folded->integer;
}

void Checker::checkRange(const Expr &literal) {
  auto value = literal.get<Exact>();
  unsigned width = literal.type.getWidth();
  bool isUnsigned = literal.type.hasUnsigned();
  bool fitsOtherSign = fits(value, width, !isUnsigned);
  if (fits(value, width, isUnsigned) ||
      (isUnsigned && fitsOtherSign && masks.contains(&literal)))
    return;
  Exact end = Exact{1} << (width - !isUnsigned);
  std::string converter =
      phrase("(UINT", width == 32 ? "" : phrase(width), " ", value, ")");
  fail(*literal.form, value, " does not fit ", literal.type, ", which holds ",
       isUnsigned ? 0 : -end, " to ", end - 1, ".",
       !fitsOtherSign
           ? " Convert what it meets to a wider type, or write it as a float."
       : isUnsigned ? phrase(" For its bits, write ", converter, ".")
                    : phrase(" Make it unsigned, as ", converter, " does."));
}

void Checker::settleIntegers() {
  for (Expr *literal : literals)
    if (OpenInteger *open = literal->type.getOpen())
      if (open->mayBeUnsigned && literal->get<Exact>() > INT32_MAX)
        open->solution = getType("UINT");
  for (OpenInteger *open : openIntegers)
    if (!open->findRoot()->solution)
      open->findRoot()->solution = getType("INT");
  for (Variable *counter : counters)
    if (counter->type.getWidth() != 32)
      learn(*counter, counter->type.get());
  for (Expr *literal : literals)
    checkRange(*literal);
}

void Checker::warnOfShifts() {
  for (auto [shift, count] : shifts)
    if (Exact width = shift->type.getWidth(); count >= width || -count >= width)
      warn(*shift->form, "this shifts out all ", width, " bits of ",
           shift->type.getElement(), ", so it gives ",
           count > 0 || shift->type.hasUnsigned() ? "0" : "0 or -1",
           ". Shift by less, or convert to a wider type first.");
}

//===----------------------------------------------------------------------===//
// Floats
//===----------------------------------------------------------------------===//

/// Whether the float `expr` is a `:float` only for want of a context, since it
/// is arithmetic on literals, and on the `variables` that started from those.
static bool isFloatByDefault(const Expr &expr,
                             SmallVectorImpl<Variable *> &variables,
                             unsigned depth = 0) {
  constexpr unsigned maxDepth = 8;
  if (expr.isLiteral)
    return true;
  if (expr.kind == Expr::Kind::Variable) {
    variables.push_back(expr.get<Variable *>());
    return variables.back()->isFlexible;
  }
  if (expr.kind != Expr::Kind::Primitive || depth == maxDepth)
    return false;
  auto primitive = expr.get<Primitive>();
  return primitive >= Primitive::Add && primitive <= Primitive::Abs &&
         llvm::all_of(expr.operands, [&](Expr *operand) {
           return isFloatByDefault(*operand, variables, depth + 1);
         });
}

Type Checker::chooseFloat(ArrayRef<Expr *> operands) {
  Type chosen;
  for (Expr *operand : operands)
    if (operand && operand->type.hasFloats() && (!chosen || chosen.isF32()))
      chosen = operand->type.getElement().get();
  return chosen;
}

Expr *Checker::convertToFloats(Expr *expr, Type element) {
  if (!expr || !expr->isLiteral || expr->type.get() == element)
    return convert(expr, element);
  SmallVector<Expr *, 2> operands = expr->operands;
  // A branch's test is no part of its value.
  for (Expr *&operand : llvm::drop_begin(operands, expr->kind == Kind::If))
    operand = convertToFloats(operand, element);
  Detail detail = expr->detail;
  // Literals become floats themselves, and so need not fit an integer.
  if (expr->kind == Kind::Integer) {
    auto literal = llvm::find(llvm::reverse(literals), expr);
    if (literal != literals.rend())
      literals.erase(std::prev(literal.base()));
    detail = Real{static_cast<float>(expr->get<Exact>()),
                  static_cast<double>(expr->get<Exact>())};
  }
  constexpr double pastHalves = 65520;
  auto *value = std::get_if<Real>(&detail);
  if (value && element.isF16() && std::abs(value->wide) >= pastHalves)
    return fail(*expr->form, *expr->form,
                " does not fit :HALF, which holds -65504 to 65504. Convert "
                "what it meets with (FLOAT x).");
  Expr *converted = make(value ? Kind::Float : expr->kind, element, *expr->form,
                         operands, detail);
  if (converted)
    converted->isLiteral = element.isF32();
  return converted;
}

Expr *Checker::toFloat(Expr *expr, Type element) {
  if (!expr || !expr->type.hasFloats() || expr->isLiteral)
    return convertToFloats(expr, element);
  SmallVector<Variable *> variables;
  if (element.isF32() || !expr->type.get().isF32() ||
      !isFloatByDefault(*expr, variables))
    return expr;
  bool isNews = false;
  for (Variable *variable : variables)
    isNews |= learn(*variable, element);
  // This tree will be thrown away, but its types may teach more.
  return isNews ? convert(expr, element) : expr;
}

//===----------------------------------------------------------------------===//
// Conversions
//===----------------------------------------------------------------------===//

Expr *Checker::convert(Expr *expr, Type element) {
  if (!expr || expr->type.getElement().get() == element)
    return expr;
  return make(Kind::Primitive, expr->type.withElement(element), *expr->form,
              {expr}, Primitive::Convert);
}

static bool isNumber(ExprType type) {
  return type.hasIntegers() || type.hasFloats();
}

static bool haveSameShape(ExprType left, ExprType right, Type anyScalar) {
  return isNumber(left) && isNumber(right) && !left.as<MatrixType>() &&
         !right.as<MatrixType>() &&
         left.withElement(anyScalar).get() ==
             right.withElement(anyScalar).get();
}

Expr *Checker::coerce(Expr *expr, ExprType type) {
  if (!expr)
    return nullptr;
  const Form &form = *expr->form;
  if (expr->isUnreached())
    return make(Kind::Sequence, type, form,
                {expr->operands.front(), make(Kind::Zero, type, form)});
  ExprType given = expr->type;
  bool isConvertible = haveSameShape(given, type, getType("INT"));
  if (isConvertible && type.hasFloats())
    expr = toFloat(expr, type.getElement().get());
  if (!expr || unify(expr->type, type))
    return expr;

  std::string advice;
  if (isConvertible)
    advice = phrase(given.hasFloats() && type.hasIntegers()
                        ? " A float becomes an integer only when asked:"
                    : given.getWidth() != type.getWidth()
                        ? " Two widths never meet unconverted:"
                        : " (INT x) and (UINT x) keep the bits:",
                    " write (", type.getOpen() ? "INT" : phrase(type).substr(1),
                    " ", form, ").");
  return fail(form, form, " is ", given, ", and ", type, " is needed here.",
              advice);
}

/// Lets a literal that is too large for `:int` be converted to `element`.
static void allowUnsigned(Expr *expr, Type element) {
  if (expr && expr->type.getOpen() && element.isUnsignedInteger())
    expr->type.getOpen()->mayBeUnsigned = true;
}

Expr *Checker::checkConversion(const Call &call) {
  const Form &argument = call.arguments.front();
  Type type = getType(call.name);
  // Beyond 32 bits, a constant would not survive being an `:int` first.
  if (std::optional<Exact> exact = foldExactly(argument);
      exact && type.isInteger(64) &&
      (fits(*exact, 64, /*isUnsigned=*/true) ||
       fits(*exact, 64, /*isUnsigned=*/false))) {
    auto bits = static_cast<uint64_t>(*exact);
    return makeInteger(call.form,
                       type.isUnsignedInteger() ? Exact{bits}
                                                : static_cast<int64_t>(bits),
                       type);
  }
  Expr *value = checkValue(argument);
  if (value && !value->type.isBool())
    value = requireNumber(value, call.name);
  value = convertAsAsked(value, type);
  return value ? make(Kind::Sequence, value->type, call.form, {value})
               : nullptr;
}

Expr *Checker::convertAsAsked(Expr *expr, Type element) {
  allowUnsigned(expr, element);
  if (!isa<FloatType>(element))
    return convert(expr, element);
  // Literals are worked out as floats, and what is past a half is infinite.
  if (element.isF16() && expr && expr->isLiteral && expr->kind != Kind::Float)
    return convert(toFloat(expr), element);
  if (expr && expr->kind == Kind::Float && expr->isLiteral)
    return make(Kind::Float, element, *expr->form, {}, expr->detail);
  return convertToFloats(expr, element);
}
