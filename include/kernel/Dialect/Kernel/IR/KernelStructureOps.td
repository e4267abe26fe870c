//===- KernelStructureOps.td - Kernels, ids and exits -----*- tablegen -*-===//

def Kernel_FuncOp : Kernel_Op<"func", [
    FunctionOpInterface, IsolatedFromAbove, HasParent<"::mlir::ModuleOp">,
    DeclareOpInterfaceMethods<OpAsmOpInterface, ["getAsmBlockArgumentNames"]>]> {
  let summary = "An entry point";
  let description = [{
    Each parameter is a reference in the `storage`, `uniform` or `image` space.
    Its [attributes](attributes.md) say what the host calls it, where it is
    bound, and what it may overlap. `launches` lists every launch that the
    program makes, if it makes any.

    Two attributes say how a variant is dispatched. With `merge`, a workgroup
    does the work of that many of the source's along each axis: `workgroup` ids
    then count dispatched workgroups, and `workgroup_count` the source's. With
    `grid_constants`, the first workgroup's id and the counts come from push
    constants, so that a launch may be split. `merge` needs it. A merge pays in
    launches of `least_workgroups` or more.

    ```mlir
    kernel.func @double(%data: !kernel.ref<array<? x f32>, storage>)
        workgroup_size [64, 1, 1] {
      kernel.return
    }
    kernel.func @shade() fragment { kernel.return }
    ```
  }];
  let arguments = (ins
    SymbolNameAttr:$sym_name,
    TypeAttrOf<FunctionType>:$function_type,
    Kernel_Stage:$stage,
    ConfinedAttr<DenseI32ArrayAttr, [DenseArrayCount<3>,
        DenseArrayStrictlyPositive<DenseI32ArrayAttr>]>:$workgroup_size,
    OptionalAttr<TypedArrayAttrBase<Kernel_LaunchAttr, "launches">>:$launches,
    OptionalAttr<ConfinedAttr<DenseI32ArrayAttr, [DenseArrayCount<3>,
        DenseArrayStrictlyPositive<DenseI32ArrayAttr>]>>:$merge,
    OptionalAttr<ConfinedAttr<I64Attr, [IntNonNegative]>>:$least_workgroups,
    UnitAttr:$grid_constants,
    OptionalAttr<DictArrayAttr>:$arg_attrs,
    OptionalAttr<DictArrayAttr>:$res_attrs);
  let regions = (region SizedRegion<1>:$body);
  let skipDefaultBuilders = 1;
  let builders = [
    // Makes a kernel with no parameters, whose body holds only its terminator.
    OpBuilder<(ins "StringRef":$name, "ArrayRef<int32_t>":$workgroupSize,
                   CArg<"Stage", "Stage::Compute">:$stage)>
  ];
  let hasCustomAssemblyFormat = 1;
  let hasVerifier = 1;
  let hasRegionVerifier = 1;
  let extraClassDeclaration = [{
    static constexpr StringLiteral nameAttrName = "kernel.name";
    static constexpr StringLiteral setAttrName = "kernel.set";
    static constexpr StringLiteral bindingAttrName = "kernel.binding";
    static constexpr StringLiteral offsetAttrName = "kernel.offset";
    static constexpr StringLiteral pushConstantAttrName = "kernel.push_constant";
    static constexpr StringLiteral overlapGroupAttrName = "kernel.overlap_group";
    static constexpr StringLiteral coherentAttrName = "kernel.coherent";
    static constexpr StringLiteral unsharedAttrName = "kernel.unshared";
    static constexpr StringLiteral inPlaceAttrName = "kernel.in_place";
    static constexpr StringLiteral viewAttrName = "kernel.view";
    static constexpr StringLiteral aliasesAttrName = "kernel.aliases";

    BlockArgument addParameter(StringRef name, RefType type, Location location,
                               unsigned set = 0);
    StringRef getParameterName(unsigned index);
    unsigned getParameterSet(unsigned index);
    /// The number of invocations in a workgroup.
    int64_t getInvocationCount();

    Region *getCallableRegion() { return &getBody(); }
    ArrayRef<Type> getArgumentTypes() { return getFunctionType().getInputs(); }
    ArrayRef<Type> getResultTypes() { return getFunctionType().getResults(); }
  }];
}

