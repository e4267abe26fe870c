//===- ReplayOrder.h - What orders the accesses of a replay -----*- C++ -*-===//
//
// Barriers and fences are followed as they are passed. Hand-overs are not: a
// replay keeps to the order of the text, and a hand-over may go against it. So
// two accesses count as ordered if there might be one from either to the other:
//
//     x;  fence;  atomic      ~>      atomic;  fence;  y
//     `- the text allows it           `- the run did it
//
// Between workgroups, any invocation of y's may have done the second half.
// Within one, y's own must have, since the last barrier: were there a barrier
// after its fence, that and x's fence would order the two.
//
//===----------------------------------------------------------------------===//

#ifndef KERNEL_LIB_ANALYSIS_RACES_REPLAYORDER_H
#define KERNEL_LIB_ANALYSIS_RACES_REPLAYORDER_H

#include "kernel/Dialect/Kernel/IR/KernelOps.h"

namespace mlir::kernel {

class ReplayOrder {
public:
  /// One access by one invocation.
  struct Event {
    Operation *op = nullptr;
    uint32_t time = 0, lane = 0;
    /// Counts the workgroups that were run.
    uint8_t workgroup = 0;
    /// Whether a hand-over may have come before it, from an invocation of its
    /// workgroup, and from another workgroup.
    bool followsPeer = false, followsOther = false;
    /// It is of a tile, so the lane beside this one may have made it instead.
    bool isOfAnyLane = false;
  };

  explicit ReplayOrder(FuncOp kernel);

  void startWorkgroup(uint8_t number, unsigned subgroupSize);
  /// `isSure` is false for a barrier that may not have been reached.
  void passBarrier(BarrierOp barrier, ArrayRef<uint32_t> lanes, uint32_t time,
                   bool isSure);
  void passFence(FenceOp fence, ArrayRef<uint32_t> lanes, uint32_t time);
  void passAtomic();

  Event getEvent(Operation *op, Spaces space, uint32_t lane,
                 uint32_t time) const;
  /// Whether the text or a barrier puts `earlier` before `now`, which is of the
  /// workgroup that is running.
  bool precedes(const Event &earlier, const Event &now, Spaces space) const;
  bool mayHandOver(const Event &one, const Event &other, Spaces space) const;

private:
  /// Of one space. All are by lane.
  struct Times {
    /// Its accesses before this time were followed by a fence,
    std::vector<uint32_t> fenced;
    /// and then by a barrier of the workgroup, or of its subgroup.
    std::vector<uint32_t> ordered, orderedInSubgroup;
  };

  void findReleases(FuncOp kernel);

  unsigned size, subgroupSize = 1;
  uint8_t workgroup = 0;
  std::array<Times, 3> times;

  /// The spaces that a fence may follow each access in, and an atomic that.
  DenseMap<Operation *, Spaces> released;
  Spaces fencedForDevice = Spaces::None;
  /// The spaces that were fenced after an atomic: by each lane since the last
  /// barrier, and by any.
  std::vector<Spaces> acquired;
  Spaces acquiredByAny = Spaces::None;
  bool hasPassedAtomic = false;
};

} // namespace mlir::kernel

#endif // KERNEL_LIB_ANALYSIS_RACES_REPLAYORDER_H
