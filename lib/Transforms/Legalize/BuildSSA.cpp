//===- BuildSSA.cpp - Turn variables and exits into scf -------------------===//
//
// One walk rebuilds the kernel while it tracks the value of every slot. An exit
// becomes a flag, and what follows it runs under a test of that flag.
//
// The two jobs are done together so that each way out of a construct keeps its
// own values. In `if (done) { x = lane; break; } use(x)`, the use then sees the
// old `x`, and not a choice between the two that would seem to differ by lane.
//
//===----------------------------------------------------------------------===//

#include "Demote.h"
#include "GroupExits.h"
#include "Slots.h"
#include "kernel/Dialect/Kernel/IR/Origin.h"
#include "kernel/Transforms/Passes.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Transforms/RegionUtils.h"
#include "llvm/Support/SaveAndRestore.h"

namespace mlir::kernel {
#define GEN_PASS_DEF_BUILDSSAPASS
#include "kernel/Transforms/Passes.h.inc"
} // namespace mlir::kernel

using namespace mlir;
using namespace mlir::kernel;

/// SPIR-V allows 1023 levels, and lowering adds a few.
constexpr unsigned maxNesting = 1000;

namespace {

/// The value of each slot in scope, outermost variables first.
using State = SmallVector<Value>;
using Ops = iterator_range<Block::iterator>;

struct Exit {
  Value taken;
  State state;
  Location location;
};

/// How a stretch of code may end. At most one of its exits is taken.
struct Outcome {
  /// The state if none is; absent if one always is.
  std::optional<State> through;
  llvm::MapVector<Value, Exit> exits;
};

/// Chooses between the values of two arms. Null means that any will do.
using Join = function_ref<Value(Value, Value)>;

class SSABuilder {
public:
  SSABuilder(FuncOp kernel, const Slots &slots)
      : kernel(kernel), slots(slots), builder(kernel.getContext()) {}

  LogicalResult run();

private:
  Outcome lower(Ops ops, State state);
  Outcome lowerAfter(Outcome earlier, Ops rest);
  void lowerPlain(Operation *op, State &state);
  Outcome lowerIf(scf::IfOp op, const State &state, Ops &rest);
  Outcome lowerScope(ScopeOp op, const State &state);
  Outcome lowerLoop(LoopOp op, const State &state);
  void lowerFor(scf::ForOp op, State &state);

  Outcome branch(Location location, Value condition, size_t slotCount,
                 function_ref<Outcome(unsigned arm)> lowerArm);
  Outcome merge(ArrayRef<Outcome> arms, size_t slotCount, Join join);
  void finishLoop(Location location, ValueRange inits, Value again,
                  Block *before, Block *after, Outcome &outcome);
  Value anyTaken(const Outcome &outcome);
  SmallVector<unsigned> getCarriedSlots(Operation *loop);
  Value getConstant(TypedAttr value);
  Value getZero(Type type);
  Value getBool(bool value) { return getConstant(builder.getBoolAttr(value)); }

  FuncOp kernel;
  const Slots &slots;
  OpBuilder builder;
  IRMapping mapping;
  DenseMap<Attribute, Value> constants;
  /// For a variable its first slot, and for a label the slots that outlive it.
  DenseMap<Value, unsigned> bases;
  unsigned nesting = 0;
  bool isTooDeep = false;
};

struct BuildSSAPass : kernel::impl::BuildSSAPassBase<BuildSSAPass> {
  void runOnOperation() override {
    FuncOp kernel = getOperation();
    bool hasExits = false;
    kernel.walk([&](Operation *op) { hasExits |= isa<ScopeOp, LoopOp>(op); });
    if (!hasExits && Slots(kernel).empty())
      return markAllAnalysesPreserved();
    groupExits(kernel);
    kernel.walk(demoteToVariables);
    Slots slots(kernel);
    if (failed(SSABuilder(kernel, slots).run()))
      signalPassFailure();
  }
};

} // namespace

static Ops getOps(Block &block) {
  bool isTerminated = !isa<ScopeOp, LoopOp>(block.getParentOp());
  return {block.begin(), isTerminated ? std::prev(block.end()) : block.end()};
}

static Ops getOps(Region &region) {
  return region.empty() ? Ops({}, {}) : getOps(region.front());
}

static bool alwaysExits(Region &region) {
  return llvm::any_of(getOps(region), [](Operation &op) {
    return isa<ExitOp>(op) ||
           (isa<scf::IfOp>(op) && llvm::all_of(op.getRegions(), alwaysExits));
  });
}

