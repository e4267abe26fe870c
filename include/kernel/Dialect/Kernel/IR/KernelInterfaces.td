//===- KernelInterfaces.td - Interfaces of the dialect ----*- tablegen -*-===//
//
// These are all that an analysis asks of an op that it does not know by name.
// Each is a promise, so an op without them gets the worst case; see Touches.h
// and Agreement.h.
//
//===----------------------------------------------------------------------===//

#ifndef KERNEL_INTERFACES_TD
#define KERNEL_INTERFACES_TD

include "mlir/IR/OpBase.td"

def Kernel_AccessOpInterface : OpInterface<"AccessOpInterface"> {
  let cppNamespace = "::mlir::kernel";
  let description = [{
    An op that touches memory at a root and a path. Each index is an unsigned
    32-bit number, checked against its own length: if one is out of range, the
    access does not happen and gives zero. `in_bounds` promises that none is.
    A struct's member is picked by an `arith.constant`. It touches nothing else
    and orders nothing, and only `kernel.atomic` is atomic. A `TileOpInterface`
    is the exception: its path leads to the first of many elements.
  }];
  let methods = [
    InterfaceMethod<"The reference that the path starts from.",
                    "::mlir::TypedValue<::mlir::kernel::RefType>", "getRoot">,
    InterfaceMethod<"", "::mlir::OpOperand &", "getRootMutable">,
    InterfaceMethod<"The path; for an image, x and y.",
                    "::mlir::OperandRange", "getIndices">,
    InterfaceMethod<"", "::mlir::MutableOperandRange", "getIndicesMutable">,
    InterfaceMethod<"", "bool", "getInBounds">,
    InterfaceMethod<"", "void", "setInBounds", (ins "bool":$value)>,
    InterfaceMethod<"Whether it may change memory.", "bool", "writes">,
  ];
  let extraClassDeclaration = [{
    Space getSpace() { return getRoot().getType().getSpace(); }
  }];
}

def Kernel_TileOpInterface
    : OpInterface<"TileOpInterface", [Kernel_AccessOpInterface]> {
  let cppNamespace = "::mlir::kernel";
  let description = [{
    An access that a subgroup makes together, to *runs* of elements of one
    array. The first starts at the path, and each other `stride` elements after
    the one before. Any lane may touch any of them, but no two lanes store to
    one. An element that is out of range is left out.
  }];
  let methods = [
    InterfaceMethod<"", "::mlir::TypedValue<::mlir::IntegerType>", "getStride">,
    InterfaceMethod<"Whether a run is a column.", "bool", "getColumnMajor">,
    InterfaceMethod<"", "::mlir::kernel::FragmentType", "getFragmentType">,
  ];
  let extraClassDeclaration = [{
    int64_t getRunCount();
    /// In elements of the array, which need not be those of the fragment.
    int64_t getRunLength();
  }];
}

def Kernel_SyncOpInterface : OpInterface<"SyncOpInterface"> {
  let cppNamespace = "::mlir::kernel";
  let description = [{
    An op that involves other invocations, and touches no memory whatever
    effects it claims. Only `kernel.barrier` and `kernel.fence` order any.
  }];
  let methods = [
    InterfaceMethod<"Whom it involves.", "::mlir::kernel::Scope", "getScope">
  ];
}

def Kernel_UniformityOpInterface : OpInterface<"UniformityOpInterface"> {
  let cppNamespace = "::mlir::kernel";
  let description = [{
    An op that says who agrees on its results, and on what it stores. An
    elementwise op with no effect need not, since all agree on it.
  }];
  let methods = [
    InterfaceMethod<[{
      Whether the invocations of one `scope` agree, if they run it together on
      equal operands. The `device` is the whole launch.
    }], "bool", "isUniformIn", (ins "::mlir::kernel::Scope":$scope)>
  ];
}

class Kernel_UniformityTrait<string name> : NativeOpTrait<name> {
  let cppNamespace = "::mlir::kernel";
}

// The two plain answers: its operands decide, or anything may.
def Kernel_Uniform : TraitList<[
    Kernel_UniformityOpInterface, Kernel_UniformityTrait<"AlwaysUniform">]>;
def Kernel_Varying : TraitList<[
    Kernel_UniformityOpInterface, Kernel_UniformityTrait<"NeverUniform">]>;
// For an op that defines `isUniformIn` itself.
def Kernel_SometimesUniform
    : TraitList<[DeclareOpInterfaceMethods<Kernel_UniformityOpInterface>]>;

#endif // KERNEL_INTERFACES_TD
