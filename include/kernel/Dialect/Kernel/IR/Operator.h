//===- Operator.h - The meaning of integer arithmetic -----------*- C++ -*-===//
//
// One table says what each operator computes, and folding, terms, ranges and
// enumeration all read it. The interpreter judges those, so it has its own.
//
//===----------------------------------------------------------------------===//

#ifndef KERNEL_DIALECT_KERNEL_IR_OPERATOR_H
#define KERNEL_DIALECT_KERNEL_IR_OPERATOR_H

#include "mlir/IR/Builders.h"
#include "llvm/IR/ConstantRange.h"

namespace mlir::kernel {

/// The ops of `arith` and `kernel` that analyses understand. All are total, and
/// wrap. A comparison gives one bit.
enum class Operator : uint8_t {
  // clang-format off
  Add, Sub, Mul, DivU, DivS, RemU, RemS, And, Or, Xor, Shl, ShrU, ShrS,
  MinU, MinS, MaxU, MaxS,
  Equal, Unequal, LessU, LessS, AtMostU, AtMostS,
  Select, ExtendU, ExtendS, Truncate
  // clang-format on
};

inline bool isComparison(Operator which) {
  return which >= Operator::Equal && which <= Operator::AtMostS;
}

bool isCommutative(Operator which);

/// How a term prints it: "+", "<u", "min" and so on.
StringRef getSpelling(Operator which);

struct Application {
  Operator which;
  SmallVector<Value, 3> operands;
};

/// What `op` computes, if it is one of the operators.
std::optional<Application> getApplication(Operation *op);

/// Makes the op that computes `which` for any operands.
Value createApplication(ImplicitLocOpBuilder &builder, Operator which,
                        ValueRange operands, Type type);

/// The bits of a scalar constant.
std::optional<uint64_t> getConstantBits(Operation *op);

inline uint64_t wrap(uint64_t value, unsigned width) {
  return value & llvm::maskTrailingOnes<uint64_t>(width);
}

/// Applies `which` to zero-extended values, the first of which has
/// `operandWidth` bits. The caller wraps the result.
uint64_t evaluate(Operator which, unsigned operandWidth, uint64_t first,
                  uint64_t second = 0, uint64_t third = 0);

/// A range of `width` bits that holds the result for all values of `operands`.
/// It may hold more.
llvm::ConstantRange inferRange(Operator which,
                               ArrayRef<llvm::ConstantRange> operands,
                               unsigned width);

} // namespace mlir::kernel

#endif // KERNEL_DIALECT_KERNEL_IR_OPERATOR_H
