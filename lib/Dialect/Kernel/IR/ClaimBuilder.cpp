//===- ClaimBuilder.cpp - Make claims -------------------------------------===//

#include "kernel/Dialect/Kernel/IR/Preconditions.h"

using namespace mlir;
using namespace mlir::kernel;
using llvm::DynamicAPInt;
using enum ClaimKind;

static bool isConstant(ClaimAttr claim) { return claim.getKind() == Constant; }

static bool fitsWord(const DynamicAPInt &value) {
  return value >= INT64_MIN && value <= INT64_MAX;
}

ClaimAttr ClaimBuilder::getConstant(int64_t value) const {
  return ClaimAttr::get(context, Constant, {}, value, {});
}

ClaimAttr ClaimBuilder::getConstant(const DynamicAPInt &value) const {
  if (fitsWord(value))
    return getConstant(static_cast<int64_t>(value));
  DynamicAPInt radix(int64_t{1} << 32);
  ClaimAttr high =
      get(Mul, {getConstant(floorDiv(value, radix)), getConstant(radix)});
  DynamicAPInt low = mod(value, radix);
  return low == 0 ? high : get(Add, {high, getConstant(low)});
}

ClaimAttr ClaimBuilder::getTruth(bool value) const {
  return ClaimAttr::get(context, Less, {getConstant(0), getConstant(value)}, 0,
                        {});
}

ClaimAttr ClaimBuilder::getScalar(StringRef uniform, uint64_t position) const {
  return ClaimAttr::get(context, Scalar, {}, static_cast<int64_t>(position),
                        StringAttr::get(context, uniform));
}

ClaimAttr ClaimBuilder::getScalar(BlockArgument uniform,
                                  uint64_t position) const {
  return getScalar(getMemoryName(uniform), position);
}

ClaimAttr ClaimBuilder::getLength(StringRef parameter, unsigned axis) const {
  return ClaimAttr::get(context, Length, {}, axis,
                        StringAttr::get(context, parameter));
}

ClaimAttr ClaimBuilder::getLength(BlockArgument parameter,
                                  unsigned axis) const {
  auto array =
      dyn_cast<ArrayType>(cast<RefType>(parameter.getType()).getElement());
  if (array && !array.hasRunTimeLength())
    return getConstant(array.getLength());
  return getLength(getMemoryName(parameter), axis);
}

ClaimAttr ClaimBuilder::getWorkgroupCount(unsigned axis) const {
  return ClaimAttr::get(context, WorkgroupCount, {}, axis, {});
}

ClaimAttr ClaimBuilder::getSubgroupSize() const {
  return ClaimAttr::get(context, SubgroupSize, {}, 0, {});
}

ClaimAttr ClaimBuilder::get(ClaimKind kind,
                            ArrayRef<ClaimAttr> operands) const {
  if (kind == Select && operands[1].isTest())
    return get(Or, {get(And, {operands[0], operands[1]}),
                    get(And, {get(Not, operands[0]), operands[2]})});
  ClaimAttr claim = ClaimAttr::get(context, kind, operands, 0, {});
  if (llvm::all_of(operands, isConstant)) {
    DynamicAPInt value = evaluate(claim, nullptr);
    if (claim.isTest())
      return getTruth(value != 0);
    if (fitsWord(value))
      return getConstant(value);
  }
  if (kind != Shift || !isConstant(operands[1]))
    return claim;
  int64_t count =
      std::clamp(operands[1].getNumber(), -maxClaimShift, maxClaimShift);
  APInt power = APInt::getOneBitSet(maxClaimShift + 2, std::abs(count));
  return get(count < 0 ? FloorDiv : Mul,
             {operands[0], getConstant(DynamicAPInt(power))});
}

ClaimAttr ClaimBuilder::join(ClaimKind kind,
                             ArrayRef<ClaimAttr> operands) const {
  ClaimAttr joined = operands.front();
  for (ClaimAttr operand : operands.drop_front())
    joined = get(kind, {joined, operand});
  return joined;
}

ClaimAttr ClaimBuilder::getNegative(ClaimAttr integer) const {
  return get(Sub, {getConstant(0), integer});
}

ClaimAttr ClaimBuilder::getAbsolute(ClaimAttr integer) const {
  return get(Max, {integer, getNegative(integer)});
}

ClaimAttr ClaimBuilder::getCommonBits(ClaimAttr lhs, ClaimAttr rhs) const {
  if (!isConstant(rhs))
    return isConstant(lhs) ? getCommonBits(rhs, lhs) : nullptr;
  if (rhs.getNumber() < 0)
    return get(Sub, {lhs, getCommonBits(lhs, getConstant(~rhs.getNumber()))});
  auto getBitsBelow = [&](int position) {
    return get(FloorMod,
               {lhs, get(Shift, {getConstant(1), getConstant(position)})});
  };
  // Each run of ones in the mask keeps the difference of two remainders.
  SmallVector<ClaimAttr> runs;
  for (auto mask = static_cast<uint64_t>(rhs.getNumber()); mask != 0;) {
    int start = llvm::countr_zero(mask);
    int end = start + llvm::countr_one(mask >> start);
    runs.push_back(start == 0
                       ? getBitsBelow(end)
                       : get(Sub, {getBitsBelow(end), getBitsBelow(start)}));
    mask &= llvm::maskTrailingZeros<uint64_t>(end);
  }
  return runs.empty() ? getConstant(0) : join(Add, runs);
}

ClaimAttr ClaimBuilder::getDisjointness(ClaimAttr lhs, ClaimAttr rhs) const {
  if (ClaimAttr common = getCommonBits(lhs, rhs))
    return get(Equal, {common, getConstant(0)});
  for (auto [number, other] : {std::pair(lhs, rhs), {rhs, lhs}})
    if (other == get(Sub, {number, getConstant(1)}))
      return get(
          Or, {get(Equal, {number, getConstant(0)}), get(PowerOfTwo, number)});
  return nullptr;
}
