//===- Replay.cpp - Run workgroups, all invocations in step ---------------===//

#include "Replay.h"
#include "kernel/Dialect/Kernel/IR/Agreement.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::kernel;

/// What an op costs besides its lanes, in steps.
constexpr int64_t stepsOfOp = 24;

bool Replay::canRun(FuncOp kernel) {
  return kernel.getStage() == Stage::Compute && !hasUnknownOp(kernel);
}

Replay::Replay(FuncOp kernel)
    : kernel(kernel), size(kernel.getInvocationCount()),
      extents(kernel.getWorkgroupSize()), order(kernel) {
  // References into the tables must stay good while they fill.
  size_t valueCount = 0, rootCount = kernel.getNumArguments();
  kernel.walk([&](Block *block) {
    valueCount += block->getNumArguments();
    for (Operation &op : *block) {
      valueCount += op.getNumResults();
      rootCount += isa<SharedOp, VariableOp>(op);
    }
  });
  values.reserve(valueCount);
  memories.reserve(rootCount);
}

//===----------------------------------------------------------------------===//
// Workgroups
//===----------------------------------------------------------------------===//

static uint64_t getNumber(const WorkgroupId &id, ArrayRef<uint32_t> counts) {
  return id[0] + uint64_t{counts[0]} * (id[1] + uint64_t{counts[1]} * id[2]);
}

SmallVector<WorkgroupId> kernel::chooseWorkgroups(const WorkgroupId &counts,
                                                  ArrayRef<WorkgroupId> named) {
  constexpr uint32_t smallGrid = 4;
  WorkgroupId last = {counts[0] - 1, counts[1] - 1, counts[2] - 1};
  SmallVector<WorkgroupId> ids(named);
  if (named.empty())
    ids = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}, last};
  if (!llvm::is_contained(counts, 0) && getNumber(last, counts) < smallGrid)
    for (uint32_t number : llvm::seq(smallGrid))
      ids.push_back({number % counts[0], number / counts[0] % counts[1],
                     number / counts[0] / counts[1]});
  llvm::erase_if(ids, [&](const WorkgroupId &id) {
    return !std::ranges::equal(id, counts, std::less());
  });
  llvm::sort(ids, [&](const WorkgroupId &lhs, const WorkgroupId &rhs) {
    return getNumber(lhs, counts) < getNumber(rhs, counts);
  });
  ids.erase(llvm::unique(ids), ids.end());
  return ids;
}

Replay::Outcome Replay::run(const Request &newRequest) {
  request = &newRequest;
  outcome = {};
  missed.clear();
  time = lastChosenBarrier = 0;
  followsAllEarlier = true;
  for (Value parameter : kernel.getArguments())
    memories[parameter] = Memory();
  for (auto [number, id] : llvm::enumerate(request->workgroups)) {
    workgroup = number;
    followsAllEarlier &=
        getNumber(id, request->inputs.workgroupCount) == number;
    runWorkgroup(id,
                 std::min(request->stepsEach, request->steps - outcome.steps));
    if (isOver() || outcome.steps >= request->steps)
      break;
  }
  llvm::erase_if(outcome.obstacles, [&](const Obstacle &obstacle) {
    return outcome.entered.contains(obstacle.block);
  });
  return std::move(outcome);
}

void Replay::runWorkgroup(const WorkgroupId &id, int64_t steps) {
  workgroupMarks = isInEveryLaunch(id, request->inputs.launch) ? 0 : Chosen;
  stepsLeft = steps;
  isStuck = false;
  trips = 0;
  lastBarrier = time;
  takesTurns = true;
  restsOnTurns = false;
  order.startWorkgroup(workgroup, request->inputs.subgroupSize);
  Mask all{.marks = workgroupMarks};
  llvm::append_range(all.lanes, llvm::seq<uint32_t>(size));
  run(kernel.front(), all);

  outcome.steps += steps - stepsLeft + size;
  bool isCutShort = isStuck || stepsLeft < 0;
  followsAllEarlier &= !isCutShort;
  // An atomic in what was not run might have come first.
  if (outcome.misordered || (isCutShort && restsOnTurns))
    outcome.witness.reset();
  restsOnTurns = false;
}

/// A race that rests on the order of atomics must wait until that is settled.
bool Replay::isOver() const {
  if (!outcome.witness)
    return bool(outcome.misordered);
  return request->onlyCertain ? outcome.witness->isCertain
                              : !restsOnTurns || outcome.misordered;
}

/// Says whether to go on. Once it says no, no value may be read.
bool Replay::spend(int64_t steps) {
  return !isStuck && !isOver() && (stepsLeft -= steps) >= 0;
}

