//===- MemRefs.cpp - What each memref is a view of ------------------------===//

#include "Upstream.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVAttributes.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::upstream;

Value upstream::toWord(ImplicitLocOpBuilder &builder, OpFoldResult index) {
  if (std::optional<int64_t> constant = getConstantIntValue(index))
    return createI32(builder, builder.getLoc(), *constant);
  return arith::IndexCastOp::create(builder, builder.getI32Type(),
                                    cast<Value>(index));
}

Value upstream::toIndex(ImplicitLocOpBuilder &builder, Value word) {
  return builder.createOrFold<arith::IndexCastOp>(builder.getIndexType(), word);
}

/// As memory holds it; or null.
static Type getStoredType(Type type) {
  if (type.isIndex())
    return IntegerType::get(type.getContext(), 32);
  return isValueType(type) && isa<IntegerType, FloatType, VectorType>(type)
             ? type
             : nullptr;
}

static bool isShared(BaseMemRefType type) {
  constexpr int64_t numberOfNVIDIAAndAMD = 3;
  Attribute space = type.getMemorySpace();
  MLIRContext *context = type.getContext();
  if (auto number = dyn_cast_if_present<IntegerAttr>(space))
    return number.getValue() == numberOfNVIDIAAndAMD;
  if (auto storage = dyn_cast_if_present<spirv::StorageClassAttr>(space))
    return storage.getValue() == spirv::StorageClass::Workgroup;
  return space ==
         gpu::AddressSpaceAttr::get(context, gpu::AddressSpace::Workgroup);
}

/// How many elements a memref of constant sizes and strides spans.
static std::optional<int64_t> getSpan(MemRefType type) {
  SmallVector<int64_t> strides;
  int64_t offset = 0;
  if (!type.hasStaticShape() ||
      failed(type.getStridesAndOffset(strides, offset)) || offset < 0)
    return std::nullopt;
  uint64_t span = offset + uint64_t{1};
  for (auto [size, stride] : llvm::zip_equal(type.getShape(), strides)) {
    if (size == 0 || stride < 0)
      return size == 0 ? std::optional<int64_t>(0) : std::nullopt;
    span = llvm::SaturatingMultiplyAdd<uint64_t>(size - 1, stride, span);
  }
  return span <= INT32_MAX ? std::optional<int64_t>(span) : std::nullopt;
}

static SmallVector<Value> getRowMajorStrides(ImplicitLocOpBuilder &builder,
                                             ArrayRef<Value> sizes) {
  SmallVector<Value> strides(sizes.size(),
                             createI32(builder, builder.getLoc(), 1));
  for (size_t inner = sizes.size(); inner-- > 1;)
    strides[inner - 1] =
        builder.createOrFold<arith::MulIOp>(strides[inner], sizes[inner]);
  return strides;
}

static SmallVector<Value> toWords(ImplicitLocOpBuilder &builder,
                                  ArrayRef<OpFoldResult> indices) {
  return llvm::map_to_vector(
      indices, [&](OpFoldResult index) { return toWord(builder, index); });
}

/// For a type that `getSpan` can measure.
static View getStaticView(ImplicitLocOpBuilder &builder, Value root,
                          MemRefType type) {
  auto [strides, offset] = type.getStridesAndOffset();
  MLIRContext *context = builder.getContext();
  return {root, createI32(builder, builder.getLoc(), offset),
          toWords(builder, getAsIndexOpFoldResult(context, type.getShape())),
          toWords(builder, getAsIndexOpFoldResult(context, strides))};
}

// Roots

Value MemRefs::addUniform(ImplicitLocOpBuilder &builder, const Twine &name,
                          Type type) {
  Value parameter = kernel.addParameter(
      name.str(), RefType::get(type, Space::Uniform), builder.getLoc());
  return LoadOp::create(builder, parameter, ValueRange());
}

