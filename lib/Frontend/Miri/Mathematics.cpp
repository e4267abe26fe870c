//===- Mathematics.cpp - Miri's mathematical library, as IR ---------------===//

#include "Arithmetic.h"
#include "kernel/Dialect/Kernel/IR/KernelOps.h"
#include "kernel/Frontend/Geometry.h"
#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::miri;

namespace {
/// A float whose operators emit IR, so that a formula reads as one.
struct Real {
  Real(Arithmetic &arithmetic, Value value)
      : arithmetic(arithmetic), value(value) {}

  template <typename Op, typename... Others>
  Real apply(Others... others) const {
    return {arithmetic, arithmetic.create<Op>(value, others...)};
  }
  Real like(double number) const {
    return {arithmetic, arithmetic.createFloat(value.getType(), number)};
  }
  Real operator+(Real other) const { return apply<arith::AddFOp>(other.value); }
  Real operator-(Real other) const { return apply<arith::SubFOp>(other.value); }
  Real operator*(Real other) const { return apply<arith::MulFOp>(other.value); }
  Real operator/(Real other) const { return apply<arith::DivFOp>(other.value); }
  Real operator+(double other) const { return *this + like(other); }
  Real operator*(double other) const { return *this * like(other); }
  Real operator/(double other) const { return *this / like(other); }

  /// `below` if it is less than `limit`, and else `otherwise`.
  Real pick(Real limit, Real below, Real otherwise) const {
    Value isBelow = arithmetic.create<arith::CmpFOp>(arith::CmpFPredicate::OLT,
                                                     value, limit.value);
    return {arithmetic, arithmetic.create<arith::SelectOp>(isBelow, below.value,
                                                           otherwise.value)};
  }

  Arithmetic &arithmetic;
  Value value;
};
} // namespace

static Real clamp(Real x, Real low, Real high) {
  return x.apply<arith::MaxNumFOp>(low.value).apply<arith::MinNumFOp>(
      high.value);
}

static Real smooth(Real t) { return t * t * (t.like(3) - t * 2); }

static Value hash(Arithmetic &arithmetic, Value word) {
  static constexpr std::pair<uint32_t, int> rounds[] = {
      {374761393, 16}, {2246822519, 13}, {3266489917, 16}};
  for (auto [multiplier, shift] : rounds) {
    word = arithmetic.create<arith::MulIOp>(
        word, arithmetic.createInteger(word.getType(), multiplier));
    Value high = arithmetic.create<arith::ShRUIOp>(
        word, arithmetic.createInteger(word.getType(), shift));
    word = arithmetic.create<arith::XOrIOp>(word, high);
  }
  return word;
}

static Real noise(Real x, Real y) {
  Arithmetic &arithmetic = x.arithmetic;
  Type real = x.value.getType();
  Type word = IntegerType::get(real.getContext(), 32);
  auto scale = [&](Real whole, int factor) {
    Type wide = IntegerType::get(real.getContext(), real.isF64() ? 64 : 32);
    Value cell = arithmetic.saturate(whole.value, wide, /*isSigned=*/true);
    return arithmetic.create<arith::MulIOp>(
        arithmetic.resize(cell, word, /*isSigned=*/true),
        arithmetic.createInteger(word, factor));
  };
  constexpr int stepX = 1973, stepY = 9277, offset = 101;
  Real left = x.apply<math::FloorOp>(), top = y.apply<math::FloorOp>();
  Value column = scale(left, stepX);
  Value origin = arithmetic.create<arith::AddIOp>(column, scale(top, stepY));
  auto corner = [&](int across, int down) {
    Value key = arithmetic.create<arith::AddIOp>(
        origin,
        arithmetic.createInteger(word, across * stepX + down * stepY + offset));
    Value height =
        arithmetic.create<arith::UIToFPOp>(real, hash(arithmetic, key));
    return Real(arithmetic, height) / 4294967295.0;
  };
  auto blend = [](Real from, Real to, Real weight) {
    return from + (to - from) * weight;
  };
  Real weightX = smooth(x - left);
  Real upper = blend(corner(0, 0), corner(1, 0), weightX);
  Real lower = blend(corner(0, 1), corner(1, 1), weightX);
  return blend(upper, lower, smooth(y - top));
}

static Real fbm(Real x, Real y) {
  Real coarse = noise(x, y) * 0.5;
  return coarse + noise(x * 2, y * 2) * 0.25;
}

