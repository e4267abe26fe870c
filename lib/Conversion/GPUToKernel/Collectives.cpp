//===- Collectives.cpp - Shuffles and reductions --------------------------===//

#include "Upstream.h"
#include "mlir/Dialect/GPU/Utils/GPUUtils.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/IRMapping.h"

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::upstream;
using arith::CmpIPredicate;
using gpu::AllReduceOperation;

static Value mapElements(ImplicitLocOpBuilder &builder, Value value,
                         function_ref<Value(Value)> change) {
  return fromElements(builder, value.getType(),
                      llvm::map_to_vector(getElements(builder, value), change));
}

/// A lane whose source lies past the width keeps its own value.
static void raise(ImplicitLocOpBuilder &builder, gpu::ShuffleOp op) {
  Value lane = IdOp::create(builder, IdKind::Lane), giver = op.getOffset();
  ShuffleKind kind = ShuffleKind::Index;
  if (op.getMode() == gpu::ShuffleMode::XOR)
    std::tie(kind, giver) = std::pair(
        ShuffleKind::Xor, arith::XOrIOp::create(builder, lane, giver));
  else if (op.getMode() == gpu::ShuffleMode::DOWN)
    std::tie(kind, giver) = std::pair(
        ShuffleKind::Down, arith::AddIOp::create(builder, lane, giver));
  else if (op.getMode() == gpu::ShuffleMode::UP)
    std::tie(kind, giver) =
        std::pair(ShuffleKind::Up, arith::SubIOp::create(builder, lane, giver));
  Value isValid = arith::CmpIOp::create(
      builder, CmpIPredicate::ult, arith::MaxUIOp::create(builder, lane, giver),
      op.getWidth());
  op.getValid().replaceAllUsesWith(isValid);
  op.getShuffleResult().replaceAllUsesWith(
      mapElements(builder, op.getValue(), [&](Value own) -> Value {
        return arith::SelectOp::create(
            builder, isValid,
            ShuffleOp::create(builder, kind, own, op.getOffset()), own);
      }));
}

static Value combine(ImplicitLocOpBuilder &builder,
                     AllReduceOperation operation, Value value,
                     IntegerAttr cluster) {
  using C = Combiner;
  // In the order of upstream's operations.
  constexpr Combiner combiners[] = {C::Add,  C::Mul,  C::MinU, C::MinS, C::MinS,
                                    C::MaxU, C::MaxS, C::MaxS, C::And,  C::Or,
                                    C::Xor,  C::MinS, C::MaxS};
  Type word = builder.getI32Type();
  if (value.getType().isInteger(1))
    return arith::TruncIOp::create(
        builder, value.getType(),
        combine(builder, operation,
                arith::ExtSIOp::create(builder, word, value), cluster));
  Value total = CombineOp::create(builder, LaneRange::All,
                                  combiners[llvm::to_underlying(operation)],
                                  value, cluster);
  if (operation != AllReduceOperation::MINIMUMF &&
      operation != AllReduceOperation::MAXIMUMF)
    return total;
  Value hasNaN = combine(builder, AllReduceOperation::OR,
                         math::IsNaNOp::create(builder, value), cluster);
  Value notANumber = arith::ConstantOp::create(
      builder, builder.getFloatAttr(value.getType(), NAN));
  return arith::SelectOp::create(builder, hasNaN, notANumber, total);
}

/// A tree in shared memory of its own. The last barrier lets it run again.
static void raise(ImplicitLocOpBuilder &builder, gpu::AllReduceOp op) {
  auto join = [&](Value lhs, Value rhs) -> Value {
    if (op.getOp())
      return vector::makeArithReduction(builder, op.getLoc(),
                                        gpu::convertReductionKind(*op.getOp()),
                                        lhs, rhs);
    IRMapping values;
    values.map(op.getBody().getArguments(), std::array{lhs, rhs});
    for (Operation &each : op.getBody().front().without_terminator())
      builder.clone(each, values);
    return values.lookupOrDefault(op.getBody().front().back().getOperand(0));
  };
  auto kernel = op->getParentOfType<FuncOp>();
  int64_t count = kernel.getInvocationCount();
  auto top = ImplicitLocOpBuilder::atBlockBegin(op.getLoc(), &kernel.front());
  auto cells = SharedOp::create(
      top, "all_reduce",
      ArrayType::get(std::min<int64_t>(count, INT32_MAX), op.getType()));
  cells.setUninitialized(true);
  auto constant = [&](int64_t value) {
    return createI32(builder, op.getLoc(), value);
  };
  Value own = IdOp::create(builder, IdKind::LocalIndex);
  StoreOp::create(builder, op.getValue(), cells, own);
  BarrierOp::create(builder);
  for (; count > 1; count -= count / 2) {
    Value isActive = arith::CmpIOp::create(builder, CmpIPredicate::ult, own,
                                           constant(count / 2));
    createGuarded(builder, isActive, {}, [&]() -> SmallVector<Value> {
      Value other =
          arith::AddIOp::create(builder, own, constant(count - count / 2));
      Value mine = LoadOp::create(builder, cells, own);
      StoreOp::create(builder,
                      join(mine, LoadOp::create(builder, cells, other)), cells,
                      own);
      return {};
    });
    BarrierOp::create(builder);
  }
  op.replaceAllUsesWith(
      LoadOp::create(builder, cells, constant(0)).getResult());
  BarrierOp::create(builder);
}

LogicalResult upstream::raiseCollective(Operation *op) {
  if (!isa<gpu::ShuffleOp, gpu::SubgroupReduceOp, gpu::AllReduceOp>(op))
    return success();
  if (!isValueType(op->getOperand(0).getType()))
    return refuse(op) << ", since it takes " << op->getOperand(0).getType();
  ImplicitLocOpBuilder builder(op->getLoc(), op);
  if (auto shuffle = dyn_cast<gpu::ShuffleOp>(op)) {
    raise(builder, shuffle);
  } else if (auto all = dyn_cast<gpu::AllReduceOp>(op)) {
    if (!all.getOp() && !all.getBody().hasOneBlock())
      return refuse(op) << ", unless its region is one block";
    raise(builder, all);
  } else {
    auto reduce = cast<gpu::SubgroupReduceOp>(op);
    if (reduce.getClusterStride() != 1)
      return refuse(op) << ", since its clusters have a stride";
    reduce.replaceAllUsesWith(
        mapElements(builder, reduce.getValue(), [&](Value own) {
          return combine(builder, reduce.getOp(), own,
                         reduce.getClusterSizeAttr());
        }));
  }
  op->erase();
  return success();
}
