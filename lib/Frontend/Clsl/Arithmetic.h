//===- Arithmetic.h - Common Lisp's numbers in MLIR's ops -------*- C++ -*-===//

#ifndef KERNEL_LIB_FRONTEND_CLSL_ARITHMETIC_H
#define KERNEL_LIB_FRONTEND_CLSL_ARITHMETIC_H

#include "Tree.h"
#include "mlir/IR/Builders.h"

namespace mlir::kernel::clsl {

/// The scalars of a scalar, vector or matrix, in memory order.
SmallVector<Value> createScalars(OpBuilder &builder, Location location,
                                 Value value);

/// The scalar, vector or matrix of `type` that holds `scalars`.
Value createFromScalars(OpBuilder &builder, Location location, Type type,
                        ValueRange scalars);

/// `integer` as an unsigned number of `type`. One that is negative or too large
/// stays larger than any index or shift count that is in range.
Value createSaturated(OpBuilder &builder, Location location, Value integer,
                      bool isUnsigned, Type type);

/// Emits `expr`, a primitive, whose operands have the given values.
Value createPrimitive(OpBuilder &builder, Location location, const Expr &expr,
                      ValueRange operands);

} // namespace mlir::kernel::clsl

#endif // KERNEL_LIB_FRONTEND_CLSL_ARITHMETIC_H
