//===- CheckPreconditions.cpp - From 'assume' to a claim ------------------===//
//
// A precondition's integers have no type and never wrap, so its operators are
// read from the syntax. Only its leaves are checked as device code.
//
//===----------------------------------------------------------------------===//

#include "Checker.h"
#include "kernel/Dialect/Kernel/IR/Preconditions.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::miri;

static bool isCallOf(const Expression &expression, StringRef name) {
  return expression.kind == Expression::Call &&
         expression.operands.front()->kind == Expression::Name &&
         expression.operands.front()->name == name;
}

static bool isPrecondition(const Statement &statement) {
  return statement.kind == Statement::Evaluate &&
         isCallOf(*statement.operands.front(), "assume");
}

static std::string putOnOneLine(StringRef text) {
  SmallVector<StringRef> words;
  llvm::SplitString(text, words);
  return llvm::join(words, " ");
}

Node *Checker::checkAssume(const Expression &call) {
  bool isAtTop = false;
  if (isInGpuFunction())
    for (const Statement *statement : context.function->syntax->body) {
      if (isPrecondition(*statement))
        isAtTop |= statement->operands.front() == &call;
      else if (statement->kind != Statement::Const &&
               statement->kind != Statement::Shared)
        break;
    }
  if (!isAtTop)
    return refuse(call.text,
                  "'assume' states what every launch satisfies, so it stands "
                  "only at the top of a 'gpu fn'; move it there, or test with "
                  "'if'");
  if (!hasArgumentCount(call, 1))
    return makeInvalid();
  const Expression &test = *call.operands.back();
  ClaimAttr claim = checkClaimAs(test, /*isTest=*/true);
  if (!claim)
    return makeInvalid();
  context.function->preconditions.push_back(PreconditionAttr::get(
      reporter.getContext(), claim, putOnOneLine(test.text)));
  return make(Node::Block, types.none, call.text);
}

ClaimAttr Checker::refuseClaim(const Expression &expression) {
  refuse(expression.text,
         "'assume' cannot hold '{}'; its test is made of integer constants, "
         "integer parameters, lengths, 'kernel.grid_dim' and "
         "'kernel.warp.size', with arithmetic, comparisons, 'and', 'or' and "
         "'not'",
         expression.text);
  return nullptr;
}

ClaimAttr Checker::checkClaim(const Expression &expression) {
  llvm::SaveAndRestore deeper(depth, depth + 1);
  if (mustGiveUp(expression.text))
    return nullptr;
  ClaimAttr claim = checkClaimByKind(expression);
  if (!claim || !isTooLarge(claim))
    return claim;
  refuse(expression.text,
         "the test of an 'assume' has at most {} parts; split it up",
         maxClaimSize);
  return nullptr;
}

ClaimAttr Checker::checkClaimAs(const Expression &expression, bool isTest) {
  ClaimAttr claim = checkClaim(expression);
  if (!claim || claim.isTest() == isTest)
    return claim;
  refuse(expression.text,
         isTest ? "a bool is needed here, and '{}' is an integer; compare it"
                : "an integer is needed here, and '{}' is a bool",
         expression.text);
  return nullptr;
}

static ClaimAttr getConstant(const ClaimBuilder &builder, Wide value) {
  uint64_t words[] = {static_cast<uint64_t>(value),
                      static_cast<uint64_t>(value >> 64)};
  return builder.getConstant(llvm::DynamicAPInt(APInt(128, words)));
}

ClaimAttr Checker::checkClaimByKind(const Expression &expression) {
  ClaimBuilder builder(reporter.getContext());
  if (std::optional<Literal> literal = getLiteral(expression))
    return literal->isDecimal ? refuseClaim(expression)
                              : getConstant(builder, literal->integer);
  switch (expression.kind) {
  case Expression::Unary:
    return checkUnaryClaim(expression);
  case Expression::Binary:
    return checkBinaryClaim(expression);
  case Expression::Call:
    return checkCallClaim(expression);
  case Expression::Cast: {
    TypeRef type = resolveData(*expression.type);
    if (type->is(DataType::Integer))
      return checkClaimAs(*expression.operands.front(), /*isTest=*/false);
    return type == types.invalid ? nullptr : refuseClaim(expression);
  }
  case Expression::Conditional: {
    ClaimAttr test = checkClaimAs(*expression.operands[0], /*isTest=*/true);
    ClaimAttr yes = test ? checkClaim(*expression.operands[1]) : nullptr;
    ClaimAttr no =
        yes ? checkClaimAs(*expression.operands[2], yes.isTest()) : nullptr;
    return no ? builder.get(ClaimKind::Select, {test, yes, no}) : nullptr;
  }
  default:
    return checkClaimLeaf(expression);
  }
}

//===----------------------------------------------------------------------===//
// Leaves
//===----------------------------------------------------------------------===//

/// Null if the launch alone does not decide `node`.
ClaimAttr Checker::getClaimLeaf(const Node &node) {
  ClaimBuilder builder(reporter.getContext());
  if (node.is(Node::Constant))
    return getConstant(builder, node.integer);
  if (node.is(Node::Length) && node[0].type->is(DataType::Array))
    return builder.getConstant(node[0].type->length);
  if (node.is(Node::Id) && node.id == IdKind::WorkgroupCount)
    return builder.getWorkgroupCount(node.position);
  if (node.is(Node::Id) && node.id == IdKind::WorkgroupSize)
    return builder.getScalar(blockShapeName, node.position);
  if (node.is(Node::Id) && node.id == IdKind::SubgroupSize)
    return builder.getSubgroupSize();
  const Node &whole = node.is(Node::Field) ? node[0] : node;
  if (!whole.is(Node::Read) || !whole.variable->isParameter() ||
      whole.variable->name == "_")
    return nullptr;
  return builder.getScalar(whole.variable->name,
                           node.is(Node::Field) ? node.position : 0);
}

