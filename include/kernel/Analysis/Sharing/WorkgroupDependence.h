//===- WorkgroupDependence.h - What neighbouring workgroups share ---------===//
//
// Says, for each value, memory and op, along which axes it differs between
// workgroups. The left tile of a matrix product differs along y alone, so the
// workgroups of a row could fill it once between them.
//
// It also finds what is only ever *pooled*: where all that becomes of a value
// is one commutative atomic, the workgroups' values may be combined first, and
// whatever is linear on the way there is then done once, on the combination.
//
//===----------------------------------------------------------------------===//

#ifndef KERNEL_ANALYSIS_SHARING_WORKGROUPDEPENDENCE_H
#define KERNEL_ANALYSIS_SHARING_WORKGROUPDEPENDENCE_H

#include "kernel/Dialect/Kernel/IR/KernelOps.h"

namespace mlir::kernel {

/// A set of axes: bit 0 for x and bit 1 for y.
using Axes = unsigned;

/// `op` if it is a load, atomic or not; else null.
AccessOpInterface asLoad(Operation *op);

/// Takes a legal kernel with no global ids; see `expandGlobalIds`.
class WorkgroupDependence {
public:
  /// `axes` are those along which the workgroups lie.
  WorkgroupDependence(FuncOp kernel, Axes axes);

  /// None for what is pooled.
  Axes getAxes(Value value) const {
    return pooled.contains(value) ? 0 : valueAxes.lookup(value);
  }
  /// Along which axes `op` must be repeated. For a branch or a loop that is as
  /// its test differs; what is inside may be repeated further.
  Axes getAxes(Operation *op) const;
  /// Along which axes it differs whether `op` runs.
  Axes getControlAxes(Operation *op) const;

  /// How a value or a shared memory is pooled, if it is.
  std::optional<AtomicKind> getPooling(Value value) const;
  /// How `op` takes the combination of its operands, if it does. It is then
  /// done once for all.
  std::optional<AtomicKind> getPooling(Operation *op) const;

  /// Whether `op` is an atomic sum whose result is used, and that all make at
  /// one place of an output. One atomic can then draw for them all.
  bool drawsTickets(Operation *op) const;

  /// Whether `root` is a parameter that the kernel changes.
  bool isOutput(Value root) const { return outputs.contains(root); }

private:
  /// For a kernel with an op that might read any id.
  void assumeAllDiffer(FuncOp kernel);
  void spread(Value value, Axes more);
  void spreadEach(ValueRange from, ValueRange to, Axes more);
  void visit(Block &block, Axes control);
  Axes getOwnAxes(Operation *op) const;
  Axes getAxes(ValueRange values) const;

  bool isAtCommonPlace(AccessOpInterface access) const;
  bool isSink(Operation *op, AtomicKind kind) const;
  bool mayBePooled(Value value, AtomicKind kind) const;
  bool staysPooled(Value value, AtomicKind kind) const;
  bool takesPooled(OpOperand &use, AtomicKind kind) const;
  void findPooled(FuncOp kernel, AtomicKind kind);

  Axes axes;
  bool differsWholly = false;
  bool changed = false;
  DenseSet<Value> outputs;
  DenseMap<Value, Axes> valueAxes;
  DenseMap<Block *, Axes> blockAxes;
  DenseMap<Value, AtomicKind> pooled;
};

} // namespace mlir::kernel

#endif // KERNEL_ANALYSIS_SHARING_WORKGROUPDEPENDENCE_H
