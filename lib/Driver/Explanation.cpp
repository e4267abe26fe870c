//===- Explanation.cpp - Compile a kernel to explain it -------------------===//

#include "kernel/Driver/Explanation.h"
#include "kernel/Dialect/Kernel/IR/OpenSize.h"
#include "kernel/Driver/Bundle.h"

using namespace mlir;
using namespace mlir::kernel;

FailureOr<Explanation> Explainer::explain(FuncOp kernel,
                                          const CompileOptions &options) {
  CompileOptions fastest = options;
  fastest.assumesAlignment = true;
  return remarks.explain(kernel, options.optimize, [&] {
    // One invocation needs no barrier, which would tell the reader nothing.
    return compileToStage(
        kernel, DeviceStage::Kernel,
        hasOpenSize(kernel) ? CompileOptions{.optimize = false} : fastest);
  });
}
