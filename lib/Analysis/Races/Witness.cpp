//===- Witness.cpp - Find a run that races --------------------------------===//

#include "kernel/Analysis/Races/Witness.h"
#include "Choices.h"
#include "Replay.h"
#include "WitnessSearch.h"
#include "kernel/Dialect/Kernel/IR/Subgroups.h"

using namespace mlir;
using namespace mlir::kernel;

static SmallVector<Value> getWrittenRoots(FuncOp kernel) {
  llvm::SetVector<Value, SmallVector<Value>> roots;
  kernel.walk([&](AccessOpInterface access) {
    if (access.writes() && access.getSpace() != Space::Private)
      roots.insert(access.getRoot());
  });
  return roots.takeVector();
}

/// Runs only the workgroups that every launch has.
static std::optional<Witness> findCertain(FuncOp kernel, Replay &replay,
                                          const Choices &choices,
                                          const Inputs &inputs) {
  // Every compile pays for this, if the proof leaves a doubt.
  constexpr int64_t stepsEach = 1'500'000, steps = 4 * stepsEach;
  Replay::Request request = {inputs, chooseWorkgroups(inputs.workgroupCount),
                             stepsEach, steps, /*onlyCertain=*/true};
  llvm::erase_if(request.workgroups, [&](const WorkgroupId &id) {
    return !isInEveryLaunch(id, inputs.launch);
  });
  Replay::Outcome outcome = replay.run(request);
  if (!outcome.witness &&
      succeeded(choices.lengthen(request.inputs, outcome.neededLengths,
                                 getWrittenRoots(kernel))))
    outcome = replay.run(request);
  return outcome.witness && outcome.witness->isCertain ? outcome.witness
                                                       : std::nullopt;
}

/// It must happen for each subgroup size that the preconditions allow.
static std::optional<Witness> findCertain(FuncOp kernel, LaunchAttr launch) {
  SmallVector<std::optional<unsigned>> sizes = {std::nullopt};
  if (usesSubgroups(kernel))
    sizes.assign(std::begin(subgroupSizes), std::end(subgroupSizes));
  Replay replay(kernel);
  std::optional<Witness> shown;
  for (std::optional<unsigned> size : sizes) {
    Choices choices(kernel, launch, size);
    Inputs inputs = choices.getPlain();
    if (failed(choices.satisfyPreconditions(inputs)))
      continue;
    std::optional<Witness> witness =
        findCertain(kernel, replay, choices, inputs);
    if (!witness)
      return std::nullopt;
    if (!shown || size == Inputs::usualSubgroupSize)
      shown = std::move(witness);
  }
  return shown;
}

std::optional<Witness> kernel::findWitness(FuncOp kernel, LaunchAttr launch,
                                           bool onlyCertain) {
  if (onlyCertain)
    return Replay::canRun(kernel) ? findCertain(kernel, launch) : std::nullopt;
  Witnesses witnesses = findWitnesses(kernel, launch, std::nullopt,
                                      getWrittenRoots(kernel), nullptr);
  if (witnesses.empty())
    return std::nullopt;
  return witnesses.front().second;
}
