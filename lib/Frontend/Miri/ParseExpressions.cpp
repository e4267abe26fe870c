//===- ParseExpressions.cpp - Parse Miri's expressions and types ----------===//

#include "Parser.h"
#include "kernel/Frontend/Limits.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace mlir::kernel::miri;

namespace {
struct BinaryOperator {
  StringLiteral spelling;
  Operator op;
  unsigned level;
};
} // namespace

static constexpr unsigned additiveLevel = 5;
static constexpr BinaryOperator binaryOperators[] = {
    {"or", Operator::Or, 0},
    {"and", Operator::And, 1},
    {"==", Operator::Equal, 2},
    {"!=", Operator::NotEqual, 2},
    {"<", Operator::Less, 3},
    {"<=", Operator::LessEqual, 3},
    {">", Operator::Greater, 3},
    {">=", Operator::GreaterEqual, 3},
    {"..", Operator::Range, 4},
    {"..=", Operator::RangeInclusive, 4},
    {"+", Operator::Add, additiveLevel},
    {"-", Operator::Subtract, additiveLevel},
    {"|", Operator::BitOr, additiveLevel},
    {"&", Operator::BitAnd, additiveLevel},
    {"^", Operator::BitXor, additiveLevel},
    {"*", Operator::Multiply, 6},
    {"/", Operator::Divide, 6},
    {"%", Operator::Remainder, 6}};

static bool touches(const Token &first, const Token &second) {
  return first.text.end() == second.text.begin();
}

//===----------------------------------------------------------------------===//
// Types
//===----------------------------------------------------------------------===//

bool Parser::isAtType() const {
  return peek().kind == Token::Name || peek().is("[") || peek().is("(") ||
         peek().is("fn");
}

const TypeSyntax *Parser::parseType() {
  llvm::SaveAndRestore nested(nesting, nesting + 1);
  limitNesting();
  auto *type = &file.arena.create<TypeSyntax>();
  StringRef start = peek().text;
  if (consume("[")) {
    type->arguments = {parseType()};
    type->kind = consume(";") ? TypeSyntax::Array : TypeSyntax::List;
    if (type->kind == TypeSyntax::Array)
      type->arguments.push_back(parseTypeArgument());
    expect("]");
  } else if (consume("(")) {
    type->kind = TypeSyntax::Tuple;
    parseList(")", [&] { type->arguments.push_back(parseType()); });
  } else if (peek().is("fn")) {
    refuseFeature(start, "function types are");
  } else if (peek().is("{")) {
    refuseFeature(start, "writing a Map or Set type in braces is");
  } else if (peek().kind != Token::Name) {
    failExpecting("a type");
  } else {
    bool hasArguments = peek(1).is("<") && touches(peek(), peek(1));
    type->name = take();
    if (hasArguments)
      parseTypeArguments(*type);
  }
  type->text = since(start);
  if (!consume("?"))
    return type;
  auto &optional = file.arena.create<TypeSyntax>();
  optional = {TypeSyntax::Optional, since(start), {}, {type}};
  return &optional;
}

void Parser::parseTypeArguments(TypeSyntax &type) {
  expect("<");
  parseList(">", [&] {
    type.arguments.push_back(parseTypeArgument());
    // The `>=` of `var a Array<int, 3>= ...` is two tokens.
    if (StringRef text = peek().text; peek().is(">=")) {
      tokens[position].text = text.drop_front();
      tokens.insert(tokens.begin() + position,
                    {Token::Symbol, text.take_front()});
    }
  });
}

const TypeSyntax *Parser::parseTypeArgument() {
  bool isName = peek().kind == Token::Name;
  bool isTuple = peek().is("(") && (peek(2).is(",") || peek(2).is("<"));
  if (isTuple || peek().is("[") ||
      (isName && (peek(1).is("<") || peek(1).is("?"))))
    return parseType();
  auto &argument = file.arena.create<TypeSyntax>();
  argument.value = parseBinary(additiveLevel);
  argument.text = argument.value->text;
  argument.name = argument.value->name;
  if (argument.value->kind != Expression::Name)
    argument.kind = TypeSyntax::Constant;
  return &argument;
}

