//===- Build.cpp - kernelc build ------------------------------------------===//

#include "Verbs.h"
#include "kernel/Driver/Bundle.h"

using namespace kernelc;
using namespace mlir::kernel;
using mlir::FailureOr;

static FailureOr<std::string> emitDeviceCode(const CommandLine &line,
                                             llvm::ArrayRef<FuncOp> kernels) {
  if (line.emit == "bundle")
    return compileBundle(kernels, line.compile);
  if (line.emit == "spirv" || line.emit == "layout") {
    FailureOr<SPIRVModule> module = compileSPIRV(kernels, line.compile);
    if (mlir::failed(module))
      return mlir::failure();
    return line.emit == "spirv" ? module->binary : module->layout;
  }
  DeviceStage stage = line.emit == "kernel" ? DeviceStage::Kernel
                      : line.emit == "gpu"  ? DeviceStage::GPU
                                            : DeviceStage::SPIRV;
  auto module = compileToStage(kernels, stage, line.compile);
  if (!module)
    return mlir::failure();
  return printIR(*module, line.compile);
}

int kernelc::build(const CommandLine &line, Compilation &compilation) {
  if (line.output.empty())
    return report(usageError("'build' needs -o OUT; '-o -' is stdout"));
  if (mlir::failed(compilation.check()))
    return refused;
  if (line.emit.empty() || line.emit == "llvm")
    return buildProgram(line, compilation);
  llvm::SmallVector<FuncOp> kernels;
  if (Status status = selectKernels(line, compilation, kernels);
      status.failed())
    return report(std::move(status));
  if (kernels.empty())
    return report(usageError("'", line.file, "' has no kernel to emit"));
  FailureOr<std::string> code = emitDeviceCode(line, kernels);
  return mlir::failed(code) ? refused : report(writeOutput(line.output, *code));
}
