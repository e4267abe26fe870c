//===- KernelValueOps.td - Composites and total arithmetic -*- tablegen -*-===//

def Kernel_ComposeOp : Kernel_Op<"compose", [Pure, Kernel_Uniform]> {
  let summary = "Make a vector, matrix, struct or array";
  let description = [{
    Takes every direct part, in order.

    ```mlir
    %point = kernel.compose %x, %y : (f32, f32) -> vector<2xf32>
    ```
  }];
  let arguments = (ins Variadic<Kernel_Value>:$parts);
  let results = (outs Kernel_Value:$result);
  let assemblyFormat = "$parts attr-dict `:` functional-type($parts, $result)";
  let hasVerifier = 1;
}

def Kernel_ExtractOp : Kernel_Op<"extract",
    [Pure, Kernel_Uniform, InferTypeOpAdaptor]> {
  let summary = "Take a direct part of a composite";
  let description = [{
    To index by what is not a constant, store the composite in a variable.

    ```mlir
    %y = kernel.extract %point[1] : vector<2xf32>
    ```
  }];
  let arguments = (ins Kernel_Value:$composite, I32Attr:$position);
  let results = (outs Kernel_Value:$result);
  let assemblyFormat =
      "$composite `[` $position `]` attr-dict `:` type($composite)";
}

// `arith` leaves the edge cases of these undefined. They stay total until
// `--kernel-expand-checks`, and work on vectors by component.
class Kernel_TotalOp<string mnemonic> : Kernel_Op<mnemonic,
    [Pure, SameOperandsAndResultType] # ElementwiseMappable.traits> {
  let arguments = (ins ScalarOrVectorOf<[Kernel_Integer]>:$lhs,
                       ScalarOrVectorOf<[Kernel_Integer]>:$rhs);
  let results = (outs ScalarOrVectorOf<[Kernel_Integer]>:$result);
  let assemblyFormat = "$lhs `,` $rhs attr-dict `:` type($result)";
  let hasFolder = 1;
}

def Kernel_DivSIOp : Kernel_TotalOp<"divsi"> {
  let summary = "Signed quotient, toward zero; 0 for a divisor of 0";
  let description = [{ The least integer divided by -1 wraps to itself. }];
}
def Kernel_DivUIOp : Kernel_TotalOp<"divui"> {
  let summary = "Unsigned quotient; 0 for a divisor of 0";
}
def Kernel_RemSIOp : Kernel_TotalOp<"remsi"> {
  let summary = "Remainder with the dividend's sign; 0 for a divisor of 0";
}
def Kernel_RemUIOp : Kernel_TotalOp<"remui"> {
  let summary = "Unsigned remainder; 0 for a divisor of 0";
}
def Kernel_ShLIOp : Kernel_TotalOp<"shli"> {
  let summary = "Shift left by any unsigned count";
}
def Kernel_ShRSIOp : Kernel_TotalOp<"shrsi"> {
  let summary = "Shift right by any unsigned count, copying the sign";
}
def Kernel_ShRUIOp : Kernel_TotalOp<"shrui"> {
  let summary = "Shift right by any unsigned count, filling with zeros";
}

class Kernel_SaturatingOp<string mnemonic> : Kernel_Op<mnemonic,
    [Pure, SameOperandsAndResultShape] # ElementwiseMappable.traits> {
  let description = [{
    Truncates, and stops at the integer type's bounds. NaN gives 0.
  }];
  let arguments = (ins ScalarOrVectorOf<[Kernel_Float]>:$in);
  let results = (outs ScalarOrVectorOf<[Kernel_Integer]>:$out);
  let assemblyFormat = "$in attr-dict `:` type($in) `to` type($out)";
}

def Kernel_FPToSIOp : Kernel_SaturatingOp<"fptosi"> {
  let summary = "Float to signed integer";
}
def Kernel_FPToUIOp : Kernel_SaturatingOp<"fptoui"> {
  let summary = "Float to unsigned integer";
}

// Arithmetic that devices have an instruction for, and `math` no op.
class Kernel_WordOp<string mnemonic>
    : Kernel_Op<mnemonic, [Pure, Elementwise]>;

