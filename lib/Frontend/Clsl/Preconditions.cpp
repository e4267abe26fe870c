//===- Preconditions.cpp - From ASSUME to a claim -------------------------===//

#include "Preconditions.h"

#include "ClaimChecker.h"
#include "llvm/ADT/StringSwitch.h"

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::clsl;
using enum ClaimKind;

const ClaimChecker::Operator *ClaimChecker::findOperator(StringRef name) {
  using C = ClaimChecker;
  constexpr unsigned any = maxClaimSize;
  static constexpr Operator operators[] = {
      {"X", 1, 1, &C::checkPart},
      {"Y", 1, 1, &C::checkPart},
      {"Z", 1, 1, &C::checkPart},
      {"W", 1, 1, &C::checkPart},
      {"AREF", 2, any, &C::checkPart},
      {"LENGTH", 1, 1, &C::checkLength},
      {"SUBGROUP-SIZE", 0, 0, &C::checkSubgroupSize},
      {"+", 1, any, &C::checkArithmetic},
      {"-", 1, any, &C::checkArithmetic},
      {"*", 1, any, &C::checkArithmetic},
      {"MIN", 1, any, &C::checkArithmetic},
      {"MAX", 1, any, &C::checkArithmetic},
      {"MOD", 2, 2, &C::checkArithmetic},
      {"REM", 2, 2, &C::checkArithmetic},
      {"FLOOR", 1, 2, &C::checkArithmetic},
      {"CEILING", 1, 2, &C::checkArithmetic},
      {"TRUNCATE", 1, 2, &C::checkArithmetic},
      {"ASH", 2, 2, &C::checkArithmetic},
      {"EXPT", 2, 2, &C::checkPower},
      {"1+", 1, 1, &C::checkUnary},
      {"1-", 1, 1, &C::checkUnary},
      {"ABS", 1, 1, &C::checkUnary},
      {"LOGNOT", 1, 1, &C::checkUnary},
      {"INT", 1, 1, &C::checkConversion},
      {"UINT", 1, 1, &C::checkConversion},
      {"INT64", 1, 1, &C::checkConversion},
      {"UINT64", 1, 1, &C::checkConversion},
      {"THE", 2, 2, &C::checkConversion},
      {"LOGAND", 2, 2, &C::checkCommonBits},
      {"LOGTEST", 2, 2, &C::checkBitTest},
      {"ZEROP", 1, 1, &C::checkPredicate},
      {"PLUSP", 1, 1, &C::checkPredicate},
      {"MINUSP", 1, 1, &C::checkPredicate},
      {"EVENP", 1, 1, &C::checkPredicate},
      {"ODDP", 1, 1, &C::checkPredicate},
      {"=", 1, any, &C::checkEquality},
      {"/=", 1, any, &C::checkEquality},
      {"<", 1, any, &C::checkOrder},
      {"<=", 1, any, &C::checkOrder},
      {">", 1, any, &C::checkOrder},
      {">=", 1, any, &C::checkOrder},
      {"AND", 0, any, &C::checkLogic},
      {"OR", 0, any, &C::checkLogic},
      {"NOT", 1, 1, &C::checkLogic},
      {"IF", 3, 3, &C::checkIf}};
  const Operator *found = llvm::find_if(
      operators, [&](const Operator &each) { return each.name == name; });
  return found == std::end(operators) ? nullptr : found;
}

//===----------------------------------------------------------------------===//
// Forms
//===----------------------------------------------------------------------===//

ClaimAttr ClaimChecker::refuse(const Form &form) {
  return problems.fail(
      form, "ASSUME cannot hold ", form,
      ". Its test is made of integer constants, integer uniforms, lengths, "
      "NUM-WORKGROUPS and SUBGROUP-SIZE, with arithmetic, comparisons, AND, OR "
      "and NOT.");
}

/// A claim's own constants have 64 bits with their sign, so a larger one is a
/// sum.
ClaimAttr ClaimChecker::checkConstant(const Form &form, Exact value) {
  if (fits(value, 64, /*isUnsigned=*/false))
    return number(static_cast<int64_t>(value));
  if (!fits(value, 64, /*isUnsigned=*/true))
    return problems.fail(
        form, "a constant in an ASSUME has at most 64 bits, and this is ",
        value, ".");
  ClaimAttr half = number(static_cast<int64_t>(value >> 1));
  return builder.join(Add,
                      {half, half, number(static_cast<int64_t>(value & 1))});
}

ClaimAttr ClaimChecker::check(const Form &form) {
  std::optional<Folded> folded = fold(form);
  // Arithmetic on a typed constant would have wrapped.
  bool isExact = folded && (folded->kind == Folded::Kind::Open ||
                            !findOperator(getBuiltinHead(form)));
  if (isExact && folded->isInteger())
    return checkConstant(form, folded->integer);
  if (isExact && folded->kind == Folded::Kind::Bool)
    return builder.getTruth(folded->integer);
  if (form.isSymbol() || isSlotReader(form))
    return checkScalar(form);
  ClaimAttr claim = checkCall(form);
  if (claim && isTooLarge(claim))
    return problems.fail(form, "the test of an ASSUME has at most ",
                         maxClaimSize, " parts. Split it up.");
  return claim;
}

