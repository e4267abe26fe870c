//===- Study.cpp - The C API of verdicts, explanations, IR and tuning -----===//

#include "kernel-c/Study.h"
#include "Handle.h"
#include "kernel/Dialect/Kernel/IR/Foreign.h"
#include "kernel/Dialect/Kernel/IR/Origin.h"
#include "kernel/Dialect/Kernel/Utils/Fences.h"
#include "kernel/Driver/Bundle.h"
#include "kernel/Driver/Files.h"
#include "kernel/Driver/Judge.h"
#include "kernel/Driver/Tuner.h"

using namespace mlir;
using namespace mlir::kernel;
using ::kernel::runtime::runError;

//===----------------------------------------------------------------------===//
// Verdicts
//===----------------------------------------------------------------------===//

static KernelVerdictKind convert(Verdict::Kind kind) {
  return kind == Verdict::Kind::RaceFree ? KERNEL_VERDICT_RACE_FREE
         : kind == Verdict::Kind::Race   ? KERNEL_VERDICT_RACE
                                         : KERNEL_VERDICT_UNKNOWN;
}

static KernelMemoryVerdict convert(const MemoryStory &memory,
                                   KernelCompilationImpl &owner) {
  auto notes = llvm::map_to_vector(
      memory.notes, [](const VerdictNote &note) { return note.text; });
  const std::optional<RaceStory> &race = memory.race;
  return {.name = owner.keep(memory.name),
          .space = owner.keep(memory.space),
          .kind = convert(memory.kind),
          .reason = memory.reason ? owner.keep(getName(*memory.reason)) : "",
          .text = owner.keep(race ? race->text : llvm::join(notes, "\n")),
          .assumption = owner.keep(memory.remedy),
          .witness = race ? owner.keep(race->flags) : "",
          .lines = {race ? getLine(race->locations[0]) : 0,
                    race ? getLine(race->locations[1]) : 0}};
}

/// What `check --races` says beside the verdict.
static std::string tell(const VerdictStory &story, const Request &request,
                        FuncOp kernel, Compilation &compilation) {
  return listen(compilation.getContext(), compilation.getSource(), [&] {
    emitDiagnostics(story);
    warnOfBrokenPrecondition(request, kernel);
  });
}

KernelStatus kernelCompilationJudge(KernelCompilation compilation,
                                    const char *kernel,
                                    const char *const *flags,
                                    KernelVerdict *out_verdict) {
  KERNEL_REQUIRE(compilation);
  KERNEL_REQUIRE(out_verdict);
  return compilation->withKernel(kernel, [&](FuncOp original) -> Status {
    Request request = compilation->request;
    KERNEL_TRY(
        takeFlags(selectFlags(request, {"--groups", "--arg", "--subgroup-size",
                                        "--assume-no-wrap"}),
                  flags));
    OwningOpRef<ModuleOp> module = isolate(original);
    FuncOp copy = getKernel(*module);
    KERNEL_TRY(describeLaunch(request, copy));
    VerdictStory story = judge(request, copy);
    auto memories =
        llvm::map_to_vector(story.memories, [&](const MemoryStory &memory) {
          return convert(memory, *compilation);
        });
    *out_verdict = {convert(story.kind),
                    compilation->keepAll(ArrayRef(memories)), memories.size(),
                    compilation->keep(
                        tell(story, request, copy, compilation->compilation))};
    return {};
  });
}

//===----------------------------------------------------------------------===//
// Barriers
//===----------------------------------------------------------------------===//

static StringRef getFormatName(KernelFormat format) {
  return format == KERNEL_FORMAT_HTML   ? "html"
         : format == KERNEL_FORMAT_JSON ? "json"
                                        : "text";
}

KernelStatus kernelCompilationExplain(KernelCompilation compilation,
                                      const char *kernel, KernelFormat format,
                                      const char **out_text) {
  KERNEL_REQUIRE(compilation);
  KERNEL_REQUIRE(out_text);
  return compilation->withKernels(kernel, [&](ArrayRef<FuncOp> kernels) {
    std::vector<Explanation> explanations;
    for (FuncOp each : kernels) {
      FailureOr<Explanation> explanation =
          compilation->explainer.explain(each, compilation->request.compile);
      if (failed(explanation))
        return refusal();
      if (format != KERNEL_FORMAT_TEXT)
        explanation->verdict = judge(compilation->request, each);
      explanations.push_back(std::move(*explanation));
    }
    *out_text = compilation->keep(
        render(explanations, getFormatName(format),
               *compilation->compilation.getSource().getMemoryBuffer(1)));
    return Status();
  });
}

