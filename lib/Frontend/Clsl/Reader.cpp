//===- Reader.cpp - Text to forms -----------------------------------------===//

#include "Reader.h"

#include "kernel/Frontend/Import.h"
#include "kernel/Frontend/Limits.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/SaveAndRestore.h"

#include <cmath>

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::clsl;

static bool isDelimiter(char character) {
  return llvm::isSpace(character) || StringRef("()'`,;\"").contains(character);
}

static bool isDigits(StringRef text) {
  return !text.empty() && llvm::all_of(text, llvm::isDigit);
}

static StringRef dropSign(StringRef text) {
  return text.drop_front(text.starts_with("+") || text.starts_with("-"));
}

/// An integer beyond 64 bits stays foreign.
static bool parseInteger(StringRef token, unsigned radix, Form &form) {
  StringRef digits = dropSign(token);
  if (digits.empty() || !llvm::all_of(digits, [&](char digit) {
        unsigned value = 0;
        return !StringRef(&digit, 1).getAsInteger(radix, value);
      }))
    return false;
  uint64_t magnitude = 0;
  form.kind = digits.getAsInteger(radix, magnitude) ? Form::Kind::Foreign
                                                    : Form::Kind::Integer;
  form.integer = token.starts_with("-") ? -Exact{magnitude} : Exact{magnitude};
  return true;
}

static APFloat readFloat(StringRef spelling,
                         const llvm::fltSemantics &semantics) {
  APFloat value(semantics);
  bool fails = llvm::errorToBool(
      value.convertFromString(spelling, APFloat::rmNearestTiesToEven)
          .takeError());
  return fails ? APFloat::getNaN(semantics) : value;
}

/// A float beyond the range of its type, or of very many digits, stays foreign.
static bool parseFloat(StringRef token, Form &form) {
  size_t marker = token.find_first_of("ESFDL");
  bool hasExponent = marker != StringRef::npos;
  auto [whole, fraction] = dropSign(token.substr(0, marker)).split('.');
  if ((hasExponent && !isDigits(dropSign(token.substr(marker + 1)))) ||
      !isDigits((whole + fraction).str()) || (!hasExponent && fraction.empty()))
    return false;
  form.kind = Form::Kind::Foreign;
  if (token.size() > maxNumberLength)
    return true;
  std::string spelling = token.str();
  if (hasExponent)
    spelling[marker] = 'e';
  form.real = {readFloat(spelling, APFloat::IEEEsingle()).convertToFloat(),
               readFloat(spelling, APFloat::IEEEdouble()).convertToDouble()};
  bool isDouble = token.find_first_of("DL") != StringRef::npos;
  if (std::isfinite(isDouble ? form.real.wide : form.real.single))
    form.kind = isDouble ? Form::Kind::Double : Form::Kind::Float;
  return true;
}

static bool parseNumber(StringRef token, Form &form) {
  if (parseInteger(token.drop_back(token.ends_with(".")), 10, form) ||
      parseFloat(token, form))
    return true;
  auto [numerator, denominator] = dropSign(token).split('/');
  if (!isDigits(numerator) || !isDigits(denominator))
    return false;
  form.kind = Form::Kind::Foreign;
  return true;
}

/// Judges the test of `#+` or `#-` as SBCL, the host, would.
static bool isFeature(const Form &test) {
  static constexpr StringLiteral features[] = {"SBCL", "COMMON-LISP", "ANSI-CL",
                                               "IEEE-FLOATING-POINT", "UNIX"};
  if (test.items.empty())
    return llvm::is_contained(features, test.name);
  if (test.items.front().name == "AND")
    return llvm::all_of(test.getArguments(), isFeature);
  return llvm::any_of(test.getArguments(), isFeature) !=
         (test.items.front().name == "NOT");
}

namespace {

class Reader {
public:
  explicit Reader(StringRef text) : whole(text), rest(text) {
    rest.consume_front("\uFEFF");
  }

  std::optional<ReadError> readAll(std::vector<Form> &forms) {
    while (skipBlanks() && !rest.empty())
      if (!read(forms.emplace_back()))
        break;
    return error;
  }

  std::vector<Form> readDraft();

private:
  size_t getColumn() const;
  /// Gives false at the end of the text.
  bool skipBlanksLeniently();
  void readLeniently(std::vector<Form> &forms);
  bool readListLeniently(Form &form);

  // Each of these gives false once there is an error.
  bool fail(StringRef place, const Twine &message) {
    error = {place, message.str()};
    return false;
  }
  bool skipBlanks();
  bool skipBlockComment();
  bool skipConditional();
  bool read(Form &form);
  bool readAfter(StringRef prefix, Form &form);
  bool readBare(Form &form);
  bool readList(Form &form);
  bool readQuoted(size_t prefixSize, StringRef head, Form &form);
  bool readString(Form &form);
  bool readSharp(Form &form);
  bool readToken(Form &form);

