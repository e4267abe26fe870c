//===- Cover.h - The cheapest points that cut all hazards -------*- C++ -*-===//
//
// Each hazard is a set of points, and a right choice of barriers has one of
// each set: a weighted hitting set. For {A}, {A, B} and {B, C} it is A and the
// cheaper of B and C. A poor choice costs time, and is never wrong.
//
//===----------------------------------------------------------------------===//

#ifndef KERNEL_ANALYSIS_HAZARDS_COVER_H
#define KERNEL_ANALYSIS_HAZARDS_COVER_H

#include "kernel/Analysis/Hazards/Hazards.h"

namespace mlir::kernel {

/// Chooses a point of each hazard that has any, at the least cost in all. That
/// is NP-hard, so a large tangle gets the best choice found within a budget.
/// No point that is chosen can be left out.
llvm::SetVector<Operation *>
findCover(ArrayRef<Hazard> hazards, function_ref<double(Operation *)> getCost);

} // namespace mlir::kernel

#endif // KERNEL_ANALYSIS_HAZARDS_COVER_H
