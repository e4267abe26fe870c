//===- KernelTypes.cpp - Types of the kernel dialect ----------------------===//

#include "kernel/Dialect/Kernel/IR/KernelTypes.h"
#include "kernel/Dialect/Kernel/IR/LengthSyntax.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::kernel;

static ParseResult parseNestedType(AsmParser &parser, Type &type);
static void printNestedType(AsmPrinter &printer, Type type);

static ParseResult parseReadOnly(AsmParser &parser, bool &readOnly) {
  readOnly = succeeded(parser.parseOptionalComma());
  return readOnly ? parser.parseKeyword("read") : ParseResult(success());
}

static void printReadOnly(AsmPrinter &printer, bool readOnly) {
  if (readOnly)
    printer << ", read";
}

static ParseResult parseMembers(AsmParser &parser,
                                SmallVector<StringAttr> &names,
                                SmallVector<Type> &types,
                                SmallVector<uint32_t> &offsets) {
  while (succeeded(parser.parseOptionalComma())) {
    std::string name;
    if (parser.parseString(&name) || parser.parseColon() ||
        parseNestedType(parser, types.emplace_back()) ||
        (succeeded(parser.parseOptionalKeyword("at")) &&
         parser.parseInteger(offsets.emplace_back())))
      return failure();
    names.push_back(parser.getBuilder().getStringAttr(name));
  }
  return success();
}

static void printMembers(AsmPrinter &printer, ArrayRef<StringAttr> names,
                         ArrayRef<Type> types, ArrayRef<uint32_t> offsets) {
  for (auto [position, name, type] : llvm::enumerate(names, types)) {
    printer << ", " << name << ": ";
    printNestedType(printer, type);
    if (!offsets.empty())
      printer << " at " << offsets[position];
  }
}

#define GET_TYPEDEF_CLASSES
#include "kernel/Dialect/Kernel/IR/KernelTypes.cpp.inc"

/// Inside one of our types, another needs no `!kernel.` prefix.
static ParseResult parseNestedType(AsmParser &parser, Type &type) {
  OptionalParseResult result = parser.parseOptionalType(type);
  if (result.has_value())
    return *result;
  StringRef mnemonic;
  result = generatedTypeParser(parser, &mnemonic, type);
  if (result.has_value())
    return *result;
  return parser.emitError(parser.getCurrentLocation(), "expected a type");
}

static void printNestedType(AsmPrinter &printer, Type type) {
  if (failed(generatedTypePrinter(type, printer)))
    printer << type;
}

void KernelDialect::registerTypes() {
  addTypes<
#define GET_TYPEDEF_LIST
#include "kernel/Dialect/Kernel/IR/KernelTypes.cpp.inc"
      >();
}

static bool isScalarData(Type type) {
  if (auto integer = dyn_cast<IntegerType>(type))
    return type.isSignlessInteger(1) ||
           (!integer.isSigned() &&
            llvm::is_contained({8U, 16U, 32U, 64U}, integer.getWidth()));
  return type.isF16() || type.isF32() || type.isF64();
}

bool kernel::isDataType(Type type) {
  if (auto vector = dyn_cast<VectorType>(type))
    return vector.getRank() == 1 && !vector.isScalable() &&
           vector.getNumElements() >= 1 && vector.getNumElements() <= 64 &&
           isScalarData(vector.getElementType());
  if (isa<ArrayType, StructType>(type))
    return !getOpenArray(type);
  return isa<MatrixType, FragmentType>(type) || isScalarData(type);
}

ArrayType kernel::getOpenArray(Type type) {
  if (auto structure = dyn_cast<StructType>(type))
    type = structure.getMemberTypes().back();
  auto array = dyn_cast<ArrayType>(type);
  return array && array.hasRunTimeLength() ? array : nullptr;
}

static bool holdsFragment(Type type) {
  return type.walk([](FragmentType) { return WalkResult::interrupt(); })
      .wasInterrupted();
}

bool kernel::isBufferType(Type type) {
  return (isDataType(type) || getOpenArray(type)) && !holdsFragment(type);
}

bool kernel::isValueType(Type type) {
  return isDataType(type) && getValueType(type) == type;
}

Type kernel::getValueType(Type type) {
  if (auto vector = dyn_cast<VectorType>(type))
    return vector.clone(getValueType(vector.getElementType()));
  if (type.isUnsignedInteger())
    return IntegerType::get(type.getContext(), type.getIntOrFloatBitWidth());
  return type;
}

bool kernel::isComposite(Type type) {
  return isa<VectorType, MatrixType, StructType, ArrayType>(type);
}

int64_t kernel::getPartCount(Type composite) {
  return TypeSwitch<Type, int64_t>(composite)
      .Case([](VectorType type) { return type.getNumElements(); })
      .Case([](MatrixType type) { return type.getColumns(); })
      .Case([](StructType type) { return type.getMemberTypes().size(); })
      .Case([](ArrayType type) { return type.getLength(); });
}

Type kernel::getPartType(Type composite, int64_t position) {
  return TypeSwitch<Type, Type>(composite)
      .Case([](VectorType type) { return type.getElementType(); })
      .Case([](MatrixType type) { return type.getColumn(); })
      .Case([&](StructType type) { return type.getMemberTypes()[position]; })
      .Case([](ArrayType type) { return type.getElement(); });
}

uint64_t kernel::getScalarCount(Type type) {
  if (!isComposite(type))
    return 1;
  auto structure = dyn_cast<StructType>(type);
  if (!structure)
    return llvm::SaturatingMultiply<uint64_t>(
        getPartCount(type), getScalarCount(getPartType(type)));
  uint64_t count = 0;
  for (Type member : structure.getMemberTypes())
    count = llvm::SaturatingAdd(count, getScalarCount(member));
  return count;
}

