//===- MemoryOps.cpp - Memory and its accesses ----------------------------===//

#include "kernel/Dialect/Kernel/IR/KernelOps.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

using namespace mlir;
using namespace mlir::kernel;

Type kernel::getTypeAt(Type type, ValueRange path) {
  for (Value index : path) {
    if (!isComposite(type))
      return {};
    int64_t position = 0;
    if (isa<StructType>(type)) {
      position = getConstantIntValue(index).value_or(-1);
      if (position < 0 || position >= getPartCount(type))
        return {};
    }
    type = getPartType(type, position);
  }
  return type;
}

SmallVector<Type> kernel::getIndexedTypes(Type type, ValueRange path) {
  SmallVector<Type> types;
  for (Value index : path) {
    types.push_back(type);
    if (!isa<ImageType>(type))
      type = getTypeAt(type, index);
  }
  return types;
}

StringRef kernel::getMemoryName(Value root) {
  if (auto shared = root.getDefiningOp<SharedOp>())
    return shared.getName();
  if (auto variable = root.getDefiningOp<VariableOp>())
    return variable.getName();
  if (auto parameter = dyn_cast<BlockArgument>(root))
    if (auto kernel = dyn_cast<FuncOp>(parameter.getOwner()->getParentOp()))
      return kernel.getParameterName(parameter.getArgNumber());
  return "";
}

/// The data that `path` leads to from `root`; reports it if there is none.
static FailureOr<Type> getAccessedType(std::optional<Location> location,
                                       Value root, ValueRange path) {
  auto reference = dyn_cast<RefType>(root.getType());
  Type type = reference ? getTypeAt(reference.getElement(), path) : Type();
  if (!type || !isDataType(type))
    return emitOptionalError(location,
                             "the indices do not lead to data of a fixed size "
                             "in ",
                             root.getType());
  return type;
}

static LogicalResult verifyWritable(AccessOpInterface access) {
  if (access.getRoot().getType().getReadOnly())
    return access->emitOpError("cannot change read-only memory");
  return success();
}

//===----------------------------------------------------------------------===//
// Roots
//===----------------------------------------------------------------------===//

LogicalResult SharedOp::verify() {
  if (getType().getSpace() != Space::Shared)
    return emitOpError("gives a reference in the shared space");
  if (!isa_and_present<FunctionOpInterface>((*this)->getParentOp()))
    return emitOpError("must stand directly in a kernel's body");
  return success();
}

LogicalResult VariableOp::verify() {
  if (getType().getSpace() != Space::Private)
    return emitOpError("gives a reference in the private space");
  return success();
}

LogicalResult ViewOp::inferReturnTypes(MLIRContext *,
                                       std::optional<Location> location,
                                       Adaptor adaptor,
                                       SmallVectorImpl<Type> &types) {
  FailureOr<Type> type =
      getAccessedType(location, adaptor.getRoot(), adaptor.getIndices());
  if (failed(type))
    return failure();
  auto root = cast<RefType>(adaptor.getRoot().getType());
  types.push_back(RefType::get(*type, root.getSpace(), root.getReadOnly()));
  return success();
}

LogicalResult LengthOp::verify() {
  Type element = getRoot().getType().getElement();
  if (getAxis() ? isa<ImageType>(element) && *getAxis() <= Axis::Y
                : isa<ArrayType>(element) || getOpenArray(element))
    return success();
  return emitOpError("needs an array, or an image and the axis x or y");
}

OpFoldResult LengthOp::fold(FoldAdaptor) {
  auto array = dyn_cast<ArrayType>(getRoot().getType().getElement());
  if (!array || array.hasRunTimeLength())
    return {};
  return IntegerAttr::get(getType(), array.getLength());
}

//===----------------------------------------------------------------------===//
// Loads, stores and atomics
//===----------------------------------------------------------------------===//

static LogicalResult inferReadType(std::optional<Location> location, Value root,
                                   ValueRange indices,
                                   SmallVectorImpl<Type> &types) {
  FailureOr<Type> type = getAccessedType(location, root, indices);
  if (failed(type))
    return failure();
  types.push_back(getValueType(*type));
  return success();
}

LogicalResult LoadOp::inferReturnTypes(MLIRContext *,
                                       std::optional<Location> location,
                                       Adaptor adaptor,
                                       SmallVectorImpl<Type> &types) {
  return inferReadType(location, adaptor.getRoot(), adaptor.getIndices(),
                       types);
}

LogicalResult LoadOp::verify() {
  if (getUniform() && getRoot().getType().getSpace() == Space::Private)
    return emitOpError("of private memory cannot be 'uniform'");
  return success();
}

bool LoadOp::isUniformIn(Scope scope) {
  return getRoot().getType().getReadOnly() ||
         (getUniform() && scope <= Scope::Workgroup);
}

