//===- Lowering.h - The steps from gpu to spirv -----------------*- C++ -*-===//

#ifndef KERNEL_LIB_CONVERSION_GPUTOSPIRV_LOWERING_H
#define KERNEL_LIB_CONVERSION_GPUTOSPIRV_LOWERING_H

#include "Globals.h"
#include "mlir/Dialect/SPIRV/Transforms/SPIRVConversion.h"

namespace mlir::kernel {

/// Gives `kernel` a last parameter, and replaces each `kernel.print` by stores
/// to it. Does nothing to a kernel that does not print.
void lowerPrints(FunctionOpInterface kernel);

/// Gives the fragments that branches and loops pass on the types of SPIR-V.
void convertFragmentTypes(spirv::FuncOp function);
/// Replaces `op` if it is an op on fragments, whose operands have those types.
void lowerFragmentOp(Operation *op, Globals &globals);

/// Restates the accesses and barriers of `module` in Vulkan's memory model,
/// which cooperative matrices need.
LogicalResult useVulkanMemoryModel(spirv::ModuleOp module, Globals &globals);

/// Replaces each `kernel` op in `function`, the body of which came from
/// `source`.
void lowerKernelOps(spirv::FuncOp function, Operation *source,
                    Globals &globals);

/// Gives the float ops of a foreign kernel that are marked `afn` the device's
/// own instructions, with `NoContraction` unless they are marked `contract`.
/// Adds those to `lowered`.
void lowerNativeFloats(spirv::FuncOp function, Operation *source,
                       DenseSet<Operation *> &lowered);

/// Spells out the float ops in `function` that Vulkan lacks, or leaves
/// undefined for some operands.
void expandFloats(spirv::FuncOp function);

/// Replaces each `scf` op in `function`.
void lowerControlFlow(spirv::FuncOp function);

/// Leaves `function` no arithmetic on integers of fewer than 32 bits.
void widenNarrowIntegers(spirv::FuncOp function);

/// Lowers the float ops of `module` that may be reassociated, and gives what
/// they became.
DenseSet<Operation *> lowerReassociable(spirv::ModuleOp module);
/// Decorates every float computation but `exempt` with `NoContraction`.
void forbidContraction(spirv::FuncOp function,
                       const DenseSet<Operation *> &exempt);

/// Adds patterns for `arith` and `math`: upstream's, and ours where upstream
/// has none or a wrong one.
void populateArithmeticPatterns(const SPIRVTypeConverter &converter,
                                RewritePatternSet &patterns);

} // namespace mlir::kernel

#endif // KERNEL_LIB_CONVERSION_GPUTOSPIRV_LOWERING_H
