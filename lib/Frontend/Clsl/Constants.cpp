//===- Constants.cpp - Work out scalars while compiling -------------------===//
//
// Lengths and workgroup sizes need their values before any code is typed. An
// integer of no type is exact, as in Common Lisp; a typed one wraps.
//
//===----------------------------------------------------------------------===//

#include "Definitions.h"

#include "llvm/Support/SaveAndRestore.h"

#include <cmath>

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::clsl;

using Kind = Folded::Kind;

/// Larger integers are not worked out. Any two below this have a sum.
constexpr unsigned maxBits = 126;

static Exact getMagnitude(Exact value) { return value < 0 ? -value : value; }

static std::optional<Exact> multiply(Exact left, Exact right) {
  constexpr Exact most = Exact{1} << maxBits;
  if (right != 0 && getMagnitude(left) > most / getMagnitude(right))
    return std::nullopt;
  return left * right;
}

static float getReal(Folded value) {
  return value.kind == Kind::Float ? value.real
                                   : static_cast<float>(value.integer);
}

static Folded makeFloat(float real) { return {Kind::Float, 0, real}; }

static std::optional<Folded> makeInteger(Kind kind,
                                         std::optional<Exact> integer) {
  if (!integer || !fits(*integer, maxBits, /*isUnsigned=*/false))
    return std::nullopt;
  if (kind == Kind::Int)
    return Folded{kind, static_cast<int32_t>(*integer)};
  if (kind == Kind::Uint)
    return Folded{kind, static_cast<uint32_t>(*integer)};
  return Folded{kind, *integer};
}

/// Only the conversions that need no asking.
static std::optional<Folded> coerce(Folded value, Kind kind) {
  if (value.kind == kind)
    return value;
  if (kind == Kind::Float && value.isInteger())
    return makeFloat(getReal(value));
  std::optional<Folded> typed = makeInteger(kind, value.integer);
  if (value.kind == Kind::Open && typed && typed->isInteger() &&
      typed->integer == value.integer)
    return typed;
  return std::nullopt;
}

static std::optional<Exact> divide(StringRef name, Exact left, Exact right) {
  if (right == 0)
    return 0;
  Exact floor = left / right - (left % right != 0 && (left < 0) != (right < 0));
  Exact modulus = left - floor * right;
  if (name == "ROUND") {
    Exact below = getMagnitude(modulus), above = getMagnitude(right) - below;
    return floor + (below > above || (below == above && floor % 2 != 0));
  }
  return llvm::StringSwitch<std::optional<Exact>>(name)
      .Case("FLOOR", floor)
      .Case("CEILING", floor + (modulus != 0))
      .Case("TRUNCATE", left / right)
      .Case("MOD", modulus)
      .Case("REM", left % right)
      .Default(std::nullopt);
}

static bool isRounding(StringRef name) {
  return name == "FLOOR" || name == "CEILING" || name == "TRUNCATE" ||
         name == "ROUND";
}

static std::optional<Exact> raise(Exact base, Exact power) {
  if (power < 0 || power > maxBits)
    return std::nullopt;
  std::optional<Exact> result = 1;
  while (result && power--)
    result = multiply(*result, base);
  return result;
}

static std::optional<Exact> foldIntegers(StringRef name, Exact left,
                                         Exact right) {
  if (isRounding(name) || name == "MOD" || name == "REM")
    return divide(name, left, right);
  return llvm::StringSwitch<std::optional<Exact>>(name)
      .Case("+", left + right)
      .Case("-", left - right)
      .Case("*", multiply(left, right))
      .Case("MIN", std::min(left, right))
      .Case("MAX", std::max(left, right))
      .Case("LOGAND", left & right)
      .Case("LOGIOR", left | right)
      .Case("LOGXOR", left ^ right)
      .Case("EXPT", raise(left, right))
      .Default(std::nullopt);
}

static std::optional<Folded> roundFloat(StringRef name, float real) {
  real = name == "FLOOR"     ? std::floor(real)
         : name == "CEILING" ? std::ceil(real)
         : name == "ROUND"   ? std::nearbyint(real)
                             : std::trunc(real);
  if (!(std::fabs(real) < 0x1p31F))
    return std::nullopt;
  return Folded{Kind::Int, static_cast<int64_t>(real)};
}

static std::optional<Folded> foldFloats(StringRef name, float left,
                                        float right) {
  if (isRounding(name))
    return roundFloat(name, left / right);
  return llvm::StringSwitch<std::optional<Folded>>(name)
      .Case("+", makeFloat(left + right))
      .Case("-", makeFloat(left - right))
      .Case("*", makeFloat(left * right))
      .Case("/", makeFloat(left / right))
      .Case("MIN", makeFloat(right < left ? right : left))
      .Case("MAX", makeFloat(left < right ? right : left))
      .Default(std::nullopt);
}

template <typename Number>
static std::optional<bool> compare(StringRef name, Number left, Number right) {
  return llvm::StringSwitch<std::optional<bool>>(name)
      .Case("=", left == right)
      .Case("/=", left != right)
      .Case("<", left < right)
      .Case("<=", left <= right)
      .Case(">", left > right)
      .Case(">=", left >= right)
      .Default(std::nullopt);
}

