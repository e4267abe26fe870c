//===- Check.cpp - kernelc check ------------------------------------------===//

#include "Verbs.h"

using namespace kernelc;
using namespace mlir::kernel;
namespace runtime = ::kernel::runtime;

Status kernelc::applyLaunchFacts(const CommandLine &line,
                                 Compilation &compilation) {
  llvm::SmallVector<FuncOp> kernels;
  KERNEL_TRY(selectKernels(line, compilation, kernels));
  for (FuncOp kernel : kernels)
    KERNEL_TRY(describeLaunch(line, kernel));
  return {};
}

void kernelc::hintAtLaunch(CommandLine line, Compilation &compilation) {
  llvm::erase_if(line.launch.arguments, [](const runtime::NamedText &argument) {
    return argument.text.starts_with('@');
  });
  // The launch itself says what is wrong with it.
  (void)applyLaunchFacts(line, compilation);
}

static int printVerdicts(const CommandLine &line,
                         llvm::ArrayRef<FuncOp> kernels, Survey *survey) {
  std::vector<VerdictStory> stories;
  bool hasWarned = false, isProven = true;
  for (FuncOp kernel : kernels) {
    const VerdictStory &story = stories.emplace_back(judge(line, kernel));
    if (survey)
      survey->add(story);
    if (line.format == "text") {
      llvm::outs() << (survey ? line.file + ":" : "") << story.kernel << ": "
                   << getName(story.kind) << '\n';
      llvm::outs().flush();
    }
    emitDiagnostics(story);
    hasWarned |= warnOfBrokenPrecondition(line, kernel) ||
                 story.kind == Verdict::Kind::Race;
    if (story.kind == Verdict::Kind::RaceFree || line.required.empty())
      continue;
    isProven = false;
    mlir::emitError(kernel.getLoc())
        << "'" << story.kernel
        << "' is not proven race-free, as --require asks";
  }
  if (survey)
    survey->add(toJSON(stories, line.file), line.file);
  else if (line.format == "json")
    printJSON(stories, line.file, llvm::outs());
  return !isProven || (hasWarned && line.compile.warningsAreErrors) ? refused
                                                                    : 0;
}

int kernelc::check(const CommandLine &line, Compilation &compilation,
                   Survey *survey) {
  if (mlir::failed(compilation.check(/*warnsOfRaces=*/!line.races)))
    return refused;
  llvm::SmallVector<FuncOp> kernels;
  if (Status status = selectKernels(line, compilation, kernels);
      status.failed() || !line.races)
    return report(std::move(status));
  if (Status status = applyLaunchFacts(line, compilation); status.failed())
    return report(std::move(status));
  return printVerdicts(line, kernels, survey);
}
