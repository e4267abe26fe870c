//===- Lexer.cpp - Split Miri text into tokens ----------------------------===//

#include "Lexer.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"

using namespace mlir;
using namespace mlir::kernel::miri;

static constexpr StringLiteral keywords[] = {
    "and",      "as",      "async",   "await", "break",  "class",      "const",
    "continue", "default", "do",      "else",  "enum",   "false",      "fn",
    "for",      "forall",  "forever", "gpu",   "if",     "implements", "in",
    "let",      "match",   "not",     "or",    "return", "shared",     "struct",
    "trait",    "true",    "unless",  "until", "use",    "var",        "while"};

/// Longer ones come first. Some are not Miri's, and are here so that the parser
/// can say what to write instead.
static constexpr StringLiteral symbols[] = {
    "..=", "..", "==", "!=", "<=", ">=", "+=", "-=", "*=", "/=", "%=",
    "&&",  "||", "??", "->", "<<", "++", "+",  "-",  "*",  "/",  "%",
    "&",   "|",  "^",  "~",  "<",  ">",  "=",  "(",  ")",  "[",  "]",
    "{",   "}",  ",",  ":",  ";",  ".",  "?",  "!",  "@",  "#"};

static bool isNameStart(char c) { return llvm::isAlpha(c) || c == '_'; }
static bool isNamePart(char c) { return llvm::isAlnum(c) || c == '_'; }
static bool isQuote(char c) { return c == '"' || c == '\''; }

/// The length of the string that `text` starts with, or 0 if it is not closed.
static size_t measureString(StringRef text, bool hasInsertions) {
  for (size_t at = 1; at < text.size() && text[at] != '\n'; ++at) {
    if (text[at] == text.front())
      return at + 1;
    if (text[at] == '\\')
      ++at;
    else if (hasInsertions && text[at] == '{')
      at += std::max<size_t>(measureInsertion(text.drop_front(at)), 1) - 1;
  }
  return 0;
}

size_t kernel::miri::measureInsertion(StringRef text) {
  unsigned depth = 0;
  for (size_t at = 0; at < text.size() && text[at] != '\n'; ++at) {
    if (text[at] == '{') {
      ++depth;
    } else if (text[at] == '}' && --depth == 0) {
      return at + 1;
    } else if (isQuote(text[at])) {
      size_t length =
          measureString(text.drop_front(at), /*hasInsertions=*/false);
      if (length == 0)
        return 0;
      at += length - 1;
    }
  }
  return 0;
}

namespace {
class Lexer {
public:
  Lexer(StringRef text, Reporter &reporter, bool hasLayout)
      : rest(text), reporter(reporter), hasLayout(hasLayout) {}

  FailureOr<std::vector<Token>> run();
  /// Gives tokens whatever errors there are.
  std::vector<Token> runLeniently();

private:
  char peek(size_t ahead = 0) const {
    return ahead < rest.size() ? rest[ahead] : '\0';
  }
  StringRef take(size_t length) {
    StringRef text = rest.take_front(length);
    rest = rest.substr(length);
    return text;
  }
  void add(Token::Kind kind, size_t length) {
    tokens.push_back({kind, take(length)});
  }
  void fail(StringRef where, const std::string &message) {
    reporter.error(where, "syntax error: " + message);
    hasFailed = true;
  }

  void skipBlanks();
  void skipBlockComment();
  bool seemsToStartStatement(unsigned indentation) const;
  void startLine(unsigned indentation);
  void endLine();
  void lexToken();
  void lexNumber();
  void lexString(size_t prefix);
  void lexSymbol();
  void refuseCharacter();
  LogicalResult refuseLength();

  static constexpr size_t maxTokens = 2'500'000;
  StringRef rest;
  Reporter &reporter;
  bool hasLayout;
  bool hasFailed = false;
  bool isLenient = false;
  std::vector<Token> tokens;
  SmallVector<unsigned> indentations = {0};
  SmallVector<StringRef> openBrackets;
};
} // namespace

FailureOr<std::vector<Token>> Lexer::run() {
  while (!rest.empty()) {
    StringRef margin =
        rest.take_while([](char c) { return c == ' ' || c == '\t'; });
    skipBlanks();
    if (!rest.empty() && peek() != '\n')
      startLine(margin.size() + 3 * margin.count('\t'));
    for (; !rest.empty() && peek() != '\n'; skipBlanks()) {
      if (tokens.size() > maxTokens)
        return refuseLength();
      lexToken();
    }
    take(1);
  }
  if (!openBrackets.empty() && !hasFailed)
    fail(openBrackets.back(),
         phrase("this '{}' is never closed", openBrackets.back()));
  endLine();
  for (; indentations.size() > 1; indentations.pop_back())
    add(Token::Dedent, 0);
  add(Token::End, 0);
  if (hasFailed && !isLenient)
    return failure();
  return std::move(tokens);
}

std::vector<Token> Lexer::runLeniently() {
  isLenient = true;
  return run().value_or(std::vector<Token>{{Token::End, rest.take_back(0)}});
}

LogicalResult Lexer::refuseLength() {
  reporter.error(rest.take_front(),
                 phrase("a file of more than {} tokens is not supported; write "
                        "loops, or split it up",
                        maxTokens));
  return failure();
}

void Lexer::skipBlanks() {
  for (;;) {
    rest = rest.ltrim(" \t\r");
    if (rest.starts_with("//"))
      take(rest.find('\n'));
    else if (rest.starts_with("/*"))
      skipBlockComment();
    else
      return;
  }
}

void Lexer::skipBlockComment() {
  StringRef opening = take(2);
  for (unsigned depth = 1; depth != 0;) {
    if (rest.empty())
      return fail(opening, "this comment is never closed; end it with '*/'");
    if (rest.consume_front("/*"))
      ++depth;
    else if (rest.consume_front("*/"))
      --depth;
    else
      take(1);
  }
}

