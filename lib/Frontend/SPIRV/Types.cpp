//===- Types.cpp - The types that a module declares -----------------------===//

#include "Module.h"

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::reader;
using enum spv::Op;

/// What keeps a few words from standing for a type that nothing could walk.
constexpr unsigned maxDepth = 64;
constexpr uint64_t maxMembers = 50'000;

const TypeInfo &Module::getType(Id id) {
  if (const TypeInfo *type = findType(id))
    return *type;
  fail("%" + Twine(id) + " is not a type that is declared before this");
  return ownTypes.emplace_back(TypeInfo{
      .kind = TypeInfo::Scalar, .scalar = IntegerType::get(context, 32)});
}

void Module::addPart(TypeInfo &type, Id id) {
  const TypeInfo &part = getType(id);
  if (part.kind == TypeInfo::Void)
    fail("this type cannot hold void");
  type.parts.push_back(&part);
  type.depth = std::max(type.depth, part.depth + 1);
  type.memberCount =
      llvm::SaturatingAdd<uint64_t>(type.memberCount, part.memberCount + 1);
  type.holdsFragment |= part.holdsFragment;
  type.holdsAddress |= part.holdsAddress;
  if (type.unmodelled.empty())
    type.unmodelled = part.unmodelled;
  if (type.depth > maxDepth)
    fail("types nest more than " + Twine(maxDepth) + " deep here");
  if (type.memberCount > maxMembers)
    fail("this type has more than " + Twine(maxMembers) +
         " members, with those of the types in it");
}

static void makeHandle(TypeInfo &type, StringRef feature) {
  type.kind = TypeInfo::Handle;
  type.unmodelled = feature;
}

void Module::readNumberType(TypeInfo &type) {
  Builder builder(context);
  uint32_t width = current[1];
  type.kind = TypeInfo::Scalar;
  if (!llvm::is_contained({8U, 16U, 32U, 64U}, width))
    return fail("a number cannot have " + Twine(width) + " bits");
  type.scalar = builder.getIntegerType(width);
  if (current.opcode == OpTypeInt)
    type.isUnsigned = current[2] == 0;
  else if (current.size() > 2 || width == 8)
    type.unmodelled = width == 8 ? "8-bit floats" : "bfloat16";
  else
    type.scalar = width == 16   ? builder.getF16Type()
                  : width == 32 ? builder.getF32Type()
                                : builder.getF64Type();
}

void Module::readSequence(TypeInfo &type) {
  addPart(type, current[1]);
  const TypeInfo &element = type.getPart();
  if (current.opcode == OpTypeVector || current.opcode == OpTypeMatrix) {
    bool isVector = current.opcode == OpTypeVector;
    type.kind = isVector ? TypeInfo::Vector : TypeInfo::Matrix;
    type.scalar = element.scalar;
    type.isUnsigned = element.isUnsigned;
    type.length = std::clamp(current[2], 2U, 4U);
    if (type.length != current[2] ||
        element.kind != (isVector ? TypeInfo::Scalar : TypeInfo::Vector))
      fail(isVector ? "a vector has 2 to 4 scalars"
                    : "a matrix has 2 to 4 vectors");
  } else if (element.isOpen ||
             getDecoration(current[1], spv::Decoration::Block) ||
             getDecoration(current[1], spv::Decoration::BufferBlock)) {
    type.parts.clear();
    return makeHandle(type, "arrays of descriptors");
  } else {
    type.kind = TypeInfo::Array;
    type.isOpen = current.opcode == OpTypeRuntimeArray;
    type.length =
        type.isOpen ? 0 : findInteger(current[2]).value_or(UINT64_MAX);
    if (type.length > INT32_MAX)
      fail("an array's length must be a constant from 0 to 2^31 - 1; if it "
           "comes "
           "from specialisation constants, set them with --spec");
  }
  type.scalarCount = llvm::SaturatingMultiply(type.length, element.scalarCount);
}

