//===- Compilation.h - One source file on its way ---------------*- C++ -*-===//

#ifndef KERNEL_DRIVER_COMPILATION_H
#define KERNEL_DRIVER_COMPILATION_H

#include "kernel/Dialect/Kernel/IR/KernelOps.h"
#include "kernel/Driver/Diagnostics.h"
#include "kernel/Driver/Languages.h"
#include "kernel/Driver/Options.h"

namespace mlir::kernel {

/// Owns a source text, its context and its module. Separate compilations may
/// run on separate threads.
class Compilation {
public:
  /// Diagnostics go to `diagnostics`.
  Compilation(std::unique_ptr<llvm::MemoryBuffer> text, CompileOptions options,
              raw_ostream &diagnostics);

  /// Runs the front end.
  LogicalResult import(const Language &language);
  /// Legalises the kernels in place, and checks them.
  LogicalResult check(bool warnsOfRaces = true);

  MLIRContext *getContext() { return &context; }
  llvm::SourceMgr &getSource() { return source; }
  const CompileOptions &getOptions() const { return options; }
  ModuleOp getModule() { return *module; }
  SmallVector<FuncOp> getKernels();
  /// The kernel called `name`: as spelt if there is one, else in any letter
  /// case. Null if there is none.
  FuncOp findKernel(StringRef name);

private:
  LogicalResult applyTarget();
  void checkTargetLimits();

  CompileOptions options;
  llvm::SourceMgr source;
  MLIRContext context;
  DiagnosticPrinter printer;
  OwningOpRef<ModuleOp> module;
};

/// Calls `work` on a stack that holds the deepest program that we accept.
void runOnLargeStack(function_ref<void()> work);

} // namespace mlir::kernel

#endif // KERNEL_DRIVER_COMPILATION_H
