//===- Problem.cpp - Polynomial constraints with alternatives -------------===//
//
// The solutions are those of all that was required, since:
//
//  1. A bound is narrowed only past values that no solution has.
//  2. A formula is simplified only where the bounds decide it, and the bounds
//     stay part of the problem.
//
//===----------------------------------------------------------------------===//

#include "Problem.h"

using namespace mlir;
using namespace mlir::kernel;

constexpr size_t maxDegree = 4;
constexpr size_t maxPartsOfProduct = 16;
constexpr size_t maxAddends = 128;

bool Formula::holdsAt(const Point &point) const {
  auto partHolds = [&](const Formula *part) { return part->holdsAt(point); };
  switch (kind) {
  case Kind::NotNegative:
    return value.evaluate(point) >= 0;
  case Kind::Zero:
    return value.evaluate(point) == 0;
  case Kind::All:
    return llvm::all_of(parts, partHolds);
  case Kind::Any:
    return llvm::any_of(parts, partHolds);
  }
  llvm_unreachable("every kind is handled");
}

//===----------------------------------------------------------------------===//
// Variables
//===----------------------------------------------------------------------===//

Linear Problem::addVariable(Interval interval) {
  contradictory |= interval.least > interval.most;
  if (interval.least >= interval.most)
    return interval.least;
  monomials.push_back({static_cast<unsigned>(bounds.size())});
  bounds.push_back(std::move(interval));
  return Linear::ofVariable(bounds.size() - 1);
}

/// Makes a variable for each divisor of `monomial` too.
unsigned Problem::getVariable(const Monomial &monomial) {
  if (monomial.size() == 1)
    return monomial[0];
  if (auto known = variablesByMonomial.find(monomial);
      known != variablesByMonomial.end())
    return known->second;
  llvm::MapVector<unsigned, unsigned> cofactors;
  for (auto [position, factor] : llvm::enumerate(monomial)) {
    Monomial rest = monomial;
    rest.erase(rest.begin() + position);
    cofactors[factor] = getVariable(rest);
  }
  unsigned result = bounds.size();
  bounds.push_back(bounds[cofactors.front().first] *
                   bounds[cofactors.front().second]);
  monomials.push_back(monomial);
  for (auto [factor, cofactor] : cofactors) {
    products.push_back({result, factor, cofactor});
    productResults[{factor, cofactor}] = result;
  }
  narrowIfWide(result);
  return variablesByMonomial[monomial] = result;
}

std::optional<Linear> Problem::findMultiple(const Linear &value,
                                            unsigned factor) const {
  Linear multiple;
  for (const Linear::Part &part : value.parts) {
    auto found = productResults.find({factor, part.variable});
    if (found == productResults.end())
      return std::nullopt;
    multiple.parts.push_back({found->second, part.factor});
  }
  llvm::sort(multiple.parts, [](const auto &lhs, const auto &rhs) {
    return lhs.variable < rhs.variable;
  });
  return multiple + Linear::ofVariable(factor) * value.constant;
}

Linear Problem::foldFixed(const Linear &value) const {
  Linear folded(value.constant);
  for (const Linear::Part &part : value.parts) {
    if (bounds[part.variable].isSingle())
      folded.constant += part.factor * bounds[part.variable].least;
    else
      folded.parts.push_back(part);
  }
  return folded;
}

Linear Problem::multiply(const Linear &lhs, const Linear &rhs) {
  Linear left = foldFixed(lhs), right = foldFixed(rhs);
  auto getDegree = [&](const Linear &value) {
    size_t degree = 0;
    for (const Linear::Part &part : value.parts)
      degree = std::max(degree, monomials[part.variable].size());
    return degree;
  };
  if (left.parts.size() * right.parts.size() > maxPartsOfProduct ||
      getDegree(left) + getDegree(right) > maxDegree)
    return addVariable(getBounds(left) * getBounds(right));
  Linear product = Linear::combine(left, right.constant, right, left.constant) -
                   left.constant * right.constant;
  for (const Linear::Part &first : left.parts)
    for (const Linear::Part &second : right.parts) {
      Monomial monomial = monomials[first.variable];
      llvm::append_range(monomial, monomials[second.variable]);
      llvm::sort(monomial);
      product = product + Linear::ofVariable(getVariable(monomial)) *
                              (first.factor * second.factor);
    }
  return product;
}

