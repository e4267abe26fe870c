//===- PreparePasses.td - The last passes before lowering --*- tablegen -*-===//

#ifndef KERNEL_TRANSFORMS_PREPARE_PREPAREPASSES_TD
#define KERNEL_TRANSFORMS_PREPARE_PREPAREPASSES_TD

def HideWideCountersPass : KernelPass<"kernel-hide-wide-counters"> {
  let summary = "Keep drivers from counting the trips of a loop that goes far";
  let description = [{
    A driver may count trips with no thought of overflow. A counter whose values
    may span half of the integers is xored with a zero that it cannot know,
    unless it has 32 bits or more, its step is at most 4,096 and its trips are
    not known. So is one that moves away from its limit, and can reach it only
    by wrapping.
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

def HideResultsPass : KernelPass<"kernel-hide-results"> {
  let summary = "Keep a driver from folding a result wrongly";
  let description = [{
    These are xored with a zero that the driver cannot know: a negation that may
    reach a minimum or a maximum, a negation or difference of 8 or 16 bits, and of
    64 bits a quotient, a remainder, or what is asked for its low bit. Run it after
    `--kernel-expand-checks`.
  }];
}

def StoreZerosPass : KernelPass<"kernel-store-zeros"> {
  let summary = "Clear shared memory with stores and a barrier";
  let description = [{
    For a device without `shaderZeroInitializeWorkgroupMemory`.
  }];
}

def EmulateInstructionsPass : KernelPass<"kernel-emulate-instructions"> {
  let summary = "Spell out the instructions that a device may lack";
  let description = [{
    An atomic `addf` becomes a loop around `compare_exchange`, unless the kernel
    has `kernel.float_atomics`. Each replacement gives the same results.
  }];
  let options = [
    Option<"dotProducts", "dot-products", "bool", "false",
           "Also `kernel.packed_dot`, which Vulkan 1.3 asks of every device">
  ];
}

def SuitLavapipePass : KernelPass<"kernel-suit-lavapipe"> {
  let summary = "Avoid what lavapipe runs wrongly in Mesa 22";
  let description = [{
    Drops the fences of divergent loops, makes loops carry their results, hides
    float zeros, constant loop limits and the widening of `i32` from the driver's
    folding, counts subgroups itself, and keeps the lanes that hold no invocation
    out of loops.
    A kernel whose loops might reach the driver's cap on trips has those that
    fill private arrays partly unrolled. If they still might, it gains a last
    parameter, in a set of its own, through which it tells the runtime if they
    did. Run it after `--kernel-complete-barriers`, and for no other device.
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
  let description = [{
    A division or a shift of `arith` gets the results of ours too, unless its
    operand is a constant in range or has been checked so already.
  }];
}

#endif // KERNEL_TRANSFORMS_PREPARE_PREPAREPASSES_TD
