//===- Library.cpp - The functions of GLSL.std.450 ------------------------===//

#include "Real.h"
#include "kernel/Frontend/Geometry.h"
#include "kernel/Frontend/Words.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"

#include <numbers>
#include <spirv/unified1/GLSL.std.450.h>

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::reader;
using enum Operator;
using Operands = ArrayRef<Value>;
using Reals = ArrayRef<Real>;

namespace {
struct Elementary {
  unsigned function;
  unsigned arity;
  Real (*formula)(Reals);
};
} // namespace

template <typename Op>
static Real unary(Reals x) {
  return x[0].apply<Op>();
}
template <typename Op>
static Real binary(Reals x) {
  return x[0].apply<Op>(x[1]);
}
static Real clamp(Reals x) { return x[0].clamp(x[1], x[2]); }
static Real logarithm(Real x) { return x.apply<math::LogOp>(); }

static Real smoothStep(Reals x) {
  Real span = x[1] - x[0], t = ((x[2] - x[0]) / span).clamp(0.0, 1.0),
       square = t * t;
  return square * (t.like(3) - t * 2.0);
}

static Real mix(Reals x) {
  Real first = x[0] * (x[2].like(1) - x[2]);
  return first + x[1] * x[2];
}

static Real inverseSinh(Reals x) {
  Real size = x[0].apply<math::AbsFOp>();
  return logarithm(size + (size * size + 1.0).apply<math::SqrtOp>())
      .apply<math::CopySignOp>(x[0]);
}

static Real inverseTanh(Reals x) {
  Real above = x[0] + 1.0;
  return logarithm(above / (x[0].like(1) - x[0])) * 0.5;
}

static const Elementary elementaries[] = {
    {GLSLstd450Round, 1, unary<math::RoundOp>},
    {GLSLstd450RoundEven, 1, unary<math::RoundEvenOp>},
    {GLSLstd450Trunc, 1, unary<math::TruncOp>},
    {GLSLstd450Floor, 1, unary<math::FloorOp>},
    {GLSLstd450Ceil, 1, unary<math::CeilOp>},
    {GLSLstd450Sin, 1, unary<math::SinOp>},
    {GLSLstd450Cos, 1, unary<math::CosOp>},
    {GLSLstd450Tan, 1, unary<math::TanOp>},
    {GLSLstd450Asin, 1, unary<math::AsinOp>},
    {GLSLstd450Acos, 1, unary<math::AcosOp>},
    {GLSLstd450Atan, 1, unary<math::AtanOp>},
    {GLSLstd450Sinh, 1, unary<math::SinhOp>},
    {GLSLstd450Cosh, 1, unary<math::CoshOp>},
    {GLSLstd450Tanh, 1, unary<math::TanhOp>},
    {GLSLstd450Exp, 1, unary<math::ExpOp>},
    {GLSLstd450Log, 1, unary<math::LogOp>},
    {GLSLstd450Exp2, 1, unary<math::Exp2Op>},
    {GLSLstd450Log2, 1, unary<math::Log2Op>},
    {GLSLstd450Sqrt, 1, unary<math::SqrtOp>},
    {GLSLstd450FAbs, 1, unary<math::AbsFOp>},
    {GLSLstd450InverseSqrt, 1, unary<math::RsqrtOp>},
    {GLSLstd450Atan2, 2, binary<math::Atan2Op>},
    {GLSLstd450Pow, 2, binary<math::PowFOp>},
    {GLSLstd450FMin, 2, binary<arith::MinNumFOp>},
    {GLSLstd450FMax, 2, binary<arith::MaxNumFOp>},
    {GLSLstd450NMin, 2, binary<arith::MinNumFOp>},
    {GLSLstd450NMax, 2, binary<arith::MaxNumFOp>},
    {GLSLstd450FClamp, 3, clamp},
    {GLSLstd450NClamp, 3, clamp},
    {GLSLstd450FMix, 3, mix},
    {GLSLstd450SmoothStep, 3, smoothStep},
    {GLSLstd450Asinh, 1, inverseSinh},
    {GLSLstd450Atanh, 1, inverseTanh},
    {GLSLstd450Acosh, 1,
     [](Reals x) {
       return logarithm(x[0] + (x[0] * x[0] - 1.0).apply<math::SqrtOp>());
     }},
    {GLSLstd450Fma, 3,
     [](Reals x) { return x[0].apply<math::FmaOp>(x[1], x[2]); }},
    {GLSLstd450Fract, 1,
     [](Reals x) { return x[0] - x[0].apply<math::FloorOp>(); }},
    {GLSLstd450FSign, 1,
     [](Reals x) {
       return x[0]
           .unlessBelow(x[0], 0.0, -1.0)
           .unlessBelow(x[0].like(0), x[0], 1.0);
     }},
    {GLSLstd450Step, 2,
     [](Reals x) { return x[1].like(1).unlessBelow(x[1], x[0], 0.0); }},
    {GLSLstd450Radians, 1,
     [](Reals x) { return x[0] * (std::numbers::pi / 180); }},
    {GLSLstd450Degrees, 1,
     [](Reals x) { return x[0] * (180 / std::numbers::pi); }}};

