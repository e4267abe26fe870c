//===- MergeEmission.cpp - Emit the work of several workgroups ------------===//
//
// Each op is emitted once for each copy of the workgroup along the axes that it
// differs by. A branch or a loop that differs is repeated whole, and inside it
// that copy is fixed.
//
// The count need not be a multiple of the factors. A copy past the end computes
// like the others, with an id that no proof has allowed for. It is harmless
// since:
//
//  1. It touches no output, and adds nothing to what is pooled.
//  2. Its accesses are checked, if its id decides their place or whether they
//     run.
//  3. It makes no trip of a loop that might not end for it: one of unknown
//     length, whose test or whose being reached its id decides.
//
//===----------------------------------------------------------------------===//

#include "Merge.h"
#include "kernel/Analysis/Symbolic/LoopView.h"
#include "kernel/Dialect/Kernel/Utils/Combiners.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/Matchers.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace mlir::kernel;

namespace {
using Copy = std::array<unsigned, 2>;

class MergeEmitter {
public:
  MergeEmitter(FuncOp kernel, const WorkgroupDependence &dependence,
               Factors factors)
      : kernel(kernel), dependence(dependence), factors(factors),
        builder(kernel.getLoc(), kernel.getContext()),
        end{factors.x, factors.y} {}
  void run();

private:
  void forEachCopy(Axes axes, function_ref<void(Copy)> visit);
  Value &getInstance(Value value, Copy copy);
  Value getPooled(Value value, AtomicKind kind);
  /// Whether `copy` is within the launch along `axes`; null if it must be.
  Value getPresence(Copy copy, Axes axes);
  /// For the copy that `loop` is being emitted for.
  Value getPresenceAt(Operation *loop);

  /// What flows from `sources` into `slots`, for each copy that they have here.
  SmallVector<Value> gather(ValueRange slots, ValueRange sources);
  SmallVector<Type> getTypes(ValueRange slots);
  void scatter(ValueRange slots, ValueRange instances);

  void createIds();
  void emit(Block &block);
  void emitBatches(ArrayRef<Operation *> run);
  void emitStores(ArrayRef<Operation *> stores);
  void emit(Operation *op);
  void emitPlain(Operation *op, Copy copy);
  void emitPooled(Operation *op, AtomicKind kind);
  void emitTickets(AtomicOp op);
  void emitIf(scf::IfOp op);
  void emitFor(scf::ForOp op);
  void emitWhile(scf::WhileOp op);
  Operation *guard(Operation *op, Value test);
  Operation *skipIdentity(Operation *atomic);
  Operation *confine(AccessOpInterface access, Operation *clone, Copy copy);

  FuncOp kernel;
  const WorkgroupDependence &dependence;
  Factors factors;
  ImplicitLocOpBuilder builder;
  /// The copies that the code being emitted is for.
  Copy begin = {0, 0}, end;
  DenseMap<Value, SmallVector<Value, 1>> instances;
  SmallVector<Value> ids[2], presence[2];
};
} // namespace

//===----------------------------------------------------------------------===//
// Copies of values
//===----------------------------------------------------------------------===//

void MergeEmitter::forEachCopy(Axes axes, function_ref<void(Copy)> visit) {
  Copy first = begin;
  Copy last = {axes & 1 ? end[0] : first[0] + 1,
               axes & 2 ? end[1] : first[1] + 1};
  for (unsigned y : llvm::seq(first[1], last[1]))
    for (unsigned x : llvm::seq(first[0], last[0]))
      visit({x, y});
}

Value &MergeEmitter::getInstance(Value value, Copy copy) {
  bool isParameter = value.getParentBlock() == &kernel.front();
  Axes axes = isParameter ? 0 : dependence.getAxes(value);
  SmallVector<Value, 1> &all = instances[value];
  all.resize(factors.count(axes), isParameter ? value : Value());
  return all[(axes & 2 ? copy[1] : 0) * factors.count(axes & 1) +
             (axes & 1 ? copy[0] : 0)];
}

Value MergeEmitter::getPresence(Copy copy, Axes axes) {
  Value x = axes & 1 ? presence[0][copy[0]] : Value();
  Value y = axes & 2 ? presence[1][copy[1]] : Value();
  return x && y ? arith::AndIOp::create(builder, x, y) : x ? x : y;
}

Value MergeEmitter::getPresenceAt(Operation *loop) {
  auto counted = dyn_cast<scf::ForOp>(loop);
  if (counted && countTrips(counted))
    return {};
  return getPresence(begin, dependence.getAxes(loop) |
                                dependence.getControlAxes(loop));
}

