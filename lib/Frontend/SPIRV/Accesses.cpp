//===- Accesses.cpp - One scalar, in each kind of memory ------------------===//

#include "Emitter.h"
#include "kernel/Dialect/Kernel/IR/DataLayout.h"
#include "kernel/Frontend/Words.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::reader;

/// The composite that each index of `place` picks from.
static SmallVector<const TypeInfo *> getComposites(const Place &place) {
  SmallVector<const TypeInfo *> composites;
  const TypeInfo *type = place.memory->type;
  for (Value index : place.path) {
    composites.push_back(type);
    type = &type->getPart(getConstantIntValue(index).value_or(0));
  }
  return composites;
}

/// The path through the converted type, in which a row may come first.
static SmallVector<Value> getStoredPath(const Module &module,
                                        const Place &place) {
  SmallVector<Value> path{ArrayRef(place.path)};
  bool isRowMajor = false;
  for (auto [depth, type] : llvm::enumerate(getComposites(place))) {
    if (type->kind == TypeInfo::Struct && place.memory->isLaidOut)
      isRowMajor =
          MatrixLayout(module, *type, *getConstantIntValue(place.path[depth]))
              .isRowMajor;
    if (type->kind == TypeInfo::Matrix && isRowMajor && depth + 1 < path.size())
      std::swap(path[depth], path[depth + 1]);
  }
  return path;
}

Emitter::Address Emitter::getFlatAddress(const Place &place) {
  Value root = place.memory->roots.front();
  uint64_t unit = OpenLayout(cast<RefType>(root.getType()).getElement()).stride;
  Type type = interface.convert(*place.memory->type, /*isLaidOut=*/true);
  isOver(place.memory->type->memberCount);
  Value position = getWord(0);
  for (Value index : getStoredPath(module, place)) {
    TypeLayout layout(type, Space::Storage);
    bool isMember = isa<StructType>(type);
    uint64_t bytes =
        isMember ? layout.offsets[*getConstantIntValue(index)] : layout.stride;
    if (bytes % unit != 0)
      fail("this scalar is not aligned to its own size");
    position = apply(Operator::Add, position,
                     isMember ? getWord(bytes / unit)
                              : apply(Operator::Mul, index, bytes / unit));
    type = getTypeAt(type, index);
  }
  return {root, {position}};
}

Emitter::Address Emitter::getAddress(const Place &place) {
  const Memory &memory = *place.memory;
  if (memory.kind == Memory::Flat)
    return getFlatAddress(place);
  SmallVector<Value> path = getStoredPath(module, place);
  if (memory.kind == Memory::Plain)
    return {use(memory.roots.front()), path};
  return {memory.roots[*getConstantIntValue(path.front())],
          {path.begin() + 1, path.end()}};
}

/// The place of the fragment, if `place` is an element of one.
static std::optional<Place> findFragment(const Place &place) {
  if (!place.memory->type->holdsFragment || place.path.empty() ||
      getComposites(place).back()->kind != TypeInfo::Fragment)
    return std::nullopt;
  return Place{place.memory,
               getComposites(place).back(),
               {place.path.begin(), place.path.end() - 1}};
}

static Type getFlatElement(Value root) {
  return getValueType(getPartType(cast<RefType>(root.getType()).getElement()));
}

Value Emitter::loadScalar(const Place &place) {
  const Memory &memory = *place.memory;
  Type type = place.type->scalar;
  if (memory.kind == Memory::BuiltIn)
    return loadBuiltIn(place);
  if (memory.kind == Memory::Table)
    return loadFromTable(place);
  if (memory.kind == Memory::Unknown)
    return UnmodelledOp::create(builder, type, memory.name, false, ValueRange())
        .getResult(0);
  if (std::optional<Place> fragment = findFragment(place))
    return FragmentExtractOp::create(builder, type, loadScalar(*fragment),
                                     place.path.back());
  auto [root, indices] = getAddress(place);
  if (isa<ImageType>(cast<RefType>(root.getType()).getElement()) ||
      (memory.kind == Memory::Flat && type.isInteger(1))) {
    fail("this cannot be read from its memory");
    return getConstant(type, 0);
  }
  if (memory.kind != Memory::Flat)
    return LoadOp::create(builder, root, indices);
  Scalars pieces;
  for (unsigned piece : llvm::seq(type.getIntOrFloatBitWidth() /
                                  getFlatElement(root).getIntOrFloatBitWidth()))
    pieces.push_back(LoadOp::create(
        builder, root, apply(Operator::Add, indices.front(), piece)));
  return reinterpret(pieces, type).front();
}

void Emitter::storeScalar(Value value, const Place &place) {
  const Memory &memory = *place.memory;
  if (memory.roots.empty() ||
      cast<RefType>(memory.roots.front().getType()).getSpace() >
          Space::Storage ||
      (memory.kind == Memory::Flat && value.getType().isInteger(1)))
    return fail("this cannot be written to its memory");
  if (std::optional<Place> fragment = findFragment(place))
    return storeScalar(FragmentInsertOp::create(builder, value,
                                                loadScalar(*fragment),
                                                place.path.back()),
                       *fragment);
  auto [root, indices] = getAddress(place);
  if (memory.kind != Memory::Flat)
    return void(StoreOp::create(builder, value, root, indices));
  for (auto [position, piece] :
       llvm::enumerate(reinterpret(value, getFlatElement(root))))
    StoreOp::create(builder, piece, root,
                    apply(Operator::Add, indices.front(), position));
}

