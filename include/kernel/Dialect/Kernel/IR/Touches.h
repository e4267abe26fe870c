//===- Touches.h - Which memory an op may touch -----------------*- C++ -*-===//
//
// An access names its place. Any other op with an effect is *opaque*: it may
// read and write all of each memory that it can reach, at any moment of its
// run, and it may be a fence, a signal or a wait. Its regions may run any
// number of times, for any of the invocations.
//
// It can reach what the ops in it access, and every root that *escapes*: one
// that is given to an op which might keep it, or make a pointer of it.
//
//===----------------------------------------------------------------------===//

#ifndef KERNEL_DIALECT_KERNEL_IR_TOUCHES_H
#define KERNEL_DIALECT_KERNEL_IR_TOUCHES_H

#include "kernel/Dialect/Kernel/IR/KernelOps.h"

namespace mlir::kernel {

/// Whether `reference` is a kernel's parameter or an allocation.
bool isRoot(Value reference);

/// The first of the roots that `root` may overlap, which stands for them all.
/// Two roots may overlap exactly if this is the same for both.
Value getMemory(Value root);

/// Whether `type` is an integer or a float of the widths that analyses follow.
bool isNumber(Type type);

/// Whether `type` is a number or a fragment, as values of the legal form are.
bool isLegalValue(Type type);

/// Whether `op` has effects or regions that no interface of ours describes, or
/// is an access through a reference that is not a root. A branch or a loop that
/// passes on any other value is not of the legal form, and is opaque too.
bool isOpaque(Operation *op);
bool hasOpaqueOp(FuncOp kernel);
/// The outermost opaque op that is or holds `op`; or null.
Operation *findOpaqueAncestor(Operation *op);

struct Touch {
  Operation *op = nullptr;
  Value root;
  bool writes = false;
};

/// What `op` may touch. For a branch or a loop of `scf` that is nothing, since
/// the ops in it speak for themselves; an opaque op speaks for those in it.
SmallVector<Touch, 1> getTouches(Operation *op);

} // namespace mlir::kernel

#endif // KERNEL_DIALECT_KERNEL_IR_TOUCHES_H
