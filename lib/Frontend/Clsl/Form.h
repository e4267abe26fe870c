//===- Form.h - What the reader gives ---------------------------*- C++ -*-===//

#ifndef KERNEL_LIB_FRONTEND_CLSL_FORM_H
#define KERNEL_LIB_FRONTEND_CLSL_FORM_H

#include "mlir/Support/LLVM.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace mlir::kernel::clsl {

/// An integer of no type. It holds those of 64 bits with either sign, and
/// their sums and products.
__extension__ using Exact = __int128;

/// Whether an integer of `width` bits holds `value`.
inline bool fits(Exact value, unsigned width, bool isUnsigned) {
  Exact end = Exact{1} << (width - !isUnsigned);
  return value >= (isUnsigned ? 0 : -end) && value < end;
}

std::string toString(Exact value);

/// A float literal, as each type reads its digits.
struct Real {
  float single = 0;
  double wide = 0;
};

struct Form {
  /// `Foreign` is what Common Lisp reads and a shader has no use for: a
  /// character, a ratio, a backquoted form and so on.
  enum class Kind {
    List,
    Symbol,
    Keyword,
    Integer,
    Float,
    Double,
    String,
    Foreign
  };

  Kind kind = Kind::List;
  /// Where it stands in the source.
  StringRef text;
  /// A symbol's or keyword's name, folded to capitals and without its package.
  /// Of another atom, its spelling.
  std::string name;
  Exact integer = 0;
  Real real = {};
  std::vector<Form> items;

  bool isList() const { return kind == Kind::List; }
  bool isSymbol() const { return kind == Kind::Symbol; }
  bool isSymbol(StringRef wanted) const { return isSymbol() && name == wanted; }
  bool isKeyword(StringRef wanted) const {
    return kind == Kind::Keyword && name == wanted;
  }
  /// Whether it is `nil`, which is also spelt `()`.
  bool isNil() const { return isSymbol("NIL") || (isList() && items.empty()); }
  /// Whether `items` is all of it, which is true of `nil` too.
  bool isListOrNil() const { return isList() || isNil(); }

  /// The name of the symbol that starts a list; empty for any other form.
  StringRef getHead() const;
  ArrayRef<Form> getArguments() const { return ArrayRef(items).drop_front(); }
  /// The characters of a string, with a newline for any line end.
  std::string getCharacters() const;
  /// The `X` of `'X`, and any other form itself.
  const Form &unquote() const;
};

/// All of `form` as it was written, on one line and without comments.
std::string getWholeText(const Form &form);

/// Prints as Common Lisp would, but briefly: of a branch or a loop only what
/// decides it, and of a long form only the start.
raw_ostream &operator<<(raw_ostream &stream, const Form &form);

} // namespace mlir::kernel::clsl

#endif // KERNEL_LIB_FRONTEND_CLSL_FORM_H
