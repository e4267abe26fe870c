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

Value kernel::createLaneMask(ImplicitLocOpBuilder &builder, Value limit,
                             unsigned position) {
  auto constant = [&](int64_t value) {
    return createI32(builder, builder.getLoc(), value);
  };
  Value start = constant(32 * static_cast<int64_t>(position));
  Value lanes = arith::SubIOp::create(
      builder, arith::MaxUIOp::create(builder, limit, start), start);
  // Some kernels leave a shift by 32 or more to the device.
  Value ones = constant(-1);
  Value mask = arith::XOrIOp::create(
      builder, ShLIOp::create(builder, ones, lanes), ones);
  Value isPart = arith::CmpIOp::create(builder, arith::CmpIPredicate::ult,
                                       lanes, constant(32));
  return arith::SelectOp::create(builder, isPart, mask, ones);
}

Value kernel::createVoteCount(OpBuilder &outer, Location location,
                              ValueRange ballot, Value limit) {
  ImplicitLocOpBuilder builder(location, outer);
  Value count;
  for (auto [position, word] : llvm::enumerate(ballot)) {
    Value votes = math::CtPopOp::create(
        builder, arith::AndIOp::create(
                     builder, word, createLaneMask(builder, limit, position)));
    count = count ? arith::AddIOp::create(builder, count, votes) : votes;
  }
  return count;
}
