//===- Functions.h - Arithmetic on registers --------------------*- C++ -*-===//
//
// A register holds a scalar's bits in its low end, and zeros above them.
//
//===----------------------------------------------------------------------===//

#ifndef KERNEL_LIB_INTERPRETER_FUNCTIONS_H
#define KERNEL_LIB_INTERPRETER_FUNCTIONS_H

#include "kernel/Dialect/Kernel/IR/KernelOps.h"

namespace mlir::kernel::interpreter {

using Bits = uint64_t;

/// Ignores the operands that its op lacks.
using Function = Bits (*)(Bits, Bits, Bits);

/// Null unless `op` is arithmetic on scalars. What `arith` leaves undefined is
/// as the total ops of `kernel` have it.
Function getFunction(Operation *op);

/// What a counted loop needs.
Function getIntegerTest(Type type, arith::CmpIPredicate predicate);
Function getIntegerSum(Type type);

/// How `combine` joins two lanes, and the value that changes nothing.
Function getCombiner(CombineOp combine);
/// What `atomic` leaves, given the former value and its own.
Function getChange(AtomicOp atomic);
Bits getIdentity(CombineOp combine);

/// Prints an integer as signed unless `type` is marked unsigned.
std::string formatScalar(Type type, Bits bits);

} // namespace mlir::kernel::interpreter

#endif // KERNEL_LIB_INTERPRETER_FUNCTIONS_H
