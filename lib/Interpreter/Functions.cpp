//===- Functions.cpp - Arithmetic on registers ----------------------------===//
//
// Each op is one generic lambda, which is instantiated for every type that the
// op may have.
//
//===----------------------------------------------------------------------===//

#include "Functions.h"

#include "kernel-runtime/Numbers.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "llvm/ADT/TypeSwitch.h"

#include <bit>
#include <cmath>

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::interpreter;
namespace runtime = ::kernel::runtime;

namespace {

/// An integer operand, which an op may read either way.
template <unsigned Width>
struct Integer {
  static constexpr unsigned width = Width;
  static constexpr Bits mask = ~Bits{0} >> (64 - Width);

  static Integer decode(Bits bits) {
    return {bits, llvm::SignExtend64<Width>(bits)};
  }
  static Bits encode(uint64_t value) { return value & mask; }

  uint64_t u;
  int64_t s;
};

struct Half {
  static double decode(Bits bits) { return runtime::halfToFloat(bits); }
  static Bits encode(double value) { return runtime::roundToHalf(value); }
};

template <typename Real, typename Word>
struct Float {
  static Real decode(Bits bits) {
    return std::bit_cast<Real>(static_cast<Word>(bits));
  }
  static Bits encode(Real value) { return std::bit_cast<Word>(value); }
};

using Single = Float<float, uint32_t>;

/// Each calls `visit` with the struct that stands for a type of its family.
struct Integers {
  template <typename Visit>
  static Function choose(Type type, Visit visit) {
    return type.isInteger(1)    ? visit(Integer<1>())
           : type.isInteger(8)  ? visit(Integer<8>())
           : type.isInteger(16) ? visit(Integer<16>())
           : type.isInteger(32) ? visit(Integer<32>())
           : type.isInteger(64) ? visit(Integer<64>())
                                : nullptr;
  }
};

struct Floats {
  template <typename Visit>
  static Function choose(Type type, Visit visit) {
    return type.isF16()   ? visit(Half())
           : type.isF32() ? visit(Single())
           : type.isF64() ? visit(Float<double, uint64_t>())
                          : nullptr;
  }
};

} // namespace

template <typename In, typename Out, typename Body>
static Bits apply(Bits a, Bits b, Bits c) {
  using Operand = decltype(In::decode(a));
  if constexpr (std::is_invocable_v<Body, Operand>)
    return Out::encode(Body()(In::decode(a)));
  else if constexpr (std::is_invocable_v<Body, Operand, Operand>)
    return Out::encode(Body()(In::decode(a), In::decode(b)));
  else
    return Out::encode(Body()(In::decode(a), In::decode(b), In::decode(c)));
}

/// For an op whose result has its operands' type.
template <typename Family, typename Body>
static Function lift(Type type, Body) {
  return Family::choose(
      type, []<typename T>(T) -> Function { return apply<T, T, Body>; });
}

template <typename Family, typename Body>
static Function liftTest(Type type, Body) {
  return Family::choose(type, []<typename T>(T) -> Function {
    return apply<T, Integer<1>, Body>;
  });
}

template <typename From, typename To, typename Body>
static Function liftCast(Operation *op, Body) {
  return From::choose(op->getOperand(0).getType(), [&]<typename In>(In) {
    return To::choose(
        op->getResult(0).getType(),
        []<typename Out>(Out) -> Function { return apply<In, Out, Body>; });
  });
}

template <bool IsSigned, unsigned Width>
static Bits saturate(double value) {
  constexpr Bits most = Integer<Width>::mask >> IsSigned;
  constexpr double bound = static_cast<double>(most) + 1;
  if (value >= bound)
    return most;
  if (!IsSigned)
    return value > 0 ? static_cast<Bits>(value) : 0;
  if (value <= -bound)
    return most + 1;
  return std::isnan(value)
             ? 0
             : Integer<Width>::encode(static_cast<int64_t>(value));
}

template <bool IsSigned>
static Function liftSaturation(Operation *op) {
  return Floats::choose(op->getOperand(0).getType(), [&]<typename In>(In) {
    return Integers::choose(
        op->getResult(0).getType(), []<typename Out>(Out) -> Function {
          return [](Bits a, Bits, Bits) {
            return saturate<IsSigned, Out::width>(In::decode(a));
          };
        });
  });
}

