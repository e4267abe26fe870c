//===- SourceIndex.h - What the names of a source mean ----------*- C++ -*-===//
//
// A front end fills one for an editor, as it resolves names. It reads past
// errors to do so, since a text that is being typed nearly always has one.
//
//===----------------------------------------------------------------------===//

#ifndef KERNEL_FRONTEND_SOURCEINDEX_H
#define KERNEL_FRONTEND_SOURCEINDEX_H

#include "mlir/Support/LLVM.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace mlir::kernel {

/// In bytes from the start of the text.
struct TextRange {
  size_t begin = 0, end = 0;

  bool contains(size_t offset) const { return begin <= offset && offset < end; }
  bool operator==(const TextRange &) const = default;
};

enum class NameKind { Variable, Field, Constant, Function, Type, Keyword };

/// Every `StringRef` that says where is a piece of the text. One that is not,
/// or is empty, is passed over.
class SourceIndex {
public:
  struct Declaration {
    TextRange range;
    NameKind kind;
    /// With its type, as the language spells it. Code that is checked for each
    /// of its callers may have several.
    SmallVector<std::string, 1> descriptions;
    bool isTopLevel = false;
  };

  /// A name where it is declared or used.
  struct Occurrence {
    TextRange range;
    /// Where its declaration begins; none for a built-in.
    std::optional<size_t> declaration;
    /// Of a built-in.
    std::string description;
  };

  struct Completion {
    std::string name;
    NameKind kind;
    std::string description;
    bool isBuiltIn = false;
  };

  /// With a `cursor`, it also learns what could replace the name that has a
  /// byte there.
  explicit SourceIndex(StringRef text, std::optional<size_t> cursor = {})
      : text(text), cursor(cursor) {}

  // For the front end.

  StringRef getText() const { return text; }
  /// An empty `description` says that the type is not known.
  void addDeclaration(StringRef name, NameKind kind, std::string description,
                      bool isTopLevel = false);
  void addUse(StringRef name, StringRef declaration);
  void addBuiltIn(StringRef name, std::string description);
  /// One that another could be put before or after.
  void addStatement(StringRef statement);
  bool hasCursor(StringRef piece) const;
  void setCursorWord(StringRef word) { cursorWord = locate(word); }
  /// Replaces the earlier ones. The first of a name and a kind hides the rest.
  void setCompletions(std::vector<Completion> names);

  // For the editor.

  /// The name that has a byte at `offset`, or else ends there; or null.
  const Occurrence *findOccurrence(size_t offset) const;
  const Declaration *findDeclaration(const Occurrence &occurrence) const;
  /// In the order of the text.
  std::vector<TextRange> findUses(const Declaration &declaration) const;
  const std::map<size_t, Declaration> &getDeclarations() const {
    return declarations;
  }
  ArrayRef<TextRange> getStatements() const { return statements; }
  /// None in a comment, in a literal, or where a name is being declared.
  std::optional<TextRange> getCursorWord() const;
  ArrayRef<Completion> getCompletions() const { return completions; }

private:
  std::optional<TextRange> locate(StringRef piece) const;

  StringRef text;
  std::optional<size_t> cursor;
  /// Both by where they begin.
  std::map<size_t, Declaration> declarations;
  std::map<size_t, Occurrence> occurrences;
  std::vector<TextRange> statements;
  std::optional<TextRange> cursorWord;
  std::vector<Completion> completions;
};

} // namespace mlir::kernel

#endif // KERNEL_FRONTEND_SOURCEINDEX_H
