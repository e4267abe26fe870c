//===- Bundle.cpp - From checked kernels to code --------------------------===//

#include "kernel/Driver/Bundle.h"
#include "Variants.h"
#include "kernel-runtime/Layout.h"
#include "kernel/Dialect/Kernel/IR/DataLayout.h"
#include "kernel/Dialect/Kernel/Utils/CodeSize.h"
#include "kernel/Dialect/Kernel/Utils/FloatAtomics.h"
#include "kernel/Driver/Pipelines.h"
#include "kernel/Driver/Tunings.h"
#include "kernel/Target/SPIRV/Layout.h"
#include "kernel/Target/SPIRV/Serialize.h"
#include "kernel/Transforms/Passes.h"
#include "kernel/Transforms/Tuning/Profile.h"

using namespace mlir;
using namespace mlir::kernel;

constexpr uint32_t mesa = 0x10005;

static bool isTuningAskedFor(const CompileOptions &options) {
  return options.merge || options.choices != TuningChoices();
}

/// The profile that the module of `kernel` describes; or that `options` ask for
/// by name, or by making a choice.
static std::optional<Profile> getNamedProfile(FuncOp kernel,
                                              const CompileOptions &options) {
  if (!options.optimize || options.passes)
    return std::nullopt;
  if (std::optional<Profile> described = getDescribedProfile(kernel))
    return described;
  const Profile *builtIn = isTuningAskedFor(options) && options.target.empty()
                               ? &getProfiles().front()
                               : findProfile(options.target);
  return builtIn ? std::optional(*builtIn) : std::nullopt;
}

static TuneOptions getTuneOptions(const CompileOptions &options,
                                  const Profile &profile) {
  TuneOptions tune{&profile, options.fastMath};
  tune.choices = options.choices;
  tune.forcedMerge.assign(options.choices.merge);
  tune.reshapes = !options.merge;
  tune.assumesAlignment = options.assumesAlignment;
  if (options.merge)
    tune.forcedMerge.assign(options.merge->begin(), options.merge->end());
  return tune;
}

/// Gives each workgroup the shape that its layout must state. The interpreter
/// fills subgroups in any shape, and reports ids in the source's.
static LogicalResult shapeWorkgroups(ModuleOp module, bool isForInterpreter) {
  return runPipeline(module, [&](OpPassManager &manager) {
    manager.addNestedPass<FuncOp>(createTieSubgroupsPass());
    if (!isForInterpreter)
      manager.addNestedPass<FuncOp>(createFlattenWorkgroupPass());
    return success();
  });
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

/// What `kernel` needs, whatever else its module may hold.
static FailureOr<SmallVector<StringRef>> getOwnFeatures(FuncOp kernel) {
  OwningOpRef<ModuleOp> alone = isolate(kernel);
  if (failed(lower(*alone, DeviceStage::SPIRV)))
    return failure();
  return getFeatures(*alone->getOps<spirv::ModuleOp>().begin());
}

/// Before any pass could drop it for unused.
static LogicalResult refuseUnmodelled(ArrayRef<FuncOp> kernels) {
  auto refuse = [](UnmodelledOp op) -> WalkResult {
    return emitError(op.getLoc()) << op.getWhat()
                                  << " is not supported, so this kernel can be "
                                     "checked, but not built or run";
  };
  return failure(llvm::any_of(kernels, [&](FuncOp kernel) {
    return kernel.walk(refuse).wasInterrupted();
  }));
}

/// Optimises for `profile`, or for any device if there is none.
static OwningOpRef<ModuleOp>
createOptimized(ArrayRef<FuncOp> kernels, const CompileOptions &options,
                const std::optional<Profile> &profile) {
  OwningOpRef<ModuleOp> module = isolate(kernels);
  if (profile) {
    for (FuncOp kernel : llvm::to_vector(module->getOps<FuncOp>())) {
      OwningOpRef<ModuleOp> tuned =
          createTuned(kernel, getTuneOptions(options, *profile));
      if (!tuned)
        return {};
      getKernel(*tuned)->moveBefore(kernel);
      kernel.erase();
    }
    return module;
  }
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
  OwningOpRef<ModuleOp> module =
      createOptimized(kernels, options, getNamedProfile(kernels[0], options));
  if (!module || failed(lower(*module, stage)))
    return {};
  return module;
}

OwningOpRef<ModuleOp> mlir::kernel::runPassesOnCopy(ArrayRef<FuncOp> kernels,
                                                    StringRef pipeline) {
  OwningOpRef<ModuleOp> module = isolate(kernels);
  // As `--kernel-check` leaves them, and so as a pass expects them.
  auto build = [&](OpPassManager &manager) {
    manager.addNestedPass<FuncOp>(createAllowOverlapPass());
    return addPassesFromText(pipeline, manager);
  };
  return succeeded(runPipeline(*module, build)) ? std::move(module) : nullptr;
}

std::string mlir::kernel::printIR(ModuleOp module,
                                  const CompileOptions &options) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  OpPrintingFlags flags;
  if (options.keepDebugInfo)
    flags.enableDebugInfo();
  module->print(stream, flags);
  return text;
}

