//===- Miri.h - Import Miri's GPU subset ------------------------*- C++ -*-===//

#ifndef KERNEL_FRONTEND_MIRI_H
#define KERNEL_FRONTEND_MIRI_H

#include "kernel/Frontend/Import.h"

namespace mlir::kernel {

class SourceIndex;

/// The `ImportFunction` for Miri. The module holds a `kernel.func` for each
/// entry point, the functions that they call, and a `host.program`.
OwningOpRef<ModuleOp> importMiri(llvm::SourceMgr &source, MLIRContext *context,
                                 const ImportOptions &options = {});

/// Fills `index` from its text, whatever errors that has.
void indexMiri(SourceIndex &index, const ImportOptions &options = {});

} // namespace mlir::kernel

#endif // KERNEL_FRONTEND_MIRI_H
