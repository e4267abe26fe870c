//===- Search.h - Solve or refute a problem, case by case -------*- C++ -*-===//

#ifndef KERNEL_LIB_ANALYSIS_SOLVER_SEARCH_H
#define KERNEL_LIB_ANALYSIS_SOLVER_SEARCH_H

#include "Problem.h"

namespace mlir::kernel {

/// Whether it is proven that `problem` has no solution. False means only that
/// no proof was found.
bool isUnsatisfiable(const Problem &problem, Budget &budget);

/// A solution, with values near zero, if one is found.
std::optional<Point> findSolution(const Problem &problem, Budget &budget);

} // namespace mlir::kernel

#endif // KERNEL_LIB_ANALYSIS_SOLVER_SEARCH_H