bool Parser::isAtTypeArguments() const {
  static constexpr StringLiteral common[] = {"int", "float", "i32",   "u32",
                                             "f32", "bool",  "String"};
  // An unknown name before a type is best reported as an unknown name.
  return peek(1).is("<") && touches(peek(), peek(1)) &&
         (llvm::is_contained(getGenericTypeNames(), peek().text) ||
          llvm::is_contained(typeNames, peek().text) ||
          llvm::is_contained(common, peek(2).text));
}

//===----------------------------------------------------------------------===//
// Operators
//===----------------------------------------------------------------------===//

Expression *Parser::create(Expression::Kind kind, StringRef start,
                           ArrayRef<const Expression *> operands) {
  auto &expression = file.arena.create<Expression>();
  expression.kind = kind;
  expression.text = since(start);
  expression.operands.assign(operands);
  for (const Expression *operand : operands)
    expression.height = std::max(expression.height, operand->height + 1);
  if (expression.height + nesting > maxHeight)
    refuseFeature(lastTaken,
                  phrase("a chain of more than {} operators is", maxHeight));
  return &expression;
}

Expression *Parser::parseExpression() {
  llvm::SaveAndRestore nested(nesting, nesting + 1);
  limitNesting();
  if (peek().is("match"))
    return parseMatch();
  StringRef start = peek().text;
  Expression *value = parseBinary(0);
  if (!consume("if"))
    return value;
  Expression *condition = parseBinary(0);
  expect("else");
  Expression *otherwise = parseExpression();
  return create(Expression::Conditional, start, {condition, value, otherwise});
}

Expression *Parser::parseBinary(unsigned loosest) {
  StringRef start = peek().text;
  Expression *left = parseUnary();
  for (;;) {
    refuseOtherOperators();
    const auto *binary =
        llvm::find_if(binaryOperators, [&](const BinaryOperator &candidate) {
          return peek().is(candidate.spelling);
        });
    if (binary == std::end(binaryOperators) || binary->level < loosest)
      return left;
    StringRef spelling = take();
    if (spelling == ">" && peek().is(">"))
      fail(span(spelling, peek().text), "Miri has no shifts, so divide");
    Expression *right = parseBinary(binary->level + 1);
    left = create(Expression::Binary, start, {left, right});
    left->op = binary->op;
    left->name = spelling;
  }
}

void Parser::refuseOtherOperators() {
  if (peek().is("??"))
    refuseFeature(peek().text, "the operator '?\?' is");
  else if (peek().is("in") || (peek().is("not") && peek(1).is("in")))
    refuseFeature(peek().text, "'in' as an operator is");
}

Expression *Parser::parseUnary() {
  auto op = llvm::StringSwitch<Operator>(peek().text)
                .Case("-", Operator::Negate)
                .Case("+", Operator::Plus)
                .Case("not", Operator::Not)
                .Case("~", Operator::Complement)
                .Case("await", Operator::Await)
                .Default(Operator::None);
  if (op == Operator::None)
    return parsePostfix();
  llvm::SaveAndRestore nested(nesting, nesting + 1);
  limitNesting();
  StringRef spelling = take();
  Expression *unary = create(Expression::Unary, spelling, {parseUnary()});
  unary->op = op;
  unary->name = spelling;
  return unary;
}

Expression *Parser::parsePostfix() {
  StringRef start = peek().text;
  Expression *base = parsePrimary();
  for (;;) {
    if (consume("(")) {
      base = parseCall(base);
    } else if (consume("[")) {
      Expression *index = parseExpression();
      expect("]");
      base = create(Expression::Index, start, {base, index});
    } else if (consume(".")) {
      if (!peek().isWord())
        failExpecting("a field or a method");
      StringRef name = take();
      base = create(Expression::Member, start, {base});
      base->name = name;
    } else if (consume("as")) {
      const TypeSyntax *type = parseType();
      base = create(Expression::Cast, start, {base});
      base->type = type;
    } else if (peek().kind == Token::Decimal && peek().text.front() == '.') {
      refuseFeature(peek().text, "reading a tuple's fields is");
    } else {
      return base;
    }
  }
}

