//===- Arithmetic.cpp - Common Lisp's numbers in MLIR's ops ---------------===//

#include "Arithmetic.h"

#include "kernel/Dialect/Kernel/IR/KernelOps.h"
#include "kernel/Frontend/Geometry.h"
#include "kernel/Frontend/Words.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::clsl;

SmallVector<Value> clsl::createScalars(OpBuilder &builder, Location location,
                                       Value value) {
  if (!isComposite(value.getType()))
    return {value};
  auto compose = value.getDefiningOp<ComposeOp>();
  SmallVector<Value> scalars;
  for (Value part : compose ? SmallVector<Value>(compose.getParts())
                            : createParts(builder, location, value))
    scalars.append(createScalars(builder, location, part));
  return scalars;
}

Value clsl::createFromScalars(OpBuilder &builder, Location location, Type type,
                              ValueRange scalars) {
  if (!isComposite(type))
    return scalars.front();
  int64_t count = getPartCount(type);
  size_t each = scalars.size() / count;
  SmallVector<Value> parts;
  for (int64_t part : llvm::seq(count))
    parts.push_back(createFromScalars(builder, location, getPartType(type),
                                      scalars.slice(part * each, each)));
  return ComposeOp::create(builder, location, getValueType(type), parts);
}

static Value createInteger(OpBuilder &builder, Location location, Type type,
                           int64_t value) {
  return arith::ConstantIntOp::create(
      builder, location, type,
      APInt(64, value).trunc(type.getIntOrFloatBitWidth()));
}

/// Keeps the low bits, or extends by the sign.
static Value createResized(OpBuilder &builder, Location location, Value integer,
                           bool isUnsigned, Type type) {
  if (integer.getType() == type)
    return integer;
  if (integer.getType().getIntOrFloatBitWidth() > type.getIntOrFloatBitWidth())
    return builder.createOrFold<arith::TruncIOp>(location, type, integer);
  return isUnsigned
             ? builder.createOrFold<arith::ExtUIOp>(location, type, integer)
             : builder.createOrFold<arith::ExtSIOp>(location, type, integer);
}

Value clsl::createSaturated(OpBuilder &builder, Location location,
                            Value integer, bool isUnsigned, Type type) {
  unsigned width = type.getIntOrFloatBitWidth();
  if (integer.getType().getIntOrFloatBitWidth() > width)
    integer = builder.createOrFold<arith::MinUIOp>(
        location, integer,
        createInteger(builder, location, integer.getType(),
                      static_cast<int64_t>(llvm::maxUIntN(width))));
  return createResized(builder, location, integer, isUnsigned, type);
}

namespace {

/// Emits one primitive on scalars.
class ScalarEmitter {
public:
  ScalarEmitter(OpBuilder &builder, Location location, const Expr &expr)
      : builder(builder), location(location), expr(expr),
        primitive(expr.get<Primitive>()),
        type(getValueType(expr.type.getElement().get())) {}

  Value emit(ValueRange operands);

private:
  using Test = arith::CmpIPredicate;
  using FloatTest = arith::CmpFPredicate;

  /// Integer constants fold, so that a loop's bounds show. Nothing else does,
  /// since `(* 0 x)` must differ between invocations wherever `x` does.
  template <typename Op, typename... Arguments>
  Value create(Arguments... arguments) {
    if ((isSettled(arguments) && ...))
      return builder.createOrFold<Op>(location, arguments...);
    return Op::create(builder, location, arguments...);
  }
  static bool isSettled(Value value) {
    return getConstantIntValue(value).has_value();
  }
  template <typename Enum>
  static std::enable_if_t<!std::is_convertible_v<Enum, Value>, bool>
  isSettled(Enum) {
    return true;
  }

  Value integer(int64_t value) {
    return createInteger(builder, location, type, value);
  }
  Value integerLike(Value model, int64_t value) {
    return createInteger(builder, location, model.getType(), value);
  }
  Value real(double value) {
    return arith::ConstantOp::create(builder, location,
                                     builder.getFloatAttr(type, value));
  }
  /// The unsigned `count`, in the type that it shifts.
  Value toCount(Value count) {
    return createSaturated(builder, location, count, /*isUnsigned=*/true, type);
  }
  Value compare(Test test, Value left, Value right) {
    return create<arith::CmpIOp>(test, left, right);
  }
  Value compare(FloatTest test, Value left, Value right) {
    return create<arith::CmpFOp>(test, left, right);
  }
  Value select(Value test, Value yes, Value no) {
    return create<arith::SelectOp>(test, yes, no);
  }
  Value isNegative(Value value) {
    return compare(Test::slt, value, integerLike(value, 0));
  }
  Value negate(Value value) {
    return create<arith::SubIOp>(integerLike(value, 0), value);
  }
  Value complement(Value value) {
    return create<arith::XOrIOp>(value, integer(-1));
  }
  Value absolute(Value value) {
    return select(isNegative(value), negate(value), value);
  }
  bool isUnsigned(size_t operand) const {
    return expr.operands[operand]->type.hasUnsigned();
  }

