//===- Bundle.h - From checked kernels to code ------------------*- C++ -*-===//
//
// All of these take kernels that are legal and checked, and leave them as they
// are.
//
//===----------------------------------------------------------------------===//

#ifndef KERNEL_DRIVER_BUNDLE_H
#define KERNEL_DRIVER_BUNDLE_H

#include "kernel/Driver/Tunings.h"

namespace mlir::kernel {

/// Copies `kernels` into a module of their own.
OwningOpRef<ModuleOp> isolate(ArrayRef<FuncOp> kernels);
inline FuncOp getKernel(ModuleOp module) {
  return *module.getOps<FuncOp>().begin();
}

enum class DeviceStage { Kernel, GPU, SPIRV };

/// Copies `kernels` into a module of their own, and takes that to `stage`.
/// Gives null on failure.
OwningOpRef<ModuleOp> compileToStage(ArrayRef<FuncOp> kernels,
                                     DeviceStage stage,
                                     const CompileOptions &options);

/// Copies `kernels` into a module of their own, and runs on it just the passes
/// that `pipeline` names. Gives null on failure.
OwningOpRef<ModuleOp> runPassesOnCopy(ArrayRef<FuncOp> kernels,
                                      StringRef pipeline);

/// With its locations, if `options` keep those.
std::string printIR(ModuleOp module, const CompileOptions &options);

struct SPIRVModule {
  std::string binary;
  std::string layout;
};

/// One module with an entry point for each kernel.
FailureOr<SPIRVModule> compileSPIRV(ArrayRef<FuncOp> kernels,
                                    const CompileOptions &options);

/// What the runtime loads: every variant of each kernel, and their layout.
FailureOr<std::string> compileBundle(ArrayRef<FuncOp> kernels,
                                     const CompileOptions &options);

/// A bundle of just the variants that `tuning` would add to that of `kernel`.
FailureOr<std::string> compileCandidate(FuncOp kernel, const Tuning &tuning,
                                        const CompileOptions &options);

} // namespace mlir::kernel

#endif // KERNEL_DRIVER_BUNDLE_H
