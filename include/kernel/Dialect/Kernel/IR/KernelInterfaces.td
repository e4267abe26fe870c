//===- KernelInterfaces.td - Interfaces of the dialect ----*- tablegen -*-===//

#ifndef KERNEL_INTERFACES_TD
#define KERNEL_INTERFACES_TD

include "mlir/IR/OpBase.td"

def Kernel_AccessOpInterface : OpInterface<"AccessOpInterface"> {
  let cppNamespace = "::mlir::kernel";
  let description = [{
    An op that touches memory at a root and a path. Each index is an unsigned
    32-bit number, checked against its own length: if one is out of range, the
    access does not happen and gives zero. `in_bounds` promises that none is.
    A struct's member is picked by an `arith.constant`.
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

#endif // KERNEL_INTERFACES_TD
