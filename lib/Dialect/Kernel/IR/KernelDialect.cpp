//===- KernelDialect.cpp - The kernel dialect and its attributes ----------===//

#include "kernel/Dialect/Kernel/IR/KernelOps.h"
#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::kernel;

#include "kernel/Dialect/Kernel/IR/KernelDialect.cpp.inc"
#include "kernel/Dialect/Kernel/IR/KernelEnums.cpp.inc"
#include "kernel/Dialect/Kernel/IR/KernelInterfaces.cpp.inc"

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
  for (NamedAttribute value : values)
    if (!isa<IntegerAttr>(value.getValue()))
      return emitError() << "the value of " << value.getName()
                         << " must be an integer";
  return success();
}

Value kernel::createI32(OpBuilder &builder, Location location, int64_t value) {
  return arith::ConstantOp::create(
      builder, location,
      builder.getI32IntegerAttr(static_cast<int32_t>(value)));
}

Value kernel::createZero(OpBuilder &builder, Location location, Type type) {
  return arith::ConstantOp::create(builder, location,
                                   builder.getZeroAttr(type));
}
