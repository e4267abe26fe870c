//===- Real.h - Floats, written as formulas ---------------------*- C++ -*-===//

#ifndef KERNEL_LIB_FRONTEND_SPIRV_REAL_H
#define KERNEL_LIB_FRONTEND_SPIRV_REAL_H

#include "Emitter.h"
#include "mlir/Dialect/Math/IR/Math.h"

namespace mlir::kernel::reader {

/// A float whose operators make ops. In one expression C++ may evaluate two
/// operands in either order, so only one of them makes any.
class Real {
public:
  Real(Emitter &emitter, Value value) : emitter(&emitter), value(value) {}

  operator Value() const { return value; }
  Real like(double constant) const {
    return {*emitter, emitter->createFloat(value, constant)};
  }

  template <typename Op, typename... Others>
  Real apply(Others... others) const {
    return {*emitter,
            Op::create(emitter->getBuilder(), value, Value(lift(others))...)};
  }
  template <typename Other>
  Real operator+(Other other) const {
    return apply<arith::AddFOp>(other);
  }
  template <typename Other>
  Real operator-(Other other) const {
    return apply<arith::SubFOp>(other);
  }
  template <typename Other>
  Real operator*(Other other) const {
    return apply<arith::MulFOp>(other);
  }
  template <typename Other>
  Real operator/(Other other) const {
    return apply<arith::DivFOp>(other);
  }
  Real operator-() const { return apply<arith::NegFOp>(); }
  /// This, or else `other` where `test` is below `bound`.
  template <typename Other, typename Bound>
  Real unlessBelow(Real test, Bound bound, Other other) const {
    ImplicitLocOpBuilder &builder = emitter->getBuilder();
    Value isBelow = arith::CmpFOp::create(builder, arith::CmpFPredicate::OLT,
                                          test, test.lift(bound));
    return {*emitter,
            arith::SelectOp::create(builder, isBelow, lift(other), value)};
  }
  template <typename Bound>
  Real clamp(Bound low, Bound high) const {
    return apply<arith::MaxNumFOp>(low).template apply<arith::MinNumFOp>(high);
  }

private:
  Real lift(double constant) const { return like(constant); }
  Real lift(Value other) const { return {*emitter, other}; }

  Emitter *emitter;
  Value value;
};

} // namespace mlir::kernel::reader

#endif // KERNEL_LIB_FRONTEND_SPIRV_REAL_H
