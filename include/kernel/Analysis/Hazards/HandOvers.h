//===- HandOvers.h - Order that the text does not show ----------*- C++ -*-===//
//
// Barriers keep invocations in the order of the text. A hand-over need not: one
// invocation may wait at the top of a kernel for what another does at its end.
//
//     if (me == 0) { wait for flag;  fence;  write x }
//     if (me == 1) { read x;  fence;  set flag }        the read comes first
//
//===----------------------------------------------------------------------===//

#ifndef KERNEL_ANALYSIS_HAZARDS_HANDOVERS_H
#define KERNEL_ANALYSIS_HAZARDS_HANDOVERS_H

#include "kernel/Dialect/Kernel/IR/Foreign.h"
#include "kernel/Dialect/Kernel/IR/KernelOps.h"

namespace mlir::kernel {

/// The spaces in which invocations may order their accesses by fences and
/// atomics.
Spaces getHandedOverSpaces(FuncOp kernel);
bool mayHandOver(FuncOp kernel);

/// Whether two accesses to one shared scalar, unless they race, happen in the
/// order of the text. False too for a kernel that may not be tuned.
inline bool isSharedInTextOrder(FuncOp kernel) {
  return isTunable(kernel) &&
         !bitEnumContainsAny(getHandedOverSpaces(kernel), Spaces::Shared);
}

/// Where an invocation may be waiting for an atomic further on. A new barrier
/// there would keep the two from ever meeting.
class Waits {
public:
  explicit Waits(FuncOp kernel);

  bool empty() const { return spanned.empty(); }
  /// Whether a barrier just before `op` could hang the kernel.
  bool mayBlock(Operation *op) const;

private:
  Block *body;
  /// The ops of the body that a wait may last into, and whether it may last
  /// over their start.
  DenseMap<Operation *, bool> spanned;
};

} // namespace mlir::kernel

#endif // KERNEL_ANALYSIS_HAZARDS_HANDOVERS_H
