//===- WorkgroupDependence.cpp - What neighbouring workgroups share -------===//
//
// Two workgroups that run in step agree on a value unless an id reaches it:
//
//  1. Through operands, and through the tests of branches and loops.
//  2. Through memory. A memory differs as its writes do: in value, in place, or
//     in whether they happen. An output always differs, and so does all
//     that may overlap one.
//
// A value may stand for the combination of all workgroups' values if all that
// is done to it is linear, up to the atomic that would have combined them:
//
//  3. Each use is the same combination, a choice or shuffle that all make
//     alike, or a pooled memory at a place common to all.
//  4. The atomic's result is not used, and its place is common too.
//  5. It is a 32-bit integer, as is all that a pooled memory is given.
//
// Sums whose results are used can be one atomic too, if their place is common.
// It must be in range, since otherwise each would give zero.
//
//===----------------------------------------------------------------------===//

#include "kernel/Analysis/Sharing/WorkgroupDependence.h"
#include "kernel/Dialect/Kernel/IR/Agreement.h"
#include "kernel/Dialect/Kernel/IR/Touches.h"
#include "kernel/Dialect/Kernel/Utils/Combiners.h"

using namespace mlir;
using namespace mlir::kernel;

WorkgroupDependence::WorkgroupDependence(FuncOp kernel, Axes axes)
    : axes(axes) {
  if (hasUnknownOp(kernel)) {
    assumeAllDiffer(kernel);
    return;
  }
  llvm::SetVector<AtomicKind> kinds;
  DenseSet<Value> written;
  kernel.walk([&](AccessOpInterface access) {
    if (access.writes())
      written.insert(getMemory(access.getRoot()));
    if (std::optional<AtomicKind> kind = getCombiner(access))
      kinds.insert(*kind);
  });
  for (Value parameter : kernel.getArguments())
    if (written.contains(getMemory(parameter))) {
      outputs.insert(parameter);
      valueAxes[parameter] = axes;
    }
  do {
    changed = false;
    visit(kernel.front(), 0);
  } while (changed);
  for (AtomicKind kind : kinds)
    findPooled(kernel, kind);
}

//===----------------------------------------------------------------------===//
// Axes
//===----------------------------------------------------------------------===//

void WorkgroupDependence::assumeAllDiffer(FuncOp kernel) {
  outputs.insert_range(kernel.getArguments());
  kernel.walk([&](Block *block) {
    blockAxes[block] = axes;
    for (Value argument : block->getArguments())
      valueAxes[argument] = axes;
    for (Operation &op : *block)
      for (Value result : op.getResults())
        valueAxes[result] = axes;
  });
  differsWholly = true;
}

void WorkgroupDependence::spread(Value value, Axes more) {
  Axes &known = valueAxes[value];
  changed |= (more & ~known) != 0;
  known |= more;
}

void WorkgroupDependence::spreadEach(ValueRange from, ValueRange to,
                                     Axes more) {
  for (auto [source, target] : llvm::zip_equal(from, to))
    spread(target, valueAxes.lookup(source) | more);
}

Axes WorkgroupDependence::getAxes(ValueRange values) const {
  Axes all = 0;
  for (Value value : values)
    all |= valueAxes.lookup(value);
  return all;
}

/// As if nothing were pooled. An access has its memory among its operands.
Axes WorkgroupDependence::getOwnAxes(Operation *op) const {
  if (differsWholly)
    return axes;
  if (auto id = dyn_cast<IdOp>(op))
    return id.getKind() == IdKind::Workgroup ? axes & 1 << id.getDimension()
                                             : 0;
  if (isa<SharedOp, VariableOp>(op))
    return getAxes(op->getResults());
  if (isa<LengthOp>(op))
    return 0;
  if (isa<scf::ForOp>(op))
    return getAxes(op->getOperands().take_front(3));
  if (auto loop = dyn_cast<scf::WhileOp>(op))
    return valueAxes.lookup(loop.getConditionOp().getCondition());
  // Who takes part in a subgroup op is part of its result.
  if (isa<SyncOpInterface>(op) && op->getNumResults() != 0)
    return getAxes(op->getOperands()) | getControlAxes(op);
  return getAxes(op->getOperands());
}

