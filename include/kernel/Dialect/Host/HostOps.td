//===- HostOps.td - Ops of the host dialect ----------------*- tablegen -*-===//

#ifndef KERNEL_DIALECT_HOST_HOSTOPS_TD
#define KERNEL_DIALECT_HOST_HOSTOPS_TD

include "kernel/Dialect/Host/HostBase.td"
include "mlir/IR/SymbolInterfaces.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

class Host_Op<string mnemonic, list<Trait> traits = []>
    : Op<Host_Dialect, mnemonic, traits>;

class Host_PlaceHolds<string value> : TypesMatchWith<
    "the place holds the value's type", "place", value,
    "::llvm::cast<::mlir::host::RefType>($_self).getElement()">;

def Host_ProgramOp : Host_Op<"program", [
    IsolatedFromAbove, NoRegionArguments, NoTerminator, SingleBlock,
    SymbolTable, HasParent<"::mlir::ModuleOp">]> {
  let summary = "The host's functions";
  let description = [{
    Keeps host code, and its names, apart from the kernels around it. The
    program starts at `@main`, if there is one, which gives the exit status.

    ```mlir
    host.program {
      func.func @main() -> i32 { ... }
    }
    ```
  }];
  let regions = (region SizedRegion<1>:$region);
  let skipDefaultBuilders = 1;
  let builders = [OpBuilder<(ins), [{ $_state.addRegion()->emplaceBlock(); }]>];
  let assemblyFormat = "attr-dict-with-keyword $region";
  let hasRegionVerifier = 1;
  let extraClassDeclaration = [{
    static constexpr StringLiteral entryName = "main";
    /// Null if the program has nothing to run.
    func::FuncOp getEntry();
  }];
}

//===----------------------------------------------------------------------===//
// Places
//===----------------------------------------------------------------------===//

def Host_VariableOp : Host_Op<"variable"> {
  let summary = "A place for one value";
  let description = [{
    It starts as zero, or with no object, each time that the op runs.

    ```mlir
    %count = host.variable : <i64>
    ```
  }];
  let results = (outs Res<Host_RefType, "", [MemAlloc]>:$result);
  let assemblyFormat = "attr-dict `:` type($result)";
}

def Host_LoadOp : Host_Op<"load", [Host_PlaceHolds<"result">]> {
  let summary = "Read a place";
  let description = [{ The place still owns an object that is read from it. }];
  let arguments = (ins Arg<Host_RefType, "", [MemRead]>:$place);
  let results = (outs AnyType:$result);
  let assemblyFormat = "$place attr-dict `:` type($place)";
}

def Host_TakeOp : Host_Op<"take", [Host_PlaceHolds<"result">]> {
  let summary = "Move an object out of a place";
  let description = [{ The place is left with none; releasing that is fine. }];
  let arguments = (ins Arg<Host_RefType, "", [MemRead, MemWrite]>:$place);
  let results = (outs Host_Object:$result);
  let assemblyFormat = "$place attr-dict `:` type($place)";
}

def Host_StoreOp : Host_Op<"store", [Host_PlaceHolds<"value">]> {
  let summary = "Write a place";
  let description = [{
    The place becomes the owner of an object. What it held is not released.
  }];
  let arguments = (ins AnyType:$value, Arg<Host_RefType, "", [MemWrite]>:$place);
  let assemblyFormat = "$value `,` $place attr-dict `:` type($place)";
}

def Host_ElementOp : Host_Op<"element", [TypesMatchWith<
    "it refers to an element", "array", "result",
    "::mlir::host::RefType::get($_self.getContext(), "
    "::llvm::cast<::mlir::host::ArrayType>($_self).getElement())">]> {
  let summary = "The place of an array's element";
  let description = [{
    Fails if the index is out of range.

    ```mlir
    %cell = host.element %table[%i] : <16 x f32>
    ```
  }];
  let arguments = (ins Host_ArrayType:$array, I64:$index);
  let results = (outs Host_RefType:$result);
  let assemblyFormat = "$array `[` $index `]` attr-dict `:` type($array)";
}

def Host_FieldOp : Host_Op<"field", [Pure, InferTypeOpAdaptor]> {
  let summary = "The place of a record's field";
  let arguments = (ins Host_RecordType:$record, I32Attr:$position);
  let results = (outs Host_RefType:$result);
  let assemblyFormat = "$record `[` $position `]` attr-dict `:` type($record)";
}

//===----------------------------------------------------------------------===//
// Objects
//===----------------------------------------------------------------------===//

