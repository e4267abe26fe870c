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

/// Whether `op` is an `scf.for` of 32 bits whose counter does not wrap, if the
/// loop ends. With a step that is a power of two, the counter stays in one
/// class modulo that, and wraps only if all of the class pass the test.
bool countsPlainly(Operation *op);

/// The loop whose counter `value` is; or null. Upstream's
/// `getForInductionVarOwner` takes a carried value for a counter too.
scf::ForOp getLoopOfCounter(Value value);

} // namespace mlir::kernel

#endif // KERNEL_ANALYSIS_SYMBOLIC_LOOPVIEW_H
