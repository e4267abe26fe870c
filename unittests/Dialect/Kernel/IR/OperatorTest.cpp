//===- OperatorTest.cpp - Hold each operator against its reference --------===//

#include "Support/Reference.h"

#include <gtest/gtest.h>

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::test;
using enum Operator;

constexpr unsigned widths[] = {1, 2, 3, 4, 8, 16, 32, 64};

static testing::AssertionResult agree(Operator which, ArrayRef<APInt> operands,
                                      unsigned width) {
  uint64_t bits[3] = {};
  llvm::transform(operands, bits, std::mem_fn(&APInt::getZExtValue));
  unsigned operandWidth = operands.front().getBitWidth();
  uint64_t result =
      wrap(evaluate(which, operandWidth, bits[0], bits[1], bits[2]), width);
  if (applyReference(which, operands, width) == result)
    return testing::AssertionSuccess();
  return testing::AssertionFailure()
         << "operator " << int(which) << " on " << testing::PrintToString(bits)
         << " of " << operandWidth << " bits gives " << result;
}

TEST(Operators, OfTwoOperandsAgreeWithTheReference) {
  for (Operator which : getOperators(Add, AtMostS))
    for (unsigned width : widths)
      for (const APInt &lhs : getEdgeValues(width))
        for (const APInt &rhs : getEdgeValues(width))
          ASSERT_TRUE(
              agree(which, {lhs, rhs}, isComparison(which) ? 1 : width));
}

TEST(Operators, SelectAgreesWithTheReference) {
  for (unsigned width : widths)
    for (const APInt &test : getEdgeValues(1))
      for (const APInt &value : getEdgeValues(width))
        ASSERT_TRUE(agree(Select, {test, value, ~value}, width));
}

TEST(Operators, ConversionsAgreeWithTheReference) {
  for (unsigned from : widths)
    for (unsigned to : widths)
      for (Operator which : getOperators(ExtendU, Truncate)) {
        if (which == Truncate ? to > from : to < from)
          continue;
        for (const APInt &value : getEdgeValues(from))
          ASSERT_TRUE(agree(which, {value}, to));
      }
}

TEST(Operators, AreTotal) {
  auto compute = [](Operator which, uint32_t lhs, uint32_t rhs) {
    return static_cast<int32_t>(evaluate(which, 32, lhs, rhs));
  };
  for (Operator which : {DivU, DivS, RemU, RemS})
    EXPECT_EQ(compute(which, 7, 0), 0);
  EXPECT_EQ(compute(DivS, INT32_MIN, -1), INT32_MIN);
  EXPECT_EQ(compute(RemS, INT32_MIN, -1), 0);
  EXPECT_EQ(compute(Shl, 1, 32), 0);
  EXPECT_EQ(compute(ShrU, -1, 32), 0);
  EXPECT_EQ(compute(ShrS, -8, 1000), -1);
}
