//===- Ordering.h - Which accesses precede which ----------------*- C++ -*-===//
//
// A workgroup has a time, which advances at each barrier and fence, and stamps
// each access with it. A barrier that names a space orders all that was stamped
// before it, which takes one comparison. Only a kernel with fences needs more:
// there each invocation has, for each space, a vector clock of the accesses
// that it knows to be done. Fences copy those clocks, and barriers and atomics
// carry the copies to others.
//
//===----------------------------------------------------------------------===//

#ifndef KERNEL_LIB_INTERPRETER_ORDERING_H
#define KERNEL_LIB_INTERPRETER_ORDERING_H

#include "Clock.h"
#include "Grid.h"
#include "Program.h"

namespace mlir::kernel::interpreter {

/// Shared, storage and image memory, in the order of their bits in `Spaces`.
constexpr unsigned orderedSpaceCount = 3;

inline unsigned getOrderedSpace(Space space) {
  return llvm::countr_zero(llvm::to_underlying(getSpaces(space)));
}

/// What has been released through each atomic location.
using Releases = DenseMap<const char *, std::array<Clock, orderedSpaceCount>>;

/// Of one workgroup. Invocations are given by their local index.
class Ordering {
public:
  Ordering(const Program &program, const Grid &grid, Releases &deviceReleases)
      : program(program), grid(grid), deviceReleases(deviceReleases) {}

  void start(uint32_t newWorkgroup);

  uint32_t getTime() const { return time; }
  uint32_t getInvocation(uint32_t local) const {
    return firstInvocation + local;
  }
  bool isInWorkgroup(uint32_t invocation) const {
    return invocation - firstInvocation < grid.invocations;
  }

  /// Whether an access that `invocation` of the launch made at `stamp` precedes
  /// what `local` does now.
  bool precedes(uint32_t invocation, uint32_t stamp, uint32_t local,
                unsigned space) const {
    // Another workgroup's shared memory merely had the same address.
    if (!isInWorkgroup(invocation))
      return space == 0 ||
             (program.hasFences && isKnown(invocation, stamp, local, space));
    uint32_t other = invocation - firstInvocation;
    if (other == local || stamp < barrierTimes[space])
      return true;
    if (program.hasSubgroupBarriers &&
        other / grid.subgroupSize == local / grid.subgroupSize &&
        stamp < subgroupBarrierTimes[local / grid.subgroupSize][space])
      return true;
    return program.hasFences && isKnown(invocation, stamp, local, space);
  }

  /// Gives what follows a time of its own.
  void advance() { ++time; }
  void passWorkgroupBarrier(Spaces spaces);
  void passSubgroupBarrier(uint32_t subgroup, Spaces spaces);
  void passFence(uint32_t local, Scope scope, Spaces spaces);
  void passAtomic(uint32_t local, const char *address, bool reachesDevice,
                  bool reads, bool writes);

private:
  /// Of one invocation and one space. The pairs are for the workgroup's scope
  /// and the device's.
  struct View {
    Clock known;
    /// What it knew at its last fence.
    std::array<Clock, 2> released;
    /// What its atomics have seen released, and its next fence will acquire.
    std::array<Clock, 2> pending;
  };

  /// A workgroup's keys are its invocations, its subgroups, and then itself.
  uint64_t getKey(uint32_t group, uint32_t slot) const {
    return uint64_t{group} * (grid.invocations + grid.getSubgroupCount() + 1) +
           slot;
  }
  bool isKnown(uint32_t invocation, uint32_t stamp, uint32_t local,
               unsigned space) const;
  void exchangeViews(uint32_t first, uint32_t end, uint32_t slot,
                     Spaces spaces);

  using Times = std::array<uint32_t, orderedSpaceCount>;

  const Program &program;
  const Grid &grid;
  Releases &deviceReleases;
  Releases workgroupReleases;
  uint32_t workgroup = 0;
  uint32_t firstInvocation = 0;
  uint32_t time = 1;
  Times barrierTimes = {};
  std::vector<Times> subgroupBarrierTimes;
  /// Empty for a space that the kernel does not write.
  std::array<std::vector<View>, orderedSpaceCount> views;
};

} // namespace mlir::kernel::interpreter

#endif // KERNEL_LIB_INTERPRETER_ORDERING_H
