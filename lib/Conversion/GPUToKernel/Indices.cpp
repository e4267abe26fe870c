//===- Indices.cpp - The index dialect, as arith --------------------------===//

#include "Upstream.h"
#include "kernel/Dialect/Kernel/Utils/CreateLike.h"
#include "mlir/Dialect/Index/IR/IndexOps.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::upstream;

void upstream::expandIndexOp(Operation *op) {
  using namespace mlir::index;
  ImplicitLocOpBuilder builder(op->getLoc(), op);
  Operation *same =
      TypeSwitch<Operation *, Operation *>(op)
          .Case<AddOp>(createLike<arith::AddIOp>)
          .Case<SubOp>(createLike<arith::SubIOp>)
          .Case<MulOp>(createLike<arith::MulIOp>)
          .Case<DivSOp>(createLike<arith::DivSIOp>)
          .Case<DivUOp>(createLike<arith::DivUIOp>)
          .Case<CeilDivSOp>(createLike<arith::CeilDivSIOp>)
          .Case<CeilDivUOp>(createLike<arith::CeilDivUIOp>)
          .Case<FloorDivSOp>(createLike<arith::FloorDivSIOp>)
          .Case<RemSOp>(createLike<arith::RemSIOp>)
          .Case<RemUOp>(createLike<arith::RemUIOp>)
          .Case<MaxSOp>(createLike<arith::MaxSIOp>)
          .Case<MaxUOp>(createLike<arith::MaxUIOp>)
          .Case<MinSOp>(createLike<arith::MinSIOp>)
          .Case<MinUOp>(createLike<arith::MinUIOp>)
          .Case<ShlOp>(createLike<arith::ShLIOp>)
          .Case<ShrSOp>(createLike<arith::ShRSIOp>)
          .Case<ShrUOp>(createLike<arith::ShRUIOp>)
          .Case<AndOp>(createLike<arith::AndIOp>)
          .Case<OrOp>(createLike<arith::OrIOp>)
          .Case<XOrOp>(createLike<arith::XOrIOp>)
          .Case<CastSOp>(createLike<arith::IndexCastOp>)
          .Case<CastUOp>(createLike<arith::IndexCastUIOp>)
          .Case<ConstantOp, BoolConstantOp>([&](auto constant) {
            return arith::ConstantOp::create(builder, constant.getValueAttr());
          })
          // The two dialects spell their predicates alike.
          .Case([&](CmpOp test) {
            return arith::CmpIOp::create(
                builder,
                *arith::symbolizeCmpIPredicate(stringifyEnum(test.getPred())),
                test.getLhs(), test.getRhs());
          })
          .Default(nullptr);
  if (!same)
    return;
  op->replaceAllUsesWith(same);
  op->erase();
}
