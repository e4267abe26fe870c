//===- Passes.td - Conversions of device code --------------*- tablegen -*-===//

#ifndef KERNEL_CONVERSION_PASSES_TD
#define KERNEL_CONVERSION_PASSES_TD

include "mlir/Pass/PassBase.td"

def ConvertKernelToGPUPass : Pass<"convert-kernel-to-gpu", "::mlir::ModuleOp"> {
  let summary = "Put the kernels in a `gpu.module`, and drop host code";
  let description = [{
    Ids and barriers become `gpu` ops wherever those mean exactly the same.
    Accesses, fences, atomics, shared memory and subgroup ops stay as they are.
  }];
  let dependentDialects = ["::mlir::gpu::GPUDialect"];
}

def ConvertGPUToKernelPass : Pass<"convert-gpu-to-kernel", "::mlir::ModuleOp"> {
  let summary = "Read the kernels of the `gpu` dialect";
  let description = [{
    For the gpu stage, it undoes `--convert-kernel-to-gpu`, so that the checks
    and the interpreter can judge what a pass did there. A `gpu.func` or a
    `gpu.launch` [as upstream writes them](imports.md#the-gpu-dialect) becomes a
    kernel of the legal form, and its host code is dropped.
  }];
  let options = [
    ListOption<"threads", "threads", "int32_t",
               "The workgroup size of a kernel that does not fix it">
  ];
  let dependentDialects = [
    "::mlir::affine::AffineDialect", "::mlir::kernel::KernelDialect",
    "::mlir::math::MathDialect", "::mlir::memref::MemRefDialect",
    "::mlir::vector::VectorDialect"
  ];
}

def EliminateBarriersUpstreamPass
    : Pass<"kernel-eliminate-barriers-upstream", "::mlir::kernel::FuncOp"> {
  let summary = "Remove the barriers that `--gpu-eliminate-barriers` would";
  let description = [{
    A yardstick for other passes. Upstream has one kind of barrier, so each that
    stays orders all that any did.
  }];
}

def ConvertKernelGPUToSPIRVPass
    : Pass<"convert-kernel-gpu-to-spirv", "::mlir::ModuleOp"> {
  let summary = "Lower the gpu stage to one `spirv.module`";
  let description = [{
    Two things have no op in the spirv dialect, and are marked for the
    serialiser: `kernel.zeroed` on what starts as zeros, and
    `kernel.array_length` on a function that stands for `OpArrayLength`.
  }];
  let dependentDialects = [
    "::mlir::spirv::SPIRVDialect", "::mlir::math::MathDialect"
  ];
}

#endif // KERNEL_CONVERSION_PASSES_TD
