//===- ObjectOps.cpp - Lower places, objects and text ---------------------===//

#include "Lowering.h"

using namespace mlir;
using namespace mlir::host;

//===----------------------------------------------------------------------===//
// Places
//===----------------------------------------------------------------------===//

/// The type that a place for `type` holds.
static Type getMemoryType(Lowering &lowering, Type type) {
  if (auto vector = dyn_cast<VectorType>(type))
    return LLVM::LLVMArrayType::get(
        vector.getElementType(), llvm::PowerOf2Ceil(vector.getNumElements()));
  return type.isIntOrFloat() ? type : lowering.getPointerType();
}

static Value lowerVariable(Lowering &lowering, VariableOp op, VariableOpAdaptor,
                           Type) {
  Type type = getMemoryType(lowering, op.getType().getElement());
  return lowering.spill(LLVM::ZeroOp::create(lowering, type));
}

static Value lowerLoad(Lowering &lowering, LoadOp, LoadOpAdaptor adaptor,
                       Type type) {
  return LLVM::LoadOp::create(lowering, type, adaptor.getPlace());
}

static Value lowerTake(Lowering &lowering, TakeOp, TakeOpAdaptor adaptor,
                       Type type) {
  Value object = LLVM::LoadOp::create(lowering, type, adaptor.getPlace());
  LLVM::StoreOp::create(lowering, lowering.createNull(), adaptor.getPlace());
  return object;
}

static Value lowerStore(Lowering &lowering, StoreOp, StoreOpAdaptor adaptor,
                        Type) {
  LLVM::StoreOp::create(lowering, adaptor.getValue(), adaptor.getPlace());
  return {};
}

static Value createLength(Lowering &lowering, Type type, Value object) {
  if (auto array = dyn_cast<ArrayType>(type); array && !array.isList())
    return lowering.createI64(array.getLength());
  return lowering.call("kernelHostLength", lowering.getI64Type(), object);
}

static Value lowerElement(Lowering &lowering, ElementOp op,
                          ElementOpAdaptor adaptor, Type pointer) {
  ArrayType array = op.getArray().getType();
  Value index = adaptor.getIndex();
  Value length = createLength(lowering, array, adaptor.getArray());
  lowering.check(
      LLVM::ICmpOp::create(lowering, LLVM::ICmpPredicate::ult, index, length),
      "the index {} is out of range for a length of {}", index, length);
  return LLVM::GEPOp::create(
      lowering, pointer, getMemoryType(lowering, array.getElement()),
      adaptor.getArray(), index, LLVM::GEPNoWrapFlags::inbounds);
}

/// The offset of each field, and then the size. Objects come first, where the
/// runtime looks for them.
static SmallVector<int64_t> layOut(RecordType record) {
  ArrayRef<Type> fields = record.getFields();
  SmallVector<int64_t> offsets(fields.size() + 1);
  for (bool takesObjects : {true, false})
    for (auto [offset, field] : llvm::zip(offsets, fields))
      if (isObject(field) == takesObjects) {
        offset = llvm::alignTo(offsets.back(),
                               std::min<int64_t>(getStride(field), 8));
        offsets.back() = offset + getStride(field);
      }
  return offsets;
}

static Value lowerField(Lowering &lowering, FieldOp op, FieldOpAdaptor adaptor,
                        Type pointer) {
  int64_t offset = layOut(op.getRecord().getType())[op.getPosition()];
  return LLVM::GEPOp::create(lowering, pointer, lowering.getI8Type(),
                             adaptor.getRecord(), lowering.createI64(offset),
                             LLVM::GEPNoWrapFlags::inbounds);
}

//===----------------------------------------------------------------------===//
// Objects
//===----------------------------------------------------------------------===//

static Value lowerCreate(Lowering &lowering, CreateOp op, CreateOpAdaptor,
                         Type pointer) {
  if (auto array = dyn_cast<ArrayType>(op.getType()))
    return array.isList()
               ? lowering.createNull()
               : lowering.allocate(array.getElement(),
                                   lowering.createI64(array.getLength()));
  auto record = cast<RecordType>(op.getType());
  return lowering.call(
      "kernelHostAllocate", pointer,
      {lowering.createI64(1), lowering.createI64(layOut(record).back()),
       lowering.createI64(llvm::count_if(record.getFields(), isObject))});
}

static Value lowerTable(Lowering &lowering, TableOp op, TableOpAdaptor, Type) {
  ArrayRef<char> bytes = op.getElements().getRawData();
  Value array = lowering.allocate(op.getType().getElement(),
                                  lowering.createI64(op.getType().getLength()));
  LLVM::MemcpyOp::create(lowering, array,
                         lowering.createBytes({bytes.data(), bytes.size()}),
                         lowering.createI64(static_cast<int64_t>(bytes.size())),
                         /*isVolatile=*/false);
  return array;
}

static Value lowerCopy(Lowering &lowering, CopyOp op, CopyOpAdaptor adaptor,
                       Type pointer) {
  if (isa<BufferType>(op.getType()))
    return lowering.call("kernelHostBufferClone", pointer,
                         {lowering.createWhere(), adaptor.getObject()});
  return lowering.call("kernelHostCopy", pointer, adaptor.getObject());
}

