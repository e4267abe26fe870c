//===- Tunings.h - What `kernelc tune` remembers ----------------*- C++ -*-===//

#ifndef KERNEL_DRIVER_TUNINGS_H
#define KERNEL_DRIVER_TUNINGS_H

#include "kernel/Dialect/Kernel/IR/KernelOps.h"
#include "kernel/Driver/Options.h"

namespace mlir::kernel {

/// The fastest form of a kernel on one device; see docs/tuning.md.
struct Tuning {
  std::string kernel, fingerprint, device;
  uint32_t vendorId = 0;
  TargetAttr target;
  /// Of the launch that was timed.
  uint64_t workgroups = 0;
  /// None for the portable form.
  std::optional<TuningChoices> choices;
};

/// The same for two checked kernels that would be tuned alike.
std::string getFingerprint(FuncOp kernel, bool fastMath);

/// Those in the file of `options` that hold for `kernel`. If the file is there
/// but damaged, or for the kernel as it once was, it says so.
SmallVector<Tuning, 0> findTunings(FuncOp kernel,
                                   const CompileOptions &options);

/// The new text of the file `path`, with `tuning` in place of any for the same
/// kernel and device.
std::string addTuning(StringRef path, const Tuning &tuning);

} // namespace mlir::kernel

#endif // KERNEL_DRIVER_TUNINGS_H
