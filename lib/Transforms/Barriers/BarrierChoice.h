//===- BarrierChoice.h - Weigh sets of barriers -----------------*- C++ -*-===//

#ifndef KERNEL_LIB_TRANSFORMS_BARRIERS_BARRIERCHOICE_H
#define KERNEL_LIB_TRANSFORMS_BARRIERS_BARRIERCHOICE_H

#include "kernel/Analysis/Hazards/Cover.h"

namespace mlir::kernel {

using Points = llvm::SetVector<Operation *>;

/// The barriers of `kernel` that wait for the whole workgroup.
Points getBarriers(FuncOp kernel);

/// The cheapest points that cut `hazards`, with every pinned barrier. Between
/// equals, a barrier that is written wins over a new one.
Points choosePoints(const Trace &trace, ArrayRef<Hazard> hazards);

/// Whether `after` is expected to be passed less often than `before`, and no
/// more often however the branches go and if loops make just one trip.
bool isCheaper(const Trace &trace, const Points &after, const Points &before);

/// The hazards that `point` cuts.
SmallVector<const Hazard *> getHazardsAt(Operation *point,
                                         ArrayRef<Hazard> hazards);

/// Makes `point` a barrier, or puts one before it, that orders `spaces`.
BarrierOp placeBarrier(Operation *point, Spaces spaces);

} // namespace mlir::kernel

#endif // KERNEL_LIB_TRANSFORMS_BARRIERS_BARRIERCHOICE_H
