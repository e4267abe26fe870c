//===- SPIRV.h - The front end of SPIR-V, GLSL and HLSL ---------*- C++ -*-===//

#ifndef KERNEL_FRONTEND_SPIRV_H
#define KERNEL_FRONTEND_SPIRV_H

#include "kernel/Frontend/Import.h"

namespace mlir::kernel {

/// Gives a `kernel.func` for each compute entry point of a binary module. What
/// diagnostics show takes the binary's place in `source`: the text that it was
/// compiled from, or its disassembly. docs/imports.md has the meaning.
OwningOpRef<ModuleOp> importSPIRV(llvm::SourceMgr &source, MLIRContext *context,
                                  const ImportOptions &options);

/// Each has glslang compile the source, and reads what that gives.
OwningOpRef<ModuleOp> importGLSL(llvm::SourceMgr &source, MLIRContext *context,
                                 const ImportOptions &options);
OwningOpRef<ModuleOp> importHLSL(llvm::SourceMgr &source, MLIRContext *context,
                                 const ImportOptions &options);

} // namespace mlir::kernel

#endif // KERNEL_FRONTEND_SPIRV_H
