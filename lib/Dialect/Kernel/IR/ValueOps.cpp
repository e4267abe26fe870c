//===- ValueOps.cpp - Composites and total arithmetic ---------------------===//

#include "kernel/Dialect/Kernel/IR/KernelOps.h"

using namespace mlir;
using namespace mlir::kernel;

LogicalResult ComposeOp::verify() {
  if (!isComposite(getType()) ||
      getPartCount(getType()) != static_cast<int64_t>(getParts().size()))
    return emitOpError("needs one operand for each part of ") << getType();
  for (auto [position, part] : llvm::enumerate(getParts())) {
    Type wanted = getValueType(getPartType(getType(), position));
    if (part.getType() != wanted)
      return emitOpError("part ") << position << " must be " << wanted;
  }
  return success();
}

LogicalResult ExtractOp::inferReturnTypes(MLIRContext *,
                                          std::optional<Location> location,
                                          Adaptor adaptor,
                                          SmallVectorImpl<Type> &types) {
  Type composite = adaptor.getComposite().getType();
  if (!isComposite(composite) || !adaptor.getPositionAttr() ||
      adaptor.getPosition() >= getPartCount(composite))
    return emitOptionalError(location, "there is no such part in ", composite);
  types.push_back(getValueType(getPartType(composite, adaptor.getPosition())));
  return success();
}

using Calculation = function_ref<APInt(const APInt &, const APInt &)>;

static OpFoldResult foldScalars(ArrayRef<Attribute> operands,
                                Calculation calculate) {
  auto lhs = dyn_cast_if_present<IntegerAttr>(operands[0]);
  auto rhs = dyn_cast_if_present<IntegerAttr>(operands[1]);
  if (!lhs || !rhs)
    return {};
  return IntegerAttr::get(lhs.getType(),
                          calculate(lhs.getValue(), rhs.getValue()));
}

static OpFoldResult foldDivision(ArrayRef<Attribute> operands,
                                 APInt (APInt::*divide)(const APInt &) const) {
  return foldScalars(operands, [&](const APInt &lhs, const APInt &rhs) {
    return rhs.isZero() ? rhs : (lhs.*divide)(rhs);
  });
}

/// `APInt` takes any count when it is given as another `APInt`.
static OpFoldResult foldShift(ArrayRef<Attribute> operands,
                              APInt (APInt::*shift)(const APInt &) const) {
  return foldScalars(operands, [&](const APInt &lhs, const APInt &rhs) {
    return (lhs.*shift)(rhs);
  });
}

OpFoldResult DivSIOp::fold(FoldAdaptor adaptor) {
  return foldDivision(adaptor.getOperands(), &APInt::sdiv);
}
OpFoldResult DivUIOp::fold(FoldAdaptor adaptor) {
  return foldDivision(adaptor.getOperands(), &APInt::udiv);
}
OpFoldResult RemSIOp::fold(FoldAdaptor adaptor) {
  return foldDivision(adaptor.getOperands(), &APInt::srem);
}
OpFoldResult RemUIOp::fold(FoldAdaptor adaptor) {
  return foldDivision(adaptor.getOperands(), &APInt::urem);
}
OpFoldResult ShLIOp::fold(FoldAdaptor adaptor) {
  return foldShift(adaptor.getOperands(), &APInt::shl);
}
OpFoldResult ShRSIOp::fold(FoldAdaptor adaptor) {
  return foldShift(adaptor.getOperands(), &APInt::ashr);
}
OpFoldResult ShRUIOp::fold(FoldAdaptor adaptor) {
  return foldShift(adaptor.getOperands(), &APInt::lshr);
}