static KernelHazard convert(const Hazard &hazard,
                            KernelCompilationImpl &owner) {
  auto barriers =
      llvm::map_to_vector(hazard.points, [](Operation *point) -> uint32_t {
        return getLine(point->getLoc());
      });
  return {.accesses = {owner.keep(describeAccess(hazard.first)),
                       owner.keep(describeAccess(hazard.second))},
          .lines = {getLine(hazard.first->getLoc()),
                    getLine(hazard.second->getLoc())},
          .isInLaterTrip = hazard.isInLaterTrip,
          .barrierLines = owner.keepAll(ArrayRef(barriers)),
          .barrierCount = barriers.size()};
}

KernelStatus kernelCompilationFindHazards(KernelCompilation compilation,
                                          const char *kernel,
                                          const KernelHazard **out_hazards,
                                          size_t *out_count) {
  KERNEL_REQUIRE(compilation);
  KERNEL_REQUIRE(out_hazards);
  KERNEL_REQUIRE(out_count);
  return compilation->withKernel(kernel, [&](FuncOp original) {
    OwningOpRef<ModuleOp> module = runPassesOnCopy(original, "");
    if (!module)
      return refusal();
    FuncOp copy = getKernel(*module);
    widenBarriers(copy);
    auto hazards = HazardAnalysis(copy).findHazards();
    if (!hazards)
      return runError(
          "cannot list the hazards of '", copy.getName().str(), "': ",
          staysAsWritten(copy) ? "its barriers are not all known to be uniform"
                               : "it is too large");
    auto converted =
        llvm::map_to_vector(llvm::reverse(*hazards), [&](const Hazard &hazard) {
          return convert(hazard, *compilation);
        });
    *out_hazards = compilation->keepAll(ArrayRef(converted));
    *out_count = converted.size();
    return Status();
  });
}

//===----------------------------------------------------------------------===//
// IR
//===----------------------------------------------------------------------===//

static Status keepIR(OwningOpRef<ModuleOp> module, KernelCompilationImpl &owner,
                     const char *&text) {
  if (!module)
    return refusal();
  text = owner.keep(printIR(*module, owner.request.compile));
  return {};
}

KernelStatus kernelCompilationGetIR(KernelCompilation compilation,
                                    const char *kernel, KernelStage stage,
                                    const char **out_text) {
  KERNEL_REQUIRE(compilation);
  KERNEL_REQUIRE(out_text);
  if (stage == KERNEL_STAGE_CHECKED)
    return kernelCompilationRunPasses(compilation, kernel, "", out_text);
  DeviceStage wanted = stage == KERNEL_STAGE_OPTIMIZED ? DeviceStage::Kernel
                       : stage == KERNEL_STAGE_GPU     ? DeviceStage::GPU
                                                       : DeviceStage::SPIRV;
  return compilation->withKernels(kernel, [&](ArrayRef<FuncOp> kernels) {
    return keepIR(compileToStage(kernels, wanted, compilation->request.compile),
                  *compilation, *out_text);
  });
}

KernelStatus kernelCompilationRunPasses(KernelCompilation compilation,
                                        const char *kernel,
                                        const char *pipeline,
                                        const char **out_text) {
  KERNEL_REQUIRE(compilation);
  KERNEL_REQUIRE(pipeline);
  KERNEL_REQUIRE(out_text);
  return compilation->withKernels(
      kernel, [&](ArrayRef<FuncOp> kernels) -> Status {
        Request request;
        const char *words[] = {"--passes", pipeline, nullptr};
        KERNEL_TRY(takeFlags(request.getCompileFlags(), words));
        return keepIR(runPassesOnCopy(kernels, *request.compile.passes),
                      *compilation, *out_text);
      });
}

//===----------------------------------------------------------------------===//
// Tuning
//===----------------------------------------------------------------------===//

KernelStatus kernelCompilationTune(KernelCompilation compilation,
                                   const char *kernel, const char *const *flags,
                                   KernelTuning *out_tuning) {
  KERNEL_REQUIRE(compilation);
  KERNEL_REQUIRE(out_tuning);
  return compilation->withKernel(kernel, [&](FuncOp original) -> Status {
    Request request = compilation->request;
    KERNEL_TRY(takeFlags(
        selectFlags(request, {"--groups", "--arg", "--device", "--time-limit"}),
        flags));
    StringRef path = request.compile.tuningFile;
    KERNEL_TRY(request.checkTunable());
    KERNEL_TRY(checkTuningFile(path));
    std::string log;
    llvm::raw_string_ostream progress(log);
    std::optional<TunerResult> result;
    KERNEL_TRY(
        searchTunings(original, request.compile,
                      {request.launch, std::chrono::seconds(request.timeLimit)},
                      progress, result));
    if (!result)
      return refusal();
    if (std::error_code error =
            replaceFile(path, addTuning(path, result->best)))
      return runError("cannot write '", path.str(), "': ", error.message());
    const std::optional<TuningChoices> &choices = result->best.choices;
    *out_tuning = {choices ? compilation->keep(choices->print()) : nullptr,
                   result->milliseconds, result->formerMilliseconds,
                   compilation->keep(log)};
    return {};
  });
}
