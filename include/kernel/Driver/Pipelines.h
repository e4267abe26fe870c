//===- Pipelines.h - The stages of compilation ------------------*- C++ -*-===//

#ifndef KERNEL_DRIVER_PIPELINES_H
#define KERNEL_DRIVER_PIPELINES_H

#include "kernel/Driver/Options.h"
#include "kernel/Transforms/Tuning/Profile.h"
#include "mlir/Pass/PassManager.h"

namespace mlir::kernel {

struct CheckOptions {
  bool fixesBarriers = false;
  bool warnsOfRaces = true;
  bool assumesNoWrap = false;
};

struct TuneOptions {
  const Profile *profile;
  bool fastMath = false;
  /// The most workgroups that the cost model may merge.
  unsigned mergeLimit = 256;
  /// If not empty, how many to merge in x and y.
  SmallVector<unsigned> forcedMerge;
  /// Whether contractions get blocks, and invocations are coarsened. Both go by
  /// `mergeLimit` too.
  bool reshapes = true;
  bool usesMatrices = true;
  /// Whether preconditions may be added, for wide accesses.
  bool assumesAlignment = false;
  TuningChoices choices = {};
};

/// From what a front end or a person wrote to the legal form.
void buildLegalizePipeline(OpPassManager &module);
/// Legalises, and refuses what is wrong. No later stage refuses a program.
void buildCheckPipeline(OpPassManager &module, CheckOptions options = {});
/// Takes checked kernels, and leaves them dispatched as they were written.
void buildOptimizePipeline(OpPassManager &module);
/// These three, in turn, take its place for a known kind of device. A kernel
/// that the first has merged needs only the last. The others reshape for the
/// size of the launch, if they may; the last merges for it.
void buildTilePipeline(OpPassManager &module, const TuneOptions &options);
void buildTunePipeline(OpPassManager &module, const TuneOptions &options);
void buildMergePipeline(OpPassManager &module, const TuneOptions &options);
/// From the legal form to the gpu stage, and from there to the spirv dialect.
void buildKernelToGPUPipeline(OpPassManager &module);
void buildGPUToSPIRVPipeline(OpPassManager &module);

/// Runs the passes that `build` adds, under MLIR's flags for printing, timing
/// and reproducers if the program registered those.
LogicalResult runPipeline(ModuleOp module,
                          function_ref<LogicalResult(OpPassManager &)> build);
LogicalResult runPipeline(ModuleOp module, void (*build)(OpPassManager &));

/// Adds the passes that `text` names. A list of passes on kernels needs no
/// `kernel.func(...)` around it.
LogicalResult addPassesFromText(StringRef text, OpPassManager &module,
                                raw_ostream &errors = llvm::errs());

/// The optimisation stage, as `options` choose it.
LogicalResult optimize(ModuleOp module, const CompileOptions &options);

} // namespace mlir::kernel

#endif // KERNEL_DRIVER_PIPELINES_H
