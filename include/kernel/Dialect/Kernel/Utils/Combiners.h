//===- Combiners.h - Operations whose order does not matter -----*- C++ -*-===//
//
// An `AtomicKind` names each of them here, whichever op performs it.
//
//===----------------------------------------------------------------------===//

#ifndef KERNEL_DIALECT_KERNEL_UTILS_COMBINERS_H
#define KERNEL_DIALECT_KERNEL_UTILS_COMBINERS_H

#include "kernel/Dialect/Kernel/IR/KernelOps.h"

namespace mlir::kernel {

/// What an `arith` op, an atomic or a `kernel.combine` combines with, if that
/// is commutative and associative. A float's operation counts only if
/// `ofFloats`.
std::optional<AtomicKind> getCombiner(Operation *op, bool ofFloats = false);

/// The bits of the value that `kind` leaves its other operand alone with.
uint64_t getIdentityBits(AtomicKind kind, Type type);
Value createIdentity(ImplicitLocOpBuilder &builder, AtomicKind kind, Type type);
Value createCombination(ImplicitLocOpBuilder &builder, AtomicKind kind,
                        Value lhs, Value rhs);

/// Nothing for the kinds that subgroups lack.
std::optional<Combiner> getSubgroupCombiner(AtomicKind kind);

} // namespace mlir::kernel

#endif // KERNEL_DIALECT_KERNEL_UTILS_COMBINERS_H
