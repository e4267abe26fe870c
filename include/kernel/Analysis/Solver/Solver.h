//===- Solver.h - Questions about two invocations ---------------*- C++ -*-===//
//
// Turns facts about the terms of one or two invocations into constraints on
// integer polynomials. Wrapping is a multiple of a power of two wherever the
// tests cannot rule it out. What is not understood becomes a variable within
// its range, so a failure to refute proves nothing.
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
  /// These hold too, but are looked at only if they bear on the rest.
  SmallVector<SidedTerm> facts;
  /// Leave out the runs in which a term in `equal` overflows. A refutation is
  /// then no proof.
  bool ignoresOverflow = false;
};

/// Whether it is proven that not all of `question` can hold.
bool refute(const Question &question, Terms &terms, Budget &budget);

/// Values for the unknowns of a question.
class Model {
public:
  explicit Model(Variance shared) : shared(shared) {}

  void set(SidedTerm unknown, uint64_t bits);
  /// The symbols and opaque terms that were set.
  ArrayRef<SidedTerm> getUnknowns() const { return unknowns; }
  /// Takes any other unknown for the least that it can be.
  uint64_t evaluate(SidedTerm sided);

private:
  std::pair<TermRef, unsigned> getKey(SidedTerm sided) const {
    return {sided.term, sided.term->variance > shared ? sided.side : 0};
  }

  Variance shared;
  SmallVector<SidedTerm> unknowns;
  DenseMap<std::pair<TermRef, unsigned>, uint64_t> values;
};

/// Small values for which all that is understood of `question` holds.
std::optional<Model> findModel(const Question &question, Terms &terms,
                               Budget &budget);

} // namespace mlir::kernel

#endif // KERNEL_ANALYSIS_SOLVER_SOLVER_H
