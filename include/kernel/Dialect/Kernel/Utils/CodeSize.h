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

/// Whether `op` is an `OpType` that passes `test`, or has one within it.
template <typename OpType, typename Test>
bool holdsOp(Operation *op, Test test) {
  WalkResult result = op->walk([&](OpType each) {
    return test(each) ? WalkResult::interrupt() : WalkResult::advance();
  });
  return result.wasInterrupted();
}

template <typename OpType>
bool holdsOp(Operation *op) {
  return holdsOp<OpType>(op, [](OpType) { return true; });
}

} // namespace mlir::kernel

#endif // KERNEL_DIALECT_KERNEL_UTILS_CODESIZE_H