  StringRef take(size_t size) {
    StringRef taken = rest.take_front(size);
    rest = rest.substr(size);
    return taken;
  }

  static constexpr unsigned maxDepth = 500;
  static constexpr unsigned maxForms = 2'000'000;
  StringRef whole, rest;
  bool isLenient = false;
  unsigned formCount = 0;
  unsigned depth = 0;
  std::optional<ReadError> error;
};

} // namespace

bool Reader::skipBlockComment() {
  StringRef opening = take(2);
  for (size_t open = 1; open != 0;) {
    if (rest.empty())
      return fail(opening, "this comment never ends; close it with |#");
    if (rest.consume_front("|#"))
      --open;
    else if (rest.consume_front("#|"))
      ++open;
    else
      take(1);
  }
  return true;
}

bool Reader::skipConditional() {
  StringRef prefix = take(2);
  Form test, skipped;
  return readAfter(prefix, test) &&
         (isFeature(test) == (prefix == "#+") || readAfter(prefix, skipped));
}

bool Reader::skipBlanks() {
  llvm::SaveAndRestore nesting(depth, depth + 1);
  if (depth > maxDepth)
    return fail(rest.take_front(1), "forms nest more than " + Twine(maxDepth) +
                                        " deep here; move some into functions");
  while (!error) {
    rest = rest.ltrim();
    if (rest.starts_with(";"))
      take(rest.find_first_of("\r\n"));
    else if (rest.starts_with("#|"))
      skipBlockComment();
    else if (rest.starts_with("#+") || rest.starts_with("#-"))
      skipConditional();
    else
      return true;
  }
  return false;
}

bool Reader::read(Form &form) {
  llvm::SaveAndRestore nesting(depth, depth + 1);
  if (++formCount > maxForms)
    return fail(rest.take_front(1), "the file has more than " +
                                        Twine(maxForms) +
                                        " forms; split it up");
  const char *start = rest.begin();
  if (!readBare(form))
    return false;
  form.text = StringRef(start, rest.begin() - start);
  if (form.kind == Form::Kind::Foreign || form.kind == Form::Kind::String)
    form.name = form.text.take_front(40);
  return true;
}

bool Reader::readAfter(StringRef prefix, Form &form) {
  if (!skipBlanks())
    return false;
  if (rest.empty() || rest.starts_with(")"))
    return fail(prefix, "a form must follow this " + prefix);
  return read(form);
}

bool Reader::readBare(Form &form) {
  switch (rest.front()) {
  case '(':
    return isLenient ? readListLeniently(form) : readList(form);
  case ')':
    return fail(
        take(1),
        "this ) closes nothing; remove it, or look for a missing ( before it");
  case '\'':
    return readQuoted(1, "QUOTE", form);
  case '`':
  case ',':
    form.kind = Form::Kind::Foreign;
    return readQuoted(rest.starts_with(",@") ? 2 : 1, "", form);
  case '"':
    return readString(form);
  case '#':
    return readSharp(form);
  default:
    return readToken(form);
  }
}

bool Reader::readList(Form &form) {
  StringRef opening = take(1);
  while (skipBlanks()) {
    if (rest.consume_front(")"))
      return true;
    if (rest.empty())
      return fail(opening, "this ( is never closed; add the missing )");
    if (!read(form.items.emplace_back()))
      break;
  }
  return false;
}

/// Gives `(HEAD FORM)`, or drops the form if there is no head.
bool Reader::readQuoted(size_t prefixSize, StringRef head, Form &form) {
  StringRef prefix = take(prefixSize);
  Form quoted;
  if (!readAfter(prefix, quoted))
    return false;
  if (!head.empty()) {
    form.items.push_back({Form::Kind::Symbol, prefix, head.str()});
    form.items.push_back(std::move(quoted));
  }
  return true;
}

bool Reader::readString(Form &form) {
  form.kind = Form::Kind::String;
  StringRef opening = take(1);
  while (!rest.consume_front("\"")) {
    if (rest.empty())
      return fail(opening, "this string never ends; close it with \"");
    take(rest.front() == '\\' ? 2 : 1);
  }
  return true;
}

