//===- Parser.cpp - Parse Miri's declarations -----------------------------===//

#include "Parser.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace mlir::kernel::miri;

LogicalResult Parser::parseFile(StringRef text, File &file,
                                Reporter &reporter) {
  FailureOr<std::vector<Token>> tokens = lexFile(text, reporter);
  if (failed(tokens))
    return failure();
  Parser parser(std::move(*tokens), file, reporter);
  parser.parseAll();
  return failure(parser.hasFailed);
}

void Parser::parseDraft(std::vector<Token> tokens, File &file,
                        Reporter &reporter) {
  Parser parser(std::move(tokens), file, reporter);
  parser.isDraft = true;
  parser.parseAll();
}

void Parser::parseAll() {
  for (auto [keyword, name] : llvm::zip(tokens, llvm::drop_begin(tokens)))
    if (keyword.is("struct") || keyword.is("class"))
      typeNames.push_back(name.text);
  parseLines([&] { parseTopLevel(); });
}

const Expression *Parser::parseValue(StringRef text, File &file,
                                     Reporter &reporter) {
  Parser parser({{Token::End, text}}, file, reporter);
  const Expression *value = parser.parseInsertion(text);
  return parser.hasFailed ? nullptr : value;
}

//===----------------------------------------------------------------------===//
// Tokens and errors
//===----------------------------------------------------------------------===//

const Token &Parser::peek(size_t ahead) const {
  return isRecovering || position + ahead >= tokens.size()
             ? tokens.back()
             : tokens[position + ahead];
}

StringRef Parser::take() {
  const Token &token = peek();
  if (token.kind != Token::End)
    ++position;
  if (token.kind < Token::Newline)
    lastTaken = token.text;
  return token.text;
}

bool Parser::consume(StringRef spelling) {
  return peek().is(spelling) && (take(), true);
}

bool Parser::consume(Token::Kind kind) {
  return peek().kind == kind && (take(), true);
}

void Parser::expect(StringRef spelling) {
  if (!consume(spelling))
    failExpecting(phrase("'{}'", spelling));
}

StringRef Parser::expectName(StringRef what) {
  if (peek().kind == Token::Keyword)
    fail(peek().text, phrase("'{}' is a reserved word, so it cannot be {}",
                             peek().text, what));
  else if (peek().kind != Token::Name)
    failExpecting(what);
  return take();
}

void Parser::report(StringRef where, const std::string &message) {
  if (!isRecovering)
    reporter.error(where, message);
  isRecovering = hasFailed = true;
}

void Parser::fail(StringRef where, const std::string &message) {
  report(where, "syntax error: " + message);
}

static std::string describeToken(const Token &token) {
  if (token.kind == Token::Indent)
    return "a deeper indentation";
  if (token.kind >= Token::Newline)
    return "the end of the line";
  StringRef mend = llvm::StringSwitch<StringRef>(token.text)
                       .Case("&&", "; write 'and'")
                       .Case("||", "; write 'or'")
                       .Case("!", "; write 'not'")
                       .Case("++", "; write '+= 1'")
                       .Case("<<", "; Miri has no shifts, so multiply")
                       .Case("->", "; a result type needs no arrow")
                       .Case(";", "; the end of its line ends a statement")
                       .Case("#", "; a comment starts with '//'")
                       .Default("");
  return phrase("'{}'{}", token.text, mend);
}

void Parser::failExpecting(StringRef what) {
  fail(peek().text,
       phrase("expected {}, but found {}", what, describeToken(peek())));
}

void Parser::refuseFeature(StringRef where, StringRef feature) {
  report(where, phrase("{} not supported", feature));
}

void Parser::limitNesting() {
  if (nesting > maxNesting)
    refuseFeature(peek().text,
                  phrase("nesting more than {} deep is", maxNesting));
}

//===----------------------------------------------------------------------===//
// Lines and lists
//===----------------------------------------------------------------------===//

void Parser::endStatement() {
  // A statement that ends in a block has taken its own line's end.
  Token::Kind last = position ? tokens[position - 1].kind : Token::End;
  if (last != Token::Dedent && last != Token::Newline &&
      !consume(Token::Newline))
    failExpecting("the end of the line");
}

void Parser::resumeAtLineEnd() {
  if (!isDraft || !isRecovering || nesting >= maxNesting)
    return;
  isRecovering = false;
  while (peek().kind < Token::Newline)
    take();
}

/// With its blocks and its `else`.
void Parser::skipStatement() {
  for (unsigned depth = 0; peek().kind != Token::End;) {
    Token::Kind kind = peek().kind;
    take();
    depth += (kind == Token::Indent) - (kind == Token::Dedent);
    if (depth == 0 && (kind == Token::Newline || kind == Token::Dedent) &&
        peek().kind != Token::Indent && !peek().is("else"))
      break;
  }
}

void Parser::parseLines(function_ref<void()> parseLine) {
  while (peek().kind != Token::End && peek().kind != Token::Dedent) {
    // A block that no statement owns counts as more lines of this one.
    if (isDraft && nesting < maxNesting && consume(Token::Indent)) {
      llvm::SaveAndRestore nested(nesting, nesting + 1);
      parseLines(parseLine);
      consume(Token::Dedent);
      continue;
    }
    size_t start = position;
    parseLine();
    endStatement();
    if (!isRecovering)
      continue;
    resumeAtLineEnd();
    if (!isRecovering && consume(Token::Newline))
      continue;
    isRecovering = false;
    position = start;
    skipStatement();
  }
}

void Parser::parseIndented(function_ref<void()> parseLine) {
  resumeAtLineEnd();
  if (!consume(Token::Newline))
    return failExpecting("the end of the line");
  if (!consume(Token::Indent))
    return;
  parseLines(parseLine);
  consume(Token::Dedent);
}

