//===- Formula.h - Linear constraints with alternatives ---------*- C++ -*-===//

#ifndef KERNEL_LIB_ANALYSIS_SOLVER_FORMULA_H
#define KERNEL_LIB_ANALYSIS_SOLVER_FORMULA_H

#include "kernel/Analysis/Solver/Enumerator.h"
#include "llvm/ADT/DynamicAPInt.h"

namespace mlir::kernel {

/// Never overflows. Small values cost little more than an `int64_t`.
using Integer = llvm::DynamicAPInt;

/// A constant plus multiples of variables.
struct Linear {
  Linear(Integer constant = Integer(0)) : constant(std::move(constant)) {}
  Linear(int64_t constant) : constant(constant) {}
  static Linear ofVariable(unsigned variable);

  Linear operator+(const Linear &other) const;
  Linear operator*(const Integer &factor) const;
  Linear operator-(const Linear &other) const {
    return *this + other * Integer(-1);
  }

  /// By variable; those past the end are 0.
  SmallVector<Integer> factors;
  Integer constant;
};

/// A constraint on `value`, or a combination of `parts`. With no parts, `All`
/// is true and `Any` is false. There is no negation: whoever builds a formula
/// pushes that down to the constraints.
struct Formula {
  enum class Kind { NotNegative, Zero, All, Any };
  Kind kind;
  Linear value;
  SmallVector<const Formula *, 2> parts;
};

/// Both ends are included.
struct Interval {
  Integer least, most;
};

/// The least and the most that `value` can be, with each variable anywhere
/// within its `bounds`.
Interval getBounds(const Linear &value, ArrayRef<Interval> bounds);

/// Whether it is proven that no integers within `bounds` satisfy all
/// `formulas`. False means only that no proof was found.
bool isUnsatisfiable(ArrayRef<Interval> bounds,
                     ArrayRef<const Formula *> formulas, Budget &budget);

} // namespace mlir::kernel

#endif // KERNEL_LIB_ANALYSIS_SOLVER_FORMULA_H
