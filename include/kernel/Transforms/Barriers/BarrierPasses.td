//===- BarrierPasses.td - Passes on barriers ---------------*- tablegen -*-===//

#ifndef KERNEL_TRANSFORMS_BARRIERS_BARRIERPASSES_TD
#define KERNEL_TRANSFORMS_BARRIERS_BARRIERPASSES_TD

def RemoveBarriersPass : KernelPass<"kernel-remove-barriers"> {
  let summary = "Keep the cheapest set of barriers that cuts every hazard";
  let description = [{
    A barrier costs as much as it is expected to be passed; a loop of unknown
    length counts as eight trips. A `pinned` barrier always stays.
  }];
}

def WeakenBarriersPass : KernelPass<"kernel-weaken-barriers"> {
  let summary = "Narrow barriers and fences to what their hazards need";
  let description = [{
    A barrier takes over the work of the fences before it, which then go, and
    keeps only the spaces that it must order. A parameter through which no data
    passes becomes `kernel.unshared`. Fences that may be part of a hand-over
    stay, at the narrowest scope that the hand-over can have.
  }];
}

def MoveBarriersPass : KernelPass<"kernel-move-barriers"> {
  let summary = "Put barriers where they are passed least often";
  let description = [{
    Chooses among all places in uniform control flow, so that a barrier may
    leave a loop or do the work of two. One that only parts a trip from the next
    goes to the top of the loop, and is skipped in the first trip.
  }];
  let options = [
    Option<"peel", "peel", "bool", "true", "Spare a loop's first trip">
  ];
}

def InsertBarriersPass : KernelPass<"kernel-insert-barriers"> {
  let summary = "Insert the fewest barriers that mend a racy kernel";
  let description = [{
    Splits a branch where the two accesses stand under one that not all
    invocations take. It refuses a race that no barrier mends, and warns of a
    pair that it can neither order nor decide.
  }];
  let options = [
    Option<"assumeNoWrap", "assume-no-wrap", "bool", "false",
           "Excuse two accesses that meet only if an index overflows">
  ];
}

def DoubleBufferPass : KernelPass<"kernel-double-buffer"> {
  let summary = "Give alternate trips a shared array each, to lose a barrier";
  let description = [{
    For the arrays that only one loop uses, and of which each trip writes all
    that it reads. It leaves the removal to `--kernel-remove-barriers`.
  }];
  let options = [
    Option<"maxSharedBytes", "max-shared-bytes", "unsigned", "16384",
           "How much shared memory the kernel may then have">
  ];
}

def DemoteBarriersPass : KernelPass<"kernel-demote-barriers"> {
  let summary = "Wait for the subgroup alone, where no hazard leaves it";
  let options = [SubgroupSizeOption];
}

def DropZeroingPass : KernelPass<"kernel-drop-zeroing"> {
  let summary = "Leave uninitialised the shared memory whose zeros nothing reads";
}

#endif // KERNEL_TRANSFORMS_BARRIERS_BARRIERPASSES_TD
