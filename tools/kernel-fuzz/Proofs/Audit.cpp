//===- Audit.cpp - Hold a puzzle's verdicts against runs ------------------===//

#include "Audit.h"

#include "../Hearing.h"
#include "Runner.h"
#include "kernel/Dialect/Kernel/IR/Preconditions.h"
#include "kernel/Dialect/Kernel/IR/Subgroups.h"
#include "kernel/Driver/Bundle.h"
#include "kernel/Driver/Compilation.h"
#include "kernel/Driver/Languages.h"

using namespace kernelfuzz;
using namespace mlir;
using namespace mlir::kernel;

constexpr StringLiteral fileName = "puzzle.lisp";

namespace {
class Auditor {
public:
  Auditor(const Puzzle &puzzle, const AuditOptions &options)
      : puzzle(puzzle), options(options),
        compilation(
            llvm::MemoryBuffer::getMemBufferCopy(puzzle.getSource(), fileName),
            {}, stream) {}

  Audit run(const std::optional<PuzzleLaunch> &only);

private:
  struct Run {
    PuzzleLaunch launch;
    Outcome outcome;
  };

  // Each fails on a fault.
  LogicalResult blame(std::string claim, const PuzzleLaunch &launch = {},
                      std::string evidence = "");
  LogicalResult compile();
  LogicalResult checkVerdict();
  LogicalResult runAsWritten(ArrayRef<PuzzleLaunch> launches);
  LogicalResult checkVerdictOfLaunch(const Run &run);
  LogicalResult checkOptimized();

  bool isProven() const { return result.verdict == Verdict::Kind::RaceFree; }
  std::vector<PuzzleLaunch> getLaunches();

  const Puzzle &puzzle;
  const AuditOptions &options;
  std::string diagnostics;
  llvm::raw_string_ostream stream{diagnostics};
  Compilation compilation;
  FuncOp kernel;
  /// At -O0.
  std::string written;
  /// Those that ended or raced. Only the last may have raced.
  std::vector<Run> runs;
  Audit result;
};
} // namespace

LogicalResult Auditor::blame(std::string claim, const PuzzleLaunch &launch,
                             std::string evidence) {
  result.fault = {std::move(claim), "", diagnostics + evidence};
  result.launch = launch;
  return failure();
}

LogicalResult Auditor::compile() {
  if (failed(compilation.import(*findLanguage(fileName))) ||
      failed(compilation.check(/*warnsOfRaces=*/false)))
    return blame("the kernel is refused");
  kernel = compilation.getKernels().front();
  FailureOr<std::string> bundle =
      compileBundle(kernel, {.optimize = false, .interpret = true});
  if (failed(bundle))
    return blame("-O0 does not compile");
  written = std::move(*bundle);
  return success();
}

LogicalResult Auditor::checkVerdict() {
  Verdict verdict = options.isCredulous ? Verdict() : judgeRaces(kernel);
  result.verdict = verdict.kind;
  if (!verdict.witness)
    return success();
  const Inputs &inputs = verdict.witness->inputs;
  InterpreterFindings findings;
  KernelDevice interpreter = createInterpreter(
      compilation.getContext(),
      {.subgroupSize = inputs.subgroupSize, .stepLimit = 3'000'000}, findings);
  Outcome outcome = {
      launchWitness(kernel, *verdict.witness, interpreter, written)};
  kernelDeviceDestroy(interpreter);
  if (outcome.races() || outcome.isCutShort())
    return success();
  return blame("the verdict is race, but its witness does not race", {},
               getFlags(kernel, inputs) + "\n" + outcome.status.message());
}

LogicalResult Auditor::runAsWritten(ArrayRef<PuzzleLaunch> launches) {
  Runner runner(compilation.getContext(), written);
  for (const PuzzleLaunch &launch : launches) {
    diagnostics.clear();
    Outcome outcome = runner.run(launch);
    ++result.runs;
    if (outcome.isCutShort())
      continue;
    result.races = outcome.races();
    if (result.races && isProven())
      return blame("the verdict is race-free, but the kernel races", launch);
    if (outcome.status.failed() && !result.races)
      return blame("-O0 --interpret fails", launch, outcome.status.message());
    runs.push_back({launch, std::move(outcome)});
    if (result.races)
      break;
  }
  return success();
}

