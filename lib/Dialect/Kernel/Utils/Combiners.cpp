//===- Combiners.cpp - Operations whose order does not matter -------------===//

#include "kernel/Dialect/Kernel/Utils/Combiners.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::kernel;

static constexpr std::pair<AtomicKind, Combiner> subgroupCombiners[] = {
    {AtomicKind::Add, Combiner::Add},   {AtomicKind::MinS, Combiner::MinS},
    {AtomicKind::MinU, Combiner::MinU}, {AtomicKind::MaxS, Combiner::MaxS},
    {AtomicKind::MaxU, Combiner::MaxU}, {AtomicKind::And, Combiner::And},
    {AtomicKind::Or, Combiner::Or},     {AtomicKind::Xor, Combiner::Xor}};

std::optional<Combiner> kernel::getSubgroupCombiner(AtomicKind kind) {
  for (auto [atomic, combiner] : subgroupCombiners)
    if (atomic == kind)
      return combiner;
  return std::nullopt;
}

std::optional<AtomicKind> kernel::getCombiner(Operation *op, bool ofFloats) {
  using Result = std::optional<AtomicKind>;
  if (op->getNumResults() != 1 || op->getResult(0).getType().isInteger(1) ||
      (!ofFloats && !op->getResult(0).getType().isInteger()))
    return std::nullopt;
  auto is = [](AtomicKind kind) { return [=](auto) { return kind; }; };
  return TypeSwitch<Operation *, Result>(op)
      .Case<arith::AddIOp, arith::AddFOp>(is(AtomicKind::Add))
      .Case<arith::MinSIOp>(is(AtomicKind::MinS))
      .Case<arith::MinUIOp>(is(AtomicKind::MinU))
      .Case<arith::MaxSIOp>(is(AtomicKind::MaxS))
      .Case<arith::MaxUIOp>(is(AtomicKind::MaxU))
      .Case<arith::AndIOp>(is(AtomicKind::And))
      .Case<arith::OrIOp>(is(AtomicKind::Or))
      .Case<arith::XOrIOp>(is(AtomicKind::Xor))
      .Case([](AtomicOp atomic) -> Result {
        // Subtracting each of several is subtracting their sum.
        if (atomic.getKind() == AtomicKind::Sub)
          return AtomicKind::Add;
        return atomic.getKind() <= AtomicKind::Xor ? Result(atomic.getKind())
                                                   : Result();
      })
      .Case([](CombineOp combine) -> Result {
        for (auto [atomic, combiner] : subgroupCombiners)
          if (combiner == combine.getCombiner())
            return atomic;
        return std::nullopt;
      })
      .Default(Result());
}

uint64_t kernel::getIdentityBits(AtomicKind kind, Type type) {
  unsigned width = type.getIntOrFloatBitWidth();
  switch (kind) {
  case AtomicKind::MinS:
    return APInt::getSignedMaxValue(width).getZExtValue();
  case AtomicKind::MaxS:
    return APInt::getSignedMinValue(width).getZExtValue();
  case AtomicKind::MinU:
  case AtomicKind::And:
    return APInt::getAllOnes(width).getZExtValue();
  default:
    return 0;
  }
}

Value kernel::createIdentity(ImplicitLocOpBuilder &builder, AtomicKind kind,
                             Type type) {
  if (!type.isInteger())
    return createZero(builder, builder.getLoc(), type);
  return arith::ConstantOp::create(
      builder,
      builder.getIntegerAttr(type, APInt(type.getIntOrFloatBitWidth(),
                                         getIdentityBits(kind, type))));
}

Value kernel::createCombination(ImplicitLocOpBuilder &builder, AtomicKind kind,
                                Value lhs, Value rhs) {
  switch (kind) {
  case AtomicKind::MinS:
    return builder.createOrFold<arith::MinSIOp>(lhs, rhs);
  case AtomicKind::MinU:
    return builder.createOrFold<arith::MinUIOp>(lhs, rhs);
  case AtomicKind::MaxS:
    return builder.createOrFold<arith::MaxSIOp>(lhs, rhs);
  case AtomicKind::MaxU:
    return builder.createOrFold<arith::MaxUIOp>(lhs, rhs);
  case AtomicKind::And:
    return builder.createOrFold<arith::AndIOp>(lhs, rhs);
  case AtomicKind::Or:
    return builder.createOrFold<arith::OrIOp>(lhs, rhs);
  case AtomicKind::Xor:
    return builder.createOrFold<arith::XOrIOp>(lhs, rhs);
  default:
    return lhs.getType().isInteger()
               ? builder.createOrFold<arith::AddIOp>(lhs, rhs)
               : builder.createOrFold<arith::AddFOp>(lhs, rhs);
  }
}
