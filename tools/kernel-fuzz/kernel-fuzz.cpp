//===- kernel-fuzz.cpp - Test the compiler on random kernels --------------===//

#include "Judge.h"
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
static cl::opt<unsigned> maxFaults("max-faults",
                                   cl::desc("Stop after this many faults"),
                                   cl::init(1), cl::cat(category));

static cl::opt<Language> language(
    "language", cl::desc("What the kernels are written in"),
    cl::values(clEnumValN(Language::Clsl, "clsl",
                          "hazards, idioms and arithmetic; the default"),
               clEnumValN(Language::Miri, "miri",
                          "arithmetic and control flow")),
    cl::cat(category));

constexpr int wrongUsage = 2;

static Sample generate(uint64_t seed) {
  return language == Language::Miri ? generateMiri(seed) : generateClsl(seed);
}

static Trial makePipelineTrial(const std::string &pipeline, bool interprets) {
  return {"--passes='" + pipeline +
              (interprets ? "' --interpret --order 1" : "'"),
          {.interpret = interprets, .passes = pipeline},
          /*order=*/1};
}

static std::vector<Trial> makeOwnTrials(KernelDevice vulkan) {
  std::vector<Trial> trials = {
      {"-O0 --interpret --order 1", {.optimize = false, .interpret = true}, 1},
      {"-O2 --interpret", {.interpret = true}},
      {"-O2 --interpret --order 2", {.interpret = true}, 2}};
  // The profile assumes its own subgroup size.
  if (subgroupSize == 32) {
    trials.push_back({"--target nvidia --interpret --order 3",
                      {.interpret = true, .target = "nvidia"},
                      3});
    trials.push_back(
        {"--target nvidia --merge 2 --interpret",
         {.interpret = true, .target = "nvidia", .merge = {{2, 1}}}});
    trials.push_back(
        {"--target nvidia --merge 3,2 --interpret",
         {.interpret = true, .target = "nvidia", .merge = {{3, 2}}}});
  }
  for (const char *pass :
       {"simplify", "raise-loops", "use-ranges", "remove-barriers",
        "weaken-barriers", "move-barriers", "double-buffer", "drop-zeroing",
        "store-zeros", "expand-checks", "spread-banks", "reuse-loads",
        "flatten-branches", "widen-loads"})
    trials.push_back(makePipelineTrial(std::string("kernel-") + pass, true));
  trials.push_back(
      makePipelineTrial("kernel-raise-loops,kernel-unroll-loops", true));
  for (const char *pass :
       {"demote-barriers", "replace-trees", "forward-shared"})
    trials.push_back(
        makePipelineTrial(llvm::formatv("kernel-{0}{{subgroup-size={1}}", pass,
                                        subgroupSize.getValue()),
                          true));
  if (vulkan) {
    trials.push_back(
        {"-O0 --target portable", {.optimize = false, .target = "portable"}});
    trials.push_back({"-O2 --target portable", {.target = "portable"}});
  }
  // Any other device would fall back on the portable variant for many kernels.
  if (vulkan && kernelDeviceGetProperties(vulkan)->subgroupSize == 32)
    trials.push_back({"--target nvidia --merge 3,2",
                      {.target = "nvidia", .merge = {{3, 2}}}});
  return trials;
}

static mlir::LogicalResult addTrials(Judge &judge) {
  if (pipelines.empty())
    judge.trials = makeOwnTrials(judge.vulkan);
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
  llvm::errs() << "seed " << sample.seed << ": " << fault.claim << '\n';
  llvm::erase_if(judge.trials, [&](const Trial &trial) {
    return !llvm::StringRef(fault.claim).contains(trial.flags);
  });
  shrink(sample, [&](const Sample &smaller) {
    std::optional<Fault> found = judge.judge(smaller).fault;
    bool isSame = found && found->claim == fault.claim;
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
  if (printsOnly) {
    for (uint64_t index : llvm::seq(count.getValue()))
      llvm::outs() << generate(firstSeed + index).getSource();
    return 0;
  }

  registerPasses();
  registerSabotage();
  Judge judge = {.subgroupSize = subgroupSize};
  if (deviceName != "none")
    if (int status = kernelStatusReport(
            kernelDeviceCreate(deviceName.c_str(), &judge.vulkan)))
      return status;
  int status = mlir::succeeded(addTrials(judge)) ? fuzz(judge) : wrongUsage;
  kernelDeviceDestroy(judge.vulkan);
  return status;
}