/// A buffer tells only its length, which gives the outermost size. Whatever
/// else the type leaves open is a uniform.
void MemRefs::describeParameter(ImplicitLocOpBuilder &builder, View &view,
                                MemRefType type, const Twine &name) {
  auto get = [&](int64_t number, const Twine &what) {
    return ShapedType::isDynamic(number)
               ? addUniform(builder, name + "." + what, builder.getI32Type())
               : createI32(builder, builder.getLoc(), number);
  };
  auto [strides, offset] = type.getStridesAndOffset();
  bool isPlain = type.getLayout().isIdentity(),
       takesLength = isPlain && type.getRank() != 0 && type.isDynamicDim(0);
  for (auto [dimension, size] : llvm::enumerate(type.getShape()))
    view.sizes.push_back(get(dimension == 0 && takesLength ? 0 : size,
                             "size" + Twine(dimension)));
  view.offset = get(offset, "offset");
  if (isPlain)
    view.strides = getRowMajorStrides(builder, view.sizes);
  else
    for (auto [dimension, stride] : llvm::enumerate(strides))
      view.strides.push_back(get(stride, "stride" + Twine(dimension)));
  if (!takesLength)
    return;
  view.sizes[0] = LengthOp::create(builder, view.root);
  if (type.getRank() > 1)
    view.sizes[0] = DivUIOp::create(builder, view.sizes[0], view.strides[0]);
}

LogicalResult MemRefs::addParameter(Value value, const Twine &name,
                                    bool mayOverlap) {
  ImplicitLocOpBuilder builder(value.getLoc(), value.getDefiningOp());
  auto type = dyn_cast<MemRefType>(value.getType());
  Type element = getStoredType(type ? type.getElementType() : value.getType());
  if (!element || (type && (!type.isStrided() || isShared(type))))
    return emitError(value.getLoc(),
                     "a kernel cannot take a parameter of type ")
           << value.getType();
  if (!type) {
    Value uniform = addUniform(builder, name, element);
    value.getDefiningOp()->setOperands(
        value.getType().isIndex() ? toIndex(builder, uniform) : uniform);
    return success();
  }
  auto array =
      ArrayType::get(getSpan(type).value_or(ShapedType::kDynamic), element);
  BlockArgument parameter = kernel.addParameter(
      name.str(), RefType::get(array, Space::Storage), value.getLoc());
  if (mayOverlap)
    kernel.setArgAttr(parameter.getArgNumber(), FuncOp::inPlaceAttrName,
                      builder.getStringAttr("plain"));
  describeParameter(builder, views[value] = {parameter}, type, name);
  return success();
}

LogicalResult MemRefs::allocate(Value memref, Space space, const Twine &name) {
  ImplicitLocOpBuilder builder(memref.getLoc(), memref.getDefiningOp());
  auto type = cast<MemRefType>(memref.getType());
  std::optional<int64_t> span = getSpan(type);
  Type element = getStoredType(type.getElementType());
  if (!span || !element)
    return emitError(memref.getLoc(), "a kernel cannot allocate ")
           << type << "; it needs numbers, and constant sizes";
  auto array = ArrayType::get(*span, element);
  auto top =
      ImplicitLocOpBuilder::atBlockBegin(memref.getLoc(), &kernel.front());
  if (space == Space::Private) {
    views[memref] = getStaticView(
        builder, VariableOp::create(builder, name.str(), array), type);
    return success();
  }
  auto shared = SharedOp::create(top, name.str(), array);
  shared.setUninitialized(true);
  views[memref] = getStaticView(top, shared, type);
  return success();
}

