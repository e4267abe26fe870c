//===- KernelDialect.cpp - The kernel dialect and its attributes ----------===//

#include "kernel/Dialect/Kernel/IR/KernelOps.h"
#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::kernel;

#include "kernel/Dialect/Kernel/IR/KernelDialect.cpp.inc"
#include "kernel/Dialect/Kernel/IR/KernelEnums.cpp.inc"
#include "kernel/Dialect/Kernel/IR/KernelInterfaces.cpp.inc"

/// People write whole numbers with no point, which MLIR's own floats refuse.
static FailureOr<FloatAttr> parsePrice(AsmParser &parser) {
  SMLoc start = parser.getCurrentLocation();
  Attribute number;
  if (parser.parseAttribute(number))
    return failure();
  double cycles =
      TypeSwitch<Attribute, double>(number)
          .Case([](FloatAttr real) { return real.getValueAsDouble(); })
          .Case([](IntegerAttr whole) {
            return whole.getValue().signedRoundToDouble();
          })
          .Default(0.0);
  if (!(cycles > 0 && cycles <= 1e9))
    return parser.emitError(start, "a price is a number above 0, up to 1e9");
  return parser.getBuilder().getF64FloatAttr(cycles);
}

#define GET_ATTRDEF_CLASSES
#include "kernel/Dialect/Kernel/IR/KernelAttributes.cpp.inc"

void KernelDialect::initialize() {
  registerAttributes();
  registerTypes();
  addOperations<
#define GET_OP_LIST
#include "kernel/Dialect/Kernel/IR/KernelOps.cpp.inc"
      >();
}

void KernelDialect::registerAttributes() {
  addAttributes<
#define GET_ATTRDEF_LIST
#include "kernel/Dialect/Kernel/IR/KernelAttributes.cpp.inc"
      >();
}

Operation *KernelDialect::materializeConstant(OpBuilder &builder,
                                              Attribute value, Type type,
                                              Location location) {
  return arith::ConstantOp::materialize(builder, value, type, location);
}

LogicalResult LaunchAttr::verify(function_ref<InFlightDiagnostic()> emitError,
                                 ArrayRef<int64_t> groups,
                                 DictionaryAttr values) {
  if (groups.size() != 3)
    return emitError() << "a launch has three workgroup counts";
  if (*llvm::min_element(groups) < -1 ||
      *llvm::max_element(groups) > UINT32_MAX)
    return emitError() << "a workgroup count is from 0 to 2^32 - 1, or -1";
  for (NamedAttribute value : values)
    if (!isa<IntegerAttr, DenseI64ArrayAttr>(value.getValue()))
      return emitError() << "the value of " << value.getName()
                         << " must be an integer or an array of i64";
  return success();
}

LogicalResult
TargetAttr::verify(function_ref<InFlightDiagnostic()> emitError, StringRef name,
                   uint32_t /*vendorId*/, uint32_t subgroupSize, uint32_t banks,
                   uint32_t busyInvocations, uint32_t registers,
                   uint32_t maxLiveValues, uint32_t maxSharedBytes,
                   uint32_t /*freeSharedBytes*/, PricesAttr,
                   DenseI32ArrayAttr f16Product, DenseI32ArrayAttr i8Product) {
  if (name.empty())
    return emitError() << "a target needs a name";
  for (auto [key, size] :
       {std::pair("subgroup_size", subgroupSize), {"banks", banks}})
    if (!llvm::isPowerOf2_32(size) || size < 2 || size > 128)
      return emitError() << "'" << key
                         << "' must be a power of two from 2 to 128";
  for (auto [key, count] : {std::pair("busy_invocations", busyInvocations),
                            {"registers", registers},
                            {"max_live_values", maxLiveValues},
                            {"max_shared_bytes", maxSharedBytes}})
    if (count == 0)
      return emitError() << "'" << key << "' cannot be 0";
  auto isSide = [](int32_t side) {
    return llvm::is_contained({8, 16, 32}, side);
  };
  for (auto [key, shape] :
       {std::pair("f16_product", f16Product), {"i8_product", i8Product}})
    if (shape &&
        (shape.size() != 3 || !llvm::all_of(shape.asArrayRef(), isSide)))
      return emitError() << "'" << key
                         << "' must have three sides, each 8, 16 or 32";
  return success();
}

TargetAttr kernel::getTarget(Operation *op) {
  while (op && !isa<ModuleOp>(op))
    op = op->getParentOp();
  return op ? op->getAttrOfType<TargetAttr>(targetAttrName) : nullptr;
}

Value kernel::createI32(OpBuilder &builder, Location location, int64_t value) {
  return arith::ConstantOp::create(
      builder, location,
      builder.getI32IntegerAttr(static_cast<int32_t>(value)));
}

Value kernel::createZero(OpBuilder &builder, Location location, Type type) {
  if (auto fragment = dyn_cast<FragmentType>(type))
    return FragmentSplatOp::create(
        builder, location, type,
        createZero(builder, location, fragment.getElement()));
  return arith::ConstantOp::create(builder, location,
                                   builder.getZeroAttr(type));
}
