//===- Formula.cpp - Linear constraints with alternatives -----------------===//
//
// The search tries to refute what must hold, and splits an alternative only
// when that fails. Given x = y and (x < y or y < x), the equality alone has
// solutions, so there are two cases, and elimination refutes each. No solution
// is lost:
//
//  1. An alternative, or a variable's values, is refuted only if every case is.
//  2. A part of an alternative is dropped only if no values within the bounds
//     satisfy it.
//  3. Running out of cases or of budget refutes nothing.
//
//===----------------------------------------------------------------------===//

#include "Formula.h"
#include "Elimination.h"

using namespace mlir;
using namespace mlir::kernel;

constexpr unsigned maxCases = 200;
/// A variable with no more values than this may be split on as well.
constexpr int64_t maxValuesTried = 4;

Linear Linear::ofVariable(unsigned variable) {
  Linear linear;
  linear.factors.resize(variable + 1);
  linear.factors.back() = 1;
  return linear;
}

Linear Linear::operator+(const Linear &other) const {
  Linear sum = *this;
  sum.constant += other.constant;
  sum.factors.resize(std::max(factors.size(), other.factors.size()));
  for (auto [factor, added] : llvm::zip(sum.factors, other.factors))
    factor += added;
  return sum;
}

Linear Linear::operator*(const Integer &factor) const {
  Linear product = *this;
  product.constant *= factor;
  for (Integer &own : product.factors)
    own *= factor;
  return product;
}

Interval kernel::getBounds(const Linear &value, ArrayRef<Interval> bounds) {
  Interval sum{value.constant, value.constant};
  for (auto [factor, interval] : llvm::zip(value.factors, bounds)) {
    sum.least += factor * (factor < 0 ? interval.most : interval.least);
    sum.most += factor * (factor < 0 ? interval.least : interval.most);
  }
  return sum;
}

/// Whether `formula` is `wanted` for all values within `bounds`. Each
/// constraint is judged alone, so this errs toward false.
static bool isAlways(bool wanted, const Formula *formula,
                     ArrayRef<Interval> bounds) {
  auto partIs = [&](const Formula *part) {
    return isAlways(wanted, part, bounds);
  };
  if (formula->kind == Formula::Kind::All ||
      formula->kind == Formula::Kind::Any)
    return (formula->kind == Formula::Kind::All) == wanted
               ? llvm::all_of(formula->parts, partIs)
               : llvm::any_of(formula->parts, partIs);
  auto [least, most] = getBounds(formula->value, bounds);
  if (formula->kind == Formula::Kind::NotNegative)
    return wanted ? least >= 0 : most < 0;
  return wanted ? least == 0 && most == 0 : least > 0 || most < 0;
}

namespace {
/// One branch of the search. Its solutions satisfy `system`, and some part of
/// each of the `alternatives`.
struct Case {
  void add(const Formula *formula);
  /// Settles the alternatives that the bounds decide. False on a contradiction.
  bool propagate();

  System system;
  SmallVector<const Formula *> alternatives;
};

/// Depth first, and over at the first case that it cannot refute.
class Search {
public:
  explicit Search(Budget &budget) : budget(budget) {}
  bool refute(Case current);

private:
  bool refuteEachValue(const Case &current);

  Budget &budget;
  unsigned cases = 0;
};
} // namespace

void Case::add(const Formula *formula) {
  switch (formula->kind) {
  case Formula::Kind::NotNegative:
    return system.inequalities.push_back(formula->value);
  case Formula::Kind::Zero:
    return system.equalities.push_back(formula->value);
  case Formula::Kind::Any:
    return alternatives.push_back(formula);
  case Formula::Kind::All:
    for (const Formula *part : formula->parts)
      add(part);
  }
}

/// An alternative with one part left is no choice, so that part joins the
/// system. That may narrow the bounds and settle another: with x >= 5, the
/// alternative (x < 3 or y = 0) gives y = 0. The solutions stay the same.
bool Case::propagate() {
  for (bool settled = true; std::exchange(settled, false);) {
    if (!system.tightenBounds())
      return false;
    for (const Formula *formula : std::exchange(alternatives, {})) {
      auto open =
          llvm::filter_to_vector(formula->parts, [&](const Formula *part) {
            return !isAlways(false, part, system.bounds);
          });
      if (open.empty())
        return false;
      if (isAlways(true, formula, system.bounds))
        continue;
      add(open.size() == 1 ? open[0] : formula);
      settled |= open.size() == 1;
    }
  }
  return true;
}

/// For a variable with a large factor, such as the one that counts wraps: the
/// elimination is not exact there. This is the last resort. It takes the first
/// such variable that has few values, and fixes it at each in turn.
bool Search::refuteEachValue(const Case &current) {
  const System &system = current.system;
  for (auto [variable, interval] : llvm::enumerate(system.bounds)) {
    auto isLarge = [&, variable = variable](const Linear &value) {
      return variable < value.factors.size() &&
             abs(value.factors[variable]) > 1;
    };
    if (interval.least == interval.most ||
        interval.most - interval.least >= maxValuesTried ||
        (llvm::none_of(system.equalities, isLarge) &&
         llvm::none_of(system.inequalities, isLarge)))
      continue;
    for (Integer value = interval.least; value <= interval.most; ++value) {
      Case narrower = current;
      narrower.system.bounds[variable] = {value, value};
      if (!refute(std::move(narrower)))
        return false;
    }
    return true;
  }
  return false;
}

bool Search::refute(Case current) {
  if (++cases > maxCases || !budget.spend(5000))
    return false;
  if (!current.propagate() || current.system.isInfeasible(budget))
    return true;
  if (current.alternatives.empty())
    return refuteEachValue(current);
  const Formula *split = current.alternatives.front();
  current.alternatives.erase(current.alternatives.begin());
  return llvm::all_of(split->parts, [&](const Formula *part) {
    Case narrower = current;
    narrower.add(part);
    return refute(std::move(narrower));
  });
}

bool kernel::isUnsatisfiable(ArrayRef<Interval> bounds,
                             ArrayRef<const Formula *> formulas,
                             Budget &budget) {
  Case whole;
  whole.system.bounds.assign(bounds);
  for (const Formula *formula : formulas)
    whole.add(formula);
  return Search(budget).refute(std::move(whole));
}