  Value convert(Value value);
  Value emitComparison(Value left, Value right);
  Value emitFloat(ValueRange operands);
  Value emitInteger(ValueRange operands);
  Value emitBits(ValueRange operands);
  Value divide(Value dividend, Value divisor);
  Value roundsAway(Value quotient, Value remainder, Value divisor);
  Value shiftRight(Value value, Value count);
  Value shift(Value value, Value count);
  Value raise(Value base, Value power);
  Value takeRemainder(Value dividend, Value divisor);

  OpBuilder &builder;
  Location location;
  const Expr &expr;
  Primitive primitive;
  /// Of the result.
  Type type;
};

} // namespace

Value ScalarEmitter::convert(Value value) {
  Type source = value.getType();
  bool toFloat = isa<FloatType>(type);
  if (source == type)
    return value;
  if (source.isInteger(1))
    return toFloat ? select(value, real(1), real(0))
                   : select(value, integer(1), integer(0));
  if (source.isInteger() && !toFloat)
    return createResized(builder, location, value, isUnsigned(0), type);
  if (source.isInteger())
    return isUnsigned(0) ? create<arith::UIToFPOp>(type, value)
                         : create<arith::SIToFPOp>(type, value);
  if (!toFloat)
    return expr.type.hasUnsigned() ? create<FPToUIOp>(type, value)
                                   : create<FPToSIOp>(type, value);
  if (source.getIntOrFloatBitWidth() > type.getIntOrFloatBitWidth())
    return arith::TruncFOp::create(builder, location, type, value);
  return arith::ExtFOp::create(builder, location, type, value);
}

Value ScalarEmitter::emitComparison(Value left, Value right) {
  static constexpr struct {
    Test ofSigned, ofUnsigned;
    FloatTest ofFloats;
  } tests[] = {{Test::eq, Test::eq, FloatTest::OEQ},
               {Test::ne, Test::ne, FloatTest::UNE},
               {Test::slt, Test::ult, FloatTest::OLT},
               {Test::sle, Test::ule, FloatTest::OLE},
               {Test::sgt, Test::ugt, FloatTest::OGT},
               {Test::sge, Test::uge, FloatTest::OGE}};
  auto test = tests[llvm::to_underlying(primitive) -
                    llvm::to_underlying(Primitive::Equal)];
  if (isa<FloatType>(left.getType()))
    return compare(test.ofFloats, left, right);
  return compare(isUnsigned(0) ? test.ofUnsigned : test.ofSigned, left, right);
}

/// An integer power is worked out by squaring, which is exact where the result
/// can be; a device's `pow` is not.
Value ScalarEmitter::raise(Value base, Value power) {
  if (isa<FloatType>(power.getType()))
    return create<math::PowFOp>(base, power);
  Value magnitude = isUnsigned(1) ? power : absolute(power);
  APInt known;
  unsigned bitCount = matchPattern(magnitude, m_ConstantInt(&known))
                          ? known.getActiveBits()
                          : power.getType().getIntOrFloatBitWidth();
  Value result = real(1);
  for (unsigned bit : llvm::seq(bitCount)) {
    if (bit != 0)
      base = create<arith::MulFOp>(base, base);
    Value mask = integerLike(power, static_cast<int64_t>(uint64_t{1} << bit));
    Value isSet = compare(Test::ne, create<arith::AndIOp>(magnitude, mask),
                          integerLike(power, 0));
    result = select(isSet, create<arith::MulFOp>(result, base), result);
  }
  return isUnsigned(1) ? result
                       : select(isNegative(power),
                                create<arith::DivFOp>(real(1), result), result);
}

