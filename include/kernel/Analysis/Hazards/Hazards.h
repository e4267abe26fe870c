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

#ifndef KERNEL_ANALYSIS_HAZARDS_HAZARDS_H
#define KERNEL_ANALYSIS_HAZARDS_HAZARDS_H

#include "kernel/Analysis/Hazards/Conflicts.h"
#include "kernel/Analysis/Hazards/Families.h"
#include "kernel/Analysis/Hazards/HandOvers.h"

namespace mlir::kernel {

struct Hazard {
  /// Accesses or opaque ops; or in a hand-over, a fence or the atomic that
  /// signals.
  Operation *first, *second;
  /// What a barrier must order to cut it. With none, any barrier does.
  Spaces spaces;
  /// Barriers, or the ops that a new barrier could stand before.
  SmallVector<Operation *> points;
  /// Whether the way goes round a loop.
  bool isInLaterTrip = false;
  /// What each of the two touches; null for a fence.
  std::array<Value, 2> roots;
  Encounter encounter;
};

/// Two accesses that may race.
struct Conflict {
  /// Null for an op that is opaque and no access; `ops` is never null.
  AccessOpInterface first, second;
  bool isBetweenWorkgroups = false;
  std::array<Operation *, 2> ops;
  /// They differ only for parameters that may overlap, and are null for what an
  /// opaque op has of its own.
  std::array<Value, 2> roots;
  /// The first question about the two that was not refuted. It is good while
  /// the analysis lives.
  Encounter encounter;
};

/// When unsure it says "may". A query gives nothing if the kernel is too large
/// for its budget, and `findHazards` if its barriers must stay as written.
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
  /// once, and no more than `limit` for one memory.
  std::optional<SmallVector<Conflict>>
  findConflictsWithinWorkgroup(size_t limit = SIZE_MAX);
  std::optional<SmallVector<Conflict>>
  findConflictsBetweenWorkgroups(size_t limit = SIZE_MAX);
  /// Both kinds.
  std::optional<SmallVector<Conflict>> findConflicts(size_t limit = SIZE_MAX);

  /// An op that may write an element which `store` does, from another
  /// invocation at any time; or null.
  Operation *findRivalStore(StoreOp store);
  /// Whether two invocations of a workgroup may pass data through `root`.
  bool mayPassData(Value root);

  const Trace &getTrace() const { return trace; }
  /// Two stores that may meet, and were excused since they write one value; or
  /// nulls.
  std::array<Operation *, 2> getEqualStores() const { return equalStores; }
  /// Whether any invocation may get to `op`, with its indices in range.
  bool mayReach(Operation *op);
  /// The steps that the solver has taken.
  int64_t getEffort() const {
    return conflicts.getEffort() + (ofSubgroup ? ofSubgroup->getEffort() : 0);
  }

private:
  friend class PathScan;

  struct Memory {
    /// Less those that repeat an earlier one.
    SmallVector<const Step *> accesses, reads;
    std::optional<Families> families;
    Families::Memo rivalStores;
  };

  bool mayRace(const Step &first, const Step &second, TripShift &shift,
               Parties parties);
  std::optional<SmallVector<Conflict>> scanForRaces(Parties parties,
                                                    size_t limit);
  bool isEverRead(const Step &store);
  /// For all the roots that `root` may overlap.
  Memory &getAccesses(Value root);
  /// Gives `visit` each pair that may race, in any order of time, until it
  /// returns false. Fails if there are too many to look at.
  LogicalResult forEachRace(Value root, TripShift &shift, Parties parties,
                            Families::Relation visit);

  Trace trace;
  Conflicts conflicts;
  /// The same kernel as one subgroup sees it, if that has barriers.
  std::unique_ptr<HazardAnalysis> ofSubgroup;
  DenseMap<Value, std::unique_ptr<Memory>> memories;
  DenseMap<Operation *, SmallVector<const Step *, 1>> instances;
  DenseMap<const Step *, bool> everRead;
  std::array<Operation *, 2> equalStores = {};
};

} // namespace mlir::kernel

#endif // KERNEL_ANALYSIS_HAZARDS_HAZARDS_H