LogicalResult MemRefs::raiseGlobal(memref::GetGlobalOp op) {
  auto global = SymbolTable::lookupNearestSymbolFrom<memref::GlobalOp>(
      source, op.getNameAttr());
  if (auto known = globals.find(global); known != globals.end()) {
    views[op] = known->second;
    return success();
  }
  // All that describes it must come before each of its uses.
  op->moveBefore(&kernel.front().front());
  auto table = dyn_cast_if_present<DenseIntOrFPElementsAttr>(
      global ? global.getInitialValueAttr() : nullptr);
  ImplicitLocOpBuilder builder(op.getLoc(), op);
  if (table && global.getConstant() && !table.empty() &&
      isValueType(table.getElementType()) &&
      !table.getElementType().isInteger(1)) {
    views[op] = getStaticView(builder, nullptr, op.getType());
    views[op].table = table.reshape(
        RankedTensorType::get(table.size(), table.getElementType()));
  } else if (!global || table) {
    return refuse(op)
           << ", since only a constant of numbers may have an initial value";
  } else if (failed(
                 isShared(op.getType())
                     ? allocate(op, Space::Shared, op.getName())
                     : addParameter(op, op.getName(), /*mayOverlap=*/false))) {
    return failure();
  }
  globals[global] = views[op];
  return success();
}

// Views

/// A buffer of bytes becomes an array of what its first view holds. Its other
/// views must hold numbers of the same width.
LogicalResult MemRefs::raiseBytes(memref::ViewOp op) {
  ImplicitLocOpBuilder builder(op.getLoc(), op);
  View bytes = views.lookup(op.getSource());
  Type element = getStoredType(op.getType().getElementType());
  auto shared = bytes.root ? bytes.root.getDefiningOp<SharedOp>() : nullptr;
  if (!shared || !element || !element.isIntOrFloat() || element.isInteger(1))
    return refuse(op) << ", unless it sees workgroup memory as numbers";
  int64_t size = element.getIntOrFloatBitWidth() / 8;
  Value &root = typedRoots[shared];
  if (!root) {
    OpBuilder top(shared);
    auto array = ArrayType::get(
        getPartCount(shared.getType().getElement()) / size, element);
    root = SharedOp::create(top, shared.getLoc(),
                            RefType::get(array, Space::Shared),
                            shared.getName(), /*uninitialized=*/true);
  }
  if (getPartType(cast<RefType>(root.getType()).getElement())
          .getIntOrFloatBitWidth() != element.getIntOrFloatBitWidth())
    return refuse(op) << ", since another view of these bytes has numbers of "
                         "another width";
  Value start = builder.createOrFold<arith::AddIOp>(
      bytes.offset, toWord(builder, op.getByteShift()));
  View view{root,
            builder.createOrFold<DivUIOp>(
                start, createI32(builder, op.getLoc(), size)),
            toWords(builder, getMixedValues(op.getType().getShape(),
                                            op.getSizes(), builder))};
  view.strides = getRowMajorStrides(builder, view.sizes);
  views[op] = view;
  return success();
}

/// Upstream's patterns have made the other views of these.
LogicalResult MemRefs::raiseView(Operation *op) {
  ImplicitLocOpBuilder builder(op->getLoc(), op);
  View view = views.lookup(op->getOperand(0));
  if (auto cast = dyn_cast<memref::ReinterpretCastOp>(op)) {
    view.offset = toWord(builder, cast.getMixedOffsets().front());
    view.sizes = toWords(builder, cast.getMixedSizes());
    view.strides = toWords(builder, cast.getMixedStrides());
  } else if (auto transpose = dyn_cast<memref::TransposeOp>(op)) {
    view.sizes =
        applyPermutationMap<Value>(transpose.getPermutation(), view.sizes);
    view.strides =
        applyPermutationMap<Value>(transpose.getPermutation(), view.strides);
  } else if (isa<memref::ExtractStridedMetadataOp>(op)) {
    for (auto [result, word] :
         llvm::zip_equal(op->getResults().drop_front(),
                         llvm::concat<Value>(MutableArrayRef(view.offset),
                                             view.sizes, view.strides)))
      result.replaceAllUsesWith(toIndex(builder, word));
    view = {view.root, createI32(builder, op->getLoc(), 0), {}, {}, view.table};
  } else if (auto size = dyn_cast<memref::DimOp>(op)) {
    std::optional<int64_t> dimension = size.getConstantIndex();
    if (!dimension || std::cmp_greater_equal(static_cast<uint64_t>(*dimension),
                                             view.sizes.size()))
      return refuse(op) << ", unless its dimension is a constant";
    size.replaceAllUsesWith(toIndex(builder, view.sizes[*dimension]));
    return success();
  }
  if (auto type = dyn_cast<MemRefType>(op->getResult(0).getType());
      type && std::cmp_not_equal(type.getRank(), view.sizes.size()))
    return refuse(op) << ", since it changes the rank";
  views[op->getResult(0)] = view;
  return success();
}

