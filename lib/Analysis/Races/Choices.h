//===- Choices.h - The inputs that a search may choose ----------*- C++ -*-===//
//
// A *choice* is one number among the inputs that the launch leaves open: a
// scalar of a uniform, a length, a workgroup count or the subgroup size. It is
// named as a precondition names it, by a leaf of a claim.
//
//===----------------------------------------------------------------------===//

#ifndef KERNEL_LIB_ANALYSIS_RACES_CHOICES_H
#define KERNEL_LIB_ANALYSIS_RACES_CHOICES_H

#include "kernel/Analysis/Hazards/Meeting.h"
#include "kernel/Analysis/Races/Inputs.h"
#include "kernel/Dialect/Kernel/IR/Preconditions.h"

namespace mlir::kernel {

/// Those that a verdict speaks of.
constexpr unsigned subgroupSizes[] = {4, 8, 16, 32, 64, 128};

class Choices {
public:
  /// Enough for a loop that it bounds to go round, and round again.
  static constexpr uint32_t fewTrips = 3;

  /// `launch` may be null.
  Choices(FuncOp kernel, LaunchAttr launch,
          std::optional<unsigned> subgroupSize);

  /// Two workgroups along each open axis, and `uniform` in each open uniform.
  Inputs getPlain(uint32_t uniform = fewTrips, bool counts = true) const;
  /// Small numbers that differ from one choice to the next, and by `seed`.
  Inputs getScattered(uint32_t seed) const;
  /// `inputs` with as much of `meeting` as flags can say.
  Inputs getWith(Inputs inputs, const Meeting &meeting) const;

  /// Fails if `choice` is not open, or if a run could not be given `value`.
  LogicalResult choose(Inputs &inputs, ClaimAttr choice, int64_t value) const;
  /// Gives those of `roots` the lengths that they need. Fails if that changes
  /// nothing, or breaks a precondition.
  LogicalResult lengthen(Inputs &inputs,
                         const llvm::MapVector<Value, uint32_t> &needed,
                         ArrayRef<Value> roots) const;
  /// Changes a few choices, until `inputs` satisfy every precondition.
  LogicalResult satisfyPreconditions(Inputs &inputs) const;
  /// Whether what is given breaks `test`, whatever is chosen.
  bool isRefuted(ClaimAttr test) const;

  /// The choice that `value` reads; or null.
  ClaimAttr getChoice(Value value) const;
  /// Values to try for a choice that is tested against `bounds`, the likeliest
  /// first.
  static SmallVector<int64_t> suggestValues(ArrayRef<int64_t> bounds);

private:
  LogicalResult chooseScalar(Inputs &inputs, Value parameter, uint64_t position,
                             int64_t value) const;
  LogicalResult chooseLength(Inputs &inputs, Value parameter, unsigned axis,
                             int64_t value) const;
  LogicalResult chooseCount(Inputs &inputs, unsigned axis, int64_t value) const;
  void listScalars(Inputs &inputs, Value buffer, const Meeting &meeting) const;

  llvm::DynamicAPInt evaluate(ClaimAttr claim, const Inputs &inputs) const;
  size_t countBroken(const Inputs &inputs) const;
  LogicalResult mend(Inputs &inputs, ClaimAttr test) const;

  mutable FuncOp kernel;
  Inputs plain;
  std::array<bool, 3> isCountOpen;
  bool isSubgroupSizeOpen;
  /// The preconditions, split at each `and`.
  SmallVector<ClaimAttr> tests;
};

} // namespace mlir::kernel

#endif // KERNEL_LIB_ANALYSIS_RACES_CHOICES_H
