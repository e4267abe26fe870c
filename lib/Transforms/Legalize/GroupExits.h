//===- GroupExits.h - Keep long rows of exits shallow -----------*- C++ -*-===//

#ifndef LIB_DIALECT_KERNEL_TRANSFORMS_GROUPEXITS_H
#define LIB_DIALECT_KERNEL_TRANSFORMS_GROUPEXITS_H

#include "kernel/Dialect/Kernel/IR/KernelOps.h"

namespace mlir::kernel {

/// What follows an exit ends up under a test of it, so a row of exits becomes a
/// nest as deep, and upstream's passes take a time that is size times depth.
/// This puts a long row into scopes, each of which then needs just one test.
void groupExits(FuncOp kernel);

} // namespace mlir::kernel

#endif // LIB_DIALECT_KERNEL_TRANSFORMS_GROUPEXITS_H
