//===- Pipelines.cpp - The stages of compilation --------------------------===//

#include "kernel/Driver/Pipelines.h"
#include "kernel/Conversion/Passes.h"
#include "kernel/Driver/Registration.h"
#include "kernel/Transforms/Passes.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Pass/PassRegistry.h"

using namespace mlir;
using namespace mlir::kernel;

void kernel::buildLegalizePipeline(OpPassManager &module) {
  module.addPass(createConvertGPUToKernelPass());
  module.addPass(createInlinePass());
  OpPassManager &kernel = module.nest<FuncOp>();
  kernel.addPass(createCheckOpsPass());
  kernel.addPass(createSplitCompositesPass());
  kernel.addPass(createBuildSSAPass());
}

void kernel::buildCheckPipeline(OpPassManager &module, CheckOptions options) {
  buildLegalizePipeline(module);
  OpPassManager &kernel = module.nest<FuncOp>();
  kernel.addPass(createPresumeApartPass());
  kernel.addPass(createMarkUniformLoadsPass());
  kernel.addPass(createCheckUniformityPass());
  kernel.addPass(createCheckExclusiveStoresPass({options.assumesNoWrap}));
  if (options.fixesBarriers)
    kernel.addPass(createInsertBarriersPass({options.assumesNoWrap}));
  else if (options.warnsOfRaces)
    kernel.addPass(createCheckRacesPass());
}

/// Leaves plain indices, and each short loop's barriers one by one.
static void addScalarPasses(OpPassManager &kernel) {
  kernel.addPass(createSimplifyPass());
  kernel.addPass(createRaiseLoopsPass());
  kernel.addPass(createUnrollLoopsPass());
  kernel.addPass(createSimplifyPass());
  // Private arrays may now have constant indices, and loops fewer ops.
  kernel.addPass(createBuildSSAPass());
  kernel.addPass(createRaiseLoopsPass());
  kernel.addPass(createUnrollLoopsPass());
  kernel.addPass(createUseRangesPass());
  kernel.addPass(createSimplifyPass());
}

static void addBarrierPasses(OpPassManager &kernel, bool peel) {
  kernel.addPass(createRemoveBarriersPass());
  kernel.addPass(createMoveBarriersPass({peel}));
  kernel.addPass(createWeakenBarriersPass());
  kernel.addPass(createDropZeroingPass());
}

/// Fixes how floats round, before anything could make that depend on the level.
static void addFloatPasses(OpPassManager &module, bool fastMath) {
  module.addNestedPass<FuncOp>(createFuseProductsPass());
  if (fastMath)
    module.addNestedPass<FuncOp>(createAllowReassociationPass());
}

void kernel::buildOptimizePipeline(OpPassManager &module) {
  addFloatPasses(module, /*fastMath=*/false);
  OpPassManager &kernel = module.nest<FuncOp>();
  kernel.addPass(createAllowOverlapPass());
  addScalarPasses(kernel);
  addBarrierPasses(kernel, /*peel=*/true);
}

static bool isOff(ArrayRef<unsigned> choice) { return choice == ArrayRef(0U); }

/// These passes need the loops as they were written.
void kernel::buildTilePipeline(OpPassManager &module,
                               const TuneOptions &options) {
  addFloatPasses(module, options.fastMath);
  OpPassManager &kernel = module.nest<FuncOp>();
  const TuningChoices &choices = options.choices;
  kernel.addPass(createSplitStructsPass());
  kernel.addPass(createSimplifyPass());
  kernel.addPass(createRaiseLoopsPass({/*assumesEnd=*/true}));
  kernel.addPass(createSimplifyPass());
  // An invocation's own array of sums becomes values that its loops carry.
  kernel.addPass(createUnrollLoopsPass({.onlyForVariables = true}));
  kernel.addPass(createSimplifyPass());
  kernel.addPass(createBuildSSAPass());
  kernel.addPass(createSimplifyPass());
  kernel.addPass(createFlattenBranchesPass());
  if (options.assumesAlignment)
    kernel.addPass(createAssumeAlignedPass());
  if (!isOff(choices.block))
    kernel.addPass(createStageTilesPass(
        {options.profile->name.str(), llvm::to_vector(choices.block),
         options.mergeLimit, options.usesMatrices}));
  if (!isOff(choices.unstage))
    kernel.addPass(createUnstagePass());
  // A tile may have hidden how its buffer is read.
  if (options.assumesAlignment)
    kernel.addPass(createAssumeAlignedPass());
}