Value MergeEmitter::getPooled(Value value, AtomicKind kind) {
  if (dependence.getPooling(value))
    return getInstance(value, {});
  Value identity = createIdentity(builder, kind, value.getType());
  if (matchPattern(value, m_Zero()))
    return getInstance(value, {});
  Value total = identity;
  forEachCopy(3, [&](Copy copy) {
    Value part = getInstance(value, copy);
    if (Value isPresent = getPresence(copy, 3))
      part = arith::SelectOp::create(builder, isPresent, part, identity);
    total = createCombination(builder, kind, part, total);
  });
  return total;
}

SmallVector<Value> MergeEmitter::gather(ValueRange slots, ValueRange sources) {
  SmallVector<Value> gathered;
  for (auto [slot, source] : llvm::zip_equal(slots, sources)) {
    if (std::optional<AtomicKind> kind = dependence.getPooling(slot))
      gathered.push_back(getPooled(source, *kind));
    else
      forEachCopy(dependence.getAxes(slot), [&, source = source](Copy copy) {
        gathered.push_back(getInstance(source, copy));
      });
  }
  return gathered;
}

SmallVector<Type> MergeEmitter::getTypes(ValueRange slots) {
  SmallVector<Type> types;
  for (Value slot : slots)
    forEachCopy(dependence.getAxes(slot),
                [&](Copy) { types.push_back(slot.getType()); });
  return types;
}

void MergeEmitter::scatter(ValueRange slots, ValueRange values) {
  auto next = values.begin();
  for (Value slot : slots)
    forEachCopy(dependence.getAxes(slot),
                [&](Copy copy) { getInstance(slot, copy) = *next++; });
}

//===----------------------------------------------------------------------===//
// Ops
//===----------------------------------------------------------------------===//

/// Puts `op` under `test`, with zeros for its results otherwise.
Operation *MergeEmitter::guard(Operation *op, Value test) {
  auto zeros = llvm::map_to_vector(op->getResultTypes(), [&](Type type) {
    return createZero(builder, op->getLoc(), type);
  });
  auto branch =
      scf::IfOp::create(builder, op->getResultTypes(), test, true, true);
  op->moveBefore(branch.thenBlock(), branch.thenBlock()->end());
  OpBuilder::InsertionGuard saved(builder);
  builder.setInsertionPointToEnd(branch.thenBlock());
  scf::YieldOp::create(builder, op->getResults());
  builder.setInsertionPointToEnd(branch.elseBlock());
  scf::YieldOp::create(builder, zeros);
  return branch;
}

/// Puts `atomic` under a test that its operand would change something.
Operation *MergeEmitter::skipIdentity(Operation *atomic) {
  Value operand = atomic->getOperands().back();
  Value identity =
      createIdentity(builder, *getCombiner(atomic), operand.getType());
  return guard(atomic, arith::CmpIOp::create(builder, arith::CmpIPredicate::ne,
                                             operand, identity));
}

/// Keeps `clone` of `access` from doing harm if its copy is past the end, where
/// nobody promised anything. Gives what stands for it then.
Operation *MergeEmitter::confine(AccessOpInterface access, Operation *clone,
                                 Copy copy) {
  bool strays = llvm::any_of(access.getIndices(), [&](Value index) {
    return dependence.getAxes(index) != 0;
  });
  bool isChosen = dependence.getControlAxes(access) != 0;
  // Unless it does just what the others do, it may race in its own tile.
  bool isGuarded =
      (access.getSpace() == Space::Shared && (strays || isChosen)) ||
      dependence.isOutput(access.getRoot());
  if (strays || (isChosen && !isGuarded && !access.getIndices().empty()))
    cast<AccessOpInterface>(clone).setInBounds(false);
  if (clone->removeAttr(skipsZeroAttrName))
    clone = skipIdentity(clone);
  Value isPresent = isGuarded ? getPresence(copy, 3) : Value();
  return isPresent ? guard(clone, isPresent) : clone;
}

void MergeEmitter::emitPlain(Operation *op, Copy copy) {
  if (auto id = dyn_cast<IdOp>(op); id && dependence.getAxes(op) != 0) {
    getInstance(id, copy) = ids[id.getDimension()][copy[id.getDimension()]];
    return;
  }
  Operation *clone = builder.clone(*op);
  for (OpOperand &operand : clone->getOpOperands())
    operand.set(getInstance(operand.get(), copy));
  if (auto load = dyn_cast<WideLoadOp>(clone))
    load.setInBounds(false);
  if (auto access = dyn_cast<AccessOpInterface>(op))
    clone = confine(access, clone, copy);
  for (auto [result, instance] :
       llvm::zip_equal(op->getResults(), clone->getResults()))
    getInstance(result, copy) = instance;
}

