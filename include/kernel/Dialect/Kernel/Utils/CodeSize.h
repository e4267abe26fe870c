//===- CodeSize.h - How much code an op stands for --------------*- C++ -*-===//

#ifndef KERNEL_DIALECT_KERNEL_UTILS_CODESIZE_H
#define KERNEL_DIALECT_KERNEL_UTILS_CODESIZE_H

#include "kernel/Dialect/Kernel/IR/KernelOps.h"

namespace mlir::kernel {

/// The number of ops in `op`, itself included and constants left out.
inline uint64_t countOps(Operation *op) {
  uint64_t count = 0;
  op->walk([&](Operation *inner) { count += !isa<arith::ConstantOp>(inner); });
  return count;
}

/// Whether `op` is an `OpType`, or has one within it.
template <typename OpType>
bool holdsOp(Operation *op) {
  return op->walk([](OpType) { return WalkResult::interrupt(); })
      .wasInterrupted();
}

} // namespace mlir::kernel

#endif // KERNEL_DIALECT_KERNEL_UTILS_CODESIZE_H
