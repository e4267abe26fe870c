//===- Tuner.h - Search for the fastest form on a device --------*- C++ -*-===//

#ifndef KERNEL_DRIVER_TUNER_H
#define KERNEL_DRIVER_TUNER_H

#include "kernel-runtime/Launcher.h"
#include "kernel/Driver/Tunings.h"

#include <chrono>

namespace mlir::kernel {

struct TunerOptions {
  ::kernel::runtime::LaunchOptions launch;
  /// No candidate is started after this.
  std::chrono::seconds timeLimit{60};
};

struct TunerResult {
  Tuning best;
  /// Of that, and of what a run takes without it.
  double milliseconds = 0, formerMilliseconds = 0;
};

/// Fails if `path` cannot be written. Ask before a search, so that its time is
/// not lost.
::kernel::runtime::Status checkTuningFile(StringRef path);

/// Times forms of the checked `kernel` on the launch's device, and gives the
/// fastest whose output is the portable form's. Writes a line to `progress` for
/// each. A failure of the compiler has been reported, and leaves `result`
/// empty.
::kernel::runtime::Status searchTunings(FuncOp kernel,
                                        const CompileOptions &options,
                                        const TunerOptions &tuner,
                                        raw_ostream &progress,
                                        std::optional<TunerResult> &result);

} // namespace mlir::kernel

#endif // KERNEL_DRIVER_TUNER_H