LogicalResult StoreOp::verify() {
  FailureOr<Type> type = getAccessedType(getLoc(), getRoot(), getIndices());
  if (failed(type))
    return failure();
  if (getValueType(*type) != getValue().getType())
    return emitOpError("stores ") << getValue().getType() << " in " << *type;
  return verifyWritable(*this);
}

void AtomicOp::build(OpBuilder &builder, OperationState &state, AtomicKind kind,
                     Value root, ValueRange indices, ValueRange values,
                     bool inBounds) {
  bool shared = cast<RefType>(root.getType()).getSpace() == Space::Shared;
  build(builder, state, kind, shared ? Scope::Workgroup : Scope::Device, root,
        indices, values, inBounds);
}

LogicalResult AtomicOp::inferReturnTypes(MLIRContext *,
                                         std::optional<Location> location,
                                         Adaptor adaptor,
                                         SmallVectorImpl<Type> &types) {
  return inferReadType(location, adaptor.getRoot(), adaptor.getIndices(),
                       types);
}

static bool canChange(AtomicKind kind, Type type) {
  if (type.isF32())
    return llvm::is_contained({AtomicKind::AddF, AtomicKind::Load,
                               AtomicKind::Store, AtomicKind::Exchange,
                               AtomicKind::CompareExchange},
                              kind);
  return kind != AtomicKind::AddF && (type.isInteger(32) || type.isInteger(64));
}

LogicalResult AtomicOp::verify() {
  FailureOr<Type> type = getAccessedType(getLoc(), getRoot(), getIndices());
  if (failed(type))
    return failure();
  if (!canChange(getKind(), *type))
    return emitOpError("of this kind cannot change ") << *type;
  if (llvm::any_of(getValues().getTypes(),
                   [&](Type value) { return value != getValueType(*type); }))
    return emitOpError("takes values of type ") << getValueType(*type);
  Space space = getRoot().getType().getSpace();
  if (space != Space::Shared && space != Space::Storage)
    return emitOpError("needs shared or storage memory");
  if (getScope() == Scope::Subgroup)
    return emitOpError("needs the workgroup or the device scope");
  unsigned wanted = getKind() == AtomicKind::Load              ? 0
                    : getKind() == AtomicKind::CompareExchange ? 2
                                                               : 1;
  if (getValues().size() != wanted)
    return emitOpError("of this kind takes ") << wanted << " value(s)";
  return verifyWritable(*this);
}

//===----------------------------------------------------------------------===//
// Output
//===----------------------------------------------------------------------===//

LogicalResult PrintOp::verify() {
  SmallVector<Type> wanted;
  for (Attribute part : getParts()) {
    if (isa<StringAttr>(part))
      continue;
    auto type = dyn_cast<TypeAttr>(part);
    if (!type || !isDataType(type.getValue()) || isComposite(type.getValue()))
      return emitOpError("has a part that is no string or scalar type: ")
             << part;
    wanted.push_back(getValueType(type.getValue()));
  }
  if (!llvm::equal(wanted, getValues().getTypes()))
    return emitOpError("needs one value of each type among its parts");
  return success();
}

//===----------------------------------------------------------------------===//
// Images
//===----------------------------------------------------------------------===//

static ImageType getImageType(Value root) {
  auto reference = dyn_cast<RefType>(root.getType());
  return reference ? dyn_cast<ImageType>(reference.getElement()) : nullptr;
}

static LogicalResult verifyTexelAccess(AccessOpInterface access,
                                       TypeRange texel) {
  ImageType image = getImageType(access.getRoot());
  if (!image || access.getIndices().size() != 2)
    return access->emitOpError("needs an image and two coordinates");
  if (texel.size() != 4 || llvm::count(texel, image.getComponentType()) != 4)
    return access->emitOpError("needs four components of type ")
           << image.getComponentType();
  return success();
}

LogicalResult ImageLoadOp::inferReturnTypes(MLIRContext *,
                                            std::optional<Location> location,
                                            Adaptor adaptor,
                                            SmallVectorImpl<Type> &types) {
  ImageType image = getImageType(adaptor.getRoot());
  if (!image)
    return emitOptionalError(location, "'kernel.image_load' needs an image");
  types.assign(4, image.getComponentType());
  return success();
}

bool ImageLoadOp::isUniformIn(Scope) {
  return getRoot().getType().getReadOnly();
}

LogicalResult ImageLoadOp::verify() {
  return verifyTexelAccess(*this, getTexel().getTypes());
}

LogicalResult ImageStoreOp::verify() {
  if (failed(verifyTexelAccess(*this, getTexel().getTypes())))
    return failure();
  return verifyWritable(*this);
}
