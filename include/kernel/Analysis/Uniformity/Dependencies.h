//===- Dependencies.h - What may have a say in a value ----------*- C++ -*-===//
//
// A backward closure: each value that is added brings in what it was computed
// from, until nothing is new. It tells whether an id can reach an access, or an
// atomic's result the end of a loop. Too large a set only costs precision.
//
//===----------------------------------------------------------------------===//

#ifndef KERNEL_ANALYSIS_UNIFORMITY_DEPENDENCIES_H
#define KERNEL_ANALYSIS_UNIFORMITY_DEPENDENCIES_H

#include "kernel/Dialect/Kernel/IR/KernelOps.h"

namespace mlir::kernel {

/// The values that some ops and values of a legal kernel depend on: through
/// operands, through the tests of branches and loops, and through memory, where
/// any write may reach any read. When unsure, it holds the value.
class Dependencies {
public:
  explicit Dependencies(FuncOp kernel);

  void add(Value value);
  /// Adds the operands of `op`, and what decides whether it runs.
  void add(Operation *op);
  bool contains(Value value) const {
    return holdsAll || values.contains(value);
  }

private:
  void noteTests(Operation *op);
  void noteInputs(Operation *op);
  void noteSources(Value value);
  void close();

  FuncOp kernel;
  /// Anything may pass through an opaque op.
  bool holdsAll;
  RegionBranchInverseSuccessorMapping forwarded;
  llvm::SetVector<Value> values;
  /// The values from this one on have not been followed yet.
  size_t next = 0;
  DenseSet<Operation *> testsNoted;
};

} // namespace mlir::kernel

#endif // KERNEL_ANALYSIS_UNIFORMITY_DEPENDENCIES_H
