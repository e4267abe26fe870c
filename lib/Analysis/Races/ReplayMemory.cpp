//===- ReplayMemory.cpp - The accesses of a replay, and their races -------===//

#include "Replay.h"

using namespace mlir;
using namespace mlir::kernel;

/// Counts as certain, since any buffer might be empty and race nowhere.
Replay::Lanes Replay::getLength(Value root, Type type) {
  uint64_t length =
      isa<ImageType>(type) ? Inputs::imageSide : getPartCount(type);
  if (ShapedType::isDynamic(length))
    length = getLaunchFact(inputs.launch, root).value_or(inputs.length);
  return {std::vector<uint64_t>(size, length), Trust::Certain};
}

/// What a scalar holds before anything is stored in it.
uint64_t Replay::getInitial(Value root, Type type, uint64_t offset,
                            Trust &trust) {
  Space space = cast<RefType>(root.getType()).getSpace();
  if (space == Space::Private || space == Space::Shared)
    return 0;
  uint64_t number = space == Space::Uniform ? inputs.uniform
                    : inputs.counts         ? offset
                                            : 0;
  if (std::optional<uint64_t> fact = getLaunchFact(inputs.launch, root);
      fact && space == Space::Uniform && type.isInteger()) {
    trust = Trust::Certain;
    return wrap(*fact, type.getIntOrFloatBitWidth());
  }
  if (type.isF32())
    return llvm::bit_cast<uint32_t>(static_cast<float>(number));
  if (type.isInteger(1) && space == Space::Uniform)
    return number != 0;
  if (!type.isInteger(32) && !type.isInteger(64))
    trust = Trust::Unknown;
  return number;
}

/// What `access` leaves in its place.
uint64_t Replay::perform(AccessOpInterface access, unsigned lane,
                         uint64_t former) {
  if (auto store = dyn_cast<StoreOp>(*access))
    return values[store.getValue()].bits[lane];
  auto atomic = dyn_cast<AtomicOp>(*access);
  if (!atomic || atomic.getKind() > AtomicKind::Xor)
    return former;
  // In the order of the kinds.
  using enum Operator;
  constexpr Operator operators[] = {Add,  Sub, MinS, MinU, MaxS,
                                    MaxU, And, Or,   Xor};
  return wrap(evaluate(operators[llvm::to_underlying(atomic.getKind())], 32,
                       former, values[atomic.getValues()[0]].bits[lane]),
              32);
}

void Replay::report(const Touch &earlier, const Touch &later, Trust trust) {
  auto access = cast<AccessOpInterface>(later.op);
  Memory &memory = memories[access.getRoot()];
  memory.trust = std::max(memory.trust, Trust::Chosen);
  bool isCertain =
      std::max({earlier.trust, later.trust, trust}) == Trust::Certain &&
      (earlier.workgroup != later.workgroup ||
       earlier.time > lastChosenBarrier);
  if (witness && (witness->isCertain || !isCertain))
    return;
  auto getSide = [&](const Touch &touch) {
    return Witness::Side{cast<AccessOpInterface>(touch.op),
                         workgroups[touch.workgroup].first, touch.lane};
  };
  witness = {getSide(earlier), getSide(later), {}, inputs, isCertain};
  for (Value index : access.getIndices())
    witness->element.push_back(values[index].bits[later.lane]);
}

/// `keepsValue` is for a store that may write what is there already.
void Replay::check(Cell &cell, Touch touch, bool keepsValue) {
  auto access = cast<AccessOpInterface>(touch.op);
  Spaces space = getSpaces(access.getSpace());
  if (space == Spaces::None || bitEnumContainsAny(fencedSpaces, space))
    return;
  auto isOwn = [&](const Touch &other) {
    return other.workgroup == touch.workgroup && other.lane == touch.lane;
  };
  const Order &order = orders[space];
  auto meet = [&](const Touch &earlier, Trust trust = Trust::Certain) {
    if (earlier.op && !isOwn(earlier) &&
        (earlier.workgroup != touch.workgroup ||
         earlier.time > order.ordered[earlier.lane]))
      report(earlier, touch, trust);
  };
  bool isAtomic = isa<AtomicOp>(touch.op),
       isStore = access.writes() && !isAtomic;
  bool isExcusable = isStore && space == Spaces::Storage && !cell.loads[0].op &&
                     !cell.atomics[0].op;
  if (!isExcusable)
    meet(cell.store);
  else if (!keepsValue)
    meet(cell.store, values[cast<StoreOp>(touch.op).getValue()].trust);
  for (unsigned slot : {0, 1}) {
    if (access.writes())
      meet(cell.loads[slot]);
    if (!isAtomic &&
        (isStore || (cell.atomics[slot].op &&
                     cast<AtomicOp>(cell.atomics[slot].op).writes())))
      meet(cell.atomics[slot]);
  }
  if (isStore) {
    cell.store = touch;
    return;
  }
  Touch *recent = isAtomic ? cell.atomics : cell.loads;
  if (!isOwn(recent[0]))
    recent[1] = recent[0];
  recent[0] = touch;
}

