//===- Lexer.h - Split Miri text into tokens --------------------*- C++ -*-===//

#ifndef KERNEL_LIB_FRONTEND_MIRI_LEXER_H
#define KERNEL_LIB_FRONTEND_MIRI_LEXER_H

#include "Reporter.h"

namespace mlir::kernel::miri {

struct Token {
  enum Kind {
    Name,
    Keyword,
    Symbol,
    Integer,
    Decimal,
    String,
    Format,
    Newline,
    Indent,
    Dedent,
    End
  };

  Kind kind;
  StringRef text;

  /// Whether it is this word or symbol.
  bool is(StringRef spelling) const {
    return kind <= Symbol && text == spelling;
  }
  bool isWord() const { return kind == Name || kind == Keyword; }
};

/// The tokens of a whole file. Each statement ends in a `Newline`, each
/// `Indent` has its `Dedent`, and the last token is `End`.
FailureOr<std::vector<Token>> lexFile(StringRef text, Reporter &reporter);

/// The same for a text that is being typed. It goes on after errors, and takes
/// a bracket that is never closed to end where its statement seems to.
std::vector<Token> lexDraft(StringRef text, Reporter &reporter);

ArrayRef<StringLiteral> getKeywords();

/// The tokens of one expression, and `End`.
FailureOr<std::vector<Token>> lexExpression(StringRef text, Reporter &reporter);

/// The length of the `{...}` that `text`, a part of an f-string, starts with;
/// 0 if it is not closed on its line.
size_t measureInsertion(StringRef text);

} // namespace mlir::kernel::miri

#endif // KERNEL_LIB_FRONTEND_MIRI_LEXER_H
