//===- Run.cpp - kernelc run ----------------------------------------------===//

#include "Verbs.h"
#include "kernel/Driver/Bundle.h"

using namespace kernelc;

static int runKernel(const CommandLine &line, Compilation &compilation,
                     KernelDevice device) {
  llvm::SmallVector<FuncOp> kernels;
  if (Status status = selectKernels(line, compilation, kernels);
      status.failed())
    return report(std::move(status));
  if (kernels.empty())
    return report(usageError("'", line.file, "' has no kernel to run"));
  auto bundle = mlir::kernel::compileBundle(kernels, line.compile);
  if (mlir::failed(bundle))
    return refused;
  return report(kernel::runtime::runLaunch(*bundle, line.launch, device));
}

int kernelc::run(const CommandLine &line, Compilation &compilation) {
  if (mlir::failed(compilation.check()))
    return refused;
  auto *runOn = isWholeProgram(line, compilation) ? runProgram : runKernel;
  if (!line.compile.interpret)
    return runOn(line, compilation, nullptr);

  mlir::kernel::InterpreterFindings findings;
  KernelDevice interpreter = mlir::kernel::createInterpreter(
      compilation.getContext(), line.interpreter, findings);
  int status = runOn(line, compilation, interpreter);
  kernelDeviceDestroy(interpreter);
  if (line.stats)
    findings.printCounters(llvm::errs());
  return status;
}