ClaimAttr ClaimChecker::checkCall(const Form &form) {
  const Operator *meaning = findOperator(getBuiltinHead(form));
  if (!meaning && definitions.macros.contains(form.getHead()))
    return problems.fail(form, explainMacro(form.getHead()));
  if (!meaning)
    return refuse(form);
  size_t count = form.getArguments().size();
  if (count < meaning->leastArguments || count > meaning->mostArguments)
    return problems.fail(form, meaning->name, " has too ",
                         count < meaning->leastArguments ? "few" : "many",
                         " arguments for an ASSUME.");
  return (this->*meaning->check)(form);
}

ClaimAttr ClaimChecker::checkTest(const Form &form) {
  ClaimAttr claim = check(form);
  if (!claim || claim.isTest())
    return claim;
  return problems.fail(form, "a test must be :BOOL, and ", form,
                       " is an integer. Compare it, as in (/= ", form, " 0).");
}

ClaimAttr ClaimChecker::checkInteger(const Form &form) {
  ClaimAttr claim = check(form);
  if (!claim || !claim.isTest())
    return claim;
  return problems.fail(form, "an integer is needed here, and ", form,
                       " is :BOOL.");
}

std::optional<ClaimChecker::Claims>
ClaimChecker::checkEach(ArrayRef<Form> forms, bool areTests) {
  Claims claims;
  for (const Form &form : forms) {
    claims.push_back(areTests ? checkTest(form) : checkInteger(form));
    if (!claims.back())
      return std::nullopt;
  }
  return claims;
}

//===----------------------------------------------------------------------===//
// Integers
//===----------------------------------------------------------------------===//

ClaimAttr ClaimChecker::checkArithmetic(const Form &form) {
  std::optional<Claims> operands = checkEach(form.getArguments());
  if (!operands)
    return nullptr;
  StringRef name = form.getHead();
  if (name == "-" && operands->size() == 1)
    return builder.getNegative(operands->front());
  if (name == "CEILING" && operands->size() == 2)
    return builder.getNegative(builder.get(
        FloorDiv, {builder.getNegative(operands->front()), operands->back()}));
  return builder.join(llvm::StringSwitch<ClaimKind>(name)
                          .Case("+", Add)
                          .Case("-", Sub)
                          .Case("*", Mul)
                          .Case("MIN", Min)
                          .Case("MAX", Max)
                          .Case("MOD", FloorMod)
                          .Case("REM", Rem)
                          .Case("TRUNCATE", Div)
                          .Case("ASH", Shift)
                          .Default(FloorDiv),
                      *operands);
}

ClaimAttr ClaimChecker::checkUnary(const Form &form) {
  ClaimAttr operand = checkInteger(form.items[1]);
  if (!operand)
    return nullptr;
  StringRef name = form.getHead();
  if (name == "ABS")
    return builder.getAbsolute(operand);
  if (name == "LOGNOT")
    return builder.get(Sub, {number(-1), operand});
  return builder.get(name == "1+" ? Add : Sub, {operand, number(1)});
}

/// Only a constant's bits are read anew, as in (UINT -1).
ClaimAttr ClaimChecker::checkConversion(const Form &form) {
  if (std::optional<Folded> folded = fold(form); folded && folded->isInteger())
    return checkConstant(form, folded->integer);
  return checkInteger(form.items.back());
}

ClaimAttr ClaimChecker::checkPower(const Form &form) {
  std::optional<Claims> operands = checkEach(form.getArguments());
  if (!operands)
    return nullptr;
  ClaimAttr base = operands->front(), power = operands->back();
  if (base == number(2))
    return builder.get(Shift, {number(1), power});
  if (power.getKind() != ClaimKind::Constant || power.getNumber() < 1 ||
      power.getNumber() > maxClaimShift)
    return problems.fail(form,
                         "EXPT in an ASSUME takes a base of 2, or a "
                         "constant power from 1 to ",
                         maxClaimShift, ".");
  return builder.join(Mul, Claims(power.getNumber(), base));
}

constexpr StringLiteral maskAdvice =
    " in an ASSUME takes a constant mask, or tests for a power of two as in "
    "(ZEROP (LOGAND n (1- n))).";

ClaimAttr ClaimChecker::checkCommonBits(const Form &form) {
  std::optional<Claims> operands = checkEach(form.getArguments());
  if (!operands)
    return nullptr;
  ClaimAttr bits = builder.getCommonBits(operands->front(), operands->back());
  return bits ? bits : problems.fail(form, form.getHead(), maskAdvice);
}

//===----------------------------------------------------------------------===//
// Tests
//===----------------------------------------------------------------------===//

/// Whether the two arguments of `form` share no bit.
ClaimAttr ClaimChecker::checkDisjointness(const Form &form) {
  std::optional<Claims> operands = checkEach(form.getArguments());
  if (!operands)
    return nullptr;
  ClaimAttr test = builder.getDisjointness(operands->front(), operands->back());
  return test ? test : problems.fail(form, form.getHead(), maskAdvice);
}

