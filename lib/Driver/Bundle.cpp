//===- Bundle.cpp - From checked kernels to code --------------------------===//

#include "kernel/Driver/Bundle.h"
#include "kernel-runtime/Layout.h"
#include "kernel/Dialect/Kernel/Transforms/Passes.h"
#include "kernel/Driver/Pipelines.h"
#include "kernel/Target/SPIRV/Layout.h"
#include "kernel/Target/SPIRV/Serialize.h"

using namespace mlir;
using namespace mlir::kernel;

static OwningOpRef<ModuleOp> isolate(ArrayRef<FuncOp> kernels) {
  OwningOpRef<ModuleOp> module = ModuleOp::create(FuncOp(kernels[0]).getLoc());
  for (FuncOp kernel : kernels)
    module->push_back(kernel.clone());
  return module;
}

static FuncOp getKernel(ModuleOp module) {
  return *module.getOps<FuncOp>().begin();
}

static LogicalResult lower(ModuleOp module, DeviceStage stage) {
  return runPipeline(module, [&](OpPassManager &manager) {
    if (stage >= DeviceStage::GPU)
      buildKernelToGPUPipeline(manager);
    if (stage >= DeviceStage::SPIRV)
      buildGPUToSPIRVPipeline(manager);
    return success();
  });
}

/// Uses `module` up.
static FailureOr<std::string> createBinary(ModuleOp module,
                                           const CompileOptions &options,
                                           SmallVector<StringRef> &features) {
  if (failed(lower(module, DeviceStage::SPIRV)))
    return failure();
  spirv::ModuleOp lowered = *module.getOps<spirv::ModuleOp>().begin();
  features = getFeatures(lowered);
  return serializeSPIRV(lowered, options.keepDebugInfo);
}

static OwningOpRef<ModuleOp> createOptimized(ArrayRef<FuncOp> kernels,
                                             const CompileOptions &options) {
  OwningOpRef<ModuleOp> module = isolate(kernels);
  if (failed(optimize(*module, options)))
    return {};
  if (llvm::range_size(module->getOps<FuncOp>()) != kernels.size()) {
    emitError(module->getLoc(), "--passes must leave every kernel in the "
                                "kernel dialect or at the gpu stage");
    return {};
  }
  return module;
}

OwningOpRef<ModuleOp>
mlir::kernel::compileToStage(ArrayRef<FuncOp> kernels, DeviceStage stage,
                             const CompileOptions &options) {
  OwningOpRef<ModuleOp> module = createOptimized(kernels, options);
  if (!module || failed(lower(*module, stage)))
    return {};
  return module;
}

FailureOr<SPIRVModule>
mlir::kernel::compileSPIRV(ArrayRef<FuncOp> kernels,
                           const CompileOptions &options) {
  OwningOpRef<ModuleOp> module =
      compileToStage(kernels, DeviceStage::Kernel, options);
  if (!module)
    return failure();
  std::vector<KernelLayout> layouts;
  for (auto [source, code] : llvm::zip_equal(kernels, module->getOps<FuncOp>()))
    layouts.push_back(
        {source,
         {VariantLayout(options.target.empty() ? "portable" : options.target,
                        code)}});
  SmallVector<StringRef> features;
  FailureOr<std::string> binary = createBinary(*module, options, features);
  if (failed(binary))
    return failure();
  for (KernelLayout &layout : layouts)
    layout.variants.front().features = features;
  return SPIRVModule{std::move(*binary), writeLayout(layouts)};
}

namespace {
/// Each variant has a module of its own, so that a feature which one needs
/// keeps no other from a device.
class BundleBuilder {
public:
  explicit BundleBuilder(const CompileOptions &options) : options(options) {}

  LogicalResult addKernel(FuncOp source);
  std::string pack() const {
    return ::kernel::runtime::packBundle(writeLayout(layouts),
                                         {modules.begin(), modules.end()});
  }

private:
  LogicalResult addVariant(VariantLayout variant, ModuleOp code);
  LogicalResult addGeneralVariant(ModuleOp code);

  const CompileOptions &options;
  std::vector<KernelLayout> layouts;
  SmallVector<std::string> modules;
};
} // namespace

/// Uses `code` up.
LogicalResult BundleBuilder::addVariant(VariantLayout variant, ModuleOp code) {
  variant.module = modules.size();
  if (options.interpret) {
    llvm::raw_string_ostream text(modules.emplace_back());
    code.print(text, OpPrintingFlags().enableDebugInfo().assumeVerified());
  } else {
    FailureOr<std::string> binary =
        createBinary(code, options, variant.features);
    if (failed(binary))
      return failure();
    modules.push_back(std::move(*binary));
  }
  layouts.back().variants.push_back(std::move(variant));
  return success();
}

LogicalResult BundleBuilder::addGeneralVariant(ModuleOp code) {
  getKernel(code).setGridConstants(true);
  if (failed(runPipeline(code, [](OpPassManager &manager) {
        manager.addNestedPass<FuncOp>(createStoreZerosPass());
      })))
    return failure();
  return addVariant({"general", getKernel(code)}, code);
}

LogicalResult BundleBuilder::addKernel(FuncOp source) {
  layouts.push_back({source, {}});
  OwningOpRef<ModuleOp> portable = createOptimized(source, options);
  if (!portable)
    return failure();
  OwningOpRef<ModuleOp> general = portable->clone();
  if (failed(addVariant({"portable", getKernel(*portable)}, *portable)))
    return failure();
  if (options.interpret || source.getStage() != Stage::Compute)
    return success();
  return addGeneralVariant(*general);
}

FailureOr<std::string>
mlir::kernel::compileBundle(ArrayRef<FuncOp> kernels,
                            const CompileOptions &options) {
  BundleBuilder builder(options);
  for (FuncOp kernel : kernels)
    if (failed(builder.addKernel(kernel)))
      return failure();
  return builder.pack();
}