void kernel::buildTunePipeline(OpPassManager &module,
                               const TuneOptions &options) {
  addFloatPasses(module, options.fastMath);
  OpPassManager &kernel = module.nest<FuncOp>();
  unsigned subgroupSize = options.profile->subgroupSize;
  const TuningChoices &choices = options.choices;

  kernel.addPass(createSplitStructsPass());
  addScalarPasses(kernel);
  kernel.addPass(createReuseLoadsPass());
  kernel.addPass(createFlattenBranchesPass());
  kernel.addPass(createCompleteStoresPass());
  kernel.addPass(createReplaceTreesPass(
      {subgroupSize, options.fastMath, /*explains=*/false}));
  // A tree of several inputs an invocation has one, once its first levels are
  // in registers.
  kernel.addPass(createForwardSharedPass({/*subgroupSize=*/0}));
  kernel.addPass(createSimplifyPass());
  kernel.addPass(createReplaceTreesPass({subgroupSize, options.fastMath}));
  kernel.addPass(choices.keep.empty() ? createKeepRowsPass()
                                      : createKeepRowsPass({choices.keep[0]}));
  if (options.reshapes) {
    kernel.addPass(createSimplifyPass());
    kernel.addPass(createCoarsenPass({options.profile->name.str(),
                                      llvm::to_vector(choices.coarsen),
                                      options.mergeLimit}));
  }
  kernel.addPass(createForwardSharedPass({subgroupSize}));
  kernel.addPass(createSimplifyPass());
  addBarrierPasses(kernel, /*peel=*/false);
  kernel.addPass(createShareBytesPass());
  kernel.addPass(createSpreadBanksPass({options.profile->name.str()}));
  kernel.addPass(createDemoteBarriersPass({subgroupSize}));
  kernel.addPass(createSimplifyPass());
}

void kernel::buildMergePipeline(OpPassManager &module,
                                const TuneOptions &options) {
  OpPassManager &kernel = module.nest<FuncOp>();
  kernel.addPass(createMergeWorkgroupsPass(
      {options.profile->name.str(), options.forcedMerge, options.mergeLimit}));
  kernel.addPass(createSimplifyPass());
  if (!isOff(options.choices.keep))
    kernel.addPass(createHoistLoadsPass({options.profile->name.str()}));
  if (!isOff(options.choices.ahead)) {
    kernel.addPass(createGroupTripsPass());
    kernel.addPass(createSimplifyPass());
  }
  kernel.addPass(createWidenLoadsPass());
  kernel.addPass(createSimplifyPass());
  if (!isOff(options.choices.ahead)) {
    kernel.addPass(createReadAheadPass());
    kernel.addPass(createSimplifyPass());
  }
}

void kernel::buildKernelToGPUPipeline(OpPassManager &module) {
  addFloatPasses(module, /*fastMath=*/false);
  OpPassManager &kernel = module.nest<FuncOp>();
  kernel.addPass(createEmulateInstructionsPass());
  kernel.addPass(createHideWideCountersPass());
  kernel.addPass(createTieSubgroupsPass());
  kernel.addPass(createFlattenWorkgroupPass());
  kernel.addPass(createClearVariablesPass());
  kernel.addPass(createCompleteBarriersPass());
  kernel.addPass(createExpandChecksPass());
  kernel.addPass(createHideResultsPass());
  module.addPass(createConvertKernelToGPUPass());
}

void kernel::buildGPUToSPIRVPipeline(OpPassManager &module) {
  module.addPass(createConvertKernelGPUToSPIRVPass());
}

LogicalResult
kernel::runPipeline(ModuleOp module,
                    function_ref<LogicalResult(OpPassManager &)> build) {
  PassManager manager(module.getContext(), ModuleOp::getOperationName(),
                      PassManager::Nesting::Implicit);
  // This fails only to say that the flags are not registered.
  (void)applyPassManagerCLOptions(manager);
  applyDefaultTimingPassManagerCLOptions(manager);
  // Verifying after each pass takes longer than the passes do.
  manager.enableVerifier(false);
  return failure(failed(build(manager)) || failed(manager.run(module)) ||
                 failed(verify(module)));
}

LogicalResult kernel::runPipeline(ModuleOp module,
                                  void (*build)(OpPassManager &)) {
  return runPipeline(module, [&](OpPassManager &manager) {
    build(manager);
    return success();
  });
}

LogicalResult kernel::addPassesFromText(StringRef text, OpPassManager &module,
                                        raw_ostream &errors) {
  OpPassManager trial(FuncOp::getOperationName());
  bool isForKernels = !text.contains('(') &&
                      succeeded(parsePassPipeline(text, trial, llvm::nulls()));
  return parsePassPipeline(text, isForKernels ? module.nest<FuncOp>() : module,
                           errors);
}

LogicalResult kernel::optimize(ModuleOp module, const CompileOptions &options) {
  return runPipeline(module, [&](OpPassManager &manager) {
    addFloatPasses(manager, options.fastMath);
    manager.addNestedPass<FuncOp>(createAllowOverlapPass());
    if (!options.passes) {
      if (options.optimize)
        buildOptimizePipeline(manager);
      return success();
    }
    registerPasses();
    if (failed(addPassesFromText(*options.passes, manager)))
      return failure();
    // The passes may have left the legal form, or gone on to the gpu stage.
    buildLegalizePipeline(manager);
    return success();
  });
}
