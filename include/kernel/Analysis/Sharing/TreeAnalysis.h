//===- TreeAnalysis.h - What a tree in shared memory computes ---*- C++ -*-===//
//
// Runs a kernel for all invocations at once, with each value standing for the
// set of invocations whose inputs it combines. The shape of the tree, and how
// its indices are written, then do not matter.
//
// A tree that keeps the greater or the less of two values is a *tournament*. It
// may have *companions*: arrays that hold what belongs to each winner, such as
// its index. Each array is a *column*, and the tree's own is the first.
//
//===----------------------------------------------------------------------===//

#ifndef KERNEL_ANALYSIS_SHARING_TREEANALYSIS_H
#define KERNEL_ANALYSIS_SHARING_TREEANALYSIS_H

#include "kernel/Analysis/Solver/Enumerator.h"
#include "llvm/ADT/BitVector.h"

namespace mlir::kernel {

/// Which of two equal inputs wins a tournament.
struct TieBreak {
  /// The local index, the same with its bits reversed, or the first companion.
  enum class By { Place, ReversedPlace, Companion } by;
  /// A minimum or a maximum of that.
  AtomicKind kind;
};

struct Tree {
  enum class Meaning { Total, Inclusive, Exclusive, Input };
  /// Where a value leaves the tree, and what it is there.
  struct Exit {
    OpOperand *use;
    Meaning meaning;
    unsigned column;
  };

  /// Each column's first store, whose value is the input; zero for those who
  /// skip it.
  SmallVector<StoreOp, 2> starts;
  /// `MinS` and `MaxS` serve floats too, and a NaN loses.
  AtomicKind kind;
  /// Of a tree with companions.
  std::optional<TieBreak> tieBreak;
  /// Whether the order of combining can show: in how a sum of floats is
  /// rounded, or where a comparison meets a NaN or two zeros.
  bool showsOrder = false;
  SmallVector<Exit> exits;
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
