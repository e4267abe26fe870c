//===- Conflicts.h - Can two invocations touch one place? -------*- C++ -*-===//
//
// Asks the cheapest question first, and stops at the first answer:
//
//   a[me] and a[me + 64]          their ranges do not overlap
//   a[me] and a[me ^ 1]           enumeration runs both for each local id
//   a[base + me], two workgroups  the solver takes `base` as an unknown
//
// What none of them can refute may happen. Barriers play no part here.
//
//===----------------------------------------------------------------------===//

#ifndef KERNEL_ANALYSIS_HAZARDS_CONFLICTS_H
#define KERNEL_ANALYSIS_HAZARDS_CONFLICTS_H

#include "kernel/Analysis/Solver/Solver.h"

namespace mlir::kernel {

/// How the loop trips of a second access stand to those of a first.
struct Trips {
  enum class Kind { First, NotFirst, Next, AfterNext };

  /// The loops that are not listed are in the same trip for both, or are
  /// around just one. `First` and `NotFirst` are for a loop that the second
  /// access enters, and the others for one that it goes round.
  SmallVector<std::pair<const Step *, Kind>, 2> loops;
  /// Nothing is known, whatever `loops` says.
  bool isAny = false;

  auto operator<=>(const Trips &other) const {
    return std::pair(isAny, std::vector(loops.begin(), loops.end())) <=>
           std::pair(other.isAny,
                     std::vector(other.loops.begin(), other.loops.end()));
  }
};

/// Who the two invocations are.
struct Parties {
  static Parties ofOneWorkgroup() { return {}; }
  static Parties ofTwoWorkgroups() { return {true}; }
  /// Of one workgroup, and not in the same run of `size` local indices.
  static Parties ofTwoRuns(unsigned size) { return {false, size}; }
  /// Of one workgroup, however it is dealt into subgroups.
  static Parties ofTwoSubgroups() { return {false, 1, true}; }

  bool areInTwoWorkgroups = false;
  unsigned runSize = 1;
  bool areInTwoSubgroups = false;
};

/// Restates the terms of the second access in the trips that it is in.
class TripShift {
public:
  TripShift(Trace &trace, Trips trips);
  TermRef apply(TermRef term);
  /// What is known of the counters that `apply` brings in.
  TermRef getFacts() const { return facts; }

private:
  Terms &terms;
  Terms::Memo memo;
  TermRef facts;
  /// Symbols with numbers in this interval are made anew.
  unsigned firstRenamed = 0, renamedLimit = 0;
};

/// The answer to a question, and what gave it.
enum class Finding : uint8_t {
  ApartByRanges,
  ApartByEnumeration,
  ApartBySolver,
  MetInEnumeration,
  Undecided,
  OutOfBudget
};

class Conflicts {
public:
  explicit Conflicts(Trace &trace, int64_t steps = 30'000'000);

  TripShift &getShift(const Trips &trips);

  /// Whether two distinct invocations may touch one element by these accesses.
  /// With `onlyIfValuesDiffer`, both are stores, and must write different bits.
  bool mayMeet(const Step &first, const Step &second, TripShift &shift,
               Parties parties, bool onlyIfValuesDiffer = false) {
    return ask(first, second, shift, parties, onlyIfValuesDiffer) >=
           Finding::MetInEnumeration;
  }
  Finding ask(const Step &first, const Step &second, TripShift &shift,
              Parties parties, bool onlyIfValuesDiffer = false);

  /// What the solver is asked, if nothing cheaper answers.
  Question pose(const Step &first, const Step &second, TripShift &shift,
                Parties parties);

  Trace &getTrace() { return trace; }
  /// The steps that the solver has taken.
  int64_t getEffort() const { return effort; }

private:
  struct Pair {
    SmallVector<std::pair<TermRef, TermRef>> indices;
    TermRef guards[2], facts[2];
    /// Null unless they must differ.
    TermRef values[2] = {};
    Parties parties;
  };

  Pair makePair(const Step &first, const Step &second, TripShift &shift,
                Parties parties, bool onlyIfValuesDiffer);
  void cancelCommonParts(Pair &pair);
  Finding enumerate(const Pair &pair);
  Question pose(const Pair &pair, TripShift &shift);
  Finding solve(const Question &question);

  Trace &trace;
  /// Each question to the solver has a share of `shares`. Only what it needs
  /// beyond that comes from `reserve`, so a hard one starves no easy one.
  Budget budget, shares, reserve;
  int64_t effort = 0;
  Enumerator enumerator;
  std::map<Trips, TripShift> shifts;
  std::map<SmallVector<uintptr_t, 8>, Finding> answers;
};

/// One question about two accesses, which can be asked again.
struct Encounter {
  Conflicts *conflicts = nullptr;
  const Step *first = nullptr, *second = nullptr;
  TripShift *shift = nullptr;
  Parties parties;
};

} // namespace mlir::kernel

#endif // KERNEL_ANALYSIS_HAZARDS_CONFLICTS_H
