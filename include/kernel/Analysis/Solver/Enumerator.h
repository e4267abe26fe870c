//===- Enumerator.h - Run index arithmetic for each local id ----*- C++ -*-===//
//
// Exact for xor, shifts, remainders and products, which no linear reasoning is.
//
//===----------------------------------------------------------------------===//

#ifndef KERNEL_ANALYSIS_SOLVER_ENUMERATOR_H
#define KERNEL_ANALYSIS_SOLVER_ENUMERATOR_H

#include "kernel/Analysis/Symbolic/Trace.h"

#include <map>

namespace mlir::kernel {

/// Limits work by counting it, so that results do not depend on the clock.
class Budget {
public:
  explicit Budget(int64_t steps) : left(steps) {}
  /// Takes `steps`, and says whether there were that many.
  bool spend(int64_t steps) { return (left -= steps) >= 0; }
  bool isSpent() const { return left < 0; }
  int64_t getLeft() const { return std::max<int64_t>(left, 0); }

private:
  int64_t left;
};

/// Which invocation of a workgroup may touch which element.
struct Footprint {
  /// Elements and local indices, sorted. An element of several indices is their
  /// hash, so two may coincide.
  std::vector<std::pair<uint64_t, uint32_t>> touches;
  /// Whether each of those touches does happen.
  bool isExact = true;
};

class Enumerator {
public:
  Enumerator(Trace &trace, Budget &budget);

  /// The value of `term` for each local index. The local id must decide it.
  ArrayRef<uint64_t> evaluate(TermRef term);

  /// Tries every value of the small unknowns in `indices`, and passes over the
  /// parts of `guard` that need others. Null if that would take too long.
  const Footprint *getFootprint(ArrayRef<TermRef> indices, TermRef guard);

private:
  using Column = std::vector<uint64_t>;
  /// Terms to try every value of, and how many combinations those make.
  struct Unknowns {
    SmallVector<TermRef, 2> terms;
    double combinations = 1;
    void add(const Unknowns &more);
  };

  Unknowns findUnknowns(TermRef term);
  const Column *evaluate(TermRef term, std::map<TermRef, Column> &columns,
                         size_t rows);
  std::unique_ptr<Footprint> enumerate(ArrayRef<TermRef> indices,
                                       TermRef guard);

  Budget &budget;
  size_t invocations;
  std::map<TermRef, Column> laneColumns;
  DenseMap<TermRef, Unknowns> unknowns;
  std::map<SmallVector<TermRef, 3>, std::unique_ptr<Footprint>> footprints;
};

} // namespace mlir::kernel

#endif // KERNEL_ANALYSIS_SOLVER_ENUMERATOR_H
