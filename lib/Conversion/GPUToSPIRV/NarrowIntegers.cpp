//===- NarrowIntegers.cpp - Arithmetic on less than a word ----------------===//
//
// To `arith` an `i1` is an integer, and to SPIR-V a bool, which has only logic
// and equality. SPIR-V has arithmetic on 8 and 16 bits, but NVIDIA's driver
// does it in wider registers, and loses track of their upper bits. So such ops
// are done on words: extended as the op reads its operands, and cut again.
//
//===----------------------------------------------------------------------===//

#include "Lowering.h"
#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;
using namespace mlir::kernel;

static bool isBit(Type type) { return type.isInteger(1); }

static bool isNarrow(Type type) {
  return type.isInteger() && type.getIntOrFloatBitWidth() < 32;
}

static bool needsWords(Operation *op) {
  using namespace arith;
  if (!isa<ArithDialect, math::MathDialect>(op->getDialect()) ||
      isa<ConstantOp, AndIOp, OrIOp, XOrIOp, SelectOp, ExtSIOp, ExtUIOp,
          TruncIOp>(op))
    return false;
  if (isa<arith::FPToSIOp, arith::FPToUIOp>(op))
    return isNarrow(op->getResult(0).getType());
  Type type = op->getOperand(0).getType();
  if (auto test = dyn_cast<CmpIOp>(op);
      test && isBit(type) &&
      llvm::is_contained({CmpIPredicate::eq, CmpIPredicate::ne},
                         test.getPredicate()))
    return false;
  return isa<BitcastOp>(op) ? isBit(type) : isNarrow(type);
}

static bool readsSigned(Operation *op) {
  using namespace arith;
  if (auto test = dyn_cast<CmpIOp>(op))
    return llvm::is_contained({CmpIPredicate::slt, CmpIPredicate::sle,
                               CmpIPredicate::sgt, CmpIPredicate::sge},
                              test.getPredicate());
  return isa<MinSIOp, MaxSIOp, arith::DivSIOp, arith::RemSIOp, arith::ShRSIOp,
             SIToFPOp, math::AbsIOp>(op);
}

/// Null unless `op` is plain logic, or does nothing to a bit. On words, a count
/// would differ, and NVIDIA's driver may get the low bit of a sum wrong.
static Value computeOnBits(ImplicitLocOpBuilder &builder, Operation *op) {
  if (!isBit(op->getOperand(0).getType()))
    return {};
  if (isa<arith::AddIOp, arith::SubIOp>(op))
    return arith::XOrIOp::create(builder, op->getOperand(0), op->getOperand(1));
  if (isa<arith::MulIOp>(op))
    return arith::AndIOp::create(builder, op->getOperand(0), op->getOperand(1));
  if (isa<math::CountLeadingZerosOp, math::CountTrailingZerosOp>(op))
    return spirv::LogicalNotOp::create(builder, op->getOperand(0));
  if (isa<math::CtPopOp, math::AbsIOp, arith::BitcastOp>(op))
    return op->getOperand(0);
  return {};
}

/// A count of zeros starts at the right end, and meets a one after the last
/// bit. A count of ones is shifted, or the driver would narrow it again.
static Value extend(ImplicitLocOpBuilder &builder, Value narrow,
                    Operation *reader) {
  Type word = builder.getI32Type();
  if (readsSigned(reader))
    return arith::ExtSIOp::create(builder, word, narrow);
  Value bits = arith::ExtUIOp::create(builder, word, narrow);
  auto constant = [&](int64_t value) {
    return createI32(builder, builder.getLoc(), value);
  };
  unsigned width = narrow.getType().getIntOrFloatBitWidth();
  if (isa<math::CountTrailingZerosOp>(reader))
    return arith::OrIOp::create(builder, bits, constant(1 << width));
  if (!isa<math::CountLeadingZerosOp, math::CtPopOp>(reader))
    return bits;
  Value atTop = arith::ShLIOp::create(builder, bits, constant(32 - width));
  if (isa<math::CtPopOp>(reader))
    return atTop;
  return arith::OrIOp::create(builder, atTop, constant(1 << (31 - width)));
}

static Value computeOnWords(ImplicitLocOpBuilder &builder, Operation *op) {
  IRMapping words;
  for (Value operand : op->getOperands())
    if (isNarrow(operand.getType()))
      words.map(operand, extend(builder, operand, op));
  Operation *wide = builder.clone(*op, words);
  if (auto flags = dyn_cast<arith::ArithIntegerOverflowFlagsInterface>(wide))
    wide->setAttr(flags.getIntegerOverflowAttrName(),
                  builder.getAttr<arith::IntegerOverflowFlagsAttr>(
                      arith::IntegerOverflowFlags::none));
  Value result = wide->getResult(0);
  Type type = result.getType();
  if (isa<arith::CmpIOp>(op) || !isNarrow(type))
    return result;
  result.setType(builder.getI32Type());
  return arith::TruncIOp::create(builder, type, result);
}

void kernel::widenNarrowIntegers(spirv::FuncOp function) {
  function.walk([](Operation *op) {
    if (!needsWords(op))
      return;
    ImplicitLocOpBuilder builder(op->getLoc(), op);
    Value logic = computeOnBits(builder, op);
    op->getResult(0).replaceAllUsesWith(logic ? logic
                                              : computeOnWords(builder, op));
    op->erase();
  });
}
