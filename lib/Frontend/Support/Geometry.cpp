//===- Geometry.cpp - Vector arithmetic for front ends --------------------===//

#include "kernel/Frontend/Geometry.h"
#include "kernel/Dialect/Kernel/IR/KernelOps.h"
#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;

template <typename IntegerOp, typename FloatOp>
static Value createBinary(OpBuilder &builder, Location location, Value lhs,
                          Value rhs) {
  if (isa<FloatType>(lhs.getType()))
    return FloatOp::create(builder, location, lhs, rhs);
  return IntegerOp::create(builder, location, lhs, rhs);
}

static constexpr auto add = createBinary<arith::AddIOp, arith::AddFOp>;
static constexpr auto subtract = createBinary<arith::SubIOp, arith::SubFOp>;
static constexpr auto multiply = createBinary<arith::MulIOp, arith::MulFOp>;

SmallVector<Value> kernel::createParts(OpBuilder &builder, Location location,
                                       Value composite) {
  SmallVector<Value> parts;
  for (int64_t position : llvm::seq(getPartCount(composite.getType())))
    parts.push_back(ExtractOp::create(builder, location, composite, position));
  return parts;
}

Value kernel::createDot(OpBuilder &builder, Location location, ValueRange lhs,
                        ValueRange rhs) {
  Value sum;
  for (auto [left, right] : llvm::zip_equal(lhs, rhs)) {
    Value product = multiply(builder, location, left, right);
    sum = sum ? add(builder, location, sum, product) : product;
  }
  return sum;
}

SmallVector<Value> kernel::createCross(OpBuilder &builder, Location location,
                                       ValueRange lhs, ValueRange rhs) {
  SmallVector<Value> result;
  for (unsigned axis : llvm::seq(3U)) {
    unsigned next = (axis + 1) % 3, last = (axis + 2) % 3;
    Value forward = multiply(builder, location, lhs[next], rhs[last]);
    Value backward = multiply(builder, location, lhs[last], rhs[next]);
    result.push_back(subtract(builder, location, forward, backward));
  }
  return result;
}

Value kernel::createMagnitude(OpBuilder &builder, Location location,
                              ValueRange vector) {
  return math::SqrtOp::create(builder, location,
                              createDot(builder, location, vector, vector));
}

SmallVector<Value> kernel::createNormalize(OpBuilder &builder,
                                           Location location,
                                           ValueRange vector) {
  Value magnitude = createMagnitude(builder, location, vector);
  SmallVector<Value> result;
  for (Value component : vector)
    result.push_back(
        arith::DivFOp::create(builder, location, component, magnitude));
  return result;
}

Value kernel::createMix(OpBuilder &builder, Location location, Value from,
                        Value to, Value amount) {
  Value one = arith::ConstantOp::create(
      builder, location, builder.getFloatAttr(amount.getType(), 1.0));
  Value rest = subtract(builder, location, one, amount);
  return createDot(builder, location, {from, to}, {rest, amount});
}
