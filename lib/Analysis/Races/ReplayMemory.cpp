//===- ReplayMemory.cpp - The loads and stores of a replay ----------------===//

#include "Replay.h"
#include "kernel/Analysis/Symbolic/Trace.h"
#include "kernel/Dialect/Kernel/IR/Foreign.h"

using namespace mlir;
using namespace mlir::kernel;

/// Whether two invocations could race on it.
static bool isWatched(TypedValue<RefType> root) {
  return getSpaces(root.getType().getSpace()) != Spaces::None &&
         !root.getType().getReadOnly();
}

Replay::Marks Replay::getOperandMarks(Operation *op) {
  Marks marks = 0;
  for (Value operand : op->getOperands())
    if (!isa<RefType>(operand.getType()))
      marks |= values[operand].marks;
  return marks;
}

/// An offset counts scalars, or texels.
Replay::Places Replay::locate(AccessOpInterface access, const Mask &mask) {
  constexpr uint64_t maxNeededLength = 1 << 20;
  Places places{.marks = mask.marks};
  for (uint32_t lane : mask.lanes)
    places.offsets.emplace_back(lane, 0);
  Value root = access.getRoot();
  SmallVector<Type> types = getIndexedTypes(
      access.getRoot().getType().getElement(), access.getIndices());
  for (auto [depth, index, type] :
       llvm::enumerate(access.getIndices(), types)) {
    const Column &column = values[index];
    places.marks |= column.marks;
    bool isImage = isa<ImageType>(type);
    bool isOpen = isImage || ShapedType::isDynamic(getPartCount(type));
    uint64_t length = isOpen
                          ? request->inputs.getLength(root, isImage ? depth : 0)
                          : getPartCount(type);
    uint64_t start = 0, stride = 0, needed = 0;
    if (isImage)
      stride = depth == 0 ? 1 : request->inputs.getLength(root, 0);
    else if (!isa<StructType>(type))
      stride = getScalarCount(getPartType(type));
    else
      start = getScalarPosition(
          type, static_cast<int64_t>(column.bits[mask.lanes.front()]));
    for (auto &[lane, offset] : places.offsets) {
      offset += start + column.bits[lane] * stride;
      if (column.bits[lane] < maxNeededLength)
        needed = std::max(needed, column.bits[lane] + 1);
    }
    llvm::erase_if(places.offsets, [&](const auto &place) {
      return column.bits[place.first] >= length;
    });
    if (isOpen && !isImage && needed > length && !(column.marks & Unknown)) {
      uint32_t &most = outcome.neededLengths[root];
      most = std::max<uint32_t>(most, needed);
    }
  }
  return places;
}

/// What a scalar holds before anything is stored in it.
uint64_t Replay::getInitial(Value root, Type type, uint64_t offset,
                            Marks &marks) {
  if (!isa<BlockArgument>(root)) {
    if (auto shared = root.getDefiningOp<SharedOp>();
        shared && shared.getUninitialized())
      marks |= Unknown;
    return 0;
  }
  // What a view holds follows from another parameter's bytes.
  if (isView(root))
    marks |= Unknown;
  uint64_t bits = request->inputs.getScalar(root, offset, type);
  auto reference = cast<RefType>(root.getType());
  if (reference.getSpace() != Space::Uniform || !type.isInteger()) {
    marks |= Chosen;
  } else if (!getLaunchFact(request->inputs.launch, root, offset)) {
    marks |= Chosen;
    if (type.isInteger(32) && bits > INT32_MAX)
      marks |= getScalarType(reference.getElement(), offset).isUnsignedInteger()
                   ? WrongIfSigned
                   : WrongIfUnsigned;
  }
  return bits;
}