/// The branch of `loop`'s only way out, if that is all that one arm does.
static std::pair<scf::IfOp, ExitOp> findLoopTest(LoopOp loop) {
  SmallVector<ExitOp> exits;
  loop.walk([&](ExitOp exit) {
    if (!loop->isAncestor(exit.getLabel().getParentBlock()->getParentOp()))
      exits.push_back(exit);
  });
  if (exits.size() != 1 || exits[0]->getPrevNode())
    return {};
  auto test = dyn_cast<scf::IfOp>(exits[0]->getParentOp());
  if (!test || test->getParentOp() != loop)
    return {};
  return {test, exits[0]};
}

Value SSABuilder::getConstant(TypedAttr value) {
  Value &constant = constants[value];
  if (!constant) {
    auto top = OpBuilder::atBlockBegin(&kernel.front());
    constant = arith::ConstantOp::create(top, kernel.getLoc(), value);
  }
  return constant;
}

Value SSABuilder::getZero(Type type) {
  if (!isa<FragmentType>(type))
    return getConstant(builder.getZeroAttr(type));
  Value &zero = constants[TypeAttr::get(type)];
  if (!zero) {
    auto top = OpBuilder::atBlockBegin(&kernel.front());
    zero = createZero(top, kernel.getLoc(), type);
  }
  return zero;
}

SmallVector<unsigned> SSABuilder::getCarriedSlots(Operation *loop) {
  SmallVector<unsigned> carried;
  loop->walk([&](StoreOp store) {
    std::optional<unsigned> slot = slots.getSlot(store);
    if (slot && !loop->isAncestor(store.getRoot().getDefiningOp()))
      carried.push_back(bases[store.getRoot()] + *slot);
  });
  llvm::sort(carried);
  carried.erase(llvm::unique(carried), carried.end());
  return carried;
}

static SmallVector<Value> pick(const State &state, ArrayRef<unsigned> slots) {
  return llvm::map_to_vector(slots, [&](unsigned slot) { return state[slot]; });
}

static void put(State &state, ArrayRef<unsigned> slots, ValueRange values) {
  for (auto [slot, value] : llvm::zip_equal(slots, values))
    state[slot] = value;
}

Value SSABuilder::anyTaken(const Outcome &outcome) {
  Value any;
  for (const Exit &exit : llvm::make_second_range(outcome.exits))
    any = any ? arith::OrIOp::create(builder, exit.location, any, exit.taken)
              : exit.taken;
  return any ? any : getBool(false);
}

Outcome SSABuilder::merge(ArrayRef<Outcome> arms, size_t slotCount, Join join) {
  auto mergeStates = [&](const State *first, const State *second, size_t size) {
    State state(size);
    for (size_t slot : llvm::seq(size))
      state[slot] = join(first ? (*first)[slot] : Value(),
                         second ? (*second)[slot] : Value());
    return state;
  };
  Outcome merged;
  if (arms[0].through || arms[1].through)
    merged.through =
        mergeStates(arms[0].through ? &*arms[0].through : nullptr,
                    arms[1].through ? &*arms[1].through : nullptr, slotCount);
  for (const Outcome &arm : arms)
    for (auto &[label, exit] : arm.exits) {
      if (merged.exits.contains(label))
        continue;
      const State *states[2] = {};
      Value taken[2] = {getBool(false), getBool(false)};
      for (unsigned side : {0, 1})
        if (auto *found = arms[side].exits.find(label);
            found != arms[side].exits.end()) {
          states[side] = &found->second.state;
          taken[side] = found->second.taken;
        }
      merged.exits.insert(
          {label,
           {join(taken[0], taken[1]),
            mergeStates(states[0], states[1], bases[label]), exit.location}});
    }
  return merged;
}

Outcome SSABuilder::branch(Location location, Value condition, size_t slotCount,
                           function_ref<Outcome(unsigned)> lowerArm) {
  Block *blocks[2] = {new Block, new Block};
  Outcome arms[2];
  for (unsigned side : {0, 1}) {
    OpBuilder::InsertionGuard guard(builder);
    builder.setInsertionPointToEnd(blocks[side]);
    arms[side] = lowerArm(side);
  }

  // The first merge finds which results are needed, and the second uses them.
  llvm::MapVector<std::pair<Value, Value>, Value> results;
  auto join = [&](Value first, Value second) {
    if (first == second || (!second && first.getParentBlock() != blocks[0]))
      return first;
    if (!first && second.getParentBlock() != blocks[1])
      return second;
    return results[{first, second}];
  };
  merge(arms, slotCount, join);

  SmallVector<Value> yields[2];
  for (auto [first, second] : llvm::make_first_range(results)) {

    yields[0].push_back(first ? first : getZero(second.getType()));
    yields[1].push_back(second ? second : getZero(first.getType()));
  }
  auto op = scf::IfOp::create(builder, location, TypeRange(yields[0]),
                              condition, false, false);
  for (unsigned side : {0, 1}) {
    op->getRegion(side).push_back(blocks[side]);
    auto end = OpBuilder::atBlockEnd(blocks[side]);
    scf::YieldOp::create(end, location, yields[side]);
  }
  for (auto [entry, result] : llvm::zip_equal(results, op.getResults()))
    entry.second = result;
  Outcome merged = merge(arms, slotCount, join);
  if (results.empty() && op.elseBlock()->without_terminator().empty())
    op.elseBlock()->erase();
  return merged;
}

