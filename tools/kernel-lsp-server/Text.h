//===- Text.h - An editor's text, and positions in it -----------*- C++ -*-===//

#ifndef KERNEL_TOOLS_KERNEL_LSP_SERVER_TEXT_H
#define KERNEL_TOOLS_KERNEL_LSP_SERVER_TEXT_H

#include "kernel/Frontend/SourceIndex.h"
#include "mlir/IR/Location.h"
#include "llvm/Support/LSP/Protocol.h"

namespace mlir::kernel::editor {

namespace json = llvm::json;
namespace lsp = llvm::lsp;

/// The protocol counts lines from 0, ends them in LF, CR or both, and counts
/// columns in UTF-16 units, a byte-order mark among them. An offset counts the
/// bytes of the source. What lies outside the text is moved to its edge.
class Text {
public:
  explicit Text(std::string saved = {});

  /// As the editor has it.
  StringRef getSaved() const { return saved; }
  /// As a front end sees it: with no byte-order mark, and no lone CR.
  StringRef getSource() const { return source; }
  Text replace(TextRange range, StringRef replacement) const;
  /// Here the range may take in the byte-order mark.
  Text replace(lsp::Range range, StringRef replacement) const;

  size_t getOffset(lsp::Position position) const;
  /// Of a line and a column in bytes, both from 0.
  size_t getOffset(int64_t line, int64_t column) const;
  TextRange getOffsets(FileLineColRange span) const;
  lsp::Position getPosition(size_t offset) const;
  lsp::Range getRange(TextRange range) const;

  /// The line around `offset`, without its end.
  TextRange getLine(size_t offset) const;
  /// That of the line around `offset`, or else of the line before.
  StringRef getLineEnd(size_t offset) const;
  StringRef slice(TextRange range) const {
    return getSource().slice(range.begin, range.end);
  }

private:
  size_t getLineNumber(size_t offset) const;
  size_t getMarkSize() const { return saved.size() - source.size(); }

  std::string saved, source;
  std::vector<size_t> lineStarts = {0};
};

} // namespace mlir::kernel::editor

#endif // KERNEL_TOOLS_KERNEL_LSP_SERVER_TEXT_H
