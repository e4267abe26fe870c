//===- LoopView.h - scf.for and scf.while as one ----------------*- C++ -*-===//

#ifndef KERNEL_ANALYSIS_SYMBOLIC_LOOPVIEW_H
#define KERNEL_ANALYSIS_SYMBOLIC_LOOPVIEW_H

#include "kernel/Dialect/Kernel/IR/Operator.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace mlir::kernel {

struct LoopView {
  explicit LoopView(Operation *op);

  /// How an `scf.for` compares its counter with its limit.
  Operator getCountedTest() const;
  /// What becomes the results, once the test fails.
  ValueRange getLastValues() const;

  Operation *op;
  /// Null for `scf.while`.
  scf::ForOp counted;
  /// What runs up to the test, which `scf.for` lacks, and what runs after it.
  Block *before = nullptr, *after;
  /// What a trip starts from; for `scf.for`, the counter comes first.
  SmallVector<Value> carried, inits;
};

/// The trips of a loop with constant bounds and step, if its counter never
/// wraps. Upstream's `getStaticTripCount` is wrong for some of those.
std::optional<uint64_t> countTrips(scf::ForOp loop);

} // namespace mlir::kernel

#endif // KERNEL_ANALYSIS_SYMBOLIC_LOOPVIEW_H
