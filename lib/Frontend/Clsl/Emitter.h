//===- Emitter.h - From the typed tree to the kernel dialect ----*- C++ -*-===//

#ifndef KERNEL_LIB_FRONTEND_CLSL_EMITTER_H
#define KERNEL_LIB_FRONTEND_CLSL_EMITTER_H

#include "Tree.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"
#include "llvm/Support/SourceMgr.h"

namespace mlir::kernel::clsl {

/// Takes shaders that were checked without a fault, and so cannot fail.
OwningOpRef<ModuleOp> emitShaders(const std::deque<Routine> &shaders,
                                  llvm::SourceMgr &source,
                                  MLIRContext *context);

} // namespace mlir::kernel::clsl

#endif // KERNEL_LIB_FRONTEND_CLSL_EMITTER_H
