//===- Contraction.cpp - Keep drivers from rearranging floats -------------===//
//
// Vulkan lets a driver regroup, cancel and fuse any float operation that lacks
// `NoContraction`. Conversions and library functions get it too, since Mesa
// otherwise takes `int(float(n))` for `n`, and `exp2(log2(x))` for `x`.
//
//===----------------------------------------------------------------------===//

#include "Lowering.h"
#include "kernel/Dialect/Kernel/Utils/CreateLike.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::kernel;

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

/// Null if Vulkan has no instruction that the spirv dialect knows.
static Operation *lowerFunction(Operation *op) {
  return TypeSwitch<Operation *, Operation *>(op)
      .Case<arith::MinNumFOp>(createLike<spirv::GLFMinOp>)
      .Case<arith::MaxNumFOp>(createLike<spirv::GLFMaxOp>)
      .Case<math::AbsFOp>(createLike<spirv::GLFAbsOp>)
      .Case<math::FloorOp>(createLike<spirv::GLFloorOp>)
      .Case<math::CeilOp>(createLike<spirv::GLCeilOp>)
      .Case<math::RoundOp>(createLike<spirv::GLRoundOp>)
      .Case<math::RoundEvenOp>(createLike<spirv::GLRoundEvenOp>)
      .Case<math::SqrtOp>(createLike<spirv::GLSqrtOp>)
      .Case<math::RsqrtOp>(createLike<spirv::GLInverseSqrtOp>)
      .Case<math::PowFOp>(createLike<spirv::GLPowOp>)
      .Case<math::ExpOp>(createLike<spirv::GLExpOp>)
      .Case<math::Exp2Op>(createLike<spirv::GLExp2Op>)
      .Case<math::LogOp>(createLike<spirv::GLLogOp>)
      .Case<math::Log2Op>(createLike<spirv::GLLog2Op>)
      .Case<math::SinOp>(createLike<spirv::GLSinOp>)
      .Case<math::CosOp>(createLike<spirv::GLCosOp>)
      .Case<math::TanOp>(createLike<spirv::GLTanOp>)
      .Case<math::AsinOp>(createLike<spirv::GLAsinOp>)
      .Case<math::AcosOp>(createLike<spirv::GLAcosOp>)
      .Case<math::AtanOp>(createLike<spirv::GLAtanOp>)
      .Case<math::SinhOp>(createLike<spirv::GLSinhOp>)
      .Case<math::CoshOp>(createLike<spirv::GLCoshOp>)
      .Case<math::TanhOp>(createLike<spirv::GLTanhOp>)
      .Default(lowerArithmetic);
}

static Operation *packHalves(Operation *op) {
  ImplicitLocOpBuilder builder(op->getLoc(), op);
  Value pair = spirv::CompositeConstructOp::create(
      builder, VectorType::get(2, builder.getF32Type()), op->getOperands());
  return spirv::GLPackHalf2x16Op::create(builder, builder.getI32Type(), pair);
}

/// Those whose formulas would need `NoContraction`; else null.
static Operation *lowerConversion(Operation *op) {
  if (isa<arith::SIToFPOp, arith::UIToFPOp>(op) &&
      op->getOperand(0).getType().isInteger(1))
    return nullptr;
  return TypeSwitch<Operation *, Operation *>(op)
      .Case<arith::TruncFOp>(createLike<spirv::FConvertOp>)
      .Case<arith::SIToFPOp>(createLike<spirv::ConvertSToFOp>)
      .Case<arith::UIToFPOp>(createLike<spirv::ConvertUToFOp>)
      .Case<PackHalvesOp>(packHalves)
      .Default(static_cast<Operation *>(nullptr));
}

void kernel::lowerNativeFloats(spirv::FuncOp function, Operation *source,
                               DenseSet<Operation *> &lowered) {
  using enum arith::FastMathFlags;
  bool convertsNatively = source->hasAttr(nativeFloatsAttrName);
  function.walk([&](Operation *op) {
    auto freedom = dyn_cast<arith::ArithFastMathInterface>(op);
    arith::FastMathFlags flags = freedom && freedom.getFastMathFlagsAttr()
                                     ? freedom.getFastMathFlagsAttr().getValue()
                                     : none;
    Operation *replacement =
        bitEnumContainsAll(flags, afn) ? lowerFunction(op) : nullptr;
    if (replacement && !bitEnumContainsAny(flags, contract | reassoc))
      replacement->setAttr("no_contraction", UnitAttr::get(op->getContext()));
    if (!replacement && convertsNatively)
      replacement = lowerConversion(op);
    if (!replacement)
      return;
    lowered.insert(replacement);
    op->replaceAllUsesWith(replacement);
    op->erase();
  });
}

static bool computesWithFloats(Operation *op) {
  using namespace spirv;
  if (op->getName().stripDialect().starts_with("GL."))
    return isa<FloatType>(op->getResult(0).getType());
  return isa<FAddOp, FSubOp, FMulOp, FDivOp, FNegateOp, FConvertOp,
             ConvertSToFOp, ConvertUToFOp, ConvertFToSOp, ConvertFToUOp>(op);
}

void kernel::forbidContraction(spirv::FuncOp function,
                               const DenseSet<Operation *> &exempt) {
  function.walk([&](Operation *op) {
    if (computesWithFloats(op) && !exempt.contains(op))
      op->setAttr("no_contraction", UnitAttr::get(op->getContext()));
  });
}