LogicalResult MemRefs::raise(Operation *op) {
  using namespace memref;
  return TypeSwitch<Operation *, LogicalResult>(op)
      .Case<AllocOp, AllocaOp>([&](auto allocation) -> LogicalResult {
        bool isWorkgroup = isShared(allocation.getType());
        if (!isWorkgroup && isa<AllocOp>(op) &&
            !allocation.getType().getMemorySpace())
          return refuse(op) << ", unless it is of workgroup or private memory";
        return allocate(allocation,
                        isWorkgroup ? Space::Shared : Space::Private,
                        "alloc" + Twine(allocations++));
      })
      .Case([&](gpu::DynamicSharedMemoryOp bytes) -> LogicalResult {
        if (!dynamicSharedBytes || *dynamicSharedBytes < 0)
          return refuse(op) << ", unless its launch gives a constant size";
        if (!dynamicShared) {
          auto top =
              ImplicitLocOpBuilder::atBlockBegin(op->getLoc(), &kernel.front());
          dynamicShared =
              UnrealizedConversionCastOp::create(
                  top, MemRefType::get(*dynamicSharedBytes, top.getI8Type()),
                  ValueRange())
                  .getResult(0);
          if (failed(allocate(dynamicShared, Space::Shared, "dynamic")))
            return failure();
        }
        View view = views[dynamicShared];
        views[bytes] = view;
        return success();
      })
      .Case([&](GetGlobalOp global) { return raiseGlobal(global); })
      .Case([&](memref::ViewOp view) { return raiseBytes(view); })
      .Case<CastOp, MemorySpaceCastOp, AssumeAlignmentOp, ReinterpretCastOp,
            TransposeOp, ExtractStridedMetadataOp, DimOp>(
          [&](Operation *view) { return raiseView(view); })
      .Case<DeallocOp, PrefetchOp>([](Operation *) { return success(); })
      .Default([&](Operation *access) { return raiseAccess(access); });
}

LogicalResult MemRefs::raise() {
  SmallVector<Operation *> ops;
  kernel.getBody().walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (isa<UnrealizedConversionCastOp>(op) ||
        llvm::any_of(
            llvm::concat<Type>(op->getOperandTypes(), op->getResultTypes()),
            llvm::IsaPred<BaseMemRefType>))
      ops.push_back(op);
  });
  for (Operation *op : ops) {
    // A placeholder has its view already, or the value that it stands for.
    if (isa<UnrealizedConversionCastOp>(op) && op->getNumResults() == 1 &&
        views.contains(op->getResult(0)))
      continue;
    if (isa<UnrealizedConversionCastOp>(op) &&
        llvm::equal(op->getOperandTypes(), op->getResultTypes()))
      op->replaceAllUsesWith(op->getOperands());
    else if (failed(raise(op)))
      return failure();
  }
  for (auto [bytes, root] : typedRoots)
    if (!bytes.use_empty())
      return emitError(
          bytes.getLoc(),
          "these bytes are used both as they are and through 'memref.view'");
  for (Operation *op : llvm::reverse(ops)) {
    op->dropAllUses();
    op->erase();
  }
  if (dynamicShared)
    dynamicShared.getDefiningOp()->erase();
  for (auto shared : llvm::to_vector(kernel.getOps<SharedOp>()))
    if (typedRoots.contains(shared))
      shared.erase();
  return success();
}