ClaimAttr Checker::checkClaimLeaf(const Expression &expression) {
  Node *node = checkData(expression);
  if (node->isInvalid())
    return nullptr;
  bool isFlag = node->type == types.boolean;
  ClaimAttr leaf = isFlag || node->type->is(DataType::Integer)
                       ? getClaimLeaf(*node)
                       : nullptr;
  if (!leaf)
    return refuseClaim(expression);
  ClaimBuilder builder(reporter.getContext());
  return isFlag ? builder.get(ClaimKind::Less, {builder.getConstant(0), leaf})
                : leaf;
}

//===----------------------------------------------------------------------===//
// Operators
//===----------------------------------------------------------------------===//

ClaimAttr Checker::checkUnaryClaim(const Expression &expression) {
  ClaimBuilder builder(reporter.getContext());
  if (expression.op == Operator::Await)
    return refuseClaim(expression);
  ClaimAttr operand = checkClaimAs(*expression.operands.front(),
                                   expression.op == Operator::Not);
  if (!operand || expression.op == Operator::Plus)
    return operand;
  if (expression.op == Operator::Not)
    return builder.get(ClaimKind::Not, operand);
  int64_t start = expression.op == Operator::Complement ? -1 : 0;
  return builder.get(ClaimKind::Sub, {builder.getConstant(start), operand});
}

static std::optional<ClaimKind> getClaimKind(Operator op) {
  static constexpr std::pair<Operator, ClaimKind> kinds[] = {
      {Operator::Add, ClaimKind::Add},
      {Operator::Subtract, ClaimKind::Sub},
      {Operator::Multiply, ClaimKind::Mul},
      {Operator::Divide, ClaimKind::Div},
      {Operator::Remainder, ClaimKind::Rem},
      {Operator::Equal, ClaimKind::Equal},
      {Operator::NotEqual, ClaimKind::Equal},
      {Operator::Less, ClaimKind::Less},
      {Operator::LessEqual, ClaimKind::AtMost},
      {Operator::Greater, ClaimKind::Less},
      {Operator::GreaterEqual, ClaimKind::AtMost},
      {Operator::And, ClaimKind::And},
      {Operator::Or, ClaimKind::Or}};
  for (auto [written, kind] : kinds)
    if (written == op)
      return kind;
  return std::nullopt;
}

/// For `a & b`: the bits, or whether there are none.
ClaimAttr Checker::checkBitsClaim(const Expression &expression,
                                  bool asksIfZero) {
  ClaimBuilder builder(reporter.getContext());
  ClaimAttr left = checkClaimAs(*expression.operands[0], /*isTest=*/false);
  ClaimAttr right = checkClaimAs(*expression.operands[1], /*isTest=*/false);
  if (!left || !right)
    return nullptr;
  ClaimAttr claim = asksIfZero ? builder.getDisjointness(left, right)
                               : builder.getCommonBits(left, right);
  if (!claim)
    refuse(expression.text,
           "'&' in an 'assume' takes a constant mask, or tests for a power of "
           "two as in 'n & (n - 1) == 0'");
  return claim;
}

static bool isZero(const Expression &expression) {
  return expression.kind == Expression::Integer && expression.integer == 0;
}

ClaimAttr Checker::checkBinaryClaim(const Expression &expression) {
  ClaimBuilder builder(reporter.getContext());
  Operator op = expression.op;
  if (op == Operator::BitAnd)
    return checkBitsClaim(expression, /*asksIfZero=*/false);
  std::optional<ClaimKind> kind = getClaimKind(op);
  if (!kind)
    return refuseClaim(expression);
  const Expression *first = expression.operands[0];
  const Expression *second = expression.operands[1];
  if (op == Operator::Greater || op == Operator::GreaterEqual ||
      (kind == ClaimKind::Equal && second->op == Operator::BitAnd))
    std::swap(first, second);

  ClaimAttr claim;
  if (kind == ClaimKind::Equal && first->op == Operator::BitAnd &&
      isZero(*second)) {
    claim = checkBitsClaim(*first, /*asksIfZero=*/true);
  } else {
    bool takesTests = op == Operator::And || op == Operator::Or;
    ClaimAttr left = checkClaimAs(*first, takesTests);
    ClaimAttr right = checkClaimAs(*second, takesTests);
    claim = left && right ? builder.get(*kind, {left, right}) : nullptr;
  }
  return claim && op == Operator::NotEqual ? builder.get(ClaimKind::Not, claim)
                                           : claim;
}

/// `abs`, `min` and `max` need no `use` here, so that any test which a verdict
/// suggests can be pasted in.
ClaimAttr Checker::checkCallClaim(const Expression &call) {
  StringRef name = call.operands.front()->name;
  if (call.operands.front()->kind == Expression::Member)
    return checkClaimLeaf(call);
  if (isDeclared(name) || !(isCallOf(call, "abs") || isCallOf(call, "min") ||
                            isCallOf(call, "max")))
    return refuseClaim(call);
  if (!hasArgumentCount(call, name == "abs" ? 1 : 2))
    return nullptr;
  auto operands = llvm::map_to_vector(call.getArguments(), [&](auto *argument) {
    return checkClaimAs(*argument, /*isTest=*/false);
  });
  if (llvm::is_contained(operands, ClaimAttr()))
    return nullptr;
  ClaimBuilder builder(reporter.getContext());
  if (name == "abs")
    return builder.getAbsolute(operands.front());
  return builder.get(name == "min" ? ClaimKind::Min : ClaimKind::Max, operands);
}
