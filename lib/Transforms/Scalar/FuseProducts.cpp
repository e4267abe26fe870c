//===- FuseProducts.cpp - Fuse a product into its sum ---------------------===//
//
// No driver may contract our floats, so we do it, by the rule of
// docs/floats.md. Fusing skips the product's rounding and changes nothing else:
// a negation is exact, and `c - p` is `c + -p` for zeros and infinities too.
// The conditions keep the skipped rounding from showing where a program would
// count on it:
//
//  - The sum is the product's only use. Else one value would be seen both
//    rounded and not, which breaks Dekker's and Veltkamp's algorithms.
//  - A difference of two products stays, so `a * b - a * b` is 0 and
//    `a * b - c * d` is the negative of `c * d - a * b`.
//  - A kernel is fused once, before it is optimised. Optimising brings products
//    and sums together, so a second round would make the bits depend on the
//    level, and on whether the kernel had been printed and read back.
//
//===----------------------------------------------------------------------===//

#include "kernel/Dialect/Kernel/Utils/CodeSize.h"
#include "kernel/Transforms/Passes.h"
#include "mlir/Dialect/Math/IR/Math.h"

namespace mlir::kernel {
#define GEN_PASS_DEF_FUSEPRODUCTSPASS
#include "kernel/Transforms/Passes.h.inc"
} // namespace mlir::kernel

using namespace mlir;
using namespace mlir::kernel;

static arith::MulFOp getSoleProduct(Value term) {
  return term.hasOneUse() ? term.getDefiningOp<arith::MulFOp>() : nullptr;
}

/// `sum` is a sum or a difference.
static void fuse(Operation *sum) {
  Value left = sum->getOperand(0), right = sum->getOperand(1);
  bool subtracts = isa<arith::SubFOp>(sum);
  if (subtracts && left.getDefiningOp<arith::MulFOp>() &&
      right.getDefiningOp<arith::MulFOp>())
    return;
  bool fusesRight = getSoleProduct(right) != nullptr;
  arith::MulFOp product = getSoleProduct(fusesRight ? right : left);
  if (!product)
    return;

  ImplicitLocOpBuilder builder(sum->getLoc(), sum);
  Value factor = product.getLhs(), addend = fusesRight ? left : right;
  if (subtracts) {
    Value &subtracted = fusesRight ? factor : addend;
    subtracted = arith::NegFOp::create(builder, subtracted);
  }
  arith::FastMathFlags freedom =
      product.getFastmath() & cast<arith::ArithFastMathInterface>(sum)
                                  .getFastMathFlagsAttr()
                                  .getValue();
  sum->replaceAllUsesWith(
      math::FmaOp::create(builder, factor, product.getRhs(), addend, freedom));
  sum->erase();
  product.erase();
}

namespace {
struct FuseProductsPass : kernel::impl::FuseProductsPassBase<FuseProductsPass> {
  void runOnOperation() override {
    FuncOp kernel = getOperation();
    if (kernel->hasAttr(fusedAttrName))
      return markAllAnalysesPreserved();
    kernel.walk([](Operation *op) {
      if (isa<arith::AddFOp, arith::SubFOp>(op))
        fuse(op);
    });
    if (holdsOp<arith::MulFOp>(kernel))
      kernel->setAttr(fusedAttrName, UnitAttr::get(&getContext()));
  }
};
} // namespace
