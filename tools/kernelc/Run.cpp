//===- Run.cpp - kernelc run ----------------------------------------------===//

#include "Verbs.h"
#include "kernel/Driver/Bundle.h"

using namespace kernelc;

static int runKernel(const CommandLine &line, Compilation &compilation) {
  llvm::SmallVector<FuncOp> kernels;
  if (Status status = selectKernels(line, compilation, kernels);
      status.failed())
    return report(std::move(status));
  if (kernels.empty())
    return report(usageError("'", line.file, "' has no kernel to run"));
  auto bundle = mlir::kernel::compileBundle(kernels, line.compile);
  if (mlir::failed(bundle))
    return refused;
  return report(kernel::runtime::runLaunch(*bundle, line.launch));
}

int kernelc::run(const CommandLine &line, Compilation &compilation) {
  if (mlir::failed(compilation.check()))
    return refused;
  if (isWholeProgram(line, compilation))
    return runProgram(line, compilation, nullptr);
  return runKernel(line, compilation);
}
