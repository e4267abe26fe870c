//===- Booleans.cpp - Arithmetic on one bit -------------------------------===//
//
// To `arith` an `i1` is an integer, and to SPIR-V a bool, which has only logic
// and equality. Any other op is done on words: extended as the op reads its
// operands, and cut to the low bit again.
//
//===----------------------------------------------------------------------===//

#include "Lowering.h"
#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;
using namespace mlir::kernel;

static bool isBit(Type type) { return type.isInteger(1); }

static bool needsWords(Operation *op) {
  using namespace arith;
  if (!isa<ArithDialect, math::MathDialect>(op->getDialect()) ||
      isa<ConstantOp, AndIOp, OrIOp, XOrIOp, SelectOp, ExtSIOp, ExtUIOp>(op))
    return false;
  if (auto test = dyn_cast<CmpIOp>(op);
      test && llvm::is_contained({CmpIPredicate::eq, CmpIPredicate::ne},
                                 test.getPredicate()))
    return false;
  return isBit(op->getOperand(0).getType()) ||
         (isa<arith::FPToSIOp, arith::FPToUIOp>(op) &&
          isBit(op->getResult(0).getType()));
}

static bool readsSigned(Operation *op) {
  using namespace arith;
  if (auto test = dyn_cast<CmpIOp>(op))
    return llvm::is_contained({CmpIPredicate::slt, CmpIPredicate::sle,
                               CmpIPredicate::sgt, CmpIPredicate::sge},
                              test.getPredicate());
  // A quotient, a remainder or a shift has the same low bit either way.
  return isa<MinSIOp, MaxSIOp, SIToFPOp>(op);
}

/// Null unless `op` is plain logic, or does nothing to a bit. On words, a count
/// would differ, and NVIDIA's driver may get the low bit of a sum wrong.
static Value computeOnBits(ImplicitLocOpBuilder &builder, Operation *op) {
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

static Value computeOnWords(ImplicitLocOpBuilder &builder, Operation *op) {
  Type word = builder.getI32Type();
  IRMapping words;
  for (Value operand : op->getOperands())
    if (isBit(operand.getType()))
      words.map(operand,
                readsSigned(op)
                    ? Value(arith::ExtSIOp::create(builder, word, operand))
                    : Value(arith::ExtUIOp::create(builder, word, operand)));
  Operation *wide = builder.clone(*op, words);
  Value result = wide->getResult(0);
  if (isa<arith::CmpIOp>(op) || !isBit(result.getType()))
    return result;
  result.setType(word);
  return arith::TruncIOp::create(builder, builder.getI1Type(), result);
}

void kernel::widenBooleans(spirv::FuncOp function) {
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
