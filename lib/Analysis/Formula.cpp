//===- Formula.cpp - Linear constraints with alternatives -----------------===//
//
// The search takes a sample of what must hold, and splits only an alternative
// that the sample breaks. Most alternatives are then never split.
//
//===----------------------------------------------------------------------===//

#include "Formula.h"
#include "mlir/Analysis/Presburger/IntegerRelation.h"

using namespace mlir;
using namespace mlir::kernel;
using presburger::IntegerPolyhedron;

constexpr unsigned maxSamples = 64;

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

static bool holds(const Formula *formula, ArrayRef<Integer> sample) {
  auto partHolds = [&](const Formula *part) { return holds(part, sample); };
  if (formula->kind == Formula::Kind::All)
    return llvm::all_of(formula->parts, partHolds);
  if (formula->kind == Formula::Kind::Any)
    return llvm::any_of(formula->parts, partHolds);
  Integer value = formula->value.constant;
  for (auto [factor, variable] : llvm::zip(formula->value.factors, sample))
    value += factor * variable;
  return formula->kind == Formula::Kind::Zero ? value == 0 : value >= 0;
}

namespace {
struct Case {
  void add(const Formula *formula);

  IntegerPolyhedron set;
  SmallVector<const Formula *> alternatives;
};

class Search {
public:
  explicit Search(Budget &budget) : budget(budget) {}
  bool refute(const Case &current);

private:
  Budget &budget;
  unsigned samples = 0;
};
} // namespace

void Case::add(const Formula *formula) {
  if (formula->kind == Formula::Kind::Any)
    return alternatives.push_back(formula);
  if (formula->kind == Formula::Kind::All) {
    for (const Formula *part : formula->parts)
      add(part);
    return;
  }
  SmallVector<Integer> row = formula->value.factors;
  row.resize(set.getNumVars());
  row.push_back(formula->value.constant);
  if (formula->kind == Formula::Kind::Zero)
    set.addEquality(row);
  else
    set.addInequality(row);
}

bool Search::refute(const Case &current) {
  // In steps of enumeration, a sample costs about this much.
  int64_t size = current.set.getNumVars() + 1;
  if (++samples > maxSamples || !budget.spend(2000 + 20 * size * size * size))
    return false;
  if (current.set.isEmptyByGCDTest())
    return true;
  auto sample = current.set.findIntegerSample();
  if (!sample)
    return true;
  const auto *broken = llvm::find_if(current.alternatives, [&](auto *formula) {
    return !holds(formula, *sample);
  });
  if (broken == current.alternatives.end())
    return false;
  return llvm::all_of((*broken)->parts, [&](const Formula *part) {
    Case narrower = current;
    narrower.add(part);
    return refute(narrower);
  });
}

bool kernel::isUnsatisfiable(ArrayRef<Interval> bounds,
                             ArrayRef<const Formula *> formulas, Budget &budget) {
  Case whole{IntegerPolyhedron(
      presburger::PresburgerSpace::getSetSpace(bounds.size()))};
  for (auto [variable, interval] : llvm::enumerate(bounds)) {
    whole.set.addBound(presburger::BoundType::LB, variable, interval.least);
    whole.set.addBound(presburger::BoundType::UB, variable, interval.most);
  }
  for (const Formula *formula : formulas)
    whole.add(formula);
  return Search(budget).refute(whole);
}
