//===- Lowering.h - The steps from gpu to spirv -----------------*- C++ -*-===//

#ifndef KERNEL_LIB_CONVERSION_GPUTOSPIRV_LOWERING_H
#define KERNEL_LIB_CONVERSION_GPUTOSPIRV_LOWERING_H

#include "Globals.h"
#include "mlir/Dialect/SPIRV/Transforms/SPIRVConversion.h"

namespace mlir::kernel {

/// Replaces each `kernel` op in `function`, the body of which came from
/// `source`.
void lowerKernelOps(spirv::FuncOp function, Operation *source,
                    Globals &globals);

/// Replaces each `scf` op in `function`.
void lowerControlFlow(spirv::FuncOp function);

/// Adds patterns for `arith` and `math`: upstream's, and ours where upstream
/// has none or a wrong one.
void populateArithmeticPatterns(const SPIRVTypeConverter &converter,
                                RewritePatternSet &patterns);

} // namespace mlir::kernel

#endif // KERNEL_LIB_CONVERSION_GPUTOSPIRV_LOWERING_H
