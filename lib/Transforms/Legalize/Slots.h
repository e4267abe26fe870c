//===- Slots.h - The scalars that become SSA values -------------*- C++ -*-===//

#ifndef LIB_DIALECT_KERNEL_TRANSFORMS_SLOTS_H
#define LIB_DIALECT_KERNEL_TRANSFORMS_SLOTS_H

#include "kernel/Dialect/Kernel/IR/KernelOps.h"

namespace mlir::kernel {

/// Finds the variables whose every index is a constant, and numbers the scalars
/// of each that some access names.
class Slots {
public:
  explicit Slots(FuncOp kernel);

  bool empty() const { return types.empty(); }
  bool isPromoted(Value root) const { return types.contains(root); }

  /// The type of each slot of a promoted variable.
  ArrayRef<Type> getTypes(Value variable) const { return types.at(variable); }

  /// The slot that `access` names in its variable; none if it is out of range.
  std::optional<unsigned> getSlot(Operation *access) const;

private:
  void number(VariableOp variable);

  DenseMap<Value, SmallVector<Type>> types;
  DenseMap<Operation *, unsigned> slots;
};

} // namespace mlir::kernel

#endif // LIB_DIALECT_KERNEL_TRANSFORMS_SLOTS_H
