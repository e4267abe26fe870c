//===- Speculation.h - Compute what an edge test would skip -----*- C++ -*-===//

#ifndef KERNEL_LIB_TRANSFORMS_TUNING_SPECULATION_H
#define KERNEL_LIB_TRANSFORMS_TUNING_SPECULATION_H

#include "kernel/Dialect/Kernel/IR/KernelOps.h"

namespace mlir::kernel {

/// Whether `value` follows from ids, uniforms, lengths and what loops carry, as
/// a test for the edge of the data does. It can then be worked out again at any
/// time.
bool isFreeOfData(Value value);

/// Each takes in those before it.
enum class Speculated : uint8_t { Arithmetic, Reads, Loops };

/// Takes what has no effect out of both arms of `branch`, as far as its
/// operands allow. Reads are checked again.
void speculate(scf::IfOp branch, Speculated what);

/// Gives the loads in `op` their checks back.
void recheckLoads(Operation *op);

/// Puts the ops of `kernel` from `first` on under a test that the launch has
/// their workgroup, along each axis whose factor in `merge` is not 1.
scf::IfOp guardByPresence(FuncOp kernel, Operation *first,
                          ArrayRef<int32_t> merge);

} // namespace mlir::kernel

#endif // KERNEL_LIB_TRANSFORMS_TUNING_SPECULATION_H
