//===- DataLayout.h - Where data lies, and how it is bound ------*- C++ -*-===//

#ifndef KERNEL_DIALECT_KERNEL_IR_DATALAYOUT_H
#define KERNEL_DIALECT_KERNEL_IR_DATALAYOUT_H

#include "kernel/Dialect/Kernel/IR/KernelOps.h"

#include <map>

namespace mlir::kernel {

/// The layout of a data type: std140 in the `uniform` space, else std430. A
/// bool is a 32-bit word, and a matrix is an array of its columns.
struct TypeLayout {
  TypeLayout(Type type, Space space);

  /// In bytes; 0 for an array whose length is not in its type.
  uint64_t size = 0;
  uint64_t alignment = 1;
  /// Of a vector, matrix or array.
  uint64_t stride = 0;
  /// Of a struct's members.
  SmallVector<uint64_t> offsets;
};

/// The bytes of shared memory that `kernel` needs.
uint64_t getSharedBytes(Operation *kernel);

struct Binding {
  unsigned set = 0;
  unsigned binding = 0;
  /// Of a uniform: which member of its block it is, and where.
  unsigned member = 0;
  uint64_t offset = 0;
};

/// Where the host binds the parameters of a kernel; see `kernel.func`.
struct Bindings {
  explicit Bindings(FunctionOpInterface kernel);

  SmallVector<Binding> parameters;
  /// The size of the uniform block of each set that has one.
  std::map<unsigned, uint64_t> blockSizes;
};

/// The descriptor set after the last that `kernel` uses, if that is not past
/// what the dialect allows.
std::optional<unsigned> getFreeSet(FuncOp kernel);

} // namespace mlir::kernel

#endif // KERNEL_DIALECT_KERNEL_IR_DATALAYOUT_H
