//===- TreeAnalysis.h - What a tree in shared memory computes ---*- C++ -*-===//
//
// Runs a kernel for all invocations at once, with each value standing for the
// set of invocations whose inputs it combines. The shape of the tree, and how
// its indices are written, then do not matter.
//
//===----------------------------------------------------------------------===//

#ifndef KERNEL_ANALYSIS_SHARING_TREEANALYSIS_H
#define KERNEL_ANALYSIS_SHARING_TREEANALYSIS_H

#include "kernel/Analysis/Solver/Enumerator.h"
#include "llvm/ADT/BitVector.h"

namespace mlir::kernel {

struct Tree {
  enum class Meaning { Total, Inclusive, Exclusive, Input };

  /// The first store, whose value is the input; zero for those who skip it.
  StoreOp start;
  AtomicKind kind;
  /// Where a value leaves the tree, and what it is there.
  SmallVector<std::pair<OpOperand *, Meaning>> exits;
};

/// Gives nothing unless all that leaves `shared` has one of those meanings. The
/// trace must have all values and accesses.
std::optional<Tree> findTree(SharedOp shared, Trace &trace,
                             Enumerator &enumerator);

/// Whether some invocation combines two values of `shared`, and stores the
/// result there, as a tree does.
bool looksLikeTree(SharedOp shared);

} // namespace mlir::kernel

#endif // KERNEL_ANALYSIS_SHARING_TREEANALYSIS_H
