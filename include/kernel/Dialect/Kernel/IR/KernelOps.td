//===- KernelOps.td - Ops of the kernel dialect -----------*- tablegen -*-===//

#ifndef KERNEL_OPS_TD
#define KERNEL_OPS_TD

include "kernel/Dialect/Kernel/IR/KernelInterfaces.td"
include "kernel/Dialect/Kernel/IR/KernelTypes.td"
include "mlir/IR/OpAsmInterface.td"
include "mlir/Interfaces/ControlFlowInterfaces.td"
include "mlir/Interfaces/FunctionInterfaces.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

class ScalarOrVectorOf<list<Type> types>
    : AnyTypeOf<types # [FixedVectorOfRankAndType<[1], types>]>;

include "kernel/Dialect/Kernel/IR/KernelStructureOps.td"
include "kernel/Dialect/Kernel/IR/KernelMemoryOps.td"
include "kernel/Dialect/Kernel/IR/KernelSyncOps.td"
include "kernel/Dialect/Kernel/IR/KernelValueOps.td"
include "kernel/Dialect/Kernel/IR/KernelFragmentOps.td"

#endif // KERNEL_OPS_TD
