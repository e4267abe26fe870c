//===- TreeEmitter.h - Compute a tree by subgroup ops -----------*- C++ -*-===//

#ifndef KERNEL_LIB_TRANSFORMS_TUNING_TREEEMITTER_H
#define KERNEL_LIB_TRANSFORMS_TUNING_TREEEMITTER_H

#include "kernel/Analysis/Sharing/TreeAnalysis.h"

namespace mlir::kernel {

class TreeEmitter {
public:
  /// Emits before `place`, where every invocation has its inputs.
  TreeEmitter(const Tree &tree, Operation *place, unsigned subgroupSize);
  Value get(Tree::Meaning meaning, unsigned column);

private:
  /// What is combined: a value for each of `kinds`. A later one counts only in
  /// the lanes that have won all those before it.
  using Keys = SmallVector<Value, 4>;

  Value constant(int64_t value) {
    return createI32(builder, builder.getLoc(), value);
  }
  Value getInput(unsigned column) {
    return StoreOp(tree.starts[column]).getValue();
  }
  void addKey(AtomicKind kind, Value key);
  void addValue();
  void addCompanions(TieBreak tieBreak, Value index);

  Value keepIf(Value test, AtomicKind kind, Value key);
  Keys combineLanes(LaneRange range, const Keys &keys);
  const Keys &getWithinSubgroup(LaneRange range);
  void publishTotals(bool scans);
  Keys combineFirstTotals(Value count);
  Keys compute(Tree::Meaning meaning);

  const Tree &tree;
  ImplicitLocOpBuilder builder;
  unsigned subgroupSize, subgroupCount;
  Value lane, subgroup;
  SmallVector<AtomicKind, 4> kinds;
  Keys inputs;
  /// Which key holds each column.
  SmallVector<unsigned, 2> keyOfColumn;
  /// In lane n, the total of subgroup n.
  Keys totals;
  DenseMap<LaneRange, Keys> withinSubgroup;
  DenseMap<Tree::Meaning, Keys> results;
};

} // namespace mlir::kernel

#endif // KERNEL_LIB_TRANSFORMS_TUNING_TREEEMITTER_H
