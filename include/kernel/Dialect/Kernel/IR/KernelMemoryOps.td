//===- KernelMemoryOps.td - Memory and its accesses -------*- tablegen -*-===//

class Kernel_AllocationOp<string mnemonic> : Kernel_Op<mnemonic, [
    Kernel_Uniform,
    DeclareOpInterfaceMethods<OpAsmOpInterface, ["getAsmResultNames"]>]> {
  let results = (outs Res<Kernel_RefType, "", [MemAlloc]>:$result);
  let hasVerifier = 1;
  let extraClassDefinition = [{
    void $cppClass::getAsmResultNames(OpAsmSetValueNameFn setName) {
      setName(getResult(), getName());
    }
  }];
}

def Kernel_SharedOp : Kernel_AllocationOp<"shared"> {
  let summary = "Memory that a workgroup shares";
  let description = [{
    Each workgroup has its own, all zeros before any of its invocations starts,
    unless it is `uninitialized`. It stands directly in a compute kernel's body.

    ```mlir
    %tile = kernel.shared "tile" : <array<256 x f32>, shared>
    ```
  }];
  let arguments = (ins StrAttr:$name, UnitAttr:$uninitialized);
  let builders = [
    OpBuilder<(ins "StringRef":$name, "Type":$element), [{
      build($_builder, $_state, RefType::get(element, Space::Shared), name);
    }]>
  ];
  let assemblyFormat = [{
    $name (`uninitialized` $uninitialized^)? attr-dict `:` type($result)
  }];
}

def Kernel_VariableOp : Kernel_AllocationOp<"variable"> {
  let summary = "Memory of one invocation";
  let description = [{
    All zeros each time that the op runs. Legalisation turns it into SSA values,
    unless it is large or indexed by what is not a constant.

    ```mlir
    %sum = kernel.variable "sum" : <f32, private>
    ```
  }];
  let arguments = (ins StrAttr:$name);
  let builders = [
    OpBuilder<(ins "StringRef":$name, "Type":$element), [{
      build($_builder, $_state, RefType::get(element, Space::Private), name);
    }]>
  ];
  let assemblyFormat = "$name attr-dict `:` type($result)";
}

def Kernel_ViewOp : Kernel_Op<"view",
    [Pure, Kernel_Uniform, InferTypeOpAdaptor]> {
  let summary = "A reference to part of another";
  let description = [{
    For passing to a function. An access through it is the access through its
    root with the two paths joined, bounds checks included; inlining joins them.

    ```mlir
    %row = kernel.view %grid[%y] : <array<8 x array<8 x f32>>, shared>
    ```
  }];
  let arguments = (ins Kernel_RefType:$root, Variadic<I32>:$indices);
  let results = (outs Kernel_RefType:$result);
  let assemblyFormat = "$root `[` $indices `]` attr-dict `:` type($root)";
}

def Kernel_LengthOp : Kernel_Op<"length", [Pure, Kernel_Uniform]> {
  let summary = "The length of an array, or a side of an image";
  let description = [{
    For a buffer whose last member has no length in its type, it is that one's.

    ```mlir
    %count = kernel.length %data : <array<? x f32>, storage>
    %height = kernel.length %picture y : <image<r32f>, image>
    ```
  }];
  let arguments = (ins Kernel_RefType:$root, OptionalAttr<Kernel_Axis>:$axis);
  let results = (outs I32:$result);
  let builders = [
    OpBuilder<(ins "Value":$root), [{
      build($_builder, $_state, root, AxisAttr());
    }]>,
    OpBuilder<(ins "Value":$image, "unsigned":$axis), [{
      build($_builder, $_state, image,
            AxisAttr::get($_builder.getContext(), static_cast<Axis>(axis)));
    }]>
  ];
  let assemblyFormat = "$root ($axis^)? attr-dict `:` type($root)";
  let hasVerifier = 1;
  let hasFolder = 1;
}

class Kernel_AccessOp<string mnemonic, code writes, list<Trait> traits = []>
    : Kernel_Op<mnemonic, traits # [
        Kernel_AccessOpInterface,
        DeclareOpInterfaceMethods<MemoryEffectsOpInterface>]> {
  let hasVerifier = 1;
  let extraClassDeclaration = "bool writes() { return " # writes # "; }";
  let extraClassDefinition = [{
    void $cppClass::getEffects(
        SmallVectorImpl<MemoryEffects::EffectInstance> &effects) {
      getAccessEffects(*this, effects);
    }
  }];
}

