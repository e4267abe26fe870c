//===- SharedFlow.h - Which store each shared read sees ---------*- C++ -*-===//
//
// Follows one shared memory through a trace, scalar by scalar. A read is said
// to see the last store before it in the text, whichever invocation made that.
// In a kernel with no race that is so, provided that:
//
//  1. Only barriers order the two. A hand-over can order them the other way
//     round, so nothing is known of a kernel that may have one.
//  2. The store surely happens, and it is known by whom and where: the local id
//     alone decides its guard and its indices. Any other write may happen, so
//     it hides the store before it and writes nothing for sure.
//  3. Both arms of a branch around a barrier leave the same store.
//  4. No loop lies between, whose other trips may write too. What a loop writes
//     is surely written after it only if it must make a trip.
//
//===----------------------------------------------------------------------===//

#ifndef KERNEL_ANALYSIS_SHARING_SHAREDFLOW_H
#define KERNEL_ANALYSIS_SHARING_SHAREDFLOW_H

#include "kernel/Analysis/Solver/Enumerator.h"

namespace mlir::kernel {

class SharedFlow {
public:
  /// A store, and the local index of the invocation that made it.
  struct Source {
    const Step *store = nullptr;
    uint32_t lane = 0;
    bool operator==(const Source &) const = default;
  };

  /// Starts at `start`, with nothing written. The trace must have all accesses.
  SharedFlow(Trace &trace, Enumerator &enumerator, Value root,
             const Sequence &start);

  /// Whether a read may see what was there at the start.
  bool seesStart() const { return sawStart; }
  /// By local index, what `load` sees, with no store for an invocation that
  /// does not run it. Empty unless that is known for all.
  ArrayRef<Source> getSources(const Step &load) const;
  /// Whether only loads with known sources can see `store`.
  bool hasKnownReaders(Operation *store) const { return !lost.contains(store); }

private:
  struct Scalar {
    bool isWritten = false;
    /// Null where it is not known.
    Source source;
  };
  using State = std::vector<Scalar>;

  void follow(const Sequence &sequence, State &state);
  void followAccess(const Step &access, State &state);
  void followRead(const Step &access, const Footprint *exact,
                  ArrayRef<uint64_t> offsets, State &state);
  void forget(Scalar &scalar);
  void merge(State &state, State &other);

  Trace &trace;
  Enumerator &enumerator;
  Value root;
  Budget budget{20'000'000};
  bool sawStart = false;
  DenseMap<const Step *, std::vector<Source>> sources;
  DenseSet<Operation *> lost;
};

} // namespace mlir::kernel

#endif // KERNEL_ANALYSIS_SHARING_SHAREDFLOW_H