void Replay::runAccess(AccessOpInterface access, const Mask &mask) {
  Value root = access.getRoot();
  Trust placeTrust = mask.trust, valueTrust = Trust::Certain;
  for (Value index : access.getIndices())
    placeTrust = std::max(placeTrust, values[index].trust);
  for (Value operand : access->getOperands())
    if (operand != root)
      valueTrust = std::max(valueTrust, values[operand].trust);
  for (Value result : access->getResults())
    define(result, Trust::Unknown).bits.assign(size, 0);
  Memory &memory = memories[root];
  Trust resultTrust = memory.trust;
  bool wasKnown = memory.trust != Trust::Unknown;
  auto atomic = dyn_cast<AtomicOp>(*access);
  if (access.writes())
    memory.trust = std::max({memory.trust, placeTrust, valueTrust});
  // What an exchange leaves depends on the order of the invocations, and
  // `perform` knows no other writes.
  if (access.writes() && !isa<StoreOp>(access) &&
      (!atomic || atomic.getKind() > AtomicKind::Xor))
    memory.trust = Trust::Unknown;
  if (placeTrust == Trust::Unknown || !budget.spend(24 * size))
    return;

  Type whole = access.getRoot().getType().getElement();
  llvm::BitVector active = mask.active;
  std::vector<uint64_t> offsets(size);
  for (auto [index, type] : llvm::zip_equal(
           access.getIndices(), getIndexedTypes(whole, access.getIndices()))) {
    const std::vector<uint64_t> &bits = values[index].bits;
    uint64_t length = getLength(root, type).bits[0], start = 0, stride = 0;
    auto array = dyn_cast<ArrayType>(type);
    bool isOpen = array && array.hasRunTimeLength();
    if (isa<StructType>(type))
      for (int64_t member : llvm::seq<int64_t>(bits[0]))
        start += getScalarCount(getPartType(type, member));
    else if (!isa<ImageType>(type))
      stride = getScalarCount(getPartType(type));
    for (unsigned lane : mask.active.set_bits()) {
      if (bits[lane] >= length) {
        active.reset(lane);
        missedBuffer |= isOpen && bits[lane] < Inputs::usualLength;
      }
      offsets[lane] = isa<ImageType>(type)
                          ? offsets[lane] * length + bits[lane]
                          : offsets[lane] + start + bits[lane] * stride;
    }
  }

  auto load = dyn_cast<LoadOp>(*access);
  Type type = load ? load.getType() : IntegerType::get(root.getContext(), 32);
  bool isReadOnly = access.getRoot().getType().getReadOnly();
  for (unsigned lane : active.set_bits()) {
    uint64_t former = getInitial(root, type, offsets[lane], resultTrust);
    if (!isReadOnly) {
      Cell &cell = memory.cells[access.getSpace() == Space::Private
                                    ? offsets[lane] * size + lane
                                    : offsets[lane]];
      former = cell.bits.value_or(former);
      uint64_t now = perform(access, lane, former);
      check(cell,
            {access, static_cast<uint32_t>(workgroups.size() - 1), lane, time,
             placeTrust},
            now == former || !wasKnown || valueTrust == Trust::Unknown);
      if (access.writes())
        cell.bits = now;
    }
    if (load)
      values[load].bits[lane] = former;
  }
  if (load)
    values[load].trust = std::max(resultTrust, placeTrust);
}
