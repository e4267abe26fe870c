//===- Bundle.cpp - From checked kernels to code --------------------------===//

#include "kernel/Driver/Bundle.h"
#include "kernel-runtime/Layout.h"
#include "kernel/Analysis/Races/Races.h"
#include "kernel/Dialect/Kernel/IR/DataLayout.h"
#include "kernel/Dialect/Kernel/Utils/FloatAtomics.h"
#include "kernel/Driver/Pipelines.h"
#include "kernel/Target/SPIRV/Layout.h"
#include "kernel/Target/SPIRV/Serialize.h"
#include "kernel/Transforms/Passes.h"
#include "kernel/Transforms/Tuning/Profile.h"

using namespace mlir;
using namespace mlir::kernel;

static OwningOpRef<ModuleOp> isolate(ArrayRef<FuncOp> kernels) {
  OwningOpRef<ModuleOp> module = ModuleOp::create(FuncOp(kernels[0]).getLoc());
  if (TargetAttr target = getTarget(kernels[0]))
    (*module)->setAttr(targetAttrName, target);
  for (FuncOp kernel : kernels)
    module->push_back(kernel.clone());
  return module;
}

static FuncOp getKernel(ModuleOp module) {
  return *module.getOps<FuncOp>().begin();
}

/// The profile that the module of `kernel` describes; or that `options` ask for
/// by name, or by asking for a merge.
static std::optional<Profile> getNamedProfile(FuncOp kernel,
                                              const CompileOptions &options) {
  if (!options.optimize || options.passes)
    return std::nullopt;
  if (std::optional<Profile> described = getDescribedProfile(kernel))
    return described;
  const Profile *builtIn = options.merge && options.target.empty()
                               ? &getProfiles().front()
                               : findProfile(options.target);
  return builtIn ? std::optional(*builtIn) : std::nullopt;
}

static TuneOptions getTuneOptions(const CompileOptions &options,
                                  const Profile &profile) {
  TuneOptions tune{&profile, options.fastMath};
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

static void addChecks(FuncOp kernel) { kernel->removeAttr(uncheckedAttrName); }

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
  auto tune = [&](OpPassManager &manager) {
    buildTunePipeline(manager, getTuneOptions(options, *profile));
    buildMergePipeline(manager, getTuneOptions(options, *profile));
    return success();
  };
  if (failed(profile ? runPipeline(*module, tune) : optimize(*module, options)))
    return {};
  if (llvm::range_size(module->getOps<FuncOp>()) != kernels.size()) {
    emitError(module->getLoc(), "--passes must leave every kernel in the "
                                "kernel dialect or at the gpu stage");
    return {};
  }
  if (profile) {
    module->walk(assumeFloatAtomics);
    // Tuning reads ahead, and counts on the checks.
    module->walk(addChecks);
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
  std::string pack() const {
    return ::kernel::runtime::packBundle(writeLayout(layouts),
                                         {modules.begin(), modules.end()});
  }

private:
  LogicalResult addVariant(StringRef name, ModuleOp code);
  LogicalResult addLavapipeTwin(ModuleOp original, bool probesLoops = true);
  LogicalResult addTunedVariants(FuncOp source, const Profile &profile,
                                 bool isForVendor);
  LogicalResult addTunedVariants(FuncOp source);
  FailureOr<bool> addSpilledVariants(ModuleOp portable);
  LogicalResult addPortableVariants(ModuleOp portable);

  const CompileOptions &options;
  std::vector<KernelLayout> layouts;
  SmallVector<std::string> modules;
};
} // namespace

