//===- Arithmetic.cpp - Miri's rules for numbers, as IR -------------------===//

#include "Arithmetic.h"
#include "kernel/Dialect/Host/HostOps.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::miri;
using arith::CmpFPredicate;
using arith::CmpIPredicate;

Type miri::getSimpleType(MLIRContext *context, TypeRef type, Side side) {
  if (type->hasComponents())
    return VectorType::get(type->length,
                           getSimpleType(context, type->getElement(), side));
  unsigned width = type->getWidth(side);
  Builder builder(context);
  if (!type->is(DataType::Float))
    return builder.getIntegerType(width);
  return width == 16   ? builder.getF16Type()
         : width == 32 ? builder.getF32Type()
                       : builder.getF64Type();
}

Value Arithmetic::createInteger(Type type, int64_t value) {
  APInt bits = APInt(64, value).trunc(type.getIntOrFloatBitWidth());
  return arith::ConstantOp::create(builder, location,
                                   builder.getIntegerAttr(type, bits));
}

Value Arithmetic::createFloat(Type type, double value) {
  return arith::ConstantOp::create(builder, location,
                                   builder.getFloatAttr(type, value));
}

Value Arithmetic::createConstant(TypeRef type, Wide integer, double decimal) {
  if (type->hasComponents())
    return compose(type,
                   split(createConstant(type->getElement(), integer, decimal),
                         type->length));
  if (type->is(DataType::Float))
    return createFloat(getType(type), decimal);
  return createInteger(getType(type), static_cast<int64_t>(integer));
}

Value Arithmetic::compose(TypeRef type, ValueRange components) {
  if (!type->hasComponents())
    return components.front();
  return ComposeOp::create(builder, location, getType(type), components);
}

SmallVector<Value> Arithmetic::split(Value value, int64_t count) {
  auto vector = dyn_cast<VectorType>(value.getType());
  if (!vector)
    return SmallVector<Value>(count, value);
  if (auto composed = value.getDefiningOp<ComposeOp>())
    return composed.getParts();
  SmallVector<Value> components;
  for (int64_t position : llvm::seq(vector.getNumElements()))
    components.push_back(ExtractOp::create(builder, location, value, position));
  return components;
}

//===----------------------------------------------------------------------===//
// Conversions
//===----------------------------------------------------------------------===//

Value Arithmetic::resize(Value integer, Type type, bool isSigned) {
  if (integer.getType() == type)
    return integer;
  if (type.getIntOrFloatBitWidth() < integer.getType().getIntOrFloatBitWidth())
    return create<arith::TruncIOp>(type, integer);
  return isSigned ? create<arith::ExtSIOp>(type, integer)
                  : create<arith::ExtUIOp>(type, integer);
}

Value Arithmetic::saturate(Value real, Type type, bool isSigned) {
  if (side == Side::Host)
    return create<host::SaturateOp>(type, real, !isSigned);
  Value whole =
      isSigned ? create<FPToSIOp>(type, real) : create<FPToUIOp>(type, real);
  if (!real.getType().isF32())
    return whole;
  // The last f32 in range is the greatest integer, cut to 24 significant bits.
  uint64_t greatest = llvm::maxUIntN(type.getIntOrFloatBitWidth() - isSigned);
  Value last =
      createInteger(type, static_cast<int64_t>(greatest - (greatest >> 24)));
  return isSigned ? create<arith::MinSIOp>(whole, last)
                  : create<arith::MinUIOp>(whole, last);
}

Value Arithmetic::convert(Typed from, TypeRef to) {
  Type type = getType(to);
  if (from.value.getType() == type)
    return from.value;
  if (to->hasComponents())
    return compose(to, llvm::map_to_vector(split(from.value), [&](Value part) {
                     return convert({part, from.type->getElement()},
                                    to->getElement());
                   }));
  bool isFromFloat = from.type->is(DataType::Float);
  if (!to->is(DataType::Float))
    return isFromFloat ? saturate(from.value, type, to->isSigned)
                       : resize(from.value, type, from.type->isSigned);
  if (!isFromFloat)
    return from.type->isSigned ? create<arith::SIToFPOp>(type, from.value)
                               : create<arith::UIToFPOp>(type, from.value);
  return to->getWidth(side) > from.type->getWidth(side)
             ? create<arith::ExtFOp>(type, from.value)
             : create<arith::TruncFOp>(type, from.value);
}

//===----------------------------------------------------------------------===//
// Operators
//===----------------------------------------------------------------------===//

Value Arithmetic::createUnary(Operator op, Typed operand) {
  auto apply = [&](Value value) {
    Type type = value.getType();
    if (isa<FloatType>(type))
      return create<arith::NegFOp>(value);
    return op == Operator::Negate
               ? create<arith::SubIOp>(createInteger(type, 0), value)
               : create<arith::XOrIOp>(value, createInteger(type, -1));
  };
  return compose(operand.type,
                 llvm::map_to_vector(split(operand.value), apply));
}

Value Arithmetic::divideOnHost(Operator op, Value left, Value right,
                               bool isSigned) {
  Type type = left.getType();
  Value zero = createInteger(type, 0);
  Value isSound = create<arith::CmpIOp>(CmpIPredicate::ne, right, zero);
  if (getConstantIntValue(isSound).value_or(0) == 0)
    host::AssertOp::create(builder, location, isSound,
                           "integer division by zero", Value());
  if (!isSigned)
    return op == Operator::Divide ? create<arith::DivUIOp>(left, right)
                                  : create<arith::RemUIOp>(left, right);
  // The least integer over -1 wraps in Miri, and traps in the processor.
  Value negates =
      create<arith::CmpIOp>(CmpIPredicate::eq, right, createInteger(type, -1));
  Value divisor =
      create<arith::SelectOp>(negates, createInteger(type, 1), right);
  if (op == Operator::Remainder)
    return create<arith::RemSIOp>(left, divisor);
  Value quotient = create<arith::DivSIOp>(left, divisor);
  return create<arith::SelectOp>(negates, create<arith::SubIOp>(zero, left),
                                 quotient);
}

