//===- SearchTest.cpp - Hold the search against brute force ---------------===//
//
// The constraints are over four variables with a few values each.
//
//===----------------------------------------------------------------------===//

#include "Search.h"

#include <gtest/gtest.h>
#include <random>

using namespace mlir;
using namespace mlir::kernel;

namespace {
/// A polynomial, with its value at each point of a puzzle.
struct Expression {
  Linear linear;
  std::vector<int64_t> values;
};

/// A formula, with whether it holds at each point.
struct Statement {
  const Formula *formula;
  llvm::BitVector holds;
};

class Puzzle {
public:
  /// A polynomial has terms of up to `degree`.
  Puzzle(unsigned seed, unsigned degree);

  void require(unsigned depth);
  Expression createPolynomial();
  bool isSolution(const Point &point) const;

  Problem problem;
  /// The points at which all that is required holds.
  llvm::BitVector solutions;
  SmallVector<Expression> variables;

private:
  int64_t pick(int64_t least, int64_t most) {
    return least + static_cast<int64_t>(random() % (most - least + 1));
  }
  Statement createStatement(unsigned depth);

  std::mt19937 random;
  unsigned degree;
};

/// Counts how much is decided, of what has a solution and of what has none.
struct Score {
  void add(const Puzzle &puzzle, int64_t steps);
  unsigned getPercent(bool hasSolution) const {
    return 100 * decided[hasSolution] / all[hasSolution];
  }

  unsigned all[2] = {}, decided[2] = {};
};
} // namespace

Puzzle::Puzzle(unsigned seed, unsigned degree) : random(seed), degree(degree) {
  std::array<int64_t, 4> counts;
  for (int64_t &count : counts)
    count = pick(2, 5);
  solutions.resize(llvm::product_of(counts), true);
  int64_t stride = 1;
  for (int64_t count : counts) {
    int64_t least = pick(-3, 2);
    Expression &variable = variables.emplace_back(
        problem.addVariable({Integer(least), Integer(least + count - 1)}));
    for (int64_t point : llvm::seq<int64_t>(solutions.size()))
      variable.values.push_back(least + point / stride % count);
    stride *= count;
  }
}

Expression Puzzle::createPolynomial() {
  auto createConstant = [&](int64_t value) {
    return Expression{value, std::vector<int64_t>(solutions.size(), value)};
  };
  Expression sum = createConstant(pick(-6, 6));
  for (int64_t left = pick(1, 4); left != 0; --left) {
    Expression product = createConstant(pick(-4, 4));
    for (int64_t factors = pick(1, degree); factors != 0; --factors) {
      const Expression &factor = variables[pick(0, 3)];
      product.linear = problem.multiply(product.linear, factor.linear);
      for (auto [value, own] : llvm::zip_equal(product.values, factor.values))
        value *= own;
    }
    sum.linear = sum.linear + product.linear;
    for (auto [value, own] : llvm::zip_equal(sum.values, product.values))
      value += own;
  }
  return sum;
}

Statement Puzzle::createStatement(unsigned depth) {
  if (depth != 0 && pick(0, 2) != 0) {
    Statement lhs = createStatement(depth - 1),
              rhs = createStatement(depth - 1);
    if (pick(0, 2) != 0)
      return {problem.any({lhs.formula, rhs.formula}), lhs.holds |= rhs.holds};
    return {problem.all({lhs.formula, rhs.formula}), lhs.holds &= rhs.holds};
  }
  bool isEquality = pick(0, 2) == 0;
  Expression value = createPolynomial();
  Statement statement{isEquality ? problem.same(0, value.linear)
                                 : problem.atMost(0, value.linear)};
  for (int64_t own : value.values)
    statement.holds.push_back(isEquality ? own == 0 : own >= 0);
  return statement;
}

void Puzzle::require(unsigned depth) {
  Statement statement = createStatement(depth);
  problem.require(statement.formula, static_cast<Urgency>(pick(0, 2)));
  solutions &= statement.holds;
  if (pick(0, 1) != 0)
    problem.propagate();
}

bool Puzzle::isSolution(const Point &point) const {
  return llvm::any_of(solutions.set_bits(), [&](unsigned solution) {
    return llvm::all_of(variables, [&](const Expression &variable) {
      return variable.linear.evaluate(point) == variable.values[solution];
    });
  });
}

void Score::add(const Puzzle &puzzle, int64_t steps) {
  Budget forProof(steps), forSolution(steps);
  bool isRefuted = isUnsatisfiable(puzzle.problem, forProof);
  std::optional<Point> point = findSolution(puzzle.problem, forSolution);
  bool hasSolution = puzzle.solutions.any();
  ASSERT_FALSE(isRefuted && hasSolution);
  ASSERT_TRUE(!point || puzzle.isSolution(*point));
  ++all[hasSolution];
  decided[hasSolution] += isRefuted || point;
}

static Score play(unsigned degree, unsigned seeds,
                  function_ref<int64_t(unsigned)> getSteps) {
  Score score;
  for (unsigned seed = 0; seed < seeds && !testing::Test::HasFailure();
       ++seed) {
    SCOPED_TRACE(seed);
    Puzzle puzzle(seed, degree);
    for (unsigned count = 0; count <= seed % 7; ++count)
      puzzle.require(seed % 3);
    score.add(puzzle, getSteps(seed));
  }
  return score;
}

TEST(Search, DecidesMostThatIsLinearAndNoneWrongly) {
  Score score = play(/*degree=*/1, 4000, [](unsigned) { return 1'000'000; });
  EXPECT_GE(score.getPercent(false), 99U);
  EXPECT_GE(score.getPercent(true), 99U);
}

TEST(Search, DecidesMostPolynomialsAndNoneWrongly) {
  Score score = play(/*degree=*/3, 2000, [](unsigned) { return 500'000; });
  EXPECT_GE(score.getPercent(false), 85U);
  EXPECT_GE(score.getPercent(true), 85U);
}

TEST(Search, RunningOutOfBudgetRefutesNothing) {
  Score score =
      play(/*degree=*/2, 2000, [](unsigned seed) { return 4 * seed; });
  EXPECT_LT(score.getPercent(true), 90U);
}

TEST(Problem, BoundsHoldEverySolution) {
  unsigned narrower = 0;
  for (unsigned seed : llvm::seq(3000U)) {
    Puzzle puzzle(seed, /*degree=*/2);
    Expression value = puzzle.createPolynomial();
    puzzle.require(0);
    puzzle.require(0);
    Interval plain = puzzle.problem.getBounds(value.linear);
    Interval found = puzzle.problem.findBounds(value.linear);
    narrower += found.most < plain.most;
    Interval both = plain.intersect(found);
    for (unsigned solution : puzzle.solutions.set_bits())
      ASSERT_TRUE(both.least <= value.values[solution] &&
                  value.values[solution] <= both.most)
          << "seed " << seed;
  }
  EXPECT_GT(narrower, 50U);
}

TEST(Problem, NarrowsBoundsToIntegers) {
  Problem problem;
  Linear x = problem.addVariable({Integer(0), Integer(9)});
  problem.require(problem.atMost(x * Integer(2), 7));
  EXPECT_EQ(int64_t(problem.getBounds(x).most), 3);
}