/// Of floats. Adding 0 makes a remainder of -0 the 0 that Common Lisp gives.
Value ScalarEmitter::takeRemainder(Value dividend, Value divisor) {
  Value remainder = create<arith::RemFOp>(dividend, divisor);
  Value zero = real(0), correction = zero;
  if (primitive == Primitive::Mod) {
    Value isBelow = compare(FloatTest::OLT, remainder, zero);
    Value isAbove = compare(FloatTest::OGT, remainder, zero);
    Value hasOtherSign =
        select(compare(FloatTest::OLT, divisor, zero), isAbove, isBelow);
    correction = select(hasOtherSign, divisor, zero);
  }
  return create<arith::AddFOp>(remainder, correction);
}

Value ScalarEmitter::emitFloat(ValueRange operands) {
  Value a = operands.front(), b = operands.back();
  switch (primitive) {
  case Primitive::Add:
    return create<arith::AddFOp>(a, b);
  case Primitive::Subtract:
    return create<arith::SubFOp>(a, b);
  case Primitive::Multiply:
    return create<arith::MulFOp>(a, b);
  case Primitive::Divide:
    return create<arith::DivFOp>(a, b);
  case Primitive::Negate:
    return create<arith::NegFOp>(a);
  // GLSL's definitions, which give the same bits on every device.
  case Primitive::Min:
    return select(compare(FloatTest::OLT, b, a), b, a);
  case Primitive::Max:
    return select(compare(FloatTest::OLT, a, b), b, a);
  case Primitive::Abs:
    return create<math::AbsFOp>(a);
  case Primitive::Signum: {
    Value rest = select(compare(FloatTest::OLT, a, real(0)), real(-1), a);
    return select(compare(FloatTest::OGT, a, real(0)), real(1), rest);
  }
  case Primitive::Mod:
  case Primitive::Rem:
    return takeRemainder(a, b);
  case Primitive::Floor:
    return create<math::FloorOp>(a);
  case Primitive::Ceiling:
    return create<math::CeilOp>(a);
  case Primitive::Truncate:
    return create<math::TruncOp>(a);
  case Primitive::Round:
    return create<math::RoundEvenOp>(a);
  case Primitive::Sqrt:
    return create<math::SqrtOp>(a);
  case Primitive::InverseSqrt:
    return create<math::RsqrtOp>(a);
  case Primitive::Exp:
    return create<math::ExpOp>(a);
  case Primitive::Log:
    return create<math::LogOp>(a);
  case Primitive::Power:
    return raise(a, b);
  case Primitive::Sin:
    return create<math::SinOp>(a);
  case Primitive::Cos:
    return create<math::CosOp>(a);
  case Primitive::Tan:
    return create<math::TanOp>(a);
  case Primitive::Asin:
    return create<math::AsinOp>(a);
  case Primitive::Acos:
    return create<math::AcosOp>(a);
  case Primitive::Atan:
    return create<math::AtanOp>(a);
  case Primitive::Atan2:
    return create<math::Atan2Op>(a, b);
  case Primitive::Sinh:
    return create<math::SinhOp>(a);
  case Primitive::Cosh:
    return create<math::CoshOp>(a);
  case Primitive::Tanh:
    return create<math::TanhOp>(a);
  case Primitive::Fma:
    return create<math::FmaOp>(a, operands[1], b);
  case Primitive::Mix:
    return createMix(builder, location, a, operands[1], b);
  default:
    llvm_unreachable("the checker gives no other primitive floats");
  }
}

/// Whether the nearest quotient, or the even one of two, lies further from zero
/// than the truncated `quotient`.
Value ScalarEmitter::roundsAway(Value quotient, Value remainder,
                                Value divisor) {
  Value left = isUnsigned(0) ? remainder : absolute(remainder);
  Value right =
      create<arith::SubIOp>(isUnsigned(0) ? divisor : absolute(divisor), left);
  Value isOdd = compare(Test::ne, create<arith::AndIOp>(quotient, integer(1)),
                        integer(0));
  Value isPast = compare(Test::ugt, left, right);
  return create<arith::OrIOp>(
      isPast, create<arith::AndIOp>(compare(Test::eq, left, right), isOdd));
}

