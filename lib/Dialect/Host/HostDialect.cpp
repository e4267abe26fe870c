//===- HostDialect.cpp - The host dialect ---------------------------------===//

#include "kernel/Dialect/Host/HostOps.h"
#include "kernel/Dialect/Kernel/IR/LengthSyntax.h"
#include "mlir/IR/DialectImplementation.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::host;

// For the generated code, which the lint does not read.
using kernel::parseLength; // NOLINT(misc-unused-using-decls)
using kernel::printLength; // NOLINT(misc-unused-using-decls)

#include "kernel/Dialect/Host/HostDialect.cpp.inc"
#include "kernel/Dialect/Host/HostEnums.cpp.inc"

#define GET_TYPEDEF_CLASSES
#include "kernel/Dialect/Host/HostTypes.cpp.inc"

#define GET_OP_CLASSES
#include "kernel/Dialect/Host/HostOps.cpp.inc"

void HostDialect::initialize() {
  addTypes<
#define GET_TYPEDEF_LIST
#include "kernel/Dialect/Host/HostTypes.cpp.inc"
      >();
  addOperations<
#define GET_OP_LIST
#include "kernel/Dialect/Host/HostOps.cpp.inc"
      >();
}

LogicalResult HostDialect::verifyOperationAttribute(Operation *op,
                                                    NamedAttribute attribute) {
  return op->emitError() << "'" << attribute.getName().getValue()
                         << "' is not an attribute of the host dialect";
}

LogicalResult HostDialect::verifyRegionArgAttribute(Operation *op, unsigned,
                                                    unsigned,
                                                    NamedAttribute attribute) {
  return verifyOperationAttribute(op, attribute);
}

LogicalResult
HostDialect::verifyRegionResultAttribute(Operation *op, unsigned, unsigned,
                                         NamedAttribute attribute) {
  return verifyOperationAttribute(op, attribute);
}

//===----------------------------------------------------------------------===//
// Types
//===----------------------------------------------------------------------===//

bool host::isObject(Type type) {
  return isa<StringType, ArrayType, RecordType, BufferType>(type);
}

static LogicalResult verifyPart(function_ref<InFlightDiagnostic()> emitError,
                                Type type) {
  bool isNumber =
      type.isSignlessInteger(8) || type.isSignlessInteger(16) ||
      (kernel::isValueType(type) && getElementTypeOrSelf(type).isIntOrFloat());
  if (isNumber ||
      isa<StringType, ArrayType, RecordType, host::OpaqueType>(type))
    return success();
  return emitError() << "host memory cannot hold " << type << " here";
}

LogicalResult ArrayType::verify(function_ref<InFlightDiagnostic()> emitError,
                                int64_t length, Type element) {
  if (!ShapedType::isDynamic(length) && (length < 0 || length > INT32_MAX))
    return emitError() << "an array's length must be from 0 to 2^31 - 1";
  return verifyPart(emitError, element);
}

LogicalResult RecordType::verify(function_ref<InFlightDiagnostic()> emitError,
                                 ArrayRef<Type> fields) {
  return success(llvm::all_of(fields, [&](Type field) {
    return succeeded(verifyPart(emitError, field));
  }));
}

LogicalResult RefType::verify(function_ref<InFlightDiagnostic()> emitError,
                              Type element) {
  return isa<BufferType>(element) ? success() : verifyPart(emitError, element);
}

static Type getBufferElement(Type data) {
  auto array = dyn_cast<kernel::ArrayType>(data);
  return array ? array.getElement() : data;
}

LogicalResult BufferType::verify(function_ref<InFlightDiagnostic()> emitError,
                                 Type data) {
  Type scalar = getElementTypeOrSelf(getBufferElement(data));
  if (!kernel::isDataType(data) || !scalar.isIntOrFloat() ||
      scalar.isInteger(1))
    return emitError() << "a buffer cannot hold " << data;
  return success();
}

Type BufferType::getElement() const { return getBufferElement(getData()); }

int64_t BufferType::getLength() const {
  auto array = dyn_cast<kernel::ArrayType>(getData());
  return array ? array.getLength() : 1;
}

//===----------------------------------------------------------------------===//
// Ops
//===----------------------------------------------------------------------===//

func::FuncOp ProgramOp::getEntry() {
  return lookupSymbol<func::FuncOp>(entryName);
}