def Kernel_LoadOp : Kernel_AccessOp<"load", "false",
    [Kernel_SometimesUniform, InferTypeOpAdaptor]> {
  let summary = "Read memory";
  let description = [{
    Gives zero if an index is out of range. `uniform` promises that no
    invocation writes the place between the barriers around the load, so that
    all read the same value; its indices must then be uniform too.

    ```mlir
    %cell = kernel.load %tile[%row, %column] : <array<8 x array<8 x f32>>, shared>
    %gain = kernel.load %parameter[] : <f32, uniform, read>
    ```
  }];
  let arguments = (ins Kernel_RefType:$root, Variadic<I32>:$indices,
                       UnitAttr:$in_bounds, UnitAttr:$uniform);
  let results = (outs Kernel_Value:$result);
  let assemblyFormat = [{
    $root `[` $indices `]` oilist(`in_bounds` $in_bounds | `uniform` $uniform)
    attr-dict `:` type($root)
  }];
}

class Kernel_WideOp<string mnemonic, list<Trait> traits>
    : Kernel_Op<mnemonic, traits # [Kernel_Uniform]> {
  let hasVerifier = 1;
}

def Kernel_WideLoadOp : Kernel_WideOp<"wide_load",
    [DeclareOpInterfaceMethods<MemoryEffectsOpInterface>]> {
  let summary = "Read an aligned run of two or four words";
  let description = [{
    Gives the run that holds the element at `index`, and that starts at a
    multiple of its own length. Each element that is out of range is zero;
    `in_bounds` promises that none is.

    The root is an array with no gaps, of 32-bit numbers or of vectors of two or
    four. In shared memory, a run is one such vector. A buffer may also hold
    narrower numbers, which come packed in `i32`s, lowest first; one such
    word is a run too.

    ```mlir
    %pair:2 = kernel.wide_load %data[%i] : <array<? x f32>, storage, read> -> f32, f32
    ```
  }];
  let arguments = (ins Kernel_RefType:$root, I32:$index, UnitAttr:$in_bounds);
  let results = (outs Variadic<AnyTypeOf<[F32, I32]>>:$elements);
  let assemblyFormat = [{
    $root `[` $index `]` (`in_bounds` $in_bounds^)? attr-dict `:` type($root)
    `->` type($elements)
  }];
  let extraClassDeclaration = [{
    /// Whether some wide load can read `root`.
    static bool canRead(RefType root);
    /// Makes the plain loads that give the same.
    SmallVector<Value> createNarrowLoads(OpBuilder &builder);
  }];
}

def Kernel_WideStoreOp : Kernel_WideOp<"wide_store", []> {
  let summary = "Write an aligned run of two or four words";
  let description = [{
    Writes where `kernel.wide_load` would read, and leaves out each element that
    is out of range.

    ```mlir
    kernel.wide_store %data[%i] (%x, %y : f32, f32) : <array<? x f32>, storage>
    ```
  }];
  let arguments = (ins Arg<Kernel_RefType, "", [MemWrite]>:$root, I32:$index,
                       Variadic<AnyTypeOf<[F32, I32]>>:$elements,
                       UnitAttr:$in_bounds);
  let assemblyFormat = [{
    $root `[` $index `]` ` ` `(` $elements `:` type($elements) `)`
    (`in_bounds` $in_bounds^)? attr-dict `:` type($root)
  }];
  let extraClassDeclaration = [{
    /// Makes the plain stores that do the same.
    void createNarrowStores(OpBuilder &builder);
  }];
}

def Kernel_StoreOp : Kernel_AccessOp<"store", "true", [Kernel_Uniform]> {
  let summary = "Write memory";
  let description = [{
    Does nothing if an index is out of range. `exclusive` asks for a proof that
    no other invocation stores to the same element: the program is refused
    without one.

    ```mlir
    kernel.store %sum, %result[%i] : f32, <array<? x f32>, storage>
    ```
  }];
  let arguments = (ins Kernel_Value:$value, Kernel_RefType:$root,
                       Variadic<I32>:$indices, UnitAttr:$in_bounds,
                       UnitAttr:$exclusive);
  let assemblyFormat = [{
    $value `,` $root `[` $indices `]`
    oilist(`in_bounds` $in_bounds | `exclusive` $exclusive)
    attr-dict `:` type($value) `,` type($root)
  }];
}

