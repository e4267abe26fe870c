//===- Parser.h - Build Miri's syntax tree ----------------------*- C++ -*-===//
//
// After an error the parser sees only the end of the file, so every rule winds
// up without checking anything. It then skips the statement and goes on.
//
//===----------------------------------------------------------------------===//

#ifndef KERNEL_LIB_FRONTEND_MIRI_PARSER_H
#define KERNEL_LIB_FRONTEND_MIRI_PARSER_H

#include "Lexer.h"
#include "Syntax.h"

namespace mlir::kernel::miri {

class Parser {
public:
  static LogicalResult parseFile(StringRef text, File &file,
                                 Reporter &reporter);
  /// For a text that is being typed. It keeps what it has of a statement with
  /// an error, and reads that statement's blocks too.
  static void parseDraft(std::vector<Token> tokens, File &file,
                         Reporter &reporter);
  /// Gives null unless all of `text` is one expression.
  static const Expression *parseValue(StringRef text, File &file,
                                      Reporter &reporter);

private:
  /// Bounds the recursion of the parser, and so of all that walks its tree.
  static constexpr unsigned maxNesting = 200;
  static constexpr unsigned maxHeight = 600;

  Parser(std::vector<Token> tokens, File &file, Reporter &reporter)
      : tokens(std::move(tokens)), file(file), reporter(reporter) {}

  // Parser.cpp: tokens, errors and declarations.
  const Token &peek(size_t ahead = 0) const;
  StringRef take();
  bool consume(StringRef spelling);
  bool consume(Token::Kind kind);
  void expect(StringRef spelling);
  StringRef expectName(StringRef what);
  /// From `start` to the last token taken.
  StringRef since(StringRef start) const { return span(start, lastTaken); }
  void report(StringRef where, const std::string &message);
  void fail(StringRef where, const std::string &message);
  void failExpecting(StringRef what);
  void refuseFeature(StringRef where, StringRef feature);
  void limitNesting();
  void endStatement();
  void parseAll();
  /// In a draft, recovers from an error at the end of its line.
  void resumeAtLineEnd();
  void skipStatement();
  /// Parses lines with `parseLine` until the block or the file ends.
  void parseLines(function_ref<void()> parseLine);
  void parseIndented(function_ref<void()> parseLine);
  void parseList(StringRef closing, function_ref<void()> parseItem);
  void refuseOtherDeclarations();
  bool isAtFunction() const;
  void parseTopLevel();
  void parseUse();
  const FunctionSyntax *parseFunction();
  void parseSignature(FunctionSyntax &function);
  ParameterSyntax parseParameter();
  void parseRecord();
  void parseRecordMember(RecordSyntax &record);

  // ParseStatements.cpp
  Statements parseBody();
  const Statement *parseStatement();
  void parseBinding(Statement &statement, Statement::Kind kind);
  void parseIf(Statement &statement);
  void parseWhile(Statement &statement);
  void parseDo(Statement &statement);
  void parseWalk(Statement &statement, Statement::Kind kind);
  void parseFrame(Statement &statement);
  void parseExit(Statement &statement, Statement::Kind kind);
  void parseAssignment(Statement &statement);

  // ParseExpressions.cpp: types too.
  bool isAtType() const;
  const TypeSyntax *parseType();
  const TypeSyntax *parseTypeArgument();
  void parseTypeArguments(TypeSyntax &type);
  bool isAtTypeArguments() const;
  Expression *create(Expression::Kind kind, StringRef start,
                     ArrayRef<const Expression *> operands = {});
  Expression *parseExpression();
  Expression *parseBinary(unsigned loosest);
  void refuseOtherOperators();
  Expression *parseUnary();
  Expression *parsePostfix();
  Expression *parseCall(Expression *callee);
  Expression *parsePrimary();
  Expression *parseName();
  Expression *parseNumber();
  Expression *parseText(StringRef raw);
  Expression *parseFormat();
  Expression *parseInsertion(StringRef text);
  Expression *parseBrackets();
  Expression *parseLambda();
  Expression *parseMatch();
  MatchArm parseArm();

  std::vector<Token> tokens;
  File &file;
  Reporter &reporter;
  size_t position = 0;
  StringRef lastTaken;
  /// The structs and classes of the file.
  SmallVector<StringRef> typeNames;
  unsigned nesting = 0;
  bool isDraft = false;
  bool isRecovering = false;
  bool hasFailed = false;
};

} // namespace mlir::kernel::miri

#endif // KERNEL_LIB_FRONTEND_MIRI_PARSER_H