bool Emitter::emitElementary(unsigned function) {
  const Elementary *found =
      llvm::find_if(elementaries, [&](const Elementary &each) {
        return each.function == function;
      });
  if (found == std::end(elementaries))
    return false;
  // These say what becomes of a NaN, as the plain ops do and the device's do
  // not.
  if (function >= GLSLstd450NMin && function <= GLSLstd450NClamp)
    listener.freedom = arith::FastMathFlags::none;
  constexpr Domain domains[] = {Domain::Float, Domain::Same, Domain::Same};
  map(Domain::Float, ArrayRef(domains, found->arity), [&](Operands x) -> Value {
    return found->formula(
        llvm::map_to_vector(x, [&](Value each) { return Real(*this, each); }));
  });
  return true;
}

bool Emitter::emitIntegerFunction(unsigned function) {
  auto define = [&](unsigned arity, Formula formula) {
    constexpr Domain domains[] = {Domain::Integer, Domain::Same, Domain::Same};
    map(Domain::Integer, ArrayRef(domains, arity), formula);
    return true;
  };
  auto findHighest = [&](Value bits) {
    Value top =
        getConstant(bits.getType(), bits.getType().getIntOrFloatBitWidth() - 1);
    return resize(
        apply(Sub, top, math::CountLeadingZerosOp::create(builder, bits)),
        getResultScalar(), /*isSigned=*/true);
  };
  switch (function) {
  case GLSLstd450SAbs:
    return define(
        1, [&](Operands x) { return math::AbsIOp::create(builder, x[0]); });
  case GLSLstd450SSign:
    return define(
        1, [&](Operands x) { return apply(MinS, apply(MaxS, x[0], -1), 1); });
  case GLSLstd450UMin:
  case GLSLstd450SMin:
    return define(2, [&](Operands x) {
      return apply(function == GLSLstd450UMin ? MinU : MinS, x[0], x[1]);
    });
  case GLSLstd450UMax:
  case GLSLstd450SMax:
    return define(2, [&](Operands x) {
      return apply(function == GLSLstd450UMax ? MaxU : MaxS, x[0], x[1]);
    });
  case GLSLstd450UClamp:
    return define(3, [&](Operands x) {
      return apply(MinU, apply(MaxU, x[0], x[1]), x[2]);
    });
  case GLSLstd450SClamp:
    return define(3, [&](Operands x) {
      return apply(MinS, apply(MaxS, x[0], x[1]), x[2]);
    });
  case GLSLstd450FindILsb:
    return define(1, [&](Operands x) {
      Value isZero = apply(Equal, x[0], 0);
      Value lowest = math::CountTrailingZerosOp::create(builder, x[0]);
      return resize(choose(isZero, getConstant(x[0].getType(), -1), lowest),
                    getResultScalar(), /*isSigned=*/true);
    });
  case GLSLstd450FindUMsb:
    return define(1, [&](Operands x) { return findHighest(x[0]); });
  case GLSLstd450FindSMsb:
    return define(1, [&](Operands x) {
      return findHighest(
          apply(Xor, x[0],
                apply(ShrS, x[0], x[0].getType().getIntOrFloatBitWidth() - 1)));
    });
  default:
    return false;
  }
}

// Vectors

/// `first + second * factor`, by component.
static Scalars addScaled(Emitter &emitter, ArrayRef<Value> first,
                         ArrayRef<Value> second, Value factor) {
  Scalars sum;
  for (auto [a, b] : llvm::zip_equal(first, second))
    sum.push_back(Real(emitter, a) + Real(emitter, b) * factor);
  return sum;
}

