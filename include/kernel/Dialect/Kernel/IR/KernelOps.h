//===- KernelOps.h - Ops of the kernel dialect ------------------*- C++ -*-===//

#ifndef KERNEL_DIALECT_KERNEL_IR_KERNELOPS_H
#define KERNEL_DIALECT_KERNEL_IR_KERNELOPS_H

#include "kernel/Dialect/Kernel/IR/Annotations.h"
#include "kernel/Dialect/Kernel/IR/KernelTypes.h"
#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

#include "kernel/Dialect/Kernel/IR/KernelInterfaces.h.inc"

namespace mlir::kernel {
template <typename Op>
struct AlwaysUniform : OpTrait::TraitBase<Op, AlwaysUniform> {
  bool isUniformIn(Scope) { return true; }
};
template <typename Op>
struct NeverUniform : OpTrait::TraitBase<Op, NeverUniform> {
  bool isUniformIn(Scope) { return false; }
};
/// What `kernel.print` writes.
struct OutputResource : SideEffects::Resource::Base<OutputResource> {
  StringRef getName() final { return "Output"; }
};
} // namespace mlir::kernel

#define GET_OP_CLASSES
#include "kernel/Dialect/Kernel/IR/KernelOps.h.inc"

namespace mlir::kernel {

/// The `kernel.target` of the module that is or holds `op`; or null.
TargetAttr getTarget(Operation *op);

/// The type that `path` leads to from `type`, or null if it is no path.
Type getTypeAt(Type type, ValueRange path);

/// The composite that each index of `path` picks from.
SmallVector<Type> getIndexedTypes(Type type, ValueRange path);

/// The user's name for the parameter or allocation `root`.
StringRef getMemoryName(Value root);

/// Makes a 32-bit constant.
Value createI32(OpBuilder &builder, Location location, int64_t value);

/// Makes the zero of a scalar or a fragment.
Value createZero(OpBuilder &builder, Location location, Type type);

} // namespace mlir::kernel

#endif // KERNEL_DIALECT_KERNEL_IR_KERNELOPS_H
