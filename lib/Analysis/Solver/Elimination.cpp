//===- Elimination.cpp - Refute a system of linear constraints ------------===//
//
// The exact steps of Pugh's Omega test (1991): equalities go by Euclid's
// algorithm, and variables by Fourier and Motzkin's, rounding each inequality
// to the integers. MLIR's `findIntegerSample` would be complete, but its basis
// reduction takes no budget, and runs for seconds once a factor is 2^32.
//
// The idea is to remove one variable at a time until only constants are left.
// From x <= y and y + 1 <= x, removing y leaves x + 1 <= x, that is 1 <= 0.
// What remains after a step is the shadow of the solutions, and may have
// integer points that no solution casts. So a system can pass and have no
// solution, which costs a proof but never gives a wrong one.
//
// Each step keeps every integer solution, so a contradiction is a proof:
//
//  1. Numbers have as many digits as they need.
//  2. An equality is refuted only if its factors' divisor does not divide its
//     constant, and a change of variables can be undone.
//  3. A bound or an inequality is rounded only to the nearest integer within
//     it.
//  4. Inequalities past the limit are dropped, which can only add solutions.
//
//===----------------------------------------------------------------------===//

#include "Elimination.h"

using namespace mlir;
using namespace mlir::kernel;

constexpr size_t maxInequalities = 300;

/// Narrows the bounds by `value >= 0`, and gives false if that cannot hold.
///
/// The slack is the value with each variable at its best end. No variable can
/// move from that end by more than the slack pays for: in 7 - 2x >= 0 with x
/// from 0 to 9 the slack is 7 and a step costs 2, so x is at most 3. The best
/// ends stay, so one slack serves all variables.
static bool tighten(const Linear &value, MutableArrayRef<Interval> bounds,
                    bool &changed) {
  Integer slack = getBounds(value, bounds).most;
  if (slack < 0)
    return false;
  for (auto [factor, interval] : llvm::zip(value.factors, bounds)) {
    if (factor == 0)
      continue;
    Integer reach = slack / abs(factor);
    if (reach >= interval.most - interval.least)
      continue;
    if (factor > 0)
      interval.least = interval.most - reach;
    else
      interval.most = interval.least + reach;
    changed = true;
  }
  return true;
}

bool System::tightenBounds() {
  // Two constraints can narrow each other by one for ever.
  bool changed = true;
  for (unsigned round = 0; changed && round < 4; ++round) {
    changed = false;
    for (const Linear &value :
         llvm::concat<const Linear>(inequalities, equalities))
      if (!tighten(value, bounds, changed))
        return false;
    for (const Linear &value : equalities)
      if (!tighten(value * Integer(-1), bounds, changed))
        return false;
  }
  return true;
}

/// Divides the factors by their greatest common divisor, and gives that.
static Integer divideFactors(Linear &value) {
  Integer divisor(0);
  for (const Integer &factor : value.factors)
    if (factor != 0 && divisor != 1)
      divisor = gcd(divisor, abs(factor));
  if (divisor > 1)
    for (Integer &factor : value.factors)
      factor /= divisor;
  return divisor;
}

namespace {
/// Works on a copy of a system, in which the bounds are constraints like any
/// other. If the system has a solution, the copy has one after every step. Each
/// step gives false on finding a contradiction.
class Eliminator {
public:
  explicit Eliminator(const System &system);
  bool refute(Budget &budget);

private:
  void substitute(unsigned variable, const Linear &change);
  bool eliminateEquality();
  bool normalize();
  std::optional<unsigned> chooseVariable() const;
  void eliminateVariable(unsigned variable);

  size_t size;
  std::vector<Linear> equalities, inequalities;
};
} // namespace

Eliminator::Eliminator(const System &system)
    : size(system.bounds.size()), equalities(system.equalities),
      inequalities(system.inequalities) {
  for (auto [variable, interval] : llvm::enumerate(system.bounds)) {
    Linear above = Linear::ofVariable(variable) - interval.least;
    if (interval.least == interval.most) {
      equalities.push_back(above);
      continue;
    }
    inequalities.push_back(above);
    inequalities.push_back(Linear(interval.most) -
                           Linear::ofVariable(variable));
  }
  for (Linear &value : llvm::concat<Linear>(equalities, inequalities))
    value.factors.resize(size);
}

/// Replaces the variable by itself plus `change`.
void Eliminator::substitute(unsigned variable, const Linear &change) {
  for (Linear &value : llvm::concat<Linear>(equalities, inequalities))
    if (value.factors[variable] != 0)
      value = value + change * value.factors[variable];
}

