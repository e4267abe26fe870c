//===- Meeting.h - A launch in which two accesses may meet ------*- C++ -*-===//

#ifndef KERNEL_ANALYSIS_HAZARDS_MEETING_H
#define KERNEL_ANALYSIS_HAZARDS_MEETING_H

#include "kernel/Analysis/Hazards/Conflicts.h"

namespace mlir::kernel {

/// The solver's model of a conflict, in the terms of a launch. It is a guess,
/// since a trace allows more than its kernel does; only a run shows a race.
/// What it leaves out played no part.
struct Meeting {
  struct Party {
    std::array<uint32_t, 3> workgroup = {};
    uint32_t localIndex = 0;
  };

  std::array<Party, 2> parties;
  std::array<uint32_t, 3> workgroupCount = {1, 1, 1};
  std::optional<unsigned> subgroupSize;
  /// In elements, by parameter.
  llvm::MapVector<Value, uint32_t> lengths;
  /// The bits that a launch starts with, by parameter and by position among its
  /// scalars. Uniforms and buffers alike.
  llvm::MapVector<std::pair<Value, uint64_t>, uint64_t> scalars;
};

/// A few launches, small ones first.
SmallVector<Meeting> findMeetings(const Encounter &encounter);

} // namespace mlir::kernel

#endif // KERNEL_ANALYSIS_HAZARDS_MEETING_H
