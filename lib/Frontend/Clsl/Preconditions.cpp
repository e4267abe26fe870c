//===- Preconditions.cpp - From ASSUME to a claim -------------------------===//
//
// A precondition's integers are Common Lisp's, which have no type and never
// wrap. So its test is read from the forms, and not from the typed tree. Null
// stands for what was refused.
//
//===----------------------------------------------------------------------===//

#include "Preconditions.h"

#include "kernel/Dialect/Kernel/IR/Preconditions.h"
#include "llvm/ADT/StringSwitch.h"

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::clsl;
using enum ClaimKind;

namespace {
using Claims = SmallVector<ClaimAttr>;

/// A part of one of the shader's parameters.
struct Place {
  const Variable *variable;
  Type type;
  SmallVector<int64_t> path;
};

class ClaimChecker {
public:
  ClaimChecker(Definitions &definitions, const Routine &shader,
               Problems &problems)
      : definitions(definitions), shader(shader), problems(problems),
        builder(definitions.context) {}

  ClaimAttr checkTest(const Form &form);

private:
  struct Operator {
    StringLiteral name;
    unsigned leastArguments, mostArguments;
    ClaimAttr (ClaimChecker::*check)(const Form &);
  };
  static const Operator *findOperator(StringRef name);

  ClaimAttr check(const Form &form);
  ClaimAttr checkCall(const Form &form);
  ClaimAttr checkInteger(const Form &form);
  std::optional<Claims> checkEach(ArrayRef<Form> forms, bool areTests = false);
  ClaimAttr refuse(const Form &form);

  // Leaves.
  const Variable *findParameter(StringRef name) const;
  std::optional<Folded> fold(const Form &form);
  /// The head of `form`, unless the file has its own meaning for that.
  StringRef getBuiltinHead(const Form &form) const;
  bool isSlotReader(const Form &form) const;
  std::optional<int64_t> checkPosition(const Form &form, const Form *index,
                                       int64_t count);
  std::optional<Place> checkParameter(const Form &name);
  bool descend(Place &place, const Form &form, const Form *index);
  std::optional<Place> checkPlace(const Form &form);
  std::optional<Claims> checkSizes(const Form &form);
  bool requireWorkgroups(const Form &form);
  ClaimAttr checkScalar(const Form &form);
  ClaimAttr checkPart(const Form &form);
  ClaimAttr checkLength(const Form &form);
  ClaimAttr checkSubgroupSize(const Form &form);

  // Operators.
  ClaimAttr checkArithmetic(const Form &form);
  ClaimAttr checkUnary(const Form &form);
  ClaimAttr checkConversion(const Form &form);
  ClaimAttr checkPower(const Form &form);
  ClaimAttr checkCommonBits(const Form &form);
  ClaimAttr checkDisjointness(const Form &form);
  ClaimAttr checkBitTest(const Form &form);
  ClaimAttr checkPredicate(const Form &form);
  std::optional<ClaimAttr> checkBitIdiom(const Form &left, int64_t right);
  ClaimAttr checkEquality(const Form &form);
  ClaimAttr checkOrder(const Form &form);
  ClaimAttr checkLogic(const Form &form);
  ClaimAttr checkIf(const Form &form);

  ClaimAttr number(int64_t value) const { return builder.getConstant(value); }
  ClaimAttr negate(ClaimAttr test) const {
    return test ? builder.get(Not, test) : nullptr;
  }
  ClaimAttr conjoin(ArrayRef<ClaimAttr> tests) const {
    return tests.empty() ? builder.getTruth(true) : builder.join(And, tests);
  }

  Definitions &definitions;
  const Routine &shader;
  Problems &problems;
  ClaimBuilder builder;
};
} // namespace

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

