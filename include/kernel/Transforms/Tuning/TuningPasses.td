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

def CompleteStoresPass : KernelPass<"kernel-complete-stores"> {
  let summary = "Store to shared memory whether or not the value changes";
  let description = [{
    Removes a branch on data that replaces a shared element which it has just
    read, as in a sort or a search for a maximum. Its stores put back what was
    there where the test fails, so later loads are known to see them.
  }];
}

def SplitStructsPass : KernelPass<"kernel-split-structs"> {
  let summary = "Give each member of a shared array of structs its own array";
  let description = [{
    The other tuning passes follow only arrays of one kind of number.
  }];
}

def GroupTripsPass : KernelPass<"kernel-group-trips"> {
  let summary = "Make several trips of a small loop at once";
  let description = [{
    Takes a counted loop that reads a read-only buffer, whatever its length. The
    reads of a group are then under way together, and neighbouring ones can
    become wide. A second loop makes the trips that are left over.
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
  let summary = "Read and write neighbouring elements at once";
  let description = [{
    Takes the loads, or the stores, in one block of two or four consecutive
    words, if the first one's index is a multiple of their number. A shared
    array that has such runs becomes an array of vectors. Analyses take a wide
    access to writable memory for opaque, so this pass comes after them.
  }];
}

def AssumeAlignedPass : KernelPass<"kernel-assume-aligned"> {
  let summary = "Assume that strides and lengths are whole runs";
  let description = [{
    Adds the preconditions under which neighbouring invocations touch aligned
    runs of words. The result is a variant: it serves only the launches that
    satisfy them.
  }];
}

def UnstagePass : KernelPass<"kernel-unstage"> {
  let summary = "Read from the buffers what a tile only held";
  let description = [{
    Where each shared array is filled from read-only buffers, outside any loop,
    a load of it becomes the expression that was stored. It does so only if
    neighbouring invocations then read neighbouring elements, as in a stencil.
  }];
}

def StageTilesPass : KernelPass<"kernel-stage-tiles"> {
  let summary = "Run a contraction in large tiles, or on cooperative matrices";
  let description = [{
    Takes a loop that combines values which depend on the row alone with values
    which depend on the column alone, whether or not the source has tiles. A
    workgroup then stages both in shared memory for a block of outputs, and each
    invocation keeps many sums in registers. The kernel gets the `merge`
    attribute.
  }];
  let options = [
    ProfileOption,
    ListOption<"forced", "block", "unsigned",
               "The columns, rows and depth of a block, in place of the cost model">,
    Option<"limit", "limit", "unsigned", "1024",
           "The most workgroups that the cost model may merge">,
    Option<"usesMatrices", "matrices", "bool", "true",
           "Use the target's cooperative matrices">
  ];
  let dependentDialects = ["::mlir::math::MathDialect"];
}

def CoarsenPass : KernelPass<"kernel-coarsen"> {
  let summary = "Let one invocation do the work of several";
  let description = [{
    What they compute or read alike is done once, and their neighbouring
    accesses come side by side. Between two barriers, each invocation takes
    those that pass values to each other. A kernel with no barrier and no shared
    memory has its workgroups merged to make up for their smaller size.
  }];
  let options = [
    ProfileOption,
    ListOption<"forced", "factors", "unsigned",
               "How many along x, y and z, in place of the cost model">,
    Option<"limit", "limit", "unsigned", "1024",
           "The most that the cost model may give an invocation">
  ];
}

def KeepRowsPass : KernelPass<"kernel-keep-rows"> {
  let summary = "Keep in registers what several loops read";
  let description = [{
    Where loops of one unknown length read the same elements of a read-only
    buffer, their first trips are peeled, and read each of those once.
  }];
  let options = [
    Option<"trips", "trips", "unsigned", "8", "How many trips to peel">
  ];
}

def HoistLoadsPass : KernelPass<"kernel-hoist-loads"> {
  let summary = "Read once what a loop reads of shared memory in every trip";
  let description = [{
    Takes the loads at fixed places of an array that is not written from the
    loop on, and puts them before it, after a barrier of their own.
  }];
  let options = [ProfileOption];
}

def ReadAheadPass : KernelPass<"kernel-read-ahead"> {
  let summary = "Read the next tile while this one is in use";
  let description = [{
    What a loop reads from read-only buffers before its first barrier is read
    one trip earlier, and waits in registers.
  }];
}

def ShareBytesPass : KernelPass<"kernel-share-bytes"> {
  let summary = "Let shared arrays whose lives do not overlap be one";
  let description = [{
    Takes arrays of one element type that need no zeros, and that a barrier
    keeps apart.
  }];
}

def ReplaceTreesPass : KernelPass<"kernel-replace-trees"> {
  let summary = "Do a reduction or a scan in shared memory by subgroup ops";
  let description = [{
    Finds what a shared array computes, whatever its indices look like, by
    following which invocations' inputs each element combines. Other arrays may
    hold what belongs to a minimum or a maximum, such as its index. Takes
    unrolled code. Floats that are summed or compared need `fast-math`.
  }];
  let options = [
    SubgroupSizeOption,
    Option<"fastMath", "fast-math", "bool", "false", "Reassociate floats">,
    Option<"explains", "explain", "bool", "true",
           "Say why a tree stays; a later run may replace it">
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
