//===- Floats.cpp - The float ops that have one right answer --------------===//
//
// Each formula here gives IEEE 754's result from operations that Vulkan rounds
// correctly, where Vulkan's own instruction is missing or promises less.
//
//===----------------------------------------------------------------------===//

#include "Lowering.h"
#include "Number.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::kernel::formula;

/// The number of bits in the fraction of the float `number`.
static int getFractionWidth(Number number) {
  return static_cast<int>(
             cast<FloatType>(number.getType()).getFPMantissaWidth()) -
         1;
}

//===----------------------------------------------------------------------===//
// Conversions
//===----------------------------------------------------------------------===//

/// Rounds `wide` to a value that an f16 holds, by adding a power of two whose
/// last place is the f16's. A device may convert toward zero, and NVIDIA's
/// driver drops a conversion that another undoes; after this, neither matters.
static Number roundForHalf(Number wide) {
  constexpr double exponentMask = 0x7f800000, leastNormal = 0x1p-14;
  constexpr double greatest = 65504;
  constexpr int fractionWidth = 10;
  Type single = wide.getBuilder().getF32Type();
  Number size = wide.abs();
  Number power =
      (size.convert<spirv::FConvertOp>(single).getBits() & exponentMask)
          .convert<spirv::BitcastOp>(single)
          .convert<spirv::FConvertOp>(wide.getType());
  Number shifter = power.unless(size < leastNormal, leastNormal) *
                   std::ldexp(1.0, getFractionWidth(wide) - fractionWidth);
  Number rounded = size + shifter - shifter;
  // The shifter of a huge number overflows, and leaves a NaN.
  Number isHuge = size > 2 * greatest;
  return rounded.unless((rounded > greatest) | isHuge, infinity)
      .withSignOf(wide);
}

Number kernel::formula::convertFloat(Number number, Type type) {
  if (type.isF16() && !number.getType().isF16())
    number = roundForHalf(number);
  return number.convert<spirv::FConvertOp>(type);
}

/// An integer that an f32 must round is past every f16, so nothing is rounded
/// twice.
template <typename Op>
static Number convertToHalf(Number integer) {
  Builder &builder = integer.getBuilder();
  return convertFloat(integer.convert<Op>(builder.getF32Type()),
                      builder.getF16Type());
}

static Number packHalves(Number low, Number high) {
  ImplicitLocOpBuilder &builder = low.getBuilder();
  Value halves[] = {roundForHalf(low), roundForHalf(high)};
  Value pair = spirv::CompositeConstructOp::create(
      builder, VectorType::get(2, low.getType()), halves);
  return Number(builder, pair)
      .convert<spirv::GLPackHalf2x16Op>(builder.getI32Type());
}

static Number unpackHalf(Number word) {
  ImplicitLocOpBuilder &builder = word.getBuilder();
  Value pair = word.convert<spirv::GLUnpackHalf2x16Op>(
      VectorType::get(2, builder.getF32Type()));
  return {builder, spirv::CompositeExtractOp::create(builder, pair,
                                                     ArrayRef<int32_t>{0})};
}

//===----------------------------------------------------------------------===//
// The remainder
//===----------------------------------------------------------------------===//

namespace {
/// The size of a float is `significand * 2^exponent`, times a constant.
struct Decomposed {
  explicit Decomposed(Number size)
      : significand(size.getBits()),
        exponent(significand >> getFractionWidth(size)) {
    // A subnormal number has the least normal exponent, and no leading one.
    exponent = exponent.apply<arith::MaxUIOp>(1);
    significand = significand - ((exponent - 1) << getFractionWidth(size));
  }

  Number significand, exponent;
};
} // namespace

/// `a * b % modulus`, for `a` and `b` below a modulus that `real` holds. The
/// quotient in floats is off by less than `slack`, so what it leaves fits the
/// integers, although the products wrap.
static Number multiplyModulo(Number a, Number b, Number modulus, Type real) {
  constexpr double slack = 16;
  auto toReal = [&](Number n) { return n.convert<arith::UIToFPOp>(real); };
  Number estimate = toReal(a);
  estimate = estimate * toReal(b);
  estimate = estimate / toReal(modulus);
  Number quotient = estimate.convert<arith::FPToUIOp>(a.getType()) - slack;
  Number product = a * b;
  return (product - quotient * modulus) % modulus;
}

/// `2^exponent % modulus`, by squaring for each of the exponent's bits that one
/// shift cannot take. It has no loop, since lavapipe rations trips.
static Number raiseTwoModulo(Number exponent, Number modulus, Type real) {
  int squarings = real.isF64() ? 5 : 3;
  Number one = modulus.like(1);
  Number power = (one << (exponent >> squarings)) % modulus;
  for (int bit = squarings - 1; bit >= 0; --bit) {
    power = multiplyModulo(power, power, modulus, real);
    power = (power << ((exponent >> bit) & one)) % modulus;
  }
  return power;
}