Value ScalarEmitter::divide(Value dividend, Value divisor) {
  bool isSigned = !isUnsigned(0);
  bool roundsDown =
      primitive == Primitive::Floor || primitive == Primitive::Mod;
  bool wantsQuotient =
      primitive != Primitive::Mod && primitive != Primitive::Rem;
  auto getQuotient = [&] {
    return isSigned ? create<DivSIOp>(dividend, divisor)
                    : create<DivUIOp>(dividend, divisor);
  };
  auto getRemainder = [&] {
    return isSigned ? create<RemSIOp>(dividend, divisor)
                    : create<RemUIOp>(dividend, divisor);
  };
  if (primitive == Primitive::Truncate || primitive == Primitive::Rem ||
      (roundsDown && !isSigned))
    return wantsQuotient ? getQuotient() : getRemainder();
  if (int64_t known = getConstantIntValue(divisor).value_or(0);
      roundsDown && known > 0 && llvm::isPowerOf2_64(known))
    return wantsQuotient ? shiftRight(dividend, integer(llvm::Log2_64(known)))
                         : create<arith::AndIOp>(dividend, integer(known - 1));

  // The others correct a truncated division by one step. A divisor of 0 leaves
  // no remainder, and so no correction.
  Value remainder = getRemainder();
  Value isInexact = compare(Test::ne, remainder, integer(0));
  Value outward = integer(1);
  if (isSigned)
    outward = select(isNegative(create<arith::XOrIOp>(remainder, divisor)),
                     integer(-1), outward);
  Value quotient = wantsQuotient ? getQuotient() : Value();
  Value movesAway = primitive == Primitive::Round
                        ? roundsAway(quotient, remainder, divisor)
                        : create<arith::AndIOp>(
                              isInexact, compare(Test::eq, outward,
                                                 integer(roundsDown ? -1 : 1)));
  if (!wantsQuotient)
    return select(movesAway, create<arith::AddIOp>(remainder, divisor),
                  remainder);
  return select(movesAway, create<arith::AddIOp>(quotient, outward), quotient);
}

Value ScalarEmitter::shiftRight(Value value, Value count) {
  return expr.type.hasUnsigned() ? create<ShRUIOp>(value, count)
                                 : create<ShRSIOp>(value, count);
}

Value ScalarEmitter::shift(Value value, Value count) {
  std::optional<int64_t> known = getConstantIntValue(count);
  if (isUnsigned(1) || known.value_or(-1) >= 0)
    return create<ShLIOp>(value, toCount(count));
  Value right = shiftRight(value, toCount(negate(count)));
  if (known)
    return right;
  Value goesRight = isNegative(count);
  return select(goesRight, right, create<ShLIOp>(value, toCount(count)));
}

Value ScalarEmitter::emitBits(ValueRange operands) {
  Value value = operands.back();
  if (primitive == Primitive::BitCount ||
      primitive == Primitive::IntegerLength) {
    // Of a negative integer, both look at the zeros.
    if (!isUnsigned(0))
      value = select(isNegative(value), complement(value), value);
    if (primitive == Primitive::BitCount)
      return create<math::CtPopOp>(value);
    return create<arith::SubIOp>(integer(type.getIntOrFloatBitWidth()),
                                 create<math::CountLeadingZerosOp>(value));
  }
  Value size = toCount(operands[operands.size() - 3]),
        position = toCount(operands[operands.size() - 2]);
  Value mask = complement(create<ShLIOp>(integer(-1), size));
  if (primitive == Primitive::LoadByte)
    return create<arith::AndIOp>(shiftRight(value, position), mask);
  Value bits =
      createResized(builder, location, operands.front(), isUnsigned(0), type);
  Value field = create<ShLIOp>(create<arith::AndIOp>(bits, mask), position);
  return create<arith::OrIOp>(
      field,
      create<arith::AndIOp>(value, complement(create<ShLIOp>(mask, position))));
}

Value ScalarEmitter::emitInteger(ValueRange operands) {
  Value a = operands.front(), b = operands.back();
  switch (primitive) {
  case Primitive::Add:
    return create<arith::AddIOp>(a, b);
  case Primitive::Subtract:
    return create<arith::SubIOp>(a, b);
  case Primitive::Multiply:
    return create<arith::MulIOp>(a, b);
  case Primitive::Min:
    return isUnsigned(0) ? create<arith::MinUIOp>(a, b)
                         : create<arith::MinSIOp>(a, b);
  case Primitive::Max:
    return isUnsigned(0) ? create<arith::MaxUIOp>(a, b)
                         : create<arith::MaxSIOp>(a, b);
  case Primitive::Abs:
    return isUnsigned(0) ? a : absolute(a);
  case Primitive::Signum:
    if (isUnsigned(0))
      return create<arith::MinUIOp>(a, integer(1));
    return create<arith::MaxSIOp>(create<arith::MinSIOp>(a, integer(1)),
                                  integer(-1));
  case Primitive::And:
    return create<arith::AndIOp>(a, b);
  case Primitive::Or:
    return create<arith::OrIOp>(a, b);
  case Primitive::Xor:
    return create<arith::XOrIOp>(a, b);
  case Primitive::Not:
    if (!expr.type.isBool())
      return complement(a);
    return create<arith::XOrIOp>(
        a, Value(arith::ConstantOp::create(builder, location,
                                           builder.getBoolAttr(true))));
  case Primitive::Shift:
    return shift(a, b);
  case Primitive::ReverseBits:
    return create<ReverseBitsOp>(a);
  case Primitive::PackedDot:
    return create<PackedDotOp>(DotKind::Signed, a, b);
  default:
    return primitive <= Primitive::Round ? divide(a, b) : emitBits(operands);
  }
}

