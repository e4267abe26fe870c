//===- PathScan.h - Follow the ways on from each access ---------*- C++ -*-===//
//
// A *way* is one route through the trace from a first access to a later step,
// and all that matters of it is the set of points that it has passed:
//
//   write  <A>  if (c) { <B> }  read      two ways to the read: {A} and {A, B}
//
// Barriers that cut {A} cut {A, B} too, so only the least sets are kept. At an
// access that conflicts with the first, each set becomes a hazard.
//
// Throughout a scan, every real way from the first access to the step in hand
// has passed all of some set that is kept, or of some hazard already recorded.
// When the scan must approximate, it shrinks a set, which asks for more
// barriers and never for fewer.
//
//===----------------------------------------------------------------------===//

#ifndef KERNEL_LIB_ANALYSIS_HAZARDS_PATHSCAN_H
#define KERNEL_LIB_ANALYSIS_HAZARDS_PATHSCAN_H

#include "kernel/Analysis/Hazards/Hazards.h"
#include "llvm/ADT/BitVector.h"

namespace mlir::kernel {

/// Goes forward from each access, and records a hazard at each access that
/// conflicts with it. A way is dropped once it has passed all the points of a
/// known hazard, so a scan seldom goes further than the next barrier.
class PathScan {
public:
  enum class Goal {
    /// The barriers between accesses that must stay in order.
    Written,
    /// The pairs that may race with no barrier between.
    Races,
    /// Those pairs, with the places between.
    Missing
  };

  /// A memory gets no more than `limit` pairs that may race.
  PathScan(HazardAnalysis &analysis, Goal goal, Parties parties,
           size_t limit = SIZE_MAX);
  std::optional<SmallVector<Hazard>> run();

private:
  /// The ways from the first access to a step.
  struct Ways {
    bool isEmpty() const { return !hasBare && sets.empty(); }

    /// Whether one has passed no point.
    bool hasBare = false;
    /// The points of the others; none includes another. The bare way does not
    /// stand in for these, since it may be one that never runs.
    SmallVector<llvm::BitVector, 1> sets;
    /// Whether each has passed a fence on the space.
    bool isReleased = true;
  };

  /// A long stretch of a sequence that has only accesses and fences.
  struct Run {
    SmallVector<const Step *> accesses, fences;
    std::optional<Families> families;
    DenseMap<TripShift *, Families::Memo> memos;
    unsigned end;
  };

  void findRuns(const Sequence &sequence);
  void scanFrom(const Step &step, Spaces wanted);
  void leave(const Step &from, Ways ways);
  Ways goRound(const Step &loop, unsigned part, Ways ways);
  Ways scan(ArrayRef<Step *> steps, Ways ways);
  Ways scanBranch(const Step &branch, const Ways &ways);
  Ways scanTrip(const Step &loop, Trips::Kind trip, Ways &ways);
  Ways scanLoop(const Step &loop, Ways ways);

  void passPoint(Operation *point, Ways &ways);
  bool releases(const Step &fence) const;
  void passBarrier(BarrierOp barrier, Ways &ways);
  void add(Ways &ways, llvm::BitVector set);
  void join(Ways &ways, const Ways &other);
  bool isImplied(const llvm::BitVector &set);

  bool isSignal(const Step &step) const;
  TripShift &getShift();
  bool mayConflict(const Step &earlier, const Step &later);
  bool mustStayInOrder(const Step &second);
  bool isCurious(const Ways &ways) const;
  bool isLonely(const Step &access);
  void scanRun(Run &run, unsigned from, Ways &ways);
  void meet(const Step &second, Ways &ways);
  void record(const Step &second, const llvm::BitVector &set);

  HazardAnalysis &analysis;
  Goal goal;
  Parties parties;
  size_t limit;
  Budget budget{20'000'000};
  llvm::SetVector<Operation *> points;
  DenseMap<Operation *, unsigned> pointNumbers;
  bool handsOver = false;
  /// The memories whose atomics may signal in a hand-over.
  DenseSet<Value> signalMemories;
  std::deque<Run> runs;
  DenseMap<const Step *, Run *> runsByStep;
  DenseMap<const Step *, bool> lonelyHulls;

  const Step *first = nullptr;
  SmallVector<TermRef> firstConjuncts;
  Spaces spaces = Spaces::None;
  Trips trips;
  TripShift *shift = nullptr;

  SmallVector<Hazard> hazards;
  /// The sets of the hazards so far, by their spaces and lowest point.
  DenseMap<std::pair<Spaces, unsigned>, SmallVector<SmallVector<unsigned>, 1>>
      known;
  DenseSet<std::tuple<Operation *, Operation *, Value>> barePairs;
  DenseMap<Value, size_t> barePairCounts;
};

} // namespace mlir::kernel

#endif // KERNEL_LIB_ANALYSIS_HAZARDS_PATHSCAN_H
