//===- Judge.h - Hold the compiler against the interpreter ------*- C++ -*-===//

#ifndef KERNEL_TOOLS_KERNEL_FUZZ_JUDGE_H
#define KERNEL_TOOLS_KERNEL_FUZZ_JUDGE_H

#include "Sample.h"
#include "kernel-runtime/Runtime.h"
#include "kernel/Analysis/Races.h"
#include "kernel/Driver/Options.h"

namespace kernelfuzz {

/// One way to compile and run a kernel, which must not change its results.
struct Trial {
  /// As `kernelc run` would be told.
  std::string flags;
  mlir::kernel::CompileOptions options;
  uint64_t order = 0;
};

struct Fault {
  /// What was broken, in words that stay the same as the kernel shrinks.
  std::string claim;
  std::string evidence;
};

struct Judgement {
  std::optional<Fault> fault;
  bool races = false;
  bool isFixed = false;
  mlir::kernel::Verdict::Kind verdict = mlir::kernel::Verdict::Kind::Unknown;
};

struct Judge {
  /// Stops at the first fault.
  Judgement judge(const Sample &sample) const;

  std::vector<Trial> trials;
  uint32_t subgroupSize = 32;
  /// For the trials that do not interpret.
  KernelDevice vulkan = nullptr;
};

/// Adds the pass `sabotage`, which the judge must find fault with.
void registerSabotage();

} // namespace kernelfuzz

#endif // KERNEL_TOOLS_KERNEL_FUZZ_JUDGE_H
