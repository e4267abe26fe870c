//===- Witness.h - Find a run that races ------------------------*- C++ -*-===//
//
// The hazard analysis can only fail to rule a race out. To show one, a few
// workgroups are run on chosen inputs. Whatever the run cannot know, such as an
// atomic's result, leads to no witness.
//
//===----------------------------------------------------------------------===//

#ifndef KERNEL_ANALYSIS_RACES_WITNESS_H
#define KERNEL_ANALYSIS_RACES_WITNESS_H

#include "kernel/Dialect/Kernel/IR/KernelOps.h"

namespace mlir::kernel {

/// The inputs of a run, where the launch's facts leave them open.
struct Inputs {
  static constexpr uint32_t usualLength = 1 << 16;
  static constexpr uint32_t imageSide = 256;

  LaunchAttr launch;
  std::array<uint32_t, 3> workgroupCount;
  /// The length of each buffer that has none.
  uint32_t length = usualLength;
  /// The value of every scalar of every uniform.
  uint32_t uniform = 0;
  /// Buffers hold 0, 1, 2 and so on, or else zeros.
  bool counts = true;
};

struct Witness {
  struct Side {
    AccessOpInterface access;
    std::array<uint32_t, 3> workgroup;
    uint32_t localIndex;
  };
  Side first, second;
  SmallVector<uint32_t> element;
  Inputs inputs;
  /// Whether it happens whatever was chosen for the inputs.
  bool isCertain;
};

/// With `onlyCertain` it makes one short run, and else several.
std::optional<Witness> findWitness(FuncOp kernel, LaunchAttr launch,
                                   bool onlyCertain);

/// The flags with which `kernelc run` gives `kernel` these inputs.
std::string getFlags(FuncOp kernel, const Inputs &inputs);

} // namespace mlir::kernel

#endif // KERNEL_ANALYSIS_RACES_WITNESS_H
