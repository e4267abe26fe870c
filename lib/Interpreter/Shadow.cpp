//===- Shadow.cpp - The accesses that each element has had ----------------===//

#include "Shadow.h"

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::interpreter;

constexpr unsigned plainWrite = llvm::to_underlying(AccessKind::Write);

static bool mayConflict(const Memory &memory, unsigned left, unsigned right) {
  auto first = static_cast<AccessKind>(left),
       second = static_cast<AccessKind>(right);
  return memory.isUsed[left] && memory.isUsed[right] &&
         (isWrite(first) || isWrite(second)) &&
         (!isAtomic(first) || !isAtomic(second) || memory.hasNarrowAtomics);
}

static unsigned getRivals(const Memory &memory, unsigned kind) {
  unsigned rivals = 0;
  for (unsigned other : llvm::seq(accessKindCount))
    rivals |= mayConflict(memory, kind, other) << other;
  return rivals;
}

bool Shadow::isNeeded(const Memory &memory) {
  return memory.space != Space::Private &&
         llvm::any_of(llvm::seq(accessKindCount), [&](unsigned kind) {
           return getRivals(memory, kind) != 0;
         });
}

Shadow::Shadow(const Program &program, const Memory &memory, const Grid &grid,
               Reporter &reporter, uint32_t width)
    : program(program), memory(memory), grid(grid), reporter(reporter),
      width(width), space(getOrderedSpace(memory.space)) {
  for (unsigned kind : llvm::seq(accessKindCount))
    rivals[kind] = getRivals(memory, kind);
}

LogicalResult Shadow::allocate(uint64_t cellCount) {
  for (unsigned kind : llvm::seq(accessKindCount))
    if (rivals[kind] && !(pairs[kind] = Pages<Pair>(cellCount)))
      return failure();
  if (memory.space == Space::Storage && rivals[plainWrite])
    return success(bool(overwritten = Pages<Event>(cellCount)));
  return success();
}

void Shadow::report(Event first, Event second, uint64_t cell) {
  uint64_t start = starts.lookup(program.accesses[first.access].memory);
  reporter.reportRace(
      first, second,
      width ? Element{cell % width, static_cast<uint32_t>(cell / width)}
            : Element{(cell << memory.scalarShift) - start});
}

void Shadow::conflict(const Event &earlier, const Current &current,
                      bool changes) {
  const Access &before = program.accesses[earlier.access];
  // A subgroup stores a tile as one, at a time of its own.
  if (earlier.access == current.event.access &&
      earlier.stamp == current.event.stamp &&
      current.ordering.isInWorkgroup(earlier.invocation) &&
      isa<TileOpInterface>(*before.op))
    return;
  if (isAtomic(before.kind) && isAtomic(current.kind)) {
    // Two atomics are one step each only if each is in the other's scope.
    bool isNarrow =
        before.isNarrow || program.accesses[current.event.access].isNarrow;
    if (isNarrow && !current.ordering.isInWorkgroup(earlier.invocation))
      report(earlier, current.event, current.cell);
    return;
  }
  bool storesTheSame = overwritten && !changes &&
                       before.kind == AccessKind::Write &&
                       current.kind == AccessKind::Write;
  if (!storesTheSame)
    report(earlier, current.event, current.cell);
  else if (const Event &different = overwritten[current.cell];
           !precedes(different, current))
    report(different, current.event, current.cell);
  else if (rivals[plainWrite] != 1 << plainWrite)
    equalStores.try_emplace(current.cell, Pair{earlier, current.event});
}

void Shadow::check(const Current &current, unsigned kind, bool changes) {
  for (const Event &earlier : pairs[kind][current.cell])
    if (!precedes(earlier, current))
      conflict(earlier, current, changes);
  if (others.empty())
    return;
  auto entry = others.find(getKey(current.cell, kind));
  if (entry == others.end())
    return;
  for (const Event &earlier : entry->second)
    if (!precedes(earlier, current))
      conflict(earlier, current, changes);
  // What races with one of these from now on races with the store too.
  if (current.kind == AccessKind::Write && changes)
    others.erase(entry);
}

void Shadow::recordThird(Pair &pair, const Current &current) {
  // Bounds the memory that one much-read element can take.
  constexpr size_t maxOthers = 1024;
  if (!program.hasHandOvers()) {
    if (pair[0].invocation / grid.invocations !=
        pair[1].invocation / grid.invocations)
      return;
    if (!current.ordering.isInWorkgroup(pair[0].invocation)) {
      pair[1] = current.event;
      return;
    }
    if (!program.hasFences && !program.hasSubgroupBarriers)
      return;
  }
  SmallVector<Event, 0> &rest =
      others[getKey(current.cell, llvm::to_underlying(current.kind))];
  if (!rest.empty() && rest.back().invocation == current.event.invocation)
    rest.pop_back();
  if (!rest.empty() && rest.size() >= std::min(rest.capacity(), maxOthers) &&
      precedes(rest.front(), current))
    llvm::erase_if(
        rest, [&](const Event &earlier) { return precedes(earlier, current); });
  if (rest.size() < maxOthers)
    rest.push_back(current.event);
}

void Shadow::record(const Current &current) {
  Pair &pair = pairs[llvm::to_underlying(current.kind)][current.cell];
  bool isSecondSpent = precedes(pair[1], current);
  if (precedes(pair[0], current))
    pair = {current.event, isSecondSpent ? Event{} : pair[1]};
  else if (isSecondSpent)
    pair[1] = current.event;
  else
    recordThird(pair, current);
}

void Shadow::touch(uint64_t cell, uint32_t access, bool changes,
                   const Ordering &ordering, uint32_t local) {
  AccessKind kind = program.accesses[access].kind;
  unsigned kinds = rivals[llvm::to_underlying(kind)];
  if (kinds == 0)
    return;
  Current current = {
      cell,
      {ordering.getInvocation(local), ordering.getTime(), access},
      kind,
      ordering,
      local};
  for (; kinds != 0; kinds &= kinds - 1)
    check(current, llvm::countr_zero(kinds), changes);
  if (overwritten && kind == AccessKind::Write && changes &&
      pairs[plainWrite][cell][0].stamp != 0)
    overwritten[cell] = pairs[plainWrite][cell][0];
  record(current);
}

void Shadow::finish() {
  for (auto [cell, stores] : equalStores)
    for (unsigned kind : llvm::seq(accessKindCount))
      if (kind != plainWrite && pairs[kind] && pairs[kind][cell][0].stamp != 0)
        report(stores[0], stores[1], cell);
}
