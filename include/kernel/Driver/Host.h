//===- Host.h - From a checked module to a running program ------*- C++ -*-===//

#ifndef KERNEL_DRIVER_HOST_H
#define KERNEL_DRIVER_HOST_H

#include "kernel-runtime/Host.h"
#include "kernel-runtime/Status.h"
#include "kernel/Dialect/Kernel/IR/KernelOps.h"
#include "kernel/Driver/Options.h"
#include "mlir/Pass/PassManager.h"
#include "llvm/ExecutionEngine/Orc/ThreadSafeModule.h"

namespace llvm {
class TargetMachine;
} // namespace llvm

namespace mlir::kernel {

/// Takes a module whose kernels are checked to the llvm dialect.
void buildHostToLLVMPipeline(OpPassManager &module,
                             const CompileOptions &options);

/// A whole program in LLVM's IR, with a C `main`.
class NativeProgram {
public:
  using Status = ::kernel::runtime::Status;

  /// Compiles the host program of `module`, which it uses up, and the kernels
  /// that it launches. Reports a failure through MLIR's diagnostics.
  static FailureOr<NativeProgram> compile(ModuleOp module,
                                          const CompileOptions &options);
  /// A program that runs one kernel of `bundle`, as its command line says.
  static NativeProgram createLauncher(StringRef bundle);

  Status print(std::string &text);
  /// Makes an executable with the system's C++ compiler, `CXX` or else `c++`.
  Status link(std::string &bytes);
  /// Runs a host program in this process. See `runHostProgram`.
  Status run(const char *selector, KernelDevice device, int &exitStatus) &&;

private:
  explicit NativeProgram(bool optimizes);

  /// Fits the module to `machine`, and optimises it.
  void prepare(llvm::TargetMachine &machine);
  Status writeObject(StringRef path);

  std::unique_ptr<llvm::LLVMContext> context;
  std::unique_ptr<llvm::Module> module;
  bool optimizes;
};

} // namespace mlir::kernel

#endif // KERNEL_DRIVER_HOST_H
