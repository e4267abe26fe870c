//===- SourceIndex.cpp - What the names of a source mean ------------------===//

#include "kernel/Frontend/SourceIndex.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"

#include <set>

using namespace mlir;
using namespace mlir::kernel;

std::optional<TextRange> SourceIndex::locate(StringRef piece) const {
  std::less<> precedes;
  if (piece.empty() || precedes(piece.begin(), text.begin()) ||
      precedes(text.end(), piece.end()))
    return std::nullopt;
  size_t begin = piece.begin() - text.begin();
  return TextRange{begin, begin + piece.size()};
}

void SourceIndex::addDeclaration(StringRef name, NameKind kind,
                                 std::string description, bool isTopLevel) {
  std::optional<TextRange> range = locate(name);
  if (!range)
    return;
  occurrences[range->begin] = {*range, range->begin};
  Declaration &declaration =
      declarations
          .try_emplace(range->begin, Declaration{*range, kind, {}, isTopLevel})
          .first->second;
  if (!description.empty() &&
      !llvm::is_contained(declaration.descriptions, description))
    declaration.descriptions.push_back(std::move(description));
}

void SourceIndex::addUse(StringRef name, StringRef declaration) {
  std::optional<TextRange> range = locate(name), target = locate(declaration);
  if (range && target)
    occurrences.try_emplace(range->begin, Occurrence{*range, target->begin});
}

void SourceIndex::addBuiltIn(StringRef name, std::string description) {
  if (std::optional<TextRange> range = locate(name))
    occurrences.try_emplace(
        range->begin, Occurrence{*range, std::nullopt, std::move(description)});
}

void SourceIndex::addStatement(StringRef statement) {
  if (std::optional<TextRange> range = locate(statement))
    statements.push_back(*range);
}

bool SourceIndex::hasCursor(StringRef piece) const {
  std::optional<TextRange> range = locate(piece);
  return cursor && range && range->contains(*cursor);
}

void SourceIndex::setCompletions(std::vector<Completion> names) {
  std::set<std::pair<std::string, NameKind>> seen;
  completions.clear();
  for (Completion &name : names)
    if (!name.name.empty() && seen.emplace(name.name, name.kind).second)
      completions.push_back(std::move(name));
}

const SourceIndex::Occurrence *
SourceIndex::findOccurrence(size_t offset) const {
  auto next = occurrences.upper_bound(offset);
  if (next == occurrences.begin())
    return nullptr;
  const Occurrence &last = std::prev(next)->second;
  return offset <= last.range.end ? &last : nullptr;
}

const SourceIndex::Declaration *
SourceIndex::findDeclaration(const Occurrence &occurrence) const {
  auto found = occurrence.declaration
                   ? declarations.find(*occurrence.declaration)
                   : declarations.end();
  return found == declarations.end() ? nullptr : &found->second;
}

std::vector<TextRange>
SourceIndex::findUses(const Declaration &declaration) const {
  std::vector<TextRange> uses;
  for (const Occurrence &occurrence : llvm::make_second_range(occurrences))
    if (occurrence.declaration == declaration.range.begin &&
        occurrence.range != declaration.range)
      uses.push_back(occurrence.range);
  return uses;
}

std::optional<TextRange> SourceIndex::getCursorWord() const {
  if (cursorWord && declarations.contains(cursorWord->begin))
    return std::nullopt;
  return cursorWord;
}
