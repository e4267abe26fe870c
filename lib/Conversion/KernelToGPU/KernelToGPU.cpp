//===- KernelToGPU.cpp - Lower kernels to the gpu dialect -----------------===//

#include "kernel/Conversion/Carry.h"
#include "kernel/Conversion/Passes.h"

namespace mlir::kernel {
#define GEN_PASS_DEF_CONVERTKERNELTOGPUPASS
#include "kernel/Conversion/Passes.h.inc"
} // namespace mlir::kernel

using namespace mlir;
using namespace mlir::kernel;

/// The `gpu` op that means the same as `id`, if there is one. Those that count
/// workgroups know nothing of a launch that is split.
static Value createGPUId(ImplicitLocOpBuilder &builder, IdOp id,
                         bool maySplit) {
  auto axis = static_cast<gpu::Dimension>(id.getDimension());
  if (id.getKind() == IdKind::Local)
    return gpu::ThreadIdOp::create(builder, axis);
  if (maySplit)
    return {};
  switch (id.getKind()) {
  case IdKind::Global:
    return gpu::GlobalIdOp::create(builder, axis);
  case IdKind::Workgroup:
    return gpu::BlockIdOp::create(builder, axis);
  case IdKind::WorkgroupCount:
    return gpu::GridDimOp::create(builder, axis);
  default:
    return {};
  }
}

static void convertBody(FuncOp kernel) {
  kernel.walk([&](Operation *op) {
    ImplicitLocOpBuilder builder(op->getLoc(), op);
    if (auto id = dyn_cast<IdOp>(op)) {
      Value index = createGPUId(builder, id, kernel.getGridConstants());
      if (!index)
        return;
      op->replaceAllUsesWith(
          arith::IndexCastUIOp::create(builder, id.getType(), index));
    } else if (auto barrier = dyn_cast<BarrierOp>(op);
               barrier && barrier.getScope() == Scope::Workgroup &&
               barrier.getSpaces() == Spaces::Shared && !barrier.getPinned()) {
      gpu::BarrierOp::create(builder);
    } else if (isa<ReturnOp>(op)) {
      gpu::ReturnOp::create(builder);
    } else {
      return;
    }
    op->erase();
  });
}

static void convertKernel(OpBuilder &builder, FuncOp kernel) {
  convertBody(kernel);
  auto function = gpu::GPUFuncOp::create(
      builder, kernel.getLoc(), kernel.getName(), kernel.getFunctionType());
  function.getBody().takeBody(kernel.getBody());
  function.setArgAttrsAttr(kernel.getArgAttrsAttr());
  function.setKnownBlockSizeAttr(kernel.getWorkgroupSizeAttr());
  function->setAttr(gpu::GPUDialect::getKernelFuncAttrName(),
                    builder.getUnitAttr());
  if (kernel.getStage() != Stage::Compute)
    function->setAttr(stageAttrName, kernel.getStageAttr());
  carryAttributes(kernel, function);
  if (kernel.getMerge())
    function->setAttr(mergeAttrName, kernel.getMergeAttr());
  if (kernel.getGridConstants())
    function->setAttr(gridConstantsAttrName, builder.getUnitAttr());
}

namespace {
struct ConvertKernelToGPUPass
    : kernel::impl::ConvertKernelToGPUPassBase<ConvertKernelToGPUPass> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    auto builder = OpBuilder::atBlockEnd(module.getBody());
    if (!module.getOps<FuncOp>().empty()) {
      auto device =
          gpu::GPUModuleOp::create(builder, module.getLoc(), "device");
      builder.setInsertionPointToEnd(device.getBody());
    }
    for (Operation &op : llvm::make_early_inc_range(*module.getBody())) {
      if (auto kernel = dyn_cast<FuncOp>(op))
        convertKernel(builder, kernel);
      if (!isa<gpu::GPUModuleOp>(op))
        op.erase();
    }
  }
};
} // namespace
