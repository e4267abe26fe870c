//===- Explanation.h - Compile a kernel to explain it -----------*- C++ -*-===//

#ifndef KERNEL_DRIVER_EXPLANATION_H
#define KERNEL_DRIVER_EXPLANATION_H

#include "kernel/Driver/Options.h"
#include "kernel/Explain/Explanation.h"

namespace mlir::kernel {

/// Make it before the checks run, to learn of the barriers that they insert.
class Explainer {
public:
  explicit Explainer(MLIRContext *context) : remarks(context) {}

  /// For one that lives on while the context compiles other things.
  void finishChecks() { remarks.pause(); }

  /// Optimises a copy of `kernel`, which must be checked.
  FailureOr<Explanation> explain(FuncOp kernel, const CompileOptions &options);

private:
  RemarkLog remarks;
};

} // namespace mlir::kernel

#endif // KERNEL_DRIVER_EXPLANATION_H
