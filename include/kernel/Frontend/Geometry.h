//===- Geometry.h - Vector arithmetic for front ends ------------*- C++ -*-===//
//
// Vectors are lists of scalar components here, so that these serve host and
// device code alike.
//
//===----------------------------------------------------------------------===//

#ifndef KERNEL_FRONTEND_GEOMETRY_H
#define KERNEL_FRONTEND_GEOMETRY_H

#include "mlir/IR/Builders.h"

namespace mlir::kernel {

/// The direct parts of a composite device value.
SmallVector<Value> createParts(OpBuilder &builder, Location location,
                               Value composite);

/// Takes integers or floats, and sums from the left.
Value createDot(OpBuilder &builder, Location location, ValueRange lhs,
                ValueRange rhs);

/// Takes three floats on each side.
SmallVector<Value> createCross(OpBuilder &builder, Location location,
                               ValueRange lhs, ValueRange rhs);

Value createMagnitude(OpBuilder &builder, Location location, ValueRange vector);

SmallVector<Value> createNormalize(OpBuilder &builder, Location location,
                                   ValueRange vector);

/// `from * (1 - amount) + to * amount`, of scalars.
Value createMix(OpBuilder &builder, Location location, Value from, Value to,
                Value amount);

} // namespace mlir::kernel

#endif // KERNEL_FRONTEND_GEOMETRY_H
