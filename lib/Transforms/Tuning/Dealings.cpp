//===- Dealings.cpp - Choose which invocations become one -----------------===//
//
// A *dealing* is the bits of the local x in which the invocations that become
// one differ. Where a load sees the store of an invocation that differs only in
// those, it can take the value from a register. In a butterfly network, such as
// a sort's or a transform's, each step uses another bit, so the dealing changes
// every few steps, and only then do values pass through shared memory.
//
// A dealing changes only at a barrier, and only if no value is kept across it.
// An invocation's accesses on its two sides are then made by different ones, so
// the barrier must order them: it orders shared memory already, and gains any
// other space that needs it. The rest is a matter of speed.
//
//===----------------------------------------------------------------------===//

#include "Coarsen.h"
#include "Phases.h"
#include "Speculation.h"
#include "kernel/Analysis/Sharing/SharedFlow.h"
#include "kernel/Dialect/Kernel/IR/Subgroups.h"
#include "kernel/Dialect/Kernel/IR/Touches.h"
#include "kernel/Dialect/Kernel/IR/WideOps.h"
#include "kernel/Dialect/Kernel/Utils/CodeSize.h"

using namespace mlir;
using namespace mlir::kernel;

using Dealings = DenseMap<Operation *, uint32_t>;

/// A run of neighbours, and then the highest bits, which leave the lanes of a
/// subgroup side by side.
static uint32_t getPlainDealing(uint32_t extent, uint32_t count) {
  if (count <= maxRunWords || !llvm::isPowerOf2_32(extent))
    return count - 1;
  return (maxRunWords - 1) | (extent - extent / (count / maxRunWords));
}

/// For each op of the body, the bits of the local index in which its loads'
/// invocations differ from those whose stores they see.
static Dealings findExchanges(FuncOp source) {
  TraceOptions options;
  options.allAccesses = true;
  Trace trace(source, options);
  Budget budget(10'000'000);
  Enumerator enumerator(trace, budget);
  Dealings exchanges;
  for (SharedOp shared : source.getOps<SharedOp>()) {
    SharedFlow flow(trace, enumerator, shared, trace.body);
    for (const Step &step : trace.steps) {
      if (step.kind != Step::Kind::Access || step.getRoot() != shared ||
          step.stored)
        continue;
      uint32_t &bits =
          exchanges[source.front().findAncestorOpInBlock(*step.op)];
      bits |= flow.getSources(step).empty() ? UINT32_MAX : 0;
      for (auto [lane, from] : llvm::enumerate(flow.getSources(step)))
        bits |= from.store ? lane ^ from.lane : 0;
    }
  }
  return exchanges;
}

static bool touchesBuffer(Operation *op) {
  return holdsOp<AccessOpInterface>(op, [](AccessOpInterface access) {
    return access.getSpace() == Space::Storage;
  });
}

/// Only what follows from ids and uniforms can be worked out again by whoever
/// next runs an invocation.
static bool losesValue(FuncOp source, const Dealings &dealings) {
  for (Operation &op : source.front().without_terminator())
    for (OpOperand &use : op.getUses())
      if (dealings.lookup(&op) !=
              dealings.lookup(
                  source.front().findAncestorOpInBlock(*use.getOwner())) &&
          !isa<SharedOp>(op) && !isFreeOfData(use.get()))
        return true;
  return false;
}

/// A stretch of phases has one dealing for as long as their exchanges fit it.
static Dealings followExchanges(FuncOp source, uint32_t plain,
                                unsigned subgroupSize) {
  Dealings exchanges = findExchanges(source), dealings;
  uint32_t extent = source.getWorkgroupSize()[0], wanted = 0;
  uint32_t ofLanes = (subgroupSize - 1) & ~(maxRunWords - 1);
  SmallVector<Operation *> stretch;
  auto finish = [&] {
    while (llvm::popcount(wanted) < llvm::popcount(plain))
      wanted |= wanted + 1;
    for (Operation *op : std::exchange(stretch, {}))
      dealings[op] = wanted;
  };
  for (ArrayRef<Operation *> phase : splitIntoPhases(source)) {
    uint32_t joined = wanted;
    for (Operation *op : phase)
      joined |= exchanges.lookup(op);
    bool hasBuffer = llvm::any_of(phase, touchesBuffer);
    if (stretch.empty() || joined >= extent ||
        llvm::popcount(joined) > llvm::popcount(plain) ||
        (hasBuffer && (joined & ofLanes))) {
      finish();
      joined = hasBuffer ? plain : 0;
    }
    wanted = joined;
    llvm::append_range(stretch, phase);
  }
  finish();
  return dealings;
}

Dealings kernel::chooseDealings(FuncOp source, uint32_t count,
                                unsigned subgroupSize) {
  uint32_t extent = source.getWorkgroupSize()[0];
  uint32_t plain = isLoose(source) ? count - 1 : getPlainDealing(extent, count);
  Dealings dealings;
  if (count > 1 && llvm::isPowerOf2_32(extent) && !isLoose(source) &&
      !usesSubgroups(source)) {
    dealings = followExchanges(source, plain, subgroupSize);
    if (!losesValue(source, dealings))
      return dealings;
  }
  for (Operation &op : source.front())
    dealings[&op] = plain;
  return dealings;
}

/// The spaces in which it can matter when `op` runs.
static Spaces findOrderedSpaces(Operation *op, const DenseSet<Value> &written) {
  Spaces spaces = Spaces::None;
  op->walk([&](Operation *inner) {
    if (auto fence = dyn_cast<FenceOp>(inner))
      spaces = spaces | fence.getSpaces();
    for (const Touch &touch : getTouches(inner))
      if (written.contains(getMemory(touch.root)))
        spaces =
            spaces | getSpaces(cast<RefType>(touch.root.getType()).getSpace());
  });
  return spaces;
}

void kernel::orderAcrossDealings(FuncOp source, const Dealings &dealings) {
  DenseSet<Value> written;
  source.walk([&](Operation *op) {
    for (const Touch &touch : getTouches(op))
      if (touch.writes)
        written.insert(getMemory(touch.root));
  });
  // The barrier before this stretch, and what is yet to be ordered on its far
  // side and on this.
  BarrierOp change;
  Spaces before = Spaces::None, since = Spaces::None;
  for (Operation &op : source.front().without_terminator()) {
    if (Operation *previous = op.getPrevNode();
        previous && dealings.lookup(previous) != dealings.lookup(&op)) {
      change = cast<BarrierOp>(previous);
      before = before | std::exchange(since, Spaces::None);
    }
    Spaces spaces = findOrderedSpaces(&op, written);
    if (bitEnumContainsAny(before, spaces))
      change.setSpaces(change.getSpaces() | (before & spaces));
    before = bitEnumClear(before, spaces);
    since = since | spaces;
  }
}