// What needs no memory

/// The scalars of other types are left as zeros, so that one position serves
/// all.
static DenseElementsAttr createTable(const Constant &constant, Type type) {
  unsigned width = type.getIntOrFloatBitWidth();
  auto bits = llvm::map_to_vector(constant.bits, [&](uint64_t each) {
    return APInt(width, wrap(each, width));
  });
  auto shape =
      RankedTensorType::get(static_cast<int64_t>(bits.size()),
                            IntegerType::get(type.getContext(), width));
  return DenseElementsAttr::get(shape, bits).bitcast(type);
}

Value Emitter::loadFromTable(const Place &place) {
  const Constant *constant = place.memory->table;
  Type type = place.type->scalar;
  if (!constant || constant->bits.empty() || isa<FragmentType>(type))
    return getConstant(type, 0);
  Value position = getWord(0);
  for (auto [index, composite] :
       llvm::zip_equal(place.path, getComposites(place)))
    position =
        apply(Operator::Add, position,
              composite->kind == TypeInfo::Struct
                  ? getWord(composite->getStart(*getConstantIntValue(index)))
                  : apply(Operator::Mul, index, composite->getStart(1)));
  if (std::optional<int64_t> known = getConstantIntValue(position))
    return getConstant(type,
                       std::cmp_less(uint32_t(*known), constant->bits.size())
                           ? constant->bits[uint32_t(*known)]
                           : 0);
  Type stored = type.isInteger(1) ? builder.getI32Type() : type;
  DenseElementsAttr &table = tables[{constant, stored}];
  if (!table && !isOver(constant->bits.size()))
    table = createTable(*constant, stored);
  if (!table)
    return getConstant(type, 0);
  Value element = LookupOp::create(builder, stored, position, table);
  return type == stored ? element : apply(Operator::Unequal, element, 0);
}

static std::optional<IdKind> getIdKind(spv::BuiltIn builtIn) {
  using enum spv::BuiltIn;
  static constexpr std::pair<spv::BuiltIn, IdKind> kinds[] = {
      {LocalInvocationId, IdKind::Local},
      {GlobalInvocationId, IdKind::Global},
      {WorkgroupId, IdKind::Workgroup},
      {WorkgroupSize, IdKind::WorkgroupSize},
      {NumWorkgroups, IdKind::WorkgroupCount},
      {LocalInvocationIndex, IdKind::LocalIndex},
      {SubgroupLocalInvocationId, IdKind::Lane},
      {SubgroupId, IdKind::Subgroup},
      {SubgroupSize, IdKind::SubgroupSize},
      {NumSubgroups, IdKind::SubgroupCount}};
  for (auto [each, kind] : kinds)
    if (each == builtIn)
      return kind;
  return std::nullopt;
}

Value Emitter::getLaneMask(spv::BuiltIn mask, unsigned position) {
  using enum spv::BuiltIn;
  Value lane = IdOp::create(builder, IdKind::Lane),
        next = apply(Operator::Add, lane, 1);
  Value first = mask == SubgroupGtMask                             ? next
                : mask == SubgroupEqMask || mask == SubgroupGeMask ? lane
                                                                   : getWord(0);
  Value end = mask == SubgroupLtMask ? lane
              : mask == SubgroupEqMask || mask == SubgroupLeMask
                  ? next
                  : IdOp::create(builder, IdKind::SubgroupSize);
  Value below = createLaneMask(builder, first, position);
  return apply(Operator::Xor, createLaneMask(builder, end, position), below);
}

Value Emitter::loadBuiltIn(const Place &place) {
  spv::BuiltIn builtIn = place.memory->builtIn;
  std::optional<IdKind> kind = getIdKind(builtIn);
  bool isMask = builtIn >= spv::BuiltIn::SubgroupEqMask &&
                builtIn <= spv::BuiltIn::SubgroupLtMask;
  unsigned count = isMask ? 4 : kind <= IdKind::WorkgroupCount ? 3 : 1;
  if ((!kind && !isMask) || !place.type->scalar.isInteger(32) ||
      place.path.size() != (count != 1))
    return UnmodelledOp::create(
               builder, place.type->scalar,
               "the built-in " + std::to_string(llvm::to_underlying(builtIn)),
               false, ValueRange())
        .getResult(0);
  if (count == 1)
    return IdOp::create(builder, *kind);
  auto getComponent = [&](unsigned position) -> Value {
    return isMask ? getLaneMask(builtIn, position)
                  : builder.createOrFold<IdOp>(*kind, position);
  };
  if (std::optional<int64_t> position = getConstantIntValue(place.path.front()))
    return getComponent(uint32_t(*position) % count);
  return selectAmong(llvm::map_to_vector(llvm::seq(count), getComponent),
                     place.path.front());
}
