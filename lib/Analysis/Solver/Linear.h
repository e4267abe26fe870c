//===- Linear.h - Sums of multiples of integer variables --------*- C++ -*-===//

#ifndef KERNEL_LIB_ANALYSIS_SOLVER_LINEAR_H
#define KERNEL_LIB_ANALYSIS_SOLVER_LINEAR_H

#include "mlir/Support/LLVM.h"
#include "llvm/ADT/DynamicAPInt.h"
#include "llvm/ADT/SmallVector.h"

namespace mlir::kernel {

/// Never overflows. Small values cost little more than an `int64_t`.
using Integer = llvm::DynamicAPInt;

Integer getPowerOfTwo(unsigned exponent);

/// Both ends are included.
struct Interval {
  bool isSingle() const { return least == most; }
  bool operator==(const Interval &) const = default;
  Interval operator*(const Interval &other) const;
  Interval intersect(const Interval &other) const {
    return {std::max(least, other.least), std::min(most, other.most)};
  }
  Interval unite(const Interval &other) const {
    return {std::min(least, other.least), std::max(most, other.most)};
  }

  Integer least, most;
};

/// A value for each variable.
using Point = std::vector<Integer>;

/// A constant plus multiples of variables.
struct Linear {
  struct Part {
    bool operator==(const Part &) const = default;

    unsigned variable;
    Integer factor;
  };

  Linear(Integer constant = Integer(0)) : constant(std::move(constant)) {}
  Linear(int64_t constant) : constant(constant) {}
  static Linear ofVariable(unsigned variable);
  /// `lhs * lhsFactor + rhs * rhsFactor`.
  static Linear combine(const Linear &lhs, const Integer &lhsFactor,
                        const Linear &rhs, const Integer &rhsFactor);

  Linear operator+(const Linear &other) const {
    return combine(*this, Integer(1), other, Integer(1));
  }
  Linear operator-(const Linear &other) const {
    return combine(*this, Integer(1), other, Integer(-1));
  }
  Linear operator*(const Integer &factor) const;
  Linear operator-() const { return *this * Integer(-1); }
  bool operator==(const Linear &) const = default;

  bool isConstant() const { return parts.empty(); }
  /// Null if `variable` has no part.
  const Integer *findFactor(unsigned variable) const;
  Integer evaluate(const Point &point) const;
  /// The least and the most that it can be, with each variable anywhere within
  /// its `bounds`.
  Interval getBounds(ArrayRef<Interval> bounds) const;
  /// Divides by the factors' greatest common divisor, and rounds the constant
  /// down: 2x - 1 >= 0 and x - 1 >= 0 hold for the same integers. Gives whether
  /// nothing was rounded.
  bool reduce();
  /// Changes no value, but makes arithmetic on the small ones quick again.
  /// Gives whether all are small.
  bool shrink();

  /// In the order of the variables; no factor is zero.
  SmallVector<Part, 4> parts;
  Integer constant;
};

} // namespace mlir::kernel

#endif // KERNEL_LIB_ANALYSIS_SOLVER_LINEAR_H
