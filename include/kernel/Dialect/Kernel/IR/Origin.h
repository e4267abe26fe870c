//===- Origin.h - The user's words, kept in locations -----------*- C++ -*-===//

#ifndef KERNEL_DIALECT_KERNEL_IR_ORIGIN_H
#define KERNEL_DIALECT_KERNEL_IR_ORIGIN_H

#include "kernel/Dialect/Kernel/IR/KernelTypes.h"

namespace mlir::kernel {

/// `position`, saying that the user wrote `form` there. See `OriginAttr`.
Location withOrigin(Location position, StringRef form, StringRef owner = "");

/// The origin of `location`, or null. Inlined code has its own, not its call's.
OriginAttr getOrigin(Location location);

/// The line and columns of `location`, or null.
FileLineColRange getPosition(Location location);

/// The line of `location`, or 0.
unsigned getLine(Location location);

/// The calls that were inlined to get `location`, innermost first.
SmallVector<Location> getCallSites(Location location);

/// `location`, for a test that the user did not write: it asks whether an early
/// exit was taken.
Location markAsExitTest(Location location);
bool isExitTest(Location location);

/// How the source of a kernel states a precondition.
enum class Notation { Lisp, Infix };

/// `position`, for a kernel whose source has a place for preconditions.
Location withNotation(Location position, Notation notation);
std::optional<Notation> getNotation(Location location);

/// What the user wrote for `op`; in hand-written IR, its name.
std::string describe(Operation *op);

} // namespace mlir::kernel

#endif // KERNEL_DIALECT_KERNEL_IR_ORIGIN_H
