//===- Linear.cpp - Sums of multiples of integer variables ----------------===//

#include "Linear.h"

using namespace mlir;
using namespace mlir::kernel;

Integer kernel::getPowerOfTwo(unsigned exponent) {
  constexpr unsigned mostAtOnce = 62;
  if (exponent <= mostAtOnce)
    return Integer(int64_t{1} << exponent);
  return getPowerOfTwo(mostAtOnce) * getPowerOfTwo(exponent - mostAtOnce);
}

Interval Interval::operator*(const Interval &other) const {
  if (least >= 0 && other.least >= 0)
    return {least * other.least, most * other.most};
  auto [low, high] = std::minmax({least * other.least, least * other.most,
                                  most * other.least, most * other.most});
  return {low, high};
}

Linear Linear::ofVariable(unsigned variable) {
  Linear linear;
  linear.parts.push_back({variable, Integer(1)});
  return linear;
}

Linear Linear::combine(const Linear &lhs, const Integer &lhsFactor,
                       const Linear &rhs, const Integer &rhsFactor) {
  Linear sum(lhs.constant * lhsFactor + rhs.constant * rhsFactor);
  const Part *left = lhs.parts.begin(), *right = rhs.parts.begin();
  while (left != lhs.parts.end() || right != rhs.parts.end()) {
    unsigned variable =
        std::min(left == lhs.parts.end() ? UINT_MAX : left->variable,
                 right == rhs.parts.end() ? UINT_MAX : right->variable);
    Integer factor(0);
    if (left != lhs.parts.end() && left->variable == variable)
      factor = (left++)->factor * lhsFactor;
    if (right != rhs.parts.end() && right->variable == variable)
      factor += (right++)->factor * rhsFactor;
    if (factor != 0)
      sum.parts.push_back({variable, factor});
  }
  return sum;
}

Linear Linear::operator*(const Integer &factor) const {
  if (factor == 0)
    return 0;
  Linear product = *this;
  product.constant *= factor;
  for (Part &part : product.parts)
    part.factor *= factor;
  return product;
}

const Integer *Linear::findFactor(unsigned variable) const {
  for (const Part &part : parts)
    if (part.variable == variable)
      return &part.factor;
  return nullptr;
}

Integer Linear::evaluate(const Point &point) const {
  Integer sum = constant;
  for (const Part &part : parts)
    sum += part.factor * point[part.variable];
  return sum;
}

Interval Linear::getBounds(ArrayRef<Interval> bounds) const {
  Interval sum{constant, constant};
  for (const auto &[variable, factor] : parts) {
    const Interval &own = bounds[variable];
    sum.least += factor * (factor < 0 ? own.most : own.least);
    sum.most += factor * (factor < 0 ? own.least : own.most);
  }
  return sum;
}

/// A number that was ever large stays in the slow form, as does all that is
/// made of it, until it is made anew.
static bool shrink(Integer &number) {
  if (number < INT64_MIN || number > INT64_MAX)
    return false;
  number = Integer(static_cast<int64_t>(number));
  return true;
}

bool Linear::shrink() {
  bool isSmall = ::shrink(constant);
  for (Part &part : parts)
    isSmall &= ::shrink(part.factor);
  return isSmall;
}

bool Linear::reduce() {
  Integer divisor(0);
  for (const Part &part : parts) {
    divisor = gcd(divisor, abs(part.factor));
    if (divisor == 1)
      break;
  }
  if (divisor <= 1)
    return true;
  for (Part &part : parts)
    part.factor /= divisor;
  bool isExact = constant % divisor == 0;
  constant = floorDiv(constant, divisor);
  return isExact;
}
