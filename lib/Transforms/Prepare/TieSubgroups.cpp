//===- TieSubgroups.cpp - Make subgroups runs of local indices ------------===//
//
// Which invocation has which local id does not matter, so long as each id is
// taken once. With a fixed subgroup size and full subgroups, `subgroup * size +
// lane` is such a numbering. Vulkan offers full subgroups only along x.
//
//===----------------------------------------------------------------------===//

#include "kernel/Dialect/Kernel/Utils/Ids.h"
#include "kernel/Transforms/Passes.h"

namespace mlir::kernel {
#define GEN_PASS_DEF_TIESUBGROUPSPASS
#include "kernel/Transforms/Passes.h.inc"
} // namespace mlir::kernel

using namespace mlir;
using namespace mlir::kernel;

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
