//===- ReplayOrder.cpp - What orders the accesses of a replay -------------===//

#include "ReplayOrder.h"
#include "kernel/Dialect/Kernel/IR/Touches.h"
#include "mlir/IR/Iterators.h"

using namespace mlir;
using namespace mlir::kernel;

static unsigned getIndex(Spaces space) {
  return llvm::countr_zero(llvm::to_underlying(space));
}

constexpr Spaces eachSpace[] = {Spaces::Shared, Spaces::Storage, Spaces::Image};

ReplayOrder::ReplayOrder(FuncOp kernel) : size(kernel.getInvocationCount()) {
  findReleases(kernel);
}

/// The memories with an atomic that a fence may follow. A signal on any other
/// is taken by nobody.
static DenseSet<Value> findListenedMemories(FuncOp kernel) {
  DenseSet<Value> passed, listened;
  auto note = [&](Operation *op) {
    if (auto atomic = dyn_cast<AtomicOp>(op))
      passed.insert(getMemory(atomic.getRoot()));
    else if (isa<FenceOp>(op))
      listened.insert_range(passed);
  };
  kernel.walk([&](Operation *op) {
    // A loop comes after its body, and then goes round once more.
    if (isa<scf::ForOp, scf::WhileOp>(op))
      op->walk(note);
    note(op);
  });
  return listened;
}

/// Goes through the text backwards. In a loop, anything may follow anything.
void ReplayOrder::findReleases(FuncOp kernel) {
  DenseSet<Value> listened = findListenedMemories(kernel);
  bool signalFollows = false;
  Spaces spaces = Spaces::None;
  auto note = [&](Operation *op) {
    if (auto fence = dyn_cast<FenceOp>(op); fence && signalFollows) {
      spaces = spaces | fence.getSpaces();
      if (fence.getScope() == Scope::Device)
        fencedForDevice = fencedForDevice | fence.getSpaces();
    }
    if (spaces != Spaces::None && isa<AccessOpInterface>(op))
      released[op] = spaces;
    if (auto atomic = dyn_cast<AtomicOp>(op))
      signalFollows |=
          atomic.writes() && listened.contains(getMemory(atomic.getRoot()));
  };
  kernel.walk<WalkOrder::PreOrder, ReverseIterator>([&](Operation *op) {
    if (!isa<scf::ForOp, scf::WhileOp>(op)) {
      note(op);
      return WalkResult::advance();
    }
    // Once each for the atomic, the fence and the access.
    for (unsigned pass = 0; pass < 3; ++pass)
      op->walk(note);
    return WalkResult::skip();
  });
}

void ReplayOrder::startWorkgroup(uint8_t number, unsigned newSubgroupSize) {
  workgroup = number;
  subgroupSize = newSubgroupSize;
  std::vector<uint32_t> never(size);
  times.fill({never, never, never});
  acquired.assign(size, Spaces::None);
  acquiredByAny = Spaces::None;
  hasPassedAtomic = false;
}

void ReplayOrder::passBarrier(BarrierOp barrier, ArrayRef<uint32_t> lanes,
                              uint32_t time, bool isSure) {
  bool isForAll = barrier.getScope() == Scope::Workgroup;
  for (Spaces space : eachSpace) {
    Times &own = times[getIndex(space)];
    bool isNamed = bitEnumContainsAny(barrier.getSpaces(), space);
    for (uint32_t lane : lanes) {
      if (isNamed)
        own.fenced[lane] = time;
      (isForAll ? own.ordered : own.orderedInSubgroup)[lane] = own.fenced[lane];
    }
  }
  // A subgroup's barrier passes on what one of its lanes has acquired.
  for (uint32_t lane : lanes)
    if (!isForAll)
      acquired[lane] = acquiredByAny;
    else if (isSure)
      acquired[lane] = Spaces::None;
}

/// A barrier passes on what an atomic has seen, so any lane's counts.
void ReplayOrder::passFence(FenceOp fence, ArrayRef<uint32_t> lanes,
                            uint32_t time) {
  for (Spaces space : eachSpace)
    if (bitEnumContainsAny(fence.getSpaces(), space))
      for (uint32_t lane : lanes)
        times[getIndex(space)].fenced[lane] = time;
  if (!hasPassedAtomic)
    return;
  acquiredByAny = acquiredByAny | fence.getSpaces();
  for (uint32_t lane : lanes)
    acquired[lane] = acquired[lane] | fence.getSpaces();
}

void ReplayOrder::passAtomic() { hasPassedAtomic = true; }

ReplayOrder::Event ReplayOrder::getEvent(Operation *op, Spaces space,
                                         uint32_t lane, uint32_t time) const {
  return {op,
          time,
          lane,
          workgroup,
          bitEnumContainsAny(acquired[lane], space),
          space != Spaces::Shared &&
              bitEnumContainsAny(acquiredByAny & fencedForDevice, space),
          isa<TileOpInterface>(op) && subgroupSize > 1 && (lane ^ 1) < size};
}

bool ReplayOrder::precedes(const Event &earlier, const Event &now,
                           Spaces space) const {
  if (earlier.workgroup != now.workgroup)
    return false;
  const Times &own = times[getIndex(space)];
  bool isOwn =
      earlier.lane == now.lane && !earlier.isOfAnyLane && !now.isOfAnyLane;
  return isOwn || earlier.time < own.ordered[earlier.lane] ||
         (earlier.time < own.orderedInSubgroup[earlier.lane] &&
          earlier.lane / subgroupSize == now.lane / subgroupSize);
}

bool ReplayOrder::mayHandOver(const Event &one, const Event &other,
                              Spaces space) const {
  auto mayFollow = [&](const Event &first, const Event &second) {
    return (first.workgroup == second.workgroup ? second.followsPeer
                                                : second.followsOther) &&
           bitEnumContainsAny(released.lookup(first.op), space);
  };
  return mayFollow(one, other) || mayFollow(other, one);
}