uint64_t kernel::getScalarCount(Type type, uint64_t openLength) {
  ArrayType open = getOpenArray(type);
  if (!open)
    return getScalarCount(type);
  return llvm::SaturatingMultiplyAdd(
      openLength, getScalarCount(open.getElement()),
      open == type ? 0 : getScalarPosition(type, getPartCount(type) - 1));
}

SmallVector<int64_t> kernel::getScalarPath(Type type, uint64_t position) {
  SmallVector<int64_t> path;
  for (; isComposite(type); type = getPartType(type, path.back())) {
    int64_t part = 0;
    if (isa<StructType>(type)) {
      while (position >= getScalarCount(getPartType(type, part)))
        position -= getScalarCount(getPartType(type, part++));
    } else {
      uint64_t each = getScalarCount(getPartType(type));
      part = static_cast<int64_t>(position / each);
      position %= each;
    }
    path.push_back(part);
  }
  return path;
}

uint64_t kernel::getScalarPosition(Type type, ArrayRef<int64_t> path) {
  uint64_t position = 0;
  for (int64_t part : path) {
    if (isa<StructType>(type))
      for (int64_t earlier : llvm::seq(part))
        position += getScalarCount(getPartType(type, earlier));
    else
      position += part * getScalarCount(getPartType(type));
    type = getPartType(type, part);
  }
  return position;
}

Type kernel::getScalarType(Type type, uint64_t position) {
  for (int64_t part : getScalarPath(type, position))
    type = getPartType(type, part);
  return type;
}

Spaces kernel::getSpaces(Space space) {
  switch (space) {
  case Space::Shared:
    return Spaces::Shared;
  case Space::Storage:
    return Spaces::Storage;
  case Space::Image:
    return Spaces::Image;
  default:
    return Spaces::None;
  }
}

LogicalResult ArrayType::verify(function_ref<InFlightDiagnostic()> emitError,
                                int64_t length, Type element,
                                uint32_t /*stride*/) {
  if (!ShapedType::isDynamic(length) && (length < 0 || length > INT32_MAX))
    return emitError() << "an array's length must be from 0 to 2^31 - 1";
  if (!isDataType(element))
    return emitError() << "an array cannot hold " << element;
  return success();
}

LogicalResult MatrixType::verify(function_ref<InFlightDiagnostic()> emitError,
                                 int64_t columns, VectorType column,
                                 uint32_t /*stride*/) {
  if (columns < 2 || columns > 4 || !isDataType(column) ||
      column.getNumElements() < 2 || column.getNumElements() > 4 ||
      !column.getElementType().isF32())
    return emitError() << "a matrix has 2 to 4 columns of 2 to 4 f32";
  return success();
}

/// Structs share their members' types, so a short text may stand for one that
/// nothing could walk, print or lay out.
static bool fitsBudget(ArrayRef<Type> members, int64_t &budget) {
  return llvm::all_of(members, [&](Type member) {
    while (auto array = dyn_cast<ArrayType>(member))
      member = array.getElement();
    auto inner = dyn_cast<StructType>(member);
    return --budget >= 0 &&
           (!inner || fitsBudget(inner.getMemberTypes(), budget));
  });
}

LogicalResult StructType::verify(function_ref<InFlightDiagnostic()> emitError,
                                 StringRef name, ArrayRef<StringAttr> names,
                                 ArrayRef<Type> types,
                                 ArrayRef<uint32_t> offsets) {
  if (types.empty() || names.size() != types.size())
    return emitError() << "a struct needs members, each with a name";
  if (!offsets.empty() && offsets.size() != types.size())
    return emitError() << "a struct has an offset for each member, or for none";
  for (Type type : types.drop_back(isa<ArrayType>(types.back())))
    if (!isDataType(type))
      return emitError() << "a struct cannot hold " << type;
  constexpr int64_t maxMembers = 100'000;
  if (int64_t budget = maxMembers; !fitsBudget(types, budget))
    return emitError() << "this struct has more than " << maxMembers
                       << " members, with those of the structs in it; use "
                          "arrays";
  return success();
}

LogicalResult FragmentType::verify(function_ref<InFlightDiagnostic()> emitError,
                                   int64_t rows, int64_t columns, Type element,
                                   FragmentUse) {
  constexpr int64_t maxSide = 256;
  if (std::min(rows, columns) < 1 || std::max(rows, columns) > maxSide)
    return emitError() << "a fragment has 1 to " << maxSide
                       << " rows and columns";
  if (!isScalarData(element) || !isValueType(element) || element.isInteger(1))
    return emitError() << "a fragment cannot hold " << element;
  return success();
}

Type ImageType::getComponentType() const {
  if (getFormat() == ImageFormat::R32i || getFormat() == ImageFormat::R32ui)
    return IntegerType::get(getContext(), 32);
  return Float32Type::get(getContext());
}

LogicalResult RefType::verify(function_ref<InFlightDiagnostic()> emitError,
                              Type element, Space space, bool readOnly) {
  bool fits = space == Space::Image ? isa<ImageType>(element)
              : space == Space::Storage
                  ? isBufferType(element)
                  : isDataType(element) &&
                        (space == Space::Private || !holdsFragment(element));
  if (!fits)
    return emitError() << "the " << stringifySpace(space)
                       << " space cannot hold " << element;
  if (space == Space::Uniform && !readOnly)
    return emitError() << "a uniform reference must be 'read'";
  if (readOnly && (space == Space::Private || space == Space::Shared))
    return emitError() << "only a parameter's memory can be 'read'";
  return success();
}
