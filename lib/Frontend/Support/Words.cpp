//===- Words.cpp - What words hold, for front ends ------------------------===//

#include "kernel/Frontend/Words.h"
#include "kernel/Dialect/Kernel/IR/KernelOps.h"
#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;

SmallVector<Value> kernel::createHalves(OpBuilder &builder, Location location,
                                        Value word) {
  Value high = ShRUIOp::create(builder, location, word,
                               createI32(builder, location, 16));
  return {UnpackHalfOp::create(builder, location, word),
          UnpackHalfOp::create(builder, location, high)};
}

Value kernel::createVoteCount(OpBuilder &outer, Location location,
                              ValueRange ballot, IdKind limit) {
  auto constant = [&](int64_t value) {
    return createI32(outer, location, value);
  };
  ImplicitLocOpBuilder builder(location, outer);
  Value end = IdOp::create(builder, limit);
  Value count;
  for (auto [position, word] : llvm::enumerate(ballot)) {
    Value start = constant(32 * static_cast<int64_t>(position));
    Value lanes = arith::SubIOp::create(
        builder, arith::MaxUIOp::create(builder, end, start), start);
    // A shift by 32 or more leaves no bit, so then all count.
    Value ones = constant(-1);
    Value mask = arith::XOrIOp::create(
        builder, ShLIOp::create(builder, ones, lanes), ones);
    Value votes = math::CtPopOp::create(
        builder, arith::AndIOp::create(builder, word, mask));
    count = count ? arith::AddIOp::create(builder, count, votes) : votes;
  }
  return count;
}
