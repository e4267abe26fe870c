//===- Variants.cpp - The tuned forms of one kernel -----------------------===//
//
// The first are reshaped for aligned rows, the next for any rows, and the last
// are only merged. Within each kind they go from large launches to small. What
// is known of a kernel's launches only spares compiling variants that would not
// be chosen: the runtime checks each one's assumptions.
//
//===----------------------------------------------------------------------===//

#include "Variants.h"
#include "kernel/Analysis/Races/Races.h"
#include "kernel/Dialect/Kernel/IR/Foreign.h"
#include "kernel/Dialect/Kernel/IR/Preconditions.h"
#include "kernel/Dialect/Kernel/Utils/CodeSize.h"
#include "kernel/Dialect/Kernel/Utils/FloatAtomics.h"

using namespace mlir;
using namespace mlir::kernel;

OwningOpRef<ModuleOp> kernel::isolate(ArrayRef<FuncOp> kernels) {
  OwningOpRef<ModuleOp> module = ModuleOp::create(FuncOp(kernels[0]).getLoc());
  if (TargetAttr target = getTarget(kernels[0]))
    (*module)->setAttr(targetAttrName, target);
  for (FuncOp kernel : kernels)
    module->push_back(kernel.clone());
  return module;
}

static LogicalResult run(ModuleOp code, const TuneOptions &options,
                         void (*build)(OpPassManager &, const TuneOptions &)) {
  return runPipeline(code, [&](OpPassManager &manager) {
    build(manager, options);
    return success();
  });
}

/// A copy of `source`, with its tiles if it may be reshaped.
static OwningOpRef<ModuleOp> createTiled(FuncOp source,
                                         const TuneOptions &options) {
  OwningOpRef<ModuleOp> code = isolate(source);
  assumeFloatAtomics(getKernel(*code));
  // Tuning reads ahead, and counts on the checks.
  addChecks(getKernel(*code));
  if (options.reshapes && failed(run(*code, options, buildTilePipeline)))
    return {};
  return code;
}

static LogicalResult tuneUnlessMerged(ModuleOp code,
                                      const TuneOptions &options) {
  return options.reshapes && getKernel(code).getMerge()
             ? success()
             : run(code, options, buildTunePipeline);
}

OwningOpRef<ModuleOp> kernel::createTuned(FuncOp source,
                                          const TuneOptions &options) {
  OwningOpRef<ModuleOp> code = createTiled(source, options);
  if (!code || failed(tuneUnlessMerged(*code, options)) ||
      failed(run(*code, options, buildMergePipeline)))
    return {};
  return code;
}

static bool isOfKnownSize(LaunchAttr launch) {
  return launch && *llvm::min_element(launch.getGroups()) >= 0;
}

/// Whether `launch` satisfies the preconditions of `variant` that `source`
/// lacks, if that is known.
static std::optional<bool> satisfies(LaunchAttr launch, FuncOp variant,
                                     FuncOp source) {
  bool isKnown = true;
  SmallVector<ClaimAttr> tests = getPreconditions(variant);
  for (ClaimAttr test :
       llvm::drop_begin(tests, getPreconditions(source).size())) {
    bool hasFacts = true;
    auto getLeaf = [&](ClaimAttr leaf) {
      std::optional<uint64_t> fact =
          getLaunchFact(launch, getParameter(variant, leaf), leaf.getNumber());
      hasFacts &= fact.has_value();
      return llvm::DynamicAPInt(static_cast<int64_t>(fact.value_or(0)));
    };
    if (evaluate(test, getLeaf) == 0 && hasFacts)
      return false;
    isKnown &= hasFacts;
  }
  return isKnown ? std::optional(true) : std::nullopt;
}

/// In a narrower launch, too many of the merged would lie past its edge.
static SmallVector<int32_t> getLeastCounts(FuncOp variant) {
  return llvm::map_to_vector(
      variant.getMerge().value_or(ArrayRef<int32_t>{1, 1, 1}),
      [](int32_t factor) { return factor == 1 ? 1 : 4 * factor; });
}

