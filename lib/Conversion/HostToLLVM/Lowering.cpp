//===- Lowering.cpp - What the host's patterns share ----------------------===//

#include "Lowering.h"
#include "kernel/Dialect/Kernel/IR/Origin.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace mlir::host;

int64_t host::getStride(Type type) {
  if (auto vector = dyn_cast<VectorType>(type))
    return llvm::PowerOf2Ceil(vector.getNumElements()) *
           getStride(vector.getElementType());
  return type.isIntOrFloat() ? llvm::divideCeil(type.getIntOrFloatBitWidth(), 8)
                             : sizeof(void *);
}

//===----------------------------------------------------------------------===//
// Symbols
//===----------------------------------------------------------------------===//

LLVM::LLVMFuncOp Symbols::getFunction(StringRef name, Type result,
                                      TypeRange inputs) {
  LLVM::LLVMFuncOp &function = functions[name];
  if (function)
    return function;
  auto builder = OpBuilder::atBlockBegin(module.getBody());
  auto type = LLVM::LLVMFunctionType::get(
      result ? result : LLVM::LLVMVoidType::get(module.getContext()),
      llvm::to_vector(inputs));
  function = LLVM::LLVMFuncOp::create(builder, module.getLoc(), name, type);
  function.setNoUnwind(true);
  return function;
}

LLVM::GlobalOp Symbols::getBytes(StringRef bytes) {
  LLVM::GlobalOp &global = constants[bytes];
  if (global)
    return global;
  auto builder = OpBuilder::atBlockBegin(module.getBody());
  global = LLVM::GlobalOp::create(
      builder, module.getLoc(),
      LLVM::LLVMArrayType::get(builder.getI8Type(), bytes.size()),
      /*isConstant=*/true, LLVM::Linkage::Private,
      "bytes." + std::to_string(constants.size()),
      builder.getStringAttr(bytes));
  return global;
}

LLVM::LLVMFuncOp Symbols::getCheck() {
  if (check)
    return check;
  auto builder = OpBuilder::atBlockBegin(module.getBody());
  Location location = module.getLoc();
  Type pointer = LLVM::LLVMPointerType::get(builder.getContext());
  Type integer = builder.getI64Type();
  auto type = LLVM::LLVMFunctionType::get(
      LLVM::LLVMVoidType::get(builder.getContext()),
      {builder.getI1Type(), pointer, pointer, integer, integer});
  check = LLVM::LLVMFuncOp::create(builder, location, "host.check", type,
                                   LLVM::Linkage::Private);
  check.setAlwaysInline(true);
  Block *entry = check.addEntryBlock(builder);

  Block *passed = builder.createBlock(&check.getBody(), check.getBody().end());
  LLVM::ReturnOp::create(builder, location, ValueRange());
  Block *failed = builder.createBlock(&check.getBody(), check.getBody().end());
  Lowering(location, builder, *this)
      .call("kernelHostFail", {}, entry->getArguments().drop_front());
  LLVM::UnreachableOp::create(builder, location);
  builder.setInsertionPointToStart(entry);
  LLVM::CondBrOp::create(builder, location, entry->getArgument(0), passed,
                         failed);
  return check;
}

//===----------------------------------------------------------------------===//
// Lowering
//===----------------------------------------------------------------------===//

Value Lowering::createI32(int32_t value) {
  return LLVM::ConstantOp::create(*this, getI32Type(), value);
}

Value Lowering::createI64(int64_t value) {
  return LLVM::ConstantOp::create(*this, getI64Type(), value);
}

Value Lowering::createNull() {
  return LLVM::ZeroOp::create(*this, getPointerType());
}

Value Lowering::createBytes(StringRef bytes) {
  return LLVM::AddressOfOp::create(*this, symbols.getBytes(bytes));
}

Value Lowering::createWhere() {
  std::string text;
  if (FileLineColRange position = kernel::getPosition(getLoc()))
    text = llvm::formatv("{0}:{1}:{2}", position.getFilename().getValue(),
                         position.getStartLine(), position.getStartColumn());
  return createBytes(text + '\0');
}

Value Lowering::createSlot(Type type) {
  InsertionGuard guard(*this);
  setInsertionPointToStart(&getInsertionBlock()->getParent()->front());
  return LLVM::AllocaOp::create(*this, getPointerType(), type, createI32(1));
}

Value Lowering::spill(Value value) {
  Value slot = createSlot(value.getType());
  LLVM::StoreOp::create(*this, value, slot);
  return slot;
}

Value Lowering::call(StringRef name, Type result, ValueRange arguments) {
  auto call = LLVM::CallOp::create(
      *this, symbols.getFunction(name, result, arguments.getTypes()),
      arguments);
  return result ? call.getResult() : Value();
}

void Lowering::check(Value condition, StringRef message, Value first,
                     Value second) {
  LLVM::CallOp::create(*this, symbols.getCheck(),
                       ValueRange{condition, createWhere(),
                                  createBytes(message.str() + '\0'), first,
                                  second});
}

void Lowering::checkSlice(Value start, Value end, Value length) {
  auto isAtMost = [&](Value first, Value second) {
    return LLVM::ICmpOp::create(*this, LLVM::ICmpPredicate::ule, first, second);
  };
  check(isAtMost(end, length),
        "a slice that ends at {} is out of range for a length of {}", end,
        length);
  check(isAtMost(start, end),
        "a slice from {} to {} is out of range, or reversed", start, end);
}

Value Lowering::allocate(Type element, Value length) {
  return call("kernelHostAllocate", getPointerType(),
              {length, createI64(getStride(element)),
               isObject(element) ? length : createI64(0)});
}
