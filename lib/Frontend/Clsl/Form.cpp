//===- Form.cpp - Print forms for messages --------------------------------===//

#include "Form.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::clsl;

std::string clsl::toString(Exact value) {
  uint64_t words[] = {static_cast<uint64_t>(value),
                      static_cast<uint64_t>(value >> 64)};
  return llvm::toString(APInt(128, words), 10, /*Signed=*/true);
}

std::string Form::getCharacters() const {
  std::string characters;
  for (StringRef rest = text.drop_front().drop_back(); !rest.empty();) {
    rest.consume_front("\\");
    if (rest.consume_front("\r\n") || rest.consume_front("\r")) {
      characters += '\n';
    } else {
      characters += rest.front();
      rest = rest.drop_front();
    }
  }
  return characters;
}

StringRef Form::getHead() const {
  return !items.empty() && items.front().isSymbol() ? items.front().name
                                                    : StringRef();
}

const Form &Form::unquote() const {
  return getHead() == "QUOTE" && items.size() == 2 ? items.back() : *this;
}

std::string clsl::getWholeText(const Form &form) {
  if (!form.isList())
    return form.text.str();
  return "(" + llvm::join(llvm::map_to_vector(form.items, getWholeText), " ") +
         ")";
}

/// How many items of `list` say what it is.
static size_t countTellingItems(const Form &list) {
  static constexpr StringLiteral headed[] = {"WHEN", "UNLESS", "IF",
                                             "COND", "CASE",   "DOTIMES",
                                             "LET",  "LET*",   "BLOCK"};
  StringRef head = list.getHead();
  if (llvm::is_contained(headed, head) || head.starts_with("DEFINE-SHADER"))
    return 2;
  if (head == "DO" || head == "DO*")
    return 3;
  if (head == "LOOP")
    return llvm::find_if(list.items,
                         [](const Form &item) { return item.isSymbol("DO"); }) -
           list.items.begin();
  return list.items.size();
}

static void print(const Form &form, std::string &text) {
  constexpr size_t enoughText = 72;
  if (!form.isList()) {
    text += form.kind == Form::Kind::Keyword ? ":" : "";
    text += StringRef(form.name).take_until(
        [](char c) { return c == '\n' || c == '\r'; });
    return;
  }
  if (form.items.empty()) {
    text += "NIL";
    return;
  }
  if (&form.unquote() != &form) {
    text += '\'';
    return print(form.unquote(), text);
  }
  size_t telling = countTellingItems(form);
  text += '(';
  for (auto [index, item] : llvm::enumerate(form.items)) {
    text += index ? " " : "";
    if (index == telling || text.size() > enoughText) {
      text += "...";
      break;
    }
    print(item, text);
  }
  text += ')';
}

raw_ostream &clsl::operator<<(raw_ostream &stream, const Form &form) {
  std::string text;
  print(form, text);
  return stream << text;
}