/// Uses `code` up. Its attributes say what the variant assumes.
LogicalResult BundleBuilder::addVariant(StringRef name, ModuleOp code) {
  if (failed(shapeWorkgroups(code, options.interpret)))
    return failure();
  VariantLayout variant(name, getKernel(code));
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
  constexpr uint32_t mesa = 0x10005;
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
  if (before == OperationFingerPrint(kernel) ||
      (options.findVendors && !llvm::is_contained(options.findVendors(), mesa)))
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

/// The most workgroups that a launch of `kernel` is known to have. It only
/// spares compiling variants that would not be chosen.
static double getLargestLaunch(FuncOp kernel) {
  double largest = 0;
  for (LaunchAttr launch : getLaunches(kernel)) {
    if (!launch || *llvm::min_element(launch.getGroups()) < 0)
      return std::numeric_limits<double>::infinity();
    largest = std::max(largest, llvm::product_of(launch.getGroups(), 1.0));
  }
  return largest;
}

/// Keeps a merged kernel for the launches that it makes faster. In a narrower
/// one, too many of the merged would lie past its edge.
static void assumeLargeLaunch(FuncOp kernel) {
  Builder builder(kernel);
  auto counts = llvm::map_to_vector(*kernel.getMerge(), [](int32_t factor) {
    return factor == 1 ? 1 : 4 * factor;
  });
  kernel->setAttr(minWorkgroupsAttrName, builder.getDenseI32ArrayAttr(counts));
  kernel->setAttr(
      minWorkgroupTotalAttrName,
      builder.getI64IntegerAttr(kernel.getLeastWorkgroups().value_or(0)));
}

/// Each merges a quarter as many workgroups as the one before, and suits the
/// launches that then still keep the device busy.
LogicalResult BundleBuilder::addTunedVariants(FuncOp source,
                                              const Profile &profile,
                                              bool isForVendor) {
  TuneOptions tune = getTuneOptions(options, profile);
  OwningOpRef<ModuleOp> tuned = isolate(source);
  assumeFloatAtomics(getKernel(*tuned));
  addChecks(getKernel(*tuned));
  if (failed(runPipeline(*tuned, [&](OpPassManager &manager) {
        buildTunePipeline(manager, tune);
        return success();
      })))
    return failure();
  uint64_t busy =
      llvm::divideCeil(profile.busyInvocations, source.getInvocationCount());
  tune.mergeLimit =
      std::min<double>(tune.mergeLimit, getLargestLaunch(source) / busy);
  while (true) {
    OwningOpRef<ModuleOp> code = tuned->clone();
    if (failed(runPipeline(*code, [&](OpPassManager &manager) {
          buildMergePipeline(manager, tune);
          return success();
        })))
      return failure();
    // A twin may serve any launch, since the least counts are only for speed.
    if (!isForVendor && failed(addLavapipeTwin(*code)))
      return failure();
    FuncOp kernel = getKernel(*code);
    if (isForVendor)
      kernel->setAttr(vendorIdAttrName,
                      Builder(kernel).getI64IntegerAttr(profile.vendorId));
    unsigned merged =
        llvm::product_of(kernel.getMerge().value_or(ArrayRef<int32_t>()));
    if (merged == 1 || options.merge)
      return addVariant(profile.name, *code);
    assumeLargeLaunch(kernel);
    if (failed(addVariant(profile.name, *code)))
      return failure();
    tune.mergeLimit = merged / 4;
  }
}

/// For the profile that the options name, or else for each that may be of use.
LogicalResult BundleBuilder::addTunedVariants(FuncOp source) {
  if (std::optional<Profile> profile = getNamedProfile(source, options)) {
    bool isAskedFor =
        !options.target.empty() || options.merge || options.interpret;
    return addTunedVariants(source, *profile,
                            !isAskedFor && profile->vendorId != 0);
  }
  if (!options.target.empty() || !options.optimize || options.passes ||
      options.interpret)
    return success();
  for (const Profile &each : getProfiles())
    if ((!options.findVendors ||
         llvm::is_contained(options.findVendors(), each.vendorId)) &&
        failed(addTunedVariants(source, each, /*isForVendor=*/true)))
      return failure();
  return success();
}

/// Adds them only if the kernel's variables need it, and says whether they did.
FailureOr<bool> BundleBuilder::addSpilledVariants(ModuleOp portable) {
  if (options.interpret ||
      !portable.walk([](VariableOp) { return WalkResult::interrupt(); })
           .wasInterrupted())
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
