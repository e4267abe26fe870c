//===- GPUToKernel.cpp - Raise the gpu stage back to kernels --------------===//

#include "Carry.h"
#include "kernel/Conversion/Passes.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::kernel {
#define GEN_PASS_DEF_CONVERTGPUTOKERNELPASS
#include "kernel/Conversion/Passes.h.inc"
} // namespace mlir::kernel

using namespace mlir;
using namespace mlir::kernel;

static void raise(Operation *op) {
  ImplicitLocOpBuilder builder(op->getLoc(), op);
  auto raiseId = [&](IdKind kind, gpu::Dimension axis) {
    Value id = IdOp::create(builder, kind, static_cast<unsigned>(axis));
    op->replaceAllUsesWith(
        arith::IndexCastUIOp::create(builder, builder.getIndexType(), id));
    op->erase();
  };
  TypeSwitch<Operation *>(op)
      .Case([&](gpu::ThreadIdOp id) {
        raiseId(IdKind::Local, id.getDimension());
      })
      .Case([&](gpu::GlobalIdOp id) {
        raiseId(IdKind::Global, id.getDimension());
      })
      .Case([&](gpu::BlockIdOp id) {
        raiseId(IdKind::Workgroup, id.getDimension());
      })
      .Case([&](gpu::BlockDimOp id) {
        raiseId(IdKind::WorkgroupSize, id.getDimension());
      })
      .Case([&](gpu::GridDimOp id) {
        raiseId(IdKind::WorkgroupCount, id.getDimension());
      })
      .Case([&](gpu::BarrierOp) {
        BarrierOp::create(builder);
        op->erase();
      })
      .Case([&](gpu::ReturnOp) {
        ReturnOp::create(builder);
        op->erase();
      });
}

static LogicalResult raiseFunction(OpBuilder &builder,
                                   gpu::GPUFuncOp function) {
  if (!function.isKernel() || !function.getKnownBlockSize() ||
      function.front().getNumArguments() != function.getNumArguments())
    return function.emitOpError(
        "must be a kernel with a known block size and no attributions");
  auto kernel = FuncOp::create(builder, function.getLoc(), function.getName(),
                               *function.getKnownBlockSize());
  kernel.setFunctionType(function.getFunctionType());
  kernel.setArgAttrsAttr(function.getArgAttrsAttr());
  if (auto stage = function->getAttrOfType<StageAttr>(stageAttrName))
    kernel.setStageAttr(stage);
  kernel.setMergeAttr(
      function->getAttrOfType<DenseI32ArrayAttr>(mergeAttrName));
  carryAttributes(function, kernel);
  kernel.setGridConstants(function->hasAttr(gridConstantsAttrName));
  kernel.getBody().takeBody(function.getBody());
  kernel.walk(raise);
  return success();
}

namespace {
struct ConvertGPUToKernelPass
    : kernel::impl::ConvertGPUToKernelPassBase<ConvertGPUToKernelPass> {
  void runOnOperation() override {
    auto devices = llvm::to_vector(getOperation().getOps<gpu::GPUModuleOp>());
    if (devices.empty())
      return markAllAnalysesPreserved();
    for (gpu::GPUModuleOp device : devices) {
      OpBuilder builder(device);
      for (gpu::GPUFuncOp function : device.getOps<gpu::GPUFuncOp>())
        if (failed(raiseFunction(builder, function)))
          return signalPassFailure();
      device.erase();
    }
  }
};
} // namespace
