//===- Ids.cpp - Spell ids out in terms of others -------------------------===//

#include "kernel/Dialect/Kernel/Utils/Ids.h"

using namespace mlir;
using namespace mlir::kernel;

void kernel::expandGlobalIds(FuncOp kernel) {
  kernel.walk([&](IdOp id) {
    if (id.getKind() != IdKind::Global)
      return;
    ImplicitLocOpBuilder builder(id.getLoc(), id);
    unsigned axis = id.getDimension();
    Value workgroup = IdOp::create(builder, IdKind::Workgroup, axis);
    Value first = arith::MulIOp::create(
        builder, workgroup,
        createI32(builder, id.getLoc(), kernel.getWorkgroupSize()[axis]));
    id->replaceAllUsesWith(arith::AddIOp::create(
        builder, first, IdOp::create(builder, IdKind::Local, axis)));
    id.erase();
  });
}

void kernel::hoistIds(FuncOp kernel) {
  kernel.walk([&](IdOp id) {
    id->moveBefore(&kernel.front(), kernel.front().begin());
  });
}

/// What `id` is in a workgroup of `extents`; null if the shape has no say.
static Value rebuild(ImplicitLocOpBuilder &builder, IdOp id, Value index,
                     ArrayRef<int32_t> extents) {
  auto constant = [&](int64_t value) {
    return createI32(builder, builder.getLoc(), value);
  };
  unsigned axis = id.getDimension();
  if (id.getKind() == IdKind::WorkgroupSize)
    return constant(extents[axis]);
  if (id.getKind() == IdKind::LocalIndex)
    return index;
  if (id.getKind() != IdKind::Local)
    return {};
  if (axis != 0)
    index = DivUIOp::create(
        builder, index, constant(llvm::product_of(extents.take_front(axis))));
  if (llvm::product_of(extents.drop_front(axis + 1)) != 1)
    index = RemUIOp::create(builder, index, constant(extents[axis]));
  return index;
}

void kernel::flattenWorkgroup(
    FuncOp kernel, function_ref<Value(ImplicitLocOpBuilder &)> createIndex) {
  expandGlobalIds(kernel);
  SmallVector<IdOp> ids;
  kernel.walk([&](IdOp id) { ids.push_back(id); });
  auto builder =
      ImplicitLocOpBuilder::atBlockBegin(kernel.getLoc(), &kernel.front());
  Value index = createIndex(builder);
  for (IdOp id : ids)
    if (Value rebuilt = rebuild(builder, id, index, kernel.getWorkgroupSize()))
      id.replaceAllUsesWith(rebuilt);
  kernel.setWorkgroupSize(
      {static_cast<int32_t>(kernel.getInvocationCount()), 1, 1});
  for (IdOp id : ids)
    if (id.use_empty())
      id.erase();
}

Value kernel::createHiddenFalse(ImplicitLocOpBuilder &builder) {
  Value count = IdOp::create(builder, IdKind::WorkgroupCount, 0);
  return arith::CmpIOp::create(builder, arith::CmpIPredicate::eq, count,
                               createI32(builder, builder.getLoc(), 0));
}

static Value createHiddenZero(ImplicitLocOpBuilder &builder, Type type) {
  if (!type.isInteger(64))
    return arith::ExtUIOp::create(builder, type, createHiddenFalse(builder));
  // NVIDIA's driver may get the low bit of 64 wrong if a bool went into them. A
  // count is from 1 to 2^32 - 1.
  auto constant = [&](int64_t value) -> Value {
    return arith::ConstantIntOp::create(builder, type, value);
  };
  Value count = arith::ExtUIOp::create(
      builder, type, IdOp::create(builder, IdKind::WorkgroupCount, 0));
  Value last = arith::SubIOp::create(builder, count, constant(1));
  return arith::ShRUIOp::create(builder, last, constant(32));
}

void kernel::hideFromDriver(Value value) {
  ImplicitLocOpBuilder builder(value.getLoc(), value.getDefiningOp());
  Value zero = createHiddenZero(builder, value.getType());
  builder.setInsertionPointAfterValue(value);
  auto hidden = arith::XOrIOp::create(builder, value, zero);
  value.replaceAllUsesExcept(hidden, hidden);
}
