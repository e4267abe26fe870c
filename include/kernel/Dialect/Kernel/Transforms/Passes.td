//===- Passes.td - Passes on the kernel dialect ------------*- tablegen -*-===//

#ifndef KERNEL_DIALECT_KERNEL_TRANSFORMS_PASSES_TD
#define KERNEL_DIALECT_KERNEL_TRANSFORMS_PASSES_TD

include "mlir/Pass/PassBase.td"

class KernelPass<string name> : Pass<name, "::mlir::kernel::FuncOp">;

def SubgroupSizeOption : Option<"subgroupSize", "subgroup-size", "unsigned",
    "32", "The subgroup size that the device must then have">;

include "kernel/Dialect/Kernel/Transforms/BarrierPasses.td"
include "kernel/Dialect/Kernel/Transforms/TuningPasses.td"

//===----------------------------------------------------------------------===//
// Legalisation
//===----------------------------------------------------------------------===//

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

//===----------------------------------------------------------------------===//
// Checks
//===----------------------------------------------------------------------===//

def CheckUniformityPass : KernelPass<"kernel-check-uniformity"> {
  let summary = "Refuse a barrier that some invocations may not reach";
  let description = [{
    The error is at the barrier, with notes at the branch and at the value that
    differs. A `uniform` load needs uniform indices too.
  }];
}

def MarkUniformLoadsPass : KernelPass<"kernel-mark-uniform-loads"> {
  let summary = "Mark as `uniform` the reads that no write can race with";
  let description = [{
    Does nothing unless a barrier, or a `uniform` load, depends on such a read.
  }];
}

def CheckExclusiveStoresPass : KernelPass<"kernel-check-exclusive-stores"> {
  let summary = "Prove each `exclusive` store, or refuse it";
}

def CheckRacesPass : KernelPass<"kernel-check-races"> {
  let summary = "Warn of a race that happens whatever the inputs";
}

def PrintHazardsPass : Pass<"kernel-print-hazards", "::mlir::ModuleOp"> {
  let summary = "Print the verdict on each memory, and the hazards, on stderr";
}

def PrintUniformityPass : KernelPass<"kernel-print-uniformity"> {
  let summary = "Remark on each value and block that may differ by invocation";
}

//===----------------------------------------------------------------------===//
// Optimisation
//===----------------------------------------------------------------------===//

def SimplifyPass : KernelPass<"kernel-simplify"> {
  let summary = "Canonicalise, fold and merge common subexpressions";
  let description = [{
    Unlike `--canonicalize`, it leaves alone what a device may round otherwise
    than the compiler would, such as a quotient or a sine of constants.
  }];
}

def RaiseLoopsPass : KernelPass<"kernel-raise-loops"> {
  let summary = "Turn an `scf.while` that counts up into `scf.for`";
  let description = [{ Only where the counter cannot wrap. }];
}

def UnrollLoopsPass : KernelPass<"kernel-unroll-loops"> {
  let summary = "Unroll short loops whole";
  let description = [{
    Takes any loop whose trips follow from constants and the local id, such as
    one whose stride halves.
  }];
  let options = [
    Option<"maxOps", "max-ops", "unsigned", "768", "How large a loop may grow">
  ];
}

def UseRangesPass : KernelPass<"kernel-use-ranges"> {
  let summary = "Prove accesses in bounds, and fold what ranges decide";
}

//===----------------------------------------------------------------------===//
// Preparation for lowering
//===----------------------------------------------------------------------===//

def FuseProductsPass : KernelPass<"kernel-fuse-products"> {
  let summary = "Fuse each product that only a sum uses into that sum";
  let description = [{
    Of a sum of two such products the second is fused, and of their difference
    neither. It runs before any optimisation, at every level. A kernel that
    still has a product is marked `kernel.fused`, and one so marked is left
    alone.
  }];
  let dependentDialects = ["::mlir::math::MathDialect"];
}

def AllowReassociationPass : KernelPass<"kernel-allow-reassociation"> {
  let summary = "Mark float arithmetic as free to be regrouped";
  let description = [{
    This is `--fast-math`. An op with `fastmath<reassoc>` is lowered without
    `NoContraction`.
  }];
}

def HideWideCountersPass : KernelPass<"kernel-hide-wide-counters"> {
  let summary = "Keep drivers from counting the trips of a loop that goes far";
  let description = [{
    A driver may count trips with no thought of overflow. A counter whose values
    may span half of the integers is xored with a zero that it cannot know,
    unless its step is at most 4,096 and its trips are not known. So is one that
    moves away from its limit, and can reach it only by wrapping.
  }];
}

def ClearVariablesPass : KernelPass<"kernel-clear-variables"> {
  let summary = "Clear large private variables with loops";
  let description = [{
    Drivers stall on one store of thousands of zeros, or fail. The variable is
    marked `kernel.overwritten`, which spares it that store.
  }];
}

def SpillVariablesPass : KernelPass<"kernel-spill-variables"> {
  let summary = "Move private arrays that no driver has room for to a buffer";
  let description = [{
    If the variables that are `kernel.overwritten` take too many bytes, they
    become members of a new last parameter, `kernel.scratch`, in a set of its
    own. That must have an element for each invocation of a power of two of
    workgroups, and a dispatch may take only that many consecutive ones.
  }];
  let options = [
    Option<"maxBytes", "max-bytes", "unsigned", "12288",
           "How much may stay private">
  ];
}

def FlattenWorkgroupPass : KernelPass<"kernel-flatten-workgroup"> {
  let summary = "Lay a workgroup that uses subgroups out along x";
  let description = [{
    Vulkan offers full subgroups only along x. Local ids keep their meaning.
  }];
}

def StoreZerosPass : KernelPass<"kernel-store-zeros"> {
  let summary = "Clear shared memory with stores and a barrier";
  let description = [{
    For a device without `shaderZeroInitializeWorkgroupMemory`.
  }];
}

def SuitLavapipePass : KernelPass<"kernel-suit-lavapipe"> {
  let summary = "Avoid what lavapipe runs wrongly in Mesa 22";
  let description = [{
    Drops the fences of divergent loops, makes loops carry their results, and
    keeps the lanes that hold no invocation out of loops. A kernel whose loops
    might reach the driver's cap on trips has those that fill private arrays
    partly unrolled. If they still might, it gains a last parameter, in a set of
    its own, through which it tells the runtime if they did. Run it after
    `--kernel-complete-barriers`, and for no other device.
  }];
  let options = [
    Option<"probe", "probe", "bool", "true", "Add that parameter">
  ];
}

def TieSubgroupsPass : KernelPass<"kernel-tie-subgroups"> {
  let summary = "Rebuild local ids from the subgroup's and the lane's";
  let description = [{
    For a kernel with `kernel.subgroup_size`, whose code takes each run of that
    many local indices for a subgroup. Vulkan does not promise that.
  }];
}

def CompleteBarriersPass : KernelPass<"kernel-complete-barriers"> {
  let summary = "Say all that Vulkan needs to hear for data to pass";
  let description = [{
    A barrier gains the spaces of each fence that can reach it, since Vulkan
    wants an acquire that names them. A writable parameter in an ordered space
    becomes `kernel.coherent`, unless it is `kernel.unshared`.
  }];
}

def ExpandChecksPass : KernelPass<"kernel-expand-checks"> {
  let summary = "Spell out bounds checks and the edge cases of arithmetic";
}

#endif // KERNEL_DIALECT_KERNEL_TRANSFORMS_PASSES_TD
