//===- Preconditions.h - From ASSUME to a claim -----------------*- C++ -*-===//

#ifndef KERNEL_LIB_FRONTEND_CLSL_PRECONDITIONS_H
#define KERNEL_LIB_FRONTEND_CLSL_PRECONDITIONS_H

#include "Definitions.h"

namespace mlir::kernel::clsl {

/// Whether `form` is the built-in ASSUME, or a PROGN of those alone, as a macro
/// would make.
bool statesPreconditions(const Definitions &definitions, const Form &form);

/// Adds what such a form states to `shader`, or tells `problems` why not.
void checkPreconditions(Definitions &definitions, Routine &shader,
                        const Form &form, Problems &problems);

} // namespace mlir::kernel::clsl

#endif // KERNEL_LIB_FRONTEND_CLSL_PRECONDITIONS_H
