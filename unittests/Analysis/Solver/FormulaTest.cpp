//===- FormulaTest.cpp - Hold linear reasoning against brute force --------===//
//
// The constraints are over three variables with a few values each.
//
//===----------------------------------------------------------------------===//

#include "Elimination.h"

#include <deque>
#include <gtest/gtest.h>
#include <random>

using namespace mlir;
using namespace mlir::kernel;

namespace {
using Point = std::array<int64_t, 3>;

class Puzzle {
public:
  explicit Puzzle(unsigned seed);

  /// What must hold, as a system. Only for constraints of depth 0.
  System getSystem() const;
  void require(unsigned depth);

  SmallVector<Interval> bounds;
  SmallVector<const Formula *> required;
  /// The points within the bounds at which all that is required holds.
  std::vector<Point> solutions;

private:
  int64_t pick(int64_t least, int64_t most) {
    return least + static_cast<int64_t>(random() % (most - least + 1));
  }
  const Formula *createFormula(unsigned depth);

  std::mt19937 random;
  std::deque<Formula> storage;
};

/// Counts how much of what has no solution is refuted.
struct Score {
  /// Gives false for a refutation that is wrong.
  bool add(const Puzzle &puzzle, bool isRefuted) {
    impossible += puzzle.solutions.empty();
    refuted += isRefuted;
    return !isRefuted || puzzle.solutions.empty();
  }
  unsigned getPercent() const { return 100 * refuted / impossible; }

  unsigned impossible = 0, refuted = 0;
};
} // namespace

static bool holds(const Formula *formula, const Point &point) {
  auto partHolds = [&](const Formula *part) { return holds(part, point); };
  if (formula->kind == Formula::Kind::All)
    return llvm::all_of(formula->parts, partHolds);
  if (formula->kind == Formula::Kind::Any)
    return llvm::any_of(formula->parts, partHolds);
  auto sum = static_cast<int64_t>(formula->value.constant);
  for (size_t variable = 0; variable < point.size(); ++variable)
    sum += int64_t(formula->value.factors[variable]) * point[variable];
  return formula->kind == Formula::Kind::Zero ? sum == 0 : sum >= 0;
}

Puzzle::Puzzle(unsigned seed) : random(seed) {
  Point least, most;
  for (auto [low, high] : llvm::zip_equal(least, most)) {
    low = pick(-5, 1);
    high = low + pick(0, 7);
    bounds.push_back({Integer(low), Integer(high)});
  }
  for (int64_t x : llvm::seq_inclusive(least[0], most[0]))
    for (int64_t y : llvm::seq_inclusive(least[1], most[1]))
      for (int64_t z : llvm::seq_inclusive(least[2], most[2]))
        solutions.push_back({x, y, z});
}

const Formula *Puzzle::createFormula(unsigned depth) {
  Formula &formula = storage.emplace_back();
  if (depth != 0 && pick(0, 2) != 0) {
    formula.kind = pick(0, 2) ? Formula::Kind::Any : Formula::Kind::All;
    formula.parts = {createFormula(depth - 1), createFormula(depth - 1)};
    return &formula;
  }
  formula.kind = pick(0, 3) ? Formula::Kind::NotNegative : Formula::Kind::Zero;
  formula.value = pick(-9, 9);
  while (formula.value.factors.size() < bounds.size())
    formula.value.factors.emplace_back(pick(-5, 5));
  return &formula;
}

void Puzzle::require(unsigned depth) {
  const Formula *formula = required.emplace_back(createFormula(depth));
  llvm::erase_if(solutions,
                 [&](const Point &point) { return !holds(formula, point); });
}

System Puzzle::getSystem() const {
  System system{bounds};
  for (const Formula *formula : required)
    (formula->kind == Formula::Kind::Zero ? system.equalities
                                          : system.inequalities)
        .push_back(formula->value);
  return system;
}

TEST(Elimination, RefutesMostThatCannotHoldAndNothingElse) {
  Score score;
  for (unsigned seed : llvm::seq(4000U)) {
    Puzzle puzzle(seed);
    for (unsigned count = 0; count <= seed % 4; ++count)
      puzzle.require(0);
    Budget budget(1'000'000);
    ASSERT_TRUE(score.add(puzzle, puzzle.getSystem().isInfeasible(budget)))
        << "seed " << seed;
  }
  EXPECT_GE(score.getPercent(), 98U);
}

TEST(Elimination, TighterBoundsHoldEverySolution) {
  for (unsigned seed : llvm::seq(2000U)) {
    Puzzle puzzle(seed);
    puzzle.require(0);
    puzzle.require(0);
    System system = puzzle.getSystem();
    ASSERT_TRUE(system.tightenBounds() || puzzle.solutions.empty())
        << "seed " << seed;
    for (const Point &point : puzzle.solutions)
      for (auto [value, interval] : llvm::zip_equal(point, system.bounds))
        ASSERT_TRUE(interval.least <= value && value <= interval.most)
            << "seed " << seed;
  }
}

TEST(Elimination, TightensBoundsToIntegers) {
  // 7 - 2x is not negative.
  System system{{{Integer(0), Integer(9)}}};
  system.inequalities = {Linear(7) - Linear::ofVariable(0) * Integer(2)};
  ASSERT_TRUE(system.tightenBounds());
  EXPECT_EQ(int64_t(system.bounds[0].most), 3);
}

TEST(Formulas, MostThatCannotHoldAreRefutedAndNothingElse) {
  Score score;
  for (unsigned seed : llvm::seq(4000U)) {
    Puzzle puzzle(seed);
    for (unsigned count = 0; count <= seed % 5; ++count)
      puzzle.require(2);
    Budget budget(1'000'000);
    ASSERT_TRUE(score.add(
        puzzle, isUnsatisfiable(puzzle.bounds, puzzle.required, budget)))
        << "seed " << seed;
  }
  EXPECT_GE(score.getPercent(), 98U);
}

TEST(Formulas, RunningOutOfBudgetRefutesNothing) {
  for (unsigned seed : llvm::seq(1000U)) {
    Puzzle puzzle(seed);
    puzzle.require(2);
    puzzle.require(2);
    Budget budget(16 * seed);
    ASSERT_TRUE(!isUnsatisfiable(puzzle.bounds, puzzle.required, budget) ||
                puzzle.solutions.empty())
        << "seed " << seed;
  }
}