static std::optional<Folded> foldBinary(StringRef name, Folded left,
                                        Folded right) {
  if (name == "ASH" && left.isInteger() && right.isInteger()) {
    if (right.integer < 0)
      return makeInteger(
          left.kind, left.integer >> std::min<Exact>(-right.integer, maxBits));
    std::optional<Exact> factor = raise(2, right.integer);
    return makeInteger(left.kind,
                       factor ? multiply(left.integer, *factor) : factor);
  }
  Kind kind = std::max(left.kind, right.kind);
  if (kind == Kind::Bool || !coerce(left, kind) || !coerce(right, kind))
    return std::nullopt;
  bool isFloat = kind == Kind::Float;
  if (std::optional<bool> holds =
          isFloat ? compare(name, getReal(left), getReal(right))
                  : compare(name, left.integer, right.integer))
    return Folded{Kind::Bool, *holds};
  if (isFloat)
    return foldFloats(name, getReal(left), getReal(right));
  return makeInteger(kind, foldIntegers(name, left.integer, right.integer));
}

static std::optional<Folded> foldUnary(StringRef name, Folded value) {
  if (name == "1+" || name == "1-")
    return foldBinary(name.drop_front(), value, {Kind::Open, 1});
  if (name == "-")
    return value.kind == Kind::Float ? makeFloat(-value.real)
                                     : foldBinary(name, {}, value);
  if (name == "FLOAT")
    return coerce(value, Kind::Float);
  if (name == "SQRT" && value.kind != Kind::Bool)
    return makeFloat(std::sqrt(getReal(value)));
  if (value.kind == Kind::Float && (name == "INT" || isRounding(name)))
    return roundFloat(name, value.real);
  if (!value.isInteger())
    return std::nullopt;
  if (name == "INT" || name == "UINT") {
    if (value.kind == Kind::Open && !coerce(value, Kind::Int) &&
        (name == "INT" || !coerce(value, Kind::Uint)))
      return std::nullopt;
    return makeInteger(name == "INT" ? Kind::Int : Kind::Uint, value.integer);
  }
  Exact bits = value.integer < 0 ? ~value.integer : value.integer;
  uint64_t low = bits, high = bits >> 64;
  return makeInteger(
      value.kind,
      llvm::StringSwitch<std::optional<Exact>>(name)
          .Case("ABS", getMagnitude(value.integer))
          .Case("LOGNOT", ~value.integer)
          .Case("LOGCOUNT", llvm::popcount(low) + llvm::popcount(high))
          .Case("INTEGER-LENGTH",
                high ? 64 + llvm::bit_width(high) : llvm::bit_width(low))
          .Default(std::nullopt));
}

std::optional<Folded> Definitions::foldCall(const Form &form, Shadows shadows) {
  StringRef name = form.getHead();
  ArrayRef<Form> arguments = form.getArguments();
  if (name == "THE" && arguments.size() == 2 &&
      arguments[0].kind == Form::Kind::Keyword) {
    auto kind = llvm::StringSwitch<std::optional<Kind>>(arguments[0].name)
                    .Case("INT", Kind::Int)
                    .Case("UINT", Kind::Uint)
                    .Case("FLOAT", Kind::Float)
                    .Case("BOOL", Kind::Bool)
                    .Default(std::nullopt);
    std::optional<Folded> value = fold(arguments[1], shadows);
    return kind && value ? coerce(*value, *kind) : std::nullopt;
  }
  SmallVector<Folded> values;
  for (const Form &argument : arguments) {
    std::optional<Folded> value = fold(argument, shadows);
    if (!value)
      return std::nullopt;
    values.push_back(*value);
  }
  if (name == "IF" && values.size() == 3 && values[0].kind == Kind::Bool) {
    Kind kind = std::max(values[1].kind, values[2].kind);
    std::optional<Folded> yes = coerce(values[1], kind),
                          no = coerce(values[2], kind);
    return !yes || !no ? std::nullopt : values[0].integer ? yes : no;
  }
  if (values.size() == 1)
    return foldUnary(name, values[0]);
  static constexpr StringRef variadic[] = {
      "+", "-", "*", "/", "MIN", "MAX", "LOGAND", "LOGIOR", "LOGXOR"};
  if (values.empty() ||
      (values.size() > 2 && !llvm::is_contained(variadic, name)))
    return std::nullopt;
  std::optional<Folded> result = values[0];
  for (Folded value : llvm::drop_begin(values))
    result = result ? foldBinary(name, *result, value) : std::nullopt;
  return result;
}

std::optional<Folded> Definitions::fold(const Form &form, Shadows shadows) {
  llvm::SaveAndRestore nesting(depth, depth + 1);
  if (form.kind == Form::Kind::Integer)
    return Folded{Kind::Open, form.integer};
  if (form.kind == Form::Kind::Float)
    return makeFloat(form.real.single);
  if (form.isNil() || form.isSymbol("T"))
    return Folded{Kind::Bool, !form.isNil()};
  if (depth > maxDepth)
    return std::nullopt;
  if (form.isSymbol() && !(shadows && shadows(form.name)))
    if (Constant *constant = constants.lookup(form.name))
      return fold(*constant);
  if (form.getHead().empty() || operators.contains(form.getHead()))
    return std::nullopt;
  return foldCall(form, shadows);
}

std::optional<Folded> Definitions::fold(Constant &constant) {
  if (constant.folding == Routine::Progress::Unchecked) {
    constant.folding = Routine::Progress::Checking;
    constant.folded.reset();
    constant.folded = fold(constant.getValue());
    constant.folding = Routine::Progress::Done;
  }
  return constant.folded;
}
