//===- ForwardShared.cpp - Pass values in registers -----------------------===//
//
// `SharedFlow` says, for each invocation, which store a load sees and who made
// it. The load becomes the stored value if:
//
//  1. It is one store for all, and the load is in range, or it would give zero.
//  2. Only branches lie between each of the two and a block that holds both, so
//     the value is that of the same trip.
//  3. The invocation made the store itself. Or else another of its subgroup
//     did, and all lanes are in that block for a shuffle.
//
// A store goes only once every load that may see it has gone.
//
//===----------------------------------------------------------------------===//

#include "LocalTerms.h"
#include "kernel/Analysis/Sharing/SharedFlow.h"
#include "kernel/Analysis/Uniformity/Uniformity.h"
#include "kernel/Dialect/Kernel/IR/Subgroups.h"
#include "kernel/Dialect/Kernel/Utils/Branches.h"
#include "kernel/Explain/Remarks.h"
#include "kernel/Transforms/Passes.h"
#include "llvm/ADT/Statistic.h"

namespace mlir::kernel {
#define GEN_PASS_DEF_FORWARDSHAREDPASS
#include "kernel/Transforms/Passes.h.inc"
} // namespace mlir::kernel

using namespace mlir;
using namespace mlir::kernel;

#define DEBUG_TYPE "kernel-forward-shared"
ALWAYS_ENABLED_STATISTIC(forwarded, "Loads replaced by a value");
ALWAYS_ENABLED_STATISTIC(shuffled, "Loads replaced by a shuffle");

namespace {
/// A load that takes its value from a register of its own or another lane's.
struct Transfer {
  LoadOp load;
  StoreOp store;
  /// The block that holds both, and their ancestors in it.
  Block *block;
  std::optional<ShuffleKind> shuffle;
  TermRef selector = nullptr;
};

class Planner {
public:
  Planner(Trace &trace, unsigned subgroupSize);
  void plan(SharedOp shared);

  SmallVector<Transfer> transfers;
  SmallVector<Operation *> deadStores;

private:
  std::optional<Transfer> findTransfer(const Step &load,
                                       ArrayRef<SharedFlow::Source> sources);
  bool findShuffle(Transfer &transfer, const Step &load,
                   ArrayRef<SharedFlow::Source> sources);

  Trace &trace;
  /// 0 if there may be no shuffles.
  unsigned subgroupSize;
  Budget budget{10'000'000};
  Enumerator enumerator;
  Uniformity uniformity;
  DenseMap<Operation *, unsigned> instances;
};
} // namespace

Planner::Planner(Trace &trace, unsigned subgroupSize)
    : trace(trace), subgroupSize(subgroupSize), enumerator(trace, budget),
      uniformity(trace.kernel) {
  for (const Step &step : trace.steps)
    ++instances[step.op];
}

/// The innermost block that holds both, if only branches lie between it and
/// each.
static Block *findCommonBlock(Operation *first, Operation *second) {
  Block *block = first->getBlock();
  while (!block->findAncestorOpInBlock(*second))
    block = block->getParentOp()->getBlock();
  for (Operation *op : {first, second})
    for (; op->getBlock() != block; op = op->getParentOp())
      if (!isa<scf::IfOp>(op->getParentOp()))
        return nullptr;
  return block->findAncestorOpInBlock(*first)->isBeforeInBlock(
             block->findAncestorOpInBlock(*second))
             ? block
             : nullptr;
}

/// Tries each way to name the other lane, the cheapest first.
bool Planner::findShuffle(Transfer &transfer, const Step &load,
                          ArrayRef<SharedFlow::Source> sources) {
  Terms &terms = trace.terms;
  const SharedFlow::Source *sample = llvm::find_if(
      sources, [](SharedFlow::Source source) { return source.store; });
  uint32_t reader = sample - sources.begin(), writer = sample->lane;
  auto tryShuffle = [&](ShuffleKind kind, TermRef selector, TermRef from) {
    ArrayRef<uint64_t> lanes = enumerator.evaluate(from);
    for (auto [lane, source] : llvm::enumerate(sources))
      if (source.store && (source.lane != lanes[lane] ||
                           source.lane / subgroupSize != lane / subgroupSize))
        return false;
    transfer.shuffle = kind;
    transfer.selector = selector;
    return true;
  };
  auto tryConstant = [&](ShuffleKind kind, Operator which, uint32_t distance) {
    TermRef selector = terms.getConstant(distance);
    return tryShuffle(kind, selector,
                      terms.apply(which, trace.localIndex, selector));
  };
  if (tryConstant(ShuffleKind::Xor, Operator::Xor, reader ^ writer) ||
      (writer > reader
           ? tryConstant(ShuffleKind::Down, Operator::Add, writer - reader)
           : tryConstant(ShuffleKind::Up, Operator::Sub, reader - writer)))
    return true;
  // Where the store is at the local index plus a constant, the load names its
  // lane.
  TermRef offset = trace.getOffset(load);
  if (!offset->isOfLocalId())
    return false;
  TermRef from = terms.apply(Operator::Add, offset,
                             writer - enumerator.evaluate(offset)[reader]);
  return tryShuffle(ShuffleKind::Index,
                    terms.apply(Operator::RemU, from, uint64_t{subgroupSize}),
                    from);
}

