//===- Remarks.h - Say what a pass did, and why -----------------*- C++ -*-===//
//
// These go through MLIR's remark engine: `kernel-opt --remarks-filter=.*`
// prints them, and `kernelc explain` gathers them.
//
//===----------------------------------------------------------------------===//

#ifndef KERNEL_EXPLAIN_REMARKS_H
#define KERNEL_EXPLAIN_REMARKS_H

#include "kernel/Analysis/Hazards/Hazards.h"

namespace mlir::kernel {

constexpr StringLiteral barrierCategory = "barriers";
constexpr StringLiteral tuningCategory = "tuning";

/// `fate` is a word such as "removed". `hazard` is what decided it, if
/// anything.
void remarkOnBarrier(Operation *barrier, StringRef fate, const Twine &reason,
                     const Hazard *hazard = nullptr);

void remarkApplied(Location location, StringRef pass, const Twine &what);
void remarkMissed(Location location, StringRef pass, const Twine &why);

/// "the write of 'tile' at line 3 and the read of 'tile' at line 5".
std::string describe(const Hazard &hazard);

} // namespace mlir::kernel

#endif // KERNEL_EXPLAIN_REMARKS_H
