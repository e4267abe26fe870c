//===- Operator.cpp - Integer arithmetic, as analyses see it --------------===//

#include "kernel/Dialect/Kernel/IR/Operator.h"
#include "kernel/Dialect/Kernel/IR/KernelOps.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::kernel;
using enum Operator;

static Application getComparison(arith::CmpIOp op) {
  using Predicate = arith::CmpIPredicate;
  Value lhs = op.getLhs(), rhs = op.getRhs();
  switch (op.getPredicate()) {
  case Predicate::eq:
    return {Equal, {lhs, rhs}};
  case Predicate::ne:
    return {Unequal, {lhs, rhs}};
  case Predicate::slt:
    return {LessS, {lhs, rhs}};
  case Predicate::sle:
    return {AtMostS, {lhs, rhs}};
  case Predicate::sgt:
    return {LessS, {rhs, lhs}};
  case Predicate::sge:
    return {AtMostS, {rhs, lhs}};
  case Predicate::ult:
    return {LessU, {lhs, rhs}};
  case Predicate::ule:
    return {AtMostU, {lhs, rhs}};
  case Predicate::ugt:
    return {LessU, {rhs, lhs}};
  case Predicate::uge:
    return {AtMostU, {rhs, lhs}};
  }
  llvm_unreachable("every predicate is handled");
}

std::optional<Application> kernel::getApplication(Operation *op) {
  if (auto comparison = dyn_cast<arith::CmpIOp>(op))
    return getComparison(comparison);
  auto is = [](Operator which) { return [=](auto) { return which; }; };
  auto which = TypeSwitch<Operation *, std::optional<Operator>>(op)
                   .Case<arith::AddIOp>(is(Add))
                   .Case<arith::SubIOp>(is(Sub))
                   .Case<arith::MulIOp>(is(Mul))
                   .Case<arith::DivUIOp, DivUIOp>(is(DivU))
                   .Case<arith::DivSIOp, DivSIOp>(is(DivS))
                   .Case<arith::RemUIOp, RemUIOp>(is(RemU))
                   .Case<arith::RemSIOp, RemSIOp>(is(RemS))
                   .Case<arith::AndIOp>(is(And))
                   .Case<arith::OrIOp>(is(Or))
                   .Case<arith::XOrIOp>(is(Xor))
                   .Case<arith::ShLIOp, ShLIOp>(is(Shl))
                   .Case<arith::ShRUIOp, ShRUIOp>(is(ShrU))
                   .Case<arith::ShRSIOp, ShRSIOp>(is(ShrS))
                   .Case<arith::MinUIOp>(is(MinU))
                   .Case<arith::MinSIOp>(is(MinS))
                   .Case<arith::MaxUIOp>(is(MaxU))
                   .Case<arith::MaxSIOp>(is(MaxS))
                   .Case<arith::SelectOp>(is(Select))
                   .Case<arith::ExtUIOp, arith::BitcastOp>(is(ExtendU))
                   .Case<arith::ExtSIOp>(is(ExtendS))
                   .Case<arith::TruncIOp>(is(Truncate))
                   .Default(std::optional<Operator>());
  if (!which)
    return std::nullopt;
  return Application{*which, op->getOperands()};
}

std::optional<uint64_t> kernel::getConstantBits(Operation *op) {
  auto constant = dyn_cast<arith::ConstantOp>(op);
  if (!constant)
    return std::nullopt;
  if (auto integer = dyn_cast<IntegerAttr>(constant.getValue()))
    return integer.getValue().getZExtValue();
  if (auto number = dyn_cast<FloatAttr>(constant.getValue()))
    return number.getValue().bitcastToAPInt().getZExtValue();
  return std::nullopt;
}

uint64_t kernel::evaluate(Operator which, unsigned operandWidth, uint64_t first,
                          uint64_t second, uint64_t third) {
  int64_t lhs = llvm::SignExtend64(first, operandWidth);
  int64_t rhs = llvm::SignExtend64(second, operandWidth);
  switch (which) {
  case Add:
    return first + second;
  case Sub:
    return first - second;
  case Mul:
    return first * second;
  case DivU:
    return second == 0 ? 0 : first / second;
  case DivS:
    return rhs == 0 ? 0 : rhs == -1 ? -first : lhs / rhs;
  case RemU:
    return second == 0 ? 0 : first % second;
  case RemS:
    return rhs == 0 || rhs == -1 ? 0 : lhs % rhs;
  case And:
    return first & second;
  case Or:
    return first | second;
  case Xor:
    return first ^ second;
  case Shl:
    return second < operandWidth ? first << second : 0;
  case ShrU:
    return second < operandWidth ? first >> second : 0;
  case ShrS:
    return lhs >> std::min<uint64_t>(second, 63);
  case MinU:
    return std::min(first, second);
  case MinS:
    return std::min(lhs, rhs);
  case MaxU:
    return std::max(first, second);
  case MaxS:
    return std::max(lhs, rhs);
  case Equal:
    return first == second;
  case Unequal:
    return first != second;
  case LessU:
    return first < second;
  case LessS:
    return lhs < rhs;
  case AtMostU:
    return first <= second;
  case AtMostS:
    return lhs <= rhs;
  case Select:
    return first ? second : third;
  case ExtendS:
    return lhs;
  case ExtendU:
  case Truncate:
    return first;
  }
  llvm_unreachable("every operator is handled");
}