static Scalars refract(Emitter &emitter, Scalars ray, ArrayRef<Value> normal,
                       Real cosine, Real ratio) {
  Real square = ratio * ratio, rest = square * (cosine * cosine - 1.0) + 1.0,
       along = ratio * cosine;
  for (Value &component : ray)
    component = ratio * component;
  ray = addScaled(emitter, ray, normal, -(along + rest.apply<math::SqrtOp>()));
  for (Value &component : ray)
    component = Real(emitter, component).unlessBelow(rest, 0.0, 0.0);
  return ray;
}

bool Emitter::emitGeometry(unsigned function) {
  if (function < GLSLstd450Length || function > GLSLstd450Refract)
    return false;
  Scalars first = getScalars(getArgument(0), Domain::Float);
  Type type = first.front().getType();
  auto getVector = [&](unsigned index) {
    return getScalars(getArgument(index), type, first.size());
  };
  Scalars second =
      function == GLSLstd450Length || function == GLSLstd450Normalize
          ? first
          : getVector(1);
  Location location = builder.getLoc();
  auto dot = [&](ArrayRef<Value> other) {
    return Real(*this, createDot(builder, location, second, other));
  };
  if (function == GLSLstd450Distance)
    for (auto [a, b] : llvm::zip_equal(first, second))
      a = Real(*this, a) - b;
  if (function == GLSLstd450Length || function == GLSLstd450Distance) {
    define(createMagnitude(builder, location, first));
  } else if (function == GLSLstd450Normalize) {
    define(createNormalize(builder, location, first));
  } else if (function == GLSLstd450Reflect) {
    define(addScaled(*this, first, second, dot(first) * -2.0));
  } else if (function == GLSLstd450Refract) {
    Real ratio(*this, convertScalarToDtype(
                          builder, location,
                          getScalars(getArgument(2), Domain::Float, 1).front(),
                          type, /*isUnsignedCast=*/false));
    define(refract(*this, first, second, dot(first), ratio));
  } else if (function == GLSLstd450FaceForward) {
    Real facing = dot(getVector(2));
    for (Value &component : first)
      component = (-Real(*this, component)).unlessBelow(facing, 0.0, component);
    define(first);
  } else if (first.size() == 3) {
    define(createCross(builder, location, first, second));
  } else {
    fail("a cross product needs vectors of three");
  }
  return true;
}

// Bits

void Emitter::emitNormalized(bool packs, bool isSigned, unsigned count) {
  Type word = builder.getI32Type();
  unsigned width = 32 / count;
  double scale = llvm::maxUIntN(width - isSigned), least = isSigned ? -1 : 0;
  Scalars given = packs ? getScalars(getArgument(0), Domain::Single, count)
                        : getScalars(getArgument(0), Domain::Word, 1);
  Scalars results(packs, getWord(0));
  for (unsigned position : llvm::seq(count)) {
    if (packs) {
      Value rounded = (Real(*this, given[position]).clamp(least, 1.0) * scale)
                          .apply<math::RoundEvenOp>();
      Value field = apply(And, FPToSIOp::create(builder, word, rounded),
                          llvm::maxUIntN(width));
      results.front() =
          apply(Or, results.front(), apply(Shl, field, width * position));
      continue;
    }
    Value field = apply(isSigned ? ShrS : ShrU,
                        apply(Shl, given.front(), 32 - width * (position + 1)),
                        32 - width);
    Real number(*this,
                arith::SIToFPOp::create(builder, builder.getF32Type(), field));
    results.push_back((number / scale).apply<arith::MaxNumFOp>(least));
  }
  define(results);
}