namespace {
class VariantPlanner {
public:
  VariantPlanner(FuncOp source, const TuneOptions &options,
                 function_ref<LogicalResult(ModuleOp)> add,
                 std::optional<uint64_t> workgroups);
  LogicalResult plan();

private:
  unsigned getLimit(FuncOp kernel) const;
  bool isSureToServe(FuncOp variant, LaunchAttr launch) const;
  bool mayServeAligned(FuncOp variant) const;
  LogicalResult addVariant(ModuleOp code);
  LogicalResult addMerged(ModuleOp tuned, TuneOptions tune);
  LogicalResult addReshaped(bool assumesAlignment);
  LogicalResult addAligned();

  FuncOp source;
  TuneOptions options;
  function_ref<LogicalResult(ModuleOp)> add;
  bool isForced;
  /// The launches that no variant so far is sure to serve; null for any launch.
  SmallVector<LaunchAttr> open;
  /// The most workgroups that one of those is likely to have.
  double largest = 0;
};
} // namespace

VariantPlanner::VariantPlanner(FuncOp source, const TuneOptions &options,
                               function_ref<LogicalResult(ModuleOp)> add,
                               std::optional<uint64_t> workgroups)
    : source(source), options(options), add(add),
      isForced(workgroups || !options.forcedMerge.empty() ||
               options.choices != TuningChoices()),
      open(getLaunches(source)) {
  for (LaunchAttr launch : open)
    largest = std::max(largest, isOfKnownSize(launch)
                                    ? llvm::product_of(launch.getGroups(), 1.0)
                                    : std::numeric_limits<double>::infinity());
  largest = workgroups ? *workgroups : largest;
}

/// How much work of the source an invocation of `kernel` may take on, and leave
/// the device busy.
unsigned VariantPlanner::getLimit(FuncOp kernel) const {
  return std::min<double>(options.mergeLimit,
                          largest /
                              countBusyWorkgroups(kernel, *options.profile));
}

/// A device may lack the matrices, whatever the launch.
bool VariantPlanner::isSureToServe(FuncOp variant, LaunchAttr launch) const {
  if (usesFragments(variant) || satisfies(launch, variant, source) != true)
    return false;
  return isForced ||
         (isOfKnownSize(launch) &&
          llvm::product_of(launch.getGroups(), 1.0) >=
              variant.getLeastWorkgroups().value_or(0) &&
          llvm::all_of_zip(launch.getGroups(), getLeastCounts(variant),
                           std::greater_equal()));
}

/// Whether `variant` assumes more than the source, and some launch may suit it.
bool VariantPlanner::mayServeAligned(FuncOp variant) const {
  return getPreconditions(variant).size() > getPreconditions(source).size() &&
         llvm::any_of(open, [&](LaunchAttr launch) {
           return satisfies(launch, variant, source) != false;
         });
}

/// Uses `code` up.
LogicalResult VariantPlanner::addVariant(ModuleOp code) {
  FuncOp variant = getKernel(code);
  Builder builder(variant);
  if (!isForced && variant.getLeastWorkgroups()) {
    variant->setAttr(minWorkgroupsAttrName,
                     builder.getDenseI32ArrayAttr(getLeastCounts(variant)));
    variant->setAttr(minWorkgroupTotalAttrName,
                     variant.getLeastWorkgroupsAttr());
  }
  llvm::erase_if(
      open, [&](LaunchAttr launch) { return isSureToServe(variant, launch); });
  return add(code);
}

