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
  hintAtLaunch(line, compilation);
  auto bundle = mlir::kernel::compileBundle(kernels, line.compile);
  if (mlir::failed(bundle))
    return refused;
  return report(kernel::runtime::runLaunch(*bundle, line.launch, device));
}

int kernelc::run(const CommandLine &line, Compilation &compilation) {
  if (mlir::failed(compilation.check()))
    return refused;
  auto *runOn = isWholeProgram(line, compilation) ? runProgram : runKernel;
  // Without one, a run opens a device only when it needs it.
  KernelDevice device = nullptr;
  mlir::kernel::InterpreterFindings findings;
  if (line.compile.interpret)
    device = mlir::kernel::createInterpreter(compilation.getContext(),
                                             line.interpreter, findings);
  else if (line.profile)
    if (int status =
            report(kernelDeviceCreate(line.launch.device.c_str(), &device)))
      return status;
  if (line.profile)
    kernelProfileStart(device);
  int status = runOn(line, compilation, device);
  kernelProfilePrint(device);
  kernelDeviceDestroy(device);
  if (line.showsCounters())
    findings.printCounters(llvm::errs());
  return status;
}
