//===- Coarsen.h - The parts of coarsening ----------------------*- C++ -*-===//

#ifndef KERNEL_LIB_TRANSFORMS_TUNING_COARSEN_H
#define KERNEL_LIB_TRANSFORMS_TUNING_COARSEN_H

#include "kernel/Dialect/Kernel/IR/KernelOps.h"
#include "kernel/Transforms/Tuning/Profile.h"

namespace mlir::kernel {

/// How many invocations become one, along each axis. Each is a power of two.
using Grain = std::array<uint32_t, 3>;

/// Whether the invocations of `kernel` have nothing to do with each other.
bool isLoose(FuncOp kernel);

/// For each op in the body of `source`, the bits of the local x in which the
/// invocations that run it as one differ. There are `count` of those.
DenseMap<Operation *, uint32_t> chooseDealings(FuncOp source, uint32_t count,
                                               unsigned subgroupSize);

/// Lets the barriers at which the dealing changes order what each invocation's
/// own program order did.
void orderAcrossDealings(FuncOp source,
                         const DenseMap<Operation *, uint32_t> &dealings);

/// `source` is from `createSource`. Null if `grain` does not suit it.
OwningOpRef<FuncOp> emitCoarsened(FuncOp source, Grain grain,
                                  const Profile &profile);

struct Estimate {
  /// In cycles, for each workgroup of the source.
  double time;
  /// Why it is too large, if it is.
  StringRef obstacle;
};

/// The cycles that a workgroup of `source` must wait for its own data, however
/// its work is dealt.
double estimateMemoryTime(FuncOp source, const Profile &profile);
Estimate estimateTime(FuncOp kernel, double memoryTime, const Profile &profile);

} // namespace mlir::kernel

#endif // KERNEL_LIB_TRANSFORMS_TUNING_COARSEN_H
