//===- CreateLike.h - Another op on the same operands -----------*- C++ -*-===//

#ifndef KERNEL_DIALECT_KERNEL_UTILS_CREATELIKE_H
#define KERNEL_DIALECT_KERNEL_UTILS_CREATELIKE_H

#include "mlir/IR/Builders.h"

namespace mlir::kernel {

/// Makes a `Target` before `op`, with its operands and result types.
template <typename Target>
Operation *createLike(Operation *op) {
  OpBuilder builder(op);
  return Target::create(builder, op->getLoc(), op->getResultTypes(),
                        op->getOperands());
}

} // namespace mlir::kernel

#endif // KERNEL_DIALECT_KERNEL_UTILS_CREATELIKE_H
