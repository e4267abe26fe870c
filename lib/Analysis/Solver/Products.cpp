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

/// Nothing if that takes a product which is no variable.
static std::optional<Linear> multiply(const Problem &problem,
                                      const Linear &value, unsigned factor) {
  Linear product;
  for (const Linear::Part &part : value.parts) {
    std::optional<unsigned> result = problem.findProduct(factor, part.variable);
    if (!result)
      return std::nullopt;
    product.parts.push_back({*result, part.factor});
  }
  llvm::sort(product.parts, [](const auto &lhs, const auto &rhs) {
    return lhs.variable < rhs.variable;
  });
  return product + Linear::ofVariable(factor) * value.constant;
}

static void addLemmas(const Problem &problem, ArrayRef<Constraint> known,
                      const Point &point, unsigned factor, bool isLower,
                      SmallVectorImpl<Constraint> &lemmas) {
  Constraint limit = findLimit(problem, known, factor, isLower);
  auto addMultiple = [&](const Constraint &other) {
    std::optional<Linear> product = multiply(problem, other.value, factor);
    if (!product)
      return;
    Constraint lemma{*product, other.isEquality, other.grounds};
    if (!other.isEquality)
      lemma = {Linear::combine(*product, limit.value.parts[0].factor,
                               other.value, limit.value.constant),
               false, other.grounds | limit.grounds};
    // A point that breaks `other` tells nothing of products.
    if (!lemma.holdsAt(point) && other.holdsAt(point) &&
        llvm::none_of(
            llvm::concat<const Constraint>(known, lemmas),
            [&](const Constraint &old) { return old.value == lemma.value; }))
      lemmas.push_back(std::move(lemma));
  };
  for (const Constraint &other : known)
    addMultiple(other);
  for (const Product &product : problem.getProducts())
    if (product.factor == factor)
      for (bool isOwnLower : {true, false})
        addMultiple(findLimit(problem, {}, product.cofactor, isOwnLower));
}

SmallVector<Constraint, 0> kernel::findLemmas(const Problem &problem,
                                              ArrayRef<Constraint> known,
                                              const Point &point,
                                              Budget &budget) {
  llvm::SetVector<unsigned> factors;
  for (const Product &product : problem.getProducts())
    factors.insert(product.factor);
  // Upper limits are mostly far off, and their large numbers blunt elimination.
  SmallVector<Constraint, 0> lemmas;
  for (bool isLower : {true, false}) {
    budget.spend(8 * factors.size() * known.size() +
                 256 * problem.getProducts().size());
    for (unsigned factor : factors)
      addLemmas(problem, known, point, factor, isLower, lemmas);
    if (!lemmas.empty())
      break;
  }
  return lemmas;
}

std::optional<Digits> kernel::findDigits(const Problem &problem,
                                         const Linear &value) {
  llvm::MapVector<unsigned, SmallVector<Product>> byFactor;
  for (const Product &product : problem.getProducts())
    if (value.findFactor(product.result))
      byFactor[product.factor].push_back(product);
  if (byFactor.empty())
    return std::nullopt;
  auto &[base, products] =
      *llvm::max_element(byFactor, [](const auto &lhs, const auto &rhs) {
        return lhs.second.size() < rhs.second.size();
      });
  Digits digits{0, value};
  auto carry = [&](unsigned variable, const Linear &cofactor) {
    if (const Integer *factor = value.findFactor(variable)) {
      digits.high = digits.high + cofactor * *factor;
      digits.low = digits.low - Linear::ofVariable(variable) * *factor;
    }
  };
  for (const Product &product : products)
    carry(product.result, Linear::ofVariable(product.cofactor));
  carry(base, 1);
  return digits;
}

std::optional<Linear> kernel::findDisorder(const Problem &problem,
                                           const Point &point) {
  for (const Product &high : problem.getProducts())
    for (const Product &low : problem.getProducts()) {
      if (high.factor != low.factor || high.result == low.result ||
          problem.getBounds()[high.factor].least < 0)
        continue;
      Integer steps = point[high.cofactor] - point[low.cofactor];
      Integer distance = point[high.result] - point[low.result];
      if (steps == 0 ? distance != 0
                     : steps > 0 && distance < point[high.factor])
        return Linear::ofVariable(high.cofactor) -
               Linear::ofVariable(low.cofactor);
    }
  return std::nullopt;
}
