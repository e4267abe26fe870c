//===- Folding.cpp - Work out constants -----------------------------------===//

#include "Folding.h"

#include <cmath>

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::miri;

double miri::roundTo(TypeRef type, double value) {
  if (type->bits == 64)
    return value;
  APFloat rounded(value);
  bool losesInfo = false;
  rounded.convert(type->bits == 16 ? APFloat::IEEEhalf()
                                   : APFloat::IEEEsingle(),
                  APFloat::rmNearestTiesToEven, &losesInfo);
  return rounded.convertToDouble();
}

bool miri::isConstant(const Node &node) {
  if (node.is(Node::Compose))
    return llvm::all_of(node.operands,
                        [](const Node *part) { return isConstant(*part); });
  return node.is(Node::Constant) || node.is(Node::Zero);
}

static bool hasConstantOperands(const Node &node) {
  return !node.operands.empty() &&
         llvm::all_of(node.operands, [](const Node *operand) {
           return operand && operand->is(Node::Constant);
         });
}

static void setInteger(Node &node, Side side, Wide value) {
  node = {Node::Constant, node.type, node.text};
  node.integer = wrap(node.type, side, value);
}

static void setDecimal(Node &node, double value) {
  node = {Node::Constant, node.type, node.text};
  node.decimal = roundTo(node.type, value);
}

static void replace(Node &node, const Node &value) {
  StringRef text = node.text;
  node = value;
  node.text = text;
}

static std::optional<Wide> calculate(Operator op, Wide left, Wide right) {
  switch (op) {
  case Operator::Add:
    return left + right;
  case Operator::Subtract:
    return left - right;
  case Operator::Multiply:
    return static_cast<uint64_t>(left) * static_cast<uint64_t>(right);
  case Operator::Divide:
    return right ? std::optional(left / right) : std::nullopt;
  case Operator::Remainder:
    return right ? std::optional(left % right) : std::nullopt;
  case Operator::BitAnd:
    return left & right;
  case Operator::BitOr:
    return left | right;
  default:
    return left ^ right;
  }
}

static double calculate(Operator op, double left, double right) {
  switch (op) {
  case Operator::Add:
    return left + right;
  case Operator::Subtract:
    return left - right;
  case Operator::Multiply:
    return left * right;
  case Operator::Divide:
    return left / right;
  default:
    return std::fmod(left, right);
  }
}

template <typename Number>
static bool compare(Operator op, const Number &left, const Number &right) {
  switch (op) {
  case Operator::Equal:
    return left == right;
  case Operator::NotEqual:
    return left != right;
  case Operator::Less:
    return left < right;
  case Operator::LessEqual:
    return left <= right;
  case Operator::Greater:
    return left > right;
  default:
    return left >= right;
  }
}

static std::optional<double> calculate(MathFunction function, double first,
                                       double last) {
  switch (function) {
  case MathFunction::Abs:
    return std::fabs(first);
  case MathFunction::Min:
    return std::fmin(first, last);
  case MathFunction::Max:
    return std::fmax(first, last);
  case MathFunction::Sqrt:
    return std::sqrt(first);
  case MathFunction::Pow:
    return std::pow(first, last);
  case MathFunction::Exp:
    return std::exp(first);
  case MathFunction::Log:
    return std::log(first);
  case MathFunction::Log2:
    return std::log2(first);
  case MathFunction::Sin:
    return std::sin(first);
  case MathFunction::Cos:
    return std::cos(first);
  case MathFunction::Tan:
    return std::tan(first);
  case MathFunction::Floor:
    return std::floor(first);
  case MathFunction::Ceil:
    return std::ceil(first);
  default:
    return std::nullopt;
  }
}

