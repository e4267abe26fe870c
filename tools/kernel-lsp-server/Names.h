//===- Names.h - Answers about the names in a text --------------*- C++ -*-===//

#ifndef KERNEL_TOOLS_KERNEL_LSP_SERVER_NAMES_H
#define KERNEL_TOOLS_KERNEL_LSP_SERVER_NAMES_H

#include "Document.h"

namespace mlir::kernel::editor {

/// Empty for a language that another compiler parses. The text must outlive it.
SourceIndex indexText(const Text &text, const Language &language,
                      const ImportOptions &options,
                      std::optional<size_t> cursor = {});

json::Value findDefinition(const Document &document,
                           const ImportOptions &options, size_t offset);
json::Value findReferences(const Document &document,
                           const ImportOptions &options, size_t offset,
                           bool includesDeclaration);
/// The type of the name at `offset`, or the story of the barrier there.
json::Value hover(const Document &document, const ImportOptions &options,
                  size_t offset);
/// `trigger` is the character that made the editor ask, if one did.
json::Value complete(const Document &document, const ImportOptions &options,
                     size_t offset, StringRef trigger);
/// The declarations of the top level.
json::Value listSymbols(const Document &document, const ImportOptions &options);

} // namespace mlir::kernel::editor

#endif // KERNEL_TOOLS_KERNEL_LSP_SERVER_NAMES_H