Value ScalarEmitter::emit(ValueRange operands) {
  if (primitive == Primitive::Convert)
    return convert(operands.front());
  if (primitive == Primitive::Bitcast)
    return arith::BitcastOp::create(builder, location, type, operands.front());
  if (primitive == Primitive::Select)
    return select(operands[0], operands[1], operands[2]);
  if (primitive >= Primitive::Equal && primitive <= Primitive::GreaterEqual)
    return emitComparison(operands[0], operands[1]);
  return expr.type.hasFloats() ? emitFloat(operands) : emitInteger(operands);
}

using Scalars = SmallVector<Value>;

/// A vector is a row on the left of a product, and a column on its right.
static Scalars multiply(OpBuilder &builder, Location location,
                        ArrayRef<Value> left, ArrayRef<Value> right,
                        size_t size) {
  size_t rows = left.size() / size;
  Scalars product;
  for (size_t column : llvm::seq(right.size() / size)) {
    for (size_t row : llvm::seq(rows)) {
      Scalars factors;
      for (size_t index : llvm::seq(size))
        factors.push_back(left[index * rows + row]);
      product.push_back(createDot(builder, location, factors,
                                  right.slice(column * size, size)));
    }
  }
  return product;
}

static Scalars emitWhole(OpBuilder &builder, Location location,
                         const Expr &expr, const Scalars &left,
                         const Scalars &right) {
  auto getSize = [&]() -> size_t {
    return getPartCount(expr.operands.front()->type.get());
  };
  switch (expr.get<Primitive>()) {
  case Primitive::Product:
    return multiply(builder, location, left, right, getSize());
  case Primitive::Dot:
    return {createDot(builder, location, left, right)};
  case Primitive::Cross:
    return createCross(builder, location, left, right);
  case Primitive::Normalize:
    return createNormalize(builder, location, left);
  case Primitive::Magnitude:
    return {createMagnitude(builder, location, left)};
  case Primitive::PackHalves:
    return {PackHalvesOp::create(builder, location, left[0], left[1])};
  case Primitive::UnpackHalves:
    return createHalves(builder, location, left.front());
  case Primitive::CountVotes:
    return {
        createVoteCount(builder, location, left,
                        IdOp::create(builder, location, IdKind::SubgroupSize))};
  case Primitive::CountLowerVotes:
    return {createVoteCount(builder, location, left,
                            IdOp::create(builder, location, IdKind::Lane))};
  default:
    return llvm::map_to_vector(
        llvm::seq(left.size()), [&, size = getSize()](size_t index) {
          return left[index % size * size + index / size];
        });
  }
}

Value clsl::createPrimitive(OpBuilder &builder, Location location,
                            const Expr &expr, ValueRange operands) {
  SmallVector<Scalars> lists;
  size_t width = 1;
  for (Value operand : operands) {
    lists.push_back(createScalars(builder, location, operand));
    width = std::max(width, lists.back().size());
  }
  auto primitive = expr.get<Primitive>();
  if (primitive >= Primitive::Product)
    return createFromScalars(
        builder, location, expr.type.get(),
        emitWhole(builder, location, expr, lists.front(), lists.back()));

  ScalarEmitter emitter(builder, location, expr);
  Scalars results;
  for (size_t index : llvm::seq(width))
    results.push_back(
        emitter.emit(llvm::map_to_vector(lists, [&](const Scalars &list) {
          return list[index % list.size()];
        })));
  if (!expr.type.isBool())
    return createFromScalars(builder, location, expr.type.get(), results);
  // Vectors are equal if all their components are.
  Value verdict = results.front();
  for (Value next : llvm::drop_begin(results))
    verdict = primitive == Primitive::Equal
                  ? arith::AndIOp::create(builder, location, verdict, next)
                        .getResult()
                  : arith::OrIOp::create(builder, location, verdict, next);
  return verdict;
}
