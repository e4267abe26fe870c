//===- Witness.h - Find a run that races ------------------------*- C++ -*-===//
//
// The hazard analysis can only fail to rule a race out. To show one, a few
// workgroups are run on chosen inputs. Whatever the run cannot know, such as
// what is handed over, leads to no witness.
//
//===----------------------------------------------------------------------===//

#ifndef KERNEL_ANALYSIS_RACES_WITNESS_H
#define KERNEL_ANALYSIS_RACES_WITNESS_H

#include "kernel/Analysis/Races/Inputs.h"

namespace mlir::kernel {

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

/// With `onlyCertain` it makes one short run, and else several. A verdict tries
/// the solver's inputs too.
std::optional<Witness> findWitness(FuncOp kernel, LaunchAttr launch,
                                   bool onlyCertain);

} // namespace mlir::kernel

#endif // KERNEL_ANALYSIS_RACES_WITNESS_H
