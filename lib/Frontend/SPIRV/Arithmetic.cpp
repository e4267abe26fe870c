//===- Arithmetic.cpp - Operations on numbers and bools -------------------===//

#include "Real.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::reader;
using enum spv::Op;
using enum Operator;
using Operands = ArrayRef<Value>;

static unsigned getWidth(Value value) {
  return value.getType().getIntOrFloatBitWidth();
}

/// Integers are folded at once, since specialisation decides branches by them.
Value Emitter::apply(Operator which, Value lhs, Value rhs) {
  Operation *op = createApplication(builder, which, {lhs, rhs}, lhs.getType())
                      .getDefiningOp();
  SmallVector<Value, 1> folded;
  if (failed(builder.tryFold(op, folded)) || folded.empty())
    return op->getResult(0);
  op->erase();
  return folded.front();
}

Value Emitter::resize(Value integer, Type type, bool isSigned) {
  if (integer.getType() == type)
    return integer;
  if (getWidth(integer) > type.getIntOrFloatBitWidth())
    return builder.createOrFold<arith::TruncIOp>(type, integer);
  return isSigned ? builder.createOrFold<arith::ExtSIOp>(type, integer)
                  : builder.createOrFold<arith::ExtUIOp>(type, integer);
}

Scalars Emitter::reinterpret(ArrayRef<Value> scalars, Type type) {
  auto bitcast = [&](Value value, Type wanted) {
    return value.getType() == wanted
               ? value
               : builder.createOrFold<arith::BitcastOp>(wanted, value);
  };
  unsigned from = getWidth(scalars.front()), to = type.getIntOrFloatBitWidth();
  Scalars results;
  for (unsigned start = 0; start + to <= from * scalars.size(); start += to) {
    Value bits = from == to ? scalars[start / from]
                            : getConstant(builder.getIntegerType(to), 0);
    for (unsigned bit = start; from != to && bit < start + to;
         bit += std::min(from, to)) {
      Value piece = bitcast(scalars[bit / from], builder.getIntegerType(from));
      piece = resize(bit % from ? apply(ShrU, piece, bit % from) : piece,
                     bits.getType());
      bits = apply(Or, bits,
                   bit != start ? apply(Shl, piece, bit - start) : piece);
    }
    results.push_back(bitcast(bits, type));
  }
  return results;
}

void Emitter::emitBitcast() {
  if (getResultType().kind == TypeInfo::Pointer ||
      getResultType().kind == TypeInfo::Fragment)
    return emitUnmodelled();
  define(
      reinterpret(getScalars(getArgument(0), Domain::Any), getResultScalar()));
}

// Integers

void Emitter::emitBitField() {
  auto getMask = [&](Value count, Type type) {
    // A shift by the whole width is left to the device.
    Value isAll = apply(Equal, count, type.getIntOrFloatBitWidth());
    return choose(isAll, getConstant(type, -1),
                  apply(Sub, apply(Shl, getConstant(type, 1), count), 1));
  };
  if (current.opcode == OpBitFieldInsert)
    return map(
        Domain::Integer,
        {Domain::Integer, Domain::Same, Domain::Integer, Domain::Integer},
        [&](Operands x) {
          Type type = x[0].getType();
          Value offset = resize(x[2], type),
                mask = apply(Shl, getMask(resize(x[3], type), type), offset);
          Value changes = apply(Xor, x[0], apply(Shl, x[1], offset));
          return apply(Xor, x[0], apply(And, changes, mask));
        });
  map(Domain::Integer, {Domain::Integer, Domain::Integer, Domain::Integer},
      [&](Operands x) {
        Type type = x[0].getType();
        Value count = resize(x[2], type),
              field = apply(ShrU, x[0], resize(x[1], type));
        Value mask = getMask(count, type);
        field = apply(And, field, mask);
        if (current.opcode == OpBitFieldUExtract)
          return field;
        Value sign = apply(Xor, mask, apply(ShrU, mask, 1));
        return apply(Sub, apply(Xor, field, sign), sign);
      });
}

/// Each gives a struct of the low halves and the high ones.
void Emitter::emitExtended() {
  Scalars lhs = getScalars(getArgument(0), Domain::Integer), lows, highs;
  Type type = lhs.front().getType();
  spv::Op opcode = current.opcode;
  bool multiplies = opcode == OpUMulExtended || opcode == OpSMulExtended;
  if (multiplies && !type.isInteger(32))
    return emitUnmodelled("of other than 32 bits");
  for (auto [a, b] :
       llvm::zip_equal(lhs, getScalars(getArgument(1), type, lhs.size()))) {
    Value low = lows.emplace_back(apply(multiplies              ? Mul
                                        : opcode == OpIAddCarry ? Add
                                                                : Sub,
                                        a, b));
    highs.push_back(
        multiplies ? MulHighOp::create(builder, a, b, opcode == OpSMulExtended)
                   : resize(opcode == OpIAddCarry ? apply(LessU, low, a)
                                                  : apply(LessU, a, b),
                            type));
  }
  llvm::append_range(lows, highs);
  define(lows);
}

