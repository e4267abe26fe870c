//===- Import.cpp - What every front end shares ---------------------------===//

#include "kernel/Frontend/Import.h"

using namespace mlir;

/// Not `getLineAndColumn`, which searches back through the line, however long.
static std::pair<unsigned, unsigned> findPosition(llvm::SourceMgr &source,
                                                  const char *character) {
  const auto &file = source.getBufferInfo(source.getMainFileID());
  unsigned line = file.getLineNumber(character);
  return {line, character - file.getPointerForLineNumber(line) + 1};
}

Location kernel::locate(llvm::SourceMgr &source, MLIRContext *context,
                        StringRef text) {
  unsigned file = source.getMainFileID();
  auto [startLine, startColumn] = findPosition(source, text.begin());
  auto [endLine, endColumn] = findPosition(source, text.end());
  auto name = StringAttr::get(
      context, source.getMemoryBuffer(file)->getBufferIdentifier());
  return FileLineColRange::get(name, startLine, startColumn, endLine,
                               endColumn);
}

std::optional<StringRef> kernel::findNearMiss(StringRef name,
                                              ArrayRef<StringRef> candidates) {
  // Swapping two letters counts as two edits.
  unsigned bound = name.size() < 3 ? 0 : name.size() < 5 ? 1 : 2;
  std::optional<StringRef> nearest;
  unsigned nearestDistance = bound + 1;
  for (StringRef candidate : candidates) {
    unsigned distance = name.edit_distance_insensitive(
        candidate, /*AllowReplacements=*/true, nearestDistance);
    if (candidate != name && distance < nearestDistance) {
      nearest = candidate;
      nearestDistance = distance;
    }
  }
  return nearest;
}

std::optional<std::string> kernel::describeLookalike(StringRef text) {
  static constexpr struct {
    StringLiteral character, name, replacement;
  } lookalikes[] = {
      {"\u00A0", "a no-break space", "a plain space"},
      {"\u202F", "a narrow no-break space", "a plain space"},
      {"\u3000", "an ideographic space", "a plain space"},
      {"\u200B", "a zero-width space", "nothing"},
      {"\uFEFF", "a byte-order mark", "nothing"},
      {"\u2018", "a curly quote", "'"},
      {"\u2019", "a curly quote", "'"},
      {"\u201C", "a curly quote", "\""},
      {"\u201D", "a curly quote", "\""},
      {"\u2013", "a dash", "-"},
      {"\u2014", "a dash", "-"},
      {"\u2212", "a typographic minus sign", "-"},
      {"\u00D7", "a multiplication sign", "*"},
  };
  for (const auto &lookalike : lookalikes)
    if (text.starts_with(lookalike.character))
      return ("this is " + lookalike.name + "; type " + lookalike.replacement +
              " in its place")
          .str();
  return std::nullopt;
}
