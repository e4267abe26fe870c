//===- Solver.h - Linear reasoning about terms ------------------*- C++ -*-===//
//
// Turns facts about the terms of one or two invocations into integer
// constraints in Presburger arithmetic. Wrapping is a multiple of a power
// of two wherever the ranges cannot rule it out. What is not linear becomes a
// variable within its range, so a failure to refute proves nothing.
//
//===----------------------------------------------------------------------===//

#ifndef KERNEL_ANALYSIS_SOLVER_SOLVER_H
#define KERNEL_ANALYSIS_SOLVER_SOLVER_H

#include "kernel/Analysis/Solver/Enumerator.h"

namespace mlir::kernel {

/// A term, as the first (0) or the second (1) invocation computes it.
struct SidedTerm {
  TermRef term;
  unsigned side = 0;
};

struct Question {
  /// The two invocations agree on each term that varies no more than this.
  Variance shared = Variance::Workgroup;
  /// Each of these holds. Those that make the question too large are dropped.
  SmallVector<SidedTerm> tests;
  /// The first invocation's term equals the second's, in every pair.
  SmallVector<std::pair<TermRef, TermRef>> equal;
  /// In each list, that is not so for some pair.
  SmallVector<SmallVector<std::pair<TermRef, TermRef>, 3>, 2> unequal;
};

/// Whether it is proven that not all of `question` can hold.
bool refute(const Question &question, Terms &terms, Budget &budget);

} // namespace mlir::kernel

#endif // KERNEL_ANALYSIS_SOLVER_SOLVER_H
