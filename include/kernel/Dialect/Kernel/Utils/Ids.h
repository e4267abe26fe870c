//===- Ids.h - Spell ids out in terms of others -----------------*- C++ -*-===//

#ifndef KERNEL_DIALECT_KERNEL_UTILS_IDS_H
#define KERNEL_DIALECT_KERNEL_UTILS_IDS_H

#include "kernel/Dialect/Kernel/IR/KernelOps.h"

namespace mlir::kernel {

/// Spells out each global id, from the workgroup's and the local one.
void expandGlobalIds(FuncOp kernel);

/// Moves each id to the top of `kernel`.
void hoistIds(FuncOp kernel);

/// Lays the workgroup out along x, and works each local id of its former shape
/// out from the local index that `createIndex` makes.
void flattenWorkgroup(FuncOp kernel,
                      function_ref<Value(ImplicitLocOpBuilder &)> createIndex);

/// A test that never holds, though no driver can know that. For compute
/// kernels.
Value createHiddenFalse(ImplicitLocOpBuilder &builder);

/// Gives the users of `value`, an op's integer result, its xor with a zero that
/// no driver can know. For compute kernels.
void hideFromDriver(Value value);

} // namespace mlir::kernel

#endif // KERNEL_DIALECT_KERNEL_UTILS_IDS_H
