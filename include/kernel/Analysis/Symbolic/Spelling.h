//===- Spelling.h - Terms and accesses as text ------------------*- C++ -*-===//

#ifndef KERNEL_ANALYSIS_SYMBOLIC_SPELLING_H
#define KERNEL_ANALYSIS_SYMBOLIC_SPELLING_H

#include "kernel/Analysis/Symbolic/Trace.h"

namespace mlir::kernel {

/// "(group.x * 64) + local.x", and the like. Any other symbol is a letter for
/// who agrees on it (`launch`, `workgroup` or `invocation`) and its number.
std::string spell(const Trace &trace, TermRef term);

/// "write tile[local.x] at line 7", and the like.
std::string spell(const Trace &trace, const Step &access);

} // namespace mlir::kernel

#endif // KERNEL_ANALYSIS_SYMBOLIC_SPELLING_H
