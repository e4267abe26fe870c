//===- Outputs.h - Compare what two forms of a kernel wrote -----*- C++ -*-===//
//
// They must be equal bit for bit, but for what `-O2` may change. Floats that
// are summed in another order need only be close, and where tickets decide who
// writes where, the words need only be the same ones.
//
//===----------------------------------------------------------------------===//

#ifndef KERNEL_LIB_DRIVER_OUTPUTS_H
#define KERNEL_LIB_DRIVER_OUTPUTS_H

#include "kernel/Dialect/Kernel/IR/KernelOps.h"

namespace mlir::kernel {

/// Whether two forms of `kernel` may both have given these, which are the bytes
/// of each parameter that it may write.
bool haveSameOutputs(FuncOp kernel, bool fastMath, ArrayRef<std::string> lhs,
                     ArrayRef<std::string> rhs);

} // namespace mlir::kernel

#endif // KERNEL_LIB_DRIVER_OUTPUTS_H