bool Emitter::emitPacking(unsigned function) {
  if (function < GLSLstd450PackSnorm4x8 ||
      function > GLSLstd450UnpackDouble2x32)
    return false;
  if (function == GLSLstd450PackDouble2x32 ||
      function == GLSLstd450UnpackDouble2x32) {
    emitBitcast();
  } else if (function == GLSLstd450PackHalf2x16) {
    Scalars pair = getScalars(getArgument(0), Domain::Single, 2);
    define(PackHalvesOp::create(builder, pair[0], pair[1]).getResult());
  } else if (function == GLSLstd450UnpackHalf2x16) {
    define(createHalves(builder, builder.getLoc(),
                        getScalars(getArgument(0), Domain::Word, 1).front()));
  } else {
    auto is = [&](std::initializer_list<unsigned> functions) {
      return llvm::is_contained(functions, function);
    };
    emitNormalized(function < GLSLstd450PackHalf2x16,
                   is({GLSLstd450PackSnorm4x8, GLSLstd450PackSnorm2x16,
                       GLSLstd450UnpackSnorm4x8, GLSLstd450UnpackSnorm2x16}),
                   is({GLSLstd450PackSnorm4x8, GLSLstd450PackUnorm4x8,
                       GLSLstd450UnpackSnorm4x8, GLSLstd450UnpackUnorm4x8})
                       ? 4
                       : 2);
  }
  return true;
}

/// Vulkan lets a subnormal number count as zero here.
std::pair<Value, Value> Emitter::splitExponent(Value number) {
  auto type = cast<FloatType>(number.getType());
  unsigned fraction = type.getFPMantissaWidth() - 1;
  uint64_t ones = llvm::maxUIntN(type.getWidth() - 1 - fraction),
           ofHalf = ones / 2 - 1;
  Value bits =
      reinterpret(number, builder.getIntegerType(type.getWidth())).front();
  Value field = apply(And, apply(ShrU, bits, fraction), ones),
        isZero = apply(Equal, field, 0);
  Value significand =
      reinterpret(
          apply(Or, apply(And, bits, ~(ones << fraction)), ofHalf << fraction),
          type)
          .front();
  Value exponent = apply(Sub, resize(field, builder.getI32Type()), ofHalf);
  significand = choose(isZero, createFloat(number, 0), significand);
  return {significand, choose(isZero, getWord(0), exponent)};
}

/// In two steps, since the power of two alone may not fit.
Value Emitter::scaleByExponent(Value number, Value exponent) {
  auto type = cast<FloatType>(number.getType());
  unsigned fraction = type.getFPMantissaWidth() - 1;
  uint64_t bias = llvm::maxUIntN(type.getWidth() - 2 - fraction);
  exponent = resize(exponent, builder.getI32Type(), /*isSigned=*/true);
  exponent = apply(MinS, apply(MaxS, exponent, 2 - 2 * bias), 2 * bias);
  Value half = apply(ShrS, exponent, 1);
  for (Value step : {half, apply(Sub, exponent, half)}) {
    Value field =
        resize(apply(Add, step, bias), builder.getIntegerType(type.getWidth()));
    number = Real(*this, number) *
             reinterpret(apply(Shl, field, fraction), type).front();
  }
  return number;
}

/// Each gives its second result in a struct, or through a pointer.
bool Emitter::emitSplitting(unsigned function) {
  bool isWhole = function == GLSLstd450Modf || function == GLSLstd450ModfStruct;
  if (!isWhole && function != GLSLstd450Frexp &&
      function != GLSLstd450FrexpStruct)
    return false;
  Scalars firsts = getScalars(getArgument(0), Domain::Float), seconds;
  for (Value &number : firsts) {
    Real real(*this, number);
    Value &second = seconds.emplace_back();
    if (isWhole)
      number = real - (second = real.apply<math::TruncOp>());
    else
      std::tie(number, second) = splitExponent(number);
  }
  if (function == GLSLstd450ModfStruct || function == GLSLstd450FrexpStruct)
    llvm::append_range(firsts, seconds);
  else
    store({&interface.getPlaceholder(), seconds}, getPlace(getArgument(1)));
  define(firsts);
  return true;
}

void Emitter::emitLibraryCall() {
  StringRef library = module.getInstructionSet(current[2]);
  unsigned function =
      library == "GLSL.std.450" ? current[3] : unsigned{GLSLstd450Bad};
  if (function == GLSLstd450Determinant || function == GLSLstd450MatrixInverse)
    emitInverse(/*onlyDeterminant=*/function == GLSLstd450Determinant);
  else if (function == GLSLstd450Ldexp)
    map(Domain::Float, {Domain::Float, Domain::Integer},
        [&](Operands x) { return scaleByExponent(x[0], x[1]); });
  else if (!emitElementary(function) && !emitIntegerFunction(function) &&
           !emitGeometry(function) && !emitPacking(function) &&
           !emitSplitting(function))
    emitUnmodelled("function " + Twine(current[3]) + " of " +
                   makeName(library));
}
