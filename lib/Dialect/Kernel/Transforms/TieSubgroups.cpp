//===- TieSubgroups.cpp - Make subgroups runs of local indices ------------===//
//
// Which invocation has which local id does not matter, so long as each id is
// taken once. With a fixed subgroup size and full subgroups, `subgroup * size +
// lane` is such a numbering. Vulkan offers full subgroups only along x.
//
//===----------------------------------------------------------------------===//

#include "kernel/Dialect/Kernel/Transforms/Passes.h"
#include "kernel/Dialect/Kernel/Transforms/Preparation.h"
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
  flattenWorkgroup(kernel, [&](ImplicitLocOpBuilder &builder) -> Value {
    Value subgroup = IdOp::create(builder, IdKind::Subgroup);
    Value first = arith::MulIOp::create(
        builder, subgroup,
        createI32(builder, kernel.getLoc(), size.getValue().getZExtValue()));
    return arith::AddIOp::create(builder, first,
                                 IdOp::create(builder, IdKind::Lane));
  });
}
