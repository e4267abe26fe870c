//===- Elimination.h - Solve or refute linear constraints -------*- C++ -*-===//

#ifndef KERNEL_LIB_ANALYSIS_SOLVER_ELIMINATION_H
#define KERNEL_LIB_ANALYSIS_SOLVER_ELIMINATION_H

#include "Linear.h"
#include "kernel/Analysis/Solver/Enumerator.h"

namespace mlir::kernel {

/// The cases of a search that something follows from, one bit for each level.
using Grounds = uint64_t;

/// `value` is zero, or is not negative.
struct Constraint {
  bool holdsAt(const Point &point) const {
    return isEquality ? value.evaluate(point) == 0 : value.evaluate(point) >= 0;
  }

  Linear value;
  bool isEquality = false;
  Grounds grounds = 0;
};

/// Has neither if the budget ran out.
struct Elimination {
  /// The grounds of some constraints that no integers satisfy together.
  std::optional<Grounds> contradiction;
  /// Most often a solution, near zero. It breaks a constraint or a bound where
  /// the elimination was not exact.
  std::optional<Point> point;
};

Elimination eliminate(ArrayRef<Interval> bounds,
                      ArrayRef<Constraint> constraints, Budget &budget);

} // namespace mlir::kernel

#endif // KERNEL_LIB_ANALYSIS_SOLVER_ELIMINATION_H