def Kernel_ReturnOp : Kernel_Op<"return", [
    Pure, Terminator, ReturnLike, HasParent<"FuncOp">]> {
  let summary = "The end of a kernel";
  let description = [{ To return early, leave a `kernel.scope`. }];
  let assemblyFormat = "attr-dict";
}

def Kernel_IdOp : Kernel_Op<"id", [
    Pure, Kernel_SometimesUniform,
    DeclareOpInterfaceMethods<OpAsmOpInterface, ["getAsmResultNames"]>]> {
  let summary = "Where the invocation is, and among how many";
  let description = [{
    `local`, `global`, `workgroup`, `workgroup_size` and `workgroup_count` take
    an axis; `global` is `workgroup * workgroup_size + local`. `local_index`
    counts a workgroup's invocations, x fastest. Nothing ties `lane` and
    `subgroup` to it. `subgroup_count` is how many subgroups the workgroup has.
    `vertex` is for vertex shaders, the rest for compute.

    ```mlir
    %column = kernel.id global x
    %me = kernel.id local_index
    ```
  }];
  let arguments = (ins Kernel_IdKind:$kind, OptionalAttr<Kernel_Axis>:$axis);
  let results = (outs I32:$result);
  let builders = [
    OpBuilder<(ins "IdKind":$kind), [{
      build($_builder, $_state, kind, AxisAttr());
    }]>,
    OpBuilder<(ins "IdKind":$kind, "unsigned":$axis), [{
      build($_builder, $_state, kind,
            AxisAttr::get($_builder.getContext(), static_cast<Axis>(axis)));
    }]>
  ];
  let assemblyFormat = "$kind ($axis^)? attr-dict";
  let hasVerifier = 1;
  let hasFolder = 1;
  let extraClassDeclaration = [{
    /// The axis as 0, 1 or 2; 0 for a kind that has none.
    unsigned getDimension() {
      return static_cast<unsigned>(getAxis().value_or(Axis::X));
    }
  }];
}

def Kernel_FragCoordOp : Kernel_Op<"frag_coord", [Pure, Kernel_Varying]> {
  let summary = "A component of a fragment's position";
  let description = [{
    ```mlir
    %depth = kernel.frag_coord z
    ```
  }];
  let arguments = (ins Kernel_Axis:$axis);
  let results = (outs F32:$result);
  let assemblyFormat = "$axis attr-dict";
}

def Kernel_ScopeOp : Kernel_Op<"scope", [
    SingleBlock, NoTerminator, RecursiveMemoryEffects]> {
  let summary = "A block that may be left early";
  let description = [{
    Runs its body once, or until a `kernel.exit` names its label. It gives no
    values: they leave through variables. `break` leaves a scope around a loop,
    `continue` one around its body, and `return` one around a function's.

    ```mlir
    kernel.scope %done {
      kernel.loop {
        scf.if %finished { kernel.exit %done }
      }
    }
    ```
  }];
  let regions = (region SizedRegion<1>:$region);
  let skipDefaultBuilders = 1;
  // Makes the empty body too.
  let builders = [OpBuilder<(ins)>];
  let hasCustomAssemblyFormat = 1;
  let hasVerifier = 1;
  let extraClassDeclaration = [{
    Value getLabel() { return getBody()->getArgument(0); }
  }];
}

def Kernel_LoopOp : Kernel_Op<"loop", [
    SingleBlock, NoTerminator, NoRegionArguments]> {
  let summary = "Repeat until an exit";
  let description = [{ Only a `kernel.exit` ends it; see `kernel.scope`. }];
  let regions = (region SizedRegion<1>:$region);
  let skipDefaultBuilders = 1;
  // Makes the empty body too.
  let builders = [OpBuilder<(ins), [{ $_state.addRegion()->emplaceBlock(); }]>];
  let assemblyFormat = "attr-dict-with-keyword $region";
}

def Kernel_ExitOp : Kernel_Op<"exit"> {
  let summary = "Leave a scope";
  let description = [{
    Goes on after the `kernel.scope` of the label. It is not a terminator, and
    what follows it in its block never runs. Only `scf.if`, `kernel.loop` and
    `kernel.scope` may lie between it and that scope.
  }];
  let arguments = (ins Kernel_LabelType:$label);
  let assemblyFormat = "$label attr-dict";
  let hasVerifier = 1;
}
