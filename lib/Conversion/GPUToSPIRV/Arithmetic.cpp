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

/// Vulkan counts the bits of 32-bit words alone. These are low, then high.
static std::pair<Value, Value> split(ImplicitLocOpBuilder &builder,
                                     Value wide) {
  Value top =
      arith::ShRUIOp::create(builder, wide, createNumber(builder, wide, 32));
  return {arith::TruncIOp::create(builder, builder.getI32Type(), wide),
          arith::TruncIOp::create(builder, builder.getI32Type(), top)};
}

static Value expand(ImplicitLocOpBuilder &builder, math::CtPopOp op) {
  if (op.getType().isInteger(32))
    return spirv::BitCountOp::create(builder, op.getOperand());
  auto [low, high] = split(builder, op.getOperand());
  Value ofLow = spirv::BitCountOp::create(builder, low);
  Value ofHigh = spirv::BitCountOp::create(builder, high);
  return arith::ExtUIOp::create(builder, op.getType(),
                                arith::AddIOp::create(builder, ofLow, ofHigh));
}

/// `count` is right for a word that is not zero. Drivers differ on one that is.
static Value countZeros(ImplicitLocOpBuilder &builder, Value bits,
                        bool startsAtTop, function_ref<Value(Value)> count) {
  SmallVector<Value, 2> words = {bits};
  if (bits.getType().isInteger(64)) {
    auto [low, high] = split(builder, bits);
    words = {startsAtTop ? high : low, startsAtTop ? low : high};
  }
  Value total = createNumber(builder, words[0], 32 * words.size());
  for (int64_t position : llvm::reverse(llvm::seq<int64_t>(words.size()))) {
    Value word = words[position];
    Value passed = createNumber(builder, word, 32 * position);
    Value here = arith::AddIOp::create(builder, count(word), passed);
    Value isZero = arith::CmpIOp::create(builder, arith::CmpIPredicate::eq,
                                         word, createNumber(builder, word, 0));
    total = arith::SelectOp::create(builder, isZero, total, here);
  }
  return words.size() == 1
             ? total
             : arith::ExtUIOp::create(builder, bits.getType(), total);
}

static Value expand(ImplicitLocOpBuilder &builder,
                    math::CountTrailingZerosOp op) {
  return countZeros(builder, op.getOperand(), /*startsAtTop=*/false,
                    [&](Value word) -> Value {
                      return spirv::GLFindILsbOp::create(builder, word);
                    });
}

static Value expand(ImplicitLocOpBuilder &builder,
                    math::CountLeadingZerosOp op) {
  return countZeros(
      builder, op.getOperand(), /*startsAtTop=*/true, [&](Value word) -> Value {
        Value top = createNumber(builder, word, 31);
        return arith::SubIOp::create(
            builder, top, spirv::GLFindUMsbOp::create(builder, word));
      });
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
