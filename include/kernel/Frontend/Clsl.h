//===- Clsl.h - The front end of clsl, a Lisp -------------------*- C++ -*-===//

#ifndef KERNEL_FRONTEND_CLSL_H
#define KERNEL_FRONTEND_CLSL_H

#include "kernel/Frontend/Import.h"

namespace mlir::kernel {

class SourceIndex;

/// Gives a `kernel.func` for each shader of the source, and passes over its
/// host code. docs/clsl.md describes the language.
OwningOpRef<ModuleOp> importClsl(llvm::SourceMgr &source, MLIRContext *context,
                                 const ImportOptions &options);

/// Fills `index` from its text, whatever errors that has.
void indexClsl(SourceIndex &index, const ImportOptions &options = {});

/// Whether `text` has a top-level form that only Common Lisp can run. False if
/// it cannot be read, which `importClsl` then explains.
bool hasClslHostForms(StringRef text);

} // namespace mlir::kernel

#endif // KERNEL_FRONTEND_CLSL_H
