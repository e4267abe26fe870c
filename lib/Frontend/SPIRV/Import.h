//===- Import.h - Reading a binary module -----------------------*- C++ -*-===//

#ifndef KERNEL_LIB_FRONTEND_SPIRV_IMPORT_H
#define KERNEL_LIB_FRONTEND_SPIRV_IMPORT_H

#include "kernel/Frontend/Import.h"

namespace mlir::kernel::reader {

/// `texts` gains what diagnostics may show. If the module was compiled from its
/// main buffer, `mainName` is what the module calls that.
OwningOpRef<ModuleOp> importBinary(StringRef bytes, StringRef fileName,
                                   StringRef mainName, llvm::SourceMgr &texts,
                                   MLIRContext *context,
                                   const ImportOptions &options);

} // namespace mlir::kernel::reader

#endif // KERNEL_LIB_FRONTEND_SPIRV_IMPORT_H
