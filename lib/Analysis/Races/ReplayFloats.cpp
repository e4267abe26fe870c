//===- ReplayFloats.cpp - The floats of a replay --------------------------===//
//
// A product may be fused with a sum, and a function may be off in its last
// bits. Such a result is marked as rounded. It can still tell two stores apart,
// but only an exact float decides a branch or an index.
//
//===----------------------------------------------------------------------===//

#include "Replay.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "llvm/ADT/TypeSwitch.h"

#include <cmath>

using namespace mlir;
using namespace mlir::kernel;

namespace {
/// The operands of one lane. A double holds any of 32 bits, and the product of
/// two floats.
struct Numbers {
  double first, second, third;
};

struct Formula {
  double (*compute)(Numbers) = nullptr;
  bool isExact = true;
};
} // namespace

static double toNumber(uint64_t bits) {
  return llvm::bit_cast<float>(static_cast<uint32_t>(bits));
}

/// What the result of an op is before it is rounded.
static Formula getFormula(Operation *op) {
#define EXACTLY(result)                                                        \
  [](auto) { return Formula{[](Numbers of) { return result; }}; }
#define NEARLY(result)                                                         \
  [](auto) { return Formula{[](Numbers of) { return result; }, false}; }
  return TypeSwitch<Operation *, Formula>(op)
      .Case<arith::AddFOp>(EXACTLY(of.first + of.second))
      .Case<arith::SubFOp>(EXACTLY(of.first - of.second))
      .Case<arith::MulFOp>(EXACTLY(of.first * of.second))
      .Case<arith::DivFOp>(EXACTLY(of.first / of.second))
      .Case<arith::NegFOp>(EXACTLY(-of.first))
      .Case<arith::MinimumFOp, arith::MinNumFOp>(
          EXACTLY(std::min(of.first, of.second)))
      .Case<arith::MaximumFOp, arith::MaxNumFOp>(
          EXACTLY(std::max(of.first, of.second)))
      .Case<arith::SIToFPOp, arith::UIToFPOp>(EXACTLY(of.first))
      .Case<math::AbsFOp>(EXACTLY(std::abs(of.first)))
      .Case<math::FloorOp>(EXACTLY(std::floor(of.first)))
      .Case<math::CeilOp>(EXACTLY(std::ceil(of.first)))
      .Case<math::TruncOp>(EXACTLY(std::trunc(of.first)))
      .Case<math::FmaOp>(EXACTLY(of.first * of.second + of.third))
      .Case<math::SqrtOp>(NEARLY(std::sqrt(of.first)))
      .Case<math::RsqrtOp>(NEARLY(1 / std::sqrt(of.first)))
      .Case<math::ExpOp>(NEARLY(std::exp(of.first)))
      .Case<math::LogOp>(NEARLY(std::log(of.first)))
      .Case<math::SinOp>(NEARLY(std::sin(of.first)))
      .Case<math::CosOp>(NEARLY(std::cos(of.first)))
      .Case<math::TanhOp>(NEARLY(std::tanh(of.first)))
      .Default(Formula());
#undef EXACTLY
#undef NEARLY
}

static double read(Operation *op, uint64_t bits) {
  if (isa<arith::SIToFPOp>(op))
    return static_cast<int32_t>(bits);
  return isa<arith::UIToFPOp>(op) ? bits : toNumber(bits);
}

/// The result of an op that turns floats, none of them a NaN, into an integer.
static uint64_t decide(Operation *op, Numbers of) {
  if (auto test = dyn_cast<arith::CmpFOp>(op))
    return arith::applyCmpPredicate(test.getPredicate(), APFloat(of.first),
                                    APFloat(of.second));
  bool isSigned = isa<FPToSIOp>(op);
  return wrap(static_cast<int64_t>(
                  std::clamp<double>(of.first, isSigned ? INT32_MIN : 0,
                                     isSigned ? INT32_MAX : UINT32_MAX)),
              32);
}

/// Leaves the result unknown, unless all is of 32 bits.
void Replay::runFloats(Operation *op, const Mask &mask) {
  Type type = op->getResult(0).getType();
  Formula formula = getFormula(op);
  bool decides = isa<arith::CmpFOp, FPToSIOp, FPToUIOp>(op);
  if ((!formula.compute && !decides) ||
      op->getOperand(0).getType().getIntOrFloatBitWidth() != 32 ||
      !(type.isF32() || type.isInteger(32) || type.isInteger(1)))
    return;
  ValueRange operands = op->getOperands();
  const Column &first = values[operands.front()],
               &second = values[operands[operands.size() > 1]],
               &third = values[operands.back()];
  Column &result = define(op->getResult(0), getOperandMarks(op) & ~Overflowed);
  stepsLeft -= 2 * mask.lanes.size();
  for (uint32_t lane : mask.lanes) {
    Numbers of = {read(op, first.bits[lane]), toNumber(second.bits[lane]),
                  toNumber(third.bits[lane])};
    if (std::isnan(of.first) ||
        (operands.size() > 1 && std::isnan(of.second)) ||
        (decides && result.marks & Rounded))
      result.marks |= Unknown;
    if (result.marks & Unknown)
      return;
    if (decides) {
      result.bits[lane] = decide(op, of);
      continue;
    }
    double number = formula.compute(of);
    auto rounded = static_cast<float>(number);
    result.bits[lane] = llvm::bit_cast<uint32_t>(rounded);
    if (!formula.isExact || rounded != number)
      result.marks |= Rounded;
  }
}

/// Whether two stores might write the same bits on the interpreter.
bool Replay::mayBeEqual(Type type, uint64_t lhs, uint64_t rhs, Marks marks) {
  constexpr double tolerance = 1e-3;
  if (lhs == rhs || marks & Unknown)
    return true;
  if (!type.isF32())
    return false;
  double first = toNumber(lhs), second = toNumber(rhs);
  double slack = marks & Rounded ? tolerance * (1 + std::abs(first)) : 0;
  return !(std::abs(first - second) > slack);
}