/// Solves the last equality for a variable, or else makes its factors smaller.
///
/// 2x + 4y = 1 has no solution, since its left side is even. If a factor is 1
/// or -1, that variable is replaced everywhere, which leaves 0 = 0 here. If
/// none is, a step of Euclid's algorithm brings one nearer: in 3x + 7y = 1,
/// writing x - 2y for x gives 3x + y = 1. Neither loses or adds a solution.
bool Eliminator::eliminateEquality() {
  Linear &last = equalities.back();
  Integer divisor = divideFactors(last);
  if (divisor == 0 ? last.constant != 0 : last.constant % divisor != 0)
    return false;
  if (divisor == 0) {
    equalities.pop_back();
    return true;
  }
  last.constant /= divisor;
  unsigned least =
      llvm::min_element(last.factors,
                        [](auto &lhs, auto &rhs) {
                          return lhs != 0 && (rhs == 0 || abs(lhs) < abs(rhs));
                        }) -
      last.factors.begin();
  Integer pivot = last.factors[least];
  Linear change = last * -pivot;
  if (abs(pivot) != 1) {
    change.constant = 0;
    for (auto [factor, own] : llvm::zip_equal(change.factors, last.factors))
      factor = -floorDiv(own, pivot);
    change.factors[least] = 0;
  }
  substitute(least, change);
  return true;
}

/// Keeps the tightest of parallel inequalities, and finds opposite ones that
/// meet.
///
/// This is where being integers counts. 2x >= 1 rounds to x >= 1, and 2x <= 1
/// to x <= 0, so together they fail though x = 1/2 would do. And x >= 1 with
/// x <= 1 becomes an equality, whose elimination is exact.
bool Eliminator::normalize() {
  std::map<SmallVector<Integer>, Integer> tightest;
  for (Linear &value : inequalities) {
    Integer divisor = divideFactors(value);
    if (divisor == 0 && value.constant < 0)
      return false;
    if (divisor == 0)
      continue;
    Integer constant = floorDiv(value.constant, divisor);
    Integer &known =
        tightest.try_emplace(std::move(value.factors), constant).first->second;
    known = std::min(known, constant);
  }
  inequalities.clear();
  for (auto &[factors, constant] : tightest) {
    Linear value(constant);
    value.factors = factors;
    auto opposite = tightest.find((value * Integer(-1)).factors);
    Integer width =
        opposite == tightest.end() ? Integer(1) : constant + opposite->second;
    if (width < 0)
      return false;
    (width == 0 ? equalities : inequalities).push_back(std::move(value));
  }
  return true;
}

/// The one that makes the fewest inequalities, among those that lose nothing,
/// if there are such. Nothing is lost if all of its lower bounds, or all of its
/// upper ones, have a factor of 1. Any choice is sound.
std::optional<unsigned> Eliminator::chooseVariable() const {
  std::optional<unsigned> best;
  std::pair<bool, size_t> bestCost;
  for (unsigned variable : llvm::seq(size)) {
    size_t counts[2] = {};
    bool isLarge[2] = {};
    for (const Linear &value : inequalities)
      if (const Integer &factor = value.factors[variable]; factor != 0) {
        ++counts[factor > 0];
        isLarge[factor > 0] |= abs(factor) != 1;
      }
    std::pair cost(isLarge[0] && isLarge[1], counts[0] * counts[1]);
    if (counts[0] + counts[1] != 0 && (!best || cost < bestCost)) {
      best = variable;
      bestCost = cost;
    }
  }
  return best;
}

/// There is room for x only if each lower bound is below each upper one: from
/// l <= ax and bx <= u follows bl <= au. The room may hold no integer, and then
/// a contradiction goes unseen.
void Eliminator::eliminateVariable(unsigned variable) {
  std::vector<Linear> lower, upper;
  for (Linear &value : std::exchange(inequalities, {})) {
    const Integer &factor = value.factors[variable];
    (factor > 0   ? lower
     : factor < 0 ? upper
                  : inequalities)
        .push_back(std::move(value));
  }
  for (const Linear &low : lower)
    for (const Linear &high : upper)
      if (inequalities.size() < maxInequalities)
        inequalities.push_back(low * -high.factors[variable] +
                               high * low.factors[variable]);
}

/// Equalities go first, since they are exact and make no new constraints.
bool Eliminator::refute(Budget &budget) {
  while (budget.spend(4 * (equalities.size() + inequalities.size() + 1) *
                      (size + 8))) {
    if (!equalities.empty() && !eliminateEquality())
      return true;
    if (equalities.empty() && !normalize())
      return true;
    if (!equalities.empty())
      continue;
    std::optional<unsigned> variable = chooseVariable();
    if (!variable)
      break;
    eliminateVariable(*variable);
  }
  return false;
}

bool System::isInfeasible(Budget &budget) const {
  return Eliminator(*this).refute(budget);
}
