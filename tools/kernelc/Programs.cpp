//===- Programs.cpp - Run and build whole programs ------------------------===//

#include "Verbs.h"
#include "kernel/Dialect/Host/HostOps.h"
#include "kernel/Driver/Bundle.h"
#include "kernel/Driver/Host.h"

using namespace kernelc;
using mlir::FailureOr;
using mlir::kernel::NativeProgram;

bool kernelc::asksForOneKernel(const kernel::runtime::LaunchOptions &launch) {
  return !launch.kernel.empty() || launch.groups || !launch.arguments.empty() ||
         !launch.prints.empty() || !launch.saves.empty() || launch.benchmark;
}

bool kernelc::isWholeProgram(const CommandLine &line,
                             Compilation &compilation) {
  return !asksForOneKernel(line.launch) &&
         !compilation.getModule().getOps<mlir::host::ProgramOp>().empty();
}

int kernelc::runProgram(const CommandLine &line, Compilation &compilation,
                        KernelDevice device) {
  if (!mlir::host::findRunnableProgram(compilation.getModule()))
    return 0;
  FailureOr<NativeProgram> program =
      NativeProgram::compile(compilation.getModule(), line.compile);
  if (mlir::failed(program))
    return refused;
  int exitStatus = 0;
  Status status =
      std::move(*program).run(line.launch.device.c_str(), device, exitStatus);
  return status.failed() ? report(std::move(status)) : exitStatus;
}

static Status writeProgram(const CommandLine &line, NativeProgram &program) {
  bool isExecutable = line.emit.empty();
  std::string bytes;
  KERNEL_TRY(isExecutable ? program.link(bytes) : program.print(bytes));
  return writeOutput(line.output, bytes, isExecutable);
}

int kernelc::buildProgram(const CommandLine &line, Compilation &compilation) {
  if (isWholeProgram(line, compilation) &&
      mlir::host::findRunnableProgram(compilation.getModule())) {
    FailureOr<NativeProgram> program =
        NativeProgram::compile(compilation.getModule(), line.compile);
    return mlir::failed(program) ? refused
                                 : report(writeProgram(line, *program));
  }
  llvm::SmallVector<FuncOp> kernels;
  if (Status status = selectKernels(line, compilation, kernels);
      status.failed())
    return report(std::move(status));
  if (kernels.empty())
    return report(usageError("'", line.file, "' has no kernel to build"));
  auto bundle = mlir::kernel::compileBundle(kernels, line.compile);
  if (mlir::failed(bundle))
    return refused;
  NativeProgram launcher = NativeProgram::createLauncher(*bundle);
  return report(writeProgram(line, launcher));
}