void Parser::parseList(StringRef closing, function_ref<void()> parseItem) {
  while (!isRecovering && !consume(closing)) {
    parseItem();
    if (!peek().is(closing) && !consume(","))
      failExpecting(phrase("',' or '{}'", closing));
  }
}

//===----------------------------------------------------------------------===//
// Declarations
//===----------------------------------------------------------------------===//

void Parser::refuseOtherDeclarations() {
  StringRef word = peek().text;
  if (peek().is("enum") || peek().is("trait"))
    return refuseFeature(word, phrase("'{}' declarations are", word));
  if (peek().is("@") || (peek().is("#") && peek(1).is("[")))
    return refuseFeature(word, "attributes are");
  if (peek().kind != Token::Name)
    return;
  if (word == "runtime" && peek(1).kind == Token::String)
    return refuseFeature(word, "'runtime' functions are");
  if (!peek(1).isWord() || peek(1).is("as") || peek(1).is("if") ||
      peek(1).is("and") || peek(1).is("or"))
    return;
  if (word == "type" && peek(2).kind != Token::Newline)
    refuseFeature(word, "type aliases are");
  else if (word == "public" || word == "private" || word == "protected")
    refuseFeature(word, phrase("visibility words such as '{}' are", word));
  else if (word == "abstract")
    refuseFeature(word, "inheritance is");
  else if (word == "parallel" || word == "static" || word == "intrinsic")
    refuseFeature(word, phrase("'{}' functions are", word));
}

bool Parser::isAtFunction() const {
  size_t ahead = 0;
  while (peek(ahead).is("gpu") || peek(ahead).is("async"))
    ++ahead;
  return peek(ahead).is("fn") && peek(ahead + 1).isWord();
}

void Parser::parseTopLevel() {
  if (isAtFunction())
    return file.functions.push_back(parseFunction());
  if (peek().is("struct") || peek().is("class"))
    return parseRecord();
  if (peek().is("use"))
    return parseUse();
  const Statement *statement = parseStatement();
  (statement->kind == Statement::Const ? file.constants : file.statements)
      .push_back(statement);
}

void Parser::parseUse() {
  take();
  UseSyntax use;
  use.text = peek().text;
  do {
    if (!peek().isWord())
      return failExpecting("a module's name");
    use.module += (use.module.empty() ? "" : ".") + take().str();
    use.text = since(use.text);
    if (peek().is(".") && peek(1).is("*")) {
      take();
      take();
    } else if (peek().is(".") && peek(1).is("{")) {
      take();
      take();
      parseList("}", [&] {
        use.names.push_back(expectName("a name"));
        if (peek().is("as"))
          refuseFeature(peek().text, "renaming in a 'use' is");
      });
    }
  } while (consume("."));
  if (peek().is("as"))
    refuseFeature(peek().text, "renaming in a 'use' is");
  file.uses.push_back(use);
}

const FunctionSyntax *Parser::parseFunction() {
  auto &function = file.arena.create<FunctionSyntax>();
  while (!consume("fn"))
    (take() == "gpu" ? function.isGpu : function.isAsync) = true;
  function.name = expectName("a function's name");
  if (peek().is("<"))
    refuseFeature(peek().text, "generic functions are");
  parseSignature(function);
  function.body = parseBody();
  return &function;
}

void Parser::parseSignature(FunctionSyntax &function) {
  expect("(");
  // A method has its `self` whether or not it says so.
  if (peek().is("self") && (peek(1).is(",") || peek(1).is(")"))) {
    take();
    consume(",");
  }
  parseList(")", [&] { function.parameters.push_back(parseParameter()); });
  if (isAtType())
    function.result = parseType();
}

ParameterSyntax Parser::parseParameter() {
  ParameterSyntax parameter;
  parameter.name = expectName("a parameter's name");
  parameter.isOut = consume("out");
  if (consume("gpu"))
    parameter.mark = ParameterSyntax::Gpu;
  else if (consume("host"))
    parameter.mark = ParameterSyntax::Host;
  parameter.isOut = parameter.isOut || consume("out");
  parameter.type = parseType();
  for (StringRef guard : {"<", "<=", ">", ">=", "!=", "in", "not"})
    if (peek().is(guard))
      refuseFeature(peek().text, "parameter guards are");
  if (consume("="))
    parameter.defaultValue = parseExpression();
  return parameter;
}

void Parser::parseRecord() {
  auto &record = file.arena.create<RecordSyntax>();
  record.isClass = take() == "class";
  record.name = expectName("a type's name");
  if (consume("<"))
    parseList(">", [&] {
      record.typeParameters.push_back(expectName("a type parameter"));
      if (peek().isWord())
        refuseFeature(peek().text, "bounds on type parameters are");
    });
  if (peek().is("extends"))
    refuseFeature(peek().text, "inheritance is");
  if (consume("implements")) {
    do
      record.traits.push_back(expectName("a trait's name"));
    while (consume(","));
  }
  file.records.push_back(&record);
  if (consume(":") && peek().kind != Token::Newline) {
    do
      parseRecordMember(record);
    while (consume(","));
    return;
  }
  parseIndented([&] { parseRecordMember(record); });
}

void Parser::parseRecordMember(RecordSyntax &record) {
  refuseOtherDeclarations();
  if (isAtFunction()) {
    if (peek().is("gpu"))
      return refuseFeature(peek().text, "a 'gpu fn' as a method is");
    return record.methods.push_back(parseFunction());
  }
  bool isLet = consume("let");
  if (!isLet)
    consume("var");
  StringRef name = expectName("a field's name");
  record.fields.push_back({name, parseType(), isLet});
  if (peek().is("="))
    refuseFeature(peek().text, "a field's default value is");
}
