//===- GPUToSPIRV.cpp - Lower the gpu stage to spirv ----------------------===//
//
// Memory and control flow are rewritten first, by direct walks: a reference has
// no one SPIR-V type, since that depends on its binding. One dialect conversion
// then takes the arithmetic and the `gpu` ops.
//
//===----------------------------------------------------------------------===//

#include "mlir/Conversion/GPUToSPIRV/GPUToSPIRV.h"
#include "Lowering.h"
#include "kernel/Conversion/Passes.h"
#include "kernel/Dialect/Kernel/IR/Foreign.h"
#include "kernel/Dialect/Kernel/Utils/FloatAtomics.h"
#include "mlir/Conversion/UBToSPIRV/UBToSPIRV.h"
#include "mlir/Dialect/SPIRV/IR/TargetAndABI.h"

namespace mlir::kernel {
#define GEN_PASS_DEF_CONVERTKERNELGPUTOSPIRVPASS
#include "kernel/Conversion/Passes.h.inc"
} // namespace mlir::kernel

using namespace mlir;
using namespace mlir::kernel;

/// Whether `op` is in the form that `--kernel-expand-checks` leaves.
static bool isReady(Operation *op) {
  if (auto add = dyn_cast<AtomicOp>(op); add &&
                                         add.getKind() == AtomicKind::AddF &&
                                         holdsFloatsAsWords(add.getRoot()))
    return false;
  if (auto access = dyn_cast<AccessOpInterface>(op))
    return access.getInBounds() &&
           !llvm::any_of(op->getResultTypes(), isComposite) &&
           !llvm::any_of(op->getOperandTypes(), isComposite);
  if (auto load = dyn_cast<WideLoadOp>(op))
    return load.getInBounds();
  if (auto store = dyn_cast<WideStoreOp>(op))
    return store.getInBounds();
  return isa<LengthOp>(op) ||
         (!isa<ScopeOp, LoopOp>(op) &&
          llvm::none_of(op->getOperandTypes(), llvm::IsaPred<RefType>));
}

static LogicalResult checkReady(gpu::GPUFuncOp function) {
  if (!function.isKernel() || !function.getKnownBlockSize() ||
      !llvm::all_of(function.front().getArgumentTypes(),
                    llvm::IsaPred<RefType>))
    return function.emitOpError(
        "must be a kernel of references, with a known block size");
  if (failed(
          verifyBindings(function, function->hasAttr(gridConstantsAttrName))))
    return failure();
  WalkResult result = function.walk([](Operation *op) -> WalkResult {
    if (auto unmodelled = dyn_cast<UnmodelledOp>(op))
      return emitError(op->getLoc())
             << "no code can be made for " << unmodelled.getWhat();
    if (auto tile = dyn_cast<TileOpInterface>(op); tile && !tile.getInBounds())
      return emitError(
          op->getLoc(),
          "no SPIR-V can be made for cooperative matrices, unless tuning made "
          "them or the IR marks their accesses 'in_bounds'; this kernel can be "
          "checked, and run with --interpret");
    if (isReady(op))
      return success();
    return op->emitOpError("is not ready for SPIR-V; use --kernel-to-spirv");
  });
  return failure(result.wasInterrupted());
}

/// Adds to `settled` the float ops that have all the decorations they need.
static void lowerBody(gpu::GPUFuncOp source, spirv::FuncOp function,
                      Globals &globals, DenseSet<Operation *> &settled) {
  lowerPrints(source);
  globals.declareParameters(source);
  function.addEntryBlock()->getOperations().splice(
      function.front().end(), source.front().getOperations());
  convertFragmentTypes(function);
  lowerKernelOps(function, source, globals);
  if (isForeign(source))
    lowerNativeFloats(function, source, settled);
  expandFloats(function);

  lowerControlFlow(function);
  widenNarrowIntegers(function);
}