void Module::readStruct(TypeInfo &type) {
  type.kind = TypeInfo::Struct;
  type.scalarCount = 0;
  for (uint32_t member : current.from(1)) {
    if (type.isOpen)
      return fail("only a struct's last member may have a run-time length");
    addPart(type, member);
    const TypeInfo &part = *type.parts.back();
    if (part.isOpen && part.kind == TypeInfo::Struct)
      return fail("only a block's own member may have a run-time length");
    type.isOpen = part.isOpen;
    type.starts.push_back(type.scalarCount);
    type.scalarCount = llvm::SaturatingAdd(type.scalarCount, part.scalarCount);
    ++type.length;
  }
}

/// Nothing is followed through an address, so what it points to does not
/// matter.
void Module::readPointer(TypeInfo &type) {
  if (static_cast<spv::StorageClass>(current[1]) ==
      spv::StorageClass::PhysicalStorageBuffer) {
    type.kind = TypeInfo::Scalar;
    type.scalar = IntegerType::get(context, 64);
    type.isUnsigned = type.holdsAddress = true;
    type.unmodelled = "buffer device addresses";
    return;
  }
  type.kind = TypeInfo::Pointer;
  type.parts = {&getType(current[2])};
}

void Module::readFragmentType(TypeInfo &type) {
  const TypeInfo &element = getType(current[1]);
  if (!element.unmodelled.empty())
    return makeHandle(type, element.unmodelled);
  if (findInteger(current[2]) != llvm::to_underlying(spv::Scope::Subgroup))
    return makeHandle(type, "cooperative matrices of a workgroup");
  std::optional<FragmentUse> use =
      symbolizeFragmentUse(findInteger(current[5]).value_or(UINT32_MAX));
  ScopedDiagnosticHandler quiet(context, [](Diagnostic &) {});
  auto fragment =
      !use || element.kind != TypeInfo::Scalar
          ? nullptr
          : FragmentType::getChecked(
                UnknownLoc::get(context), context,
                static_cast<int64_t>(findInteger(current[3]).value_or(0)),
                static_cast<int64_t>(findInteger(current[4]).value_or(0)),
                element.scalar, *use);
  if (!fragment)
    return makeHandle(type, "cooperative matrices of this shape");
  type.kind = TypeInfo::Fragment;
  type.scalar = fragment;
  type.parts = {&element};
  type.holdsFragment = true;
}

void Module::readType() {
  if (current.opcode != OpTypeForwardPointer)
    define(current[0]);
  TypeInfo &type = ownTypes.emplace_back(TypeInfo{
      .declaration = current, .scalar = IntegerType::get(context, 32)});
  switch (current.opcode) {
  case OpTypeVoid:
  case OpTypeFunction:
    type.scalarCount = 0;
    break;
  case OpTypeBool:
    type.kind = TypeInfo::Scalar;
    type.scalar = IntegerType::get(context, 1);
    break;
  case OpTypeInt:
  case OpTypeFloat:
    readNumberType(type);
    break;
  case OpTypeVector:
  case OpTypeMatrix:
  case OpTypeArray:
  case OpTypeRuntimeArray:
    readSequence(type);
    break;
  case OpTypeStruct:
    readStruct(type);
    break;
  case OpTypePointer:
  case OpTypeForwardPointer:
    readPointer(type);
    break;
  case OpTypeImage:
    type.kind = TypeInfo::Image;
    type.parts = {&getType(current[1])};
    break;
  case OpTypeSampler:
  case OpTypeSampledImage:
    makeHandle(type, "samplers");
    break;
  default:
    if (current.opcode == newer::typeCooperativeMatrix)
      readFragmentType(type);
    else if (current.opcode == newer::typeTensorLayout ||
             current.opcode == newer::typeTensorView)
      makeHandle(type, "NVIDIA's tensor addressing for cooperative matrices");
    else
      makeHandle(type,
                 StringAttr::get(context, reader::getName(current.opcode)));
  }
  types.try_emplace(current[0], &type);
}