void Emitter::emitIntegerDot() {
  // The opcodes are signed, unsigned and mixed, and then the same that
  // saturate.
  unsigned variant =
      llvm::to_underlying(current.opcode) - llvm::to_underlying(OpSDot);
  auto kind = static_cast<DotKind>(variant % 3);
  Type type = getResultScalar();
  Scalars lhs = getScalars(getArgument(0), Domain::Integer);
  Scalars rhs = getScalars(getArgument(1), lhs.front().getType(), lhs.size());
  if (!type.isInteger())
    return fail("this instruction cannot give a value of its result type");
  Value sum = getConstant(type, 0);
  if (lhs.size() == 1 && getWidth(lhs.front()) == 32)
    sum = resize(PackedDotOp::create(builder, kind, lhs.front(), rhs.front()),
                 type, kind != DotKind::Unsigned);
  else
    for (auto [a, b] : llvm::zip_equal(lhs, rhs)) {
      Value left = resize(a, type, kind != DotKind::Unsigned);
      sum = apply(Add, sum,
                  apply(Mul, left, resize(b, type, kind == DotKind::Signed)));
    }
  if (variant < 3)
    return define(sum);
  Value start = getScalars(getArgument(2), type, 1).front(),
        total = apply(Add, start, sum);
  if (kind == DotKind::Unsigned)
    return define(
        choose(apply(LessU, total, start), getConstant(type, -1), total));
  Value isNegative = apply(LessS, sum, 0);
  Value overflows = apply(Unequal, apply(LessS, total, start), isNegative);
  Value bound =
      apply(Add, resize(isNegative, type), llvm::maxIntN(getWidth(sum)));
  define(choose(overflows, bound, total));
}

bool Emitter::emitIntegerOp() {
  constexpr Domain integer = Domain::Integer;
  if (std::optional<IntegerOperation> operation =
          getIntegerOperation(current.opcode)) {
    auto [which, swaps] = *operation;
    bool shifts = which == Shl || which == ShrU || which == ShrS;
    map(Domain::BoolOrInteger,
        {Domain::BoolOrInteger, shifts ? integer : Domain::Same},
        [&, which = which, swaps = swaps](Operands x) {
          return apply(which, x[swaps], resize(x[!swaps], x[0].getType()));
        });
    return true;
  }
  switch (current.opcode) {
  case OpNot:
  case OpLogicalNot:
    map(Domain::BoolOrInteger, Domain::BoolOrInteger,
        [&](Operands x) { return apply(Xor, x[0], -1); });
    return true;
  case OpSNegate:
    map(integer, integer, [&](Operands x) {
      return apply(Sub, getConstant(x[0].getType(), 0), x[0]);
    });
    return true;
  case OpSMod:
    map(integer, {integer, Domain::Same}, [&](Operands x) {
      if (std::optional<int64_t> divisor = getConstantIntValue(x[1]);
          divisor > 0 && llvm::isPowerOf2_64(*divisor))
        return apply(And, x[0], *divisor - 1);
      Value rest = apply(RemS, x[0], x[1]), isNegative = apply(LessS, rest, 0);
      Value isPositive = apply(LessS, getConstant(rest.getType(), 0), rest);
      Value hasWrongSign =
          choose(apply(LessS, x[1], 0), isPositive, isNegative);
      return choose(hasWrongSign, apply(Add, rest, x[1]), rest);
    });
    return true;
  case OpBitCount:
    map(integer, integer, [&](Operands x) {
      return resize(math::CtPopOp::create(builder, x[0]), getResultScalar());
    });
    return true;
  case OpBitReverse:
    map(integer, Domain::Word,
        [&](Operands x) { return ReverseBitsOp::create(builder, x[0]); });
    return true;
  case OpAny:
  case OpAll: {
    Value result = getConstant(builder.getI1Type(), current.opcode == OpAll);
    for (Value each : getScalars(getArgument(0), Domain::Bool))
      result = apply(current.opcode == OpAll ? And : Or, result, each);
    define(result);
    return true;
  }
  default:
    return false;
  }
}

// Floats

