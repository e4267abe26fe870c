//===- HostBase.td - The host dialect and its types --------*- tablegen -*-===//

#ifndef KERNEL_DIALECT_HOST_HOSTBASE_TD
#define KERNEL_DIALECT_HOST_HOSTBASE_TD

include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/EnumAttr.td"
include "mlir/IR/OpBase.td"

def Host_Dialect : Dialect {
  let name = "host";
  let cppNamespace = "::mlir::host";
  let summary = "Programs that hold data and launch kernels";
  let description = [{
    Host code is `func` functions inside a `host.program`. Numbers come from
    `arith` and `math`; vectors, scopes, loops and exits from `kernel`.

    A string, an array, a record and a buffer are *objects*: a value of such a
    type is a handle. Each object has one owner, which must end it with
    `host.release` on every path. An op that gives an object gives ownership,
    except for `host.load`; one that takes an object borrows it, except for
    `host.store`, `host.release` and the first operand of `host.append`.

    An op that *fails* stops the program with a message at its location.
  }];
  let dependentDialects = ["::mlir::kernel::KernelDialect"];
  let useDefaultTypePrinterParser = 1;
  let hasOperationAttrVerify = 1;
  let hasRegionArgAttrVerify = 1;
  let hasRegionResultAttrVerify = 1;
}

class Host_Type<string name, string keyword> : TypeDef<Host_Dialect, name> {
  let mnemonic = keyword;
}

def Host_StringType : Host_Type<"String", "string"> {
  let summary = "Bytes of text";
}

def Host_ArrayType : Host_Type<"Array", "array"> {
  let summary = "Elements of one type";
  let description = [{
    With a length of `?` it is a list, which carries its length.

    ```mlir
    !host.array<16 x f32>
    !host.array<? x !host.string>
    ```
  }];
  let parameters = (ins "int64_t":$length, "Type":$element);
  let assemblyFormat = "`<` custom<Length>($length) `x` $element `>`";
  let genVerifyDecl = 1;
  let extraClassDeclaration = [{
    bool isList() const { return ShapedType::isDynamic(getLength()); }
  }];
}

def Host_RecordType : Host_Type<"Record", "record"> {
  let summary = "Fields of any types";
  let parameters = (ins OptionalArrayRefParameter<"Type">:$fields);
  let assemblyFormat = "`<` (`>`) : ($fields^ `>`)?";
  let genVerifyDecl = 1;
}

def Host_BufferType : Host_Type<"Buffer", "buffer"> {
  let summary = "Memory that a kernel can be given";
  let description = [{
    Holds a number, a vector, or a `!kernel.array` of those. It goes to the
    device when a launch first uses it.

    ```mlir
    !host.buffer<!kernel.array<256 x ui32>>
    ```
  }];
  let parameters = (ins "Type":$data);
  let assemblyFormat = "`<` $data `>`";
  let genVerifyDecl = 1;
  let extraClassDeclaration = [{
    /// The number or vector that it holds one or more of.
    Type getElement() const;
    int64_t getLength() const;
  }];
}

def Host_RefType : Host_Type<"Ref", "ref"> {
  let summary = "A variable, an element or a field";
  let parameters = (ins "Type":$element);
  let assemblyFormat = "`<` $element `>`";
  let genVerifyDecl = 1;
}

def Host_OpaqueType : Host_Type<"Opaque", "opaque"> {
  let summary = "What only `host.unsupported` can make";
}

def Host_Object : AnyTypeOf<[
  Host_StringType, Host_ArrayType, Host_RecordType, Host_BufferType]>;

def Host_DenseArrayAttr
    : Attr<CPred<"::llvm::isa<::mlir::DenseArrayAttr>($_self)">, "dense array"> {
  let storageType = "::mlir::DenseArrayAttr";
  let returnType = "::mlir::DenseArrayAttr";
  let convertFromStorage = "$_self";
}

def Host_Question : I32EnumAttr<"Question", "fact about the device", [
  I32EnumAttrCase<"Uploads", 0, "uploads">,
  I32EnumAttrCase<"Launches", 1, "launches">,
  I32EnumAttrCase<"Readbacks", 2, "readbacks">,
  I32EnumAttrCase<"Fences", 3, "fences">,
  I32EnumAttrCase<"Releases", 4, "releases">,
  I32EnumAttrCase<"Available", 5, "available">]> {
  let cppNamespace = "::mlir::host";
}

#endif // KERNEL_DIALECT_HOST_HOSTBASE_TD