/// A function of fewer than three parameters is given its last again.
static Real applyToFloats(MathFunction function, Real a, Real b, Real c) {
  switch (function) {
  case MathFunction::Abs:
    return a.apply<math::AbsFOp>();
  case MathFunction::Min:
    return a.apply<arith::MinNumFOp>(b.value);
  case MathFunction::Max:
    return a.apply<arith::MaxNumFOp>(b.value);
  case MathFunction::Sqrt:
    return a.apply<math::SqrtOp>();
  case MathFunction::Pow:
    return a.apply<math::PowFOp>(b.value);
  case MathFunction::Exp:
    return a.apply<math::ExpOp>();
  case MathFunction::Exp2:
    return a.apply<math::Exp2Op>();
  case MathFunction::Log:
    return a.apply<math::LogOp>();
  case MathFunction::Log2:
    return a.apply<math::Log2Op>();
  case MathFunction::Sin:
    return a.apply<math::SinOp>();
  case MathFunction::Cos:
    return a.apply<math::CosOp>();
  case MathFunction::Tan:
    return a.apply<math::TanOp>();
  case MathFunction::Tanh:
    return a.apply<math::TanhOp>();
  case MathFunction::Atan2:
    return a.apply<math::Atan2Op>(b.value);
  case MathFunction::Floor:
    return a.apply<math::FloorOp>();
  case MathFunction::Ceil:
    return a.apply<math::CeilOp>();
  case MathFunction::Round:
    return a.apply<math::RoundEvenOp>();
  case MathFunction::Sign:
    return a.pick(a.like(0), a.like(-1),
                  a.like(0).pick(a, a.like(1), a.like(0)));
  case MathFunction::Fract:
    return a - a.apply<math::FloorOp>();
  case MathFunction::Step:
    return b.pick(a, a.like(0), a.like(1));
  case MathFunction::Clamp:
    return clamp(a, b, c);
  case MathFunction::Mix:
    return a * (a.like(1) - c) + b * c;
  case MathFunction::Sigmoid:
    return a.like(1) / (a.apply<arith::NegFOp>().apply<math::ExpOp>() + 1);
  case MathFunction::Smoothstep:
    return smooth(clamp((c - a) / (b - a), a.like(0), a.like(1)));
  case MathFunction::ValueNoise:
    return noise(a, b);
  case MathFunction::Fbm:
    return fbm(a, b);
  case MathFunction::CurlNoiseX:
    return (fbm(a, b + 0.01) - fbm(a, b + -0.01)) / 0.02;
  default:
    return (fbm(a + -0.01, b) - fbm(a + 0.01, b)) / 0.02;
  }
}

Value Arithmetic::createGeometry(MathFunction function, TypeRef type,
                                 ValueRange arguments) {
  SmallVector<Value> first = split(arguments[0]), second;
  if (arguments.size() > 1)
    second = split(arguments[1]);
  if (function == MathFunction::Dot)
    return createDot(builder, location, first, second);
  if (function == MathFunction::Length)
    return createMagnitude(builder, location, first);
  if (function == MathFunction::Normalize)
    return compose(type, createNormalize(builder, location, first));
  if (function == MathFunction::Cross)
    return compose(type, createCross(builder, location, first, second));
  if (function == MathFunction::Mix) {
    for (auto [from, to] : llvm::zip_equal(first, second))
      from = createMix(builder, location, from, to, arguments[2]);
    return compose(type, first);
  }
  Real twice = Real(*this, createDot(builder, location, second, first)) * 2;
  for (auto [ray, normal] : llvm::zip_equal(first, second))
    ray = (Real(*this, ray) - twice * Real(*this, normal)).value;
  return compose(type, first);
}

Value Arithmetic::createMath(MathFunction function, TypeRef type,
                             ValueRange arguments) {
  Value first = arguments.front(), last = arguments.back();
  if (isa<VectorType>(first.getType()))
    return createGeometry(function, type, arguments);
  if (type->is(DataType::Float))
    return applyToFloats(function, {*this, first},
                         {*this, arguments[arguments.size() > 1]},
                         {*this, last})
        .value;
  switch (function) {
  case MathFunction::Abs:
    return type->isSigned ? create<math::AbsIOp>(first) : first;
  case MathFunction::Min:
    return type->isSigned ? create<arith::MinSIOp>(first, last)
                          : create<arith::MinUIOp>(first, last);
  case MathFunction::Max:
    return type->isSigned ? create<arith::MaxSIOp>(first, last)
                          : create<arith::MaxUIOp>(first, last);
  default:
    return hash(*this, first);
  }
}
