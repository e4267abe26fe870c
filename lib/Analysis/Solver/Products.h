//===- Products.h - What linear constraints miss of products ----*- C++ -*-===//

#ifndef KERNEL_LIB_ANALYSIS_SOLVER_PRODUCTS_H
#define KERNEL_LIB_ANALYSIS_SOLVER_PRODUCTS_H

#include "Problem.h"

namespace mlir::kernel {

/// `point`, with each product worked out from its factors.
Point multiplyOut(const Problem &problem, Point point);

/// Constraints that follow from `known` and the bounds, and that `point` breaks
/// since it has a product wrong.
SmallVector<Constraint, 0> findLemmas(const Problem &problem,
                                      ArrayRef<Constraint> known,
                                      const Point &point, Budget &budget);

/// The lemma of `constraint` and the lower limit of `base`, if there is one.
std::optional<Constraint> multiplyByBase(const Problem &problem,
                                         ArrayRef<Constraint> known,
                                         const Constraint &constraint,
                                         unsigned base);

/// A value as `base * high + low`, where the base is a variable.
struct Digits {
  unsigned base;
  Linear high, low;
};

/// In the base that leaves the least to the low digit. Nothing if it has no
/// product.
std::optional<Digits> findDigits(const Problem &problem, const Linear &value);

/// For each two products with a factor in common, the difference of their
/// cofactors, if `point` has the products nearer or farther than that allows.
/// The cofactors have the same bounds, as one term has for two invocations.
SmallVector<Linear> findDisorders(const Problem &problem, const Point &point);

} // namespace mlir::kernel

#endif // KERNEL_LIB_ANALYSIS_SOLVER_PRODUCTS_H