static Value lowerRelease(Lowering &lowering, ReleaseOp op,
                          ReleaseOpAdaptor adaptor, Type) {
  return lowering.call(isa<BufferType>(op.getObject().getType())
                           ? "kernelHostBufferRelease"
                           : "kernelHostRelease",
                       {}, adaptor.getObject());
}

static Value lowerLength(Lowering &lowering, LengthOp op,
                         LengthOpAdaptor adaptor, Type) {
  return createLength(lowering, op.getObject().getType(), adaptor.getObject());
}

//===----------------------------------------------------------------------===//
// Text
//===----------------------------------------------------------------------===//

static Value lowerText(Lowering &lowering, TextOp op, TextOpAdaptor,
                       Type pointer) {
  StringRef text = op.getText();
  if (text.empty())
    return lowering.createNull();
  return lowering.call("kernelHostAppendBytes", pointer,
                       {lowering.createNull(), lowering.createBytes(text),
                        lowering.createI64(static_cast<int64_t>(text.size()))});
}

static Value lowerAppend(Lowering &lowering, AppendOp op,
                         AppendOpAdaptor adaptor, Type pointer) {
  Value string = adaptor.getString(), piece = adaptor.getPiece();
  Type type = piece.getType();
  if (type == pointer)
    return lowering.call("kernelHostAppendString", pointer, {string, piece});
  auto width = static_cast<int32_t>(type.getIntOrFloatBitWidth());
  if (isa<FloatType>(type)) {
    if (width < 64)
      piece = LLVM::FPExtOp::create(lowering, lowering.getF64Type(), piece);
    return lowering.call("kernelHostAppendFloat", pointer,
                         {string, piece, lowering.createI32(width)});
  }
  if (width < 64 && op.getIsUnsigned())
    piece = LLVM::ZExtOp::create(lowering, lowering.getI64Type(), piece);
  else if (width < 64)
    piece = LLVM::SExtOp::create(lowering, lowering.getI64Type(), piece);
  return lowering.call(width == 1           ? "kernelHostAppendBool"
                       : op.getIsUnsigned() ? "kernelHostAppendUnsigned"
                                            : "kernelHostAppendSigned",
                       pointer, {string, piece});
}

static Value lowerEqual(Lowering &lowering, EqualOp, EqualOpAdaptor adaptor,
                        Type truth) {
  return LLVM::TruncOp::create(lowering, truth,
                               lowering.call("kernelHostEqual",
                                             lowering.getI32Type(),
                                             adaptor.getOperands()));
}

static Value lowerPrint(Lowering &lowering, PrintOp op, PrintOpAdaptor adaptor,
                        Type) {
  return lowering.call(
      "kernelHostPrint", {},
      {adaptor.getString(), lowering.createI32(op.getToError())});
}

//===----------------------------------------------------------------------===//
// Numbers and failures
//===----------------------------------------------------------------------===//

static Value lowerSaturate(Lowering &lowering, SaturateOp op,
                           SaturateOpAdaptor adaptor, Type type) {
  StringAttr name = lowering.getStringAttr(
      op.getIsUnsigned() ? "llvm.fptoui.sat" : "llvm.fptosi.sat");
  return LLVM::CallIntrinsicOp::create(lowering, type, name, adaptor.getIn())
      .getResult(0);
}

static Value lowerCompose(Lowering &lowering, kernel::ComposeOp,
                          kernel::ComposeOpAdaptor adaptor, Type type) {
  Value vector = LLVM::ZeroOp::create(lowering, type);
  for (auto [position, part] : llvm::enumerate(adaptor.getParts()))
    vector = LLVM::InsertValueOp::create(
        lowering, vector, part, ArrayRef(static_cast<int64_t>(position)));
  return vector;
}

static Value lowerExtract(Lowering &lowering, kernel::ExtractOp op,
                          kernel::ExtractOpAdaptor adaptor, Type) {
  return LLVM::ExtractValueOp::create(lowering, adaptor.getComposite(),
                                      ArrayRef<int64_t>(op.getPosition()));
}

static Value lowerAssert(Lowering &lowering, AssertOp op,
                         AssertOpAdaptor adaptor, Type) {
  Value zero = lowering.createI64(0);
  lowering.check(adaptor.getCondition(), op.getMessage(),
                 adaptor.getValue() ? Value(adaptor.getValue()) : zero, zero);
  return {};
}

static Value lowerPanic(Lowering &lowering, PanicOp, PanicOpAdaptor adaptor,
                        Type) {
  return lowering.call("kernelHostPanic", {},
                       {lowering.createWhere(), adaptor.getMessage()});
}

void host::populateObjectPatterns(RewritePatternSet &patterns,
                                  const TypeConverter &converter,
                                  Symbols &symbols) {
  auto add = [&](auto... lower) {
    (addLowering(patterns, converter, symbols, lower), ...);
  };
  add(lowerVariable, lowerLoad, lowerTake, lowerStore, lowerElement, lowerField,
      lowerCreate, lowerTable, lowerCopy, lowerRelease, lowerLength, lowerText,
      lowerAppend, lowerEqual, lowerPrint, lowerSaturate, lowerCompose,
      lowerExtract, lowerAssert, lowerPanic);
}
