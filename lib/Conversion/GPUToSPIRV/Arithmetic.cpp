//===- Arithmetic.cpp - Lower arith and math ------------------------------===//

#include "Lowering.h"
#include "mlir/Conversion/ArithToSPIRV/ArithToSPIRV.h"
#include "mlir/Conversion/MathToSPIRV/MathToSPIRV.h"
#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;
using namespace mlir::kernel;

static Value createNumber(ImplicitLocOpBuilder &builder, Value like,
                          int64_t value) {
  return arith::ConstantOp::create(
      builder, builder.getIntegerAttr(like.getType(), value));
}

/// Upstream goes through the absolute value, which the least integer lacks.
static Value expand(ImplicitLocOpBuilder &builder, arith::RemSIOp op) {
  Value quotient = spirv::SDivOp::create(builder, op.getLhs(), op.getRhs());
  return spirv::ISubOp::create(
      builder, op.getLhs(),
      spirv::IMulOp::create(builder, quotient, op.getRhs()));
}

/// Vulkan counts the bits of 32-bit words alone.
static Value expand(ImplicitLocOpBuilder &builder, math::CtPopOp op) {
  Value bits = op.getOperand();
  if (bits.getType().isInteger(32))
    return spirv::BitCountOp::create(builder, bits);
  if (!bits.getType().isInteger(64)) {
    Value word = arith::ExtUIOp::create(builder, builder.getI32Type(), bits);
    return arith::TruncIOp::create(builder, op.getType(),
                                   spirv::BitCountOp::create(builder, word));
  }
  auto count = [&](Value half) {
    return spirv::BitCountOp::create(
        builder, arith::TruncIOp::create(builder, builder.getI32Type(), half));
  };
  Value low = count(bits);
  Value high = count(
      arith::ShRUIOp::create(builder, bits, createNumber(builder, bits, 32)));
  return arith::ExtUIOp::create(builder, op.getType(),
                                arith::AddIOp::create(builder, low, high));
}

static Value expand(ImplicitLocOpBuilder &builder,
                    math::CountTrailingZerosOp op) {
  Value bits = op.getOperand();
  Value below =
      arith::SubIOp::create(builder, bits, createNumber(builder, bits, 1));
  return math::CtPopOp::create(
      builder, arith::AndIOp::create(builder, below,
                                     spirv::NotOp::create(builder, bits)));
}

static Value expand(ImplicitLocOpBuilder &builder,
                    math::CountLeadingZerosOp op) {
  Value bits = op.getOperand();
  for (unsigned shift = 1; shift < bits.getType().getIntOrFloatBitWidth();
       shift *= 2)
    bits = arith::OrIOp::create(
        builder, bits,
        arith::ShRUIOp::create(builder, bits,
                               createNumber(builder, bits, shift)));
  return math::CtPopOp::create(builder, spirv::NotOp::create(builder, bits));
}

namespace {
template <typename Op>
struct Expand : OpRewritePattern<Op> {
  explicit Expand(MLIRContext *context)
      : OpRewritePattern<Op>(context, /*benefit=*/2) {}

  LogicalResult matchAndRewrite(Op op,
                                PatternRewriter &rewriter) const override {
    ImplicitLocOpBuilder builder(op.getLoc(), rewriter);
    rewriter.replaceOp(op, expand(builder, op));
    return success();
  }
};
} // namespace

void kernel::populateArithmeticPatterns(const SPIRVTypeConverter &converter,
                                        RewritePatternSet &patterns) {
  using namespace math;
  arith::populateArithToSPIRVPatterns(converter, patterns);
  populateMathToSPIRVPatterns(converter, patterns);
  patterns.add<Expand<arith::RemSIOp>, Expand<CtPopOp>,
               Expand<CountTrailingZerosOp>, Expand<CountLeadingZerosOp>>(
      patterns.getContext());
}
