//===- TuningPasses.td - Passes that tune for a device -----*- tablegen -*-===//

#ifndef KERNEL_TRANSFORMS_TUNING_TUNINGPASSES_TD
#define KERNEL_TRANSFORMS_TUNING_TUNINGPASSES_TD

def ProfileOption : Option<"profileName", "profile", "std::string",
    [{"nvidia"}], "What to tune for, unless the module has a kernel.target">;

def MergeWorkgroupsPass : KernelPass<"kernel-merge-workgroups"> {
  let summary = "Let one workgroup do the work of several";
  let description = [{
    What the merged workgroups have in common, a tile for one, is computed and
    kept once. So is shared memory that only feeds one commutative atomic. The
    kernel gets the `merge` attribute, and is dispatched as that says.
  }];
  let options = [
    ProfileOption,
    ListOption<"forced", "merge", "unsigned",
               "How many to merge in x and y, in place of the cost model">,
    Option<"limit", "limit", "unsigned", "1024",
           "The most workgroups that the cost model may merge">
  ];
}

def FlattenBranchesPass : KernelPass<"kernel-flatten-branches"> {
  let summary = "Turn small branches into choices of a value";
  let description = [{
    A branch of a few cheap ops becomes a select. Two stores to one place become
    one, if they end the two arms of a branch or the first is the default for
    the second.
  }];
}

def ReuseLoadsPass : KernelPass<"kernel-reuse-loads"> {
  let summary = "Read a shared element once, across branches";
  let description = [{
    Hoists a load that both arms of a branch start with, and reuses a load until
    a write, a fence or a barrier could have changed its element.
  }];
}

def WidenLoadsPass : KernelPass<"kernel-widen-loads"> {
  let summary = "Read neighbouring elements of a buffer at once";
  let description = [{
    Takes the loads in one block of two or four consecutive elements of a
    read-only buffer, if the first one's index is a multiple of their number.
  }];
}

def ReplaceTreesPass : KernelPass<"kernel-replace-trees"> {
  let summary = "Do a reduction or a scan in shared memory by subgroup ops";
  let description = [{
    Finds what a shared array computes, whatever its indices look like, by
    following which invocations' inputs each element combines. Takes unrolled
    code on integers; with `fast-math`, on floats too.
  }];
  let options = [
    SubgroupSizeOption,
    Option<"fastMath", "fast-math", "bool", "false", "Reassociate floats">
  ];
}

def ForwardSharedPass : KernelPass<"kernel-forward-shared"> {
  let summary = "Pass values in registers and shuffles, not shared memory";
  let description = [{
    A load of what its own invocation stored becomes that value. Loads of what
    the same subgroup stored become shuffles, if the store can then go.
  }];
  let options = [SubgroupSizeOption];
}

def SpreadBanksPass : KernelPass<"kernel-spread-banks"> {
  let summary = "Pad or swizzle shared arrays against bank conflicts";
  let description = [{
    Tries each layout on the indices that the invocations really use. An array
    is left alone unless all its accesses are `in_bounds`.
  }];
  let options = [ProfileOption];
}

#endif // KERNEL_TRANSFORMS_TUNING_TUNINGPASSES_TD
