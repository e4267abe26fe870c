//===- FlattenWorkgroup.cpp - Lay a workgroup out along x -----------------===//
//
// A driver may start a new subgroup with each row of a workgroup, and can be
// told to fill them only if their size divides the row. One long row is
// therefore the shape whose subgroups are fullest.
//
// A kernel sees its shape only through its local and global ids and its
// workgroup size. Each is replaced by what it was for the same local index, so
// every id is still taken once. Without subgroups nothing is gained, and the
// kernel is spared the divisions.
//
//===----------------------------------------------------------------------===//

#include "kernel/Dialect/Kernel/IR/Subgroups.h"
#include "kernel/Dialect/Kernel/Transforms/Passes.h"
#include "kernel/Dialect/Kernel/Transforms/Preparation.h"
#include "kernel/Dialect/Kernel/Transforms/Utils.h"

namespace mlir::kernel {
#define GEN_PASS_DEF_FLATTENWORKGROUPPASS
#include "kernel/Dialect/Kernel/Transforms/Passes.h.inc"
} // namespace mlir::kernel

using namespace mlir;
using namespace mlir::kernel;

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

namespace {
struct FlattenWorkgroupPass
    : kernel::impl::FlattenWorkgroupPassBase<FlattenWorkgroupPass> {
  void runOnOperation() override {
    FuncOp kernel = getOperation();
    if (kernel.getWorkgroupSize()[0] == kernel.getInvocationCount() ||
        !usesSubgroups(kernel))
      return markAllAnalysesPreserved();
    flattenWorkgroup(kernel, [](ImplicitLocOpBuilder &builder) -> Value {
      return IdOp::create(builder, IdKind::Local, 0);
    });
  }
};
} // namespace
