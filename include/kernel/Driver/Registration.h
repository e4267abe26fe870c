//===- Registration.h - Make the project known to MLIR ----------*- C++ -*-===//

#ifndef KERNEL_DRIVER_REGISTRATION_H
#define KERNEL_DRIVER_REGISTRATION_H

#include "mlir/IR/DialectRegistry.h"

namespace mlir::kernel {

/// Our dialects, and those that we lower through.
void registerDialects(DialectRegistry &registry);
/// Our passes and pipelines, and upstream's that apply to our IR.
void registerPasses();

/// Stands in for `--mlir-pass-statistics`, which a release build of MLIR lacks.
/// Takes that flag out of `words`, and if it was there, prints the counts of
/// our passes on stderr when it is destroyed.
class StatisticsFlag {
public:
  explicit StatisticsFlag(std::vector<const char *> &words);
  ~StatisticsFlag();

private:
  bool isGiven;
};

} // namespace mlir::kernel

#endif // KERNEL_DRIVER_REGISTRATION_H
