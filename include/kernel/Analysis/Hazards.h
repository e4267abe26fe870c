//===- Hazards.h - Which barriers lie between conflicts ---------*- C++ -*-===//
//
// A hazard is two accesses that must stay in order, with the points that one
// way from the first to the second passes. A set of barriers is right if it has
// one on each hazard. After Darte and Schreiber, "A linear-time algorithm for
// optimal barrier placement" (2005), with branches and indices added.
//
//   loop {  write  <A>  read  <B>  }     write -> read: {A}
//                                        read -> the next trip's write: {B}
//
//===----------------------------------------------------------------------===//

#ifndef KERNEL_ANALYSIS_HAZARDS_H
#define KERNEL_ANALYSIS_HAZARDS_H

#include "kernel/Analysis/Conflicts.h"
#include "kernel/Analysis/HandOvers.h"

namespace mlir::kernel {

struct Hazard {
  /// Accesses; or in a hand-over, a fence or the atomic that signals.
  Operation *first, *second;
  /// What a barrier must order to cut it. With none, any barrier does.
  Spaces spaces;
  /// Barriers, or the ops that a new barrier could stand before.
  SmallVector<Operation *> points;
  /// Whether the way goes round a loop.
  bool isInLaterTrip = false;
};

/// Two accesses that may race.
struct Conflict {
  AccessOpInterface first, second;
  bool isBetweenWorkgroups = false;
};

/// When unsure it says "may". A query gives nothing if the kernel is too large
/// for its budget.
class HazardAnalysis {
public:
  explicit HazardAnalysis(FuncOp kernel, const TraceOptions &options = {})
      : trace(kernel, options), conflicts(trace) {}

  /// What the written barriers cut, so what any that replace them must cut.
  /// Their points are barriers, and places too if the trace has those. A hazard
  /// whose points include another's is left out. Run `widenBarriers` first,
  /// since fences count here only in a hand-over.
  std::optional<SmallVector<Hazard>>
  findHazards(Parties parties = Parties::ofOneWorkgroup());

  /// The possible races that no written barrier cuts, with the places where a
  /// new one could. The trace must have places.
  std::optional<SmallVector<Hazard>> findUncutHazards();

  /// The possible races within a workgroup, and between two; a pair of ops
  /// once.
  std::optional<SmallVector<Conflict>> findConflictsWithinWorkgroup();
  std::optional<SmallVector<Conflict>> findConflictsBetweenWorkgroups();

  /// A store that may write an element which `store` does, from another
  /// invocation at any time; or null.
  Operation *findRivalStore(StoreOp store);
  /// Whether two invocations of a workgroup may pass data through `root`.
  bool mayPassData(Value root);

  const Trace &getTrace() const { return trace; }

private:
  friend class PathScan;

  bool mayRace(const Step &first, const Step &second, TripShift &shift,
               Parties parties);
  bool isEverRead(const Step &store);
  /// The accesses to `root`, less those that repeat an earlier one.
  ArrayRef<const Step *> getAccesses(Value root);

  Trace trace;
  Conflicts conflicts;
  llvm::MapVector<Value, SmallVector<const Step *>> accesses;
};

} // namespace mlir::kernel

#endif // KERNEL_ANALYSIS_HAZARDS_H
