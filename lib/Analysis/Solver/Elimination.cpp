//===- Elimination.cpp - Solve or refute linear constraints ---------------===//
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
// solution, which costs a proof but never gives a wrong one. If it passes, the
// steps are undone from the last, and each gives its variable a value.
//
// Each step keeps every integer solution, so a contradiction is a proof:
//
//  1. Numbers have as many digits as they need.
//  2. An equality is refuted only if its factors' divisor does not divide its
//     constant, and a change of variables can be undone.
//  3. An inequality is rounded only to the nearest integer within it.
//  4. Inequalities past the limit are dropped, which can only add solutions.
//  5. What is derived has the grounds of all that it was derived from.
//
//===----------------------------------------------------------------------===//

#include "Elimination.h"

using namespace mlir;
using namespace mlir::kernel;

constexpr size_t maxRows = 200;

namespace {
struct Limit {
  Integer value;
  Grounds grounds;
};

struct Limits {
  bool isSingle() const { return least && most && least->value == most->value; }

  std::optional<Limit> least, most;
};

/// Limits on a sum of several variables. The sum has no constant and no common
/// divisor, and its first factor is positive, so parallel constraints share it.
struct Row {
  Linear sum;
  Limits limits;
};

/// How to find the value of a variable from those that were removed after it.
struct Removal {
  unsigned variable;
  std::optional<Linear> value;
  /// If there is no `value`.
  SmallVector<Constraint, 0> inequalities;
};

/// If the constraints have a solution, what this holds has one after each step.
class Eliminator {
public:
  Eliminator(ArrayRef<Interval> bounds, Budget &budget);

  void add(Constraint constraint);
  Elimination run();

private:
  std::optional<Limit> findMost(const Linear &value, bool negates) const;
  Limits &getLimits(Linear sum);
  void narrow(Limits &limits, bool isLeast, Limit limit);
  SmallVector<Constraint, 0> take(unsigned variable, bool keepsEqualities);
  void substitute(unsigned variable, Linear value, Grounds grounds);
  bool eliminateFixed();
  bool eliminateEquality();
  std::optional<unsigned> chooseVariable() const;
  void eliminateVariable(unsigned variable);
  Point findPoint() const;

  Budget &budget;
  std::vector<Limits> variables;
  std::vector<Row> rows;
  std::vector<Removal> removals;
  std::optional<Grounds> contradiction;
};
} // namespace

Eliminator::Eliminator(ArrayRef<Interval> bounds, Budget &budget)
    : budget(budget) {
  budget.spend(8 * bounds.size());
  variables.reserve(bounds.size());
  for (const Interval &interval : bounds)
    variables.push_back({Limit{interval.least, 0}, Limit{interval.most, 0}});
}

//===----------------------------------------------------------------------===//
// Holding constraints
//===----------------------------------------------------------------------===//

/// The most that the variables' limits let `value` be, or its negation.
std::optional<Limit> Eliminator::findMost(const Linear &value,
                                          bool negates) const {
  Limit total{value.constant, 0};
  for (const auto &[variable, factor] : value.parts) {
    const std::optional<Limit> &end = (factor > 0) != negates
                                          ? variables[variable].most
                                          : variables[variable].least;
    if (!end)
      return std::nullopt;
    total.value += factor * end->value;
    total.grounds |= end->grounds;
  }
  if (negates)
    total.value = -total.value;
  return total;
}

Limits &Eliminator::getLimits(Linear sum) {
  if (sum.parts.size() == 1)
    return variables[sum.parts[0].variable];
  for (Row &row : rows)
    if (row.sum.parts == sum.parts)
      return row.limits;
  return rows.emplace_back(std::move(sum)).limits;
}

void Eliminator::narrow(Limits &limits, bool isLeast, Limit limit) {
  std::optional<Limit> &end = isLeast ? limits.least : limits.most;
  if (end && (isLeast ? end->value >= limit.value : end->value <= limit.value))
    return;
  end = std::move(limit);
  if (limits.least && limits.most && limits.least->value > limits.most->value)
    contradiction = limits.least->grounds | limits.most->grounds;
}

