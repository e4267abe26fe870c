//===- Search.cpp - Solve or refute a problem, case by case ---------------===//
//
// Elimination either refutes the constraints in hand, or gives a point. If that
// is no solution, the search adds lemmas that it breaks, or splits into cases
// that all leave it out.
//
// Indices with a run-time stride are compared digit by digit. For x + wy to be
// x' + wy', with x and x' below w, there are three cases:
//
//   y - y' >= 1    so wy - wy' >= w, which x' - x cannot make up
//   y - y' <= -1   likewise
//   y - y' == 0    so x == x'
//
// No solution is lost:
//
//  1. The cases of a split cover it: they are the parts of an alternative, or
//     say that some value is below, at or above a number.
//  2. A split is refuted only if every case is, or one is on grounds that leave
//     that case out. The others would then fail in the same way.
//  3. Running out of levels or of budget refutes nothing.
//
//===----------------------------------------------------------------------===//

#include "Search.h"
#include "Products.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace mlir::kernel;

constexpr unsigned maxLevels = std::numeric_limits<Grounds>::digits;
constexpr unsigned maxRoundsOfLemmas = 8;
/// A proof tries each value of a variable only if there are no more than this.
constexpr int64_t maxValuesTried = 16;

namespace {
/// Cases of which one must hold.
struct Split {
  SmallVector<const Formula *, 3> cases;
  Grounds grounds = 0;
  /// What it takes apart, so that nothing below takes it again.
  const void *subject = nullptr;
  /// For a split on the high digit of the constraint at `equality`.
  std::optional<Digits> digits;
  size_t equality = 0;
};

class Search {
public:
  Search(const Problem &problem, bool wantsSolution, Budget &budget);

  /// The grounds on which what is in hand is refuted, if it is.
  std::optional<Grounds> refute(unsigned level);

  std::optional<Point> solution;

private:
  struct Alternative {
    const Formula *formula;
    Grounds grounds;
  };

  void add(const Formula *formula, Grounds grounds);
  void add(Constraint constraint, bool isLemma = false);
  void addDigits(const Split &split, const Constraint &high);
  std::optional<Grounds> refuteCase(const Split &split, const Formula *each,
                                    unsigned level);
  const Formula *make(Formula::Kind kind, Linear value);
  std::optional<Grounds> refuteEach(const Split &split, unsigned level);
  bool isWithinBounds(const Point &point, unsigned variable) const;
  bool meetsConstraints(const Point &point) const;

  Split splitAtZero(const Linear &value, const Point *point);
  std::optional<Split> splitDigits();
  std::optional<Split> splitAlternative(const Point &point,
                                        Urgency urgency) const;
  std::optional<Split> splitCofactors(const Point &point);
  std::optional<Grounds> refuteWith(Linear notNegative);
  void addForcedEqualities(const Point &point);
  bool addLemmas(const Point &point);
  SmallVector<unsigned> findSuspects(const Point &point) const;
  std::optional<Split> splitVariable(const Point &point);

  const Problem &problem;
  bool wantsSolution;
  Budget &budget;
  std::deque<Formula> formulas;

  // What holds in the case in hand. A case appends to these, and takes that
  // back when it is done.
  std::vector<Constraint> constraints;
  SmallVector<Alternative> alternatives;
  SmallVector<const void *> subjects;
  /// By constraint: whether its digits are yet to be compared. Those of a lemma
  /// never are.
  SmallVector<bool> isFresh;
  bool digitsDiffer = false;
};
} // namespace

Search::Search(const Problem &problem, bool wantsSolution, Budget &budget)
    : problem(problem), wantsSolution(wantsSolution), budget(budget) {
  for (const Constraint &constraint : problem.getConstraints())
    add(constraint);
  for (const Formula *alternative : problem.getAlternatives())
    add(alternative, /*grounds=*/0);
}

const Formula *Search::make(Formula::Kind kind, Linear value) {
  // Rounded, an inequality gives sharper lemmas.
  if (kind == Formula::Kind::NotNegative)
    value.reduce();
  return &formulas.emplace_back(kind, std::move(value));
}

void Search::add(Constraint constraint, bool isLemma) {
  constraints.push_back(std::move(constraint));
  isFresh.push_back(!isLemma);
}

void Search::add(const Formula *formula, Grounds grounds) {
  switch (formula->kind) {
  case Formula::Kind::NotNegative:
  case Formula::Kind::Zero:
    return add({formula->value, formula->kind == Formula::Kind::Zero, grounds});
  case Formula::Kind::Any:
    return alternatives.push_back({formula, grounds});
  case Formula::Kind::All:
    for (const Formula *part : formula->parts)
      add(part, grounds);
  }
}

bool Search::isWithinBounds(const Point &point, unsigned variable) const {
  const Interval &bounds = problem.getBounds()[variable];
  return bounds.least <= point[variable] && point[variable] <= bounds.most;
}

