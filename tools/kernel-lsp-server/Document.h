//===- Document.h - A file that the editor has open -------------*- C++ -*-===//

#ifndef KERNEL_TOOLS_KERNEL_LSP_SERVER_DOCUMENT_H
#define KERNEL_TOOLS_KERNEL_LSP_SERVER_DOCUMENT_H

#include "Text.h"
#include "kernel/Driver/Languages.h"

namespace mlir::kernel::editor {

struct Document {
  bool isIR() const { return language->name == "mlir"; }
  json::Object getLocation(TextRange range) const {
    return json::Object{{"uri", uri}, {"range", text.getRange(range)}};
  }

  /// As the editor spells it.
  std::string uri;
  /// Absolute, and made up for a text that is in no file.
  std::string path;
  const Language *language = nullptr;
  Text text;
  std::optional<int64_t> version;
};

/// Messages quote pieces of text, which may end within a character.
inline std::string makeUTF8(StringRef text) {
  return json::isUTF8(text) ? text.str() : json::fixUTF8(text);
}

} // namespace mlir::kernel::editor

#endif // KERNEL_TOOLS_KERNEL_LSP_SERVER_DOCUMENT_H