Value Arithmetic::createIntegerBinary(Operator op, Value left, Value right,
                                      bool isSigned) {
  switch (op) {
  case Operator::Add:
    return create<arith::AddIOp>(left, right);
  case Operator::Subtract:
    return create<arith::SubIOp>(left, right);
  case Operator::Multiply:
    return create<arith::MulIOp>(left, right);
  case Operator::BitAnd:
    return create<arith::AndIOp>(left, right);
  case Operator::BitOr:
    return create<arith::OrIOp>(left, right);
  case Operator::BitXor:
    return create<arith::XOrIOp>(left, right);
  default:
    break;
  }
  if (side == Side::Host)
    return divideOnHost(op, left, right, isSigned);
  if (op == Operator::Divide)
    return isSigned ? create<DivSIOp>(left, right)
                    : create<DivUIOp>(left, right);
  return isSigned ? create<RemSIOp>(left, right) : create<RemUIOp>(left, right);
}

Value Arithmetic::createFloatBinary(Operator op, Value left, Value right) {
  switch (op) {
  case Operator::Add:
    return create<arith::AddFOp>(left, right);
  case Operator::Subtract:
    return create<arith::SubFOp>(left, right);
  case Operator::Multiply:
    return create<arith::MulFOp>(left, right);
  case Operator::Divide:
    return create<arith::DivFOp>(left, right);
  default:
    // The op's folder gives IEEE's remainder in some releases of MLIR.
    return arith::RemFOp::create(builder, location, left, right);
  }
}

Value Arithmetic::createBinary(Operator op, Typed left, Typed right) {
  TypeRef type = right.type->hasComponents() ? right.type : left.type;
  if (type->hasComponents()) {
    SmallVector<Value> firsts = split(left.value, type->length);
    SmallVector<Value> seconds = split(right.value, type->length);
    for (auto [first, second] : llvm::zip_equal(firsts, seconds))
      first = createBinary(op, {first, left.type->getScalar()},
                           {second, right.type->getScalar()});
    return compose(type, firsts);
  }
  TypeRef working = getWorkingType(left.type, right.type, side);
  Value first = convert(left, working), second = convert(right, working);
  Value result =
      type->is(DataType::Float)
          ? createFloatBinary(op, first, second)
          : createIntegerBinary(op, first, second, working->isSigned);
  return convert({result, working}, type);
}

/// The position of `op` in the tables of predicates.
static size_t getComparisonIndex(Operator op) {
  return static_cast<size_t>(op) - static_cast<size_t>(Operator::Equal);
}

Value Arithmetic::compareIntegers(Operator op, Typed left, Typed right) {
  static constexpr CmpIPredicate signedPredicates[] = {
      CmpIPredicate::eq,  CmpIPredicate::ne,  CmpIPredicate::slt,
      CmpIPredicate::sle, CmpIPredicate::sgt, CmpIPredicate::sge};
  static constexpr CmpIPredicate unsignedPredicates[] = {
      CmpIPredicate::eq,  CmpIPredicate::ne,  CmpIPredicate::ult,
      CmpIPredicate::ule, CmpIPredicate::ugt, CmpIPredicate::uge};
  TypeRef working = getWorkingType(left.type, right.type, side);
  auto reachesTopBit = [&](TypeRef type) {
    return !type->isSigned && type->getWidth(side) == working->getWidth(side);
  };
  bool isUnsigned = reachesTopBit(left.type) || reachesTopBit(right.type);
  Value first = convert(left, working), second = convert(right, working);
  Value result = create<arith::CmpIOp>(
      (isUnsigned ? unsignedPredicates
                  : signedPredicates)[getComparisonIndex(op)],
      first, second);
  if (!isUnsigned || left.type->isSigned == right.type->isSigned)
    return result;

  // A negative number is below every unsigned one, whatever its bits say.
  Value mayBeNegative = left.type->isSigned ? first : second;
  if (getConstantIntValue(mayBeNegative).value_or(-1) >= 0)
    return result;
  bool asksLess = op == Operator::Less || op == Operator::LessEqual;
  bool answer = op == Operator::NotEqual ||
                (op != Operator::Equal && asksLess == left.type->isSigned);
  Value isNegative = create<arith::CmpIOp>(CmpIPredicate::slt, mayBeNegative,
                                           createInteger(first.getType(), 0));
  return create<arith::SelectOp>(
      isNegative, createInteger(result.getType(), answer), result);
}

Value Arithmetic::compare(Operator op, Typed left, Typed right) {
  static constexpr CmpFPredicate predicates[] = {
      CmpFPredicate::OEQ, CmpFPredicate::UNE, CmpFPredicate::OLT,
      CmpFPredicate::OLE, CmpFPredicate::OGT, CmpFPredicate::OGE};
  if (!left.type->is(DataType::Float))
    return compareIntegers(op, left, right);
  TypeRef working = getWorkingType(left.type, right.type, side);
  Value first = convert(left, working), second = convert(right, working);
  return create<arith::CmpFOp>(predicates[getComparisonIndex(op)], first,
                               second);
}
