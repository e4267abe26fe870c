//===- Ordering.cpp - Which accesses precede which ------------------------===//

#include "Ordering.h"

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::interpreter;

static bool names(Spaces spaces, unsigned space) {
  return llvm::to_underlying(spaces) >> space & 1;
}

void Ordering::start(uint32_t newWorkgroup) {
  workgroup = newWorkgroup;
  firstInvocation = workgroup * grid.invocations;
  time = 1;
  barrierTimes = {};
  if (program.hasSubgroupBarriers)
    subgroupBarrierTimes.assign(grid.getSubgroupCount(), {});
  if (!program.hasFences)
    return;
  workgroupReleases.clear();
  views = {};
  for (const Memory &memory : program.memories)
    if (getSpaces(memory.space) != Spaces::None &&
        !cast<RefType>(memory.root.getType()).getReadOnly())
      views[getOrderedSpace(memory.space)].resize(grid.invocations);
}

bool Ordering::isKnown(uint32_t invocation, uint32_t stamp, uint32_t local,
                       unsigned space) const {
  const Clock &known = views[space][local].known;
  uint32_t group = invocation / grid.invocations,
           other = invocation % grid.invocations;
  return llvm::any_of(
      std::array{other, grid.invocations + other / grid.subgroupSize,
                 grid.invocations + grid.getSubgroupCount()},
      [&](uint32_t slot) { return stamp < known.get(getKey(group, slot)); });
}

/// What a barrier among the invocations from `first` to `end` does to their
/// clocks. `slot` stands for all of them.
void Ordering::exchangeViews(uint32_t first, uint32_t end, uint32_t slot,
                             Spaces spaces) {
  for (auto [space, all] : llvm::enumerate(views)) {
    if (all.empty())
      continue;
    MutableArrayRef<View> members =
        MutableArrayRef(all).slice(first, end - first);
    View common;
    for (const View &view : members) {
      common.known.merge(names(spaces, space) ? view.known : view.released[0]);
      // One invocation may do the atomic of a hand-over for all that fence.
      for (unsigned scope = 0; scope < 2 && program.hasAtomics; ++scope) {
        common.released[scope].merge(view.released[scope]);
        common.pending[scope].merge(view.pending[scope]);
      }
    }
    if (names(spaces, space))
      common.known.raise(getKey(workgroup, slot), time);
    for (View &view : members) {
      if (names(spaces, space) || view.known.isCopyOf(view.released[0]))
        view.known = common.known;
      else
        view.known.merge(common.known);
      if (program.hasAtomics) {
        view.released = common.released;
        view.pending = common.pending;
      }
    }
  }
}

void Ordering::passWorkgroupBarrier(Spaces spaces) {
  ++time;
  for (unsigned space : llvm::seq(orderedSpaceCount))
    if (names(spaces, space))
      barrierTimes[space] = time;
  exchangeViews(0, grid.invocations, grid.invocations + grid.getSubgroupCount(),
                spaces);
}

void Ordering::passSubgroupBarrier(uint32_t subgroup, Spaces spaces) {
  ++time;
  for (unsigned space : llvm::seq(orderedSpaceCount))
    if (names(spaces, space))
      subgroupBarrierTimes[subgroup][space] = time;
  uint32_t first = subgroup * grid.subgroupSize;
  exchangeViews(first, std::min(first + grid.subgroupSize, grid.invocations),
                grid.invocations + subgroup, spaces);
}

void Ordering::passFence(uint32_t local, Scope scope, Spaces spaces) {
  ++time;
  unsigned scopeCount = scope == Scope::Device ? 2 : 1;
  for (auto [space, all] : llvm::enumerate(views)) {
    if (all.empty() || !names(spaces, space))
      continue;
    View &view = all[local];
    for (unsigned index : llvm::seq(scopeCount))
      view.known.merge(std::exchange(view.pending[index], {}));
    view.known.raise(getKey(workgroup, local), time);
    for (unsigned index : llvm::seq(scopeCount))
      view.released[index] = view.known;
  }
}

void Ordering::passAtomic(uint32_t local, const char *address,
                          bool reachesDevice, bool reads, bool writes) {
  for (unsigned scope : llvm::seq(reachesDevice ? 2U : 1U)) {
    auto &clocks = (scope == 0 ? workgroupReleases : deviceReleases)[address];
    for (auto [all, clock] : llvm::zip_equal(views, clocks)) {
      if (all.empty())
        continue;
      // What a store replaces, nobody can read any more.
      if (reads)
        all[local].pending[scope].merge(clock);
      else
        clock = {};
      if (writes)
        clock.merge(all[local].released[scope]);
    }
  }
}