/// Each merges a quarter as many workgroups as the one before.
LogicalResult VariantPlanner::addMerged(ModuleOp tuned, TuneOptions tune) {
  tune.mergeLimit = getLimit(getKernel(tuned));
  while (true) {
    OwningOpRef<ModuleOp> code = tuned.clone();
    if (failed(run(*code, tune, buildMergePipeline)))
      return failure();
    unsigned merged = llvm::product_of(
        getKernel(*code).getMerge().value_or(ArrayRef<int32_t>()));
    if (failed(addVariant(*code)))
      return failure();
    if (merged == 1 || isForced || open.empty() || getKernel(tuned).getMerge())
      return success();
    tune.mergeLimit = merged / 4;
  }
}

/// Each gives an invocation a quarter as much work as the one before, except
/// that one on matrices is followed by its twin in registers.
LogicalResult VariantPlanner::addReshaped(bool assumesAlignment) {
  TuneOptions tune = options;
  tune.assumesAlignment = assumesAlignment;
  tune.mergeLimit = getLimit(source);
  // For a launch that is not known, smaller ones are not worth compiling.
  unsigned least = llvm::all_of(open, isOfKnownSize) ? 2 : 8;
  while (!open.empty() && (isForced || tune.mergeLimit >= least)) {
    OwningOpRef<ModuleOp> code = createTiled(source, tune);
    if (!code)
      return failure();
    FuncOp kernel = getKernel(*code);
    if (assumesAlignment && !mayServeAligned(kernel))
      break;
    if (failed(tuneUnlessMerged(*code, tune)))
      return failure();
    uint64_t needed = kernel.getLeastWorkgroups().value_or(0);
    if (needed == 0 && !isForced)
      break;
    if (failed(addMerged(*code, tune)))
      return failure();
    if (usesFragments(kernel) && std::exchange(tune.usesMatrices, false))
      continue;
    if (isForced)
      break;
    if (!assumesAlignment && llvm::is_contained(open, LaunchAttr()))
      largest = static_cast<double>(needed - 1);
    tune.mergeLimit =
        std::min<uint64_t>(tune.mergeLimit,
                           needed /
                               countBusyWorkgroups(source, *options.profile)) /
        4;
  }
  return success();
}

/// Where no reshaping pays, wide accesses may still gain from aligned rows. A
/// kernel with shared memory mostly has other limits, and is slow to compile.
LogicalResult VariantPlanner::addAligned() {
  if (open.empty() || isForced || holdsOp<SharedOp>(source))
    return success();
  TuneOptions tune = options;
  tune.assumesAlignment = true;
  tune.choices.block = {0};
  tune.choices.coarsen = {1};
  OwningOpRef<ModuleOp> code = createTiled(source, tune);
  if (!code || failed(tuneUnlessMerged(*code, tune)))
    return failure();
  if (!mayServeAligned(getKernel(*code)))
    return success();
  OwningOpRef<ModuleOp> unmerged = code->clone();
  tune.mergeLimit = 1;
  if (failed(run(*unmerged, tune, buildMergePipeline)))
    return failure();
  return holdsOp<WideLoadOp>(*unmerged) || holdsOp<WideStoreOp>(*unmerged)
             ? addMerged(*code, tune)
             : success();
}

LogicalResult VariantPlanner::plan() {
  // IR that has been tuned already keeps its shape.
  options.reshapes &=
      isTunable(source) && !source.getMerge() && !source.getLeastWorkgroups();
  if (options.reshapes &&
      (failed(addReshaped(/*assumesAlignment=*/true)) || failed(addAligned()) ||
       failed(addReshaped(/*assumesAlignment=*/false))))
    return failure();
  if (open.empty())
    return success();
  options.reshapes = false;
  OwningOpRef<ModuleOp> code = createTiled(source, options);
  return success(succeeded(tuneUnlessMerged(*code, options)) &&
                 succeeded(addMerged(*code, options)));
}

LogicalResult
kernel::addTunedVariants(FuncOp source, const TuneOptions &options,
                         function_ref<LogicalResult(ModuleOp)> add,
                         std::optional<uint64_t> workgroups) {
  return VariantPlanner(source, options, add, workgroups).plan();
}