bool Reader::readSharp(Form &form) {
  StringRef count = rest.drop_front().take_while(llvm::isDigit);
  StringRef prefix = rest.take_front(count.size() + 2);
  char letter = llvm::toUpper(prefix.back());
  if (letter == '\'')
    return readQuoted(prefix.size(), "FUNCTION", form);
  if (letter == ':') {
    take(prefix.size());
    return readToken(form);
  }

  form.kind = Form::Kind::Foreign;
  if (letter == '(')
    return readQuoted(prefix.size() - 1, "", form);
  if (StringRef(".=ACPS").contains(letter))
    return readQuoted(prefix.size(), "", form);
  if (letter == '#' && !count.empty())
    return !take(prefix.size()).empty();
  if (!StringRef("\\*XBOR").contains(letter))
    return fail(prefix.rtrim(),
                "Common Lisp has no syntax that starts with " + prefix.rtrim());

  // A character's first letter may be a delimiter.
  take(prefix.size() + (letter == '\\'));
  StringRef token = take(rest.take_until(isDelimiter).size());
  if (letter == '\\' || letter == '*' || token.contains('/'))
    return true;
  unsigned radix = letter == 'X' ? 16 : letter == 'O' ? 8 : 2;
  bool hasRadix = letter != 'R' || (llvm::to_integer(count, radix, 10) &&
                                    radix >= 2 && radix <= 36);
  form.name = (prefix + token).str();
  form.name = StringRef(form.name).upper();
  if (hasRadix && parseInteger(token, radix, form))
    return true;
  return fail({prefix.data(), form.name.size()},
              StringRef(form.name).take_front(40) +
                  " is not a number in base " + Twine(radix));
}

bool Reader::readToken(Form &form) {
  StringRef start = rest;
  bool isBetweenBars = false;
  form.kind = Form::Kind::Symbol;
  while (!rest.empty() && (isBetweenBars || !isDelimiter(rest.front()))) {
    StringRef character =
        rest.take_front(llvm::getNumBytesForUTF8(rest.front()));
    if (std::optional<std::string> advice = describeLookalike(rest);
        advice && !isBetweenBars)
      return fail(character, *advice);
    const llvm::UTF8 *bytes = character.bytes_begin();
    if (!llvm::isLegalUTF8String(&bytes, character.bytes_end()) ||
        (character.front() >= 0 && character.front() < ' ' && !isBetweenBars))
      return fail(take(1), "this byte is not text; the source must be UTF-8");
    take(character.size());
    if (character == "|") {
      isBetweenBars = !isBetweenBars;
    } else if (character == "\\") {
      form.name += take(1);
    } else if (character == ":" && !isBetweenBars) {
      if (character.data() == start.data() || form.name == "KEYWORD")
        form.kind = Form::Kind::Keyword;
      form.name.clear();
    } else {
      form.name += isBetweenBars ? character.str() : character.upper();
    }
  }
  if (isBetweenBars)
    return fail(start.take_front(1), "this name has a | that is never closed");
  if (start.drop_back(rest.size()).find_first_of("|\\:") == StringRef::npos)
    parseNumber(form.name, form);
  return true;
}

//===----------------------------------------------------------------------===//
// Drafts
//===----------------------------------------------------------------------===//

size_t Reader::getColumn() const {
  StringRef before = whole.drop_back(rest.size());
  return before.size() - (before.rfind('\n') + 1);
}

bool Reader::skipBlanksLeniently() {
  if (!skipBlanks())
    rest = rest.take_back(0);
  error.reset();
  return !rest.empty();
}

/// Appends a form, or else skips the rest of its line.
void Reader::readLeniently(std::vector<Form> &forms) {
  StringRef start = rest;
  if (read(forms.emplace_back()))
    return;
  forms.pop_back();
  error.reset();
  rest = start.substr(start.find('\n'));
}

bool Reader::readListLeniently(Form &form) {
  size_t column = getColumn();
  take(1);
  for (StringRef end = rest; skipBlanksLeniently(); end = rest) {
    if (rest.consume_front(")"))
      break;
    if (end.drop_back(rest.size()).contains('\n') && getColumn() <= column) {
      rest = end;
      break;
    }
    readLeniently(form.items);
  }
  return true;
}

std::vector<Form> Reader::readDraft() {
  std::vector<Form> forms;
  while (skipBlanksLeniently()) {
    Reader strict = *this;
    if (Form form; strict.read(form)) {
      forms.push_back(std::move(form));
      *this = strict;
      continue;
    }
    llvm::SaveAndRestore lenient(isLenient, true);
    readLeniently(forms);
  }
  return forms;
}

std::vector<Form> clsl::readDraft(StringRef text) {
  return Reader(text).readDraft();
}

std::optional<ReadError> clsl::readForms(StringRef text,
                                         std::vector<Form> &forms) {
  return Reader(text).readAll(forms);
}
