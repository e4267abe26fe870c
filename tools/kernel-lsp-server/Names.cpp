//===- Names.cpp - Answers about the names in a text ----------------------===//

#include "Names.h"
#include "Reports.h"
#include "kernel/Frontend/Clsl.h"
#include "kernel/Frontend/Miri.h"

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::editor;

SourceIndex editor::indexText(const Text &text, const Language &language,
                              const ImportOptions &options,
                              std::optional<size_t> cursor) {
  SourceIndex index(text.getSource(), cursor);
  if (language.import == importMiri)
    indexMiri(index, options);
  else if (language.import == importClsl)
    indexClsl(index, options);
  return index;
}

static const SourceIndex::Declaration *findDeclaration(const SourceIndex &index,
                                                       size_t offset) {
  const SourceIndex::Occurrence *occurrence = index.findOccurrence(offset);
  return occurrence ? index.findDeclaration(*occurrence) : nullptr;
}

json::Value editor::findDefinition(const Document &document,
                                   const ImportOptions &options,
                                   size_t offset) {
  SourceIndex index = indexText(document.text, *document.language, options);
  json::Array locations;
  if (const auto *declaration = findDeclaration(index, offset))
    locations.push_back(document.getLocation(declaration->range));
  return locations;
}

json::Value editor::findReferences(const Document &document,
                                   const ImportOptions &options, size_t offset,
                                   bool includesDeclaration) {
  SourceIndex index = indexText(document.text, *document.language, options);
  json::Array locations;
  const auto *declaration = findDeclaration(index, offset);
  if (!declaration)
    return locations;
  if (includesDeclaration)
    locations.push_back(document.getLocation(declaration->range));
  for (TextRange use : index.findUses(*declaration))
    locations.push_back(document.getLocation(use));
  return locations;
}

json::Value editor::hover(const Document &document,
                          const ImportOptions &options, size_t offset) {
  SourceIndex index = indexText(document.text, *document.language, options);
  const SourceIndex::Occurrence *name = index.findOccurrence(offset);
  Description description;
  if (const auto *declaration = findDeclaration(index, offset))
    description = {name->range, llvm::join(declaration->descriptions, "\n")};
  else if (auto barrier = describeBarrier(document, options, offset))
    description = *barrier;
  else if (name)
    description = {name->range, name->description};
  if (description.text.empty())
    return nullptr;
  return json::Object{
      {"contents", json::Object{{"kind", "plaintext"},
                                {"value", makeUTF8(description.text)}}},
      {"range", document.text.getRange(description.range)}};
}

namespace {
/// What the protocol calls a `NameKind`, in its two lists.
struct Kinds {
  lsp::CompletionItemKind completion;
  lsp::SymbolKind symbol;
};
} // namespace

static Kinds getKinds(NameKind kind) {
  using Item = lsp::CompletionItemKind;
  using Symbol = lsp::SymbolKind;
  switch (kind) {
  case NameKind::Variable:
    return {Item::Variable, Symbol::Variable};
  case NameKind::Field:
    return {Item::Field, Symbol::Field};
  case NameKind::Constant:
    return {Item::Constant, Symbol::Constant};
  case NameKind::Function:
    return {Item::Function, Symbol::Function};
  case NameKind::Type:
    return {Item::Struct, Symbol::Struct};
  case NameKind::Keyword:
    return {Item::Keyword, Symbol::Key};
  }
  llvm_unreachable("each kind has its case");
}

/// The user's own names sort first.
static json::Object makeItem(const SourceIndex::Completion &name,
                             lsp::Range replaced) {
  std::string label = makeUTF8(name.name);
  json::Object item{
      {"label", label},
      {"kind", llvm::to_underlying(getKinds(name.kind).completion)},
      {"sortText", (name.isBuiltIn ? "1" : "0") + label},
      {"textEdit", lsp::TextEdit{replaced, label}}};
  if (!name.description.empty())
    item["detail"] = makeUTF8(StringRef(name.description).split('\n').first);
  return item;
}

/// The triggers are advertised once for all languages, MLIR's included.
static bool startsName(const Language &language, StringRef trigger) {
  return language.import == importClsl ? trigger == "(" || trigger == ":"
                                       : trigger == ".";
}

json::Value editor::complete(const Document &document,
                             const ImportOptions &options, size_t offset,
                             StringRef trigger) {
  // With a letter at the cursor there is a name, even if none is begun.
  Text draft = document.text.replace(TextRange{offset, offset}, "q");
  SourceIndex index = indexText(draft, *document.language, options, offset);
  std::optional<TextRange> word = index.getCursorWord();
  json::Array items;
  if (word && (trigger.empty() || startsName(*document.language, trigger))) {
    std::vector<SourceIndex::Completion> names = index.getCompletions();
    llvm::sort(names, [](const auto &left, const auto &right) {
      return std::tie(left.isBuiltIn, left.name, left.kind) <
             std::tie(right.isBuiltIn, right.name, right.kind);
    });
    for (const SourceIndex::Completion &name : names)
      items.push_back(makeItem(name, draft.getRange({word->begin, offset})));
  }
  return json::Object{{"isIncomplete", false}, {"items", std::move(items)}};
}

json::Value editor::listSymbols(const Document &document,
                                const ImportOptions &options) {
  SourceIndex index = indexText(document.text, *document.language, options);
  json::Array symbols;
  for (const auto &[begin, declaration] : index.getDeclarations()) {
    lsp::Range range = document.text.getRange(declaration.range);
    if (declaration.isTopLevel)
      symbols.push_back(
          lsp::DocumentSymbol(makeUTF8(document.text.slice(declaration.range)),
                              getKinds(declaration.kind).symbol, range, range));
  }
  return symbols;
}
