//===- Demote.h - Carry values in variables, not regions --------*- C++ -*-===//

#ifndef LIB_DIALECT_KERNEL_TRANSFORMS_DEMOTE_H
#define LIB_DIALECT_KERNEL_TRANSFORMS_DEMOTE_H

#include "mlir/IR/Operation.h"

namespace mlir::kernel {

/// Replaces an `scf.if`, `scf.for` or `scf.while` by control flow that has no
/// results, and passes its values through variables instead. The passes that
/// understand variables then need no second way for values to travel. Does
/// nothing to another op.
void demoteToVariables(Operation *op);

} // namespace mlir::kernel

#endif // LIB_DIALECT_KERNEL_TRANSFORMS_DEMOTE_H