//===----------------------------------------------------------------------===//
// Branches and loops
//===----------------------------------------------------------------------===//

Replay::Column &Replay::define(Value value, Marks marks) {
  Column &column = values[value];
  column.bits.resize(size);
  column.marks = marks;
  return column;
}

/// The targets are defined already. All are read before any is written, since
/// they may be the same values.
void Replay::assign(ValueRange targets, ValueRange sources, const Mask &mask) {
  if (!spend(targets.size() * (mask.lanes.size() + stepsOfOp)))
    return;
  SmallVector<uint64_t, 256> copies;
  SmallVector<Marks> marks;
  for (Value source : sources) {
    const Column &column = values[source];
    marks.push_back(column.marks | mask.marks);
    for (uint32_t lane : mask.lanes)
      copies.push_back(column.bits[lane]);
  }
  const uint64_t *next = copies.begin();
  for (auto [target, ownMarks] : llvm::zip_equal(targets, marks)) {
    Column &column = values[target];
    column.marks |= ownMarks;
    for (uint32_t lane : mask.lanes)
      column.bits[lane] = *next++;
  }
}

Replay::Mask Replay::narrow(const Mask &mask, const Column &test, bool wanted) {
  Mask narrower{.marks = Marks(mask.marks | (test.marks & Deciding))};
  narrower.lanes.reserve(mask.lanes.size());
  for (uint32_t lane : mask.lanes)
    if (test.bits[lane] == wanted)
      narrower.lanes.push_back(lane);
  return narrower;
}

/// With other inputs `op` might store elsewhere, or pass other barriers.
void Replay::noteChoice(Operation *op, Marks marks) {
  if (!(marks & Deciding))
    return;
  op->walk([&](Operation *inner) {
    stepsLeft -= 4;
    if (auto access = dyn_cast<AccessOpInterface>(inner);
        access && access.writes())
      memories[access.getRoot()].marks |= marks & Deciding;
    else if (isa<BarrierOp, FenceOp>(inner))
      lastChosenBarrier = ++time;
  });
}

/// For a branch or a loop whose test is not known. What it holds may happen in
/// any order, and the longest that counts is an atomic, a fence and a barrier.
void Replay::skip(Operation *op, const Mask &mask) {
  noteChoice(op, Unknown);
  for (Value result : op->getResults())
    define(result, Unknown);
  takesTurns = false;
  op->walk([&](scf::WhileOp loop) { isStuck |= mayWaitForever(loop); });
  op->walk([&](AtomicOp atomic) {
    order.passAtomic();
    overtake(atomic.getRoot());
  });
  op->walk([&](FenceOp fence) {
    stepsLeft -= mask.lanes.size();
    order.passFence(fence, mask.lanes, ++time);
  });
  // The second time, a barrier follows the others.
  for (unsigned pass = 0; pass < 2; ++pass)
    op->walk([&](BarrierOp barrier) {
      stepsLeft -= mask.lanes.size();
      order.passBarrier(barrier, mask.lanes, ++time, /*isSure=*/false);
    });
}

void Replay::runIf(scf::IfOp op, const Mask &mask) {
  const Column &test = values[op.getCondition()];
  if (test.marks & Unknown)
    return skip(op, mask);
  noteChoice(op, test.marks);
  for (unsigned side : {0, 1}) {
    if (op->getRegion(side).empty())
      continue;
    Block &arm = op->getRegion(side).front();
    Mask taken = narrow(mask, test, side == 0);
    if (taken.lanes.empty()) {
      noteMissed(arm, op.getCondition(), mask.lanes.front());
      continue;
    }
    run(arm, taken);
    assign(op.getResults(), arm.back().getOperands(), taken);
  }
  noteChoice(op, test.marks);
}

/// The interpreter lets the next invocation run, once one has looped for long.
void Replay::countTrip() {
  constexpr uint64_t maxTripsInTurn = 64;
  takesTurns &= ++trips <= maxTripsInTurn;
}