Expression *Parser::parseCall(Expression *callee) {
  SmallVector<const Expression *> operands = {callee};
  parseList(")", [&] {
    StringRef label;
    if (peek().kind == Token::Name && peek(1).is(":")) {
      label = take();
      take();
    }
    Expression *argument = parseExpression();
    argument->label = label;
    if (label.empty() && !operands.back()->label.empty())
      fail(argument->text, "named arguments come after the positional ones");
    operands.push_back(argument);
  });
  return create(Expression::Call, callee->text, operands);
}

//===----------------------------------------------------------------------===//
// Primaries
//===----------------------------------------------------------------------===//

Expression *Parser::parsePrimary() {
  Token token = peek();
  if (token.kind == Token::Name)
    return parseName();
  if (token.kind == Token::Integer || token.kind == Token::Decimal)
    return parseNumber();
  if (token.kind == Token::Format)
    return parseFormat();
  if (token.kind == Token::String) {
    Expression *string = parseText(take().drop_front().drop_back());
    string->text = token.text;
    return string;
  }
  if (token.is("(") || token.is("[") || token.is("{"))
    return parseBrackets();
  if (token.is("fn"))
    return parseLambda();
  if (token.is("true") || token.is("false")) {
    Expression *truth = create(Expression::Bool, take());
    truth->integer = token.is("true");
    return truth;
  }
  if (token.is("if") || token.is("unless"))
    refuseFeature(token.text, "a prefix 'if' expression is");
  else if (token.is("match"))
    refuseFeature(token.text, "'match' as an operand is");
  else
    failExpecting("an expression");
  // A name of nothing has no type, which an editor might else show.
  return create(Expression::Name, token.text);
}

Expression *Parser::parseName() {
  if (peek().is("re") && peek(1).kind == Token::String)
    refuseFeature(peek().text, "regex literals are");
  StringRef start = peek().text;
  const TypeSyntax *type = nullptr;
  if (isAtTypeArguments())
    type = parseType();
  else
    take();
  Expression *name = create(Expression::Name, start);
  name->name = start;
  name->type = type;
  return name;
}

Expression *Parser::parseNumber() {
  bool isDecimal = peek().kind == Token::Decimal;
  Expression *number =
      create(isDecimal ? Expression::Decimal : Expression::Integer, take());
  if (number->text.size() > maxNumberLength) {
    refuseFeature(number->text, phrase("a number of more than {} characters is",
                                       maxNumberLength));
    return number;
  }
  std::string spelling = number->text.lower();
  llvm::erase(spelling, '_');
  StringRef digits = spelling;
  if (isDecimal) {
    if (digits.getAsDouble(number->decimal))
      fail(number->text, "this is not a number");
    return number;
  }
  unsigned radix = digits.consume_front("0x")   ? 16
                   : digits.consume_front("0b") ? 2
                   : digits.consume_front("0o") ? 8
                                                : 10;
  APInt value;
  if (digits.getAsInteger(radix, value))
    fail(number->text, phrase("this is not a number in base {}", radix));
  else if (value.getActiveBits() > 64)
    report(number->text, phrase("{} does not fit 64 bits", number->text));
  else
    number->integer = value.getZExtValue();
  return number;
}

Expression *Parser::parseText(StringRef raw) {
  static constexpr StringLiteral escapes = "ntr0\\'\"{}";
  static constexpr char meanings[] = "\n\t\r\0\\'\"{}";
  Expression *text = create(Expression::String, raw);
  text->text = raw;
  for (size_t at = 0; at < raw.size(); ++at) {
    if (raw[at] != '\\') {
      text->string += raw[at];
      continue;
    }
    size_t escape = escapes.find(raw.substr(at + 1, 1));
    if (escape == StringRef::npos)
      fail(raw.substr(at, 2), "unknown escape; for a backslash, write '\\\\'");
    else
      text->string += meanings[escape];
    ++at;
  }
  return text;
}