def Kernel_PackedDotOp : Kernel_WordOp<"packed_dot"> {
  let summary = "The sum of the products of two words' bytes";
  let description = [{
    The bytes of both words are `signed`, or `unsigned`; with `mixed`, those of
    `lhs` alone are signed. The sum always fits.

    ```mlir
    %sum = kernel.packed_dot signed %weights, %inputs
    ```
  }];
  let arguments = (ins Kernel_DotKind:$kind, I32:$lhs, I32:$rhs);
  let results = (outs I32:$result);
  let assemblyFormat = "$kind $lhs `,` $rhs attr-dict";
}

def Kernel_MulHighOp : Kernel_WordOp<"mul_high"> {
  let summary = "The high word of a product of two words";
  let description = [{
    Unlike a product of `i64`, it needs no feature of the device.

    ```mlir
    %quotient = kernel.mul_high %n, %reciprocal
    %high = kernel.mul_high signed %a, %b
    ```
  }];
  let arguments = (ins I32:$lhs, I32:$rhs, UnitAttr:$is_signed);
  let results = (outs I32:$result);
  let assemblyFormat = "(`signed` $is_signed^)? $lhs `,` $rhs attr-dict";
}

def Kernel_ReverseBitsOp : Kernel_WordOp<"reverse_bits"> {
  let summary = "A word's bits in the opposite order";
  let arguments = (ins I32:$word);
  let results = (outs I32:$result);
  let assemblyFormat = "$word attr-dict";
}

def Kernel_PackHalvesOp : Kernel_WordOp<"pack_halves"> {
  let summary = "Two floats as the halves of a word";
  let description = [{
    Rounds each to the nearest `f16`, ties to even. Unlike that type, it needs
    no feature of the device.

    ```mlir
    %word = kernel.pack_halves %low, %high
    ```
  }];
  let arguments = (ins F32:$low, F32:$high);
  let results = (outs I32:$result);
  let assemblyFormat = "$low `,` $high attr-dict";
}

def Kernel_UnpackHalfOp : Kernel_WordOp<"unpack_half"> {
  let summary = "The `f16` in a word's low half, as an `f32`";
  let description = [{ It needs no feature of the device. }];
  let arguments = (ins I32:$word);
  let results = (outs F32:$result);
  let assemblyFormat = "$word attr-dict";
}

def Kernel_LookupOp : Kernel_Op<"lookup", [Pure, Kernel_Uniform]> {
  let summary = "An element of a constant table";
  let description = [{
    Gives zero if the unsigned `index` is out of range.

    ```mlir
    %prime = kernel.lookup %i in dense<[2, 3, 5, 7]> : tensor<4xi32> -> i32
    ```
  }];
  let arguments = (ins I32:$index, ElementsAttr:$table);
  let results = (outs Kernel_Number:$result);
  let assemblyFormat = "$index `in` $table attr-dict `->` type($result)";
  let hasVerifier = 1;
  let hasFolder = 1;
  let extraClassDeclaration = [{
    /// The bits of what it gives for `position`.
    uint64_t getBits(uint64_t position);
  }];
}

def Kernel_UnmodelledOp : Kernel_Op<"unmodelled", [
    Kernel_Varying, DeclareOpInterfaceMethods<MemoryEffectsOpInterface>]> {
  let summary = "Stands for an instruction that has no op";
  let description = [{
    Its results may be anything. If it `acts`, it may read and write all of each
    reference that it is given, and memory of its own, and may be a fence, a
    signal or a wait. So a verdict stays sound, and no code can be made for it.

    ```mlir
    %texel = kernel.unmodelled "OpImageFetch"(%x, %y) : (i32, i32) -> f32
    kernel.unmodelled "OpAtomicFMinEXT" acts(%data, %x)
        : (!kernel.ref<array<? x f32>, storage>, f32) -> ()
    ```
  }];
  let arguments = (ins StrAttr:$what, UnitAttr:$acts, Variadic<AnyType>:$inputs);
  let results = (outs Variadic<Kernel_Value>:$outputs);
  let assemblyFormat = [{
    $what (`acts` $acts^)? `` `(` $inputs `)` attr-dict `:`
    functional-type($inputs, $outputs)
  }];
  let hasVerifier = 1;
}
