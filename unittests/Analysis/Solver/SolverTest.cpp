//===- SolverTest.cpp - Hold refutations against brute force --------------===//

#include "kernel/Analysis/Solver/Solver.h"
#include "Support/Sampler.h"

#include <gtest/gtest.h>

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::test;
using enum Operator;

namespace {
/// May two invocations of a workgroup, each under its guard, have one index?
struct Meeting {
  explicit Meeting(Sampler &sampler)
      : sampler(sampler),
        indices{sampler.createNumber(2), sampler.createNumber(2)},
        guards{sampler.createTest(2), sampler.createTest(1)} {}

  bool canHappen() const {
    for (size_t first : sampler.getRows())
      for (size_t second : sampler.getWorkgroup(first))
        if (first != second && guards[0].values[first] &&
            guards[1].values[second] &&
            indices[0].values[first] == indices[1].values[second])
          return true;
    return false;
  }

  Question ask() const {
    Question question;
    question.tests = {{guards[0].term, 0}, {guards[1].term, 1}};
    question.equal = {{indices[0].term, indices[1].term}};
    question.unequal = {{{sampler.own.term, sampler.own.term}}};
    return question;
  }

  Sampler &sampler;
  Sample indices[2], guards[2];
};
} // namespace

TEST(Solver, RefutesMuchThatCannotHoldAndNothingElse) {
  unsigned impossible = 0, refuted = 0;
  for (unsigned seed : llvm::seq(6000U)) {
    Terms terms;
    Sampler sampler(terms, seed);
    Meeting meeting(sampler);
    // Some run out of budget on the way.
    Budget budget(seed % 8 ? 1'000'000 : seed);
    bool isRefuted = refute(meeting.ask(), terms, budget);
    if (meeting.canHappen()) {
      ASSERT_FALSE(isRefuted) << "seed " << seed;
    } else if (!meeting.guards[0].term->is(0) &&
               !meeting.guards[1].term->is(0)) {
      // A guard that folds to false is no credit to the solver.
      ++impossible;
      refuted += isRefuted;
    }
  }
  EXPECT_GT(refuted, impossible * 4 / 5);
}

/// Random questions seldom turn on one value of one operator, such as the least
/// remainder of a negative number.
TEST(Solver, AllowsEachValueOfEachOperator) {
  constexpr unsigned width = 4;
  Terms terms;
  TermRef x = terms.createSymbol(15, width, Variance::Invocation);
  auto equals = [&](TermRef term, const APInt &value) {
    return SidedTerm{terms.apply(Equal, term, value.getZExtValue()), 0};
  };
  for (Operator which : getOperators(Add, MaxS))
    for (const APInt &lhs : getEdgeValues(width))
      for (const APInt &rhs : getEdgeValues(width)) {
        Question question;
        question.tests = {equals(x, lhs),
                          equals(terms.apply(which, x, rhs.getZExtValue()),
                                 applyReference(which, {lhs, rhs}, width))};
        Budget budget(1'000'000);
        ASSERT_FALSE(refute(question, terms, budget))
            << "operator " << int(which) << " on " << lhs.getZExtValue()
            << " and " << rhs.getZExtValue();
      }
}

/// The same where both operands are unknown, and where the second is made of a
/// power of two, so that no constant picks the rule.
TEST(Solver, AllowsEachValueOfEachOperatorOnUnknowns) {
  constexpr unsigned width = 4;
  Terms terms;
  TermRef x = terms.createSymbol(15, width, Variance::Invocation);
  TermRef y = terms.createSymbol(15, width, Variance::Invocation);
  TermRef power = terms.apply(Shl, terms.getConstant(1, width), y);
  TermRef mask = terms.apply(Sub, power, 1);
  // Deeper than any other test, so it is translated last and narrows no bound
  // for them.
  auto pin = [&](TermRef symbol, uint64_t value) {
    TermRef same = symbol;
    for (unsigned round = 0; round < 4; ++round)
      same = terms.apply(Mul, same, uint64_t{15});
    return SidedTerm{terms.apply(Equal, same, value)};
  };
  for (Operator which : getOperators(Add, MaxS))
    for (TermRef rhs : {y, power, mask, terms.apply(Xor, mask, 15),
                        terms.apply(ShrU, power, 1)})
      for (uint64_t first : {0, 1, 6, 7, 8, 13, 15})
        for (uint64_t second : {0, 1, 2, 3, 4, 8, 15}) {
          Model model(Variance::Workgroup);
          model.set({x}, first);
          model.set({y}, second);
          TermRef result = terms.apply(which, x, rhs);
          Question question;
          question.tests = {
              {terms.apply(Equal, result, model.evaluate({result}))},
              pin(x, first),
              pin(y, second)};
          Budget budget(100'000);
          ASSERT_FALSE(refute(question, terms, budget))
              << "operator " << int(which) << " on " << first << " and "
              << model.evaluate({rhs});
        }
}

TEST(Solver, FindsModelsThatMeet) {
  unsigned possible = 0, met = 0;
  for (unsigned seed : llvm::seq(1500U)) {
    Terms terms;
    Sampler sampler(terms, seed);
    Meeting meeting(sampler);
    if (!meeting.canHappen())
      continue;
    ++possible;
    Budget budget(200'000);
    std::optional<Model> model = findModel(meeting.ask(), terms, budget);
    met += model && model->evaluate({meeting.guards[0].term, 0}) &&
           model->evaluate({meeting.guards[1].term, 1}) &&
           model->evaluate({meeting.indices[0].term, 0}) ==
               model->evaluate({meeting.indices[1].term, 1});
  }
  EXPECT_GT(met, possible * 3 / 4);
}

/// Whether `row * size + column` is proven to differ between invocations.
static bool isOneToOne(Operator columnToSize) {
  Terms terms;
  TermRef row = terms.createSymbol(1000, 32, Variance::Invocation);
  TermRef column = terms.createSymbol(1000, 32, Variance::Invocation);
  TermRef size = terms.createSymbol(1000, 32, Variance::Launch);
  TermRef index = terms.apply(Add, terms.apply(Mul, row, size), column);
  TermRef guard = terms.apply(columnToSize, column, size);
  Question question;
  question.tests = {{guard, 0}, {guard, 1}};
  question.equal = {{index, index}};
  question.unequal = {{{row, row}, {column, column}}};
  Budget budget(1'000'000);
  return refute(question, terms, budget);
}

TEST(Solver, KnowsThatRowsOfAnUnknownSizeAreApart) {
  EXPECT_TRUE(isOneToOne(LessU));
  EXPECT_FALSE(isOneToOne(AtMostU));
}

TEST(Solver, SharesOnlyWhatInvocationsAgreeOn) {
  Terms terms;
  TermRef group = terms.createSymbol(9, 32, Variance::Workgroup);
  Question question;
  question.unequal = {{{group, group}}};
  Budget budget(1'000'000);
  EXPECT_TRUE(refute(question, terms, budget));
  question.shared = Variance::Launch;
  EXPECT_FALSE(refute(question, terms, budget));
}
