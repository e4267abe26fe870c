//===- EmulateInstructions.cpp - Do without optional instructions ---------===//
//
// A float is added by trying to swap the sum for what was last seen there. That
// is one atomic addition, made at the moment of the swap that succeeds, since:
//
//  1. The two are compared as bits. As floats, a NaN would never match, and -0
//     would match 0.
//  2. Out of range, both atomics give zero, so the loop ends and gives zero.
//  3. A try fails only if another's has succeeded, so nobody waits.
//
// A memory whose floats SPIR-V must hold as words gets the loop on any device.
//
//===----------------------------------------------------------------------===//

#include "kernel/Dialect/Kernel/Utils/FloatAtomics.h"
#include "kernel/Transforms/Passes.h"

namespace mlir::kernel {
#define GEN_PASS_DEF_EMULATEINSTRUCTIONSPASS
#include "kernel/Transforms/Passes.h.inc"
} // namespace mlir::kernel

using namespace mlir;
using namespace mlir::kernel;

static Value createRetryLoop(AtomicOp add) {
  ImplicitLocOpBuilder builder(add.getLoc(), add);
  Type word = builder.getI32Type();
  auto access = [&](AtomicKind kind, ValueRange values) -> Value {
    Value former =
        AtomicOp::create(builder, kind, add.getScope(), add.getRoot(),
                         add.getIndices(), values, add.getInBounds());
    return arith::BitcastOp::create(builder, word, former);
  };
  auto asFloat = [&](Value bits) -> Value {
    return arith::BitcastOp::create(builder, add.getType(), bits);
  };
  auto loop = scf::WhileOp::create(builder, word, access(AtomicKind::Load, {}),
                                   nullptr, nullptr);

  builder.setInsertionPointToEnd(loop.getBeforeBody());
  Value seenBits = loop.getBeforeArguments().front(), seen = asFloat(seenBits);
  Value sum = arith::AddFOp::create(builder, seen, add.getValues().front());
  Value foundBits = access(AtomicKind::CompareExchange, {seen, sum});
  Value again = arith::CmpIOp::create(builder, arith::CmpIPredicate::ne,
                                      foundBits, seenBits);
  scf::ConditionOp::create(builder, again, foundBits);
  builder.setInsertionPointToEnd(loop.getAfterBody());
  scf::YieldOp::create(builder, loop.getAfterArguments());

  builder.setInsertionPointAfter(loop);
  return asFloat(loop.getResult(0));
}

static Value createByteProducts(PackedDotOp dot) {
  ImplicitLocOpBuilder builder(dot.getLoc(), dot);
  auto constant = [&](int64_t value) {
    return createI32(builder, dot.getLoc(), value);
  };
  auto getByte = [&](Value word, int position, bool isSigned) -> Value {
    Value atTop =
        arith::ShLIOp::create(builder, word, constant(24 - 8 * position));
    if (isSigned)
      return arith::ShRSIOp::create(builder, atTop, constant(24));
    return arith::ShRUIOp::create(builder, atTop, constant(24));
  };
  Value sum = constant(0);
  for (int position : llvm::seq(4)) {
    Value lhs =
        getByte(dot.getLhs(), position, dot.getKind() != DotKind::Unsigned);
    Value rhs =
        getByte(dot.getRhs(), position, dot.getKind() == DotKind::Signed);
    sum = builder.createOrFold<arith::AddIOp>(
        arith::MulIOp::create(builder, lhs, rhs), sum);
  }
  return sum;
}

namespace {
struct EmulateInstructionsPass
    : kernel::impl::EmulateInstructionsPassBase<EmulateInstructionsPass> {
  using Base::Base;

  void runOnOperation() override {
    bool hasFloatAtomics = getOperation()->hasAttr(floatAtomicsAttrName);
    IRRewriter rewriter(&getContext());
    getOperation().walk([&](Operation *op) {
      if (auto add = dyn_cast<AtomicOp>(op);
          add && add.getKind() == AtomicKind::AddF &&
          (!hasFloatAtomics || holdsFloatsAsWords(add.getRoot())))
        rewriter.replaceOp(op, createRetryLoop(add));
      else if (auto dot = dyn_cast<PackedDotOp>(op); dot && dotProducts)
        rewriter.replaceOp(op, createByteProducts(dot));
    });
  }
};
} // namespace