/// Vulkan's is `x - y * trunc(x / y)`, which is noise once the quotient is
/// large. The exact one is a remainder of integers, in the divisor's last
/// place.
static Number takeRemainder(Number x, Number y) {
  Type real = x.getType();
  if (real.isF16()) {
    Type single = x.getBuilder().getF32Type();
    Number dividend = convertFloat(x, single);
    return takeRemainder(dividend, convertFloat(y, single))
        .convert<spirv::FConvertOp>(real);
  }
  Number xSize = x.abs(), ySize = y.abs();
  Decomposed dividend(xSize), divisor(ySize);
  // The two maxima keep defined what the last lines then discard.
  Number modulus = divisor.significand.apply<arith::MaxUIOp>(1);
  Number gap = dividend.exponent.apply<arith::MaxUIOp>(divisor.exponent) -
               divisor.exponent;
  Number scale = raiseTwoModulo(gap, modulus, real);
  Number places =
      multiplyModulo(dividend.significand % modulus, scale, modulus, real);

  int width = getFractionWidth(x);
  Number power = (divisor.exponent << width).convert<spirv::BitcastOp>(real);
  Number size =
      places.convert<arith::UIToFPOp>(real) * std::ldexp(1.0, -width) * power;
  Number result = size.unless(xSize < ySize, xSize).withSignOf(x);
  Number isFinite = xSize < infinity;
  return x.like(notANumber).unless(isFinite & (ySize > 0), result);
}

//===----------------------------------------------------------------------===//
// The rest
//===----------------------------------------------------------------------===//

static Number roundHalfAway(Number x) {
  Number size = x.abs(), whole = size.floor(), next = whole + 1;
  Number fraction = size - whole;
  return next.unless(fraction < 0.5, whole).withSignOf(x);
}

/// lavapipe's own rounds an f64 of 1.5 to 1.
static Number roundHalfEven(Number x) {
  Number size = x.abs(), whole = size.floor(), next = whole + 1;
  Number fraction = size - whole, half = whole * 0.5;
  Number isOdd = half.floor() < half;
  Number isOddTie = isOdd & (fraction == 0.5);
  return whole.unless(isOddTie | (fraction > 0.5), next).withSignOf(x);
}

/// Vulkan leaves open what becomes of a NaN, and which zero is the lesser.
static Number pickExtreme(Number a, Number b, bool isMaximum, bool keepsNaN) {
  Number tie = a == b;
  Number winsTie = tie & (isMaximum ? b : a).isNegative();
  Number wins = winsTie | (isMaximum ? a > b : a < b);
  return b.unless(wins | (keepsNaN ? a : b).isNaN(), a);
}

/// lavapipe gives 0 for any quotient that has a constant zero in it.
static std::optional<Number> divideWithZero(Number x, Number y) {
  if (matchPattern(Value(y), m_PosZeroFloat()))
    return x * infinity;
  if (matchPattern(Value(y), m_NegZeroFloat()))
    return x * -infinity;
  if (!matchPattern(Value(x), m_PosZeroFloat()))
    return std::nullopt;
  Number zero = x.withSignOf(y), undefined = x.like(notANumber);
  return undefined.unless(y.abs() > 0, zero);
}

/// The comparisons that upstream lacks, or lowers to OpenCL's instructions.
static std::optional<Number> compare(arith::CmpFOp test, Number a, Number b) {
  Number result(a.getBuilder(), test);
  auto isUnordered = [&] {
    Number first = a.isNaN();
    return first | b.isNaN();
  };
  switch (test.getPredicate()) {
    using enum arith::CmpFPredicate;
  case AlwaysFalse:
    return result.like(0);
  case AlwaysTrue:
    return result.like(1);
  case UNO:
    return isUnordered();
  case ORD:
    return isUnordered() == 0;
  default:
    return std::nullopt;
  }
}

static std::optional<Number> expand(Operation *op, ArrayRef<Number> operands) {
  using Result = std::optional<Number>;
  using namespace arith;
  Number a = operands.front(), b = operands.back();
  Type type = op->getResult(0).getType();
  return TypeSwitch<Operation *, Result>(op)
      .Case([&](TruncFOp) { return convertFloat(a, type); })
      .Case<SIToFPOp, UIToFPOp>([&]<typename Op>(Op) {
        return type.isF16() ? Result(convertToHalf<Op>(a)) : Result();
      })
      .Case([&](kernel::PackHalvesOp) { return packHalves(a, b); })
      .Case([&](kernel::UnpackHalfOp) { return unpackHalf(a); })
      .Case([&](DivFOp) {
        Result special = divideWithZero(a, b);
        return special ? special : expandElementary(op, operands);
      })
      .Case([&](RemFOp) { return takeRemainder(a, b); })
      .Case<MinNumFOp, MaxNumFOp, MinimumFOp, MaximumFOp>([&](auto) {
        return pickExtreme(a, b, isa<MaxNumFOp, MaximumFOp>(op),
                           isa<MinimumFOp, MaximumFOp>(op));
      })
      .Case([&](CmpFOp test) { return compare(test, a, b); })
      .Case([&](math::CopySignOp) { return a.withSignOf(b); })
      .Case([&](math::TruncOp) { return a.abs().floor().withSignOf(a); })
      .Case([&](math::RoundOp) { return roundHalfAway(a); })
      .Case([&](math::RoundEvenOp) {
        return type.isF64() ? Result(roundHalfEven(a)) : Result();
      })
      .Default([&](Operation *) { return expandElementary(op, operands); });
}

void kernel::expandFloats(spirv::FuncOp function) {
  function.walk([](Operation *op) {
    if (!isa<arith::ArithDialect, math::MathDialect, KernelDialect>(
            op->getDialect()) ||
        op->getNumOperands() == 0)
      return;
    ImplicitLocOpBuilder builder(op->getLoc(), op);
    auto operands = llvm::map_to_vector(
        op->getOperands(), [&](Value value) { return Number(builder, value); });
    if (std::optional<Number> result = expand(op, operands)) {
      op->getResult(0).replaceAllUsesWith(*result);
      op->erase();
    }
  });
}