/// After 16g + l < 100, that sum is below 100, though its parts allow 111.
Interval Problem::getBounds(const Linear &value) const {
  Interval interval = value.getBounds(bounds);
  auto areOpposite = [](const Linear::Part &lhs, const Linear::Part &rhs) {
    return lhs.variable == rhs.variable && lhs.factor == -rhs.factor;
  };
  if (value.parts.size() < 2)
    return interval;
  for (const Constraint &known : constraints) {
    if (known.value.parts == value.parts)
      interval.least =
          std::max(interval.least, value.constant - known.value.constant);
    else if (llvm::equal(known.value.parts, value.parts, areOpposite))
      interval.most =
          std::min(interval.most, value.constant + known.value.constant);
  }
  return interval;
}

/// To add what is not negative can only raise a value, but may cancel its
/// widest parts. With y < h, to wy add w(h - 1 - y): so it is at most wh - w.
Integer Problem::findMost(Linear value) const {
  SmallVector<Linear> addends;
  for (const Constraint &known : constraints) {
    addends.push_back(known.value);
    if (known.isEquality)
      addends.push_back(-known.value);
  }
  llvm::SetVector<unsigned> factors;
  for (const Product &product : products)
    if (bounds[product.factor].least >= 0)
      factors.insert(product.factor);
  for (size_t next = 0; next < addends.size() && next < maxAddends; ++next)
    for (unsigned factor : factors)
      if (std::optional<Linear> multiple = findMultiple(addends[next], factor))
        addends.push_back(*multiple);

  Integer most = value.getBounds(bounds).most;
  for (size_t round = 0; round < 2 * maxDegree; ++round) {
    std::optional<Linear> best;
    for (const Linear &addend : addends)
      for (const auto &[variable, factor] : addend.parts) {
        const Integer *own = value.findFactor(variable);
        if (!own || (*own > 0) == (factor > 0))
          continue;
        Linear sum = Linear::combine(value, Integer(1), addend,
                                     ceilDiv(abs(*own), abs(factor)));
        if (Integer top = sum.getBounds(bounds).most; top < most)
          std::tie(most, best) = std::pair(top, sum);
      }
    if (!best)
      break;
    value = *best;
  }
  return most;
}

Interval Problem::findBounds(const Linear &value) const {
  return {-findMost(-value), findMost(value)};
}

//===----------------------------------------------------------------------===//
// Formulas
//===----------------------------------------------------------------------===//

const Formula *Problem::atMost(const Linear &lhs, const Linear &rhs) {
  Linear room = foldFixed(rhs - lhs);
  room.reduce();
  auto [least, most] = getBounds(room);
  if (least >= 0 || most < 0)
    return most < 0 ? &falsehood : &truth;
  return &formulas.emplace_back(Formula::Kind::NotNegative, std::move(room));
}

const Formula *Problem::same(const Linear &lhs, const Linear &rhs) {
  Linear difference = foldFixed(rhs - lhs);
  if (!difference.reduce())
    return &falsehood;
  auto [least, most] = getBounds(difference);
  if (least > 0 || most < 0)
    return &falsehood;
  if (least == most)
    return &truth;
  return &formulas.emplace_back(Formula::Kind::Zero, std::move(difference));
}

const Formula *Problem::join(Formula::Kind kind,
                             ArrayRef<const Formula *> parts) {
  Formula joined{kind};
  for (const Formula *part : parts) {
    if (kind == Formula::Kind::All ? part->isFalse() : part->isTrue())
      return part;
    if (part->kind == kind)
      llvm::append_range(joined.parts, part->parts);
    else
      joined.parts.push_back(part);
  }
  if (joined.parts.empty())
    return kind == Formula::Kind::All ? &truth : &falsehood;
  return joined.parts.size() == 1 ? joined.parts[0]
                                  : &formulas.emplace_back(std::move(joined));
}

