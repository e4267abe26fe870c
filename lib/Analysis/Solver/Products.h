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

/// A value as `base * high + low`, where the base is a variable.
struct Digits {
  Linear high, low;
};

/// In the base that most of its products have. Nothing if it has no product.
std::optional<Digits> findDigits(const Problem &problem, const Linear &value);

/// The difference of the cofactors of two products that have a factor in
/// common, where `point` has the products nearer than the cofactors allow.
std::optional<Linear> findDisorder(const Problem &problem, const Point &point);

} // namespace mlir::kernel

#endif // KERNEL_LIB_ANALYSIS_SOLVER_PRODUCTS_H
