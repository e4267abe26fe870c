//===- Passes.h - Conversion of host code -----------------------*- C++ -*-===//

#ifndef KERNEL_CONVERSION_HOSTTOLLVM_PASSES_H
#define KERNEL_CONVERSION_HOSTTOLLVM_PASSES_H

#include "kernel/Dialect/Kernel/IR/KernelOps.h"
#include "mlir/Pass/Pass.h"

namespace mlir::host {

/// The function of a lowered program that `runHostProgram` takes.
constexpr StringLiteral entrySymbol = "kernelHostEntry";

/// Gives the bytes that the runtime loads for a kernel, or reports why not.
using BundleCompiler = std::function<FailureOr<std::string>(kernel::FuncOp)>;

std::unique_ptr<Pass> createConvertHostToLLVMPass(BundleCompiler compileBundle);

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "kernel/Conversion/HostToLLVM/Passes.h.inc"

} // namespace mlir::host

#endif // KERNEL_CONVERSION_HOSTTOLLVM_PASSES_H
