//===- SolverTest.cpp - Hold terms and the solver against brute force -----===//
//
// At four bits every value of every symbol can be tried, and nearly every sum
// wraps.
//
//===----------------------------------------------------------------------===//

#include "kernel/Analysis/Solver/Solver.h"

#include <gtest/gtest.h>
#include <random>

using namespace mlir::kernel;
using enum Operator;

namespace {
constexpr unsigned width = 4;
constexpr uint64_t valueCount = 1 << width;

/// A term, and what it was meant to be for each value of the two symbols.
struct Sample {
  uint64_t get(uint64_t common, uint64_t own) const {
    return values[common * valueCount + own];
  }

  TermRef term;
  std::array<uint64_t, valueCount * valueCount> values;
};

class Sampler {
public:
  explicit Sampler(unsigned seed)
      : random(seed), common(createSymbol(Variance::Workgroup)),
        own(createSymbol(Variance::Invocation)) {}

  Sample createNumber(unsigned depth);
  Sample createTest(unsigned depth);
  llvm::SmallVector<uint64_t> getValues(TermRef symbol) const;

  std::mt19937 random;
  Terms terms;
  TermRef common, own;

private:
  unsigned pick(unsigned count) { return random() % count; }
  Operator pick(Operator first, Operator last) {
    auto least = llvm::to_underlying(first);
    return Operator(least + pick(llvm::to_underlying(last) - least + 1));
  }
  TermRef createSymbol(Variance variance);
  Sample createLeaf();
  Sample apply(Operator which, llvm::ArrayRef<Sample> operands, unsigned bits);
};
} // namespace

/// Its range has at least two values, and may wrap.
TermRef Sampler::createSymbol(Variance variance) {
  llvm::APInt lower(width, pick(valueCount));
  llvm::APInt upper = pick(2) ? lower : lower + 2 + pick(valueCount - 2);
  return terms.createSymbol(llvm::ConstantRange::getNonEmpty(lower, upper),
                            variance);
}

llvm::SmallVector<uint64_t> Sampler::getValues(TermRef symbol) const {
  return llvm::filter_to_vector(llvm::seq(valueCount), [&](uint64_t value) {
    return symbol->range.contains(llvm::APInt(width, value));
  });
}

Sample Sampler::createLeaf() {
  std::array leaves = {common, own, terms.getConstant(pick(valueCount), width)};
  Sample leaf{leaves[pick(leaves.size())]};
  for (auto [row, value] : llvm::enumerate(leaf.values))
    value = leaf.term == common ? row / valueCount
            : leaf.term == own  ? row % valueCount
                                : leaf.term->value;
  return leaf;
}

Sample Sampler::apply(Operator which, llvm::ArrayRef<Sample> operands,
                      unsigned bits) {
  Sample result{terms.get(
      which, llvm::map_to_vector(operands, std::mem_fn(&Sample::term)), bits)};
  for (auto [row, value] : llvm::enumerate(result.values))
    value = wrap(evaluate(which, operands.front().term->getWidth(),
                          operands.front().values[row],
                          operands[operands.size() / 2].values[row],
                          operands.back().values[row]),
                 bits);
  return result;
}

Sample Sampler::createNumber(unsigned depth) {
  if (depth-- == 0 || pick(5) == 0)
    return createLeaf();
  switch (pick(10)) {
  case 0:
    return apply(Select,
                 {createTest(depth), createNumber(depth), createNumber(depth)},
                 width);
  case 1:
    return apply(pick(ExtendU, ExtendS), {createTest(depth)}, width);
  case 2:
    return apply(pick(ExtendU, ExtendS),
                 {apply(Truncate, {createNumber(depth)}, width / 2)}, width);
  default:
    // The solver knows most of the first few.
    return apply(pick(Add, pick(2) ? RemS : MaxS),
                 {createNumber(depth), createNumber(pick(depth + 1))}, width);
  }
}

Sample Sampler::createTest(unsigned depth) {
  if (depth != 0 && pick(4) == 0)
    return apply(pick(Add, MaxS),
                 {createTest(depth - 1), createTest(depth - 1)}, 1);
  Sample test = apply(pick(Equal, AtMostS),
                      {createNumber(depth), createNumber(depth)}, 1);
  if (pick(4) == 0) {
    test.term = terms.negate(test.term);
    for (uint64_t &value : test.values)
      value = !value;
  }
  return test;
}

TEST(Terms, KeepTheirValuesAndHoldThemInRange) {
  for (unsigned seed : llvm::seq(4000U)) {
    Sampler sampler(seed);
    Sample sample = sampler.createNumber(3);
    Terms &terms = sampler.terms;
    TermRef summed = terms.getTerm(terms.getSum(sample.term), width);
    for (uint64_t common : sampler.getValues(sampler.common))
      for (uint64_t own : sampler.getValues(sampler.own)) {
        Terms::Memo memo;
        auto replace = [&](TermRef symbol) {
          return terms.getConstant(symbol == sampler.own ? own : common, width);
        };
        uint64_t wanted = sample.get(common, own);
        ASSERT_TRUE(sample.term->range.contains(llvm::APInt(width, wanted)))
            << "seed " << seed;
        for (TermRef term : {sample.term, summed})
          ASSERT_TRUE(terms.substitute(term, replace, memo)->is(wanted))
              << "seed " << seed;
      }
  }
}

TEST(Solver, RefutesNothingThatCanHold) {
  unsigned impossible = 0, refuted = 0;
  for (unsigned seed : llvm::seq(12000U)) {
    Sampler sampler(seed);
    Sample indices[] = {sampler.createNumber(2), sampler.createNumber(2)};
    Sample guards[] = {sampler.createTest(2), sampler.createTest(1)};
    bool canHold = false;
    for (uint64_t common : sampler.getValues(sampler.common))
      for (uint64_t first : sampler.getValues(sampler.own))
        for (uint64_t second : sampler.getValues(sampler.own))
          canHold |=
              first != second && guards[0].get(common, first) &&
              guards[1].get(common, second) &&
              indices[0].get(common, first) == indices[1].get(common, second);
    Question question;
    question.tests = {{guards[0].term, 0}, {guards[1].term, 1}};
    question.equal = {{indices[0].term, indices[1].term}};
    question.unequal = {{{sampler.own, sampler.own}}};
    // Some run out of budget on the way.
    Budget budget(seed % 8 ? 1'000'000 : seed);
    bool isRefuted = refute(question, sampler.terms, budget);
    ASSERT_FALSE(canHold && isRefuted) << "seed " << seed;
    impossible += !canHold;
    refuted += isRefuted;
  }
  EXPECT_GT(refuted, impossible / 2);
}