static std::optional<arith::CmpFPredicate> getPredicate(spv::Op opcode) {
  using enum arith::CmpFPredicate;
  // In the order of their opcodes.
  constexpr arith::CmpFPredicate predicates[] = {OEQ, UEQ, ONE, UNE, OLT, ULT,
                                                 OGT, UGT, OLE, ULE, OGE, UGE};
  unsigned position =
      llvm::to_underlying(opcode) - llvm::to_underlying(OpFOrdEqual);
  return position < std::size(predicates) ? std::optional(predicates[position])
                                          : std::nullopt;
}

bool Emitter::emitFloatOp() {
  auto binary = [&](Domain result, function_ref<Value(Real, Real)> formula) {
    map(result, {Domain::Float, Domain::Same},
        [&](Operands x) { return formula({*this, x[0]}, {*this, x[1]}); });
    return true;
  };
  auto unary = [&]<typename Target>(Domain result) {
    map(result, Domain::Float,
        [&](Operands x) { return Target::create(builder, x[0]); });
    return true;
  };
  constexpr Domain real = Domain::Float;
  if (std::optional<arith::CmpFPredicate> predicate =
          getPredicate(current.opcode))
    return binary(Domain::Bool, [&](Real a, Real b) {
      return arith::CmpFOp::create(builder, *predicate, a, b);
    });
  switch (current.opcode) {
  case OpFAdd:
    return binary(real, std::plus());
  case OpFSub:
    return binary(real, std::minus());
  case OpMatrixTimesScalar:
    if (getResultScalar().isInteger()) {
      map(Domain::Integer, {Domain::Integer, Domain::Same},
          [&](Operands x) { return apply(Mul, x[0], x[1]); });
      return true;
    }
    [[fallthrough]];
  case OpFMul:
  case OpVectorTimesScalar:
    return binary(real, std::multiplies());
  case OpFDiv:
    return binary(real, std::divides());
  case OpFMod:
    return binary(real, [](Real a, Real b) {
      return a - b * (a / b).apply<math::FloorOp>();
    });
  case OpFRem:
    return binary(real, [](Real a, Real b) {
      return a - b * (a / b).apply<math::TruncOp>();
    });
  case OpFNegate:
    return unary.operator()<arith::NegFOp>(real);
  case OpIsNan:
    return unary.operator()<math::IsNaNOp>(Domain::Bool);
  case OpIsInf:
    return unary.operator()<math::IsInfOp>(Domain::Bool);
  default:
    return false;
  }
}

bool Emitter::emitConversion() {
  auto convert = [&]<typename Target>(Domain from, Domain to) {
    map(to, from, [&](Operands x) {
      return Target::create(builder, getResultScalar(), x[0]);
    });
    return true;
  };
  switch (current.opcode) {
  case OpConvertFToU:
    return convert.operator()<FPToUIOp>(Domain::Float, Domain::Integer);
  case OpConvertFToS:
    return convert.operator()<FPToSIOp>(Domain::Float, Domain::Integer);
  case OpConvertUToF:
    return convert.operator()<arith::UIToFPOp>(Domain::Integer, Domain::Float);
  case OpConvertSToF:
    return convert.operator()<arith::SIToFPOp>(Domain::Integer, Domain::Float);
  case OpUConvert:
  case OpSConvert:
    map(Domain::Integer, Domain::Integer, [&](Operands x) {
      return resize(x[0], getResultScalar(), current.opcode == OpSConvert);
    });
    return true;
  case OpFConvert:
    map(Domain::Float, Domain::Float, [&](Operands x) {
      return convertScalarToDtype(builder, builder.getLoc(), x[0],
                                  getResultScalar(), /*isUnsignedCast=*/false);
    });
    return true;
  case OpQuantizeToF16:
    map(Domain::Single, Domain::Single, [&](Operands x) {
      return UnpackHalfOp::create(builder,
                                  PackHalvesOp::create(builder, x[0], x[0]));
    });
    return true;
  default:
    return false;
  }
}

bool Emitter::emitArithmetic() {
  spv::Op opcode = current.opcode;
  if (module.hasResult(current) &&
      module.getDecoration(current[1], spv::Decoration::FPRoundingMode))
    emitUnmodelled("with FPRoundingMode");
  else if (opcode == OpBitcast)
    emitBitcast();
  else if (opcode >= OpBitFieldInsert && opcode <= OpBitFieldUExtract)
    emitBitField();
  else if (opcode >= OpIAddCarry && opcode <= OpSMulExtended)
    emitExtended();
  else if (opcode >= OpSDot && opcode <= OpSUDotAccSat)
    emitIntegerDot();
  else
    return emitIntegerOp() || emitFloatOp() || emitConversion();
  return true;
}
