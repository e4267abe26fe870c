//===- Fixes.h - Mend races in the text -------------------------*- C++ -*-===//

#ifndef KERNEL_TOOLS_KERNEL_LSP_SERVER_FIXES_H
#define KERNEL_TOOLS_KERNEL_LSP_SERVER_FIXES_H

#include "Document.h"

namespace mlir::kernel::editor {

/// A list with an object for each kernel whose races barriers can mend: the
/// protocol's code `action`, and the ranges of the `accesses` that it parts.
json::Value findFixes(const Document &document, const ImportOptions &options);

} // namespace mlir::kernel::editor

#endif // KERNEL_TOOLS_KERNEL_LSP_SERVER_FIXES_H