bool Search::meetsConstraints(const Point &point) const {
  return llvm::all_of(
             llvm::seq<unsigned>(point.size()),
             [&](unsigned each) { return isWithinBounds(point, each); }) &&
         llvm::all_of(constraints, [&](const Constraint &constraint) {
           return constraint.holdsAt(point);
         });
}

//===----------------------------------------------------------------------===//
// Choosing a split. Any choice is sound.
//===----------------------------------------------------------------------===//

/// The case that `point` is in comes first, as the likeliest to be solved.
Split Search::splitAtZero(const Linear &value, const Point *point) {
  Split split{{make(Formula::Kind::Zero, value),
               make(Formula::Kind::NotNegative, value - 1),
               make(Formula::Kind::NotNegative, -value - 1)}};
  if (point)
    std::swap(split.cases.front(),
              *llvm::find_if(split.cases, [&](const Formula *each) {
                return each->holdsAt(*point);
              }));
  return split;
}

/// For an equality whose high digit may have either sign, as that of two
/// indices may.
std::optional<Split> Search::splitDigits() {
  if (problem.getProducts().empty())
    return std::nullopt;
  for (auto [position, constraint] : llvm::enumerate(constraints)) {
    if (!constraint.isEquality || !isFresh[position])
      continue;
    std::optional<Digits> digits = findDigits(problem, constraint.value);
    if (!digits)
      continue;
    if (auto [least, most] = digits->high.getBounds(problem.getBounds());
        least >= 0 || most <= 0)
      continue;
    Split split = splitAtZero(digits->high, /*point=*/nullptr);
    split.grounds = constraint.grounds;
    split.digits = std::move(digits);
    split.equality = position;
    return split;
  }
  return std::nullopt;
}

/// The one with the fewest cases, among those that `point` breaks.
std::optional<Split> Search::splitAlternative(const Point &point,
                                              Urgency urgency) const {
  std::optional<Split> best;
  for (auto [formula, grounds] : alternatives)
    if (formula->urgency == urgency &&
        (!best || formula->parts.size() < best->cases.size()) &&
        !llvm::is_contained(subjects, formula) && !formula->holdsAt(point))
      best = {llvm::to_vector<3>(formula->parts), grounds, formula};
  return best;
}

std::optional<Split> Search::splitCofactors(const Point &point) {
  for (const Linear &difference : findDisorders(problem, point)) {
    Split split = splitAtZero(difference, &point);
    // With its case in hand already, it is the elimination that fell short.
    if (llvm::none_of(constraints, [&](const Constraint &known) {
          return known.value == split.cases[0]->value;
        }))
      return split;
  }
  return std::nullopt;
}

/// The variables of the products that `point` has wrong, and of the constraints
/// that it breaks or that pass a broken bound on.
SmallVector<unsigned> Search::findSuspects(const Point &point) const {
  SmallVector<unsigned> suspects;
  for (const Product &product : problem.getProducts())
    if (point[product.result] !=
        point[product.factor] * point[product.cofactor])
      suspects.push_back(product.factor);
  for (const Constraint &constraint : constraints)
    if (!constraint.holdsAt(point) ||
        llvm::any_of(constraint.value.parts, [&](const Linear::Part &part) {
          return !isWithinBounds(point, part.variable);
        }))
      for (const Linear::Part &part : constraint.value.parts)
        suspects.push_back(part.variable);
  llvm::erase_if(suspects, [&](unsigned variable) {
    return problem.getBounds()[variable].isSingle() ||
           llvm::any_of(constraints, [&](const Constraint &known) {
             return known.isEquality && known.value.parts.size() == 1 &&
                    known.value.parts[0].variable == variable;
           });
  });
  return suspects;
}

/// The last resort. A proof splits a variable with many values only once, as
/// near zero as it gets. That gives a factor its sign, and tells a wrap or a
/// trip from none.
std::optional<Split> Search::splitVariable(const Point &point) {
  SmallVector<unsigned> suspects = findSuspects(point);
  auto countSteps = [&](unsigned variable) {
    const Interval &bounds = problem.getBounds()[variable];
    return bounds.most - bounds.least;
  };
  llvm::sort(suspects, [&](unsigned lhs, unsigned rhs) {
    return std::pair(countSteps(lhs), lhs) < std::pair(countSteps(rhs), rhs);
  });
  for (unsigned variable : suspects) {
    const Interval &bounds = problem.getBounds()[variable];
    Linear own = Linear::ofVariable(variable);
    if (wantsSolution || countSteps(variable) < maxValuesTried)
      return splitAtZero(
          own - std::clamp(point[variable], bounds.least, bounds.most), &point);
    if (!llvm::is_contained(subjects, &bounds)) {
      Split split = splitAtZero(
          own - std::clamp(Integer(0), bounds.least, bounds.most), &point);
      split.subject = &bounds;
      return split;
    }
  }
  return std::nullopt;
}

//===----------------------------------------------------------------------===//
// The search
//===----------------------------------------------------------------------===//