/// If just one arm can fall through, `rest` joins that arm and needs no flag.
Outcome SSABuilder::lowerIf(scf::IfOp op, const State &state, Ops &rest) {
  Ops absorbed(rest.end(), rest.end());
  if (alwaysExits(op.getThenRegion()) != alwaysExits(op.getElseRegion()))
    std::swap(absorbed, rest);
  return branch(op.getLoc(), mapping.lookupOrDefault(op.getCondition()),
                state.size(), [&](unsigned side) {
                  Outcome arm = lower(getOps(op->getRegion(side)), state);
                  if (alwaysExits(op->getRegion(side)))
                    return arm;
                  return lowerAfter(std::move(arm), absorbed);
                });
}

Outcome SSABuilder::lowerScope(ScopeOp op, const State &state) {
  Value label = op.getLabel();
  bases[label] = state.size();
  // Falling off the end is then just another exit, and merges with the others.
  if (!label.use_empty()) {
    auto end = OpBuilder::atBlockEnd(op.getBody());
    ExitOp::create(end, op.getLoc(), label);
  }
  Outcome outcome = lower(getOps(op.getRegion()), state);
  if (auto *own = outcome.exits.find(label); own != outcome.exits.end()) {
    outcome.through = std::move(own->second.state);
    outcome.exits.erase(own);
  }
  if (outcome.through)
    outcome.through->truncate(state.size());
  return outcome;
}

void SSABuilder::lowerFor(scf::ForOp op, State &state) {
  SmallVector<unsigned> carried = getCarriedSlots(op);
  auto loop = scf::ForOp::create(
      builder, op.getLoc(), mapping.lookupOrDefault(op.getLowerBound()),
      mapping.lookupOrDefault(op.getUpperBound()),
      mapping.lookupOrDefault(op.getStep()), pick(state, carried),
      [](OpBuilder &, Location, Value, ValueRange) {}, op.getUnsignedCmp());
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPointToEnd(loop.getBody());
  mapping.map(op.getInductionVar(), loop.getInductionVar());
  put(state, carried, loop.getRegionIterArgs());
  Outcome trip = lower(getOps(op.getRegion()), state);
  scf::YieldOp::create(builder, op.getLoc(),
                       pick(trip.through.value_or(state), carried));
  put(state, carried, loop.getResults());
}

/// Makes the `scf.while`, which passes on each value of `before` that `after`
/// or one of the exits of `outcome` uses.
void SSABuilder::finishLoop(Location location, ValueRange inits, Value again,
                            Block *before, Block *after, Outcome &outcome) {
  llvm::SetVector<Value> passed;
  auto pass = [&](Value value) {
    if (value.getParentBlock() == before)
      passed.insert(value);
  };
  after->walk([&](Operation *op) { llvm::for_each(op->getOperands(), pass); });
  for (Exit &exit : llvm::make_second_range(outcome.exits)) {
    pass(exit.taken);
    llvm::for_each(exit.state, pass);
  }

  auto loop = scf::WhileOp::create(builder, location,
                                   TypeRange(passed.getArrayRef()), inits);
  loop.getBefore().push_back(before);
  loop.getAfter().push_back(after);
  auto end = OpBuilder::atBlockEnd(before);
  scf::ConditionOp::create(end, again.getLoc(), again, passed.getArrayRef());
  IRMapping results;
  for (auto [value, result] : llvm::zip_equal(passed, loop.getResults())) {
    replaceAllUsesInRegionWith(
        value, after->addArgument(value.getType(), location), loop.getAfter());
    results.map(value, result);
  }
  for (Exit &exit : llvm::make_second_range(outcome.exits)) {
    exit.taken = results.lookupOrDefault(exit.taken);
    for (Value &value : exit.state)
      value = results.lookupOrDefault(value);
  }
}

