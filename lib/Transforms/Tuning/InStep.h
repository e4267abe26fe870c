//===- InStep.h - Emit code for several invocations at once -----*- C++ -*-===//
//
// Takes each op for all of a group before the next. That is a schedule which a
// device might have chosen, provided that none of them waits for another. Those
// that agree on a test share the branch or the loop; the others follow in turn.
//
//===----------------------------------------------------------------------===//

#ifndef KERNEL_LIB_TRANSFORMS_TUNING_INSTEP_H
#define KERNEL_LIB_TRANSFORMS_TUNING_INSTEP_H

#include "FoldingBuilder.h"

namespace mlir::kernel {

/// An invocation of the source, as the code being emitted runs it.
struct Invocation {
  std::array<TermRef, 3> local, workgroup;
  /// What stands for each value of the source.
  DenseMap<Value, Value> values;
};

using Group = ArrayRef<Invocation *>;

inline SmallVector<Invocation *>
getGroup(MutableArrayRef<Invocation> invocations) {
  return llvm::to_vector(llvm::make_pointer_range(invocations));
}

class InStep {
public:
  /// Code goes where `builder` stands, in `target`. That has the parameters of
  /// `source`, and may be it.
  InStep(FuncOp source, FuncOp target, FoldingBuilder &builder);

  void emit(Operation *op, Group group);
  /// For each invocation in turn, what stands for each of `values`. One that
  /// has not been emitted for it yet must be computed without any effect, and
  /// is.
  SmallVector<Value> gather(ValueRange values, Group group);
  Value get(Value value, Invocation &invocation) {
    return gather(value, &invocation).front();
  }
  /// The reverse of `gather`.
  static void scatter(ValueRange values, Group group, ValueRange instances);

  /// Of `loop`, for `invocation`; and its counter in `trip`.
  TermRef getTripCount(scf::ForOp loop, Invocation &invocation);
  void setCounter(scf::ForOp loop, Invocation &invocation, TermRef trip);

  /// Emits a barrier, a fence or a subgroup op.
  std::function<void(Operation *, Group)> emitSync;

private:
  void demand(Value value, Group group);
  SmallVector<Value> emit(Block &block, Group group);
  TermRef getId(IdOp id, const Invocation &invocation);
  bool isOfConstants(Value value);
  void hideNewConstants(Operation *op, MutableArrayRef<Value> operands);
  void emitPlain(Operation *op, Group group);
  void emitBranch(scf::IfOp branch, Group group);
  void emitStores(scf::IfOp branch, Group group);
  void emitLoop(scf::ForOp loop, TermRef trips, Group group);
  void emitAlone(Operation *op, Invocation &invocation);

  FuncOp source;
  FoldingBuilder &builder;
  IndexTerms &terms;
  /// The parameters and the shared memories.
  DenseMap<Value, Value> common;
  DenseMap<Value, bool> ofConstants;
};

} // namespace mlir::kernel

#endif // KERNEL_LIB_TRANSFORMS_TUNING_INSTEP_H
