//===- Reference.cpp - The operators, written a second time ---------------===//

#include "Support/Reference.h"

using namespace mlir;
using namespace mlir::kernel;
using enum Operator;

APInt test::applyReference(Operator which, ArrayRef<APInt> operands,
                           unsigned width) {
  const APInt &lhs = operands.front(), &rhs = operands.back();
  switch (which) {
  case Add:
    return lhs + rhs;
  case Sub:
    return lhs - rhs;
  case Mul:
    return lhs * rhs;
  case DivU:
    return rhs.isZero() ? rhs : lhs.udiv(rhs);
  case DivS:
    return rhs.isZero() ? rhs : lhs.sdiv(rhs);
  case RemU:
    return rhs.isZero() ? rhs : lhs.urem(rhs);
  case RemS:
    return rhs.isZero() ? rhs : lhs.srem(rhs);
  case And:
    return lhs & rhs;
  case Or:
    return lhs | rhs;
  case Xor:
    return lhs ^ rhs;
  case Shl:
    return lhs.shl(rhs);
  case ShrU:
    return lhs.lshr(rhs);
  case ShrS:
    return lhs.ashr(rhs);
  case MinU:
    return llvm::APIntOps::umin(lhs, rhs);
  case MinS:
    return llvm::APIntOps::smin(lhs, rhs);
  case MaxU:
    return llvm::APIntOps::umax(lhs, rhs);
  case MaxS:
    return llvm::APIntOps::smax(lhs, rhs);
  case Equal:
    return {1, lhs.eq(rhs)};
  case Unequal:
    return {1, lhs.ne(rhs)};
  case LessU:
    return {1, lhs.ult(rhs)};
  case LessS:
    return {1, lhs.slt(rhs)};
  case AtMostU:
    return {1, lhs.ule(rhs)};
  case AtMostS:
    return {1, lhs.sle(rhs)};
  case Select:
    return lhs.isOne() ? operands[1] : rhs;
  case ExtendU:
    return lhs.zext(width);
  case ExtendS:
    return lhs.sext(width);
  case Truncate:
    return lhs.trunc(width);
  }
  llvm_unreachable("every operator is handled");
}

SmallVector<APInt> test::getEdgeValues(unsigned width) {
  if (width <= 4)
    return llvm::map_to_vector(llvm::seq(1U << width), [&](unsigned value) {
      return APInt(width, value);
    });
  SmallVector<APInt> values;
  for (const APInt &edge :
       {APInt::getZero(width), APInt(width, 5), APInt(width, width),
        APInt::getOneBitSet(width, width / 2), APInt::getSignedMinValue(width)})
    values.append({edge - 2, edge - 1, edge, edge + 1, edge + 2});
  return values;
}
