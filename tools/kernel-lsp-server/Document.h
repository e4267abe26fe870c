//===- Document.h - An open file of Miri or clsl ----------------*- C++ -*-===//

#ifndef KERNEL_TOOLS_KERNEL_LSP_SERVER_DOCUMENT_H
#define KERNEL_TOOLS_KERNEL_LSP_SERVER_DOCUMENT_H

#include "kernel/Driver/Files.h"
#include "kernel/Driver/Languages.h"
#include "llvm/Support/JSON.h"

namespace mlir::kernel {

/// Takes and gives the protocol's JSON, whose positions count lines from 0 and
/// columns in UTF-16 units.
class Document {
public:
  Document(StringRef uri, const Language &language, StringRef text)
      : uri(uri), language(&language), saved(text),
        text(endLinesInLineFeeds(text)) {}

  /// Applies a `TextDocumentContentChangeEvent`.
  void edit(const llvm::json::Object &change);
  llvm::json::Array diagnose() const;
  /// What became of the barrier at `position`, and why; or null.
  llvm::json::Value hover(const llvm::json::Object *position) const;

private:
  size_t getOffset(const llvm::json::Object *position) const;
  /// Of a line and a column in bytes, both from 1.
  size_t getOffset(unsigned line, unsigned column) const;
  llvm::json::Object getPosition(size_t offset) const;
  llvm::json::Object getRange(FileLineColRange span) const;

  std::string uri;
  const Language *language;
  /// As the editor has it, and with the line ends that the compiler sees.
  std::string saved, text;
};

} // namespace mlir::kernel

#endif // KERNEL_TOOLS_KERNEL_LSP_SERVER_DOCUMENT_H