std::optional<Transfer>
Planner::findTransfer(const Step &load, ArrayRef<SharedFlow::Source> sources) {
  const Step *store = nullptr;
  bool isOwn = true;
  for (auto [lane, source] : llvm::enumerate(sources)) {
    if (!source.store)
      continue;
    if (store && store != source.store)
      return std::nullopt;
    store = source.store;
    isOwn &= source.lane == lane;
  }
  // Out of range, the load would give zero.
  if (!store || !load.getAccess().getInBounds() || instances[load.op] != 1 ||
      instances[store->op] != 1)
    return std::nullopt;
  Transfer transfer{cast<LoadOp>(load.op), cast<StoreOp>(store->op),
                    findCommonBlock(store->op, load.op)};
  if (transfer.block &&
      (isOwn || (subgroupSize && uniformity.isUniform(transfer.block) &&
                 findShuffle(transfer, load, sources))))
    return transfer;
  return std::nullopt;
}

void Planner::plan(SharedOp shared) {
  SharedFlow flow(trace, enumerator, shared, trace.body);
  SmallVector<Transfer> found;
  DenseSet<Operation *> stillRead;
  llvm::SetVector<Operation *> stores;
  for (const Step &step : trace.steps) {
    if (step.kind != Step::Kind::Access || step.getRoot() != shared)
      continue;
    if (step.stored)
      stores.insert(step.op);
    ArrayRef<SharedFlow::Source> sources = flow.getSources(step);
    if (std::optional<Transfer> transfer = findTransfer(step, sources))
      found.push_back(*transfer);
    else
      for (SharedFlow::Source source : sources)
        if (source.store)
          stillRead.insert(source.store->op);
  }
  auto isDead = [&](Operation *store) {
    return flow.hasKnownReaders(store) && !stillRead.contains(store);
  };
  // A shuffle costs as much as the load that it replaces.
  llvm::copy_if(found, std::back_inserter(transfers),
                [&](const Transfer &transfer) {
                  return !transfer.shuffle || isDead(transfer.store);
                });
  llvm::copy_if(stores, std::back_inserter(deadStores), isDead);
}

static void carryOut(Transfer transfer, const Trace &trace) {
  Value value = exportFromBranches(transfer.store.getValue(), transfer.block);
  if (transfer.shuffle) {
    // All lanes are there, outside the branches around the load.
    ImplicitLocOpBuilder builder(
        transfer.load.getLoc(),
        transfer.block->findAncestorOpInBlock(*transfer.load));
    value = ShuffleOp::create(builder, *transfer.shuffle, value,
                              materialize(builder, trace, transfer.selector));
  }
  transfer.load.replaceAllUsesWith(value);
  transfer.load.erase();
}

namespace {
struct ForwardSharedPass
    : kernel::impl::ForwardSharedPassBase<ForwardSharedPass> {
  using Base::Base;
  void runOnOperation() override {
    FuncOp kernel = getOperation();
    if (kernel.getOps<SharedOp>().empty())
      return markAllAnalysesPreserved();
    TraceOptions options;
    options.allAccesses = true;
    Trace trace(kernel, options);
    unsigned size = chooseSubgroupSize(kernel, subgroupSize);
    Planner planner(trace, canAssumeSubgroups(kernel, size) ? size : 0);
    for (SharedOp shared : kernel.getOps<SharedOp>())
      planner.plan(shared);
    for (Transfer &transfer : planner.transfers) {
      remarkApplied(transfer.load.getLoc(), "forward-shared",
                    "a read of '" + getMemoryName(transfer.load.getRoot()) +
                        (transfer.shuffle ? "' is a shuffle"
                                          : "' comes from a register"));
      if (transfer.shuffle)
        assumeSubgroups(kernel, size);
      ++(transfer.shuffle ? shuffled : forwarded);
      carryOut(transfer, trace);
    }
    for (Operation *store : planner.deadStores)
      store->erase();
    eraseUnreadShared(kernel);
  }
};
} // namespace