void miri::foldExact(Node &node, Side side) {
  if (!node.type->isNumber() || node.type->bits > 64 ||
      !hasConstantOperands(node))
    return;
  const Node &first = node[0];
  bool isInteger = first.type->is(DataType::Integer);
  if (node.type->is(DataType::Float)) {
    // A device `float` has not been rounded yet.
    if (node.is(Node::Convert) && !isInteger &&
        (side == Side::Host || !first.type->isNative))
      setDecimal(node, first.decimal);
  } else if (node.is(Node::Convert) && isInteger) {
    setInteger(node, side, first.integer);
  } else if (node.is(Node::Unary)) {
    setInteger(node, side,
               node.op == Operator::Negate ? -first.integer : ~first.integer);
  } else if (node.is(Node::Binary)) {
    TypeRef working = getWorkingType(first.type, node[1].type, side);
    if (auto value = calculate(node.op, wrap(working, side, first.integer),
                               wrap(working, side, node[1].integer)))
      setInteger(node, side, *value);
  }
}

static Wide saturate(TypeRef type, double value) {
  Wide end = Wide{1} << (type->bits - type->isSigned);
  if (std::isnan(value))
    return 0;
  auto whole = static_cast<Wide>(std::clamp(value, -0x1p64, 0x1p64));
  return std::clamp(whole, type->isSigned ? -end : 0, end - 1);
}

static void foldBinary(Node &node) {
  const Node &left = node[0], &right = node[1];
  if (left.type->is(DataType::String) && node.op != Operator::Add)
    setInteger(node, Side::Host, compare(node.op, left.string, right.string));
  else if (left.type->is(DataType::Float) && isComparison(node.op))
    setInteger(node, Side::Host, compare(node.op, left.decimal, right.decimal));
  else if (left.type->is(DataType::Float))
    setDecimal(node, calculate(node.op, left.decimal, right.decimal));
  else if (isComparison(node.op))
    setInteger(node, Side::Host, compare(node.op, left.integer, right.integer));
}

static void foldMath(Node &node) {
  const Node &first = node[0], &last = *node.operands.back();
  if (node.type->is(DataType::Float)) {
    if (auto value = calculate(node.math, first.decimal, last.decimal))
      setDecimal(node, *value);
  } else if (node.math == MathFunction::Abs) {
    setInteger(node, Side::Host, std::max(first.integer, -first.integer));
  } else if (node.math == MathFunction::Min) {
    setInteger(node, Side::Host, std::min(first.integer, last.integer));
  } else if (node.math == MathFunction::Max) {
    setInteger(node, Side::Host, std::max(first.integer, last.integer));
  }
}

/// Picks a side, a part or a length, without needing all operands.
static void foldChoice(Node &node) {
  if (node.is(Node::Conditional) && node[0].is(Node::Constant))
    replace(node, node[node[0].integer ? 1 : 2]);
  else if (node.is(Node::Length) && node[0].type->is(DataType::Array))
    setInteger(node, Side::Host, node[0].type->length);
  else if (node.is(Node::Field) && node[0].is(Node::Compose))
    replace(node, node[0][node.position]);
  else if (node.is(Node::Element) && node[0].is(Node::Compose) &&
           node[1].is(Node::Constant))
    replace(node, node[0][static_cast<size_t>(node[1].integer)]);
}

void miri::foldAll(Node &node) {
  if (node.isInvalid() || !node.type->isData() ||
      llvm::any_of(node.operands, [](const Node *operand) {
        return !operand || operand->type->isCheckedOnly();
      }))
    return;
  foldExact(node, Side::Host);
  foldChoice(node);
  if (!hasConstantOperands(node) || node.type->isCheckedOnly())
    return;
  const Node &first = node[0];
  if (node.is(Node::Binary)) {
    foldBinary(node);
  } else if (node.is(Node::Math)) {
    foldMath(node);
  } else if (node.is(Node::Unary) && node.op == Operator::Not) {
    setInteger(node, Side::Host, !first.integer);
  } else if (node.is(Node::Unary)) {
    setDecimal(node, -first.decimal);
  } else if (node.is(Node::Convert) && node.type->is(DataType::Float)) {
    setDecimal(node, static_cast<double>(first.integer));
  } else if (node.is(Node::Convert)) {
    setInteger(node, Side::Host, saturate(node.type, first.decimal));
  } else if (node.is(Node::Format) &&
             llvm::all_of(node.operands, [](const Node *piece) {
               return piece->type->is(DataType::String);
             })) {
    for (const Node *piece : std::exchange(node.operands, {}))
      node.string += piece->string;
    node.kind = Node::Constant;
  }
}
