//===- Passes.td - Conversion of host code -----------------*- tablegen -*-===//

#ifndef KERNEL_CONVERSION_HOSTTOLLVM_PASSES_TD
#define KERNEL_CONVERSION_HOSTTOLLVM_PASSES_TD

include "mlir/Pass/PassBase.td"

def ConvertHostToLLVMPass : Pass<"convert-host-to-llvm", "::mlir::ModuleOp"> {
  let summary = "Lower a host program to the llvm dialect";
  let description = [{
    Leaves a whole C program, with a `main`, that calls the functions of
    `kernel-runtime/Host.h`. Each kernel that it launches is embedded as a
    bundle, and all else in the module is dropped. `--host-to-llvm` checks the
    kernels first, and supplies the compiler that makes the bundles.
  }];
  // The last three are for the compiler of bundles.
  let dependentDialects = [
    "::mlir::LLVM::LLVMDialect", "::mlir::cf::ControlFlowDialect",
    "::mlir::gpu::GPUDialect", "::mlir::math::MathDialect",
    "::mlir::spirv::SPIRVDialect"
  ];
}

#endif // KERNEL_CONVERSION_HOSTTOLLVM_PASSES_TD
