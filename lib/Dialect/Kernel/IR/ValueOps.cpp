//===- ValueOps.cpp - Composites and total arithmetic ---------------------===//

#include "kernel/Dialect/Kernel/IR/KernelOps.h"
#include "kernel/Dialect/Kernel/IR/Operator.h"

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

static OpFoldResult foldAs(Operator which, ArrayRef<Attribute> operands) {
  auto lhs = dyn_cast_if_present<IntegerAttr>(operands[0]);
  auto rhs = dyn_cast_if_present<IntegerAttr>(operands[1]);
  if (!lhs || !rhs)
    return {};
  unsigned width = lhs.getValue().getBitWidth();
  uint64_t bits = evaluate(which, width, lhs.getValue().getZExtValue(),
                           rhs.getValue().getZExtValue());
  return IntegerAttr::get(lhs.getType(), APInt(width, wrap(bits, width)));
}

OpFoldResult DivSIOp::fold(FoldAdaptor adaptor) {
  return foldAs(Operator::DivS, adaptor.getOperands());
}
OpFoldResult DivUIOp::fold(FoldAdaptor adaptor) {
  return foldAs(Operator::DivU, adaptor.getOperands());
}
OpFoldResult RemSIOp::fold(FoldAdaptor adaptor) {
  return foldAs(Operator::RemS, adaptor.getOperands());
}
OpFoldResult RemUIOp::fold(FoldAdaptor adaptor) {
  return foldAs(Operator::RemU, adaptor.getOperands());
}
OpFoldResult ShLIOp::fold(FoldAdaptor adaptor) {
  return foldAs(Operator::Shl, adaptor.getOperands());
}
OpFoldResult ShRSIOp::fold(FoldAdaptor adaptor) {
  return foldAs(Operator::ShrS, adaptor.getOperands());
}
OpFoldResult ShRUIOp::fold(FoldAdaptor adaptor) {
  return foldAs(Operator::ShrU, adaptor.getOperands());
}

LogicalResult LookupOp::verify() {
  auto table = dyn_cast<DenseIntOrFPElementsAttr>(getTable());
  if (!table || table.getType().getRank() != 1 || table.empty() ||
      table.getElementType() != getType())
    return emitOpError("needs a dense row of ") << getType();
  return success();
}

uint64_t LookupOp::getBits(uint64_t position) {
  auto table = cast<DenseElementsAttr>(getTable());
  if (std::cmp_greater_equal(position, table.size()))
    return 0;
  return (getType().isInteger()
              ? table.getValues<APInt>()[position]
              : table.getValues<APFloat>()[position].bitcastToAPInt())
      .getZExtValue();
}

OpFoldResult LookupOp::fold(FoldAdaptor adaptor) {
  auto index = dyn_cast_if_present<IntegerAttr>(adaptor.getIndex());
  if (!index)
    return {};
  if (index.getValue().uge(getTable().size()))
    return Builder(getContext()).getZeroAttr(getType());
  return getTable().getValues<Attribute>()[index.getValue().getZExtValue()];
}

void UnmodelledOp::getEffects(
    SmallVectorImpl<MemoryEffects::EffectInstance> &effects) {
  if (!getActs())
    return;
  effects.emplace_back(MemoryEffects::Read::get());
  effects.emplace_back(MemoryEffects::Write::get());
}

LogicalResult UnmodelledOp::verify() {
  if (!getActs() && llvm::any_of(getOperandTypes(), llvm::IsaPred<RefType>))
    return emitOpError("takes a reference only if it 'acts'");
  return success();
}