Expression *Parser::parseFormat() {
  StringRef whole = take();
  StringRef rest = whole.drop_front(2).drop_back();
  SmallVector<const Expression *> pieces;
  while (!rest.empty() && !isRecovering) {
    size_t length = 0;
    while (length < rest.size() && rest[length] != '{')
      length += rest[length] == '\\' ? 2 : 1;
    if (length != 0)
      pieces.push_back(parseText(rest.take_front(length)));
    else if ((length = measureInsertion(rest)))
      pieces.push_back(parseInsertion(rest.slice(1, length - 1)));
    else
      fail(rest.take_front(),
           "this '{' is never closed; for a brace itself, write '\\{'");
    rest = rest.substr(length);
  }
  return create(Expression::Format, whole, pieces);
}

Expression *Parser::parseInsertion(StringRef text) {
  FailureOr<std::vector<Token>> inner = lexExpression(text, reporter);
  if (failed(inner)) {
    isRecovering = hasFailed = true;
    return create(Expression::Integer, text);
  }
  std::swap(tokens, *inner);
  llvm::SaveAndRestore<size_t> outerPosition(position, 0);
  llvm::SaveAndRestore outerTaken(lastTaken, text.take_front(0));
  Expression *value = parseExpression();
  if (peek().is(":"))
    fail(peek().text, "an f-string has no format codes");
  else if (peek().kind != Token::End)
    failExpecting("the end of the expression");
  std::swap(tokens, *inner);
  return value;
}

Expression *Parser::parseBrackets() {
  StringRef opening = take();
  SmallVector<const Expression *> items;
  if (opening == "[") {
    parseList("]", [&] { items.push_back(parseExpression()); });
    return create(Expression::Array, opening, items);
  }
  if (opening == "(") {
    Expression *first = parseExpression();
    if (consume(")")) {
      first->text = since(opening);
      return first;
    }
    items.push_back(first);
    if (!consume(","))
      failExpecting("')'");
    parseList(")", [&] { items.push_back(parseExpression()); });
    return create(Expression::Tuple, opening, items);
  }
  bool isMap = true;
  parseList("}", [&] {
    items.push_back(parseExpression());
    if (items.size() == 1)
      isMap = peek().is(":");
    if (isMap) {
      expect(":");
      items.push_back(parseExpression());
    }
  });
  return create(isMap ? Expression::Map : Expression::Set, opening, items);
}

Expression *Parser::parseLambda() {
  auto &function = file.arena.create<FunctionSyntax>();
  function.name = take();
  function.isLambda = true;
  parseSignature(function);
  if (!peek().is(":") || peek(1).kind == Token::Newline)
    refuseFeature(function.name, "a lambda with a block for its body is");
  function.body = parseBody();
  Expression *lambda = create(Expression::Lambda, function.name);
  lambda->lambda = &function;
  return lambda;
}

Expression *Parser::parseMatch() {
  StringRef start = take();
  Expression *match = create(Expression::Match, start, {parseExpression()});
  consume(":");
  unsigned patternCount = 0;
  parseIndented([&] {
    match->arms.push_back(parseArm());
    patternCount += match->arms.back().patterns.size() + 1;
  });
  if (match->arms.empty())
    fail(match->text, "a 'match' needs an indented block of arms");
  if (patternCount > maxHeight)
    refuseFeature(match->text, "a 'match' of so many arms is");
  // The lines of the arms are not part of the statement's own text.
  lastTaken = match->text;
  return match;
}

MatchArm Parser::parseArm() {
  MatchArm arm;
  StringRef start = peek().text;
  bool takesAll = false;
  do {
    if (consume("_") || consume("default"))
      takesAll = true;
    else if (peek(peek().is("-") ? 1 : 0).kind == Token::Integer ||
             peek().is("true") || peek().is("false"))
      arm.patterns.push_back(parseUnary());
    else
      refuseFeature(peek().text, "a pattern other than an integer, a bool, "
                                 "'_' or 'default' is");
  } while (consume("|"));
  if (peek().is("if") || peek().is("..") || peek().is("..="))
    refuseFeature(peek().text, "a guard or a range in a pattern is");
  if (takesAll)
    arm.patterns.clear();
  arm.text = since(start);
  arm.body = parseBody();
  return arm;
}