/// This is where being integers counts. 2x >= 1 rounds to x >= 1, and 2x <= 1
/// to x <= 0, so together they fail though x = 1/2 would do.
void Eliminator::add(Constraint constraint) {
  auto &[value, isEquality, grounds] = constraint;
  if (contradiction ||
      !budget.spend(16 * (value.parts.size() + 2) + rows.size() / 2))
    return;
  bool isExact = value.reduce();
  if (isEquality && (!isExact || (value.isConstant() && value.constant != 0))) {
    contradiction = grounds;
    return;
  }
  if (std::optional<Limit> most = findMost(value, /*negates=*/false);
      most && most->value < 0) {
    contradiction = grounds | most->grounds;
    return;
  }
  std::optional<Limit> shortfall = findMost(value, /*negates=*/true);
  if (value.isConstant() || (!isEquality && shortfall && shortfall->value <= 0))
    return;
  bool isLeast = value.parts[0].factor > 0;
  if (!isLeast)
    value = -value;
  Limit limit{-std::exchange(value.constant, Integer(0)), grounds};
  Limits &limits = getLimits(std::move(value));
  narrow(limits, isLeast, limit);
  if (isEquality)
    narrow(limits, !isLeast, limit);
}

/// Removes and gives all that is known of `variable`.
SmallVector<Constraint, 0> Eliminator::take(unsigned variable,
                                            bool keepsEqualities) {
  SmallVector<Constraint, 0> taken;
  auto takeLimits = [&](const Linear &sum, const Limits &limits) {
    const auto &[least, most] = limits;
    if (keepsEqualities && limits.isSingle())
      return taken.push_back(
          {sum - least->value, true, least->grounds | most->grounds});
    if (least)
      taken.push_back({sum - least->value, false, least->grounds});
    if (most)
      taken.push_back({Linear(most->value) - sum, false, most->grounds});
  };
  budget.spend(4 * rows.size() + 32);
  takeLimits(Linear::ofVariable(variable),
             std::exchange(variables[variable], {}));
  llvm::erase_if(rows, [&](const Row &row) {
    if (!row.sum.findFactor(variable))
      return false;
    takeLimits(row.sum, row.limits);
    return true;
  });
  return taken;
}

//===----------------------------------------------------------------------===//
// Removing variables
//===----------------------------------------------------------------------===//

void Eliminator::substitute(unsigned variable, Linear value, Grounds grounds) {
  Linear change = value - Linear::ofVariable(variable);
  for (const Constraint &old : take(variable, /*keepsEqualities=*/true))
    add({Linear::combine(old.value, Integer(1), change,
                         *old.value.findFactor(variable)),
         old.isEquality, old.grounds | grounds});
  removals.push_back({variable, std::move(value)});
}

/// Replaces a variable that has one value left, if a row has such.
bool Eliminator::eliminateFixed() {
  for (const Row &row : rows)
    for (const Linear::Part &part : row.sum.parts)
      if (const Limits &own = variables[part.variable]; own.isSingle()) {
        substitute(part.variable, own.least->value,
                   own.least->grounds | own.most->grounds);
        return true;
      }
  return false;
}

/// Solves an equality for a variable, or else makes its factors smaller.
///
/// If a factor is 1 or -1, that variable is replaced everywhere. If none is, a
/// step of Euclid's algorithm brings one nearer: in 3x + 7y = 1, writing z - 2y
/// for x gives 3z + y = 1. Neither loses or adds a solution.
bool Eliminator::eliminateEquality() {
  const Row *best = nullptr;
  const Linear::Part *pivot = nullptr;
  for (const Row &row : rows)
    if (row.limits.isSingle())
      for (const Linear::Part &part : row.sum.parts)
        if (!pivot || abs(part.factor) <= abs(pivot->factor))
          std::tie(best, pivot) = std::pair(&row, &part);
  if (!best)
    return false;
  if (abs(pivot->factor) == 1) {
    Linear zero = best->sum - best->limits.least->value;
    substitute(pivot->variable,
               Linear::ofVariable(pivot->variable) - zero * pivot->factor,
               best->limits.least->grounds | best->limits.most->grounds);
    return true;
  }
  Linear value;
  for (const Linear::Part &part : best->sum.parts)
    if (Integer times = floorDiv(part.factor, pivot->factor);
        &part != pivot && times != 0)
      value.parts.push_back({part.variable, -times});
  value.parts.push_back({static_cast<unsigned>(variables.size()), Integer(1)});
  variables.emplace_back();
  substitute(pivot->variable, std::move(value), /*grounds=*/0);
  return true;
}

