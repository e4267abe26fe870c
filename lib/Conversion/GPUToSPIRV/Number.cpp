//===- Number.cpp - Formulas that emit themselves -------------------------===//

#include "Number.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVOps.h"

using namespace mlir;
using namespace mlir::kernel::formula;
using arith::CmpFPredicate;
using arith::CmpIPredicate;

Number Number::like(Operand operand) const {
  if (operand.value)
    return {*builder, operand.value};
  TypedAttr constant;
  if (isFloat())
    constant = builder->getFloatAttr(getType(), operand.constant);
  else
    constant = builder->getIntegerAttr(
        getType(), APInt(getType().getIntOrFloatBitWidth(),
                         static_cast<uint64_t>(operand.constant)));
  return {*builder, arith::ConstantOp::create(*builder, constant)};
}

Number Number::operator+(Operand other) const {
  return isFloat() ? apply<arith::AddFOp>(other) : apply<arith::AddIOp>(other);
}

Number Number::operator-(Operand other) const {
  return isFloat() ? apply<arith::SubFOp>(other) : apply<arith::SubIOp>(other);
}

Number Number::operator*(Operand other) const {
  return isFloat() ? apply<arith::MulFOp>(other) : apply<arith::MulIOp>(other);
}

Number Number::compare(CmpFPredicate ofFloats, CmpIPredicate ofIntegers,
                       Operand other) const {
  Value right = like(other);
  if (isFloat())
    return {*builder, arith::CmpFOp::create(*builder, ofFloats, value, right)};
  return {*builder, arith::CmpIOp::create(*builder, ofIntegers, value, right)};
}

Number Number::operator==(Operand other) const {
  return compare(CmpFPredicate::OEQ, CmpIPredicate::eq, other);
}

Number Number::operator!=(Operand other) const {
  return compare(CmpFPredicate::UNE, CmpIPredicate::ne, other);
}

Number Number::operator<(Operand other) const {
  return compare(CmpFPredicate::OLT, CmpIPredicate::ult, other);
}

Number Number::operator>(Operand other) const {
  return compare(CmpFPredicate::OGT, CmpIPredicate::ugt, other);
}

Number Number::unless(Number test, Operand replacement) const {
  return {*builder, arith::SelectOp::create(*builder, test.value,
                                            like(replacement).value, value)};
}

Number Number::abs() const { return apply<spirv::GLFAbsOp>(); }

Number Number::floor() const { return apply<spirv::GLFloorOp>(); }

Number Number::isNaN() const { return apply<spirv::IsNanOp>(); }

/// The word that holds the sign of `real`. An integer as wide as an f16 or an
/// f64 would need a further feature.
static Number getHighWord(Number real) {
  ImplicitLocOpBuilder &builder = real.getBuilder();
  if (!real.getType().isF64())
    return real.convert<spirv::FConvertOp>(builder.getF32Type()).getBits();
  Type pair = VectorType::get(2, builder.getI32Type());
  return {builder, spirv::CompositeExtractOp::create(
                       builder, real.convert<spirv::BitcastOp>(pair),
                       ArrayRef<int32_t>(1))};
}

static Number replaceHighWord(Number real, Number word) {
  ImplicitLocOpBuilder &builder = real.getBuilder();
  if (!real.getType().isF64())
    return word.convert<spirv::BitcastOp>(builder.getF32Type())
        .convert<spirv::FConvertOp>(real.getType());
  Type pair = VectorType::get(2, builder.getI32Type());
  Value words = spirv::CompositeInsertOp::create(
      builder, word, real.convert<spirv::BitcastOp>(pair),
      ArrayRef<int32_t>(1));
  return Number(builder, words).convert<spirv::BitcastOp>(real.getType());
}

Number Number::isNegative() const { return getHighWord(*this) > INT32_MAX; }

/// By its bits, since Mesa 22 sees no choice between 0 and -0.
Number Number::withSignOf(Number other) const {
  Number sign = getHighWord(other) & 0x80000000;
  return replaceHighWord(*this, (getHighWord(*this) & INT32_MAX) | sign);
}

Number Number::getBits() const {
  return convert<spirv::BitcastOp>(
      builder->getIntegerType(getType().getIntOrFloatBitWidth()));
}
