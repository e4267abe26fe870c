//===- Tune.cpp - kernelc tune --------------------------------------------===//

#include "Verbs.h"
#include "kernel/Driver/Tuner.h"
#include "llvm/Support/FormatVariadic.h"

using namespace kernelc;
using namespace mlir::kernel;

static Status selectKernel(const CommandLine &line, Compilation &compilation,
                           FuncOp &kernel) {
  llvm::SmallVector<FuncOp> kernels;
  KERNEL_TRY(selectKernels(line, compilation, kernels));
  if (kernels.size() != 1)
    return usageError("'", line.file, "' has ",
                      kernels.empty()
                          ? "no kernel to tune"
                          : "several kernels; name one with --kernel");
  kernel = kernels[0];
  return {};
}

static void printResult(const TunerResult &result, StringRef path) {
  std::string form =
      result.best.choices ? result.best.choices->print() : "portable";
  llvm::outs() << llvm::formatv(
      "{0}: {1:f4} ms ({2}), against {3:f4} ms untuned; kept in {4}\n",
      result.best.kernel, result.milliseconds,
      form.empty() ? "as the cost models choose" : form,
      result.formerMilliseconds, path);
}

int kernelc::tune(const CommandLine &line, Compilation &compilation) {
  if (mlir::failed(compilation.check()))
    return refused;
  const CompileOptions &options = line.compile;
  FuncOp kernel;
  std::optional<TunerResult> result;
  auto search = [&]() -> Status {
    KERNEL_TRY(selectKernel(line, compilation, kernel));
    KERNEL_TRY(checkTuningFile(options.tuningFile));
    hintAtLaunch(line, compilation);
    KERNEL_TRY(searchTunings(
        kernel, options, {line.launch, std::chrono::seconds(line.timeLimit)},
        llvm::errs(), result));
    return result ? writeOutput(options.tuningFile,
                                addTuning(options.tuningFile, result->best))
                  : Status();
  };
  if (Status status = search(); status.failed())
    return report(std::move(status));
  if (!result)
    return refused;
  printResult(*result, options.tuningFile);
  return 0;
}
