//===- Clearing.cpp - Store zeros with loops ------------------------------===//

#include "kernel/Dialect/Kernel/Utils/Clearing.h"

using namespace mlir;
using namespace mlir::kernel;

namespace {
struct Clearing {
  /// Clears the data of `type` at `path`, within arrays of `lengths` whose
  /// indices are the null entries of `path`.
  void clear(Type type, SmallVector<Value> path, SmallVector<int64_t> lengths);
  Value constant(int64_t value) {
    return createI32(builder, builder.getLoc(), value);
  }

  ImplicitLocOpBuilder &builder;
  Value root, first;
  int64_t step;
};
} // namespace

void Clearing::clear(Type type, SmallVector<Value> path,
                     SmallVector<int64_t> lengths) {
  if (isa<StructType>(type)) {
    path.emplace_back();
    for (int64_t position : llvm::seq(getPartCount(type))) {
      path.back() = constant(position);
      clear(getPartType(type, position), path, lengths);
    }
    return;
  }
  if (isComposite(type)) {
    path.emplace_back();
    lengths.push_back(getPartCount(type));
    return clear(getPartType(type), path, lengths);
  }

  Value count = constant(llvm::product_of(lengths));
  auto loop = scf::ForOp::create(builder, first, count, constant(step));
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
                  root, path, /*in_bounds=*/true, /*exclusive=*/false);
}

void kernel::createClearingLoops(ImplicitLocOpBuilder &builder, Value root,
                                 Value first, int64_t step) {
  Clearing{builder, root, first, step}.clear(
      cast<RefType>(root.getType()).getElement(), {}, {});
}