void MergeEmitter::emitPooled(Operation *op, AtomicKind kind) {
  auto takesData = [&](OpOperand &operand) {
    unsigned position = operand.getOperandNumber();
    if (isa<StoreOp, ShuffleOp>(op))
      return position == 0;
    if (asLoad(op))
      return false;
    if (isa<AtomicOp>(op))
      return position + 1 == op->getNumOperands();
    return !isa<arith::SelectOp>(op) || position != 0;
  };
  auto operands =
      llvm::map_to_vector(op->getOpOperands(), [&](OpOperand &operand) {
        return takesData(operand) ? getPooled(operand.get(), kind)
                                  : getInstance(operand.get(), {});
      });
  Operation *clone = builder.clone(*op);
  clone->setOperands(operands);
  if (!isa<AtomicOp>(op) || asLoad(op))
    return scatter(op->getResults(), clone->getResults());
  // An atomic that would change nothing costs as much as any other.
  if (clone->removeAttr(skipsZeroAttrName) ||
      dependence.isOutput(cast<AtomicOp>(op).getRoot()))
    skipIdentity(clone);
}

/// One atomic draws for all copies, and each gets what it would have, had
/// theirs come one after the other.
void MergeEmitter::emitTickets(AtomicOp op) {
  Value total = createI32(builder, op.getLoc(), 0), zero = total;
  SmallVector<Value> before;
  forEachCopy(3, [&](Copy copy) {
    Value part = getInstance(op.getValues()[0], copy);
    if (Value isPresent = getPresence(copy, 3))
      part = arith::SelectOp::create(builder, isPresent, part, zero);
    before.push_back(total);
    total = arith::AddIOp::create(builder, total, part);
  });
  auto drawn = cast<AtomicOp>(builder.clone(*op));
  for (OpOperand &operand : drawn->getOpOperands().drop_back())
    operand.set(getInstance(operand.get(), {}));
  drawn.getValuesMutable().assign(total);
  for (Value &ticket : before)
    ticket = arith::AddIOp::create(builder, drawn, ticket);
  scatter(op.getResult(), before);
}

void MergeEmitter::emitIf(scf::IfOp op) {
  auto branch =
      scf::IfOp::create(builder, getTypes(op.getResults()),
                        getInstance(op.getCondition(), begin), false, false);
  for (auto [from, into] :
       llvm::zip_equal(op->getRegions(), branch->getRegions())) {
    if (from.empty())
      continue;
    OpBuilder::InsertionGuard saved(builder);
    builder.createBlock(&into);
    emit(from.front());
    scf::YieldOp::create(
        builder, gather(op.getResults(), from.front().back().getOperands()));
  }
  scatter(op.getResults(), branch.getResults());
}

void MergeEmitter::emitFor(scf::ForOp op) {
  Value first = getInstance(op.getLowerBound(), begin);
  Value limit = getInstance(op.getUpperBound(), begin);
  if (Value isPresent = getPresenceAt(op))
    limit = arith::SelectOp::create(builder, isPresent, limit, first);
  auto loop = scf::ForOp::create(
      builder, first, limit, getInstance(op.getStep(), begin),
      gather(op.getRegionIterArgs(), op.getInitArgs()),
      [](OpBuilder &, Location, Value, ValueRange) {}, op.getUnsignedCmp());
  OpBuilder::InsertionGuard saved(builder);
  builder.setInsertionPointToEnd(loop.getBody());
  scatter(op.getBody()->getArguments(), loop.getBody()->getArguments());
  emit(*op.getBody());
  scf::YieldOp::create(builder,
                       gather(op.getRegionIterArgs(), op.getYieldedValues()));
  scatter(op.getResults(), loop.getResults());
}

void MergeEmitter::emitWhile(scf::WhileOp op) {
  auto loop =
      scf::WhileOp::create(builder, getTypes(op.getResults()),
                           gather(op.getBeforeArguments(), op.getInits()));
  OpBuilder::InsertionGuard saved(builder);
  auto emitPart = [&](Region &from, Region &into) {
    SmallVector<Type> types = getTypes(from.getArguments());
    builder.createBlock(&into, {}, types,
                        SmallVector<Location>(types.size(), op.getLoc()));
    scatter(from.getArguments(), into.getArguments());
    emit(from.front());
  };
  emitPart(op.getBefore(), loop.getBefore());
  Value again = getInstance(op.getConditionOp().getCondition(), begin);
  if (Value isPresent = getPresenceAt(op))
    again = arith::AndIOp::create(builder, again, isPresent);
  scf::ConditionOp::create(
      builder, again, gather(op.getResults(), op.getConditionOp().getArgs()));
  emitPart(op.getAfter(), loop.getAfter());
  scf::YieldOp::create(builder,
                       gather(op.getBeforeArguments(), op.getYieldedValues()));
  scatter(op.getResults(), loop.getResults());
}

