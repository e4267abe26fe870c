//===- ClaimSpelling.cpp - Write claims as source text --------------------===//

#include "kernel/Dialect/Kernel/IR/Origin.h"
#include "kernel/Dialect/Kernel/IR/Preconditions.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace mlir::kernel;
using llvm::formatv;
using enum ClaimKind;

static StringRef getAxisName(int64_t axis) {
  return stringifyAxis(static_cast<Axis>(axis));
}

static bool isFlag(FuncOp kernel, ClaimAttr claim) {
  return claim.getKind() == Scalar && getLeafType(kernel, claim).isInteger(1);
}

/// Whether `claim` asks if a bool is true.
static bool testsFlag(FuncOp kernel, ClaimAttr claim) {
  return claim.getKind() == Less && isFlag(kernel, claim.getOperand(1)) &&
         claim.getOperand(0) == ClaimBuilder(claim.getContext()).getConstant(0);
}

static Type getDataType(FuncOp kernel, ClaimAttr leaf) {
  return cast<RefType>(getParameter(kernel, leaf).getType()).getElement();
}

using PartSpeller = std::string (*)(StringRef whole, Type type, int64_t part);

static std::string spellScalar(FuncOp kernel, ClaimAttr leaf,
                               PartSpeller spellPart) {
  std::string text = leaf.getParameterName().str();
  Type type = getDataType(kernel, leaf);
  for (int64_t part : getScalarPath(type, leaf.getNumber())) {
    text = spellPart(text, type, part);
    type = getPartType(type, part);
  }
  return text;
}

//===----------------------------------------------------------------------===//
// Lisp
//===----------------------------------------------------------------------===//

static std::string spellLispPart(StringRef whole, Type type, int64_t part) {
  if (auto record = dyn_cast<StructType>(type))
    return formatv("({}-{} {})", record.getName(),
                   record.getMemberNames()[part].getValue(), whole);
  if (isa<VectorType>(type))
    return formatv("({} {})", getAxisName(part), whole);
  return formatv("(aref {} {})", whole, part);
}

static std::string spellLispLeaf(FuncOp kernel, ClaimAttr leaf) {
  switch (leaf.getKind()) {
  case Constant:
    return std::to_string(leaf.getNumber());
  case Scalar:
    return formatv(isFlag(kernel, leaf) ? "(if {} 1 0)" : "{}",
                   spellScalar(kernel, leaf, spellLispPart));
  case Length:
    if (isa<ImageType>(getDataType(kernel, leaf)))
      return formatv("({} (image-size {}))", getAxisName(leaf.getNumber()),
                     leaf.getParameterName().getValue());
    return formatv("(length {})", leaf.getParameterName().getValue());
  case WorkgroupCount:
    return formatv("({} (num-workgroups))", getAxisName(leaf.getNumber()));
  default:
    return "(subgroup-size)";
  }
}

static StringRef getLispOperator(ClaimKind kind) {
  static constexpr std::pair<ClaimKind, StringLiteral> names[] = {
      {Add, "+"},        {Sub, "-"},        {Mul, "*"},     {FloorDiv, "floor"},
      {FloorMod, "mod"}, {Div, "truncate"}, {Shift, "ash"}, {Select, "if"},
      {Less, "<"},       {AtMost, "<="},    {Equal, "="}};
  for (auto [named, name] : names)
    if (named == kind)
      return name;
  return stringifyClaimKind(kind);
}

/// The operands of `claim`, where (+ (+ a b) c) has three.
static SmallVector<ClaimAttr> getChain(ClaimAttr claim) {
  ClaimKind kind = claim.getKind();
  if (!llvm::is_contained({Add, Sub, Mul, Min, Max, And, Or}, kind) ||
      claim.getOperand(0).getKind() != kind)
    return llvm::to_vector(claim.getOperands());
  SmallVector<ClaimAttr> chain = getChain(claim.getOperand(0));
  chain.push_back(claim.getOperand(1));
  return chain;
}

static std::string spellLisp(FuncOp kernel, ClaimAttr claim) {
  if (claim.isLeaf())
    return spellLispLeaf(kernel, claim);
  if (testsFlag(kernel, claim))
    return spellScalar(kernel, claim.getOperand(1), spellLispPart);
  if (claim.getKind() == PowerOfTwo)
    return formatv("(and (plusp {0}) (zerop (logand {0} (1- {0}))))",
                   spellLisp(kernel, claim.getOperand(0)));
  std::string text = "(" + getLispOperator(claim.getKind()).str();
  for (ClaimAttr operand : getChain(claim))
    text += " " + spellLisp(kernel, operand);
  return text + ")";
}

//===----------------------------------------------------------------------===//
// Infix
//===----------------------------------------------------------------------===//

namespace {
/// How tightly an expression binds.
enum class Level {
  Choice,
  Either,
  Both,
  Comparison,
  Sum,
  Product,
  Prefix,
  Atom
};

struct Infix {
  /// Its text, for a place that needs at least `least`.
  std::string at(Level least) const {
    return level < least ? "(" + text + ")" : text;
  }