ClaimAttr ClaimChecker::check(const Form &form) {
  std::optional<Folded> folded = fold(form);
  // Arithmetic on a typed constant would have wrapped.
  bool isExact = folded && (folded->kind == Folded::Kind::Open ||
                            !findOperator(getBuiltinHead(form)));
  if (isExact && folded->isInteger())
    return number(folded->integer);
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

std::optional<Claims> ClaimChecker::checkEach(ArrayRef<Form> forms,
                                              bool areTests) {
  Claims claims;
  for (const Form &form : forms) {
    claims.push_back(areTests ? checkTest(form) : checkInteger(form));
    if (!claims.back())
      return std::nullopt;
  }
  return claims;
}

//===----------------------------------------------------------------------===//
// Leaves
//===----------------------------------------------------------------------===//

constexpr StringLiteral axisNames = "XYZW";

static std::string getParameterName(const Variable &variable) {
  return StringRef(variable.form->name).lower();
}

const Variable *ClaimChecker::findParameter(StringRef name) const {
  for (const Variable *parameter : shader.parameters)
    if (parameter->form->name == name)
      return parameter;
  return nullptr;
}

std::optional<Folded> ClaimChecker::fold(const Form &form) {
  return definitions.fold(
      form, [&](StringRef name) { return findParameter(name) != nullptr; });
}

StringRef ClaimChecker::getBuiltinHead(const Form &form) const {
  return definitions.operators.contains(form.getHead()) ? "" : form.getHead();
}

bool ClaimChecker::isSlotReader(const Form &form) const {
  return form.items.size() == 2 &&
         definitions.operators.lookup(form.getHead()).slot;
}

/// Which of `count` parts `form` picks: by `index`, or else by its name.
std::optional<int64_t> ClaimChecker::checkPosition(const Form &form,
                                                   const Form *index,
                                                   int64_t count) {
  auto position = static_cast<int64_t>(axisNames.find(form.getHead()));
  if (index) {
    std::optional<Folded> folded = fold(*index);
    if (!folded || !folded->isInteger()) {
      problems.fail(*index, "an index in an ASSUME must be a constant, and ",
                    *index, " is not.");
      return std::nullopt;
    }
    position = folded->integer;
  }
  if (position >= 0 && (position < count || ShapedType::isDynamic(count)))
    return position;
  problems.fail(form, form, " lies outside ", form.items[1], ".");
  return std::nullopt;
}

std::optional<Place> ClaimChecker::checkParameter(const Form &name) {
  const Variable *parameter = findParameter(name.name);
  if (!parameter && definitions.constants.contains(name.name))
    problems.fail(name,
                  "a constant in an ASSUME must be an integer that is "
                  "known when compiling, and ",
                  name, " is not.");
  else if (!parameter)
    problems.fail(name, name,
                  " is an unknown variable. An ASSUME sees only "
                  "the shader's parameters and the constants.");
  if (!parameter || parameter->type.isNothing())
    return std::nullopt;
  return Place{parameter, parameter->type.get(), {}};
}

/// Moves `place` on to the part that `form` picks: by `index`, or else by its
/// name.
bool ClaimChecker::descend(Place &place, const Form &form, const Form *index) {
  clsl::Operator reader = definitions.operators.lookup(form.getHead());
  bool hasParts = reader.slot ? place.type == reader.record->type
                  : index ? isa<ArrayType, VectorType, MatrixType>(place.type)
                          : isa<VectorType>(place.type);
  if (!hasParts) {
    problems.fail(form, form.getHead(), " takes no part of ", place.type, ".");
    return false;
  }
  std::optional<int64_t> position =
      reader.slot ? *reader.slot
                  : checkPosition(form, index, getPartCount(place.type));
  if (!position)
    return false;
  place.path.push_back(*position);
  place.type = getPartType(place.type, *position);
  return true;
}

std::optional<Place> ClaimChecker::checkPlace(const Form &form) {
  if (form.isSymbol())
    return checkParameter(form);
  StringRef head = getBuiltinHead(form);
  bool isIndexed = head == "AREF" && form.items.size() > 2;
  bool isComponent =
      head.size() == 1 && axisNames.contains(head) && form.items.size() == 2;
  if (!isIndexed && !isComponent && !isSlotReader(form)) {
    refuse(form);
    return std::nullopt;
  }
  std::optional<Place> place = checkPlace(form.items[1]);
  if (!place || (!isIndexed && !descend(*place, form, nullptr)))
    return std::nullopt;
  for (const Form &index : form.getArguments().drop_front())
    if (!descend(*place, form, &index))
      return std::nullopt;
  return place;
}

ClaimAttr ClaimChecker::checkScalar(const Form &form) {
  std::optional<Place> place = checkPlace(form);
  if (!place)
    return nullptr;
  const Variable &variable = *place->variable;
  if (variable.kind != Variable::Kind::Uniform)
    return problems.fail(
        form, "ASSUME is checked before the launch, so it cannot read ",
        *variable.form, ". Pass the value as a uniform without :STORAGE.");
  if (!place->type.isInteger())
    return problems.fail(form, "ASSUME takes only integers and bools, and ",
                         form, " is ", place->type, ".");
  ClaimAttr scalar =
      builder.getScalar(getParameterName(variable),
                        getScalarPosition(variable.type.get(), place->path));
  return place->type.isInteger(1) ? builder.get(Less, {number(0), scalar})
                                  : scalar;
}

bool ClaimChecker::requireWorkgroups(const Form &form) {
  if (shader.stage != Stage::Compute)
    problems.fail(form, form,
                  " is only for a compute shader. Remove it, or "
                  "change the stage.");
  return shader.stage == Stage::Compute;
}

/// The components of NUM-WORKGROUPS, WORKGROUP-SIZE or IMAGE-SIZE.
std::optional<Claims> ClaimChecker::checkSizes(const Form &form) {
  if (form.getHead() == "IMAGE-SIZE") {
    std::optional<Place> image = checkPlace(form.items[1]);
    if (image && !isa<ImageType>(image->type))
      problems.fail(form, "IMAGE-SIZE takes an (:IMAGE-2D format), and ",
                    form.items[1], " is ", image->type, ".");
    if (!image || !isa<ImageType>(image->type))
      return std::nullopt;
    std::string name = getParameterName(*image->variable);
    return Claims{builder.getLength(name, 0), builder.getLength(name, 1)};
  }
  if (!requireWorkgroups(form))
    return std::nullopt;
  return llvm::map_to_vector(llvm::seq(3U), [&](unsigned axis) {
    return form.getHead() == "NUM-WORKGROUPS"
               ? builder.getWorkgroupCount(axis)
               : number(shader.workgroupSize[axis]);
  });
}

ClaimAttr ClaimChecker::checkPart(const Form &form) {
  const Form &whole = form.items[1];
  size_t sizesLength = llvm::StringSwitch<size_t>(getBuiltinHead(whole))
                           .Case("NUM-WORKGROUPS", 1)
                           .Case("WORKGROUP-SIZE", 1)
                           .Case("IMAGE-SIZE", 2)
                           .Default(SIZE_MAX);
  if (whole.items.size() != sizesLength || form.items.size() > 3)
    return checkScalar(form);
  std::optional<Claims> sizes = checkSizes(whole);
  if (!sizes)
    return nullptr;
  std::optional<int64_t> axis =
      checkPosition(form, form.items.size() == 3 ? &form.items[2] : nullptr,
                    llvm::range_size(*sizes));
  return axis ? (*sizes)[*axis] : nullptr;
}

ClaimAttr ClaimChecker::checkLength(const Form &form) {
  std::optional<Place> place = checkPlace(form.items[1]);
  if (!place)
    return nullptr;
  auto array = dyn_cast<ArrayType>(place->type);
  if (!array)
    return problems.fail(form, "LENGTH takes an array, and ", form.items[1],
                         " is ", place->type, ".");
  return array.hasRunTimeLength()
             ? builder.getLength(getParameterName(*place->variable))
             : number(array.getLength());
}

ClaimAttr ClaimChecker::checkSubgroupSize(const Form &form) {
  return requireWorkgroups(form) ? builder.getSubgroupSize() : nullptr;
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
    return number(folded->integer);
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
                                                     int64_t right) {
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

/// All of `form` as it was written, on one line and without comments.
static std::string getWholeText(const Form &form) {
  if (!form.isList())
    return form.text.str();
  return "(" + llvm::join(llvm::map_to_vector(form.items, getWholeText), " ") +
         ")";
}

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
