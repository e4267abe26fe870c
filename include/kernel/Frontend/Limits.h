//===- Limits.h - What keeps a short text from a huge program ---*- C++ -*-===//

#ifndef KERNEL_FRONTEND_LIMITS_H
#define KERNEL_FRONTEND_LIMITS_H

#include "mlir/IR/Builders.h"

namespace mlir::kernel {

/// LLVM reads a number in more than linear time. The longest exact spelling of
/// a double has 1,077 characters.
constexpr size_t maxNumberLength = 2000;

/// Counts the ops that a front end's builders make for one file. Once it is
/// spent, the front end may emit any value of the right type for an expression,
/// and must refuse the file.
class OperationBudget : public OpBuilder::Listener {
public:
  void notifyOperationInserted(Operation *op, OpBuilder::InsertPoint) override {
    if (++count == limit)
      emitError(op->getLoc())
          << "a file of more than " << limit
          << " operations is not supported; write loops, or split it up";
  }
  bool isSpent() const { return count >= limit; }

private:
  static constexpr uint64_t limit = 1'500'000;
  uint64_t count = 0;
};

} // namespace mlir::kernel

#endif // KERNEL_FRONTEND_LIMITS_H
