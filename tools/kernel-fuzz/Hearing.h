//===- Hearing.h - One compilation of a sample, and its runs ----*- C++ -*-===//

#ifndef KERNEL_TOOLS_KERNEL_FUZZ_HEARING_H
#define KERNEL_TOOLS_KERNEL_FUZZ_HEARING_H

#include "Judge.h"
#include "kernel-runtime/Status.h"
#include "kernel/Driver/Compilation.h"

#include <set>

namespace kernelfuzz {

using kernel::runtime::Status;

/// Runs `bundle` by the flags that a verdict prints. `device` has the witness's
/// subgroup size.
Status launchWitness(mlir::kernel::FuncOp kernel,
                     const mlir::kernel::Witness &witness, KernelDevice device,
                     llvm::StringRef bundle);

class Hearing {
public:
  Hearing(const Judge &judge, const Sample &sample, bool fixesBarriers);

  /// A warning refuses the sample, as that is how `--fix-barriers` says that a
  /// race may be left.
  mlir::LogicalResult compile();
  mlir::kernel::FuncOp getKernel() { return compilation.getKernels().front(); }

  /// Runs the kernel as it is written, and remembers what it gives.
  Status runReference();
  /// Holds the trial's output against that of `runReference`.
  std::optional<Fault> check(const Trial &trial);
  Status runWitness(const mlir::kernel::Witness &witness);
  Fault blame(std::string claim, const Status &status = {}) const;

private:
  bool changesNothing(llvm::StringRef pipeline);
  Status run(const Trial &trial, std::vector<Buffer> &buffers);
  Status runReadBack(const Trial &trial, std::vector<Buffer> &buffers);
  /// Calls `use` with the trial's device and bundle.
  Status withCode(mlir::kernel::FuncOp kernel, const Trial &trial,
                  llvm::function_ref<Status(KernelDevice, llvm::StringRef)> use,
                  std::optional<unsigned> subgroupSize = std::nullopt);

  const Judge &judge;
  const Sample &sample;
  std::vector<Buffer> inputs, expected;
  /// The bundles and orders that have given what is expected.
  std::set<std::pair<std::string, uint64_t>> passed;
  /// The memory of the last run's first race.
  std::string cause;
  std::string diagnostics;
  llvm::raw_string_ostream stream{diagnostics};
  mlir::kernel::Compilation compilation;
  /// A copy of the kernel that no pass has changed yet.
  mlir::OwningOpRef<mlir::ModuleOp> spare;
};

} // namespace kernelfuzz

#endif // KERNEL_TOOLS_KERNEL_FUZZ_HEARING_H
