//===- Preparation.h - What the passes before lowering share ----*- C++ -*-===//

#ifndef KERNEL_DIALECT_KERNEL_TRANSFORMS_PREPARATION_H
#define KERNEL_DIALECT_KERNEL_TRANSFORMS_PREPARATION_H

#include "kernel/Dialect/Kernel/IR/KernelOps.h"

namespace mlir::kernel {

/// On a kernel: no further product may be fused into a sum.
constexpr StringLiteral fusedAttrName = "kernel.fused";
/// On a private variable: each scalar is stored before it is loaded, so the
/// zeros that it starts with are never seen.
constexpr StringLiteral overwrittenAttrName = "kernel.overwritten";
/// On the parameter that holds spilled variables.
constexpr StringLiteral scratchAttrName = "kernel.scratch";

/// The descriptor set after the last that `kernel` uses, if that is not past
/// what the dialect allows.
std::optional<unsigned> getFreeSet(FuncOp kernel);

/// Lays the workgroup out along x, and works each local id of its former shape
/// out from the local index that `createIndex` makes.
void flattenWorkgroup(FuncOp kernel,
                      function_ref<Value(ImplicitLocOpBuilder &)> createIndex);

/// Stores zeros to `root`. Each nest of arrays in it counts as one array, of
/// which this clears the element `first` and every `step`th after it.
void createClearingLoops(ImplicitLocOpBuilder &builder, Value root, Value first,
                         int64_t step);

/// A test that never holds, though no driver can know that. For compute
/// kernels.
Value createHiddenFalse(ImplicitLocOpBuilder &builder);

} // namespace mlir::kernel

#endif // KERNEL_DIALECT_KERNEL_TRANSFORMS_PREPARATION_H