FailureOr<SPIRVModule>
mlir::kernel::compileSPIRV(ArrayRef<FuncOp> kernels,
                           const CompileOptions &options) {
  if (failed(refuseUnmodelled(kernels)))
    return failure();
  std::optional<Profile> profile = getNamedProfile(kernels[0], options);
  OwningOpRef<ModuleOp> module = createOptimized(kernels, options, profile);
  if (!module || failed(shapeWorkgroups(*module, /*isForInterpreter=*/false)))
    return failure();
  std::vector<KernelLayout> layouts;
  for (auto [source, code] :
       llvm::zip_equal(kernels, module->getOps<FuncOp>())) {
    VariantLayout variant(profile ? profile->name : "portable", code);
    if (kernels.size() > 1) {
      FailureOr<SmallVector<StringRef>> own = getOwnFeatures(code);
      if (failed(own))
        return failure();
      variant.features = std::move(*own);
    }
    layouts.push_back({source, {std::move(variant)}});
  }
  SmallVector<StringRef> features;
  FailureOr<std::string> binary = createBinary(*module, options, features);
  if (failed(binary))
    return failure();
  if (kernels.size() == 1)
    layouts.front().variants.front().features = features;
  return SPIRVModule{std::move(*binary), writeLayout(layouts)};
}

namespace {
/// Each variant has a module of its own, so that a feature which one needs
/// keeps no other from a device.
class BundleBuilder {
public:
  explicit BundleBuilder(const CompileOptions &options) : options(options) {}

  LogicalResult addKernel(FuncOp source);
  LogicalResult addCandidate(FuncOp source, const Tuning &tuning);
  std::string pack() const {
    return ::kernel::runtime::packBundle(writeLayout(layouts),
                                         {modules.begin(), modules.end()});
  }

private:
  LogicalResult addVariant(StringRef name, ModuleOp code);
  LogicalResult addLavapipeTwin(ModuleOp original, bool probesLoops = true);
  bool mayRunOn(uint32_t vendor) const {
    return !options.findVendors ||
           llvm::is_contained(options.findVendors(), vendor);
  }
  LogicalResult addTunedVariants(FuncOp source, const TuneOptions &tune,
                                 uint32_t vendor,
                                 const Tuning *tuning = nullptr);
  LogicalResult addChosenVariants(FuncOp source, const Tuning &tuning);
  LogicalResult addTunedVariants(FuncOp source);
  FailureOr<bool> addSpilledVariants(ModuleOp portable);
  LogicalResult addPortableVariants(ModuleOp portable);

  const CompileOptions &options;
  std::vector<KernelLayout> layouts;
  SmallVector<std::string> modules;
};
} // namespace

static void attachSource(ModuleOp code, const llvm::MemoryBuffer &source) {
  Builder builder(code);
  code->setLoc(builder.getFusedLoc(
      {FileLineColLoc::get(builder.getStringAttr(source.getBufferIdentifier()),
                           1, 1)},
      builder.getStringAttr(source.getBuffer())));
}