Function interpreter::getIntegerTest(Type type,
                                     arith::CmpIPredicate predicate) {
  auto test = [&](auto body) { return liftTest<Integers>(type, body); };
  switch (predicate) {
    using enum arith::CmpIPredicate;
  case eq:
    return test([](auto a, auto b) { return a.u == b.u; });
  case ne:
    return test([](auto a, auto b) { return a.u != b.u; });
  case slt:
    return test([](auto a, auto b) { return a.s < b.s; });
  case sle:
    return test([](auto a, auto b) { return a.s <= b.s; });
  case sgt:
    return test([](auto a, auto b) { return a.s > b.s; });
  case sge:
    return test([](auto a, auto b) { return a.s >= b.s; });
  case ult:
    return test([](auto a, auto b) { return a.u < b.u; });
  case ule:
    return test([](auto a, auto b) { return a.u <= b.u; });
  case ugt:
    return test([](auto a, auto b) { return a.u > b.u; });
  case uge:
    return test([](auto a, auto b) { return a.u >= b.u; });
  }
  return nullptr;
}

static Function getFloatTest(Type type, arith::CmpFPredicate predicate) {
  auto test = [&](auto body) { return liftTest<Floats>(type, body); };
  switch (predicate) {
    using enum arith::CmpFPredicate;
  case AlwaysFalse:
    return test([](auto) { return false; });
  case OEQ:
    return test([](auto a, auto b) { return a == b; });
  case OGT:
    return test([](auto a, auto b) { return a > b; });
  case OGE:
    return test([](auto a, auto b) { return a >= b; });
  case OLT:
    return test([](auto a, auto b) { return a < b; });
  case OLE:
    return test([](auto a, auto b) { return a <= b; });
  case ONE:
    return test([](auto a, auto b) { return std::islessgreater(a, b); });
  case ORD:
    return test([](auto a, auto b) { return !std::isunordered(a, b); });
  case UEQ:
    return test([](auto a, auto b) { return !std::islessgreater(a, b); });
  case UGT:
    return test([](auto a, auto b) { return !(a <= b); });
  case UGE:
    return test([](auto a, auto b) { return !(a < b); });
  case ULT:
    return test([](auto a, auto b) { return !(a >= b); });
  case ULE:
    return test([](auto a, auto b) { return !(a > b); });
  case UNE:
    return test([](auto a, auto b) { return a != b; });
  case UNO:
    return test([](auto a, auto b) { return std::isunordered(a, b); });
  case AlwaysTrue:
    return test([](auto) { return true; });
  }
  return nullptr;
}

/// The least integer divided by -1 wraps, where C++ would trap.
template <int64_t (*Divide)(int64_t, int64_t)>
static constexpr auto signedQuotient = [](auto a, auto b) -> uint64_t {
  return b.s == 0 ? 0 : b.s == -1 ? -a.u : Divide(a.s, b.s);
};
static int64_t towardZero(int64_t a, int64_t b) { return a / b; }
static int64_t downward(int64_t a, int64_t b) {
  return llvm::divideFloorSigned(a, b);
}
static int64_t upward(int64_t a, int64_t b) {
  return llvm::divideCeilSigned(a, b);
}

static constexpr auto addIntegers = [](auto a, auto b) { return a.u + b.u; };
static constexpr auto multiplyIntegers = [](auto a, auto b) {
  return a.u * b.u;
};
static constexpr auto subtractIntegers = [](auto a, auto b) {
  return a.u - b.u;
};
static constexpr auto andBits = [](auto a, auto b) { return a.u & b.u; };
static constexpr auto orBits = [](auto a, auto b) { return a.u | b.u; };
static constexpr auto xorBits = [](auto a, auto b) { return a.u ^ b.u; };
static constexpr auto minSigned = [](auto a, auto b) {
  return std::min(a.s, b.s);
};
static constexpr auto maxSigned = [](auto a, auto b) {
  return std::max(a.s, b.s);
};
static constexpr auto minUnsigned = [](auto a, auto b) {
  return std::min(a.u, b.u);
};
static constexpr auto maxUnsigned = [](auto a, auto b) {
  return std::max(a.u, b.u);
};
static constexpr auto addFloats = [](auto a, auto b) { return a + b; };
static constexpr auto multiplyFloats = [](auto a, auto b) { return a * b; };
// C's `fmin` and `fmax` may give either zero.
static constexpr auto minNumber = [](auto a, auto b) {
  return std::isnan(b) || a < b || (a == b && std::signbit(a)) ? a : b;
};
static constexpr auto maxNumber = [](auto a, auto b) {
  return std::isnan(b) || a > b || (a == b && std::signbit(b)) ? a : b;
};

