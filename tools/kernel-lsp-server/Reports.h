//===- Reports.h - What the checks say of a document ------------*- C++ -*-===//

#ifndef KERNEL_TOOLS_KERNEL_LSP_SERVER_REPORTS_H
#define KERNEL_TOOLS_KERNEL_LSP_SERVER_REPORTS_H

#include "Document.h"

namespace mlir::kernel::editor {

/// An object with the protocol's `diagnostics` and code `lenses`, and whether
/// it `hasRace`.
json::Value checkDocument(const Document &document,
                          const ImportOptions &options);

/// A diagnostic on the whole of a document.
json::Value makeFailure(const Twine &message);

struct Description {
  TextRange range;
  std::string text;
};

/// What became of the barrier at `offset`, and why.
std::optional<Description> describeBarrier(const Document &document,
                                           const ImportOptions &options,
                                           size_t offset);

} // namespace mlir::kernel::editor

#endif // KERNEL_TOOLS_KERNEL_LSP_SERVER_REPORTS_H
