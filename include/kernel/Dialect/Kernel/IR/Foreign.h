//===- Foreign.h - Kernels that other compilers wrote -----------*- C++ -*-===//
//
// An application may run a kernel in place, with one buffer for an input and an
// output. So an optimisation must take `kernel.in_place` parameters to overlap,
// and a front end emits them so. A verdict presumes that they do not, and a
// tuned variant has the runtime check it.
//
//===----------------------------------------------------------------------===//

#ifndef KERNEL_DIALECT_KERNEL_IR_FOREIGN_H
#define KERNEL_DIALECT_KERNEL_IR_FOREIGN_H

#include "kernel/Dialect/Kernel/IR/KernelOps.h"

namespace mlir::kernel {

/// Whether its host is not ours, and may promise what the kernel does not say.
inline bool isForeign(Operation *kernel) {
  return kernel->hasAttr(foreignAttrName);
}

/// Whether nothing may rest on its barriers: no proof, and no change to them.
inline bool staysAsWritten(FuncOp kernel) {
  return kernel->hasAttr(asWrittenAttrName);
}

/// Whether `op` gives a fragment or measures one. A kernel that has any op on
/// fragments has such an op.
bool introducesFragment(Operation *op);
bool usesFragments(FuncOp kernel);

/// Whether passes may change where its data lies, and who holds it. None knows
/// of tiles.
inline bool isTunable(FuncOp kernel) {
  return !staysAsWritten(kernel) && !kernel->hasAttr(volatileAttrName) &&
         !usesFragments(kernel);
}

/// Whether `name` is an execution mode that `kernel.native_floats` may hold.
bool isFloatMode(StringRef name);

/// Whether `parameter` is a further view of another's binding.
bool isView(Value parameter);
/// The parameter that the host binds for `parameter`.
BlockArgument getBoundParameter(BlockArgument parameter);

/// The parameters of `space` that the host may bind to the same memory, if the
/// kernel writes one of them. Else that does not matter, and there are none.
SmallVector<BlockArgument> getInPlaceParameters(FuncOp kernel, Space space);
/// The overlap group that those are given.
StringRef getInPlaceGroup(Space space);

/// The two forms of those parameters. Each is idempotent.
void presumeApart(FuncOp kernel);
void allowOverlap(FuncOp kernel);

/// Puts `parameter` in an overlap group, and so takes its `read` away.
void setOverlapGroup(BlockArgument parameter, StringRef group);

} // namespace mlir::kernel

#endif // KERNEL_DIALECT_KERNEL_IR_FOREIGN_H
