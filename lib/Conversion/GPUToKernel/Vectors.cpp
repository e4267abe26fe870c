//===- Vectors.cpp - Ops on whole vectors, by their elements --------------===//

#include "Upstream.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::upstream;
using Values = SmallVector<Value>;

Values upstream::getElements(ImplicitLocOpBuilder &builder, Value value) {
  auto type = dyn_cast<VectorType>(value.getType());
  if (!type)
    return {value};
  return llvm::map_to_vector(
      llvm::seq(type.getNumElements()), [&](int64_t position) -> Value {
        return vector::ExtractOp::create(builder, value, position);
      });
}

Value upstream::fromElements(ImplicitLocOpBuilder &builder, Type type,
                             ValueRange elements) {
  return isa<VectorType>(type)
             ? vector::FromElementsOp::create(builder, type, elements)
             : elements.front();
}

static Values createMask(ImplicitLocOpBuilder &builder, VectorType type,
                         Value count) {
  return llvm::map_to_vector(
      llvm::seq(type.getNumElements()), [&](int64_t position) {
        return builder.createOrFold<arith::CmpIOp>(
            arith::CmpIPredicate::sgt, count,
            createI32(builder, builder.getLoc(), position));
      });
}

/// The elements of its result; none if the op stays.
static Values expand(ImplicitLocOpBuilder &builder, Operation *op) {
  return TypeSwitch<Operation *, Values>(op)
      .Case([&](vector::FMAOp fma) {
        return getElements(builder,
                           math::FmaOp::create(builder, fma.getLhs(),
                                               fma.getRhs(), fma.getAcc()));
      })
      .Case([&](vector::ReductionOp reduction) -> Values {
        Value total = reduction.getAcc();
        for (Value element : getElements(builder, reduction.getVector()))
          total = total ? vector::makeArithReduction(builder, op->getLoc(),
                                                     reduction.getKind(), total,
                                                     element)
                        : element;
        return {total};
      })
      .Case([&](vector::ShuffleOp shuffle) {
        Values both = getElements(builder, shuffle.getV1());
        llvm::append_range(both, getElements(builder, shuffle.getV2()));
        return llvm::map_to_vector(shuffle.getMask(), [&](int64_t position) {
          return both[std::max<int64_t>(position, 0)];
        });
      })
      .Case([&](vector::ExtractStridedSliceOp slice) {
        Values all = getElements(builder, slice.getSource());
        int64_t first = slice.getOffsets().empty()
                            ? 0
                            : cast<IntegerAttr>(slice.getOffsets()[0]).getInt();
        return Values(
            ArrayRef(all).slice(first, slice.getType().getNumElements()));
      })
      .Case([&](vector::CreateMaskOp mask) {
        return createMask(builder, mask.getType(),
                          toWord(builder, mask.getOperand(0)));
      })
      .Case([&](vector::ConstantMaskOp mask) {
        return createMask(
            builder, mask.getType(),
            createI32(builder, op->getLoc(), mask.getMaskDimSizes().front()));
      })
      .Default(Values());
}

void upstream::expandVectorOp(Operation *op) {
  auto isPlain = [](Type type) { return isValueType(type) || type.isIndex(); };
  if (op->getNumResults() != 1 ||
      !llvm::all_of(op->getOperandTypes(), isPlain) ||
      !isPlain(op->getResult(0).getType()))
    return;
  ImplicitLocOpBuilder builder(op->getLoc(), op);
  Values elements = expand(builder, op);
  if (elements.empty())
    return;
  op->getResult(0).replaceAllUsesWith(
      fromElements(builder, op->getResult(0).getType(), elements));
  op->erase();
}
