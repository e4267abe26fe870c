//===- Passes.h - Conversions of device code --------------------*- C++ -*-===//

#ifndef KERNEL_CONVERSION_PASSES_H
#define KERNEL_CONVERSION_PASSES_H

#include "kernel/Dialect/Kernel/IR/KernelOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVDialect.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Pass/Pass.h"

namespace mlir::kernel {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "kernel/Conversion/Passes.h.inc"

} // namespace mlir::kernel

#endif // KERNEL_CONVERSION_PASSES_H
