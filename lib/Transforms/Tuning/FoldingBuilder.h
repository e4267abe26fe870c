//===- FoldingBuilder.h - Emit each value once ------------------*- C++ -*-===//
//
// Indices are emitted from their canonical terms, and any other op without an
// effect is looked up before it is added. So code for many invocations at once
// comes out with all that they have in common already shared.
//
//===----------------------------------------------------------------------===//

#ifndef KERNEL_LIB_TRANSFORMS_TUNING_FOLDINGBUILDER_H
#define KERNEL_LIB_TRANSFORMS_TUNING_FOLDINGBUILDER_H

#include "kernel/Analysis/Sharing/IndexTerms.h"
#include "llvm/ADT/ScopedHashTable.h"

namespace mlir::kernel {

class FoldingBuilder : public ImplicitLocOpBuilder {
  struct SameOp : DenseMapInfo<Operation *> {
    static unsigned getHashValue(const Operation *op);
    static bool isEqual(const Operation *lhs, const Operation *rhs);
  };
  using ValueTable = llvm::ScopedHashTable<TermRef, Value>;
  using OpTable = llvm::ScopedHashTable<Operation *, Operation *, SameOp>;

public:
  /// While it lives, code goes to another place. It is forgotten after that.
  /// What was emitted before must be visible there.
  class Scope {
  public:
    Scope(FoldingBuilder &builder, Block *block, Block::iterator point);
    Scope(FoldingBuilder &builder, Block *block)
        : Scope(builder, block, block->end()) {}
    Scope(FoldingBuilder &builder, Operation *before)
        : Scope(builder, before->getBlock(), before->getIterator()) {}

  private:
    InsertionGuard guard;
    ValueTable::ScopeTy values;
    OpTable::ScopeTy ops;
  };

  /// It can emit only within a `Scope`.
  explicit FoldingBuilder(FuncOp kernel)
      : ImplicitLocOpBuilder(kernel.getLoc(), kernel.getContext()),
        terms(kernel) {}
  ~FoldingBuilder() { discarded.dropAllDefinedValueUses(); }

  Value materialize(TermRef term);
  TermRef getId(IdKind kind, unsigned axis = 0);
  /// What `op`, which has no regions, gives for `operands`.
  SmallVector<Value, 1> cloneWith(Operation *op, ValueRange operands);
  /// `op`, which was just emitted and has no effect; or an earlier one like it,
  /// which takes its place.
  Operation *share(Operation *op);

  Value createLoad(Value root, ArrayRef<TermRef> path);
  void createStore(Value value, Value root, ArrayRef<TermRef> path);
  Value createSelect(Value test, Value chosen, Value other);

  using Body =
      function_ref<SmallVector<Value>(TermRef trip, ValueRange carried)>;
  scf::ForOp createLoop(TermRef trips, ValueRange carried, Body body);
  /// Gives what the arm that is taken gives. Two results that are the same in
  /// both arms are one value.
  SmallVector<Value> createBranch(Value test,
                                  function_ref<SmallVector<Value>(bool)> arm);

  /// Takes `op` out of the kernel. It is erased with the builder, since the
  /// terms must not outlive its values.
  void discard(Operation *op) { op->moveBefore(&discarded, discarded.end()); }

  IndexTerms terms;

private:
  Value createSymbol(TermRef symbol);
  Value cloneLoad(LoadOp load, Value root, TermRef high, TermRef low);

  ValueTable values;
  OpTable ops;
  Block discarded;
};

} // namespace mlir::kernel

#endif // KERNEL_LIB_TRANSFORMS_TUNING_FOLDINGBUILDER_H
