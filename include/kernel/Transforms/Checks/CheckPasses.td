//===- CheckPasses.td - Passes that refuse, warn or print --*- tablegen -*-===//

#ifndef KERNEL_TRANSFORMS_CHECKS_CHECKPASSES_TD
#define KERNEL_TRANSFORMS_CHECKS_CHECKPASSES_TD

def CheckUniformityPass : KernelPass<"kernel-check-uniformity"> {
  let summary = "Refuse a barrier that some invocations may not reach";
  let description = [{
    The error is at the barrier, with notes at the branch and at the value that
    differs. A `uniform` load needs uniform indices too. In a `kernel.foreign`
    kernel it is a warning, and the kernel becomes `kernel.as_written`.
  }];
}

def PresumeApartPass : KernelPass<"kernel-presume-apart"> {
  let summary = "Take `kernel.in_place` parameters for distinct memory";
  let description = [{
    Verdicts do, and so may a variant whose layout says so. Each that the kernel
    does not write becomes `read`.
  }];
}

def AllowOverlapPass : KernelPass<"kernel-allow-overlap"> {
  let summary = "Let `kernel.in_place` parameters be the same memory";
  let description = [{
    Undoes `--kernel-presume-apart`, before a kernel is optimised for any host.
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
  let options = [
    Option<"assumeNoWrap", "assume-no-wrap", "bool", "false",
           "Excuse two accesses that meet only if an index overflows">
  ];
}

def CheckRacesPass : KernelPass<"kernel-check-races"> {
  let summary = "Warn of a race that happens whatever the inputs";
}

def PrintTracePass : Pass<"kernel-print-trace", "::mlir::ModuleOp"> {
  let summary = "Print the terms and the steps of one invocation, on stderr";
  let description = [{
    Takes the legal form. [The analysis](analysis.md) says how to read it.
  }];
}

def PrintMeetingsPass : Pass<"kernel-print-meetings", "::mlir::ModuleOp"> {
  let summary = "Print which accesses may touch one element, on stderr";
  let description = [{
    For each two accesses of the trace to one memory, of which one writes, it
    says what decided the question. Both are in the same trip of any loop, and
    barriers are ignored.
  }];
}

def PrintHazardsPass : Pass<"kernel-print-hazards", "::mlir::ModuleOp"> {
  let summary = "Print the verdict on each memory, and the hazards, on stderr";
}

def PrintUniformityPass : KernelPass<"kernel-print-uniformity"> {
  let summary = "Remark on each value and block that may differ by invocation";
}

#endif // KERNEL_TRANSFORMS_CHECKS_CHECKPASSES_TD
