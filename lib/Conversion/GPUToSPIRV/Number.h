//===- Number.h - Formulas that emit themselves -----------------*- C++ -*-===//

#ifndef KERNEL_LIB_CONVERSION_GPUTOSPIRV_NUMBER_H
#define KERNEL_LIB_CONVERSION_GPUTOSPIRV_NUMBER_H

#include "mlir/Dialect/Arith/IR/Arith.h"

namespace mlir::kernel::formula {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double notANumber = std::numeric_limits<double>::quiet_NaN();

class Number;

/// A number, or a constant that takes the type of the number that it meets.
struct Operand {
  Operand(const Number &number);
  Operand(double constant) : constant(constant) {}

  Value value;
  double constant = 0;
};

/// A float, an unsigned integer or a bool, whose operators emit ops that
/// upstream lowers one for one. Comparisons with a NaN are false, but for `!=`.
class Number {
public:
  Number(ImplicitLocOpBuilder &builder, Value value)
      : builder(&builder), value(value) {}

  operator Value() const { return value; }
  Type getType() const { return value.getType(); }
  ImplicitLocOpBuilder &getBuilder() const { return *builder; }

  /// `operand`, in this number's type.
  Number like(Operand operand) const;
  template <typename Op, typename... Others>
  Number apply(Others... others) const {
    return {*builder, Op::create(*builder, value, Value(like(others))...)};
  }
  template <typename Op>
  Number convert(Type type) const {
    if (type == getType())
      return *this;
    return {*builder, Op::create(*builder, type, value)};
  }

  Number operator+(Operand other) const;
  Number operator-(Operand other) const;
  Number operator*(Operand other) const;
  Number operator/(Operand other) const { return apply<arith::DivFOp>(other); }
  Number operator%(Operand other) const { return apply<arith::RemUIOp>(other); }
  Number operator&(Operand other) const { return apply<arith::AndIOp>(other); }
  Number operator|(Operand other) const { return apply<arith::OrIOp>(other); }
  Number operator<<(Operand count) const { return apply<arith::ShLIOp>(count); }
  Number operator>>(Operand count) const {
    return apply<arith::ShRUIOp>(count);
  }
  Number operator-() const { return apply<arith::NegFOp>(); }

  Number operator==(Operand other) const;
  Number operator!=(Operand other) const;
  Number operator<(Operand other) const;
  Number operator>(Operand other) const;

  /// `replacement` where `test` holds, and this number elsewhere.
  Number unless(Number test, Operand replacement) const;

  // Of floats.
  Number abs() const;
  Number floor() const;
  Number isNaN() const;
  /// Whether the sign bit is set, as it is in -0.
  Number isNegative() const;
  /// This number's size, with the sign of `other`.
  Number withSignOf(Number other) const;
  /// As an integer of the same width.
  Number getBits() const;

private:
  Number compare(arith::CmpFPredicate ofFloats, arith::CmpIPredicate ofIntegers,
                 Operand other) const;
  bool isFloat() const { return isa<FloatType>(getType()); }

  ImplicitLocOpBuilder *builder;
  Value value;
};

inline Operand::Operand(const Number &number) : value(number) {}

/// Converts between float types, to the nearest and ties to even.
Number convertFloat(Number number, Type type);

/// The elementary function that `op` names, of `operands`; nothing if it names
/// none.
std::optional<Number> expandElementary(Operation *op,
                                       ArrayRef<Number> operands);

} // namespace mlir::kernel::formula

#endif // KERNEL_LIB_CONVERSION_GPUTOSPIRV_NUMBER_H