def Kernel_AtomicOp : Kernel_AccessOp<"atomic",
    "getKind() != AtomicKind::Load",
    [Kernel_Varying, AttrSizedOperandSegments, InferTypeOpAdaptor]> {
  let summary = "Change a number in one step";
  let description = [{
    Gives the former value, or zero if an index is out of range. It is one step
    to the other atomics of the invocations in `scope`, and orders nothing else.
    `load` takes no value, `compare_exchange` the expected and the new one, and
    the others one. `store` reads nothing: it gives zero, and no hand-over passes
    through it.

    The place is an integer of 32 or 64 bits, or an `f32`, in writable storage
    or shared memory. A float takes `addf`, `load`, `store`, `exchange`, and
    `compare_exchange`, which compares bits. A type other than `i32` is written.

    ```mlir
    %ticket = kernel.atomic add device %next[%c0] (%c1) : <array<1 x ui32>, storage>
    %former = kernel.atomic addf workgroup %sum[] (%x) : <f32, shared> -> f32
    ```
  }];
  let arguments = (ins Kernel_AtomicKind:$kind, Kernel_Scope:$scope,
                       Kernel_RefType:$root, Variadic<I32>:$indices,
                       Variadic<AnyTypeOf<[I32, I64, F32]>>:$values,
                       UnitAttr:$in_bounds);
  let results = (outs AnyTypeOf<[I32, I64, F32]>:$result);
  let builders = [
    // Takes the scope of all that can see the memory.
    OpBuilder<(ins "AtomicKind":$kind, "Value":$root, "ValueRange":$indices,
                   "ValueRange":$values, CArg<"bool", "false">:$inBounds)>
  ];
  let assemblyFormat = [{
    $kind $scope $root `[` $indices `]` ` ` `(` $values `)`
    (`in_bounds` $in_bounds^)? attr-dict `:` type($root) ``
    custom<AtomicType>(ref($values), type($values), type($result))
  }];
}

def Kernel_ImageLoadOp : Kernel_AccessOp<"image_load", "false",
    [Kernel_SometimesUniform, InferTypeOpAdaptor]> {
  let summary = "Read a texel";
  let description = [{
    Gives four components: `v 0 0 1` for a format of one channel, and four
    zeros outside the image.

    ```mlir
    %texel:4 = kernel.image_load %picture[%x, %y] : <image<rgba8>, image, read>
    ```
  }];
  let arguments = (ins Kernel_RefType:$root, Variadic<I32>:$indices,
                       UnitAttr:$in_bounds);
  let results = (outs Variadic<AnyTypeOf<[F32, I32]>>:$texel);
  let assemblyFormat = [{
    $root `[` $indices `]` (`in_bounds` $in_bounds^)? attr-dict `:` type($root)
  }];
}

def Kernel_ImageStoreOp : Kernel_AccessOp<"image_store", "true",
    [Kernel_Uniform, AttrSizedOperandSegments]> {
  let summary = "Write a texel";
  let description = [{
    Takes four components, and drops those that the format lacks. Does nothing
    outside the image.

    ```mlir
    kernel.image_store %picture[%x, %y] (%r, %g, %b, %a : f32, f32, f32, f32)
        : <image<rgba8>, image>
    ```
  }];
  let arguments = (ins Kernel_RefType:$root, Variadic<I32>:$indices,
                       Variadic<AnyTypeOf<[F32, I32]>>:$texel,
                       UnitAttr:$in_bounds);
  let assemblyFormat = [{
    $root `[` $indices `]` ` ` `(` $texel `:` type($texel) `)`
    (`in_bounds` $in_bounds^)? attr-dict `:` type($root)
  }];
}

def Kernel_Output : Resource<"::mlir::kernel::OutputResource">;

def Kernel_PrintOp : Kernel_Op<"print", [
    Kernel_Uniform, MemoryEffects<[MemWrite<Kernel_Output>]>]> {
  let summary = "Add text to the launch's output";
  let description = [{
    Each of `parts` is text, which stands as it is, or the type in which the
    next of `values` is shown. The host shows an invocation's text together and
    in order, by workgroup and then by local index, up to [a limit](limits.md).
    It touches no memory of the kernel's, and orders nothing.

    ```mlir
    kernel.print ["row ", ui32, ": ", f32, "\0A"] (%row, %sum : i32, f32)
    ```
  }];
  let arguments = (ins ArrayAttr:$parts, Variadic<Kernel_Scalar>:$values);
  let assemblyFormat =
      "$parts (` ` `(` $values^ `:` type($values) `)`)? attr-dict";
  let hasVerifier = 1;
}
