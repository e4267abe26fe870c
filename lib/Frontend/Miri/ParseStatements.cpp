//===- ParseStatements.cpp - Parse Miri's statements ----------------------===//

#include "Parser.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace mlir::kernel::miri;

Statements Parser::parseBody() {
  if (consume(":") && peek().kind != Token::Newline)
    return {parseStatement()};
  if (peek().kind != Token::Newline)
    failExpecting("':' or an indented block");
  Statements body;
  parseIndented([&] {
    if (peek().is("use"))
      return parseUse();
    StringRef start = peek().text;
    body.push_back(parseStatement());
    file.blockLines.push_back(since(start));
  });
  return body;
}

const Statement *Parser::parseStatement() {
  llvm::SaveAndRestore nested(nesting, nesting + 1);
  limitNesting();
  refuseOtherDeclarations();
  if (isAtFunction() || peek().is("struct") || peek().is("class"))
    refuseFeature(peek().text, "declaring a function or a type in a block is");

  auto &statement = file.arena.create<Statement>();
  statement.text = peek().text;
  statement.isGpu = consume("gpu");
  if (consume("let"))
    parseBinding(statement, Statement::Let);
  else if (consume("var"))
    parseBinding(statement, Statement::Var);
  else if (consume("forall"))
    parseWalk(statement, Statement::Forall);
  else if (statement.isGpu && consume("frame"))
    parseFrame(statement);
  else if (statement.isGpu)
    failExpecting("'let', 'var', 'forall', 'frame' or 'fn' after 'gpu'");
  else if (consume("const"))
    parseBinding(statement, Statement::Const);
  else if (consume("shared"))
    parseBinding(statement, Statement::Shared);
  else if (peek().is("if") || peek().is("unless"))
    parseIf(statement);
  else if (peek().is("while") || peek().is("until") || peek().is("forever"))
    parseWhile(statement);
  else if (consume("do"))
    parseDo(statement);
  else if (consume("for"))
    parseWalk(statement, Statement::For);
  else if (consume("return"))
    parseExit(statement, Statement::Return);
  else if (consume("break"))
    parseExit(statement, Statement::Break);
  else if (consume("continue"))
    parseExit(statement, Statement::Continue);
  else
    parseAssignment(statement);
  // A draft is checked in spite of its errors, and these two need an operand.
  if (statement.operands.empty() && (statement.kind == Statement::Evaluate ||
                                     statement.kind == Statement::DoWhile))
    statement.operands = {create(Expression::Name, statement.text)};
  return &statement;
}

void Parser::parseBinding(Statement &statement, Statement::Kind kind) {
  statement.kind = kind;
  statement.names = {expectName("a variable's name")};
  if (peek().is(":"))
    fail(peek().text, "a type follows its name with no ':' between");
  if (isAtType() || kind == Statement::Shared)
    statement.type = parseType();
  if (peek().is("=") || kind == Statement::Const || !statement.type) {
    expect("=");
    statement.operands = {parseExpression()};
  }
  if (peek().is(","))
    refuseFeature(peek().text, "declaring several names in one statement is");
  statement.text = since(statement.text);
}

void Parser::parseIf(Statement &statement) {
  statement.kind = Statement::If;
  statement.isNegated = take() == "unless";
  if (peek().is("let") || peek().is("var"))
    refuseFeature(peek().text, "a pattern as a condition is");
  statement.operands = {parseExpression()};
  statement.text = since(statement.text);
  statement.body = parseBody();
  if (peek().kind == Token::Newline && peek(1).is("else"))
    take();
  if (!consume("else"))
    return;
  if (peek().is("if") || peek().is("unless"))
    statement.otherwise = {parseStatement()};
  else
    statement.otherwise = parseBody();
}

void Parser::parseWhile(Statement &statement) {
  statement.kind = Statement::While;
  StringRef keyword = take();
  statement.isNegated = keyword == "until";
  if (keyword != "forever")
    statement.operands = {parseExpression()};
  statement.text = since(statement.text);
  statement.body = parseBody();
}

void Parser::parseDo(Statement &statement) {
  statement.kind = Statement::DoWhile;
  statement.body = parseBody();
  consume(Token::Newline);
  if (!peek().is("while") && !peek().is("until"))
    return failExpecting("'while' or 'until' to end the 'do'");
  StringRef keyword = take();
  statement.isNegated = keyword == "until";
  statement.operands = {parseExpression()};
  statement.text = since(keyword);
}

void Parser::parseWalk(Statement &statement, Statement::Kind kind) {
  statement.kind = kind;
  do
    statement.names.push_back(expectName("a loop's name"));
  while (consume(","));
  if (kind == Statement::For && statement.names.size() > 1)
    refuseFeature(statement.names[1], "a 'for' with several names is");
  expect("in");
  do
    statement.operands.push_back(parseExpression());
  while (kind == Statement::Forall && consume(","));
  statement.text = since(statement.text);
  statement.body = parseBody();
}

void Parser::parseFrame(Statement &statement) {
  statement.kind = Statement::Frame;
  statement.text = since(statement.text);
  if (peek().kind != Token::Name) {
    statement.body = parseBody();
    return;
  }
  auto &pass = file.arena.create<Statement>();
  pass.text = statement.text;
  pass.isGpu = true;
  parseWalk(pass, Statement::Forall);
  statement.body = {&pass};
}

void Parser::parseExit(Statement &statement, Statement::Kind kind) {
  statement.kind = kind;
  if (peek().is("if") || peek().is("unless")) {
    auto &exit = file.arena.create<Statement>();
    exit = statement;
    statement.kind = Statement::If;
    statement.isNegated = take() == "unless";
    statement.operands = {parseExpression()};
    statement.body = {&exit};
    if (peek().is(":"))
      refuseFeature(peek().text, "a prefix 'if' expression is");
  } else if (kind == Statement::Return && peek().kind < Token::Newline &&
             !peek().is("else")) {
    statement.operands = {parseExpression()};
  }
  statement.text = since(statement.text);
}

void Parser::parseAssignment(Statement &statement) {
  statement.operands = {parseExpression()};
  auto op = llvm::StringSwitch<std::optional<Operator>>(peek().text)
                .Case("=", Operator::None)
                .Case("+=", Operator::Add)
                .Case("-=", Operator::Subtract)
                .Case("*=", Operator::Multiply)
                .Case("/=", Operator::Divide)
                .Case("%=", Operator::Remainder)
                .Default(std::nullopt);
  // A `match` ends with its block, so what follows it is another line.
  if (op && peek().kind == Token::Symbol) {
    const Expression &place = *statement.operands.front();
    if (place.kind != Expression::Name && place.kind != Expression::Index &&
        place.kind != Expression::Member)
      fail(place.text, "only a name, an element or a field can be assigned");
    take();
    statement.kind = Statement::Assign;
    statement.op = *op;
    statement.operands.push_back(parseExpression());
  }
  statement.text = since(statement.text);
}
