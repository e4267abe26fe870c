//===- Markers.h - What the spirv dialect cannot say ------------*- C++ -*-===//

#ifndef KERNEL_TARGET_SPIRV_MARKERS_H
#define KERNEL_TARGET_SPIRV_MARKERS_H

#include "llvm/ADT/StringRef.h"

namespace mlir::kernel {

/// On a `spirv.GlobalVariable` that starts as zeros, or a `spirv.Undef` that
/// stands for them.
constexpr llvm::StringLiteral zeroedAttrName = "kernel.zeroed";
/// On a function of one buffer, each call of which is an `OpArrayLength`.
constexpr llvm::StringLiteral arrayLengthAttrName = "kernel.array_length";

} // namespace mlir::kernel

#endif // KERNEL_TARGET_SPIRV_MARKERS_H
