//===- ReplayRaces.cpp - Which accesses of a replay race ------------------===//

#include "Replay.h"

using namespace mlir;
using namespace mlir::kernel;

static Value getRoot(Operation *access) {
  return cast<AccessOpInterface>(access).getRoot();
}

/// `now` is the access that is being made, to the element of both the others.
void Replay::report(const Touch &first, const Touch &second, const Touch &now,
                    Marks marks) {
  memories[getRoot(now.op)].marks |= Chosen;
  bool isCertain =
      !((first.marks | second.marks | now.marks | marks) & Chosen) &&
      (first.workgroup != second.workgroup || first.time > lastChosenBarrier);
  if (outcome.witness &&
      (outcome.witness->isCertain || !isCertain || !request->onlyCertain))
    return;
  auto getSide = [&](const Touch &touch) {
    return Witness::Side{cast<AccessOpInterface>(touch.op),
                         request->workgroups[touch.workgroup], touch.lane};
  };
  outcome.witness = {
      getSide(first), getSide(second), {}, request->inputs, isCertain};
  if (first.workgroup == second.workgroup && first.lane == second.lane)
    (first.isOfAnyLane ? outcome.witness->first : outcome.witness->second)
        .localIndex ^= 1;
  for (Value index : cast<AccessOpInterface>(now.op).getIndices())
    outcome.witness->element.push_back(values[index].bits[now.lane]);
  if (placeInTile != 0)
    outcome.witness->element.back() += placeInTile;
  outcome.overflows = (first.marks & Overflowed) == Overflowed ||
                      (second.marks & Overflowed) == Overflowed;
}

/// After a hand-over, it is not known which of the two came first.
bool Replay::isUnordered(const Touch &earlier, const Touch &now, Spaces space) {
  if (!earlier.op || order.precedes(earlier, now, space))
    return false;
  if (!order.mayHandOver(earlier, now, space))
    return true;
  memories[getRoot(now.op)].marks |= Unknown;
  return false;
}

/// Keeps the last, and the oldest that is not ordered before it: one of another
/// subgroup or workgroup, if there is any.
void Replay::remember(MutableArrayRef<Touch> recent, const Touch &now,
                      Spaces space) {
  bool isOwn =
      recent[0].workgroup == now.workgroup && recent[0].lane == now.lane;
  if (!isOwn && (!recent[1].op || order.precedes(recent[1], now, space)))
    recent[1] = recent[0];
  recent[0] = now;
}

/// `keepsValue` is for a store that may write what is there already.
Replay::Touch Replay::touch(AccessOpInterface access, Cell &cell, uint32_t lane,
                            Marks marks, bool keepsValue) {
  Spaces space = getSpaces(access.getSpace());
  Touch now = {order.getEvent(access, space, lane, time), marks};
  auto meet = [&](const Touch &earlier) {
    // The lanes of one tile's store do not race with each other.
    bool isOfOneTile = earlier.time == now.time &&
                       isa<TileOpInterface>(*access) &&
                       earlier.lane / request->inputs.subgroupSize ==
                           lane / request->inputs.subgroupSize;
    if (!isOfOneTile && isUnordered(earlier, now, space))
      report(earlier, now, now);
  };
  bool isAtomic = isa<AtomicOp>(access), writes = access.writes();
  bool isStore = writes && !isAtomic;

  // Stores of one value are no race in an element of a buffer that is not read.
  if (!isStore || space != Spaces::Storage || cell.loads[0].op ||
      cell.atomics[0].op) {
    meet(cell.store);
  } else if (isUnordered(cell.store, now, space)) {
    if (keepsValue)
      cell.equalStore = cell.store;
    else
      report(cell.store, now, now, memories[access.getRoot()].marks);
  } else {
    cell.equalStore = {};
  }
  if (!isStore && cell.equalStore.op)
    report(std::exchange(cell.equalStore, {}), cell.store, now);

  for (const Touch &load : cell.loads)
    if (writes)
      meet(load);
  for (const Touch &atomic : cell.atomics)
    if (!isAtomic && atomic.op &&
        (isStore || cast<AtomicOp>(atomic.op).writes()))
      meet(atomic);
  if (isStore)
    cell.store = now;
  else
    remember(isAtomic ? cell.atomics : cell.loads, now, space);
  return now;
}