ClaimAttr ClaimChecker::checkBitTest(const Form &form) {
  return negate(checkDisjointness(form));
}

/// That `left` equals `right`, if that is one of the usual ways to ask about
/// bits. Claims have no operators for those.
std::optional<ClaimAttr> ClaimChecker::checkBitIdiom(const Form &left,
                                                     Exact right) {
  StringRef name = getBuiltinHead(left);
  if (name == "LOGAND" && left.items.size() == 3 && right == 0)
    return checkDisjointness(left);
  if (name != "LOGCOUNT" || left.items.size() != 2 || right != 1)
    return std::nullopt;
  ClaimAttr counted = checkInteger(left.items[1]);
  return counted ? builder.get(PowerOfTwo, counted) : nullptr;
}

ClaimAttr ClaimChecker::checkPredicate(const Form &form) {
  StringRef name = form.getHead();
  if (name == "ZEROP")
    if (std::optional<ClaimAttr> idiom = checkBitIdiom(form.items[1], 0))
      return *idiom;
  ClaimAttr operand = checkInteger(form.items[1]);
  if (!operand)
    return nullptr;
  if (name == "PLUSP")
    return builder.get(Less, {number(0), operand});
  if (name == "MINUSP")
    return builder.get(Less, {operand, number(0)});
  if (name != "ZEROP")
    operand = builder.get(FloorMod, {operand, number(2)});
  return builder.get(Equal, {operand, number(name == "ODDP")});
}

ClaimAttr ClaimChecker::checkEquality(const Form &form) {
  ArrayRef<Form> arguments = form.getArguments();
  bool isEqual = form.getHead() == "=";
  for (unsigned side : llvm::seq(arguments.size() == 2 ? 2U : 0U))
    if (std::optional<Folded> other = fold(arguments[1 - side]);
        other && other->isInteger())
      if (auto idiom = checkBitIdiom(arguments[side], other->integer))
        return isEqual ? *idiom : negate(*idiom);
  if (isEqual)
    return checkOrder(form);
  std::optional<Claims> operands = checkEach(arguments);
  if (!operands)
    return nullptr;
  Claims tests;
  for (auto [index, operand] : llvm::enumerate(*operands))
    for (ClaimAttr later : llvm::drop_begin(*operands, index + 1))
      if (tests.size() <= maxClaimSize)
        tests.push_back(negate(builder.get(Equal, {operand, later})));
  return conjoin(tests);
}

ClaimAttr ClaimChecker::checkOrder(const Form &form) {
  std::optional<Claims> operands = checkEach(form.getArguments());
  if (!operands)
    return nullptr;
  StringRef name = form.getHead();
  if (name.starts_with(">"))
    std::reverse(operands->begin(), operands->end());
  ClaimKind kind = name == "=" ? Equal : name.ends_with("=") ? AtMost : Less;
  Claims tests;
  for (auto [left, right] : llvm::zip(*operands, llvm::drop_begin(*operands)))
    tests.push_back(builder.get(kind, {left, right}));
  return conjoin(tests);
}

ClaimAttr ClaimChecker::checkLogic(const Form &form) {
  std::optional<Claims> tests =
      checkEach(form.getArguments(), /*areTests=*/true);
  if (!tests)
    return nullptr;
  if (form.getHead() == "NOT")
    return negate(tests->front());
  if (form.getHead() == "AND")
    return conjoin(*tests);
  return tests->empty() ? builder.getTruth(false) : builder.join(Or, *tests);
}

ClaimAttr ClaimChecker::checkIf(const Form &form) {
  ClaimAttr test = checkTest(form.items[1]);
  ClaimAttr yes = test ? check(form.items[2]) : nullptr;
  if (!yes)
    return nullptr;
  ClaimAttr no =
      yes.isTest() ? checkTest(form.items[3]) : checkInteger(form.items[3]);
  return no ? builder.get(Select, {test, yes, no}) : nullptr;
}

//===----------------------------------------------------------------------===//
// ASSUME
//===----------------------------------------------------------------------===//

bool clsl::statesPreconditions(const Definitions &definitions,
                               const Form &form) {
  if (form.getHead() != "PROGN")
    return form.getHead() == "ASSUME" &&
           !definitions.operators.contains("ASSUME");
  return form.items.size() > 1 &&
         llvm::all_of(form.getArguments(), [&](const Form &each) {
           return statesPreconditions(definitions, each);
         });
}

void clsl::checkPreconditions(Definitions &definitions, Routine &shader,
                              const Form &form, Problems &problems) {
  if (form.getHead() == "PROGN") {
    for (const Form &each : form.getArguments())
      checkPreconditions(definitions, shader, each, problems);
    return;
  }
  if (form.items.size() != 2) {
    problems.fail(form, "ASSUME has too ",
                  form.items.size() < 2 ? "few" : "many",
                  " arguments. Write (ASSUME test).");
    return;
  }
  const Form &test = form.items[1];
  if (ClaimAttr claim =
          ClaimChecker(definitions, shader, problems).checkTest(test))
    shader.preconditions.push_back(
        PreconditionAttr::get(definitions.context, claim, getWholeText(test)));
}