void WorkgroupDependence::visit(Block &block, Axes control) {
  blockAxes[&block] = control;
  for (Operation &op : block.without_terminator()) {
    Axes own = getOwnAxes(&op);
    if (auto access = dyn_cast<AccessOpInterface>(op);
        access && access.writes())
      spread(access.getRoot(), own |= control);
    for (Value result : op.getResults())
      spread(result, own);
    for (Region &region : op.getRegions())
      if (!region.empty())
        visit(region.front(), control | own);

    if (auto loop = dyn_cast<scf::ForOp>(op)) {
      spread(loop.getInductionVar(), own);
      spreadEach(loop.getInitArgs(), loop.getRegionIterArgs(), own);
      spreadEach(loop.getYieldedValues(), loop.getRegionIterArgs(), own);
      spreadEach(loop.getRegionIterArgs(), loop.getResults(), own);
    } else if (auto loop = dyn_cast<scf::WhileOp>(op)) {
      spreadEach(loop.getInits(), loop.getBeforeArguments(), own);
      spreadEach(loop.getYieldedValues(), loop.getBeforeArguments(), own);
      spreadEach(loop.getConditionOp().getArgs(), loop.getAfterArguments(),
                 own);
      spreadEach(loop.getAfterArguments(), loop.getResults(), own);
    } else {
      for (Region &arm : op.getRegions())
        if (!arm.empty())
          spreadEach(arm.front().back().getOperands(), op.getResults(), own);
    }
  }
}

Axes WorkgroupDependence::getControlAxes(Operation *op) const {
  return blockAxes.lookup(op->getBlock());
}

Axes WorkgroupDependence::getAxes(Operation *op) const {
  if (getPooling(op))
    return 0;
  // Each workgroup adds its own part to a memory that is pooled.
  auto atomic = dyn_cast<AtomicOp>(op);
  return atomic && pooled.contains(atomic.getRoot()) ? axes : getOwnAxes(op);
}

//===----------------------------------------------------------------------===//
// Pooling. It starts from all that might be pooled, and gives up whatever has a
// use that needs one workgroup's own value, until nothing changes.
//===----------------------------------------------------------------------===//

AccessOpInterface kernel::asLoad(Operation *op) {
  auto atomic = dyn_cast_if_present<AtomicOp>(op);
  bool loads = atomic ? atomic.getKind() == AtomicKind::Load
                      : isa_and_present<LoadOp>(op);
  return loads ? cast<AccessOpInterface>(op) : nullptr;
}

static AccessOpInterface asStore(Operation *op) {
  auto atomic = dyn_cast<AtomicOp>(op);
  bool stores =
      atomic ? atomic.use_empty() &&
                   llvm::is_contained({AtomicKind::Exchange, AtomicKind::Store},
                                      atomic.getKind())
             : isa<StoreOp>(op);
  return stores ? cast<AccessOpInterface>(op) : nullptr;
}

static Value getStored(Operation *store) {
  return isa<AtomicOp>(store) ? store->getOperands().back()
                              : store->getOperand(0);
}

std::optional<AtomicKind> WorkgroupDependence::getPooling(Value value) const {
  auto found = pooled.find(value);
  return found == pooled.end() ? std::nullopt : std::optional(found->second);
}

std::optional<AtomicKind> WorkgroupDependence::getPooling(Operation *op) const {
  if (AccessOpInterface store = asStore(op))
    return getPooling(store.getRoot());
  if (isa<AtomicOp>(op) && !asLoad(op)) {
    std::optional<AtomicKind> kind = getCombiner(op);
    return kind && isSink(op, *kind) ? kind : std::nullopt;
  }
  if (op->getNumRegions() != 0 || op->getNumResults() != 1)
    return std::nullopt;
  return getPooling(op->getResult(0));
}

bool WorkgroupDependence::isAtCommonPlace(AccessOpInterface access) const {
  return (getAxes(access.getIndices()) | getControlAxes(access)) == 0;
}

bool WorkgroupDependence::drawsTickets(Operation *op) const {
  auto atomic = dyn_cast<AtomicOp>(op);
  return atomic && !differsWholly && atomic.getKind() == AtomicKind::Add &&
         atomic.getType().isInteger(32) && !atomic.use_empty() &&
         atomic.getInBounds() && isOutput(atomic.getRoot()) &&
         isAtCommonPlace(atomic);
}

