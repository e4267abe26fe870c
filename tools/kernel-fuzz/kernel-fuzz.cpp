//===- kernel-fuzz.cpp - Test the compiler on random kernels --------------===//

#include "Proofs/Audit.h"
#include "Trials.h"
#include "kernel/Driver/Pipelines.h"
#include "kernel/Driver/Registration.h"
#include "kernel/Interpreter/Interpreter.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/PrettyStackTrace.h"

using namespace kernelfuzz;
using namespace mlir::kernel;
namespace cl = llvm::cl;

static cl::OptionCategory category("kernel-fuzz options");
static cl::opt<uint64_t> firstSeed("seed", cl::desc("The first kernel's seed"),
                                   cl::init(1), cl::cat(category));
static cl::opt<uint64_t> count("count", cl::desc("How many kernels to try"),
                               cl::init(100), cl::cat(category));
static cl::list<std::string> pipelines(
    "passes",
    cl::desc("Try this pipeline, and not the compiler's own; may repeat"),
    cl::cat(category));
static cl::opt<std::string> deviceName(
    "device",
    cl::desc("The Vulkan device, or 'none' to use only the interpreter"),
    cl::cat(category));
static cl::opt<unsigned>
    subgroupSize("subgroup-size", cl::desc("The interpreter's subgroup size"),
                 cl::init(32), cl::cat(category));
static cl::opt<bool> printsOnly("print",
                                cl::desc("Print the kernels, and run nothing"),
                                cl::cat(category));
static cl::opt<bool> triesEverything(
    "every-trial",
    cl::desc("Give each kernel every trial, and not a share of them"),
    cl::cat(category));
static cl::opt<unsigned> maxFaults("max-faults",
                                   cl::desc("Stop after this many faults"),
                                   cl::init(1), cl::cat(category));

static cl::opt<bool> triesProofs(
    "proofs",
    cl::desc("Try kernels that are hard to prove, each in many launches"),
    cl::cat(category));
static cl::opt<bool> isCredulous(
    "credulous",
    cl::desc("With --proofs, call every kernel race-free, to show that a false "
             "proof is caught"),
    cl::cat(category));

static cl::list<Language> languages(
    "language", cl::CommaSeparated,
    cl::desc("What the kernels are written in; several take turns by seed"),
    cl::values(
        clEnumValN(Language::Clsl, "clsl",
                   "hazards, idioms and arithmetic; the default"),
        clEnumValN(Language::Miri, "miri",
                   "arithmetic, control flow and launches"),
        clEnumValN(Language::IR, "mlir",
                   "loops and arithmetic that no front end emits"),
        clEnumValN(Language::Textbook, "textbook",
                   "whole algorithms in clsl, for the passes that reshape")),
    cl::cat(category));

constexpr int wrongUsage = 2;

static Sample generate(uint64_t seed) {
  Language language =
      languages.empty() ? Language::Clsl : languages[seed % languages.size()];
  return language == Language::Miri       ? generateMiri(seed)
         : language == Language::IR       ? generateIR(seed)
         : language == Language::Textbook ? generateTextbook(seed)
                                          : generateClsl(seed);
}

static mlir::LogicalResult addTrials(Judge &judge) {
  if (pipelines.empty())
    judge.trials = makeOwnTrials(subgroupSize, judge.vulkan);
  if (triesEverything)
    for (Trial &trial : judge.trials)
      trial.period = 1;
  for (const std::string &pipeline : pipelines) {
    mlir::OpPassManager manager("builtin.module",
                                mlir::OpPassManager::Nesting::Implicit);
    if (mlir::failed(addPassesFromText(pipeline, manager)))
      return mlir::failure();
    judge.trials.push_back(makePipelineTrial(pipeline, true));
    if (judge.vulkan)
      judge.trials.push_back(makePipelineTrial(pipeline, false));
  }
  return mlir::success();
}

static void reportFault(Judge judge, Sample sample, Fault fault) {
  llvm::errs() << "seed " << sample.seed << ": " << fault.claim
               << (fault.cause.empty() ? "" : ": ") << fault.cause << '\n';
  judge.trials = getTrialsToShrink(fault);
  shrink(sample, [&](const Sample &smaller) {
    std::optional<Fault> found = judge.judge(smaller).fault;
    bool isSame = found && found->isSame(fault);
    if (isSame)
      fault = *found;
    return isSame;
  });
  llvm::outs() << sample.getSource();
  llvm::outs().flush();
  llvm::errs() << fault.evidence << '\n';
}