namespace {
/// Keeps the function of the `is` that names the op.
template <typename Family>
struct Table {
  template <typename... Ops, typename Body>
  Table &is(Body body) {
    if (isa<Ops...>(op))
      function = lift<Family>(op->getResult(0).getType(), body);
    return *this;
  }

  Operation *op;
  Function function = nullptr;
};
} // namespace

static Function getIntegerFunction(Operation *op) {
  using namespace arith;
  Table<Integers> table{op};
  table.is<AddIOp>(addIntegers);
  table.is<SubIOp>(subtractIntegers);
  table.is<MulIOp>(multiplyIntegers);
  table.is<AndIOp>(andBits).is<OrIOp>(orBits).is<XOrIOp>(xorBits);
  table.is<MinSIOp>(minSigned).is<MaxSIOp>(maxSigned);
  table.is<MinUIOp>(minUnsigned).is<MaxUIOp>(maxUnsigned);
  table.is<arith::DivSIOp, mlir::kernel::DivSIOp>(signedQuotient<towardZero>);
  table.is<FloorDivSIOp>(signedQuotient<downward>);
  table.is<CeilDivSIOp>(signedQuotient<upward>);
  table.is<arith::DivUIOp, mlir::kernel::DivUIOp>(
      [](auto a, auto b) { return b.u ? a.u / b.u : 0; });
  table.is<CeilDivUIOp>(
      [](auto a, auto b) { return b.u ? a.u / b.u + (a.u % b.u != 0) : 0; });
  table.is<arith::RemSIOp, mlir::kernel::RemSIOp>(
      [](auto a, auto b) { return b.s == 0 || b.s == -1 ? 0 : a.s % b.s; });
  table.is<arith::RemUIOp, mlir::kernel::RemUIOp>(
      [](auto a, auto b) { return b.u ? a.u % b.u : 0; });
  table.is<arith::ShLIOp, mlir::kernel::ShLIOp>(
      [](auto a, auto b) { return b.u < 64 ? a.u << b.u : 0; });
  table.is<arith::ShRUIOp, mlir::kernel::ShRUIOp>(
      [](auto a, auto b) { return b.u < 64 ? a.u >> b.u : 0; });
  table.is<arith::ShRSIOp, mlir::kernel::ShRSIOp>(
      [](auto a, auto b) { return a.s >> std::min<uint64_t>(b.u, 63); });
  table.is<math::AbsIOp>([](auto a) { return a.s < 0 ? -a.u : a.u; });
  table.is<math::CtPopOp>([](auto a) { return std::popcount(a.u); });
  table.is<math::CountLeadingZerosOp>(
      [](auto a) { return a.width - std::bit_width(a.u); });
  table.is<math::CountTrailingZerosOp>(
      [](auto a) { return std::countr_zero(a.u | ~a.mask); });
  return table.function;
}

static Function getFloatFunction(Operation *op) {
  using namespace arith;
  using namespace math;
  Table<Floats> table{op};
  table.is<AddFOp>(addFloats).is<MinNumFOp>(minNumber).is<MaxNumFOp>(maxNumber);
  table.is<SubFOp>([](auto a, auto b) { return a - b; });
  table.is<MulFOp>(multiplyFloats);
  table.is<DivFOp>([](auto a, auto b) { return a / b; });
  table.is<RemFOp>([](auto a, auto b) { return std::fmod(a, b); });
  table.is<NegFOp>([](auto a) { return -a; });
  table.is<MinimumFOp>([](auto a, auto b) {
    return std::isnan(a) || a < b || (a == b && std::signbit(a)) ? a : b;
  });
  table.is<MaximumFOp>([](auto a, auto b) {
    return std::isnan(a) || a > b || (a == b && std::signbit(b)) ? a : b;
  });
  table.is<AbsFOp>([](auto a) { return std::fabs(a); });
  table.is<CeilOp>([](auto a) { return std::ceil(a); });
  table.is<FloorOp>([](auto a) { return std::floor(a); });
  table.is<RoundOp>([](auto a) { return std::round(a); });
  table.is<RoundEvenOp>([](auto a) { return std::nearbyint(a); });
  table.is<TruncOp>([](auto a) { return std::trunc(a); });
  table.is<SqrtOp>([](auto a) { return std::sqrt(a); });
  table.is<RsqrtOp>([](auto a) { return 1 / std::sqrt(a); });
  table.is<ExpOp>([](auto a) { return std::exp(a); });
  table.is<Exp2Op>([](auto a) { return std::exp2(a); });
  table.is<LogOp>([](auto a) { return std::log(a); });
  table.is<Log2Op>([](auto a) { return std::log2(a); });
  table.is<PowFOp>([](auto a, auto b) { return std::pow(a, b); });
  table.is<SinOp>([](auto a) { return std::sin(a); });
  table.is<CosOp>([](auto a) { return std::cos(a); });
  table.is<TanOp>([](auto a) { return std::tan(a); });
  table.is<AsinOp>([](auto a) { return std::asin(a); });
  table.is<AcosOp>([](auto a) { return std::acos(a); });
  table.is<AtanOp>([](auto a) { return std::atan(a); });
  table.is<Atan2Op>([](auto a, auto b) { return std::atan2(a, b); });
  table.is<SinhOp>([](auto a) { return std::sinh(a); });
  table.is<CoshOp>([](auto a) { return std::cosh(a); });
  table.is<TanhOp>([](auto a) { return std::tanh(a); });
  table.is<FmaOp>([](auto a, auto b, auto c) { return std::fma(a, b, c); });
  table.is<CopySignOp>([](auto a, auto b) { return std::copysign(a, b); });
  return table.function;
}