/// Gives `formula` itself unless the bounds have come to decide a part of it.
const Formula *Problem::simplify(const Formula *formula) {
  if (formula->kind == Formula::Kind::All ||
      formula->kind == Formula::Kind::Any) {
    auto parts = llvm::map_to_vector(
        formula->parts, [&](const Formula *part) { return simplify(part); });
    return llvm::equal(parts, formula->parts) ? formula
                                              : join(formula->kind, parts);
  }
  bool isZero = formula->kind == Formula::Kind::Zero;
  auto [least, most] = formula->value.getBounds(bounds);
  if (most < 0 || (isZero && least > 0))
    return &falsehood;
  return least >= 0 && (!isZero || most == 0) ? &truth : formula;
}

void Problem::require(const Formula *formula, Urgency urgency) {
  if (formula->kind == Formula::Kind::All) {
    for (const Formula *part : formula->parts)
      require(part, urgency);
  } else if (formula->kind == Formula::Kind::Any) {
    contradictory |= formula->isFalse();
    if (urgency != formula->urgency)
      formula =
          &formulas.emplace_back(formula->kind, 0, formula->parts, urgency);
    alternatives.push_back(formula);
  } else {
    Constraint constraint{formula->value, formula->kind == Formula::Kind::Zero};
    narrowBy(constraint);
    // The bounds say all that there is to say of one variable.
    if (constraint.value.parts.size() > 1)
      constraints.push_back(std::move(constraint));
  }
}

//===----------------------------------------------------------------------===//
// Narrowing the bounds
//===----------------------------------------------------------------------===//

void Problem::narrow(unsigned variable, const Interval &interval) {
  Interval &own = bounds[variable];
  if (interval.least <= own.least && interval.most >= own.most)
    return;
  Interval both = own.intersect(interval);
  contradictory |= both.least > both.most;
  hasNarrowed = true;
  if (!contradictory)
    own = std::move(both);
}

/// The slack is the value with each variable at its best end. No variable can
/// move from that end by more than the slack pays for: in 7 - 2x >= 0 with x
/// from 0 to 9 the slack is 7 and a step costs 2, so x is at most 3. The best
/// ends stay, so one slack serves all variables.
void Problem::narrowBy(const Linear &notNegative) {
  Integer slack = notNegative.getBounds(bounds).most;
  contradictory |= slack < 0;
  for (const auto &[variable, factor] : notNegative.parts) {
    Integer reach = slack / abs(factor);
    const auto &[least, most] = bounds[variable];
    narrow(variable, factor > 0 ? Interval{most - reach, most}
                                : Interval{least, least + reach});
  }
}

void Problem::narrowBy(const Constraint &constraint) {
  narrowBy(constraint.value);
  if (constraint.isEquality)
    narrowBy(-constraint.value);
}

void Problem::narrowBy(const Product &product) {
  narrow(product.result, bounds[product.factor] * bounds[product.cofactor]);
  for (auto [own, other] : {std::pair(product.factor, product.cofactor),
                            {product.cofactor, product.factor}})
    if (bounds[own].least >= 0 && bounds[other].least > 0)
      narrow(own, {bounds[own].least,
                   bounds[product.result].most / bounds[other].least});
}

void Problem::narrowIfWide(unsigned product) {
  if (bounds[product].most > INT32_MAX)
    narrow(product, findBounds(Linear::ofVariable(product)));
}

void Problem::narrowProducts() {
  for (auto [variable, monomial] : llvm::enumerate(monomials))
    if (monomial.size() > 1)
      narrowIfWide(variable);
  propagate();
}

void Problem::propagate() {
  // Two constraints can narrow each other by one for ever.
  constexpr unsigned maxRounds = 4;
  for (unsigned round = 0;
       round < maxRounds && !contradictory && std::exchange(hasNarrowed, false);
       ++round) {
    for (const Product &product : products)
      narrowBy(product);
    for (const Constraint &constraint : constraints)
      narrowBy(constraint);
    for (const Formula *alternative : std::exchange(alternatives, {}))
      require(simplify(alternative), alternative->urgency);
  }
}