def Host_CreateOp : Host_Op<"create"> {
  let summary = "Make an array or a record of zeros, or an empty list";
  let description = [{
    Its strings and lists are empty. It holds no other objects until they are
    stored in it. Fails if memory runs out, as do all ops that make objects.

    ```mlir
    %table = host.create : !host.array<16 x f32>
    ```
  }];
  let results = (outs AnyTypeOf<[Host_ArrayType, Host_RecordType]>:$result);
  let assemblyFormat = "attr-dict `:` type($result)";
}

def Host_TableOp : Host_Op<"table"> {
  let summary = "Make an array of constant numbers";
  let description = [{
    ```mlir
    %primes = host.table array<i64: 2, 3, 5> : <3 x i64>
    ```
  }];
  let arguments = (ins Host_DenseArrayAttr:$elements);
  let results = (outs Host_ArrayType:$result);
  let assemblyFormat = "$elements attr-dict `:` type($result)";
  let hasVerifier = 1;
}

def Host_CopyOp : Host_Op<"copy", [SameOperandsAndResultType]> {
  let summary = "Copy an object, and all that it owns";
  let arguments = (ins Host_Object:$object);
  let results = (outs Host_Object:$result);
  let assemblyFormat = "$object attr-dict `:` type($object)";
}

def Host_ReleaseOp : Host_Op<"release"> {
  let summary = "End an object, and all that it owns";
  let arguments = (ins Host_Object:$object);
  let assemblyFormat = "$object attr-dict `:` type($object)";
}

def Host_LengthOp : Host_Op<"length"> {
  let summary = "The elements of an array, or the bytes of a string";
  let arguments = (ins AnyTypeOf<[Host_ArrayType, Host_StringType]>:$object);
  let results = (outs I64:$result);
  let assemblyFormat = "$object attr-dict `:` type($object)";
}

def Host_SliceOp : Host_Op<"slice"> {
  let summary = "Copy a range of an array or a buffer to a list";
  let description = [{
    Fails unless `0 <= start <= end <= length`. From a buffer it is a readback,
    as `host.download` is.

    ```mlir
    %part = host.slice %table[%c2 to %c5] : !host.array<16 x f32> -> <? x f32>
    ```
  }];
  let arguments = (ins AnyTypeOf<[Host_ArrayType, Host_BufferType]>:$source,
                       I64:$start, I64:$end);
  let results = (outs Host_ArrayType:$result);
  let assemblyFormat = [{
    $source `[` $start `to` $end `]` attr-dict `:` type($source) `->` type($result)
  }];
  let hasVerifier = 1;
}

//===----------------------------------------------------------------------===//
// Text
//===----------------------------------------------------------------------===//

def Host_TextOp : Host_Op<"text"> {
  let summary = "Make a string";
  let arguments = (ins StrAttr:$text);
  let results = (outs Host_StringType:$result);
  let assemblyFormat = "$text attr-dict";
}

def Host_AppendOp : Host_Op<"append"> {
  let summary = "Lengthen a string";
  let description = [{
    Uses `string` up. An integer is written in decimal, an `i1` as `true` or
    `false`, and a float in the fewest digits that read back the same.

    ```mlir
    %line = host.append %label, %count unsigned : i32
    ```
  }];
  let arguments = (ins Host_StringType:$string,
      AnyTypeOf<[Host_StringType, I1, I8, I16, I32, I64, F16, F32, F64]>:$piece,
      UnitAttr:$is_unsigned);
  let results = (outs Host_StringType:$result);
  let assemblyFormat = [{
    $string `,` $piece (`unsigned` $is_unsigned^)? attr-dict `:` type($piece)
  }];
}

def Host_EqualOp : Host_Op<"equal"> {
  let summary = "Whether two strings have the same bytes";
  let arguments = (ins Host_StringType:$lhs, Host_StringType:$rhs);
  let results = (outs I1:$result);
  let assemblyFormat = "$lhs `,` $rhs attr-dict";
}

def Host_PrintOp : Host_Op<"print"> {
  let summary = "Write a string to stdout or stderr";
  let arguments = (ins Host_StringType:$string, UnitAttr:$to_error);
  let assemblyFormat = "$string (`stderr` $to_error^)? attr-dict";
}

//===----------------------------------------------------------------------===//
// Numbers and failures
//===----------------------------------------------------------------------===//

def Host_SaturateOp : Host_Op<"saturate", [Pure]> {
  let summary = "Float to integer";
  let description = [{
    Truncates, and stops at the integer type's bounds. NaN gives 0.
  }];
  let arguments = (ins AnyTypeOf<[F16, F32, F64]>:$in, UnitAttr:$is_unsigned);
  let results = (outs AnyTypeOf<[I8, I16, I32, I64]>:$out);
  let assemblyFormat = [{
    $in (`unsigned` $is_unsigned^)? attr-dict `:` type($in) `to` type($out)
  }];
}

