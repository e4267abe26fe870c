//===- Arithmetic.cpp - Lower arith and math ------------------------------===//

#include "Lowering.h"
#include "mlir/Conversion/ArithToSPIRV/ArithToSPIRV.h"
#include "mlir/Conversion/MathToSPIRV/MathToSPIRV.h"
#include "mlir/Dialect/Math/IR/Math.h"

#include <numbers>

using namespace mlir;
using namespace mlir::kernel;

static Value createNumber(ImplicitLocOpBuilder &builder, Value like,
                          double value) {
  Type type = like.getType();
  if (isa<FloatType>(type))
    return arith::ConstantOp::create(builder,
                                     builder.getFloatAttr(type, value));
  return arith::ConstantOp::create(
      builder, builder.getIntegerAttr(type, static_cast<int64_t>(value)));
}

/// Upstream goes through the absolute value, which the least integer lacks.
static Value expand(ImplicitLocOpBuilder &builder, arith::RemSIOp op) {
  Value quotient = spirv::SDivOp::create(builder, op.getLhs(), op.getRhs());
  return spirv::ISubOp::create(
      builder, op.getLhs(),
      spirv::IMulOp::create(builder, quotient, op.getRhs()));
}

static Value expand(ImplicitLocOpBuilder &builder, math::Exp2Op op) {
  return spirv::GLExp2Op::create(builder, op.getOperand());
}

static Value expand(ImplicitLocOpBuilder &builder, math::Log2Op op) {
  return spirv::GLLog2Op::create(builder, op.getOperand());
}

static Value expand(ImplicitLocOpBuilder &builder, math::TruncOp op) {
  Value magnitude = math::AbsFOp::create(builder, op.getOperand());
  return math::CopySignOp::create(
      builder, math::FloorOp::create(builder, magnitude), op.getOperand());
}

/// Upstream's own goes through an integer as wide as the float, which for f16
/// and f64 would need further features.
static Value expand(ImplicitLocOpBuilder &builder, math::CopySignOp op) {
  Value sign = op.getRhs();
  if (sign.getType().isF16())
    sign = spirv::FConvertOp::create(builder, builder.getF32Type(), sign);
  Type word = builder.getI32Type();
  if (sign.getType().isF64())
    sign = spirv::CompositeExtractOp::create(
        builder,
        spirv::BitcastOp::create(builder, VectorType::get(2, word), sign),
        ArrayRef<int32_t>(1));
  else
    sign = spirv::BitcastOp::create(builder, word, sign);
  Value isNegative =
      spirv::SLessThanOp::create(builder, sign, createNumber(builder, sign, 0));
  Value magnitude = math::AbsFOp::create(builder, op.getLhs());
  return arith::SelectOp::create(builder, isNegative,
                                 arith::NegFOp::create(builder, magnitude),
                                 magnitude);
}

/// Works in the first octant, where the quotient cannot overflow.
static Value expand(ImplicitLocOpBuilder &builder, math::Atan2Op op) {
  Value y = op.getLhs(), x = op.getRhs();
  Value zero = createNumber(builder, x, 0);
  auto isLess = [&](Value lhs, Value rhs) {
    return spirv::FOrdLessThanOp::create(builder, lhs, rhs);
  };
  auto select = [&](Value test, Value chosen, Value other) -> Value {
    return arith::SelectOp::create(builder, test, chosen, other);
  };
  auto mirror = [&](Value test, double sum, Value angle) {
    Value whole = createNumber(builder, x, sum);
    return select(test, arith::SubFOp::create(builder, whole, angle), angle);
  };
  Value height = math::AbsFOp::create(builder, y);
  Value width = math::AbsFOp::create(builder, x);
  Value isSteep = isLess(width, height);
  Value longer = select(isSteep, height, width);
  Value slope =
      arith::DivFOp::create(builder, select(isSteep, width, height), longer);
  Value angle = select(spirv::FOrdEqualOp::create(builder, longer, zero), zero,
                       math::AtanOp::create(builder, slope));
  angle = mirror(isSteep, std::numbers::pi / 2, angle);
  angle = mirror(isLess(x, zero), std::numbers::pi, angle);
  return math::CopySignOp::create(builder, angle, y);
}

/// Vulkan counts the bits of 32-bit words alone.
static Value expand(ImplicitLocOpBuilder &builder, math::CtPopOp op) {
  Value bits = op.getOperand();
  if (bits.getType().isInteger(32))
    return spirv::BitCountOp::create(builder, bits);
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

/// Vulkan has the transcendental functions for no float wider than f32.
template <typename Op>
struct ComputeInF32 : OpRewritePattern<Op> {
  explicit ComputeInF32(MLIRContext *context)
      : OpRewritePattern<Op>(context, /*benefit=*/3) {
    this->setHasBoundedRewriteRecursion();
  }

  LogicalResult matchAndRewrite(Op op,
                                PatternRewriter &rewriter) const override {
    if (op.getType().isF32())
      return failure();
    auto operands =
        llvm::map_to_vector(op->getOperands(), [&](Value operand) -> Value {
          return spirv::FConvertOp::create(rewriter, op.getLoc(),
                                           rewriter.getF32Type(), operand);
        });
    Value result = Op::create(rewriter, op.getLoc(), operands);
    rewriter.replaceOpWithNewOp<spirv::FConvertOp>(op, op.getType(), result);
    return success();
  }
};
} // namespace

template <template <typename> class Pattern, typename... Ops>
static void addForEach(RewritePatternSet &patterns) {
  patterns.add<Pattern<Ops>...>(patterns.getContext());
}

void kernel::populateArithmeticPatterns(const SPIRVTypeConverter &converter,
                                        RewritePatternSet &patterns) {
  using namespace math;
  arith::populateArithToSPIRVPatterns(converter, patterns);
  populateMathToSPIRVPatterns(converter, patterns);
  addForEach<Expand, arith::RemSIOp, Exp2Op, Log2Op, TruncOp, CopySignOp,
             Atan2Op, CtPopOp, CountTrailingZerosOp, CountLeadingZerosOp>(
      patterns);
  addForEach<ComputeInF32, ExpOp, Exp2Op, LogOp, Log2Op, PowFOp, SinOp, CosOp,
             TanOp, AsinOp, AcosOp, AtanOp, SinhOp, CoshOp, TanhOp>(patterns);
}
