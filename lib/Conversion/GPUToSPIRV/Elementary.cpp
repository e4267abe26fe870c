//===- Elementary.cpp - Powers, logarithms and trigonometry ---------------===//
//
// Vulkan defines each of these on part of its domain, and bounds its error on a
// smaller part. Each formula here hands the device an operand from that part,
// and decides the rest as C does. docs/floats.md has the resulting bounds.
//
//===----------------------------------------------------------------------===//

#include "Number.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVOps.h"
#include "llvm/ADT/TypeSwitch.h"

#include <numbers>

using namespace mlir;
using namespace mlir::kernel::formula;
using std::numbers::pi;

//===----------------------------------------------------------------------===//
// Powers and logarithms
//===----------------------------------------------------------------------===//

template <typename Op>
static Number takeLogarithm(Number x) {
  // What is left at the start is an infinity or a NaN, which is its own answer.
  Number result = x.apply<Op>();
  result = x.unless(x < infinity, result);
  result = result.unless(x < 0, notANumber);
  return result.unless(x == 0, -infinity);
}

/// Whole powers below 2 to this are worked out by squaring, which is exact
/// where the result can be.
constexpr int wholePowerBits = 5;

static Number raiseBySquaring(Number base, Number power) {
  Number bits = power.convert<arith::FPToUIOp>(power.getBuilder().getI32Type());
  Number result = base.like(1);
  for (int bit = 0; bit < wholePowerBits; ++bit) {
    if (bit != 0)
      base = base * base;
    Number isSet = (bits & (1 << bit)) != 0;
    result = result.unless(isSet, result * base);
  }
  return result;
}

/// Vulkan's needs a positive base.
static Number takePower(Number x, Number y) {
  Number base = x.abs(), ySize = y.abs();
  Number size = base.apply<spirv::GLPowOp>(y);

  Number isLimit = base == 0;
  isLimit = isLimit | (base == infinity);
  isLimit = isLimit | (ySize == infinity);
  Number shrinks = base < 1;
  Number grows = shrinks == (y < 0);
  size = size.unless(isLimit, x.like(0).unless(grows, infinity));
  size = size.unless(base == 1, 1);

  Number isFraction = y.floor() != y;
  Number isSmall = ySize < (1 << wholePowerBits);
  isSmall = isSmall & (ySize.floor() == y);
  size = size.unless(isSmall, raiseBySquaring(base, ySize));

  Number half = y * 0.5;
  Number isOdd = half - half.floor() == 0.5;
  Number isNegative = isOdd & x.isNegative();
  Number result = size.unless(isNegative, -size);
  Number isComplex = isFraction & (x < 0);
  Number isUndefined = isComplex & (base < infinity);
  isUndefined = isUndefined | x.isNaN();
  isUndefined = isUndefined | y.isNaN();
  Number isOne = x == 1;
  isOne = isOne | (y == 0);
  return result.unless(isUndefined, notANumber).unless(isOne, 1);
}

/// Vulkan's may be a quotient of exponentials, which overflow far from 0 and
/// cancel near it.
static Number takeHyperbolicTangent(Number x) {
  constexpr double nearZero = 0.25, levelled = 10;
  Number size = x.abs(), square = size * size;
  Number series = square * (-17.0 / 315) + 2.0 / 15;
  series = (series * square - 1.0 / 3) * square * size + size;
  Number growth = (size * 2).apply<spirv::GLExpOp>(), one = x.like(1);
  Number divisor = growth + one;
  Number result = (growth - one) / divisor;
  result = result.unless(size < nearZero, series);
  return result.unless(size > levelled, one).withSignOf(x);
}

//===----------------------------------------------------------------------===//
// Trigonometry
//===----------------------------------------------------------------------===//