Outcome SSABuilder::lowerLoop(LoopOp op, const State &state) {
  Location location = op.getLoc();
  SmallVector<unsigned> carried = getCarriedSlots(op);
  auto *before = new Block, *after = new Block;
  State head = state;
  for (unsigned slot : carried)
    head[slot] = before->addArgument(state[slot].getType(), location);

  OpBuilder::InsertPoint outside = builder.saveInsertionPoint();
  builder.setInsertionPointToEnd(before);
  auto negate = [&](Value value) -> Value {
    return arith::XOrIOp::create(builder, location, value, getBool(true));
  };
  Outcome outcome;
  Value again;
  std::optional<State> next;
  Ops body = getOps(op.getRegion());
  if (auto [test, exit] = findLoopTest(op); test) {
    unsigned stay = 1 - exit->getParentRegion()->getRegionNumber();
    State tested =
        lower({body.begin(), test->getIterator()}, head).through.value_or(head);
    again = mapping.lookupOrDefault(test.getCondition());
    again = stay == 0 ? again : negate(again);
    outcome = lower({exit->getIterator(), ++exit->getIterator()}, tested);
    builder.setInsertionPointToEnd(after);
    next = lowerAfter(lower(getOps(test->getRegion(stay)), tested),
                      {++test->getIterator(), body.end()})
               .through;
  } else {
    outcome = lower(body, head);
    next = std::exchange(outcome.through, std::nullopt);
    again = negate(next ? anyTaken(outcome) : getBool(true));
    again.setLoc(markAsExitTest(location));
    builder.setInsertionPointToEnd(after);
  }
  scf::YieldOp::create(builder, location, pick(next.value_or(head), carried));

  if (outcome.exits.size() == 1)
    outcome.exits.front().second.taken = getBool(true);
  // What follows an endless loop never runs, but is kept to be checked.
  if (outcome.exits.empty())
    outcome.through = state;
  builder.restoreInsertionPoint(outside);
  finishLoop(location, pick(state, carried), again, before, after, outcome);
  return outcome;
}

void SSABuilder::lowerPlain(Operation *op, State &state) {
  if (isa<VariableOp>(op) && slots.isPromoted(op->getResult(0))) {
    bases[op->getResult(0)] = state.size();
    for (Type type : slots.getTypes(op->getResult(0)))
      state.push_back(getZero(type));
    return;
  }
  auto access = dyn_cast<AccessOpInterface>(op);
  if (!access || !slots.isPromoted(access.getRoot())) {
    builder.clone(*op, mapping);
    return;
  }
  std::optional<unsigned> slot = slots.getSlot(op);
  Value *value = slot ? &state[bases[access.getRoot()] + *slot] : nullptr;
  if (auto load = dyn_cast<LoadOp>(op))
    mapping.map(load.getResult(), value ? *value : getZero(load.getType()));
  else if (value)
    *value = mapping.lookupOrDefault(cast<StoreOp>(op).getValue());
}

Outcome SSABuilder::lowerAfter(Outcome earlier, Ops rest) {
  if (!earlier.through || rest.empty())
    return earlier;
  State state = *std::exchange(earlier.through, std::nullopt);
  if (earlier.exits.empty())
    return lower(rest, std::move(state));
  Value hasLeft = anyTaken(earlier);
  Exit &first = earlier.exits.front().second;
  if (earlier.exits.size() == 1)
    first.taken = getBool(true);
  return branch(
      markAsExitTest(first.location), hasLeft, state.size(),
      [&](unsigned side) { return side == 0 ? earlier : lower(rest, state); });
}

Outcome SSABuilder::lower(Ops ops, State state) {
  llvm::SaveAndRestore deeper(nesting, nesting + 1);
  if (nesting > maxNesting && !ops.empty() && !std::exchange(isTooDeep, true))
    ops.begin()->emitError("this stands under more than ")
        << maxNesting << " branches, loops and early exits; use fewer";
  while (!ops.empty() && !isTooDeep) {
    Operation *op = &*ops.begin();
    ops = {std::next(ops.begin()), ops.end()};
    Outcome outcome;
    if (auto exit = dyn_cast<ExitOp>(op)) {
      state.truncate(bases[exit.getLabel()]);
      outcome.exits.insert(
          {exit.getLabel(), {getBool(true), state, exit.getLoc()}});
    } else if (auto branch = dyn_cast<scf::IfOp>(op)) {
      outcome = lowerIf(branch, state, ops);
    } else if (auto scope = dyn_cast<ScopeOp>(op)) {
      outcome = lowerScope(scope, state);
    } else if (auto loop = dyn_cast<LoopOp>(op)) {
      outcome = lowerLoop(loop, state);
    } else if (auto loop = dyn_cast<scf::ForOp>(op)) {
      lowerFor(loop, state);
      continue;
    } else {
      lowerPlain(op, state);
      continue;
    }
    if (!outcome.through || !outcome.exits.empty())
      return lowerAfter(std::move(outcome), ops);
    state = std::move(*outcome.through);
  }
  return {std::move(state), {}};
}

LogicalResult SSABuilder::run() {
  Block &body = kernel.front();
  Block *original = body.splitBlock(body.begin());
  builder.setInsertionPointToEnd(&body);
  lower(getOps(*original), {});
  builder.clone(original->back());
  original->dropAllDefinedValueUses();
  original->erase();
  return failure(isTooDeep);
}