/// Whether `op` is an atomic that could take the combination, once.
bool WorkgroupDependence::isSink(Operation *op, AtomicKind kind) const {
  auto atomic = dyn_cast<AtomicOp>(op);
  return atomic && atomic.use_empty() && getCombiner(op) == kind &&
         isAtCommonPlace(atomic) &&
         (isOutput(atomic.getRoot()) || getPooling(atomic.getRoot()) == kind);
}

bool WorkgroupDependence::mayBePooled(Value value, AtomicKind kind) const {
  Operation *op = value.getDefiningOp();
  if (!op)
    op = value.getParentBlock()->getParentOp();
  if (valueAxes.lookup(value) == 0 || isa<FuncOp>(op) ||
      getControlAxes(op) != 0)
    return false;
  if (isa<SharedOp>(op))
    return true;
  if (!value.getType().isInteger(32))
    return false;
  if (isa<scf::IfOp, scf::ForOp>(op))
    return getOwnAxes(op) == 0;
  if (isa<AccessOpInterface>(op))
    return asLoad(op) && isAtCommonPlace(asLoad(op));
  if (auto select = dyn_cast<arith::SelectOp>(op))
    return valueAxes.lookup(select.getCondition()) == 0;
  if (auto shuffle = dyn_cast<ShuffleOp>(op))
    return valueAxes.lookup(shuffle.getSelector()) == 0;
  return getCombiner(op) == kind;
}

bool WorkgroupDependence::takesPooled(OpOperand &use, AtomicKind kind) const {
  Operation *user = use.getOwner();
  auto is = [&](Value value) { return getPooling(value) == kind; };
  // An index is never pooled, since it would not be common.
  if (AccessOpInterface store = asStore(user))
    return is(store.getRoot()) && isAtCommonPlace(store) &&
           getStored(user).getType().isInteger(32);
  if (auto atomic = dyn_cast<AtomicOp>(user); atomic && !asLoad(user))
    return use.get() == atomic.getRoot()
               ? atomic.use_empty() && getCombiner(user) == kind
               : isSink(user, kind);
  if (auto loop = dyn_cast<scf::ForOp>(user))
    return loop.getTiedLoopResult(&use) && is(loop.getTiedLoopResult(&use));
  if (isa<scf::YieldOp>(user))
    return isa<scf::IfOp, scf::ForOp>(user->getParentOp()) &&
           is(user->getParentOp()->getResult(use.getOperandNumber()));
  return user->getNumRegions() == 0 && user->getNumResults() == 1 &&
         is(user->getResult(0));
}

bool WorkgroupDependence::staysPooled(Value value, AtomicKind kind) const {
  // These are pooled together or not at all.
  Value partner;
  if (AccessOpInterface load = asLoad(value.getDefiningOp()))
    partner = load.getRoot();
  else if (auto loop = value.getDefiningOp<scf::ForOp>())
    partner = loop.getRegionIterArg(cast<OpResult>(value).getResultNumber());
  else if (auto carried = dyn_cast<BlockArgument>(value))
    partner = cast<scf::ForOp>(carried.getOwner()->getParentOp())
                  .getTiedLoopResult(carried);
  return (!partner || getPooling(partner) == kind) &&
         llvm::all_of(value.getUses(),
                      [&](OpOperand &use) { return takesPooled(use, kind); });
}

void WorkgroupDependence::findPooled(FuncOp kernel, AtomicKind kind) {
  SmallVector<Value> candidates;
  auto consider = [&](ValueRange values) {
    for (Value value : values)
      if (mayBePooled(value, kind) && pooled.try_emplace(value, kind).second)
        candidates.push_back(value);
  };
  kernel.walk([&](Operation *op) {
    consider(op->getResults());
    if (auto loop = dyn_cast<scf::ForOp>(op))
      consider(loop.getRegionIterArgs());
  });
  std::reverse(candidates.begin(), candidates.end());
  for (size_t before = 0; before != candidates.size();) {
    before = candidates.size();
    llvm::erase_if(candidates, [&](Value value) {
      return !staysPooled(value, kind) && pooled.erase(value);
    });
  }
}
