//===- Elimination.h - Refute a system of linear constraints ----*- C++ -*-===//

#ifndef KERNEL_LIB_ANALYSIS_SOLVER_ELIMINATION_H
#define KERNEL_LIB_ANALYSIS_SOLVER_ELIMINATION_H

#include "Formula.h"

namespace mlir::kernel {

struct System {
  /// Narrows the bounds by the constraints. Gives false if that leaves none.
  bool tightenBounds();
  /// Whether it is proven that there is no integer solution.
  bool isInfeasible(Budget &budget) const;

  SmallVector<Interval> bounds;
  /// Each is zero, and each is not negative.
  std::vector<Linear> equalities, inequalities;
};

} // namespace mlir::kernel

#endif // KERNEL_LIB_ANALYSIS_SOLVER_ELIMINATION_H
