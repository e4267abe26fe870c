//===- Types.cpp - Miri's types -------------------------------------------===//

#include "Types.h"
#include "Reporter.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::miri;

raw_ostream &miri::operator<<(raw_ostream &stream, TypeRef type) {
  return stream << type->name;
}

TypeTable::TypeTable() {
  for (unsigned bits : {8, 16, 32, 64, 128}) {
    define({DataType::Integer, phrase("i{}", bits), bits, /*isSigned=*/true});
    define({DataType::Integer, phrase("u{}", bits), bits});
  }
  for (unsigned bits : {16, 32, 64})
    define({DataType::Float, phrase("f{}", bits), bits});
  invalid = get(DataType::Invalid);
  none = define({DataType::Void, "void"});
  boolean = define({DataType::Bool, "bool", 1});
  string = define({DataType::String, "String"});
  integer = define(
      {DataType::Integer, "int", 64, /*isSigned=*/true, /*isNative=*/true});
  real = define(
      {DataType::Float, "float", 64, /*isSigned=*/false, /*isNative=*/true});
  dim3 = define({.kind = DataType::Dim3,
                 .name = "Dim3",
                 .length = 3,
                 .arguments = {integer}});
  f32 = lookUp("f32");
  u32 = lookUp("u32");
  u64 = lookUp("u64");
}

TypeRef TypeTable::define(DataType type) {
  TypeRef stored = &storage.emplace_back(std::move(type));
  return named[stored->name] = stored;
}

SmallVector<StringRef> TypeTable::getNames() const {
  SmallVector<StringRef> names = llvm::to_vector(named.keys());
  llvm::sort(names);
  return names;
}

static std::string spell(const DataType &type) {
  constexpr size_t maxLength = 200;
  std::string arguments = llvm::join(
      llvm::map_range(type.arguments,
                      [](TypeRef part) { return StringRef(part->name); }),
      ", ");
  if (arguments.size() > maxLength)
    arguments = "...";
  switch (type.kind) {
  case DataType::Vector:
    return phrase("Vec{}<{}>", type.length, arguments);
  case DataType::Array:
    return phrase("Array<{}, {}>", arguments, type.length);
  case DataType::List:
    return phrase("List<{}>", arguments);
  case DataType::Atomic:
    return phrase("Atomic<{}>", arguments);
  case DataType::Struct:
  case DataType::Class:
    return arguments.empty() ? type.record->name.str()
                             : phrase("{}<{}>", type.record->name, arguments);
  case DataType::Tuple:
    return phrase("({})", arguments);
  case DataType::Optional:
    return arguments + "?";
  case DataType::Map:
    return phrase("Map<{}>", arguments);
  case DataType::Set:
    return phrase("Set<{}>", arguments);
  case DataType::Kernel:
    return "a kernel";
  case DataType::Launch:
    return "a launch";
  case DataType::Function:
    return "a function";
  default:
    return "_";
  }
}

TypeRef TypeTable::get(DataType::Kind kind, ArrayRef<TypeRef> arguments,
                       int64_t length, const RecordSyntax *record) {
  if (!record && !arguments.empty() && llvm::is_contained(arguments, invalid))
    return invalid;
  TypeRef &known = composed[{kind, arguments.vec(), length, record}];
  if (known)
    return known;
  DataType &type = storage.emplace_back(DataType{.kind = kind,
                                                 .length = length,
                                                 .arguments = arguments.vec(),
                                                 .record = record});
  type.name = spell(type);
  return known = &type;
}

TypeRef TypeTable::getHostCopy(TypeRef type) {
  return type->hasAtomics()
             ? get(DataType::Array, type->getElement(), type->length)
             : type;
}

/// Arrays and vectors fit by element only where that bridges the two sides'
/// default types, as when a host `[0.5]` is assigned to a resident one.
static bool fitsAsElement(TypeRef from, TypeRef to) {
  return from == to || (from->kind == to->kind && fits(from, to) &&
                        (!from->isNumber() || from->isNative || to->isNative));
}

bool miri::fits(TypeRef from, TypeRef to) {
  if (from == to || from->is(DataType::Invalid) || to->is(DataType::Invalid))
    return true;
  if (to->is(DataType::Optional))
    return fits(from, to->getElement());
  if (from->kind != to->kind)
    return false;
  if (from->is(DataType::Array) || from->is(DataType::Vector))
    return from->length == to->length &&
           fitsAsElement(from->getElement(), to->getElement());
  if (from->isNative || to->isNative)
    return true;
  if (from->is(DataType::Integer))
    return to->bits >= from->bits;
  return from->is(DataType::Float) && from->bits == 32 && to->bits == 64;
}

bool miri::isSameOnDevice(TypeRef first, TypeRef second) {
  if (first == second)
    return true;
  if (first->kind != second->kind)
    return false;
  if (first->isNumber())
    return first->isSigned == second->isSigned &&
           first->getWidth(Side::Device) == second->getWidth(Side::Device);
  return (first->is(DataType::Array) || first->is(DataType::Vector)) &&
         first->length == second->length &&
         isSameOnDevice(first->arguments.front(), second->arguments.front());
}

TypeRef miri::findWithin(TypeRef type, function_ref<bool(TypeRef)> isWanted) {
  llvm::SmallSetVector<TypeRef, 8> parts;
  parts.insert(type);
  for (size_t next = 0; next < parts.size(); ++next) {
    TypeRef part = parts[next];
    if (isWanted(part))
      return part;
    parts.insert_range(part->arguments);
    parts.insert_range(part->fields);
  }
  return nullptr;
}

TypeRef miri::findUnaccelerable(TypeRef type) {
  return findWithin(type, [](TypeRef part) {
    if (part->record)
      return !llvm::is_contained(part->record->traits, "Accelerable");
    if (part->isNumber())
      return part->bits > 64;
    return !part->hasComponents() && !part->isSequence() &&
           !part->is(DataType::Atomic) && !part->is(DataType::Tuple) &&
           !part->is(DataType::Invalid);
  });
}

bool miri::isDeviceValue(TypeRef type) {
  if (type->is(DataType::Array))
    return isDeviceValue(type->getElement());
  if (type->is(DataType::Integer))
    return type->bits == 32 || type->bits == 64;
  return type->isSimple() || type->is(DataType::Invalid);
}

bool miri::fitsBuffer(TypeRef type) {
  TypeRef element = type->is(DataType::Array) ? type->getElement() : type;
  return element->isSimple() && !element->is(DataType::Bool) &&
         isDeviceValue(element);
}

bool miri::holds(TypeRef type, Side side, Wide value) {
  return wrap(type, side, value) == value;
}

Wide miri::wrap(TypeRef type, Side side, Wide value) {
  unsigned width = type->getWidth(side);
  if (width > 64)
    return value;
  auto low = static_cast<uint64_t>(value);
  if (type->isSigned)
    return llvm::SignExtend64(low, width);
  return low & llvm::maskTrailingOnes<uint64_t>(width);
}

TypeRef miri::getWorkingType(TypeRef left, TypeRef right, Side side) {
  return right->getWidth(side) > left->getWidth(side) ? right : left;
}