LogicalResult ProgramOp::verifyRegions() {
  for (Operation &op : *getBody())
    if (auto function = dyn_cast<func::FuncOp>(op);
        !function || function.isExternal())
      return op.emitOpError("is not a function with a body, which is all that "
                            "a host program holds");
  func::FuncOp entry = getEntry();
  Builder builder(getContext());
  if (entry && entry.getFunctionType() !=
                   builder.getFunctionType({}, builder.getI32Type()))
    return entry.emitOpError("must take nothing and give an i32");
  return success();
}

ProgramOp host::findRunnableProgram(ModuleOp module) {
  for (ProgramOp program : module.getOps<ProgramOp>())
    if (program.getEntry())
      return program;
  return {};
}

LogicalResult FieldOp::inferReturnTypes(MLIRContext *context,
                                        std::optional<Location> location,
                                        Adaptor adaptor,
                                        SmallVectorImpl<Type> &types) {
  auto record = dyn_cast<RecordType>(adaptor.getRecord().getType());
  if (!record || !adaptor.getPositionAttr() ||
      adaptor.getPosition() >= record.getFields().size())
    return emitOptionalError(location, "there is no such field");
  types.push_back(
      RefType::get(context, record.getFields()[adaptor.getPosition()]));
  return success();
}

/// Whether the host's `element` is the device's `stored`, or its 64-bit form.
static bool canTransfer(Type element, Type stored) {
  stored = kernel::getValueType(stored);
  Type scalar = getElementTypeOrSelf(stored), wide = scalar;
  if (scalar.isInteger(32))
    wide = IntegerType::get(stored.getContext(), 64);
  else if (scalar.isF32())
    wide = Float64Type::get(stored.getContext());
  auto vector = dyn_cast<VectorType>(stored);
  return element == stored || element == (vector ? vector.clone(wide) : wide);
}

static LogicalResult verifyTransfer(Operation *op, Type value,
                                    BufferType buffer) {
  auto array = dyn_cast<ArrayType>(value);
  if (isa<kernel::ArrayType>(buffer.getData()) == static_cast<bool>(array) &&
      (!array || array.getLength() == buffer.getLength()) &&
      canTransfer(array ? array.getElement() : value, buffer.getElement()))
    return success();
  return op->emitOpError("cannot copy between ") << value << " and " << buffer;
}

LogicalResult TableOp::verify() {
  if (getElements().getElementType() != getType().getElement() ||
      getElements().getSize() != getType().getLength())
    return emitOpError("needs the elements of ") << getType();
  return success();
}

LogicalResult SliceOp::verify() {
  Type source = getSource().getType(), element = getType().getElement();
  auto buffer = dyn_cast<BufferType>(source);
  if (getType().isList() &&
      (buffer ? canTransfer(element, buffer.getElement())
              : element == cast<ArrayType>(source).getElement()))
    return success();
  return emitOpError("gives a list of its source's elements");
}

LogicalResult BufferOp::verify() {
  return getContents()
             ? verifyTransfer(*this, getContents().getType(), getType())
             : success();
}

LogicalResult OverwriteOp::verify() {
  Type contents = getContents().getType();
  return contents == getBuffer().getType()
             ? success()
             : verifyTransfer(*this, contents, getBuffer().getType());
}

LogicalResult DownloadOp::verify() {
  return verifyTransfer(*this, getType(), getBuffer().getType());
}

static bool suits(Type argument, kernel::RefType parameter) {
  if (parameter.getSpace() == kernel::Space::Uniform)
    return argument == kernel::getValueType(parameter.getElement()) &&
           getElementTypeOrSelf(argument).isIntOrFloat();
  auto buffer = dyn_cast<BufferType>(argument);
  auto array = dyn_cast<kernel::ArrayType>(parameter.getElement());
  if (buffer && array && array.hasRunTimeLength())
    return buffer.getElement() == array.getElement();
  return buffer && buffer.getData() == parameter.getElement();
}

LogicalResult LaunchOp::verifySymbolUses(SymbolTableCollection &symbols) {
  auto program = (*this)->getParentOfType<ProgramOp>();
  auto target = program ? symbols.lookupSymbolIn<kernel::FuncOp>(
                              program->getParentOp(), getKernelAttr())
                        : nullptr;
  if (!target)
    return emitOpError("names no kernel beside its program");
  if (target.getNumArguments() != getArguments().size())
    return emitOpError(
        "needs one argument for each of the kernel's parameters");
  for (auto [index, type] : llvm::enumerate(target.getArgumentTypes())) {
    auto parameter = dyn_cast<kernel::RefType>(type);
    if (!parameter || !suits(getArguments()[index].getType(), parameter))
      return emitOpError("argument ") << index << " does not suit " << type;
  }
  return success();
}