/// The 32 bits of 1 / 2pi that follow the first `position`, where the binary
/// point follows the first 32.
static Number getBitsOfInverseTurn(Number position) {
  constexpr uint32_t words[] = {0,          0x28be60db, 0x9391054a, 0x7f09d5f4,
                                0x7d4d3770, 0x36d8a566, 0x4f10e410};
  Number index = position >> 5, shift = position & 31;
  Number high = position.like(words[0]), low = position.like(words[1]);
  for (size_t word = 1; word + 1 < std::size(words); ++word) {
    Number isHere = index == static_cast<double>(word);
    high = high.unless(isHere, words[word]);
    low = low.unless(isHere, words[word + 1]);
  }
  high = high << shift;
  // In two steps, as a shift by 32 is undefined.
  low = low >> 1;
  return high | (low >> (shift.like(31) - shift));
}

/// After Payne and Hanek: the bits of 1 / 2pi that a large angle shifts past
/// the point count whole turns, so only the next 64 are multiplied.
static Number reduceLargeAngle(Number x) {
  constexpr int fractionWidth = 23, bias = 127;
  constexpr int leadingOne = 1 << fractionWidth;
  Number size = x.abs(), bits = size.getBits();
  Number significand = (bits & (leadingOne - 1)) | leadingOne;
  Number position = (bits >> fractionWidth) - (bias + fractionWidth - 32);
  ImplicitLocOpBuilder &builder = x.getBuilder();
  Value carry = arith::MulUIExtendedOp::create(
                    builder, significand, getBitsOfInverseTurn(position + 32))
                    .getHigh();
  Number turn =
      significand * getBitsOfInverseTurn(position) + Number(builder, carry);
  // Read as signed, the second half of a turn lies below zero.
  Number angle = turn.convert<arith::SIToFPOp>(x.getType()) * (pi * 0x1p-31);
  Number negated = -angle;
  return angle.unless(x < 0, negated);
}

/// Vulkan bounds the error of a sine only from -pi to pi. A sine and a cosine
/// of one angle share the branch, which is long.
static Number reduceAngle(Number x) {
  constexpr StringLiteral marker = "reduces_angle";
  ImplicitLocOpBuilder &builder = x.getBuilder();
  for (Operation *user : Value(x).getUsers())
    if (Operation *made = user->getParentOp();
        made->hasAttr(marker) && made->getBlock() == builder.getBlock() &&
        made->isBeforeInBlock(&*builder.getInsertionPoint()))
      return Number(builder, made->getResult(0));
  auto branch = scf::IfOp::create(builder, x.getType(), x.abs() > pi,
                                  /*withElseRegion=*/true);
  branch->setAttr(marker, builder.getUnitAttr());
  builder.setInsertionPointToStart(branch.thenBlock());
  scf::YieldOp::create(builder, Value(reduceLargeAngle(x)));
  builder.setInsertionPointToStart(branch.elseBlock());
  scf::YieldOp::create(builder, Value(x));
  builder.setInsertionPointAfter(branch);
  return Number(builder, branch.getResult(0));
}

template <typename Op>
static Number applyToAngle(Number x) {
  Number size = x.abs();
  Number result = reduceAngle(x).apply<Op>();
  Number undefined = x.like(notANumber);
  return undefined.unless(size < infinity, result);
}

/// For a function that starts as `x` does: so near 0 that is the answer, sign
/// and all, where a device's may be off by more than `x` itself.
static Number keepTiny(Number x, Number result) {
  return result.unless(x.abs() < 0x1p-12, x);
}

template <typename Op>
static Number applyToSine(Number x) {
  Number result = x.apply<Op>();
  Number isOutside = x.abs() > 1;
  return result.unless(isOutside | x.isNaN(), notANumber);
}

