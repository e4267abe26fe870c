//===- KernelSyncOps.td - Barriers, fences and subgroups --*- tablegen -*-===//

// These ops depend on who else runs them, so they claim to read and write all
// memory: no upstream pass then moves, merges or drops one.
class Kernel_ConvergentOp<string mnemonic, list<Trait> traits = []>
    : Kernel_Op<mnemonic, traits # [
        Kernel_SyncOpInterface, MemoryEffects<[MemRead, MemWrite]>]>;

class Kernel_SubgroupOp<string mnemonic, list<Trait> traits = []>
    : Kernel_ConvergentOp<mnemonic, traits # [Kernel_Varying]> {
  let extraClassDeclaration = "Scope getScope() { return Scope::Subgroup; }";
}

def Kernel_BarrierOp : Kernel_ConvergentOp<"barrier"> {
  let summary = "Wait for the whole workgroup or subgroup";
  let description = [{
    No invocation goes on until all in `scope` have arrived. Their accesses to
    `spaces` before the barrier then precede those after it. So does any other
    access that its invocation followed with a `kernel.fence` on that space
    before arriving. Reaching it in non-uniform control flow is an error. No
    pass removes, weakens or moves a barrier that is `pinned`.

    ```mlir
    kernel.barrier workgroup <shared>
    kernel.barrier subgroup <shared, storage, image> pinned
    ```
  }];
  let arguments = (ins Kernel_Scope:$scope, Kernel_SpacesAttr:$spaces,
                       UnitAttr:$pinned);
  let builders = [
    OpBuilder<(ins), [{
      build($_builder, $_state, Scope::Workgroup, Spaces::Shared);
    }]>
  ];
  let assemblyFormat = "$scope $spaces (`pinned` $pinned^)? attr-dict";
  let hasVerifier = 1;
}

def Kernel_FenceOp : Kernel_ConvergentOp<"fence"> {
  let summary = "Order this invocation's accesses";
  let description = [{
    Its accesses to `spaces` before the fence precede those after it, as seen
    from `scope`. It waits for nobody, so it may stand under any branch. It
    orders two invocations only together with a barrier, or in a hand-over: a
    fence, then an atomic whose value another atomic reads, then a fence.

    ```mlir
    kernel.fence device <storage>
    ```
  }];
  let arguments = (ins Kernel_Scope:$scope, Kernel_SpacesAttr:$spaces);
  let assemblyFormat = "$scope $spaces attr-dict";
  let hasVerifier = 1;
}

def Kernel_CombineOp : Kernel_SubgroupOp<"combine",
    [SameOperandsAndResultType]> {
  let summary = "Reduce or scan across a subgroup";
  let description = [{
    Combines `value` over the lanes that reach the op together: `all` of them,
    or those up to one's own (`inclusive`) or below it (`exclusive`). Floats
    take `add`, `mul`, `mins` and `maxs`. Bools vote, with `all and` or `all or`.
    With a `cluster`, a power of two, `all` stops at each multiple of it.

    ```mlir
    %before = kernel.combine exclusive add %count : i32
    %anyone = kernel.combine all or %found : i1
    %ofQuad = kernel.combine all maxs %x cluster 4 : f32
    ```
  }];
  let arguments = (ins Kernel_LaneRange:$range, Kernel_Combiner:$combiner,
                       Kernel_Scalar:$value, OptionalAttr<I32Attr>:$cluster);
  let results = (outs Kernel_Scalar:$result);
  let builders = [
    OpBuilder<(ins "LaneRange":$range, "Combiner":$combiner, "Value":$value), [{
      build($_builder, $_state, range, combiner, value, IntegerAttr());
    }]>
  ];
  let assemblyFormat = [{
    $range $combiner $value (`cluster` $cluster^)? attr-dict `:` type($value)
  }];
  let hasVerifier = 1;
}

def Kernel_ShuffleOp : Kernel_SubgroupOp<"shuffle",
    [AllTypesMatch<["value", "result"]>]> {
  let summary = "Take another lane's value";
  let description = [{
    The lane is `selector` (`index`), or one's own plus it (`down`), minus it
    (`up`) or xor it. If that lane is absent, the result is unspecified.

    ```mlir
    %next = kernel.shuffle down %mine, %c1 : f32
    ```
  }];
  let arguments = (ins Kernel_ShuffleKind:$kind, Kernel_Scalar:$value,
                       I32:$selector);
  let results = (outs Kernel_Scalar:$result);
  let assemblyFormat = "$kind $value `,` $selector attr-dict `:` type($value)";
}

def Kernel_BallotOp : Kernel_SubgroupOp<"ballot"> {
  let summary = "Gather a bit from each lane";
  let description = [{
    Gives four words, lane 0 in the lowest bit of the first. Lanes that do not
    reach the op give 0.

    ```mlir
    %votes:4 = kernel.ballot %found
    ```
  }];
  let arguments = (ins I1:$vote);
  let results = (outs I32:$x, I32:$y, I32:$z, I32:$w);
  let assemblyFormat = "$vote attr-dict";
}

def Kernel_ElectOp : Kernel_SubgroupOp<"elect"> {
  let summary = "Pick one lane";
  let description = [{
    True in the lowest of the lanes that reach the op together, and false in the
    others.

    ```mlir
    %leads = kernel.elect
    ```
  }];
  let results = (outs I1:$result);
  let assemblyFormat = "attr-dict";
}
