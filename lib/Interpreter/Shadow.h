//===- Shadow.h - The accesses that each element has had --------*- C++ -*-===//
//
// An access races if a conflicting one before it does not precede it, so each
// element keeps, for each kind of access, those that no later one of that kind
// has superseded. Two of them are enough where only workgroup barriers order
// anything: if they are of different invocations, and of different workgroups
// where that can be, whatever races with a third also races with one of them.
// Kernels with fences or subgroup barriers keep the rest in a table beside.
//
//===----------------------------------------------------------------------===//

#ifndef KERNEL_LIB_INTERPRETER_SHADOW_H
#define KERNEL_LIB_INTERPRETER_SHADOW_H

#include "Ordering.h"
#include "Pages.h"
#include "Reporter.h"
#include "llvm/ADT/MapVector.h"

namespace mlir::kernel::interpreter {

class Shadow {
public:
  /// Whether two of the kernel's accesses to `memory` could conflict.
  static bool isNeeded(const Memory &memory);

  /// `width` is that of an image. One shadow serves all the parameters that
  /// overlap, and `memory` then sums up their accesses.
  Shadow(const Program &program, const Memory &memory, const Grid &grid,
         Reporter &reporter, uint32_t width = 0);
  /// Fails if the host has no room.
  LogicalResult allocate(uint64_t cellCount);
  /// Says that the memory at `index` of the program starts `bytes` after the
  /// first cell.
  void setStart(uint32_t index, uint64_t bytes) { starts[index] = bytes; }

  /// Notes that `local` makes `access` to `cell`. For a store, `changes` tells
  /// whether the bits become different.
  void touch(uint64_t cell, uint32_t access, bool changes,
             const Ordering &ordering, uint32_t local);
  /// Reports the stores of equal values whose element was read after all.
  void finish();

private:
  using Pair = std::array<Event, 2>;

  /// The access that is being made.
  struct Current {
    uint64_t cell;
    Event event;
    AccessKind kind;
    const Ordering &ordering;
    uint32_t local;
  };

  bool precedes(const Event &earlier, const Current &current) const {
    return earlier.stamp == 0 ||
           current.ordering.precedes(earlier.invocation, earlier.stamp,
                                     current.local, space);
  }
  uint64_t getKey(uint64_t cell, unsigned kind) const {
    return cell * accessKindCount + kind;
  }
  void check(const Current &current, unsigned kind, bool changes);
  void conflict(const Event &earlier, const Current &current, bool changes);
  void record(const Current &current);
  void recordThird(Pair &pair, const Current &current);
  void report(Event first, Event second, uint64_t cell);

  const Program &program;
  Memory memory;
  llvm::SmallDenseMap<uint32_t, uint64_t> starts;
  const Grid &grid;
  Reporter &reporter;
  uint32_t width;
  unsigned space;
  /// For each kind of access, a bit for each kind that it must be checked with.
  std::array<unsigned, accessKindCount> rivals = {};
  std::array<Pages<Pair>, accessKindCount> pairs;
  DenseMap<uint64_t, SmallVector<Event, 0>> others;

  /// Of a buffer: the last store of a value other than the present one.
  Pages<Event> overwritten;
  /// Unordered stores of one value, which race only if the element is read.
  llvm::MapVector<uint64_t, Pair> equalStores;
};

} // namespace mlir::kernel::interpreter

#endif // KERNEL_LIB_INTERPRETER_SHADOW_H
