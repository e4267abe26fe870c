//===- Lowering.h - What the host's patterns share --------------*- C++ -*-===//
//
// An object is a pointer to its bytes. A vector is an array of scalars, with
// three padded to four, so that host arrays are laid out as buffers are.
//
//===----------------------------------------------------------------------===//

#ifndef KERNEL_LIB_CONVERSION_HOSTTOLLVM_LOWERING_H
#define KERNEL_LIB_CONVERSION_HOSTTOLLVM_LOWERING_H

#include "kernel/Dialect/Host/HostOps.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Transforms/DialectConversion.h"

namespace mlir::host {

/// The bytes that a value of `type` takes in an array or a buffer.
int64_t getStride(Type type);

/// Declares each function and constant that a module needs, once.
class Symbols {
public:
  explicit Symbols(ModuleOp module) : module(module) {}

  LLVM::LLVMFuncOp getFunction(StringRef name, Type result, TypeRange inputs);
  LLVM::GlobalOp getBytes(StringRef bytes);
  /// The function that takes a condition, and then what `kernelHostFail` does.
  LLVM::LLVMFuncOp getCheck();

  /// The bundle of each kernel that is launched.
  llvm::StringMap<std::string> bundles;

private:
  ModuleOp module;
  llvm::StringMap<LLVM::LLVMFuncOp> functions;
  llvm::StringMap<LLVM::GlobalOp> constants;
  LLVM::LLVMFuncOp check;
};

/// Builds calls of the runtime, and their arguments, at one location.
struct Lowering : ImplicitLocOpBuilder {
  Lowering(Location location, OpBuilder &builder, Symbols &symbols)
      : ImplicitLocOpBuilder(location, builder), symbols(symbols) {}

  Type getPointerType() { return LLVM::LLVMPointerType::get(getContext()); }
  Value createI32(int32_t value);
  Value createI64(int64_t value);
  Value createNull();
  Value createBytes(StringRef bytes);
  /// The location, as a C string.
  Value createWhere();
  /// Memory for a `type` that lasts as long as the function's call.
  Value createSlot(Type type);
  /// The address of a copy of `value`.
  Value spill(Value value);
  /// A null `result` means none.
  Value call(StringRef name, Type result, ValueRange arguments);
  void check(Value condition, StringRef message, Value first, Value second);
  /// Fails unless `start` to `end` lies within `length`.
  void checkSlice(Value start, Value end, Value length);
  /// An array of zeros.
  Value allocate(Type element, Value length);

  Symbols &symbols;
};

/// Adds a pattern that replaces each `Op` with what `lower` gives for it.
template <typename Op>
void addLowering(RewritePatternSet &patterns, const TypeConverter &converter,
                 Symbols &symbols,
                 Value (*lower)(Lowering &, Op, typename Op::Adaptor, Type)) {
  struct Pattern : OpConversionPattern<Op> {
    Pattern(const TypeConverter &converter, MLIRContext *context,
            Symbols &symbols, decltype(lower) function)
        : OpConversionPattern<Op>(converter, context), symbols(symbols),
          function(function) {}

    LogicalResult
    matchAndRewrite(Op op, typename Op::Adaptor adaptor,
                    ConversionPatternRewriter &rewriter) const override {
      Lowering lowering(op.getLoc(), rewriter, symbols);
      Type type =
          op->getNumResults() == 0
              ? Type()
              : this->typeConverter->convertType(op->getResultTypes()[0]);
      if (Value value = function(lowering, op, adaptor, type))
        rewriter.replaceOp(op, value);
      else
        rewriter.eraseOp(op);
      return success();
    }

    Symbols &symbols;
    decltype(lower) function;
  };
  patterns.add<Pattern>(converter, patterns.getContext(), symbols, lower);
}

/// Places, objects, text and numbers.
void populateObjectPatterns(RewritePatternSet &patterns,
                            const TypeConverter &converter, Symbols &symbols);
/// Buffers, slices and launches.
void populateDevicePatterns(RewritePatternSet &patterns,
                            const TypeConverter &converter, Symbols &symbols);

} // namespace mlir::host

#endif // KERNEL_LIB_CONVERSION_HOSTTOLLVM_LOWERING_H
