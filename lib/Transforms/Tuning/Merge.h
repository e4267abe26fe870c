//===- Merge.h - The parts of workgroup merging -----------------*- C++ -*-===//

#ifndef KERNEL_LIB_TRANSFORMS_TUNING_MERGE_H
#define KERNEL_LIB_TRANSFORMS_TUNING_MERGE_H

#include "kernel/Analysis/Sharing/WorkgroupDependence.h"
#include "kernel/Transforms/Tuning/Profile.h"
#include "mlir/Rewrite/FrozenRewritePatternSet.h"

namespace mlir::kernel {

/// How many workgroups become one, along x and y.
struct Factors {
  unsigned x = 1, y = 1;

  Axes getAxes() const { return (x > 1 ? 1 : 0) | (y > 1 ? 2 : 0); }
  /// How many copies there are of what differs along `axes`.
  unsigned count(Axes axes = 3) const {
    return (axes & 1 ? x : 1) * (axes & 2 ? y : 1);
  }
};

/// Code that differs by workgroup is emitted for this many at a time, so that
/// no more of its values are alive at once.
constexpr unsigned batchSize = 16;

/// Takes reads and atomics out from under the tests that they do not need.
void prepareToMerge(FuncOp kernel,
                    const FrozenRewritePatternSet &simplifications);

/// Rewrites the body of `kernel`; `dependence` is for the axes of `factors`.
void emitMerged(FuncOp kernel, const WorkgroupDependence &dependence,
                Factors factors);

struct Choice {
  Factors factors;
  /// What kept them from growing.
  StringRef why;
  /// A smaller launch is better off with smaller factors.
  uint64_t leastWorkgroups = 0;
};

/// What the cost model likes best, along `axes` and up to `limit` in all.
Choice chooseFactors(FuncOp kernel, Axes axes, unsigned limit,
                     const Profile &profile);

} // namespace mlir::kernel

#endif // KERNEL_LIB_TRANSFORMS_TUNING_MERGE_H
