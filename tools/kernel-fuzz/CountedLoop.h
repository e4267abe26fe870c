//===- CountedLoop.h - Short loops at the ends of the integers --*- C++ -*-===//

#ifndef KERNEL_TOOLS_KERNEL_FUZZ_COUNTEDLOOP_H
#define KERNEL_TOOLS_KERNEL_FUZZ_COUNTEDLOOP_H

#include "Random.h"
#include "llvm/ADT/APSInt.h"

namespace kernelfuzz {

/// `for (i = start; i TEST limit; i += step)`, in arithmetic that wraps.
struct CountedLoop {
  enum class Test { Below, AtMost, Above, AtLeast, Unequal };

  bool isSigned() const { return start.isSigned(); }
  bool holds(const llvm::APSInt &counter) const;
  /// Whether it ends soon, from its start and from a little above.
  bool endsWithin(unsigned trips, unsigned spread) const;
  /// Whether it counts up, and its counter never wraps.
  bool isRising(unsigned spread) const;

  llvm::APSInt start, limit, step;
  Test test;
};

/// Unrolling would hide a wrong count of trips. Only a few invocations should
/// make so many.
constexpr unsigned tripsBeyondUnrolling = 250;

/// A loop of at most `trips` trips, even if up to `spread` is added to its
/// start. Its bounds lie near the least and the greatest integers and zero, so
/// that its span may overflow, its counter may wrap, and it may never run.
CountedLoop makeExtremeLoop(Random &random, unsigned width, unsigned trips,
                            unsigned spread);

} // namespace kernelfuzz

#endif // KERNEL_TOOLS_KERNEL_FUZZ_COUNTEDLOOP_H