void Replay::runFor(scf::ForOp op, Mask mask) {
  const Column &start = values[op.getLowerBound()],
               &end = values[op.getUpperBound()], &step = values[op.getStep()];
  Column &index = define(op.getInductionVar(), start.marks | step.marks);
  Marks marks = (index.marks | end.marks) & Deciding;
  if (marks & Unknown)
    return skip(op, mask);
  for (uint32_t lane : mask.lanes)
    index.bits[lane] = start.bits[lane];
  unsigned width = op.getStep().getType().getIntOrFloatBitWidth();
  Operator isLess = op.getUnsignedCmp() ? Operator::LessU : Operator::LessS;
  noteChoice(op, marks);
  mask.marks |= marks;
  assign(op.getResults(), op.getInitArgs(), mask);
  while (spend(2 * mask.lanes.size() + stepsOfOp)) {
    uint32_t first = mask.lanes.front();
    llvm::erase_if(mask.lanes, [&](uint32_t lane) {
      return !evaluate(isLess, width, index.bits[lane], end.bits[lane]);
    });
    if (mask.lanes.empty()) {
      noteObstacle(*op.getBody(), op, first);
      break;
    }
    countTrip();
    assign(op.getRegionIterArgs(), op.getResults(), mask);
    run(*op.getBody(), mask);
    assign(op.getResults(), op.getYieldedValues(), mask);
    for (uint32_t lane : mask.lanes)
      index.bits[lane] = wrap(index.bits[lane] + step.bits[lane], width);
  }
  noteChoice(op, marks);
}

void Replay::runWhile(scf::WhileOp op, Mask mask) {
  scf::ConditionOp condition = op.getConditionOp();
  assign(op.getBeforeArguments(), op.getInits(), mask);
  while (true) {
    run(*op.getBeforeBody(), mask);
    if (!spend(mask.lanes.size() + stepsOfOp))
      return;
    const Column &test = values[condition.getCondition()];
    if (test.marks & Unknown)
      return skip(op, mask);
    noteChoice(op, test.marks);
    mask.marks |= test.marks & Deciding;
    assign(op.getResults(), condition.getArgs(), mask);
    uint32_t first = mask.lanes.front();
    mask = narrow(mask, test, true);
    if (mask.lanes.empty())
      return noteMissed(*op.getAfterBody(), condition.getCondition(), first);
    countTrip();
    assign(op.getAfterArguments(), condition.getArgs(), mask);
    run(*op.getAfterBody(), mask);
    assign(op.getBeforeArguments(), op.getYieldedValues(), mask);
  }
}

/// Whether `lanes` has all or none of each run of `length` among `size`.
static bool hasWholeRuns(ArrayRef<uint32_t> lanes, unsigned length,
                         unsigned size) {
  while (!lanes.empty()) {
    size_t count = std::min(length, size - lanes.front());
    if (lanes.front() % length != 0 || lanes.size() < count ||
        lanes[count - 1] != lanes.front() + count - 1)
      return false;
    lanes = lanes.drop_front(count);
  }
  return true;
}

void Replay::runBarrier(BarrierOp barrier, const Mask &mask) {
  // A foreign kernel's barrier may be divergent, and then nothing follows.
  isStuck |= !hasWholeRuns(mask.lanes,
                           barrier.getScope() == Scope::Workgroup
                               ? size
                               : request->inputs.subgroupSize,
                           size);
  order.passBarrier(barrier, mask.lanes, time, /*isSure=*/true);
  if (barrier.getScope() == Scope::Workgroup) {
    lastBarrier = time;
    takesTurns = true;
    restsOnTurns = false;
  } else {
    takesTurns &= mask.lanes.size() == size;
  }
}

void Replay::run(Block &block, const Mask &mask) {
  outcome.entered.insert(&block);
  for (Operation &op : block.without_terminator()) {
    if (!spend(mask.lanes.size() + stepsOfOp))
      return;
    ++time;
    for (Value result : op.getResults())
      define(result, op.getNumRegions() == 0 ? Unknown : 0);
    for (Region &region : op.getRegions())
      if (!region.empty())
        for (Value argument : region.getArguments())
          define(argument, 0);
    TypeSwitch<Operation *>(&op)
        .Case([&](scf::IfOp branch) { runIf(branch, mask); })
        .Case([&](scf::ForOp loop) { runFor(loop, mask); })
        .Case([&](scf::WhileOp loop) { runWhile(loop, mask); })
        .Case([&](AccessOpInterface access) { runAccess(access, mask); })
        .Case([&](BarrierOp barrier) { runBarrier(barrier, mask); })
        .Case([&](FenceOp fence) { order.passFence(fence, mask.lanes, time); })
        .Case<CombineOp, ShuffleOp, BallotOp, ElectOp>(
            [&](Operation *collective) { runSubgroupOp(collective, mask); })
        .Case<SharedOp, VariableOp>(
            [&](Value root) { memories[root] = Memory(); })
        .Case([&](IdOp id) { runId(id, mask); })
        .Default([&](Operation *other) { runArithmetic(other, mask); });
  }
}
