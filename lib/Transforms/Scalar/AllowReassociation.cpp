//===- AllowReassociation.cpp - What --fast-math permits ------------------===//
//
// Sums, products and quotients may be regrouped, and nothing more. So no op
// gains a flag that would let a fold take it for finite, and conversions, whose
// rounding is their purpose, gain none at all.
//
//===----------------------------------------------------------------------===//

#include "kernel/Transforms/Passes.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::kernel {
#define GEN_PASS_DEF_ALLOWREASSOCIATIONPASS
#include "kernel/Transforms/Passes.h.inc"
} // namespace mlir::kernel

using namespace mlir;
using namespace mlir::kernel;

namespace {
struct AllowReassociationPass
    : kernel::impl::AllowReassociationPassBase<AllowReassociationPass> {
  void runOnOperation() override {
    getOperation().walk([](Operation *op) {
      using namespace arith;
      TypeSwitch<Operation *>(op)
          .Case<AddFOp, SubFOp, MulFOp, DivFOp, NegFOp, math::FmaOp>(
              [](auto typed) {
                typed.setFastmath(typed.getFastmath() | FastMathFlags::reassoc);
              });
    });
  }
};
} // namespace
