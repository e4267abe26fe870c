//===- KernelFragmentOps.td - Matrices of a subgroup ------*- tablegen -*-===//

class Kernel_TileOp<string mnemonic, code writes, code fragment>
    : Kernel_AccessOp<mnemonic, writes, [Kernel_TileOpInterface, Kernel_Varying]> {
  let extraClassDeclaration = "bool writes() { return " # writes # "; }\n" #
      "FragmentType getFragmentType() { return " # fragment # ".getType(); }";
}

def Kernel_FragmentLoadOp
    : Kernel_TileOp<"fragment_load", "false", "getResult()"> {
  let summary = "Read a matrix, as a subgroup";
  let description = [{
    All lanes of a subgroup must reach it together, with equal operands. The
    path leads to a number or a vector in an array with no gaps, in shared
    memory or a buffer. The matrix's first row, or with `column_major` its first
    column, is the bytes from there on. Each other starts `stride` elements of
    the array after the one before. What is out of range reads as zero.

    ```mlir
    %a = kernel.fragment_load %tile[%first] stride %c16
        : <array<256 x f16>, shared> -> <16 x 16 x f16, a>
    ```
  }];
  let arguments = (ins Kernel_RefType:$root, Variadic<I32>:$indices,
                       I32:$stride, UnitAttr:$column_major, UnitAttr:$in_bounds);
  let results = (outs Kernel_FragmentType:$result);
  let assemblyFormat = [{
    $root `[` $indices `]` `stride` $stride
    oilist(`column_major` $column_major | `in_bounds` $in_bounds)
    attr-dict `:` type($root) `->` type($result)
  }];
}

def Kernel_FragmentStoreOp
    : Kernel_TileOp<"fragment_store", "true", "getValue()"> {
  let summary = "Write a matrix, as a subgroup";
  let description = [{
    Writes where `kernel.fragment_load` would read. Since any lane may write any
    element, even a lane of the same subgroup needs a barrier to read one.

    ```mlir
    kernel.fragment_store %sum, %c[%first] stride %width
        : <16 x 16 x f32, accumulator>, <array<? x f32>, storage>
    ```
  }];
  let arguments = (ins Kernel_FragmentType:$value, Kernel_RefType:$root,
                       Variadic<I32>:$indices, I32:$stride,
                       UnitAttr:$column_major, UnitAttr:$in_bounds);
  let assemblyFormat = [{
    $value `,` $root `[` $indices `]` `stride` $stride
    oilist(`column_major` $column_major | `in_bounds` $in_bounds)
    attr-dict `:` type($value) `,` type($root)
  }];
}

def Kernel_FragmentMultiplyOp : Kernel_SubgroupOp<"fragment_multiply",
    [AllTypesMatch<["addend", "result"]>]> {
  let summary = "`lhs` times `rhs`, plus `addend`";
  let description = [{
    All lanes of a subgroup must reach it together. The order and the precision
    of a sum of floats are the device's. Integers wrap, and a factor's are
    unsigned unless it is marked.

    ```mlir
    %next = kernel.fragment_multiply %a, %b, %sum
        : <16 x 8 x f16, a>, <8 x 16 x f16, b>, <16 x 16 x f32, accumulator>
    ```
  }];
  let arguments = (ins Kernel_FragmentType:$lhs, Kernel_FragmentType:$rhs,
                       Kernel_FragmentType:$addend, UnitAttr:$signed_lhs,
                       UnitAttr:$signed_rhs);
  let results = (outs Kernel_FragmentType:$result);
  let assemblyFormat = [{
    $lhs `,` $rhs `,` $addend
    oilist(`signed_lhs` $signed_lhs | `signed_rhs` $signed_rhs)
    attr-dict `:` type($lhs) `,` type($rhs) `,` type($addend)
  }];
  let hasVerifier = 1;
}

class Kernel_ElementOf<string fragment, string element> : TypesMatchWith<
    "has the fragment's element type", fragment, element,
    "::llvm::cast<::mlir::kernel::FragmentType>($_self).getElement()">;

def Kernel_FragmentSplatOp : Kernel_Op<"fragment_splat",
    [Pure, Kernel_Uniform, Kernel_ElementOf<"result", "value">]> {
  let summary = "A fragment with `value` in each element";
  let arguments = (ins Kernel_Number:$value);
  let results = (outs Kernel_FragmentType:$result);
  let assemblyFormat = "$value attr-dict `:` type($result)";
}

def Kernel_FragmentLengthOp
    : Kernel_Op<"fragment_length", [Pure, Kernel_Uniform]> {
  let summary = "How many elements of a fragment each lane has";
  let description = [{
    ```mlir
    %count = kernel.fragment_length !kernel.fragment<16 x 16 x f32, accumulator>
    ```
  }];
  let arguments = (ins TypeAttrOf<Kernel_FragmentType>:$fragment_type);
  let results = (outs I32:$result);
  let assemblyFormat = "$fragment_type attr-dict";
}

def Kernel_FragmentExtractOp : Kernel_Op<"fragment_extract",
    [Pure, Kernel_Varying, Kernel_ElementOf<"fragment", "result">]> {
  let summary = "One of this lane's elements; zero past the length";
  let arguments = (ins Kernel_FragmentType:$fragment, I32:$position);
  let results = (outs Kernel_Number:$result);
  let assemblyFormat = "$fragment `[` $position `]` attr-dict `:` type($fragment)";
}

def Kernel_FragmentInsertOp : Kernel_Op<"fragment_insert", [
    Pure, Kernel_Uniform, AllTypesMatch<["fragment", "result"]>,
    Kernel_ElementOf<"fragment", "value">]> {
  let summary = "A fragment with one of this lane's elements replaced";
  let description = [{ Past the length, nothing is replaced. }];
  let arguments = (ins Kernel_Number:$value, Kernel_FragmentType:$fragment,
                       I32:$position);
  let results = (outs Kernel_FragmentType:$result);
  let assemblyFormat = [{
    $value `,` $fragment `[` $position `]` attr-dict `:` type($fragment)
  }];
}
