//===- KernelTypes.td - Types of the kernel dialect -------*- tablegen -*-===//
//
// The scalars are i1, i8, i16, i32, i64, f16, f32 and f64, and a vector is the
// builtin type with 1 to 64 of them. Memory and composites may also hold ui8 to
// ui64, which tell the host how to read the bits; they load as i8 to i64.
//
//===----------------------------------------------------------------------===//

#ifndef KERNEL_TYPES_TD
#define KERNEL_TYPES_TD

include "kernel/Dialect/Kernel/IR/KernelBase.td"

class Kernel_Type<string name, string keyword> : TypeDef<Kernel_Dialect, name> {
  let mnemonic = keyword;
}

// 0 leaves it to the memory space.
def Kernel_Stride : DefaultValuedParameter<"uint32_t", "0">;

def Kernel_ArrayType : Kernel_Type<"Array", "array"> {
  let summary = "Elements of one type";
  let description = [{
    A length of `?` (`ShapedType::kDynamic`) is allowed only for a whole storage
    buffer, or the last member of one. The bound range decides it. A `stride` in
    bytes takes the place of the one that the memory space would give, in a
    parameter.

    ```mlir
    !kernel.array<16 x array<17 x f32>>
    !kernel.array<? x ui32>
    !kernel.array<? x f32, stride 16>
    ```
  }];
  let parameters = (ins "int64_t":$length, "Type":$element,
                        Kernel_Stride:$stride);
  let assemblyFormat = [{
    `<` custom<Length>($length) `x` custom<NestedType>($element)
    (`,` `stride` $stride^)? `>`
  }];
  let builders = [
    TypeBuilder<(ins "int64_t":$length, "Type":$element), [{
      return $_get($_ctxt, length, element, 0);
    }]>,
    TypeBuilderWithInferredContext<(ins "int64_t":$length, "Type":$element), [{
      return $_get(element.getContext(), length, element, 0);
    }]>
  ];
  let genVerifyDecl = 1;
  let extraClassDeclaration = [{
    bool hasRunTimeLength() const { return ShapedType::isDynamic(getLength()); }
  }];
}

def Kernel_MatrixType : Kernel_Type<"Matrix", "matrix"> {
  let summary = "Two to four column vectors";
  let description = [{
    Its `stride` is that of an array of its columns.

    ```mlir
    !kernel.matrix<3 x vector<3xf32>>
    !kernel.matrix<2 x vector<2xf32>, stride 16>
    ```
  }];
  let parameters = (ins "int64_t":$columns, "VectorType":$column,
                        Kernel_Stride:$stride);
  let assemblyFormat =
      "`<` $columns `x` qualified($column) (`,` `stride` $stride^)? `>`";
  let builders = [
    TypeBuilder<(ins "int64_t":$columns, "VectorType":$column), [{
      return $_get($_ctxt, columns, column, 0);
    }]>
  ];
  let genVerifyDecl = 1;
}

def Kernel_StructType : Kernel_Type<"Struct", "struct"> {
  let summary = "Named members";
  let description = [{
    Offsets follow from the memory space: std140 in `uniform`, std430 in
    `storage`. In a parameter, those given with `at`, for all members or none,
    take their place.

    ```mlir
    !kernel.struct<"body", "place": vector<3xf32>, "mass": f32>
    !kernel.struct<"sparse", "key": i32 at 0, "value": f32 at 16>
    ```
  }];
  let parameters = (ins StringRefParameter<>:$name,
                        ArrayRefParameter<"StringAttr">:$memberNames,
                        ArrayRefParameter<"Type">:$memberTypes,
                        ArrayRefParameter<"uint32_t">:$offsets);
  let assemblyFormat =
      "`<` $name `` custom<Members>($memberNames, $memberTypes, $offsets) `>`";
  let builders = [
    TypeBuilder<(ins "StringRef":$name, "ArrayRef<StringAttr>":$memberNames,
                     "ArrayRef<Type>":$memberTypes), [{
      return $_get($_ctxt, name, memberNames, memberTypes, ArrayRef<uint32_t>());
    }]>
  ];
  let genVerifyDecl = 1;
}

def Kernel_FragmentType : Kernel_Type<"Fragment", "fragment"> {
  let summary = "One lane's share of a matrix that a subgroup holds";
  let description = [{
    Vulkan's cooperative matrix. Which lane has which elements is the device's
    choice, and the same for all fragments of one shape and use. Only private
    memory holds one. It has up to 256 rows and 256 columns.

    ```mlir
    !kernel.fragment<16 x 8 x f16, b>
    !kernel.fragment<16 x 16 x f32, accumulator>
    ```
  }];
  let parameters = (ins "int64_t":$rows, "int64_t":$columns, "Type":$element,
                        EnumParameter<Kernel_FragmentUse>:$use);
  let assemblyFormat = "`<` $rows `x` $columns `x` $element `,` $use `>`";
  let genVerifyDecl = 1;
}

def Kernel_ImageType : Kernel_Type<"Image", "image"> {
  let summary = "A two-dimensional storage image";
  let description = [{
    Exists only behind a reference in the `image` space.

    ```mlir
    !kernel.ref<image<rgba8>, image, read>
    ```
  }];
  let parameters = (ins EnumParameter<Kernel_ImageFormat>:$format);
  let assemblyFormat = "`<` $format `>`";
  let extraClassDeclaration = [{
    /// The type of each of a texel's four components: f32 or i32.
    Type getComponentType() const;
  }];
}

def Kernel_RefType : Kernel_Type<"Ref", "ref"> {
  let summary = "A place in memory";
  let description = [{
    The root of an access. References are parameters of kernels and functions,
    or come from `kernel.shared`, `kernel.variable` and `kernel.view`; they
    never flow through `scf`. `read` promises that nothing changes the memory
    during the launch, and the `uniform` space always has it.

    ```mlir
    !kernel.ref<array<? x f32>, storage, read>
    !kernel.ref<ui32, uniform, read>
    ```
  }];
  let parameters = (ins "Type":$element, EnumParameter<Kernel_Space>:$space,
                        "bool":$readOnly);
  let assemblyFormat = [{
    `<` custom<NestedType>($element) `,` $space `` custom<ReadOnly>($readOnly) `>`
  }];
  let builders = [
    TypeBuilderWithInferredContext<(ins "Type":$element, "Space":$space,
                                        CArg<"bool", "false">:$readOnly), [{
      return $_get(element.getContext(), element, space,
                   readOnly || space == Space::Uniform);
    }]>
  ];
  let genVerifyDecl = 1;
}

def Kernel_LabelType : Kernel_Type<"Label", "label"> {
  let summary = "Names a `kernel.scope`, for `kernel.exit`";
}

def Kernel_Integer : AnyTypeOf<[I8, I16, I32, I64]>;
def Kernel_Float : AnyTypeOf<[F16, F32, F64]>;
def Kernel_Number : AnyTypeOf<[I8, I16, I32, I64, F16, F32, F64]>;
def Kernel_Scalar : AnyTypeOf<[I1, I8, I16, I32, I64, F16, F32, F64]>;
def Kernel_Value : Type<CPred<"::mlir::kernel::isValueType($_self)">,
                        "scalar, vector, matrix, struct or array of a length">;

#endif // KERNEL_TYPES_TD
