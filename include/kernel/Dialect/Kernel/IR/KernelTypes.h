//===- KernelTypes.h - The kernel dialect, attributes and types -*- C++ -*-===//

#ifndef KERNEL_DIALECT_KERNEL_IR_KERNELTYPES_H
#define KERNEL_DIALECT_KERNEL_IR_KERNELTYPES_H

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Dialect.h"
#include "mlir/IR/OpImplementation.h"

#include "kernel/Dialect/Kernel/IR/KernelDialect.h.inc"
#include "kernel/Dialect/Kernel/IR/KernelEnums.h.inc"

#define GET_ATTRDEF_CLASSES
#include "kernel/Dialect/Kernel/IR/KernelAttributes.h.inc"

#define GET_TYPEDEF_CLASSES
#include "kernel/Dialect/Kernel/IR/KernelTypes.h.inc"

namespace mlir::kernel {

/// Whether memory may hold `type`, which is then of a fixed size.
bool isDataType(Type type);

/// The array of run-time length that `type` is, or has as its last member; or
/// null.
ArrayType getOpenArray(Type type);

/// Whether a storage buffer may hold `type`.
bool isBufferType(Type type);

/// Whether an SSA value may have `type`: data that is not marked unsigned.
bool isValueType(Type type);

/// The type that data of `type` is loaded as: ui32 as i32, and so on.
Type getValueType(Type type);

/// Whether `type` is a vector, matrix, struct or array.
bool isComposite(Type type);

/// How many direct parts a composite has, or `ShapedType::kDynamic`.
int64_t getPartCount(Type composite);

/// The type of a direct part. Only a struct looks at `position`.
Type getPartType(Type composite, int64_t position = 0);

/// How many scalars data of `type` holds; saturates.
uint64_t getScalarCount(Type type);
/// The same for a buffer, whose open array has `openLength` elements.
uint64_t getScalarCount(Type type, uint64_t openLength);

/// The parts that lead from `type` to its scalar at `position`, and the other
/// way round. Scalars count in the order of their paths.
SmallVector<int64_t> getScalarPath(Type type, uint64_t position);
uint64_t getScalarPosition(Type type, ArrayRef<int64_t> path);

/// The type of the scalar at `position`, which keeps its signedness.
Type getScalarType(Type type, uint64_t position);

/// `space` as a barrier names it; none for memory that needs no ordering.
Spaces getSpaces(Space space);

} // namespace mlir::kernel

#endif // KERNEL_DIALECT_KERNEL_IR_KERNELTYPES_H
