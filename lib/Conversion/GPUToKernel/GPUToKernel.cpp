//===- GPUToKernel.cpp - From the gpu dialect to kernels ------------------===//

#include "Upstream.h"
#include "kernel/Conversion/Carry.h"
#include "kernel/Conversion/Passes.h"
#include "kernel/Transforms/Passes.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Pass/PassManager.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::kernel {
#define GEN_PASS_DEF_CONVERTGPUTOKERNELPASS
#include "kernel/Conversion/Passes.h.inc"
} // namespace mlir::kernel

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::upstream;

bool upstream::raiseId(Operation *op) {
  ImplicitLocOpBuilder builder(op->getLoc(), op);
  auto along = [&](IdKind kind) {
    return [&builder, kind](auto id) -> Value {
      return IdOp::create(builder, kind,
                          static_cast<unsigned>(id.getDimension()));
    };
  };
  auto plain = [&](IdKind kind) {
    return
        [&builder, kind](auto) -> Value { return IdOp::create(builder, kind); };
  };
  Value id = TypeSwitch<Operation *, Value>(op)
                 .Case<gpu::ThreadIdOp>(along(IdKind::Local))
                 .Case<gpu::GlobalIdOp>(along(IdKind::Global))
                 .Case<gpu::BlockIdOp>(along(IdKind::Workgroup))
                 .Case<gpu::BlockDimOp>(along(IdKind::WorkgroupSize))
                 .Case<gpu::GridDimOp>(along(IdKind::WorkgroupCount))
                 .Case<gpu::LaneIdOp>(plain(IdKind::Lane))
                 .Case<gpu::SubgroupIdOp>(plain(IdKind::Subgroup))
                 .Case<gpu::SubgroupSizeOp>(plain(IdKind::SubgroupSize))
                 .Case<gpu::NumSubgroupsOp>(plain(IdKind::SubgroupCount))
                 .Default(Value());
  if (!id)
    return false;
  op->replaceAllUsesWith(
      arith::IndexCastUIOp::create(builder, builder.getIndexType(), id));
  op->erase();
  return true;
}

/// The gpu stage reaches memory only through references, and there a
/// `gpu.barrier` orders shared memory alone.
static bool isOfGPUStage(Operation *op) {
  if (!isa<gpu::GPUFuncOp>(op))
    return false;
  WalkResult result = op->walk([](Operation *inner) {
    return isa_and_present<KernelDialect>(inner->getDialect())
               ? WalkResult::interrupt()
               : WalkResult::advance();
  });
  return result.wasInterrupted() ||
         llvm::any_of(op->getRegion(0).getArgumentTypes(),
                      llvm::IsaPred<RefType>) ||
         llvm::any_of(op->getDiscardableAttrs(), [](NamedAttribute attribute) {
           return isa_and_present<KernelDialect>(attribute.getNameDialect());
         });
}

static LogicalResult raiseStage(gpu::GPUFuncOp function) {
  if (!function.getKnownBlockSize() ||
      function.front().getNumArguments() != function.getNumArguments())
    return function.emitOpError(
        "must be a kernel with a known block size and no attributions");
  OpBuilder builder(function->getParentOp());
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
  kernel.walk([](Operation *op) {
    if (raiseId(op) || !isa<gpu::BarrierOp, gpu::ReturnOp>(op))
      return;
    ImplicitLocOpBuilder builder(op->getLoc(), op);
    if (isa<gpu::BarrierOp>(op))
      BarrierOp::create(builder);
    else
      ReturnOp::create(builder);
    op->erase();
  });
  return success();
}

/// Kernels of our own may call the functions that launch nothing.
static void eraseHostCode(ModuleOp module, bool keepsFunctions) {
  for (Operation &op : llvm::make_early_inc_range(*module.getBody())) {
    WalkResult launches = op.walk([](Operation *inner) {
      return isa<gpu::GPUModuleOp, gpu::LaunchOp, gpu::LaunchFuncOp>(inner)
                 ? WalkResult::interrupt()
                 : WalkResult::advance();
    });
    if (!isa<FuncOp>(op) && (!keepsFunctions || launches.wasInterrupted())) {
      op.dropAllUses();
      op.erase();
    }
  }
}

namespace {
struct ConvertGPUToKernelPass
    : kernel::impl::ConvertGPUToKernelPassBase<ConvertGPUToKernelPass> {
  using Base::Base;

  void runOnOperation() override {
    ModuleOp module = getOperation();
    SmallVector<Operation *> sources;
    module.walk<WalkOrder::PreOrder>([&](Operation *op) {
      auto function = dyn_cast<gpu::GPUFuncOp>(op);
      if (isa<gpu::LaunchOp>(op) || (function && function.isKernel()))
        sources.push_back(op);
      return isa<FuncOp, gpu::GPUFuncOp, gpu::LaunchOp>(op)
                 ? WalkResult::skip()
                 : WalkResult::advance();
    });
    if (sources.empty() && module.getOps<gpu::GPUModuleOp>().empty())
      return markAllAnalysesPreserved();
    bool keepsFunctions =
        !module.getOps<FuncOp>().empty() || llvm::any_of(sources, isOfGPUStage);
    for (Operation *source : sources)
      if (failed(isOfGPUStage(source) ? raiseStage(cast<gpu::GPUFuncOp>(source))
                                      : readUpstream(source)))
        return signalPassFailure();
    eraseHostCode(module, keepsFunctions);
    module->removeAttr(gpu::GPUDialect::getContainerModuleAttrName());
  }

  /// The analyses know no `index` and no vector, so it is made legal at once.
  LogicalResult readUpstream(Operation *source) {
    FailureOr<FuncOp> kernel = readKernel(source, getOperation(), threads);
    OpPassManager legalize(FuncOp::getOperationName());
    legalize.addPass(createCheckOpsPass());
    legalize.addPass(createSplitCompositesPass());
    legalize.addPass(createBuildSSAPass());
    return failure(failed(kernel) || failed(runPipeline(legalize, *kernel)));
  }
};
} // namespace