/// The one that makes the fewest inequalities, among those that lose nothing,
/// if there are such. Nothing is lost if all of its lower bounds, or all of its
/// upper ones, have a factor of 1. Any choice is sound.
std::optional<unsigned> Eliminator::chooseVariable() const {
  struct Side {
    size_t count = 0;
    bool isLarge = false;
  };
  SmallVector<std::array<Side, 2>, 64> uses(variables.size());
  for (const Row &row : rows) {
    budget.spend(4 * row.sum.parts.size());
    for (const auto &[variable, factor] : row.sum.parts)
      for (bool isLeast : {true, false})
        if (isLeast ? row.limits.least : row.limits.most) {
          Side &side = uses[variable][isLeast == (factor > 0)];
          ++side.count;
          side.isLarge |= factor != 1 && factor != -1;
        }
  }
  std::optional<unsigned> best;
  std::pair<bool, size_t> bestCost;
  for (auto [variable, sides] : llvm::enumerate(uses)) {
    auto [upper, lower] = sides;
    std::pair cost(upper.isLarge && lower.isLarge, upper.count * lower.count);
    if (upper.count + lower.count != 0 && (!best || cost <= bestCost)) {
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
  SmallVector<Constraint, 0> taken = take(variable, /*keepsEqualities=*/false);
  for (const Constraint &low : taken) {
    const Integer &lowFactor = *low.value.findFactor(variable);
    if (lowFactor < 0)
      continue;
    for (const Constraint &high : taken)
      if (const Integer &highFactor = *high.value.findFactor(variable);
          highFactor < 0 && rows.size() < maxRows)
        add({Linear::combine(low.value, -highFactor, high.value, lowFactor),
             false, low.grounds | high.grounds});
  }
  removals.push_back({variable, std::nullopt, std::move(taken)});
}

//===----------------------------------------------------------------------===//
// Finding a point
//===----------------------------------------------------------------------===//

static Integer getNearestToZero(const Limits &limits) {
  if (limits.least && limits.least->value > 0)
    return limits.least->value;
  return limits.most ? std::min(limits.most->value, Integer(0)) : Integer(0);
}

/// `point` has zero for the variable itself.
static Integer findValue(const Removal &removal, const Point &point) {
  if (removal.value)
    return removal.value->evaluate(point);
  Limits room;
  for (const Constraint &inequality : removal.inequalities) {
    const Integer &factor = *inequality.value.findFactor(removal.variable);
    Integer rest = inequality.value.evaluate(point);
    Integer end = factor > 0 ? ceilDiv(-rest, factor) : floorDiv(rest, -factor);
    std::optional<Limit> &known = factor > 0 ? room.least : room.most;
    if (!known || (factor > 0 ? end > known->value : end < known->value))
      known = {end, 0};
  }
  return getNearestToZero(room);
}

Point Eliminator::findPoint() const {
  Point point;
  for (const Limits &limits : variables)
    point.push_back(getNearestToZero(limits));
  for (const Removal &removal : llvm::reverse(removals))
    point[removal.variable] = findValue(removal, point);
  return point;
}

/// Equalities go first, since they are exact and make no new constraints.
Elimination Eliminator::run() {
  while (!contradiction && budget.spend(2 * rows.size() + variables.size())) {
    if (eliminateFixed() || eliminateEquality())
      continue;
    std::optional<unsigned> variable = chooseVariable();
    if (!variable)
      return {std::nullopt, findPoint()};
    eliminateVariable(*variable);
  }
  return {contradiction};
}

Elimination kernel::eliminate(ArrayRef<Interval> bounds,
                              ArrayRef<Constraint> constraints,
                              Budget &budget) {
  Eliminator eliminator(bounds, budget);
  for (const Constraint &constraint : constraints)
    eliminator.add(constraint);
  Elimination result = eliminator.run();
  if (result.point)
    result.point->resize(bounds.size());
  return result;
}