  std::string text;
  Level level = Level::Atom;
};
} // namespace

static Infix combine(const Infix &lhs, StringRef sign, const Infix &rhs,
                     Level level) {
  auto tighter = static_cast<Level>(llvm::to_underlying(level) + 1);
  return {formatv("{} {} {}", lhs.at(level), sign, rhs.at(tighter)), level};
}

static std::string spellInfixPart(StringRef whole, Type type, int64_t part) {
  if (auto record = dyn_cast<StructType>(type))
    return formatv("{}.{}", whole, record.getMemberNames()[part].getValue());
  if (isa<VectorType>(type))
    return formatv("{}.{}", whole, getAxisName(part));
  return formatv("{}[{}]", whole, part);
}

static Infix spellInfixLeaf(FuncOp kernel, ClaimAttr leaf) {
  switch (leaf.getKind()) {
  case Constant:
    return {std::to_string(leaf.getNumber()), Level::Prefix};
  case Scalar:
    return {formatv(isFlag(kernel, leaf) ? "(1 if {} else 0)" : "{}",
                    spellScalar(kernel, leaf, spellInfixPart))};
  case Length:
    return {formatv("{}.length()", leaf.getParameterName().getValue())};
  case WorkgroupCount:
    return {formatv("kernel.grid_dim.{}", getAxisName(leaf.getNumber()))};
  default:
    return {"kernel.warp.size"};
  }
}

/// For the kinds that the notation has no sign for, the same without them.
static ClaimAttr expandFloor(ClaimAttr claim) {
  ClaimBuilder builder(claim.getContext());
  ClaimAttr dividend = claim.getOperand(0), divisor = claim.getOperand(1);
  ClaimAttr left = builder.get(
      Rem, {builder.get(Add, {builder.get(Rem, {dividend, divisor}), divisor}),
            divisor});
  if (claim.getKind() == FloorMod)
    return left;
  return builder.get(Div, {builder.get(Sub, {dividend, left}), divisor});
}

static Infix applyInfix(ClaimKind kind, ArrayRef<Infix> operands) {
  static constexpr std::tuple<ClaimKind, StringLiteral, Level> signs[] = {
      {Add, "+", Level::Sum},
      {Sub, "-", Level::Sum},
      {Mul, "*", Level::Product},
      {Div, "/", Level::Product},
      {Rem, "%", Level::Product},
      {Less, "<", Level::Comparison},
      {AtMost, "<=", Level::Comparison},
      {Equal, "==", Level::Comparison},
      {And, "and", Level::Both},
      {Or, "or", Level::Either}};
  for (auto [written, sign, level] : signs)
    if (written == kind)
      return combine(operands[0], sign, operands[1], level);
  switch (kind) {
  case Select:
    return {formatv("{} if {} else {}", operands[1].at(Level::Either),
                    operands[0].at(Level::Either), operands[2].text),
            Level::Choice};
  case PowerOfTwo:
    return {
        formatv("{0} > 0 and {0} & ({0} - 1) == 0", operands[0].at(Level::Sum)),
        Level::Both};
  case Not:
    return {"not " + operands[0].at(Level::Prefix), Level::Prefix};
  default:
    return {formatv("{}({}, {})", stringifyClaimKind(kind), operands[0].text,
                    operands[1].text)};
  }
}

static Infix spellInfix(FuncOp kernel, ClaimAttr claim) {
  if (claim.isLeaf())
    return spellInfixLeaf(kernel, claim);
  if (testsFlag(kernel, claim))
    return {spellScalar(kernel, claim.getOperand(1), spellInfixPart)};
  if (claim.getKind() == FloorDiv || claim.getKind() == FloorMod)
    return spellInfix(kernel, expandFloor(claim));
  return applyInfix(claim.getKind(),
                    llvm::map_to_vector(claim.getOperands(), [&](auto operand) {
                      return spellInfix(kernel, operand);
                    }));
}

//===----------------------------------------------------------------------===//
// Choosing the notation
//===----------------------------------------------------------------------===//

std::string kernel::spell(FuncOp kernel, ClaimAttr claim) {
  if (std::optional<Notation> notation = getNotation(kernel.getLoc()))
    return notation == Notation::Lisp ? spellLisp(kernel, claim)
                                      : spellInfix(kernel, claim).text;
  std::string attribute = formatv("{}", Attribute(claim));
  return StringRef(attribute).split('<').second.drop_back().str();
}

bool kernel::canStatePreconditions(FuncOp kernel) {
  return getNotation(kernel.getLoc()) || !getOrigin(kernel.getLoc());
}

std::string kernel::spellAssume(FuncOp kernel, ClaimAttr test) {
  std::optional<Notation> notation = getNotation(kernel.getLoc());
  return formatv(!notation                    ? "#kernel.precondition<{}>"
                 : notation == Notation::Lisp ? "(assume {})"
                                              : "assume({})",
                 spell(kernel, test));
}