void MergeEmitter::emit(Operation *op) {
  builder.setLoc(op->getLoc());
  if (std::optional<AtomicKind> kind = dependence.getPooling(op))
    return emitPooled(op, *kind);
  if (dependence.drawsTickets(op))
    return emitTickets(cast<AtomicOp>(op));
  Axes axes = dependence.getAxes(op);
  forEachCopy(axes, [&](Copy copy) {
    builder.setLoc(op->getLoc());
    if (op->getNumRegions() == 0)
      return emitPlain(op, copy);
    llvm::SaveAndRestore savedBegin(begin, copy);
    llvm::SaveAndRestore savedEnd(end, {axes & 1 ? copy[0] + 1 : end[0],
                                        axes & 2 ? copy[1] + 1 : end[1]});
    if (auto branch = dyn_cast<scf::IfOp>(op))
      emitIf(branch);
    else if (auto loop = dyn_cast<scf::ForOp>(op))
      emitFor(loop);
    else
      emitWhile(cast<scf::WhileOp>(op));
  });
}

/// A copy's stores to buffers stay together, so that they can become one.
void MergeEmitter::emitStores(ArrayRef<Operation *> stores) {
  forEachCopy(factors.getAxes(), [&](Copy copy) {
    for (Operation *store : stores) {
      builder.setLoc(store->getLoc());
      emitPlain(store, copy);
    }
  });
}

/// The ops of `run` differ along x, or have no effect.
void MergeEmitter::emitBatches(ArrayRef<Operation *> run) {
  llvm::SaveAndRestore savedBegin(begin), savedEnd(end);
  for (unsigned first = begin[0], last = end[0]; begin[0] < last;
       begin[0] = end[0]) {
    end[0] = std::min(begin[0] + batchSize, last);
    SmallVector<Operation *> stores;
    for (Operation *op : run) {
      if (begin[0] != first && !(dependence.getAxes(op) & 1))
        continue;
      bool isStore =
          isa<StoreOp>(op) && dependence.isOutput(cast<StoreOp>(op).getRoot());
      if (!isStore && !isMemoryEffectFree(op))
        emitStores(std::exchange(stores, {}));
      if (isStore)
        stores.push_back(op);
      else
        emit(op);
    }
    emitStores(stores);
  }
}

void MergeEmitter::emit(Block &block) {
  SmallVector<Operation *> run;
  for (Operation &op : block.without_terminator()) {
    if ((dependence.getAxes(&op) & 1 && !dependence.drawsTickets(&op)) ||
        (op.getNumRegions() == 0 && isMemoryEffectFree(&op) &&
         !dependence.getPooling(&op))) {
      run.push_back(&op);
      continue;
    }
    emitBatches(std::exchange(run, {}));
    emit(&op);
  }
  emitBatches(run);
}

void MergeEmitter::createIds() {
  for (unsigned axis : {0, 1}) {
    auto constant = [&](int64_t value) {
      return createI32(builder, kernel.getLoc(), value);
    };
    Value dispatched = IdOp::create(builder, IdKind::Workgroup, axis);
    Value first =
        arith::MulIOp::create(builder, dispatched, constant(end[axis]));
    Value left = arith::SubIOp::create(
        builder, IdOp::create(builder, IdKind::WorkgroupCount, axis), first);
    for (unsigned copy : llvm::seq(end[axis])) {
      Value offset = constant(copy);
      ids[axis].push_back(arith::AddIOp::create(builder, first, offset));
      presence[axis].push_back(
          copy == 0 ? Value()
                    : arith::CmpIOp::create(builder, arith::CmpIPredicate::ult,
                                            offset, left));
    }
  }
}

void MergeEmitter::run() {
  Block *original = kernel.front().splitBlock(kernel.front().begin());
  builder.setInsertionPointToEnd(&kernel.front());
  createIds();
  emit(*original);
  builder.clone(original->back());
  original->dropAllDefinedValueUses();
  original->erase();
}

void kernel::emitMerged(FuncOp kernel, const WorkgroupDependence &dependence,
                        Factors factors) {
  MergeEmitter(kernel, dependence, factors).run();
}
