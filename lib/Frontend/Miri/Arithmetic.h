//===- Arithmetic.h - Miri's rules for numbers, as IR -----------*- C++ -*-===//

#ifndef KERNEL_LIB_FRONTEND_MIRI_ARITHMETIC_H
#define KERNEL_LIB_FRONTEND_MIRI_ARITHMETIC_H

#include "Tree.h"
#include "mlir/IR/Builders.h"

namespace mlir::kernel::miri {

/// The type of a number, a bool or a vector in `side`'s SSA values.
Type getSimpleType(MLIRContext *context, TypeRef type, Side side);

/// A value, with the Miri type that says how to read its bits.
struct Typed {
  Value value;
  TypeRef type;
};

/// Emits operations on numbers, bools and vectors at one location. On the host,
/// what it can work out becomes a constant, so that launches can be sized.
class Arithmetic {
public:
  Arithmetic(OpBuilder &builder, Location location, Side side)
      : builder(builder), location(location), side(side) {}

  /// For a vector, every component has the value.
  Value createConstant(TypeRef type, Wide integer, double decimal);
  Value compose(TypeRef type, ValueRange components);
  /// A vector's components, or `count` times a scalar.
  SmallVector<Value> split(Value value, int64_t count = 1);
  Value convert(Typed from, TypeRef to);
  Value createUnary(Operator op, Typed operand);
  /// The result has the type of a vector operand, or else of `left`.
  Value createBinary(Operator op, Typed left, Typed right);
  Value compare(Operator op, Typed left, Typed right);

  /// In Mathematics.cpp.
  Value createMath(MathFunction function, TypeRef type, ValueRange arguments);

  template <typename Op, typename... Arguments>
  Value create(Arguments &&...arguments) {
    if (side == Side::Host)
      return builder.createOrFold<Op>(location,
                                      std::forward<Arguments>(arguments)...);
    return Op::create(builder, location, std::forward<Arguments>(arguments)...);
  }
  Value createInteger(Type type, int64_t value);
  Value createFloat(Type type, double value);
  Value resize(Value integer, Type type, bool isSigned);
  Value saturate(Value real, Type type, bool isSigned);

private:
  Type getType(TypeRef type) const {
    return getSimpleType(builder.getContext(), type, side);
  }
  Value createIntegerBinary(Operator op, Value left, Value right,
                            bool isSigned);
  Value createFloatBinary(Operator op, Value left, Value right);
  Value divideOnHost(Operator op, Value left, Value right, bool isSigned);
  Value compareIntegers(Operator op, Typed left, Typed right);
  Value createGeometry(MathFunction function, TypeRef type,
                       ValueRange arguments);

  OpBuilder &builder;
  Location location;
  Side side;
};

} // namespace mlir::kernel::miri

#endif // KERNEL_LIB_FRONTEND_MIRI_ARITHMETIC_H
