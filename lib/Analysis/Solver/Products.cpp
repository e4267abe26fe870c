//===- Products.cpp - What linear constraints miss of products ------------===//
//
// There is one rule: a constraint may be multiplied by what is not negative.
// From y < h and w >= 0 follows wy + w <= wh, which is linear in the variables
// wy, w and wh. Applied to bounds, it gives McCormick's envelope of a product.
// A lemma is sound since:
//
//  1. An inequality is multiplied only by the distance of a variable from one
//     of its limits. An equality may be multiplied by anything.
//  2. It has the grounds of the constraint and of the limit.
//
// It is made only if all its products are variables already, and the point in
// hand breaks it. So there are few, and each is of use.
//
//===----------------------------------------------------------------------===//

#include "Products.h"

using namespace mlir;
using namespace mlir::kernel;

Point kernel::multiplyOut(const Problem &problem, Point point) {
  for (const Product &product : problem.getProducts())
    point[product.result] = point[product.factor] * point[product.cofactor];
  return point;
}

/// The tightest lower or upper limit of `variable`, as an inequality.
static Constraint findLimit(const Problem &problem, ArrayRef<Constraint> known,
                            unsigned variable, bool isLower) {
  const Interval &bounds = problem.getBounds()[variable];
  Linear own = Linear::ofVariable(variable);
  Constraint limit{isLower ? own - bounds.least : Linear(bounds.most) - own};
  for (const Constraint &other : known)
    if (other.value.parts == limit.value.parts &&
        other.value.constant < limit.value.constant)
      limit = {other.value, false, other.grounds};
  return limit;
}

/// `constraint` times the distance of a variable from its `limit`.
static std::optional<Constraint> multiply(const Problem &problem,
                                          const Constraint &constraint,
                                          const Constraint &limit) {
  const auto &[variable, sign] = limit.value.parts[0];
  std::optional<Linear> product =
      problem.findMultiple(constraint.value, variable);
  if (!product)
    return std::nullopt;
  if (constraint.isEquality)
    return Constraint{*product, true, constraint.grounds};
  return Constraint{
      Linear::combine(*product, sign, constraint.value, limit.value.constant),
      false, constraint.grounds | limit.grounds};
}

std::optional<Constraint> kernel::multiplyByBase(const Problem &problem,
                                                 ArrayRef<Constraint> known,
                                                 const Constraint &constraint,
                                                 unsigned base) {
  return multiply(problem, constraint,
                  findLimit(problem, known, base, /*isLower=*/true));
}

/// Of the constraints, or with `ofBounds` of the bounds.
static SmallVector<Constraint, 0> findMultiples(const Problem &problem,
                                                ArrayRef<Constraint> known,
                                                unsigned factor, bool isLower,
                                                bool ofBounds,
                                                const Point &point) {
  SmallVector<Constraint, 0> multiples;
  Constraint limit = findLimit(problem, known, factor, isLower);
  auto add = [&](const Constraint &other) {
    // A point that breaks `other` tells nothing of products.
    if (std::optional<Constraint> lemma = multiply(problem, other, limit);
        lemma && !lemma->holdsAt(point) && other.holdsAt(point))
      multiples.push_back(std::move(*lemma));
  };
  if (!ofBounds)
    llvm::for_each(known, add);
  for (const Product &product : problem.getProducts())
    if (ofBounds && product.factor == factor)
      for (bool isOwnLower : {true, false})
        add(findLimit(problem, {}, product.cofactor, isOwnLower));
  return multiples;
}

/// Each lemma slows elimination, and those of far limits most, by their large
/// numbers. So only the first kind that has any is given.
SmallVector<Constraint, 0> kernel::findLemmas(const Problem &problem,
                                              ArrayRef<Constraint> known,
                                              const Point &point,
                                              Budget &budget) {
  llvm::SetVector<unsigned> factors;
  for (const Product &product : problem.getProducts())
    factors.insert(product.factor);
  SmallVector<Constraint, 0> lemmas;
  for (bool ofBounds : {false, true})
    for (bool isLower : {true, false}) {
      budget.spend(ofBounds ? 256 * problem.getProducts().size()
                            : 8 * factors.size() * known.size());
      for (unsigned factor : factors)
        for (Constraint &lemma :
             findMultiples(problem, known, factor, isLower, ofBounds, point))
          if (llvm::none_of(llvm::concat<const Constraint>(known, lemmas),
                            [&](const Constraint &old) {
                              return old.value == lemma.value;
                            }))
            lemmas.push_back(std::move(lemma));
      if (!lemmas.empty())
        return lemmas;
    }
  return lemmas;
}

static Digits getDigits(const Problem &problem, const Linear &value,
                        unsigned base) {
  Digits digits{base, 0, value};
  auto carry = [&](unsigned variable, const Linear &cofactor) {
    if (const Integer *factor = value.findFactor(variable)) {
      digits.high = digits.high + cofactor * *factor;
      digits.low = digits.low - Linear::ofVariable(variable) * *factor;
    }
  };
  for (const Product &product : problem.getProducts())
    if (product.factor == base)
      carry(product.result, Linear::ofVariable(product.cofactor));
  carry(base, 1);
  return digits;
}

std::optional<Digits> kernel::findDigits(const Problem &problem,
                                         const Linear &value) {
  llvm::SmallSetVector<unsigned, 8> bases;
  for (const Product &product : problem.getProducts())
    if (value.findFactor(product.result))
      bases.insert(product.factor);
  std::optional<Digits> best;
  Integer bestSpan;
  for (unsigned base : bases) {
    Digits digits = getDigits(problem, value, base);
    auto [least, most] = digits.low.getBounds(problem.getBounds());
    if (!best || most - least < bestSpan) {
      best = std::move(digits);
      bestSpan = most - least;
    }
  }
  return best;
}

SmallVector<Linear> kernel::findDisorders(const Problem &problem,
                                          const Point &point) {
  ArrayRef<Interval> bounds = problem.getBounds();
  SmallVector<Linear> differences;
  for (const Product &high : problem.getProducts())
    for (const Product &low : problem.getProducts()) {
      if (high.factor != low.factor ||
          bounds[high.cofactor] != bounds[low.cofactor])
        continue;
      Integer steps = point[high.cofactor] - point[low.cofactor];
      Integer distance = point[high.result] - point[low.result];
      if (steps == 0 ? distance > 0
                     : steps > 0 && distance < point[high.factor] &&
                           bounds[high.factor].least >= 0)
        differences.push_back(Linear::ofVariable(high.cofactor) -
                              Linear::ofVariable(low.cofactor));
    }
  return differences;
}
