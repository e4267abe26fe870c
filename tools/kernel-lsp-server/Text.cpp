//===- Text.cpp - An editor's text, and positions in it -------------------===//

#include "Text.h"
#include "kernel/Driver/Files.h"

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::editor;

/// The UTF-16 units that a byte of UTF-8 accounts for.
static int countUnits(char byte) {
  auto bits = static_cast<unsigned char>(byte);
  return bits >= 0xF0 ? 2 : (bits & 0xC0) != 0x80;
}

Text::Text(std::string text) : saved(std::move(text)) {
  StringRef unmarked = saved;
  unmarked.consume_front("\uFEFF");
  source = endLinesInLineFeeds(unmarked);
  for (auto [offset, character] : llvm::enumerate(source))
    if (character == '\n')
      lineStarts.push_back(offset + 1);
}

Text Text::replace(TextRange range, StringRef replacement) const {
  return Text((getSaved().take_front(getMarkSize() + range.begin) +
               replacement + getSaved().substr(getMarkSize() + range.end))
                  .str());
}

Text Text::replace(lsp::Range range, StringRef replacement) const {
  auto locate = [&](lsp::Position position) {
    return position <= lsp::Position() ? 0
                                       : getMarkSize() + getOffset(position);
  };
  size_t begin = locate(range.start), end = std::max(begin, locate(range.end));
  return Text(
      (getSaved().take_front(begin) + replacement + getSaved().substr(end))
          .str());
}

size_t Text::getLineNumber(size_t offset) const {
  return llvm::upper_bound(lineStarts, offset) - lineStarts.begin() - 1;
}

TextRange Text::getLine(size_t offset) const {
  size_t begin = lineStarts[getLineNumber(offset)];
  return {begin, std::min(source.find_first_of("\r\n", begin), source.size())};
}

StringRef Text::getLineEnd(size_t offset) const {
  TextRange line = getLine(offset);
  if (line.end == source.size())
    return line.begin == 0 ? "\n" : getLineEnd(line.begin - 1);
  return getSaved().substr(getMarkSize() + line.end,
                           source[line.end] == '\r' ? 2 : 1);
}

size_t Text::getOffset(int64_t line, int64_t column) const {
  if (line >= std::ssize(lineStarts))
    return source.size();
  TextRange range = getLine(lineStarts[std::max<int64_t>(line, 0)]);
  return std::min<size_t>(range.begin + std::max<int64_t>(column, 0),
                          range.end);
}

size_t Text::getOffset(lsp::Position position) const {
  size_t offset = getOffset(position.line, 0);
  size_t end = getLine(offset).end;
  int64_t units = position.character;
  units -= position.line == 0 && getMarkSize() != 0;
  for (; offset < end && units >= countUnits(source[offset]); ++offset)
    units -= countUnits(source[offset]);
  return offset;
}

TextRange Text::getOffsets(FileLineColRange span) const {
  auto locate = [&](int64_t line, int64_t column) {
    return getOffset(line - 1, column - 1);
  };
  size_t begin = locate(span.getStartLine(), span.getStartColumn());
  return {begin,
          std::max(begin, locate(span.getEndLine(), span.getEndColumn()))};
}

lsp::Position Text::getPosition(size_t offset) const {
  size_t line = getLineNumber(offset);
  int units = line == 0 && getMarkSize() != 0;
  for (char byte : slice({lineStarts[line], offset}))
    units += countUnits(byte);
  return {static_cast<int>(line), units};
}

lsp::Range Text::getRange(TextRange range) const {
  return {getPosition(range.begin), getPosition(range.end)};
}
