//===- TieSubgroups.cpp - Make subgroups runs of local indices ------------===//
//
// Which invocation has which local id does not matter, so long as each id is
// taken once. With a fixed subgroup size and full subgroups, `subgroup * size +
// lane` is such a numbering. Vulkan offers full subgroups only along x.
//
//===----------------------------------------------------------------------===//

#include "kernel/Dialect/Kernel/Transforms/Passes.h"
#include "kernel/Dialect/Kernel/Transforms/Utils.h"

namespace mlir::kernel {
#define GEN_PASS_DEF_TIESUBGROUPSPASS
#include "kernel/Dialect/Kernel/Transforms/Passes.h.inc"
} // namespace mlir::kernel

using namespace mlir;
using namespace mlir::kernel;

bool kernel::canAssumeSubgroups(FuncOp kernel, unsigned size) {
  auto assumed = kernel->getAttrOfType<IntegerAttr>(subgroupSizeAttrName);
  return kernel.getStage() == Stage::Compute && llvm::isPowerOf2_32(size) &&
         kernel.getInvocationCount() % size == 0 &&
         (!assumed || assumed.getValue() == size);
}

void kernel::assumeSubgroups(FuncOp kernel, unsigned size) {
  kernel->setAttr(subgroupSizeAttrName,
                  Builder(kernel).getI32IntegerAttr(size));
}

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

namespace {
struct TieSubgroupsPass : kernel::impl::TieSubgroupsPassBase<TieSubgroupsPass> {
  void runOnOperation() override;
};
} // namespace

void TieSubgroupsPass::runOnOperation() {
  FuncOp kernel = getOperation();
  auto size = kernel->getAttrOfType<IntegerAttr>(subgroupSizeAttrName);
  if (!size)
    return markAllAnalysesPreserved();
  expandGlobalIds(kernel);
  SmallVector<IdOp> ids;
  kernel.walk([&](IdOp id) { ids.push_back(id); });

  auto builder =
      ImplicitLocOpBuilder::atBlockBegin(kernel.getLoc(), &kernel.front());
  auto constant = [&](int64_t value) {
    return createI32(builder, kernel.getLoc(), value);
  };
  Value subgroup = IdOp::create(builder, IdKind::Subgroup);
  Value first = arith::MulIOp::create(builder, subgroup,
                                      constant(size.getValue().getZExtValue()));
  Value index = arith::AddIOp::create(builder, first,
                                      IdOp::create(builder, IdKind::Lane));
  ArrayRef<int32_t> extents = kernel.getWorkgroupSize();
  for (IdOp id : ids) {
    unsigned axis = id.getDimension();
    Value tied = index;
    if (id.getKind() == IdKind::WorkgroupSize) {
      tied = constant(extents[axis]);
    } else if (id.getKind() == IdKind::Local) {
      if (axis != 0)
        tied = DivUIOp::create(
            builder, tied,
            constant(llvm::product_of(extents.take_front(axis))));
      if (llvm::product_of(extents.drop_front(axis + 1)) != 1)
        tied = RemUIOp::create(builder, tied, constant(extents[axis]));
    } else if (id.getKind() != IdKind::LocalIndex) {
      continue;
    }
    id.replaceAllUsesWith(tied);
  }
  kernel.setWorkgroupSize(
      {static_cast<int32_t>(kernel.getInvocationCount()), 1, 1});
  for (IdOp id : ids)
    if (id.use_empty())
      id.erase();
}
