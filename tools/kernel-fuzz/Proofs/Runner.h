//===- Runner.h - Run one bundle in many launches ---------------*- C++ -*-===//

#ifndef KERNEL_TOOLS_KERNEL_FUZZ_PROOFS_RUNNER_H
#define KERNEL_TOOLS_KERNEL_FUZZ_PROOFS_RUNNER_H

#include "Puzzle.h"
#include "kernel-runtime/Status.h"
#include "kernel/Interpreter/Interpreter.h"

#include <map>

namespace kernelfuzz {

struct Outcome {
  bool races() const { return status.code() == KERNEL_STATUS_RACE; }
  /// Whether it took more steps or memory than a run is given.
  bool isCutShort() const;

  kernel::runtime::Status status;
  /// Whether an access that is marked `in_bounds` was out of range.
  bool breaksPromise = false;
  /// The start of `out`, if the run ended well.
  std::vector<uint32_t> output;
};

class Runner {
public:
  /// `bundle` is a puzzle's, for the interpreter.
  Runner(mlir::MLIRContext *context, std::string bundle)
      : context(context), bundle(std::move(bundle)) {}
  Runner(const Runner &) = delete;
  ~Runner();

  Outcome run(const PuzzleLaunch &launch);

private:
  /// Loading takes longer than most runs, so each subgroup size keeps its own.
  struct Loaded {
    KernelDevice device = nullptr;
    KernelFunction function = nullptr;
  };
  kernel::runtime::Status load(uint32_t subgroupSize, Loaded &loaded);
  kernel::runtime::Status launch(const PuzzleLaunch &launch,
                                 std::vector<uint32_t> &output);

  mlir::MLIRContext *context;
  std::string bundle;
  mlir::kernel::InterpreterFindings findings;
  std::map<uint32_t, Loaded> interpreters;
};

} // namespace kernelfuzz

#endif // KERNEL_TOOLS_KERNEL_FUZZ_PROOFS_RUNNER_H
