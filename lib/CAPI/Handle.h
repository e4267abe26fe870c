//===- Handle.h - What a KernelCompilation points to ------------*- C++ -*-===//

#ifndef KERNEL_LIB_CAPI_HANDLE_H
#define KERNEL_LIB_CAPI_HANDLE_H

#include "kernel-c/Compiler.h"
#include "kernel/Driver/Compilation.h"
#include "kernel/Driver/DiagnosticRecorder.h"
#include "kernel/Driver/Explanation.h"
#include "kernel/Driver/Request.h"
#include "llvm/Support/StringSaver.h"

namespace mlir::kernel {

/// Applies each of `words`, which may be null, and end with null.
Status takeFlags(ArrayRef<Flag> flags, const char *const *words);
/// Those of `request` that have one of the `names`.
std::vector<Flag> selectFlags(Request &request, ArrayRef<StringRef> names);

/// The diagnostics of `work`, as `kernelc` prints them. No earlier handler sees
/// them.
std::string listen(MLIRContext *context, llvm::SourceMgr &source,
                   function_ref<void()> work);

/// For work that fails after it has emitted its errors.
inline Status refusal() { return {KERNEL_STATUS_REFUSED, ""}; }

} // namespace mlir::kernel

struct KernelCompilationImpl {
  using FuncOp = mlir::kernel::FuncOp;
  using Status = mlir::kernel::Status;

  /// Reads and checks `source`.
  KernelCompilationImpl(mlir::kernel::Request request, llvm::StringRef source);

  mlir::InFlightDiagnostic refuse() {
    return emitError(mlir::UnknownLoc::get(compilation.getContext()));
  }
  /// Gives a copy that lives as long as this does. A text is aligned for
  /// words, and a zero byte follows it.
  const char *keep(llvm::StringRef text);
  template <typename T>
  const T *keepAll(llvm::ArrayRef<T> items) {
    return items.copy(kept).data();
  }

  /// Runs `work` on the kernel `name`, or on all if that is null. Its
  /// diagnostics explain a `refusal`, and otherwise join the report.
  KernelStatus
  withKernels(const char *name,
              llvm::function_ref<Status(llvm::ArrayRef<FuncOp>)> work);
  /// The same, where null names the only one.
  KernelStatus withKernel(const char *name,
                          llvm::function_ref<Status(FuncOp)> work);

  mlir::kernel::Request request;
  std::string report;
  llvm::raw_string_ostream stream{report};
  mlir::kernel::Compilation compilation;
  mlir::kernel::DiagnosticRecorder recorder{compilation.getContext()};
  mlir::kernel::Explainer explainer{compilation.getContext()};
  bool isAccepted = false;
  /// None if the source was refused; only one, if the request names it.
  llvm::SmallVector<FuncOp> kernels;

private:
  llvm::LogicalResult check();
  Status select(const char *name, llvm::SmallVector<FuncOp> &selected);

  llvm::BumpPtrAllocator kept;
};

#endif // KERNEL_LIB_CAPI_HANDLE_H
