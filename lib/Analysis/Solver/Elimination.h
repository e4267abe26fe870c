//===- Elimination.h - Refute a system of linear constraints ----*- C++ -*-===//

#ifndef KERNEL_LIB_ANALYSIS_SOLVER_ELIMINATION_H
#define KERNEL_LIB_ANALYSIS_SOLVER_ELIMINATION_H

#include "Formula.h"

namespace mlir::kernel {

/// Constraints that must all hold, over integer variables with bounds.
struct System {
  /// Narrows the bounds by the constraints. Gives false if that leaves none.
  bool tightenBounds();
  /// Whether it is proven that there is no integer solution. False means only
  /// that no proof was found.
  bool isInfeasible(Budget &budget) const;

  /// By variable.
  SmallVector<Interval> bounds;
  /// Each of the first is zero, and none of the second is negative.
  std::vector<Linear> equalities, inequalities;
};

} // namespace mlir::kernel

#endif // KERNEL_LIB_ANALYSIS_SOLVER_ELIMINATION_H