static LaunchAttr describe(FuncOp kernel, const PuzzleLaunch &launch) {
  Builder builder(kernel);
  NamedAttrList values;
  auto add = [&](StringRef name, uint32_t bits) {
    values.set(name, builder.getI32IntegerAttr(static_cast<int32_t>(bits)));
  };
  for (auto [name, bits] : llvm::zip_equal(Puzzle::uniforms, launch.uniforms))
    add(name, bits);
  add("out", launch.length);
  return LaunchAttr::get(kernel.getContext(),
                         llvm::to_vector_of<int64_t>(launch.groups),
                         values.getDictionary(kernel.getContext()));
}

LogicalResult Auditor::checkVerdictOfLaunch(const Run &run) {
  kernel.setLaunchesAttr(
      Builder(kernel).getArrayAttr(describe(kernel, run.launch)));
  bool provesLaunch = judgeRaces(kernel).kind == Verdict::Kind::RaceFree;
  kernel.removeLaunchesAttr();
  if (provesLaunch && run.outcome.races())
    return blame("the verdict of a launch is race-free, but it races",
                 run.launch);
  if (!provesLaunch && isProven() && !options.isCredulous)
    return blame("the verdict is race-free, but not that of one launch",
                 run.launch);
  return success();
}

LogicalResult Auditor::checkOptimized() {
  std::string flags =
      options.passes ? "--passes='" + *options.passes + "'" : "-O2";
  FailureOr<std::string> bundle =
      compileBundle(kernel, {.interpret = true, .passes = options.passes});
  if (failed(bundle))
    return blame(flags + " does not compile");
  Runner runner(compilation.getContext(), *bundle);
  for (const auto &[launch, expected] : runs) {
    if (expected.races())
      continue;
    diagnostics.clear();
    Outcome outcome = runner.run(launch);
    if (outcome.breaksPromise)
      return blame(flags + " marks an access in_bounds that is out of range",
                   launch);
    // In another order, it might have raced as it is written.
    if (outcome.isCutShort() || (puzzle.dependsOnOrder && !isProven()))
      continue;
    if (outcome.status.failed())
      return blame(flags + (outcome.races() ? " makes a race" : " fails"),
                   launch, outcome.status.message());
    if (!puzzle.dependsOnOrder && outcome.output != expected.output)
      return blame(flags + " changes the output", launch);
  }
  return success();
}

/// A size that nothing can tell would only cost one more interpreter.
std::vector<PuzzleLaunch> Auditor::getLaunches() {
  std::vector<PuzzleLaunch> launches = chooseLaunches(puzzle, kernel);
  ClaimAttr size = ClaimBuilder(kernel.getContext()).getSubgroupSize();
  bool tellsSize = usesSubgroups(kernel) ||
                   llvm::any_of(getPreconditions(kernel), [&](ClaimAttr test) {
                     return llvm::is_contained(getLeaves(test), size);
                   });
  if (!tellsSize)
    for (PuzzleLaunch &launch : launches)
      launch.subgroupSize = PuzzleLaunch().subgroupSize;
  return launches;
}

Audit Auditor::run(const std::optional<PuzzleLaunch> &only) {
  // Puzzles stray out of range on purpose, and many loops never end.
  ScopedDiagnosticHandler quiet(
      compilation.getContext(), [](Diagnostic &diagnostic) {
        return success(diagnostic.getSeverity() != DiagnosticSeverity::Error);
      });
  if (succeeded(compile()) && succeeded(checkVerdict()) &&
      succeeded(runAsWritten(only ? std::vector{*only} : getLaunches())) &&
      !runs.empty() && succeeded(checkVerdictOfLaunch(runs.back())))
    (void)checkOptimized();
  return result;
}

Audit kernelfuzz::audit(const Puzzle &puzzle, const AuditOptions &options,
                        const std::optional<PuzzleLaunch> &only) {
  return Auditor(puzzle, options).run(only);
}

void kernelfuzz::shrink(Puzzle &puzzle, const AuditOptions &options,
                        Audit &found) {
  auto stillFails = [&] {
    Audit smaller = audit(puzzle, options, found.launch);
    bool isSame = smaller.fault && smaller.fault->isSame(*found.fault);
    if (isSame)
      found.fault = smaller.fault;
    return isSame;
  };
  shrink(puzzle.body, stillFails);
  shrink(puzzle.preconditions, stillFails);
}
