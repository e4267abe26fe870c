//===- Variants.h - The tuned forms of one kernel ---------------*- C++ -*-===//

#ifndef KERNEL_LIB_DRIVER_VARIANTS_H
#define KERNEL_LIB_DRIVER_VARIANTS_H

#include "kernel/Driver/Bundle.h"
#include "kernel/Driver/Pipelines.h"

namespace mlir::kernel {

inline void addChecks(FuncOp kernel) { kernel->removeAttr(uncheckedAttrName); }

/// The form of `source` for a large launch. Null on failure.
OwningOpRef<ModuleOp> createTuned(FuncOp source, const TuneOptions &options);

/// Gives `add` each form of `source` that one of its launches may take, the
/// best first. Their attributes say what they assume. Where `options` make a
/// choice, they assume nothing of a launch's size, and are made for one of
/// `workgroups`.
LogicalResult
addTunedVariants(FuncOp source, const TuneOptions &options,
                 function_ref<LogicalResult(ModuleOp)> add,
                 std::optional<uint64_t> workgroups = std::nullopt);

} // namespace mlir::kernel

#endif // KERNEL_LIB_DRIVER_VARIANTS_H
