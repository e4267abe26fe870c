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
//  4. Inequalities that are past the limit, or that Imbert's rule (1990) shows
//     to be redundant, are dropped. That can only add solutions.
//  5. What is derived has the grounds of all that it was derived from.
//
//===----------------------------------------------------------------------===//

#include "Elimination.h"

using namespace mlir;
using namespace mlir::kernel;

/// With more than the first, constraints are taken only as they prove needed.
constexpr size_t fewRows = 40, maxRows = 120;

namespace {
/// What an inequality was derived from. Each set is a hash, of 64 bits.
struct History {
  History operator|(const History &other) const {
    return {inequalities | other.inequalities, variables | other.variables};
  }
  /// A sum of n inequalities is needed only if n - 1 variables went in making
  /// it.
  bool isRedundant(const Linear &value) const {
    uint64_t gone = variables;
    for (const Linear::Part &part : value.parts)
      gone &= ~getBit(part.variable);
    return llvm::popcount(inequalities) > llvm::popcount(gone) + 1;
  }
  static uint64_t getBit(size_t number) { return uint64_t{1} << number % 64; }

  uint64_t inequalities = 0, variables = 0;
};

struct Limit {
  Integer value;
  Grounds grounds;
  History history;
};

struct Derived : Constraint {
  History history;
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
  SmallVector<Derived, 0> inequalities;
};

/// If the constraints have a solution, what this holds has one after each step.
class Eliminator {
public:
  Eliminator(size_t variableCount, size_t room, Budget &budget)
      : budget(budget), room(room), variables(variableCount) {}

  void setLimit(unsigned variable, bool isLeast, const Integer &value) {
    narrow(variables[variable], isLeast, {value, 0});
  }

  void add(Constraint constraint, History history = {});
  /// With `givesUp`, it stops as soon as it is out of room.
  Elimination run(bool givesUp);

private:
  std::optional<Limit> findMost(const Linear &value, bool negates) const;
  Limits &getLimits(Linear sum);
  void narrow(Limits &limits, bool isLeast, Limit limit);
  SmallVector<Derived, 0> take(unsigned variable, bool keepsEqualities);
  void substitute(unsigned variable, Linear value, Grounds grounds);
  bool eliminateFixed();
  bool eliminateEquality();
  std::optional<unsigned> chooseVariable() const;
  void eliminateVariable(unsigned variable);
  Point findPoint() const;

  Budget &budget;
  size_t room;
  std::vector<Limits> variables;
  std::vector<Row> rows;
  std::vector<Removal> removals;
  std::optional<Grounds> contradiction;
  size_t sourceCount = 0;
};
} // namespace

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
void Eliminator::add(Constraint constraint, History history) {
  auto &[value, isEquality, grounds] = constraint;
  if (contradiction ||
      !budget.spend(16 * (value.parts.size() + 2) + rows.size() / 2))
    return;
  bool isExact = value.reduce();
  if (!value.shrink())
    budget.spend(256 * (value.parts.size() + 1));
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
  // A limit of one variable starts afresh, as it is rounded and costs no row.
  Limit limit{-std::exchange(value.constant, Integer(0)), grounds,
              value.parts.size() == 1 ? History() : history};
  Limits &limits = getLimits(std::move(value));
  narrow(limits, isLeast, limit);
  if (isEquality)
    narrow(limits, !isLeast, limit);
}