template <typename LeftByte, typename RightByte>
static Bits multiplyBytes(Bits a, Bits b, Bits) {
  int32_t sum = 0;
  for (unsigned shift : {0, 8, 16, 24})
    sum +=
        static_cast<LeftByte>(a >> shift) * static_cast<RightByte>(b >> shift);
  return static_cast<uint32_t>(sum);
}

static Function getDotProduct(DotKind kind) {
  return kind == DotKind::Signed     ? multiplyBytes<int8_t, int8_t>
         : kind == DotKind::Unsigned ? multiplyBytes<uint8_t, uint8_t>
                                     : multiplyBytes<int8_t, uint8_t>;
}

static Bits reverseWord(Bits word, Bits, Bits) {
  return llvm::reverseBits(static_cast<uint32_t>(word));
}

static Bits packHalves(Bits low, Bits high, Bits) {
  return Half::encode(Single::decode(low)) | Half::encode(Single::decode(high))
                                                 << 16;
}

static Bits unpackHalf(Bits word, Bits, Bits) {
  return Single::encode(runtime::halfToFloat(word));
}

Function interpreter::getFunction(Operation *op) {
  if (op->getNumResults() != 1 || op->getNumOperands() == 0)
    return nullptr;
  Type operand = op->getOperand(0).getType();
  auto asSigned = [](auto a) { return a.s; };
  auto asUnsigned = [](auto a) { return a.u; };
  return TypeSwitch<Operation *, Function>(op)
      .Case([](MulHighOp high) -> Function {
        if (high.getIsSigned())
          return [](Bits a, Bits b, Bits) {
            return Bits(int64_t{int32_t(a)} * int32_t(b)) >> 32;
          };
        return [](Bits a, Bits b, Bits) { return a * b >> 32; };
      })
      .Case([](arith::SelectOp) {
        return +[](Bits a, Bits b, Bits c) { return a ? b : c; };
      })
      .Case([](arith::BitcastOp) {
        return +[](Bits a, Bits, Bits) { return a; };
      })
      .Case([&](arith::CmpIOp test) {
        return getIntegerTest(operand, test.getPredicate());
      })
      .Case([&](arith::CmpFOp test) {
        return getFloatTest(operand, test.getPredicate());
      })
      .Case([&](math::IsNaNOp) {
        return liftTest<Floats>(operand, [](auto a) { return std::isnan(a); });
      })
      .Case([&](math::IsInfOp) {
        return liftTest<Floats>(operand, [](auto a) { return std::isinf(a); });
      })
      .Case([&](arith::ExtSIOp) {
        return liftCast<Integers, Integers>(op, asSigned);
      })
      .Case<arith::ExtUIOp, arith::TruncIOp>(
          [&](auto) { return liftCast<Integers, Integers>(op, asUnsigned); })
      .Case([&](arith::SIToFPOp) {
        return liftCast<Integers, Floats>(op, asSigned);
      })
      .Case([&](arith::UIToFPOp) {
        return liftCast<Integers, Floats>(op, asUnsigned);
      })
      .Case<arith::ExtFOp, arith::TruncFOp>([&](auto) {
        return liftCast<Floats, Floats>(op, [](auto a) { return a; });
      })
      .Case<arith::FPToSIOp, FPToSIOp>(
          [&](auto) { return liftSaturation<true>(op); })
      .Case<arith::FPToUIOp, FPToUIOp>(
          [&](auto) { return liftSaturation<false>(op); })
      .Case([](PackedDotOp dot) { return getDotProduct(dot.getKind()); })
      .Case([](ReverseBitsOp) { return reverseWord; })
      .Case([](PackHalvesOp) { return packHalves; })
      .Case([](UnpackHalfOp) { return unpackHalf; })
      .Default([&](Operation *) {
        return isa<FloatType>(operand) ? getFloatFunction(op)
                                       : getIntegerFunction(op);
      });
}