/// Works in the first octant, where the quotient cannot overflow.
static Number takeAngle(Number y, Number x) {
  Number height = y.abs(), width = x.abs();
  Number isSteep = width < height;
  Number longer = width.unless(isSteep, height);
  Number shorter = height.unless(isSteep, width);
  // Vulkan bounds a quotient's error only for a divisor up to 2^126.
  Number scale = x.like(1);
  scale = scale.unless(longer > 0x1p126, 0.25);
  Number slope = shorter * scale;
  slope = slope / (longer * scale);
  slope = slope.unless(shorter == longer, 1);
  slope = slope.unless(shorter == 0, 0);

  Type single = x.getBuilder().getF32Type();
  Number angle = keepTiny(
      slope, convertFloat(convertFloat(slope, single).apply<spirv::GLAtanOp>(),
                          x.getType()));
  angle = angle.unless(isSteep, x.like(pi / 2) - angle);
  Number mirrored = x.like(pi) - angle;
  angle = angle.unless(x.isNegative(), mirrored).withSignOf(y);
  Number isUndefined = x.isNaN();
  return angle.unless(isUndefined | y.isNaN(), notANumber);
}

//===----------------------------------------------------------------------===//
// Dispatch
//===----------------------------------------------------------------------===//

using Formula = Number (*)(Number, Number);

template <Number (*Unary)(Number)>
static Number ofFirst(Number x, Number) {
  return Unary(x);
}

template <typename Op>
static Number applyPlain(Number x) {
  return x.apply<Op>();
}

template <Number (*Unary)(Number)>
static Number ofFirstKeepingTiny(Number x, Number) {
  return keepTiny(x, Unary(x));
}

static Formula findFormula(Operation *op) {
  using namespace math;
  using namespace spirv;
  auto is = [](Formula formula) { return [=](auto) { return formula; }; };
  // A device's own f16 quotient or root may be off by an f16's last places.
  bool isHalf = op->getResult(0).getType().isF16();
  auto ofHalves = [&](Formula formula) {
    return is(isHalf ? formula : nullptr);
  };
  return TypeSwitch<Operation *, Formula>(op)
      .Case<arith::DivFOp>(ofHalves([](Number x, Number y) { return x / y; }))
      .Case<SqrtOp>(ofHalves(ofFirst<applyPlain<GLSqrtOp>>))
      .Case<RsqrtOp>(ofHalves(ofFirst<applyPlain<GLInverseSqrtOp>>))
      .Case<ExpOp>(is(ofFirst<applyPlain<GLExpOp>>))
      .Case<Exp2Op>(is(ofFirst<applyPlain<GLExp2Op>>))
      .Case<LogOp>(is(ofFirst<takeLogarithm<GLLogOp>>))
      .Case<Log2Op>(is(ofFirst<takeLogarithm<GLLog2Op>>))
      .Case<PowFOp>(is(takePower))
      .Case<SinhOp>(is(ofFirstKeepingTiny<applyPlain<GLSinhOp>>))
      .Case<CoshOp>(is(ofFirst<applyPlain<GLCoshOp>>))
      .Case<TanhOp>(is(ofFirst<takeHyperbolicTangent>))
      .Case<SinOp>(is(ofFirstKeepingTiny<applyToAngle<GLSinOp>>))
      .Case<CosOp>(is(ofFirst<applyToAngle<GLCosOp>>))
      .Case<TanOp>(is(ofFirstKeepingTiny<applyToAngle<GLTanOp>>))
      .Case<AsinOp>(is(ofFirstKeepingTiny<applyToSine<GLAsinOp>>))
      .Case<AcosOp>(is(ofFirst<applyToSine<GLAcosOp>>))
      .Case<AtanOp>(
          is([](Number x, Number) { return takeAngle(x, x.like(1)); }))
      .Case<Atan2Op>(is(takeAngle))
      .Default(Formula());
}

std::optional<Number>
kernel::formula::expandElementary(Operation *op, ArrayRef<Number> operands) {
  Formula formula = findFormula(op);
  if (!formula)
    return std::nullopt;
  // Vulkan has these for no float wider than f32. An angle needs only the
  // quotient of its two operands to fit one.
  Type type = op->getResult(0).getType();
  Type working = type.isF64() && isa<math::Atan2Op>(op)
                     ? type
                     : Float32Type::get(op->getContext());
  Number first = convertFloat(operands.front(), working);
  Number second =
      operands.size() == 1 ? first : convertFloat(operands.back(), working);
  return convertFloat(formula(first, second), type);
}
