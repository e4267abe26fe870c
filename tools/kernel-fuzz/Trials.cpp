//===- Trials.cpp - The ways in which a kernel is compiled and run --------===//
//
// A kernel gets only a share of the costly ones, since a new kernel finds more
// than one more trial of an old one.
//
//===----------------------------------------------------------------------===//

#include "Trials.h"
#include "llvm/Support/FormatVariadic.h"

using namespace kernelfuzz;

static Trial makeOrderTrial(unsigned period) {
  return {"-O0 --interpret --order 1",
          {.optimize = false, .interpret = true},
          /*order=*/1,
          period};
}

Trial kernelfuzz::makePipelineTrial(const std::string &pipeline,
                                    bool interprets) {
  return {"--passes='" + pipeline +
              (interprets ? "' --interpret --order 1" : "'"),
          {.interpret = interprets, .passes = pipeline},
          /*order=*/1};
}

/// The launches are too small for a cost model to choose any of these.
static void addChosenTrials(std::vector<Trial> &trials, bool interprets) {
  static const char *const choices[] = {
      "block=32,32,8 coarsen=2",
      "block=64,32,16 coarsen=4 keep=2",
      "block=64,64,32 coarsen=4,2 merge=2",
      "block=32,16,16 coarsen=8 keep=3",
      "block=32,32,64 coarsen=4,4",
      "block=0 coarsen=2,2 merge=2,2 unstage=0",
      "block=0 coarsen=4 merge=4 unstage=0",
      "block=128,64,4 coarsen=1,4"};
  for (const char *words : choices) {
    Trial trial = {llvm::formatv("--target nvidia --choose '{0}'{1}", words,
                                 interprets ? " --interpret --order 2" : ""),
                   {.interpret = interprets, .target = "nvidia"},
                   /*order=*/2,
                   /*period=*/std::size(choices)};
    trial.options.choices.parse(words);
    trial.reshapes = true;
    trials.push_back(std::move(trial));
  }
}

static void addTunedTrials(std::vector<Trial> &trials) {
  trials.push_back({"--target nvidia --merge 2 --interpret",
                    {.interpret = true, .target = "nvidia", .merge = {{2, 1}}},
                    /*order=*/0,
                    /*period=*/2});
  trials.push_back({"--target nvidia --merge 3,2 --interpret --order 1",
                    {.interpret = true, .target = "nvidia", .merge = {{3, 2}}},
                    /*order=*/1,
                    /*period=*/4});
  // The launches are small, so this compiles merged variants that never run.
  trials.push_back({"--target nvidia --interpret --order 3",
                    {.interpret = true, .target = "nvidia"},
                    /*order=*/3,
                    /*period=*/7});
}

static void addPassTrials(std::vector<Trial> &trials, unsigned subgroupSize) {
  auto add = [&](const std::string &pipeline) {
    trials.push_back(makePipelineTrial(pipeline, /*interprets=*/true));
    trials.back().period = 9;
  };
  for (const char *pass :
       {"simplify",         "raise-loops",   "use-ranges",    "remove-barriers",
        "weaken-barriers",  "move-barriers", "double-buffer", "drop-zeroing",
        "store-zeros",      "expand-checks", "spread-banks",  "reuse-loads",
        "flatten-branches", "widen-loads",   "keep-rows",     "hoist-loads",
        "read-ahead",       "unstage",       "split-structs", "group-trips"})
    add(std::string("kernel-") + pass);
  add("kernel-raise-loops,kernel-unroll-loops");
  add("kernel-unroll-loops,kernel-use-ranges,kernel-simplify,kernel-complete-"
      "stores");
  add("kernel-use-ranges,kernel-drop-zeroing,kernel-share-bytes");
  for (const char *pass :
       {"demote-barriers", "replace-trees", "forward-shared"})
    add(llvm::formatv("kernel-{0}{{subgroup-size={1}}", pass, subgroupSize));
}

static void addRoundTrips(std::vector<Trial> &trials, KernelDevice vulkan) {
  auto add = [&](bool optimizesFirst, bool interprets, unsigned period) {
    trials.push_back({llvm::formatv("{0} --emit=spirv, and then {1}{2}",
                                    optimizesFirst ? "-O2" : "-O0",
                                    optimizesFirst ? "-O0" : "-O2",
                                    interprets ? " --interpret" : ""),
                      {.optimize = !optimizesFirst,
                       .interpret = interprets,
                       .target = "portable"},
                      /*order=*/0,
                      period,
                      {{.optimize = optimizesFirst, .target = "portable"}}});
  };
  for (bool optimizesFirst : {false, true})
    add(optimizesFirst, /*interprets=*/true, /*period=*/4);
  if (vulkan)
    add(/*optimizesFirst=*/false, /*interprets=*/false, /*period=*/2);
}

static void addDeviceTrials(std::vector<Trial> &trials, KernelDevice vulkan) {
  trials.push_back(
      {"-O0 --target portable", {.optimize = false, .target = "portable"}});
  trials.push_back({"-O2 --target portable", {.target = "portable"}});
  // Any other device would fall back on the portable variant for many kernels.
  if (kernelDeviceGetProperties(vulkan)->subgroupSize != 32)
    return;
  trials.push_back(
      {"--target nvidia --merge 3,2", {.target = "nvidia", .merge = {{3, 2}}}});
  addChosenTrials(trials, /*interprets=*/false);
}

std::vector<Trial> kernelfuzz::makeOwnTrials(unsigned subgroupSize,
                                             KernelDevice vulkan) {
  std::vector<Trial> trials = {
      makeOrderTrial(/*period=*/8),
      {"-O2 --interpret", {.interpret = true}, /*order=*/0, /*period=*/2},
      {"-O2 --interpret --order 2", {.interpret = true}, 2, /*period=*/2}};
  // The profile assumes its own subgroup size.
  if (subgroupSize == 32) {
    addTunedTrials(trials);
    addChosenTrials(trials, /*interprets=*/true);
  }
  addPassTrials(trials, subgroupSize);
  addRoundTrips(trials, vulkan);
  if (vulkan)
    addDeviceTrials(trials, vulkan);
  return trials;
}

std::vector<Trial> kernelfuzz::getTrialsToShrink(const Fault &fault) {
  if (!fault.trial)
    return {};
  // A smaller kernel whose output depends on the order shows no fault at all.
  std::vector<Trial> trials = {makeOrderTrial(/*period=*/1), *fault.trial};
  trials.back().period = 1;
  return trials;
}
