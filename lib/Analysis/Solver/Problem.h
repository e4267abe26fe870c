//===- Problem.h - Polynomial constraints with alternatives -----*- C++ -*-===//
//
// A product of variables is a variable too, so every constraint is linear:
// x + w * y has the variables x and wy. Only the search knows what wy means.
//
//===----------------------------------------------------------------------===//

#ifndef KERNEL_LIB_ANALYSIS_SOLVER_PROBLEM_H
#define KERNEL_LIB_ANALYSIS_SOLVER_PROBLEM_H

#include "Elimination.h"

#include <deque>

namespace mlir::kernel {

/// How soon an alternative is likely to be of use, the soonest first: it is a
/// test in the kernel, says how two invocations differ, or gives a variable its
/// value.
enum class Urgency : uint8_t { Test, Difference, Definition };

/// A constraint on `value`, or a combination of `parts`. With no parts, `All`
/// is true and `Any` is false. There is no negation: whoever builds a formula
/// pushes that down to the constraints.
struct Formula {
  enum class Kind { NotNegative, Zero, All, Any };

  bool isTrue() const { return kind == Kind::All && parts.empty(); }
  bool isFalse() const { return kind == Kind::Any && parts.empty(); }
  bool holdsAt(const Point &point) const;

  Kind kind;
  Linear value;
  SmallVector<const Formula *, 2> parts;
  /// Of an alternative.
  Urgency urgency = Urgency::Test;
};

/// One way to write the variable `result` as a plain variable times another.
struct Product {
  unsigned result, factor, cofactor;
};

/// Grows by what is required of it, and narrows its bounds as it does. The
/// formulas that it makes are simplified for the bounds so far.
class Problem {
public:
  /// Gives a constant if `interval` has one value.
  Linear addVariable(Interval interval);
  /// A product that is too large is a new variable, which nothing ties to it.
  Linear multiply(const Linear &lhs, const Linear &rhs);

  const Formula *atMost(const Linear &lhs, const Linear &rhs);
  const Formula *same(const Linear &lhs, const Linear &rhs);
  const Formula *differ(const Linear &lhs, const Linear &rhs) {
    return any({atMost(lhs + 1, rhs), atMost(rhs + 1, lhs)});
  }
  const Formula *within(const Linear &value, const Interval &interval) {
    return all({atMost(interval.least, value), atMost(value, interval.most)});
  }
  const Formula *all(ArrayRef<const Formula *> parts) {
    return join(Formula::Kind::All, parts);
  }
  const Formula *any(ArrayRef<const Formula *> parts) {
    return join(Formula::Kind::Any, parts);
  }

  void require(const Formula *formula, Urgency urgency = Urgency::Test);
  /// Narrows the bounds by all that is required, and settles the alternatives
  /// that they decide.
  void propagate();
  /// The same, and takes more trouble over the products that might wrap.
  void narrowProducts();

  /// What `value` can be in a solution.
  Interval getBounds(const Linear &value) const;
  /// The same, but slower, and narrower where the constraints relate factors.
  Interval findBounds(const Linear &value) const;
  /// Whether it is plain that there is no solution.
  bool isContradictory() const { return contradictory; }
  size_t getFormulaCount() const { return formulas.size(); }

  ArrayRef<Interval> getBounds() const { return bounds; }
  ArrayRef<Constraint> getConstraints() const { return constraints; }
  ArrayRef<const Formula *> getAlternatives() const { return alternatives; }
  /// Each comes after those that make its cofactor.
  ArrayRef<Product> getProducts() const { return products; }
  /// `value` times a variable, if that takes no new one.
  std::optional<Linear> findMultiple(const Linear &value,
                                     unsigned factor) const;

private:
  /// Plain variables, in order.
  using Monomial = SmallVector<unsigned, 4>;

  unsigned getVariable(const Monomial &monomial);
  Integer findMost(Linear value) const;
  Linear foldFixed(const Linear &value) const;
  const Formula *join(Formula::Kind kind, ArrayRef<const Formula *> parts);
  const Formula *simplify(const Formula *formula);
  void narrow(unsigned variable, const Interval &interval);
  void narrowIfWide(unsigned product);
  void narrowBy(const Linear &notNegative);
  void narrowBy(const Constraint &constraint);
  void narrowBy(const Product &product);

  std::vector<Interval> bounds;
  std::vector<Monomial> monomials;
  std::map<Monomial, unsigned> variablesByMonomial;
  std::vector<Product> products;
  DenseMap<std::pair<unsigned, unsigned>, unsigned> productResults;

  std::deque<Formula> formulas;
  const Formula truth{Formula::Kind::All}, falsehood{Formula::Kind::Any};
  std::vector<Constraint> constraints;
  SmallVector<const Formula *> alternatives;
  bool contradictory = false, hasNarrowed = false;
};

} // namespace mlir::kernel

#endif // KERNEL_LIB_ANALYSIS_SOLVER_PROBLEM_H
