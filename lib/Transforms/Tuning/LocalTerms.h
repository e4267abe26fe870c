//===- LocalTerms.h - Compute a term of the local id ------------*- C++ -*-===//

#ifndef KERNEL_LIB_TRANSFORMS_TUNING_LOCALTERMS_H
#define KERNEL_LIB_TRANSFORMS_TUNING_LOCALTERMS_H

#include "kernel/Analysis/Symbolic/Trace.h"

namespace mlir::kernel {

/// Emits code for `term`, which the local id must decide.
Value materialize(ImplicitLocOpBuilder &builder, const Trace &trace,
                  TermRef term);

/// Erases the shared memories that nothing reads, with their stores.
void eraseUnreadShared(FuncOp kernel);

} // namespace mlir::kernel

#endif // KERNEL_LIB_TRANSFORMS_TUNING_LOCALTERMS_H