Function interpreter::getIntegerSum(Type type) {
  return lift<Integers>(type, addIntegers);
}

Function interpreter::getCombiner(CombineOp combine) {
  Type type = combine.getType();
  bool isFloat = isa<FloatType>(type);
  switch (combine.getCombiner()) {
  case Combiner::Add:
    return isFloat ? lift<Floats>(type, addFloats)
                   : lift<Integers>(type, addIntegers);
  case Combiner::Mul:
    return isFloat ? lift<Floats>(type, multiplyFloats)
                   : lift<Integers>(type, multiplyIntegers);
  case Combiner::MinS:
    return isFloat ? lift<Floats>(type, minNumber)
                   : lift<Integers>(type, minSigned);
  case Combiner::MaxS:
    return isFloat ? lift<Floats>(type, maxNumber)
                   : lift<Integers>(type, maxSigned);
  case Combiner::MinU:
    return lift<Integers>(type, minUnsigned);
  case Combiner::MaxU:
    return lift<Integers>(type, maxUnsigned);
  case Combiner::And:
    return lift<Integers>(type, andBits);
  case Combiner::Or:
    return lift<Integers>(type, orBits);
  case Combiner::Xor:
    return lift<Integers>(type, xorBits);
  }
  return nullptr;
}

Function interpreter::getChange(AtomicOp atomic) {
  auto ofIntegers = [&](auto body) {
    return lift<Integers>(atomic.getType(), body);
  };
  switch (atomic.getKind()) {
  case AtomicKind::Add:
    return ofIntegers(addIntegers);
  case AtomicKind::Sub:
    return ofIntegers(subtractIntegers);
  case AtomicKind::MinS:
    return ofIntegers(minSigned);
  case AtomicKind::MinU:
    return ofIntegers(minUnsigned);
  case AtomicKind::MaxS:
    return ofIntegers(maxSigned);
  case AtomicKind::MaxU:
    return ofIntegers(maxUnsigned);
  case AtomicKind::And:
    return ofIntegers(andBits);
  case AtomicKind::Or:
    return ofIntegers(orBits);
  case AtomicKind::Xor:
    return ofIntegers(xorBits);
  case AtomicKind::AddF:
    return lift<Floats>(atomic.getType(), addFloats);
  case AtomicKind::Exchange:
  case AtomicKind::Store:
    return [](Bits, Bits value, Bits) { return value; };
  case AtomicKind::CompareExchange:
    return [](Bits old, Bits expected, Bits value) {
      return old == expected ? value : old;
    };
  case AtomicKind::Load:
    return [](Bits old, Bits, Bits) { return old; };
  }
  return nullptr;
}

Bits interpreter::getIdentity(CombineOp combine) {
  Combiner combiner = combine.getCombiner();
  if (llvm::is_contained(
          {Combiner::Add, Combiner::MaxU, Combiner::Or, Combiner::Xor},
          combiner))
    return 0;
  auto real = dyn_cast<FloatType>(combine.getType());
  if (combiner == Combiner::Mul)
    return real ? APFloat::getOne(real.getFloatSemantics())
                      .bitcastToAPInt()
                      .getZExtValue()
                : 1;
  if (real)
    return APFloat::getInf(real.getFloatSemantics(),
                           /*Negative=*/combiner == Combiner::MaxS)
        .bitcastToAPInt()
        .getZExtValue();
  Bits ones = llvm::maxUIntN(combine.getType().getIntOrFloatBitWidth());
  return combiner == Combiner::MinU || combiner == Combiner::And
             ? ones
             : (ones >> 1) + (combiner == Combiner::MaxS);
}

std::string interpreter::formatScalar(Type type, Bits bits) {
  std::string text;
  if (type.isF16())
    runtime::appendHalf(text, bits);
  else if (type.isF32())
    runtime::appendFloat(text, Single::decode(bits));
  else if (type.isF64())
    runtime::appendFloat(text, std::bit_cast<double>(bits));
  else if (type.isInteger(1))
    text = bits ? "true" : "false";
  else if (type.isUnsignedInteger())
    text = std::to_string(bits);
  else
    text =
        std::to_string(llvm::SignExtend64(bits, type.getIntOrFloatBitWidth()));
  return text;
}
