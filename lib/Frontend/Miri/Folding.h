//===- Folding.h - Work out constants ---------------------------*- C++ -*-===//

#ifndef KERNEL_LIB_FRONTEND_MIRI_FOLDING_H
#define KERNEL_LIB_FRONTEND_MIRI_FOLDING_H

#include "Tree.h"

namespace mlir::kernel::miri {

/// The nearest value of the float type `type`.
double roundTo(TypeRef type, double value);

/// Makes `node` a constant if it is integer arithmetic on constants, or
/// converts one without depending on the side.
void foldExact(Node &node, Side side);

/// Makes `node` a constant if the host could work it out from constants.
void foldAll(Node &node);

/// Whether `node` is a constant, or is composed of constants.
bool isConstant(const Node &node);

} // namespace mlir::kernel::miri

#endif // KERNEL_LIB_FRONTEND_MIRI_FOLDING_H
