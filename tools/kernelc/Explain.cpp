//===- Explain.cpp - kernelc explain --------------------------------------===//

#include "Verbs.h"
#include "kernel/Driver/Explanation.h"

using namespace kernelc;
using namespace mlir::kernel;

static void addToSurvey(const CommandLine &line,
                        llvm::ArrayRef<Explanation> explanations,
                        Survey &survey) {
  llvm::raw_string_ostream text(survey.text);
  printText(explanations, text);
  survey.add(toJSON(explanations), line.file);
  for (const Explanation &explanation : explanations) {
    auto barriers = llvm::make_filter_range(
        explanation.barriers,
        [](const BarrierStory &story) { return !story.isFence; });
    survey.totals["barriers"] += llvm::range_size(barriers);
    for (StringRef fate : {"kept", "weakened", "moved", "removed"})
      survey.totals[fate] +=
          llvm::count_if(barriers, [&](const BarrierStory &story) {
            return story.fate == fate;
          });
  }
}

int kernelc::explain(const CommandLine &line, Compilation &compilation,
                     Survey *survey) {
  Explainer explainer(compilation.getContext());
  if (mlir::failed(compilation.check()))
    return refused;
  llvm::SmallVector<FuncOp> kernels;
  if (Status status = selectKernels(line, compilation, kernels);
      status.failed())
    return report(std::move(status));
  std::vector<Explanation> explanations;
  for (FuncOp kernel : kernels) {
    mlir::FailureOr<Explanation> explanation =
        explainer.explain(kernel, line.compile);
    if (mlir::failed(explanation))
      return refused;
    explanations.push_back(std::move(*explanation));
  }
  // A launch's facts are for the verdicts alone, so they come last.
  if (line.format != "text") {
    if (Status status = applyLaunchFacts(line, compilation); status.failed())
      return report(std::move(status));
    for (auto [kernel, explanation] : llvm::zip_equal(kernels, explanations))
      explanation.verdict = judge(line, kernel);
  }
  if (survey) {
    addToSurvey(line, explanations, *survey);
    return 0;
  }
  std::string text = render(explanations, line.format,
                            *compilation.getSource().getMemoryBuffer(1));
  return report(writeOutput(line.output.empty() ? "-" : line.output, text));
}
