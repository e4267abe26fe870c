//===- Grid.h - How a launch's invocations are numbered ---------*- C++ -*-===//

#ifndef KERNEL_LIB_INTERPRETER_GRID_H
#define KERNEL_LIB_INTERPRETER_GRID_H

#include <array>
#include <cstdint>

namespace mlir::kernel::interpreter {

using Triple = std::array<uint32_t, 3>;

/// Workgroups are numbered from 0, x fastest, and so are the invocations of
/// each. An invocation's number in the launch follows from both.
struct Grid {
  static Triple unflatten(uint32_t index, const Triple &sizes) {
    return {index % sizes[0], index / sizes[0] % sizes[1],
            index / sizes[0] / sizes[1]};
  }

  Triple getLocalId(uint32_t local) const {
    return unflatten(local, workgroupSize);
  }
  Triple getWorkgroupId(uint32_t workgroup) const {
    Triple id = unflatten(workgroup, dispatched);
    return {first[0] + id[0], first[1] + id[1], first[2] + id[2]};
  }
  uint32_t getSubgroupCount() const {
    return (invocations + subgroupSize - 1) / subgroupSize;
  }

  Triple workgroupSize;
  Triple first;
  Triple dispatched;
  /// What `workgroup_count` gives, which merging leaves as the source had it.
  Triple sourceCount;
  uint32_t workgroups;
  /// Of one workgroup.
  uint32_t invocations;
  uint32_t subgroupSize;
};

} // namespace mlir::kernel::interpreter

#endif // KERNEL_LIB_INTERPRETER_GRID_H