/// By elimination alone.
std::optional<Grounds> Search::refuteWith(Linear notNegative) {
  constraints.push_back({std::move(notNegative)});
  Elimination result = eliminate(problem.getBounds(), constraints, budget);
  constraints.pop_back();
  return result.contradiction;
}

/// If the constraints make q and q' equal, lemmas can make qw and q'w so.
void Search::addForcedEqualities(const Point &point) {
  for (const Linear &difference : findDisorders(problem, point)) {
    if (difference.evaluate(point) != 0 ||
        llvm::any_of(constraints, [&](const Constraint &known) {
          return known.value == difference || known.value == -difference;
        }))
      continue;
    std::optional<Grounds> above = refuteWith(difference - 1);
    if (std::optional<Grounds> below =
            above ? refuteWith(-difference - 1) : std::nullopt)
      add({difference, true, *above | *below}, /*isLemma=*/true);
  }
}

bool Search::addLemmas(const Point &point) {
  // Where digits differ, it is their order that counts.
  if (!digitsDiffer)
    addForcedEqualities(point);
  SmallVector<Constraint, 0> lemmas =
      findLemmas(problem, constraints, point, budget);
  for (const Constraint &lemma : lemmas)
    add(lemma, /*isLemma=*/true);
  return !lemmas.empty();
}

/// If the high digit is zero, so is the low one, and the two say all that their
/// equality did. If not, the base counts at least once.
void Search::addDigits(const Split &split, const Constraint &high) {
  isFresh[split.equality] = false;
  if (high.isEquality) {
    constraints[split.equality].value = 0;
    add({split.digits->low, true, high.grounds});
  } else if (std::optional<Constraint> lemma = multiplyByBase(
                 problem, constraints, high, split.digits->base)) {
    add(*lemma, /*isLemma=*/true);
  }
}

std::optional<Grounds> Search::refuteCase(const Split &split,
                                          const Formula *each, unsigned level) {
  size_t constraintCount = constraints.size(),
         alternativeCount = alternatives.size();
  Linear whole = split.digits ? constraints[split.equality].value : 0;
  llvm::SaveAndRestore saved(
      digitsDiffer,
      digitsDiffer || (split.digits && each->kind != Formula::Kind::Zero));
  subjects.push_back(split.subject);
  add(each, Grounds{1} << level | split.grounds);
  if (split.digits)
    addDigits(split, Constraint(constraints.back()));
  std::optional<Grounds> grounds = refute(level + 1);
  if (split.digits) {
    constraints[split.equality].value = whole;
    isFresh[split.equality] = true;
  }
  subjects.pop_back();
  constraints.resize(constraintCount);
  isFresh.truncate(constraintCount);
  alternatives.truncate(alternativeCount);
  return grounds;
}

std::optional<Grounds> Search::refuteEach(const Split &split, unsigned level) {
  if (level == maxLevels)
    return std::nullopt;
  Grounds own = Grounds{1} << level;
  std::optional<Grounds> total = split.grounds;
  for (const Formula *each : split.cases) {
    std::optional<Grounds> grounds = refuteCase(split, each, level);
    if (grounds && !(*grounds & own))
      return grounds;
    if (!grounds && (!wantsSolution || solution || budget.isSpent()))
      return std::nullopt;
    total = total && grounds ? std::optional(*total | (*grounds & ~own))
                             : std::nullopt;
  }
  return total;
}

std::optional<Grounds> Search::refute(unsigned level) {
  if (std::optional<Split> split = splitDigits())
    return refuteEach(*split, level);
  for (unsigned round = 0;; ++round) {
    auto [contradiction, point] =
        eliminate(problem.getBounds(), constraints, budget);
    if (!point)
      return contradiction;
    Point exact = multiplyOut(problem, *point);
    bool isExact = meetsConstraints(exact);
    if (isExact)
      point = std::move(exact);
    std::optional<Split> split = splitAlternative(*point, Urgency::Test);
    if (!split && !isExact && round < maxRoundsOfLemmas && addLemmas(*point))
      continue;
    for (Urgency urgency : {Urgency::Difference, Urgency::Definition})
      split = split ? split : splitAlternative(*point, urgency);
    if (!split && isExact) {
      solution = std::move(point);
      return std::nullopt;
    }
    split = split ? split : splitCofactors(*point);
    split = split ? split : splitVariable(*point);
    return split ? refuteEach(*split, level) : std::nullopt;
  }
}

bool kernel::isUnsatisfiable(const Problem &problem, Budget &budget) {
  return problem.isContradictory() ||
         Search(problem, /*wantsSolution=*/false, budget).refute(0);
}

std::optional<Point> kernel::findSolution(const Problem &problem,
                                          Budget &budget) {
  if (problem.isContradictory())
    return std::nullopt;
  Search search(problem, /*wantsSolution=*/true, budget);
  search.refute(0);
  return std::move(search.solution);
}
