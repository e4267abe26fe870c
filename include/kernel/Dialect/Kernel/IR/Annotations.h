//===- Annotations.h - Our attributes on any op -----------------*- C++ -*-===//

#ifndef KERNEL_DIALECT_KERNEL_IR_ANNOTATIONS_H
#define KERNEL_DIALECT_KERNEL_IR_ANNOTATIONS_H

#include "llvm/ADT/StringRef.h"

namespace mlir::kernel {

/// On a kernel: no further product may be fused into a sum.
constexpr llvm::StringLiteral fusedAttrName = "kernel.fused";
/// On a private variable: each scalar is stored before it is loaded, so the
/// zeros that it starts with are never seen.
constexpr llvm::StringLiteral overwrittenAttrName = "kernel.overwritten";
/// On the parameter that holds spilled variables.
constexpr llvm::StringLiteral scratchAttrName = "kernel.scratch";

} // namespace mlir::kernel

#endif // KERNEL_DIALECT_KERNEL_IR_ANNOTATIONS_H