/// Removes and gives all that is known of `variable`.
SmallVector<Derived, 0> Eliminator::take(unsigned variable,
                                         bool keepsEqualities) {
  SmallVector<Derived, 0> taken;
  auto takeLimit = [&](Linear value, const Limit &limit) {
    History history = limit.history;
    if (!keepsEqualities && history.inequalities == 0) {
      history.inequalities = History::getBit(sourceCount++);
      for (const Linear::Part &part : value.parts)
        history.variables |= History::getBit(part.variable);
    }
    taken.push_back({{std::move(value), false, limit.grounds}, history});
  };
  auto takeLimits = [&](const Linear &sum, const Limits &limits) {
    const auto &[least, most] = limits;
    if (keepsEqualities && limits.isSingle())
      return taken.push_back(
          {{sum - least->value, true, least->grounds | most->grounds}});
    if (least)
      takeLimit(sum - least->value, *least);
    if (most)
      takeLimit(Linear(most->value) - sum, *most);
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
  for (const Derived &old : take(variable, /*keepsEqualities=*/true))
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
  SmallVector<Derived, 0> taken = take(variable, /*keepsEqualities=*/false);
  for (const Derived &low : taken) {
    const Integer &lowFactor = *low.value.findFactor(variable);
    if (lowFactor < 0)
      continue;
    for (const Derived &high : taken) {
      const Integer &highFactor = *high.value.findFactor(variable);
      if (highFactor > 0 || rows.size() >= room)
        continue;
      budget.spend(8 * (low.value.parts.size() + high.value.parts.size()));
      Linear sum =
          Linear::combine(low.value, -highFactor, high.value, lowFactor);
      if (History history = low.history | high.history;
          sum.parts.size() < 2 || !history.isRedundant(sum))
        add({std::move(sum), false, low.grounds | high.grounds}, history);
    }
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
Elimination Eliminator::run(bool givesUp) {
  while (!contradiction && budget.spend(2 * rows.size() + variables.size())) {
    if (givesUp && rows.size() >= room)
      break;
    if (eliminateFixed() || eliminateEquality())
      continue;
    std::optional<unsigned> variable = chooseVariable();
    if (!variable)
      return {std::nullopt, findPoint()};
    eliminateVariable(*variable);
  }
  return {contradiction};
}

/// Most constraints of a large system have nothing to do with its answer, but
/// each multiplies the work. So this starts from the equalities, and adds what
/// the point breaks.
static Elimination eliminateLazily(ArrayRef<Interval> bounds,
                                   ArrayRef<Constraint> constraints,
                                   Budget &budget) {
  auto isTaken =
      llvm::map_to_vector(constraints, [](const Constraint &constraint) {
        return constraint.isEquality || constraint.grounds;
      });
  SmallVector<std::array<bool, 2>> isLimitTaken(bounds.size());
  while (true) {
    Eliminator eliminator(bounds.size(), maxRows, budget);
    for (auto [variable, interval] : llvm::enumerate(bounds))
      for (bool isLeast : {true, false})
        if (isLimitTaken[variable][isLeast] || interval.isSingle())
          eliminator.setLimit(variable, isLeast,
                              isLeast ? interval.least : interval.most);
    for (auto [constraint, taken] : llvm::zip_equal(constraints, isTaken))
      if (taken)
        eliminator.add(constraint);
    Elimination result = eliminator.run(/*givesUp=*/false);
    if (!result.point)
      return result;
    bool hasGrown = false;
    auto takeIf = [&](bool &taken, bool isBroken) {
      hasGrown |= isBroken && !std::exchange(taken, true);
    };
    for (auto [value, interval, taken] :
         llvm::zip(*result.point, bounds, isLimitTaken)) {
      takeIf(taken[true], value < interval.least);
      takeIf(taken[false], value > interval.most);
    }
    for (auto [constraint, taken] : llvm::zip_equal(constraints, isTaken))
      takeIf(taken, !constraint.holdsAt(*result.point));
    if (!hasGrown)
      return result;
  }
}

Elimination kernel::eliminate(ArrayRef<Interval> bounds,
                              ArrayRef<Constraint> constraints,
                              Budget &budget) {
  Eliminator eliminator(bounds.size(), fewRows, budget);
  budget.spend(8 * bounds.size());
  for (auto [variable, interval] : llvm::enumerate(bounds)) {
    eliminator.setLimit(variable, /*isLeast=*/true, interval.least);
    eliminator.setLimit(variable, /*isLeast=*/false, interval.most);
  }
  for (const Constraint &constraint : constraints)
    eliminator.add(constraint);
  Elimination result = eliminator.run(/*givesUp=*/true);
  if (!result.point && !result.contradiction)
    result = eliminateLazily(bounds, constraints, budget);
  if (result.point)
    result.point->resize(bounds.size());
  return result;
}
