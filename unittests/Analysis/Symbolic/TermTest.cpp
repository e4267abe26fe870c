//===- TermTest.cpp - Hold terms against brute force ----------------------===//

#include "Support/Sampler.h"

#include <gtest/gtest.h>

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::test;
using enum Operator;

/// The value of `term` as it now stands, by the reference alone.
static APInt compute(TermRef term, const Sampler &sampler, size_t row) {
  if (term->isConstant())
    return {term->getWidth(), term->value};
  for (const Sample *symbol : {&sampler.common, &sampler.own})
    if (term == symbol->term)
      return {term->getWidth(), symbol->values[row]};
  SmallVector<APInt, 3> operands;
  for (TermRef operand : term->operands)
    operands.push_back(compute(operand, sampler, row));
  return applyReference(term->which, operands, term->getWidth());
}

static bool hasItsValues(const Sample &sample, const Sampler &sampler) {
  return llvm::all_of(sampler.getRows(), [&](size_t row) {
    return compute(sample.term, sampler, row) == sample.values[row];
  });
}

static void checkSeeds(unsigned count,
                       function_ref<bool(Terms &, Sampler &)> property) {
  for (unsigned seed : llvm::seq(count)) {
    Terms terms;
    Sampler sampler(terms, seed);
    ASSERT_TRUE(property(terms, sampler)) << "seed " << seed;
  }
}

TEST(Terms, HoldEveryValueInTheirRange) {
  checkSeeds(4000, [](Terms &, Sampler &sampler) {
    Sample sample = sampler.createNumber(3);
    return llvm::all_of(sample.values, [&](uint64_t value) {
      return sample.term->range.contains(APInt(sampler.width, value));
    });
  });
}

TEST(Terms, KeepTheirValueWhenSimplified) {
  checkSeeds(4000, [](Terms &, Sampler &sampler) {
    return hasItsValues(sampler.createNumber(3), sampler);
  });
}

TEST(Terms, KeepTheirValueAsSums) {
  checkSeeds(2000, [](Terms &terms, Sampler &sampler) {
    Sample sample = sampler.createNumber(3);
    sample.term = terms.getTerm(terms.getSum(sample.term), sampler.width);
    return hasItsValues(sample, sampler);
  });
}

TEST(Terms, AreNegated) {
  checkSeeds(2000, [](Terms &terms, Sampler &sampler) {
    Sample test = sampler.createTest(2);
    test.term = terms.negate(test.term);
    for (uint64_t &value : test.values)
      value = !value;
    return hasItsValues(test, sampler);
  });
}

TEST(Terms, KeepTheirValueWhenASymbolIsFixed) {
  checkSeeds(500, [](Terms &terms, Sampler &sampler) {
    Sample sample = sampler.createNumber(3);
    return llvm::all_of(sampler.getRows(), [&](size_t row) {
      TermRef fixed = terms.getConstant(sampler.own.values[row], sampler.width);
      Terms::Memo memo;
      TermRef term = terms.substitute(
          sample.term,
          [&](TermRef old) { return old == sampler.own.term ? fixed : old; },
          memo);
      return term->variance != Variance::Invocation &&
             compute(term, sampler, row) == sample.values[row];
    });
  });
}

namespace {
struct TwoSymbols : testing::Test {
  Terms terms;
  TermRef x = terms.createSymbol(63, 32, Variance::Invocation);
  TermRef y = terms.createSymbol(63, 32, Variance::Invocation);
};
} // namespace

TEST_F(TwoSymbols, TermsThatAreBuiltAlikeAreOne) {
  EXPECT_EQ(terms.getConstant(-1, 8), terms.getConstant(255, 8));
  EXPECT_EQ(terms.apply(Sub, x, y), terms.apply(Sub, x, y));
  EXPECT_EQ(terms.apply(Add, x, y), terms.apply(Add, y, x));
  EXPECT_EQ(terms.getOpaque(1, {x}, 32), terms.getOpaque(1, {x}, 32));
}

TEST_F(TwoSymbols, TermsThatDifferInAnyPartAreTwo) {
  EXPECT_NE(x, y);
  EXPECT_NE(terms.getConstant(1, 32), terms.getConstant(1, 64));
  EXPECT_NE(terms.apply(Sub, x, y), terms.apply(Sub, y, x));
  EXPECT_NE(terms.apply(Sub, x, y), terms.apply(Add, x, y));
  EXPECT_NE(terms.getOpaque(1, {x}, 32), terms.getOpaque(2, {x}, 32));
  EXPECT_NE(terms.getOpaque(1, {x}, 32), terms.getOpaque(1, {y}, 32));
}

TEST_F(TwoSymbols, ShiftsAndMasksBecomeWhatTheSolverKnows) {
  EXPECT_EQ(terms.apply(Shl, x, 2), terms.apply(Mul, x, 4));
  EXPECT_EQ(terms.apply(ShrS, x, 2), terms.apply(DivU, x, 4));
  EXPECT_EQ(terms.apply(And, x, 7), terms.apply(RemU, x, 8));
}

TEST_F(TwoSymbols, RangesDecideTests) {
  EXPECT_TRUE(terms.apply(LessU, terms.apply(Add, x, y), 127)->is(1));
  EXPECT_FALSE(terms.apply(LessU, terms.apply(Add, x, y), 126)->isConstant());
}

TEST_F(TwoSymbols, SumsCancel) {
  Sum sum = terms.getSum(terms.apply(Sub, terms.apply(Add, x, y), x));
  EXPECT_EQ(terms.getTerm(sum, 32), y);
}