void Replay::runLoad(LoadOp load, const Places &places) {
  TypedValue<RefType> root = load.getRoot();
  Memory &memory = memories[root];
  Column &result = values[load];
  result.marks = places.marks & Deciding;
  bool isPrivate = root.getType().getSpace() == Space::Private;
  bool isWritable = isWatched(root);
  // Most often all lanes read one uniform.
  std::optional<std::pair<uint64_t, uint64_t>> lastInitial;
  for (auto [lane, offset] : places.offsets) {
    std::optional<uint64_t> bits;
    if (isPrivate) {
      bits = memory.scalars.lookup(offset * size + lane);
    } else if (isWritable) {
      Cell &cell = memory.cells[offset];
      bits = cell.bits;
      // It may see a store that stands later in the text.
      if (Touch now = touch(load, cell, lane, places.marks);
          now.followsPeer || now.followsOther)
        result.marks |= Unknown;
    }
    if (!bits && (!lastInitial || lastInitial->first != offset))
      lastInitial = {offset,
                     getInitial(root, load.getType(), offset, result.marks)};
    result.bits[lane] = bits ? *bits : lastInitial->second;
  }
  result.marks |= memory.marks;
}

void Replay::runStore(StoreOp store, const Places &places) {
  Memory &memory = memories[store.getRoot()];
  const Column &stored = values[store.getValue()];
  Type type = store.getValue().getType();
  memory.marks |= stored.marks;
  bool isPrivate = store.getRoot().getType().getSpace() == Space::Private;
  for (auto [lane, offset] : places.offsets) {
    uint64_t bits = stored.bits[lane];
    if (isPrivate) {
      memory.scalars[offset * size + lane] = bits;
      continue;
    }
    Cell &cell = memory.cells[offset];
    touch(store, cell, lane, places.marks,
          !cell.bits || mayBeEqual(type, *cell.bits, bits, memory.marks));
    cell.bits = bits;
  }
}

/// Any lane may touch any element, so the lanes take them in turn.
void Replay::runTile(TileOpInterface tile, const Places &places) {
  Value root = tile.getRoot();
  Memory &memory = memories[root];
  const Column &strides = values[tile.getStride()],
               &starts = values[tile.getIndices().back()];
  Type array =
      getIndexedTypes(tile.getRoot().getType().getElement(), tile.getIndices())
          .back();
  uint64_t length = getOpenArray(array) ? request->inputs.getLength(root)
                                        : getPartCount(array);
  uint64_t scalars = getScalarCount(getPartType(array));
  int64_t runLength = tile.getRunLength(),
          count = tile.getRunCount() * runLength;
  unsigned subgroupSize = request->inputs.subgroupSize;
  if (tile.writes())
    memory.marks |= Unknown;
  if (!isWatched(tile.getRoot()) || strides.marks & Unknown)
    return;
  for (auto [lane, first] : places.offsets)
    for (int64_t element = lane % subgroupSize; element < count;
         element += subgroupSize) {
      placeInTile =
          element / runLength * strides.bits[lane] + element % runLength;
      stepsLeft -= 16;
      if (starts.bits[lane] + placeInTile < length)
        touch(tile, memory.cells[first + placeInTile * scalars], lane,
              places.marks | strides.marks, /*keepsValue=*/true);
    }
  placeInTile = 0;
}

void Replay::runAccess(AccessOpInterface access, const Mask &mask) {
  Value root = access.getRoot();
  Memory &memory = memories[root];
  Places places = locate(access, mask);
  if (access.writes())
    memory.marks |= places.marks & Deciding;
  auto atomic = dyn_cast<AtomicOp>(*access);
  if (atomic)
    order.passAtomic();
  if (places.marks & Unknown || request->raced.contains(root)) {
    if (atomic)
      overtake(root);
    return;
  }
  stepsLeft -= (isWatched(access.getRoot()) ? 16 : 4) * mask.lanes.size() + 32;
  if (auto tile = dyn_cast<TileOpInterface>(*access))
    return runTile(tile, places);
  // Out of range, it gives zero.
  for (Value result : access->getResults())
    for (Column &column = values[result]; uint32_t lane : mask.lanes)
      column.bits[lane] = 0;
  if (auto load = dyn_cast<LoadOp>(*access))
    return runLoad(load, places);
  if (auto store = dyn_cast<StoreOp>(*access))
    return runStore(store, places);
  if (atomic)
    return runAtomic(atomic, places);
  // What a texel holds is not followed, nor what an op of a plugin does.
  if (access.writes())
    memory.marks |= Unknown;
  if (isWatched(access.getRoot()))
    for (auto [lane, offset] : places.offsets)
      touch(access, memory.cells[offset], lane, places.marks,
            /*keepsValue=*/true);
}
