//===- WitnessSearch.h - Try inputs until each memory races -----*- C++ -*-===//

#ifndef KERNEL_LIB_ANALYSIS_RACES_WITNESSSEARCH_H
#define KERNEL_LIB_ANALYSIS_RACES_WITNESSSEARCH_H

#include "kernel/Analysis/Races/Proof.h"
#include "kernel/Analysis/Races/Witness.h"
#include "kernel/Dialect/Kernel/IR/Touches.h"

namespace mlir::kernel {

inline bool concerns(const Doubt &doubt, Value root) {
  return doubt.conflict.roots[0] &&
         getMemory(doubt.conflict.roots[0]) == getMemory(root);
}

/// By root, in the order in which they were found.
using Witnesses = llvm::MapVector<Value, Witness>;

/// Looks for a race on each of `roots`. A `proof`, if there is one, says which
/// of them are worth it, and suggests inputs.
Witnesses findWitnesses(FuncOp kernel, LaunchAttr launch,
                        std::optional<unsigned> subgroupSize,
                        ArrayRef<Value> roots, Proof *proof);

} // namespace mlir::kernel

#endif // KERNEL_LIB_ANALYSIS_RACES_WITNESSSEARCH_H
