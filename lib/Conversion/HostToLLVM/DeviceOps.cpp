//===- DeviceOps.cpp - Lower buffers and launches -------------------------===//

#include "Lowering.h"
#include "kernel-runtime/Host.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlir::host;

static Value createSize(Lowering &lowering, BufferType buffer) {
  return lowering.createI64(buffer.getLength() *
                            getStride(buffer.getElement()));
}

/// How the scalars of the host's `type` differ from those of `buffer`.
static Value createWidth(Lowering &lowering, Type type, BufferType buffer) {
  if (auto array = dyn_cast<ArrayType>(type))
    type = array.getElement();
  if (getStride(type) == getStride(buffer.getElement()))
    return lowering.createI32(KERNEL_HOST_SAME_WIDTH);
  return lowering.createI32(isa<FloatType>(getElementTypeOrSelf(type))
                                ? KERNEL_HOST_WIDE_FLOATS
                                : KERNEL_HOST_WIDE_INTEGERS);
}

static Value getAddress(Lowering &lowering, Value contents) {
  return isa<LLVM::LLVMPointerType>(contents.getType())
             ? contents
             : lowering.spill(contents);
}

static Value lowerBuffer(Lowering &lowering, BufferOp op,
                         BufferOpAdaptor adaptor, Type pointer) {
  BufferType buffer = op.getType();
  Value contents = op.getContents();
  bool isCounted =
      isa<mlir::kernel::ArrayType>(buffer.getData()) && !op.getScratch();
  return lowering.call(
      "kernelHostBufferCreate", pointer,
      {lowering.createWhere(), createSize(lowering, buffer),
       lowering.createI32(isCounted),
       contents ? getAddress(lowering, adaptor.getContents())
                : lowering.createNull(),
       createWidth(lowering,
                   contents ? contents.getType() : buffer.getElement(),
                   buffer)});
}

static Value lowerOverwrite(Lowering &lowering, OverwriteOp op,
                            OverwriteOpAdaptor adaptor, Type) {
  Type contents = op.getContents().getType();
  if (isa<BufferType>(contents))
    return lowering.call(
        "kernelHostBufferCopy", {},
        {lowering.createWhere(), adaptor.getBuffer(), adaptor.getContents()});
  return lowering.call(
      "kernelHostBufferWrite", {},
      {lowering.createWhere(), adaptor.getBuffer(),
       getAddress(lowering, adaptor.getContents()),
       createWidth(lowering, contents, op.getBuffer().getType())});
}

/// An array for a readback to fill.
static Value reserve(Lowering &lowering, Type element, Value length) {
  return lowering.call("kernelHostReserve", lowering.getPointerType(),
                       {length, lowering.createI64(getStride(element))});
}

static Value lowerDownload(Lowering &lowering, DownloadOp op,
                           DownloadOpAdaptor adaptor, Type type) {
  BufferType buffer = op.getBuffer().getType();
  auto array = dyn_cast<ArrayType>(op.getType());
  Value memory = array ? reserve(lowering, array.getElement(),
                                 lowering.createI64(array.getLength()))
                       : lowering.createSlot(type);
  lowering.call("kernelHostBufferRead", {},
                {lowering.createWhere(), adaptor.getBuffer(),
                 lowering.createI64(0), createSize(lowering, buffer), memory,
                 createWidth(lowering, op.getType(), buffer)});
  return array ? memory : LLVM::LoadOp::create(lowering, type, memory);
}

static Value lowerSlice(Lowering &lowering, SliceOp op, SliceOpAdaptor adaptor,
                        Type pointer) {
  Value source = adaptor.getSource();
  Value start = adaptor.getStart(), end = adaptor.getEnd();
  auto buffer = dyn_cast<BufferType>(op.getSource().getType());
  lowering.checkSlice(start, end,
                      buffer ? lowering.createI64(buffer.getLength())
                             : lowering.call("kernelHostLength",
                                             lowering.getI64Type(), source));
  if (!buffer)
    return lowering.call("kernelHostSlice", pointer, {source, start, end});
  Value length = LLVM::SubOp::create(lowering, end, start);
  Value stride = lowering.createI64(getStride(buffer.getElement()));
  Value list = reserve(lowering, op.getType().getElement(), length);
  lowering.call("kernelHostBufferRead", {},
                {lowering.createWhere(), source,
                 LLVM::MulOp::create(lowering, start, stride),
                 LLVM::MulOp::create(lowering, length, stride), list,
                 createWidth(lowering, op.getType(), buffer)});
  return list;
}

/// The members of a `KernelHostArgument`, for `value` of the host's `type`.
static std::array<Value, 3> describeArgument(Lowering &lowering, Type type,
                                             Value value) {
  if (isa<BufferType>(type))
    return {value, lowering.createNull(), lowering.createI64(0)};
  if (type.isInteger(1)) {
    type = lowering.getI32Type();
    value = LLVM::ZExtOp::create(lowering, type, value);
  }
  auto vector = dyn_cast<VectorType>(type);
  int64_t size = getStride(getElementTypeOrSelf(type)) *
                 (vector ? vector.getNumElements() : 1);
  return {lowering.createNull(), lowering.spill(value),
          lowering.createI64(size)};
}

static Value lowerLaunch(Lowering &lowering, LaunchOp op,
                         LaunchOpAdaptor adaptor, Type) {
  Type pointer = lowering.getPointerType();
  auto count = static_cast<int32_t>(op.getArguments().size());
  Type tableType = LLVM::LLVMArrayType::get(
      LLVM::LLVMStructType::getLiteral(
          lowering.getContext(), {pointer, pointer, lowering.getI64Type()}),
      count);
  Value table = lowering.createSlot(tableType);
  for (int32_t index : llvm::seq(count)) {
    std::array<Value, 3> members =
        describeArgument(lowering, op.getArguments()[index].getType(),
                         adaptor.getArguments()[index]);
    for (int32_t member : llvm::seq(3))
      LLVM::StoreOp::create(
          lowering, members[member],
          LLVM::GEPOp::create(lowering, pointer, tableType, table,
                              ArrayRef<LLVM::GEPArg>{0, index, member}));
  }
  const std::string &bundle = lowering.symbols.bundles[op.getKernel()];
  return lowering.call("kernelHostLaunch", {},
                       {lowering.createWhere(), lowering.createBytes(bundle),
                        lowering.createI64(static_cast<int64_t>(bundle.size())),
                        adaptor.getX(), adaptor.getY(), adaptor.getZ(), table,
                        lowering.createI64(count),
                        lowering.createI32(op.getContinued())});
}

static Value lowerQuery(Lowering &lowering, QueryOp op, QueryOpAdaptor,
                        Type type) {
  return lowering.call(
      "kernelHostQuery", type,
      lowering.createI32(static_cast<int32_t>(op.getQuestion())));
}

static Value lowerReset(Lowering &lowering, ResetOp, ResetOpAdaptor, Type) {
  return lowering.call("kernelHostReset", {}, {});
}

void host::populateDevicePatterns(RewritePatternSet &patterns,
                                  const TypeConverter &converter,
                                  Symbols &symbols) {
  auto add = [&](auto... lower) {
    (addLowering(patterns, converter, symbols, lower), ...);
  };
  add(lowerBuffer, lowerOverwrite, lowerDownload, lowerSlice, lowerLaunch,
      lowerQuery, lowerReset);
}