static int fuzz(const Judge &judge) {
  uint64_t tried = 0, faults = 0, racy = 0, fixed = 0;
  std::array<uint64_t, 3> verdicts = {};
  for (; tried < count && faults < maxFaults; ++tried) {
    Sample sample = generate(firstSeed + tried);
    llvm::PrettyStackTraceFormat trace(
        "trying the kernel of --seed %llu",
        static_cast<unsigned long long>(sample.seed));
    Judgement judgement = judge.judge(sample);
    racy += judgement.races;
    fixed += judgement.isFixed;
    ++verdicts[llvm::to_underlying(judgement.verdict)];
    if (judgement.fault) {
      ++faults;
      reportFault(judge, sample, *judgement.fault);
    }
  }
  llvm::errs() << llvm::formatv(
      "{0} kernels: {1} ran without a race, {2} raced, of which --fix-barriers "
      "mended {3}\n"
      "verdicts: {4} race-free, {5} unknown, {6} race\nfaults: {7}\n",
      tried, tried - racy, racy, fixed, verdicts[0], verdicts[1], verdicts[2],
      faults);
  return faults != 0;
}

static void reportFault(Puzzle puzzle, const AuditOptions &options,
                        Audit found) {
  llvm::errs() << "seed " << puzzle.seed << ": " << found.fault->claim << '\n';
  shrink(puzzle, options, found);
  llvm::outs() << ";; kernelc run FILE " << found.launch.getFlags(puzzle)
               << '\n'
               << puzzle.getSource();
  llvm::outs().flush();
  llvm::errs() << found.fault->evidence << '\n';
}

static int fuzzProofs(const AuditOptions &options) {
  uint64_t tried = 0, faults = 0, runs = 0;
  std::array<uint64_t, 3> verdicts = {}, racy = {};
  for (; tried < count && faults < maxFaults; ++tried) {
    Puzzle puzzle = generatePuzzle(firstSeed + tried);
    llvm::PrettyStackTraceFormat trace(
        "trying the kernel of --proofs --seed %llu",
        static_cast<unsigned long long>(puzzle.seed));
    Audit found = audit(puzzle, options);
    runs += found.runs;
    ++verdicts[llvm::to_underlying(found.verdict)];
    racy[llvm::to_underlying(found.verdict)] += found.races;
    if (found.fault) {
      ++faults;
      reportFault(puzzle, options, found);
    }
  }
  llvm::errs() << llvm::formatv(
      "{0} kernels in {1} launches: {2} raced, of which {3} are unknown\n"
      "verdicts: {4} race-free, {5} unknown, {6} race\nfaults: {7}\n",
      tried, runs, llvm::sum_of(racy), racy[1], verdicts[0], verdicts[1],
      verdicts[2], faults);
  return faults != 0;
}

int main(int argc, char **argv) {
  llvm::InitLLVM init(argc, argv);
  cl::HideUnrelatedOptions(category);
  cl::SetVersionPrinter([](llvm::raw_ostream &stream) {
    stream << "kernel-fuzz " KERNEL_VERSION "\n";
  });
  if (!cl::ParseCommandLineOptions(argc, argv,
                                   "Runs random kernels through the compiler, "
                                   "and shrinks one that goes wrong.\n",
                                   &llvm::errs()))
    return wrongUsage;
  if (subgroupSize < 1 || subgroupSize > InterpreterOptions::maxSubgroupSize) {
    llvm::errs() << "error: --subgroup-size is from 1 to "
                 << InterpreterOptions::maxSubgroupSize << '\n';
    return wrongUsage;
  }
  if (triesProofs ? !languages.empty() || pipelines.size() > 1 : isCredulous) {
    llvm::errs() << "error: --credulous needs --proofs, which takes no "
                    "--language and at most one --passes\n";
    return wrongUsage;
  }
  if (printsOnly) {
    for (uint64_t index : llvm::seq(count.getValue()))
      llvm::outs() << (triesProofs
                           ? generatePuzzle(firstSeed + index).getSource()
                           : generate(firstSeed + index).getSource());
    return 0;
  }

  registerPasses();
  registerSabotage();
  Judge judge = {.subgroupSize = subgroupSize};
  if (triesProofs) {
    AuditOptions options = {.isCredulous = isCredulous};
    if (!pipelines.empty())
      options.passes = pipelines.front();
    return mlir::succeeded(addTrials(judge)) ? fuzzProofs(options) : wrongUsage;
  }
  if (deviceName != "none")
    if (int status = kernelStatusReport(
            kernelDeviceCreate(deviceName.c_str(), &judge.vulkan)))
      return status;
  int status = mlir::succeeded(addTrials(judge)) ? fuzz(judge) : wrongUsage;
  kernelDeviceDestroy(judge.vulkan);
  return status;
}
