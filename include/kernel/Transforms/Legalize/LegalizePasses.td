//===- LegalizePasses.td - Passes that give the legal form -*- tablegen -*-===//

#ifndef KERNEL_TRANSFORMS_LEGALIZE_LEGALIZEPASSES_TD
#define KERNEL_TRANSFORMS_LEGALIZE_LEGALIZEPASSES_TD

def InlinePass : Pass<"kernel-inline", "::mlir::ModuleOp"> {
  let summary = "Inline every call in a kernel, and fold nothing";
  let description = [{
    Joins each `kernel.view` to the accesses through it. Refuses recursion, and
    a kernel that would grow past 500,000 ops.
  }];
}

def CheckOpsPass : KernelPass<"kernel-check-ops"> {
  let summary = "Refuse ops and types that no device can run";
  let description = [{ Also turns `index` into i32. }];
}

def SplitCompositesPass : KernelPass<"kernel-split-composites"> {
  let summary = "Make every value and access a scalar";
}

def BuildSSAPass : KernelPass<"kernel-build-ssa"> {
  let summary = "Turn variables into values, and exits into `scf`";
}

#endif // KERNEL_TRANSFORMS_LEGALIZE_LEGALIZEPASSES_TD
