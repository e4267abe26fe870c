//===- Judge.h - Hold the compiler against the interpreter ------*- C++ -*-===//

#ifndef KERNEL_TOOLS_KERNEL_FUZZ_JUDGE_H
#define KERNEL_TOOLS_KERNEL_FUZZ_JUDGE_H

#include "Sample.h"
#include "kernel-runtime/Runtime.h"
#include "kernel/Analysis/Races/Races.h"
#include "kernel/Driver/Options.h"

namespace kernelfuzz {

/// One way to compile and run a kernel, which must not change its results.
struct Trial {
  /// As `kernelc run` would be told.
  std::string flags;
  mlir::kernel::CompileOptions options;
  uint64_t order = 0;
  /// One sample in this many gets it. Neighbours in a list take turns.
  unsigned period = 1;
  /// If given, the kernel is first built to SPIR-V in this way, and read back.
  std::optional<mlir::kernel::CompileOptions> roundTrip = std::nullopt;
  /// It forces the passes that reshape, so every textbook kernel gets it.
  bool reshapes = false;
};

struct Fault {
  /// A kernel that has shrunk must not have slipped to another fault.
  bool isSame(const Fault &other) const {
    return claim == other.claim && cause == other.cause;
  }

  /// What was broken.
  std::string claim;
  /// The buffer that changed, the memory that raced, or the words of the error.
  std::string cause;
  std::string evidence;
  const Trial *trial = nullptr;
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