static LogicalResult convertArithmetic(spirv::ModuleOp module) {
  MLIRContext *context = module.getContext();
  // The module declares what it turns out to use, so nothing is emulated.
  using spirv::Capability;
  auto environment = spirv::TargetEnvAttr::get(
      spirv::VerCapExtAttr::get(spirv::Version::V_1_3,
                                {Capability::Shader, Capability::Int8,
                                 Capability::Int16, Capability::Int64,
                                 Capability::Float16, Capability::Float64},
                                {}, context),
      spirv::getDefaultResourceLimits(context));
  SPIRVTypeConverter converter(environment);
  RewritePatternSet patterns(context);
  populateArithmeticPatterns(converter, patterns);
  populateGPUToSPIRVPatterns(converter, patterns);
  ub::populateUBToSPIRVConversionPatterns(converter, patterns);
  ConversionTarget target(*context);
  // Upstream offers each math op in OpenCL's set too.
  target.addDynamicallyLegalDialect<spirv::SPIRVDialect>([](Operation *op) {
    return !op->getName().getStringRef().starts_with("spirv.CL.");
  });
  ConversionConfig config;
  config.foldingMode = DialectConversionFoldingMode::Never;
  return applyFullConversion(module, target, std::move(patterns), config);
}

static void declareEntryPoint(gpu::GPUFuncOp source, spirv::FuncOp function) {
  llvm::SetVector<Attribute> inputs;
  function.walk([&](spirv::AddressOfOp address) {
    if (cast<spirv::PointerType>(address.getType()).getStorageClass() ==
        spirv::StorageClass::Input)
      inputs.insert(address.getVariableAttr());
  });
  auto stageAttr = source->getAttrOfType<StageAttr>(stageAttrName);
  Stage stage = stageAttr ? stageAttr.getValue() : Stage::Compute;
  auto model = stage == Stage::Compute  ? spirv::ExecutionModel::GLCompute
               : stage == Stage::Vertex ? spirv::ExecutionModel::Vertex
                                        : spirv::ExecutionModel::Fragment;
  auto builder =
      ImplicitLocOpBuilder::atBlockEnd(function.getLoc(), function->getBlock());
  spirv::EntryPointOp::create(builder, model, function, inputs.getArrayRef());
  if (stage == Stage::Compute)
    spirv::ExecutionModeOp::create(builder, function,
                                   spirv::ExecutionMode::LocalSize,
                                   *source.getKnownBlockSize());
  if (stage == Stage::Fragment)
    spirv::ExecutionModeOp::create(builder, function,
                                   spirv::ExecutionMode::OriginUpperLeft,
                                   ArrayRef<int32_t>());
}

static void declareFloatModes(DictionaryAttr modes, spirv::FuncOp function,
                              Globals &globals) {
  for (NamedAttribute mode : modes)
    for (int32_t width : cast<DenseI32ArrayAttr>(mode.getValue()).asArrayRef())
      globals.requireFloatMode(function, mode.getName(), width);
}

static LogicalResult convertModule(gpu::GPUModuleOp device) {
  ImplicitLocOpBuilder builder(device.getLoc(), device);
  auto module = spirv::ModuleOp::create(
      builder, spirv::AddressingModel::Logical, spirv::MemoryModel::GLSL450);
  builder.setInsertionPointToEnd(module.getBody());
  SmallVector<std::pair<gpu::GPUFuncOp, spirv::FuncOp>> kernels;
  for (gpu::GPUFuncOp source : device.getOps<gpu::GPUFuncOp>()) {
    if (failed(checkReady(source)))
      return failure();
    kernels.emplace_back(source, spirv::FuncOp::create(
                                     builder, source.getLoc(), source.getName(),
                                     builder.getFunctionType({}, {})));
  }
  Globals globals(module);
  DenseSet<Operation *> settled;
  for (auto [source, function] : kernels)
    lowerBody(source, function, globals, settled);
  settled.insert_range(lowerReassociable(module));
  if (failed(convertArithmetic(module)))
    return failure();
  for (auto [source, function] : kernels) {
    declareEntryPoint(source, function);
    if (auto modes =
            source->getAttrOfType<DictionaryAttr>(nativeFloatsAttrName))
      declareFloatModes(modes, function, globals);
    else
      forbidContraction(function, settled);
  }
  if (globals.isRequired(spirv::Capability::CooperativeMatrixKHR) &&
      failed(useVulkanMemoryModel(module, globals)))
    return failure();
  globals.finish(llvm::all_of(llvm::make_first_range(kernels), isForeign));
  device.erase();
  return success();
}

namespace {
struct ConvertKernelGPUToSPIRVPass
    : kernel::impl::ConvertKernelGPUToSPIRVPassBase<
          ConvertKernelGPUToSPIRVPass> {
  void runOnOperation() override {
    for (auto device :
         llvm::to_vector(getOperation().getOps<gpu::GPUModuleOp>()))
      if (failed(convertModule(device)))
        return signalPassFailure();
  }
};
} // namespace
