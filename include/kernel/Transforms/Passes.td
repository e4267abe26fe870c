//===- Passes.td - Passes on the kernel dialect ------------*- tablegen -*-===//

#ifndef KERNEL_TRANSFORMS_PASSES_TD
#define KERNEL_TRANSFORMS_PASSES_TD

include "mlir/Pass/PassBase.td"

class KernelPass<string name> : Pass<name, "::mlir::kernel::FuncOp">;

def SubgroupSizeOption : Option<"subgroupSize", "subgroup-size", "unsigned",
    "32", "The subgroup size to assume, unless the module has a kernel.target">;

// In the order of the pipeline.
include "kernel/Transforms/Legalize/LegalizePasses.td"
include "kernel/Transforms/Checks/CheckPasses.td"
include "kernel/Transforms/Scalar/ScalarPasses.td"
include "kernel/Transforms/Barriers/BarrierPasses.td"
include "kernel/Transforms/Tuning/TuningPasses.td"
include "kernel/Transforms/Prepare/PreparePasses.td"

#endif // KERNEL_TRANSFORMS_PASSES_TD