void Lexer::endLine() {
  if (hasLayout && !tokens.empty())
    tokens.push_back({Token::Newline, tokens.back().text.take_back(0)});
}

/// For a line within brackets.
bool Lexer::seemsToStartStatement(unsigned indentation) const {
  if (StringRef(")]}").contains(peek()))
    return false;
  const Token &last = tokens.back();
  bool endsOperand = last.kind != Token::Symbol || last.is(")") || last.is("]");
  return indentation <= indentations.back() ||
         (endsOperand && isNameStart(peek()));
}

void Lexer::startLine(unsigned indentation) {
  if (isLenient && !openBrackets.empty() && seemsToStartStatement(indentation))
    openBrackets.clear();
  bool continues = peek() == '.' && isNameStart(peek(1));
  if (!hasLayout || !openBrackets.empty() || continues)
    return;
  endLine();
  if (indentation > indentations.back()) {
    indentations.push_back(indentation);
    return add(Token::Indent, 0);
  }
  // A line between two levels stays in the deeper block.
  if (isLenient)
    indentation = *llvm::lower_bound(indentations, indentation);
  for (; indentation < indentations.back(); indentations.pop_back())
    add(Token::Dedent, 0);
  if (indentation == indentations.back())
    return;
  fail(rest.take_front(), "this line's indentation matches no open block");
  // Its neighbours are probably out by as much.
  indentations.push_back(indentation);
}

void Lexer::lexToken() {
  if (isQuote(peek()))
    return lexString(0);
  if (peek() == 'f' && isQuote(peek(1)))
    return lexString(1);
  if (llvm::isDigit(peek()) || (peek() == '.' && llvm::isDigit(peek(1))))
    return lexNumber();
  if (!isNameStart(peek()))
    return lexSymbol();
  StringRef word = rest.take_while(isNamePart);
  add(llvm::is_contained(keywords, word) ? Token::Keyword : Token::Name,
      word.size());
}

void Lexer::lexNumber() {
  if (peek() == '0' && StringRef("xXbBoO").contains(peek(1)))
    return add(Token::Integer, rest.take_while(isNamePart).size());

  size_t length = 0;
  auto skipDigits = [&] {
    while (llvm::isDigit(peek(length)) || peek(length) == '_')
      ++length;
  };
  auto measureExponent = [&](size_t at) -> size_t {
    size_t sign = peek(at + 1) == '+' || peek(at + 1) == '-';
    return llvm::toLower(peek(at)) == 'e' && llvm::isDigit(peek(at + 1 + sign))
               ? 1 + sign
               : 0;
  };
  skipDigits();
  size_t wholeLength = length;
  if (peek(length) == '.' && peek(length + 1) != '.' &&
      (!isNameStart(peek(length + 1)) || measureExponent(length + 1))) {
    ++length;
    skipDigits();
  }
  if (size_t marker = measureExponent(length)) {
    length += marker;
    skipDigits();
  }
  add(length == wholeLength ? Token::Integer : Token::Decimal, length);
  if (isNameStart(peek()))
    fail(take(rest.take_while(isNamePart).size()),
         "a number has no suffix; to choose its type, write 'as TYPE'");
}

void Lexer::lexString(size_t prefix) {
  if (size_t length = measureString(rest.drop_front(prefix), prefix != 0))
    return add(prefix ? Token::Format : Token::String, prefix + length);
  fail(take(rest.find_first_of("\r\n")),
       "this string is not closed on its line");
}

void Lexer::lexSymbol() {
  const auto *symbol = llvm::find_if(
      symbols, [&](StringRef symbol) { return rest.starts_with(symbol); });
  if (symbol == std::end(symbols))
    return refuseCharacter();
  add(Token::Symbol, symbol->size());
  StringRef text = tokens.back().text;
  if (StringRef("([{").contains(text.front()))
    openBrackets.push_back(text);
  else if (StringRef(")]}").contains(text.front()) && !openBrackets.empty())
    openBrackets.pop_back();
}

void Lexer::refuseCharacter() {
  std::optional<std::string> lookalike = kernel::describeLookalike(rest);
  const auto *bytes = rest.bytes_begin();
  unsigned length = llvm::getUTF8SequenceSize(bytes, rest.bytes_end());
  StringRef character = take(std::max(length, 1U));
  if (lookalike)
    fail(character, *lookalike);
  else if (length > 1 || llvm::isPrint(*bytes))
    fail(character, phrase("'{}' has no meaning in Miri", character));
  else
    fail(character, phrase("the byte 0x{} is not text; save the file as UTF-8",
                           llvm::toHex(character)));
  take(rest.find('\n'));
}

static StringRef skipPreamble(StringRef text) {
  text.consume_front("\uFEFF");
  return text.starts_with("#!") ? text.substr(text.find('\n')) : text;
}

FailureOr<std::vector<Token>> kernel::miri::lexFile(StringRef text,
                                                    Reporter &reporter) {
  return Lexer(skipPreamble(text), reporter, /*hasLayout=*/true).run();
}

std::vector<Token> kernel::miri::lexDraft(StringRef text, Reporter &reporter) {
  if (auto tokens = lexFile(text, reporter); succeeded(tokens))
    return std::move(*tokens);
  return Lexer(skipPreamble(text), reporter, /*hasLayout=*/true).runLeniently();
}

ArrayRef<StringLiteral> kernel::miri::getKeywords() { return keywords; }

FailureOr<std::vector<Token>> kernel::miri::lexExpression(StringRef text,
                                                          Reporter &reporter) {
  return Lexer(text, reporter, /*hasLayout=*/false).run();
}