/// Uses `code` up. Its attributes say what the variant assumes.
LogicalResult BundleBuilder::addVariant(StringRef name, ModuleOp code) {
  if (failed(shapeWorkgroups(code, options.interpret)))
    return failure();
  VariantLayout variant(name, getKernel(code));
  variant.module = modules.size();
  if (options.interpret) {
    if (options.quotedSource)
      attachSource(code, *options.quotedSource);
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

/// Lets a launch of `kernel` be split, if its push constants leave room.
static void allowSplitting(FuncOp kernel) {
  kernel.setGridConstants(Bindings(kernel).hasRoomForGrid());
}

/// Whether every lavapipe can bind all the buffers and sets of `kernel`.
static bool fitsEveryLavapipe(FuncOp kernel) {
  constexpr unsigned maxBuffers = 16, maxSets = 8;
  OutputLayout output(kernel);
  if (!output.empty() && output.set >= maxSets)
    return false;
  unsigned buffers = output.empty() ? 0 : 1;
  for (auto [index, type] : llvm::enumerate(kernel.getArgumentTypes())) {
    if (kernel.getParameterSet(index) >= maxSets)
      return false;
    buffers += cast<RefType>(type).getSpace() == Space::Storage;
  }
  return buffers <= maxBuffers;
}

/// Adds one only if it would differ from `original`. If a device may have no
/// binding left for its loop status, a second follows that does without.
LogicalResult BundleBuilder::addLavapipeTwin(ModuleOp original,
                                             bool probesLoops) {
  if (options.interpret || getKernel(original).getStage() != Stage::Compute)
    return success();
  OwningOpRef<ModuleOp> code = original.clone();
  FuncOp kernel = getKernel(*code);
  allowSplitting(kernel);
  auto run = [&](std::unique_ptr<Pass> pass) {
    return runPipeline(*code, [&](OpPassManager &manager) {
      manager.addNestedPass<FuncOp>(std::move(pass));
      return success();
    });
  };
  if (failed(run(createEmulateInstructionsPass())) ||
      failed(run(createCompleteBarriersPass())) ||
      failed(run(createClearVariablesPass())))
    return failure();
  OperationFingerPrint before(kernel);
  if (failed(run(createSuitLavapipePass({probesLoops}))))
    return failure();
  if (before == OperationFingerPrint(kernel) || !mayRunOn(mesa))
    return success();

  bool mayNotFit =
      kernel.getNumArguments() > getKernel(original).getNumArguments() &&
      !fitsEveryLavapipe(kernel);
  kernel->setAttr(cappedLoopsAttrName, UnitAttr::get(kernel.getContext()));
  if (failed(addVariant("lavapipe", *code)))
    return failure();
  return mayNotFit ? addLavapipeTwin(original, /*probesLoops=*/false)
                   : success();
}

/// `vendor` is that of the devices that they are for; 0 for any.
LogicalResult BundleBuilder::addTunedVariants(FuncOp source,
                                              const TuneOptions &tune,
                                              uint32_t vendor,
                                              const Tuning *tuning) {
  auto add = [&](ModuleOp code) {
    FuncOp kernel = getKernel(code);
    Builder builder(kernel);
    if (tuning)
      kernel->setAttr(minWorkgroupTotalAttrName,
                      builder.getI64IntegerAttr(tuning->workgroups / 4));
    if ((vendor == 0 || vendor == mesa) && failed(addLavapipeTwin(code)))
      return failure();
    if (vendor != 0)
      kernel->setAttr(vendorIdAttrName, builder.getI64IntegerAttr(vendor));
    return addVariant(tuning ? "tuned" : tune.profile->name, code);
  };
  if (!tuning)
    return mlir::kernel::addTunedVariants(source, tune, add);
  if (tuning->choices)
    return mlir::kernel::addTunedVariants(source, tune, add,
                                          tuning->workgroups);
  OwningOpRef<ModuleOp> portable =
      createOptimized(source, options, std::nullopt);
  if (portable)
    addChecks(getKernel(*portable));
  return success(portable && succeeded(add(*portable)));
}

LogicalResult BundleBuilder::addChosenVariants(FuncOp source,
                                               const Tuning &tuning) {
  OwningOpRef<ModuleOp> described = isolate(source);
  (*described)->setAttr(targetAttrName, tuning.target);
  Profile profile = *getDescribedProfile(*described);
  CompileOptions chosen = {.fastMath = options.fastMath,
                           .choices = tuning.choices.value_or(TuningChoices())};
  return addTunedVariants(getKernel(*described),
                          getTuneOptions(chosen, profile), tuning.vendorId,
                          &tuning);
}

LogicalResult BundleBuilder::addCandidate(FuncOp source, const Tuning &tuning) {
  layouts.push_back({source, {}});
  return addChosenVariants(source, tuning);
}

/// For the profile that the options name, or else for each that may be of use.
LogicalResult BundleBuilder::addTunedVariants(FuncOp source) {
  if (!isTuningAskedFor(options))
    for (const Tuning &tuning : findTunings(source, options))
      if (mayRunOn(tuning.vendorId) &&
          failed(addChosenVariants(source, tuning)))
        return failure();
  if (std::optional<Profile> profile = getNamedProfile(source, options)) {
    bool isAskedFor = !options.target.empty() || isTuningAskedFor(options) ||
                      options.interpret;
    return addTunedVariants(source, getTuneOptions(options, *profile),
                            isAskedFor ? 0 : profile->vendorId);
  }
  if (!options.target.empty() || !options.optimize || options.passes ||
      options.interpret)
    return success();
  for (const Profile &each : getProfiles())
    if (mayRunOn(each.vendorId) &&
        failed(addTunedVariants(source, getTuneOptions(options, each),
                                each.vendorId)))
      return failure();
  return success();
}

/// Adds them only if the kernel's variables need it, and says whether they did.
FailureOr<bool> BundleBuilder::addSpilledVariants(ModuleOp portable) {
  if (options.interpret || !holdsOp<VariableOp>(portable))
    return false;
  OwningOpRef<ModuleOp> code = portable.clone();
  FuncOp kernel = getKernel(*code);
  allowSplitting(kernel);
  if (!kernel.getGridConstants())
    return false;
  if (failed(runPipeline(*code, [](OpPassManager &manager) {
        manager.addNestedPass<FuncOp>(createClearVariablesPass());
        manager.addNestedPass<FuncOp>(createSpillVariablesPass());
      })))
    return failure();
  if (kernel.getNumArguments() == getKernel(portable).getNumArguments())
    return false;
  if (failed(addLavapipeTwin(*code)) || failed(addVariant("spilled", *code)))
    return failure();
  return true;
}

/// Uses `portable` up. The last variant asks the least of a device.
LogicalResult BundleBuilder::addPortableVariants(ModuleOp portable) {
  bool isCompute = getKernel(portable).getStage() == Stage::Compute;
  OwningOpRef<ModuleOp> general = portable.clone();
  if (isCompute && options.target != "portable")
    assumeFloatAtomics(getKernel(portable));
  if (failed(addLavapipeTwin(portable)) ||
      failed(addVariant("portable", portable)))
    return failure();
  if (options.interpret || !isCompute)
    return success();
  allowSplitting(getKernel(*general));
  getKernel(*general)->removeAttr(floatAtomicsAttrName);
  auto askLess = [](OpPassManager &manager) {
    manager.addNestedPass<FuncOp>(createStoreZerosPass());
    manager.addNestedPass<FuncOp>(
        createEmulateInstructionsPass({/*dotProducts=*/true}));
  };
  return success(succeeded(runPipeline(*general, +askLess)) &&
                 succeeded(addVariant("general", *general)));
}

LogicalResult BundleBuilder::addKernel(FuncOp source) {
  layouts.push_back({source, {}});
  OwningOpRef<ModuleOp> portable =
      createOptimized(source, options, std::nullopt);
  if (!portable)
    return failure();
  addChecks(getKernel(*portable));
  if (source.getStage() == Stage::Compute) {
    // A tuned variant would keep the variables that no driver has room for.
    FailureOr<bool> isSpilled = addSpilledVariants(*portable);
    if (failed(isSpilled) || (!*isSpilled && failed(addTunedVariants(source))))
      return failure();
  }
  return addPortableVariants(*portable);
}

FailureOr<std::string>
mlir::kernel::compileBundle(ArrayRef<FuncOp> kernels,
                            const CompileOptions &options) {
  if (failed(refuseUnmodelled(kernels)))
    return failure();
  BundleBuilder builder(options);
  for (FuncOp kernel : kernels)
    if (failed(builder.addKernel(kernel)))
      return failure();
  return builder.pack();
}

FailureOr<std::string>
mlir::kernel::compileCandidate(FuncOp kernel, const Tuning &tuning,
                               const CompileOptions &options) {
  BundleBuilder builder(options);
  if (failed(builder.addCandidate(kernel, tuning)))
    return failure();
  return builder.pack();
}