def Host_AssertOp : Host_Op<"assert"> {
  let summary = "Fail unless a condition holds";
  let description = [{
    A `{}` in the message stands for `value`.

    ```mlir
    host.assert %fits, "{} does not fit 32 bits" (%count)
    ```
  }];
  let arguments = (ins I1:$condition, StrAttr:$message, Optional<I64>:$value);
  let assemblyFormat = "$condition `,` $message (` ` `(` $value^ `)`)? attr-dict";
}

def Host_PanicOp : Host_Op<"panic"> {
  let summary = "Fail with a message";
  let arguments = (ins Host_StringType:$message);
  let assemblyFormat = "$message attr-dict";
}

def Host_UnsupportedOp : Host_Op<"unsupported"> {
  let summary = "Stands for what is checked, but cannot be run";
  let description = [{
    The kernels of such a program can be checked and emitted. Lowering its host
    code is refused if `@main` can reach the op.
  }];
  let arguments = (ins StrAttr:$what);
  let results = (outs AnyType:$result);
  let assemblyFormat = "$what attr-dict `:` type($result)";
}

//===----------------------------------------------------------------------===//
// The device
//===----------------------------------------------------------------------===//

def Host_BufferOp : Host_Op<"buffer"> {
  let summary = "Make a buffer";
  let description = [{
    It holds a copy of `contents`, or zeros. A host `i64` or `f64` may go into
    32 bits; an integer that does not fit fails at the buffer's first use. Only
    an array that is not `scratch` counts among the uploads and releases.

    ```mlir
    %data = host.buffer (%table : !host.array<16 x f64>)
        : <!kernel.array<16 x f32>>
    ```
  }];
  let arguments = (ins Optional<AnyType>:$contents, UnitAttr:$scratch);
  let results = (outs Host_BufferType:$result);
  let assemblyFormat = [{
    (`scratch` $scratch^)? (` ` `(` $contents^ `:` type($contents) `)`)? attr-dict
    `:` type($result)
  }];
  let hasVerifier = 1;
}

def Host_OverwriteOp : Host_Op<"overwrite"> {
  let summary = "Replace a buffer's contents";
  let description = [{
    With a host value, which is uploaded at once, or with those of a buffer of
    the same type.
  }];
  let arguments = (ins AnyType:$contents, Host_BufferType:$buffer);
  let assemblyFormat = [{
    $contents `,` $buffer attr-dict `:` type($contents) `,` type($buffer)
  }];
  let hasVerifier = 1;
}

def Host_DownloadOp : Host_Op<"download"> {
  let summary = "Copy a buffer back";
  let description = [{
    Waits for the launches before it. 32 bits may widen to `i64` or `f64`.
  }];
  let arguments = (ins Host_BufferType:$buffer);
  let results = (outs AnyType:$result);
  let assemblyFormat = "$buffer attr-dict `:` type($buffer) `->` type($result)";
  let hasVerifier = 1;
}

def Host_LaunchOp : Host_Op<"launch", [
    DeclareOpInterfaceMethods<SymbolUserOpInterface>]> {
  let summary = "Queue a kernel";
  let description = [{
    `kernel` is in the module around the program. It is given a buffer for each
    `storage` parameter, and a value for each `uniform` one. Fails for a
    negative count, or beyond the device's limits. A launch that is `continued`
    counts as a part of the one before it.

    ```mlir
    host.launch @scale[%x, %y, %z] (%gain, %data : f32, !host.buffer<f32>)
    ```
  }];
  let arguments = (ins FlatSymbolRefAttr:$kernel, I64:$x, I64:$y, I64:$z,
                       Variadic<AnyType>:$arguments, UnitAttr:$continued);
  let assemblyFormat = [{
    $kernel `[` $x `,` $y `,` $z `]` (` ` `(` $arguments^ `:` type($arguments) `)`)?
    (`continued` $continued^)? attr-dict
  }];
}

def Host_QueryOp : Host_Op<"query"> {
  let summary = "A counter, or whether there is a device (1 or 0)";
  let arguments = (ins Host_Question:$question);
  let results = (outs I64:$result);
  let assemblyFormat = "$question attr-dict";
}

def Host_ResetOp : Host_Op<"reset"> {
  let summary = "Set the counters to zero";
  let assemblyFormat = "attr-dict";
}

#endif // KERNEL_DIALECT_HOST_HOSTOPS_TD
