//===- Contraction.cpp - Keep drivers from rearranging floats -------------===//
//
// Vulkan lets a driver regroup, cancel and fuse any float operation that lacks
// `NoContraction`. Conversions and library functions get it too, since Mesa
// otherwise takes `int(float(n))` for `n`, and `exp2(log2(x))` for `x`.
//
//===----------------------------------------------------------------------===//

#include "Lowering.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::kernel;

template <typename Target>
static Operation *createLike(Operation *op) {
  OpBuilder builder(op);
  return Target::create(builder, op->getLoc(), op->getResultTypes(),
                        op->getOperands());
}

/// Null if `op` is not arithmetic.
static Operation *lowerArithmetic(Operation *op) {
  return TypeSwitch<Operation *, Operation *>(op)
      .Case<arith::AddFOp>(createLike<spirv::FAddOp>)
      .Case<arith::SubFOp>(createLike<spirv::FSubOp>)
      .Case<arith::MulFOp>(createLike<spirv::FMulOp>)
      .Case<arith::DivFOp>(createLike<spirv::FDivOp>)
      .Case<arith::NegFOp>(createLike<spirv::FNegateOp>)
      .Case<math::FmaOp>(createLike<spirv::GLFmaOp>)
      .Default(static_cast<Operation *>(nullptr));
}

DenseSet<Operation *> kernel::lowerReassociable(spirv::ModuleOp module) {
  DenseSet<Operation *> lowered;
  module.walk([&](arith::ArithFastMathInterface op) {
    arith::FastMathFlagsAttr flags = op.getFastMathFlagsAttr();
    if (!flags ||
        !bitEnumContainsAll(flags.getValue(), arith::FastMathFlags::reassoc))
      return;
    if (Operation *replacement = lowerArithmetic(op)) {
      lowered.insert(replacement);
      op->replaceAllUsesWith(replacement);
      op->erase();
    }
  });
  return lowered;
}

static bool computesWithFloats(Operation *op) {
  using namespace spirv;
  if (op->getName().stripDialect().starts_with("GL."))
    return isa<FloatType>(op->getResult(0).getType());
  return isa<FAddOp, FSubOp, FMulOp, FDivOp, FNegateOp, FConvertOp,
             ConvertSToFOp, ConvertUToFOp, ConvertFToSOp, ConvertFToUOp>(op);
}

void kernel::forbidContraction(spirv::ModuleOp module,
                               const DenseSet<Operation *> &exempt) {
  module.walk([&](Operation *op) {
    if (computesWithFloats(op) && !exempt.contains(op))
      op->setAttr("no_contraction", UnitAttr::get(op->getContext()));
  });
}
