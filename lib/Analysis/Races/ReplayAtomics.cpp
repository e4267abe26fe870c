//===- ReplayAtomics.cpp - The atomics of a replay ------------------------===//
//
// What an atomic gives depends on the schedule. The interpreter runs workgroups
// in order, and each invocation up to the next barrier before it starts the
// next. A replay gets the same results as long as, between two barriers, the
// lanes come to each scalar in rising order:
//
//     ticket = next++                  lanes 0, 1, 2: the same
//     a = next++;  b = next++          0, 1, 2, 0, 1, 2, for 0, 0, 1, 1, 2, 2
//
// It takes that for granted. If a lane then *overtakes* another, the run is
// void, and must be made again with those results unknown.
//
//===----------------------------------------------------------------------===//

#include "Replay.h"
#include "kernel/Dialect/Kernel/Utils/Combiners.h"

using namespace mlir;
using namespace mlir::kernel;

/// Whether the atomics on `root` leave the same in any order.
static bool commute(Value root) {
  SmallVector<std::optional<AtomicKind>> kinds;
  for (Operation *user : root.getUsers())
    if (auto atomic = dyn_cast<AtomicOp>(user); atomic && atomic.writes())
      kinds.push_back(getCombiner(atomic));
  return kinds.empty() || (kinds.front() && llvm::all_equal(kinds));
}

Operator kernel::getOperator(AtomicKind kind) {
  // In the order of the kinds.
  using enum Operator;
  constexpr Operator operators[] = {Add,  Sub, MinS, MinU, MaxS,
                                    MaxU, And, Or,   Xor};
  return operators[llvm::to_underlying(kind)];
}

/// What `atomic` leaves in its place, unless it adds floats.
static uint64_t apply(AtomicOp atomic, uint64_t former, uint64_t first,
                      uint64_t second) {
  AtomicKind kind = atomic.getKind();
  if (kind == AtomicKind::CompareExchange)
    return former == first ? second : former;
  if (kind > AtomicKind::Xor)
    return first;
  unsigned width = atomic.getType().getIntOrFloatBitWidth();
  return wrap(evaluate(getOperator(kind), width, former, first), width);
}

void Replay::shuffleAtomics(Value root) {
  Memory &memory = memories[root];
  if (!std::exchange(memory.isShuffled, true) && !commute(root))
    memory.marks |= Unknown;
}

/// An atomic may come before one that was run already.
void Replay::overtake(Value root) {
  shuffleAtomics(root);
  if (memories[root].lastResult > lastBarrier)
    outcome.misordered = root;
}

/// Whether an atomic that writes `root` can be reached without passing `loop`.
static bool hasSignal(Value root, scf::WhileOp loop) {
  return llvm::any_of(root.getUsers(), [&](Operation *user) {
    Operation *peer = loop->getBlock()->findAncestorOpInBlock(*user);
    auto atomic = dyn_cast<AtomicOp>(user);
    return atomic && atomic.writes() && (!peer || peer->isBeforeInBlock(loop));
  });
}

/// Whether `value` is computed from a uniform, as in `count >= expected`.
static bool readsUniform(Value value) {
  llvm::SetVector<Value> sources;
  sources.insert(value);
  for (size_t next = 0; next < sources.size(); ++next) {
    Operation *op = sources[next].getDefiningOp();
    if (auto access = dyn_cast_if_present<AccessOpInterface>(op)) {
      if (access.getSpace() == Space::Uniform)
        return true;
    } else if (op) {
      sources.insert_range(op->getOperands());
    }
  }
  return false;
}

/// A loop that is skipped is taken to end. One that waits for an atomic might
/// not, if it needs a counter that starts above zero, or the right uniform.
bool Replay::mayWaitForever(scf::WhileOp loop) {
  WalkResult result = loop.walk([&](AtomicOp atomic) {
    Value root = atomic.getRoot();
    bool mayWait = !atomic.use_empty() &&
                   (readsUniform(loop.getConditionOp().getCondition()) ||
                    (!memories[root].isSignalled && !hasSignal(root, loop)));
    return mayWait ? WalkResult::interrupt() : WalkResult::advance();
  });
  return result.wasInterrupted();
}

void Replay::runAtomic(AtomicOp atomic, const Places &places) {
  TypedValue<RefType> root = atomic.getRoot();
  Memory &memory = memories[root];
  if (request->onlyCertain || request->misordered.contains(root) ||
      !takesTurns ||
      (!followsAllEarlier && root.getType().getSpace() != Space::Shared))
    shuffleAtomics(root);
  ValueRange operands = atomic.getValues();
  for (Value operand : operands)
    memory.marks |= values[operand].marks;
  if (atomic.getKind() > AtomicKind::Xor && atomic.writes())
    memory.marks |= Chosen;
  if (atomic.getKind() == AtomicKind::AddF)
    memory.marks |= Unknown;

  Column &result = values[atomic];
  bool isIdle = false;
  for (auto [lane, offset] : places.offsets) {
    Cell &cell = memory.cells[offset];
    if (const Touch &last = cell.atomics[0];
        last.time > lastBarrier && last.lane > lane)
      overtake(root);
    touch(atomic, cell, lane, places.marks);
    uint64_t former =
        cell.bits ? *cell.bits
                  : getInitial(root, atomic.getType(), offset, memory.marks);
    cell.bits = !atomic.writes()
                    ? former
                    : apply(atomic, former, values[operands.front()].bits[lane],
                            values[operands.back()].bits[lane]);
    isIdle |= cell.bits == former;
    memory.isSignalled |= cell.bits != former;
    result.bits[lane] = atomic.getKind() == AtomicKind::Store ? 0 : former;
  }

  // One that changes nothing in a loop may be waiting for a lane further on.
  if (isIdle && atomic->getParentOfType<scf::WhileOp>()) {
    takesTurns = false;
    return;
  }
  if (memory.isShuffled || memory.marks & Unknown || atomic.use_empty())
    return;
  result.marks = memory.marks | Chosen;
  memory.lastResult = time;
  restsOnTurns = true;
}
