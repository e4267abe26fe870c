//===- Remedy.h - A precondition that would settle a doubt ------*- C++ -*-===//

#ifndef KERNEL_LIB_ANALYSIS_RACES_REMEDY_H
#define KERNEL_LIB_ANALYSIS_RACES_REMEDY_H

#include "kernel/Analysis/Races/Proof.h"

namespace mlir::kernel {

/// What may count as a small launch, the likeliest first. Three sizes up to the
/// first have a product that fits; the last are for kernels that ask for more.
constexpr int64_t smallLimits[] = {1 << 10, 1 << 5, 1 << 15, 1 << 24};

/// The uniforms, lengths and counts that some pairs of accesses depend on.
class Sizes {
public:
  void add(const Encounter &encounter);
  /// That none is past `limit`, either way. One claim for each end.
  SmallVector<ClaimAttr, 0> getBounds(FuncOp kernel, int64_t limit) const;

  llvm::SetVector<ClaimAttr> leaves;
};

/// A claim under which the memory of `doubts` is proven, and their accesses
/// still happen; or null.
ClaimAttr findRemedy(FuncOp kernel, const TraceOptions &options,
                     ArrayRef<Doubt> doubts);

} // namespace mlir::kernel

#endif // KERNEL_LIB_ANALYSIS_RACES_REMEDY_H
