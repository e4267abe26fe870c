//===- StoreZeros.cpp - Clear shared memory by hand -----------------------===//

#include "kernel/Dialect/Kernel/Transforms/Passes.h"

namespace mlir::kernel {
#define GEN_PASS_DEF_STOREZEROSPASS
#include "kernel/Dialect/Kernel/Transforms/Passes.h.inc"
} // namespace mlir::kernel

using namespace mlir;
using namespace mlir::kernel;

/// Clears the data of `type` at `path`, within arrays of `lengths` whose
/// indices are the null entries of `path`. The workgroup shares out each such
/// nest of arrays as if it were one.
static void clear(ImplicitLocOpBuilder &builder, SharedOp shared, Type type,
                  SmallVector<Value> path, SmallVector<int64_t> lengths) {
  auto constant = [&](int64_t value) {
    return createI32(builder, builder.getLoc(), value);
  };
  if (isa<StructType>(type)) {
    path.emplace_back();
    for (int64_t position : llvm::seq(getPartCount(type))) {
      path.back() = constant(position);
      clear(builder, shared, getPartType(type, position), path, lengths);
    }
    return;
  }
  if (isComposite(type)) {
    path.emplace_back();
    lengths.push_back(getPartCount(type));
    return clear(builder, shared, getPartType(type), path, lengths);
  }

  Value first = IdOp::create(builder, IdKind::LocalIndex);
  Value count = constant(llvm::product_of(lengths));
  Value step = constant(shared->getParentOfType<FuncOp>().getInvocationCount());
  auto loop = scf::ForOp::create(builder, first, count, step);
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPointToStart(loop.getBody());
  Value rest = loop.getInductionVar();
  for (Value &index : llvm::reverse(path)) {
    if (index)
      continue;
    Value length = constant(lengths.pop_back_val());
    index = lengths.empty() ? rest : RemUIOp::create(builder, rest, length);
    if (!lengths.empty())
      rest = DivUIOp::create(builder, rest, length);
  }
  StoreOp::create(builder,
                  createZero(builder, builder.getLoc(), getValueType(type)),
                  shared, path, /*in_bounds=*/true, /*exclusive=*/false);
}

namespace {
struct StoreZerosPass : kernel::impl::StoreZerosPassBase<StoreZerosPass> {
  void runOnOperation() override {
    FuncOp kernel = getOperation();
    auto builder =
        ImplicitLocOpBuilder::atBlockBegin(kernel.getLoc(), &kernel.front());
    auto zeroed =
        llvm::filter_to_vector(kernel.getOps<SharedOp>(), [](SharedOp shared) {
          return !shared.getUninitialized();
        });
    for (SharedOp shared : zeroed) {
      auto moved = cast<SharedOp>(builder.clone(*shared));
      moved.setUninitialized(true);
      shared.replaceAllUsesWith(moved.getResult());
      clear(builder, moved, moved.getType().getElement(), {}, {});
    }
    if (!zeroed.empty())
      BarrierOp::create(builder);
    for (SharedOp shared : zeroed)
      shared.erase();
  }
};
} // namespace
