//===- Trials.h - The ways in which a kernel is compiled and run *- C++ -*-===//

#ifndef KERNEL_TOOLS_KERNEL_FUZZ_TRIALS_H
#define KERNEL_TOOLS_KERNEL_FUZZ_TRIALS_H

#include "Judge.h"

namespace kernelfuzz {

Trial makePipelineTrial(const std::string &pipeline, bool interprets);

/// Those of the compiler's own pipelines and passes. `vulkan` may be null.
std::vector<Trial> makeOwnTrials(unsigned subgroupSize, KernelDevice vulkan);

/// The few that tell whether a smaller kernel still shows `fault`.
std::vector<Trial> getTrialsToShrink(const Fault &fault);

} // namespace kernelfuzz

#endif // KERNEL_TOOLS_KERNEL_FUZZ_TRIALS_H
