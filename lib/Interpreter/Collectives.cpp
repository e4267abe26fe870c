//===- Collectives.cpp - Barriers and subgroup operations -----------------===//

#include "Workgroup.h"

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::interpreter;

std::strong_ordering Workgroup::compareProgress(const Invocation &left,
                                                const Invocation &right) const {
  for (auto [counter, other] : llvm::zip(getMeeting(left).tripCounters,
                                         getMeeting(right).tripCounters)) {
    if (counter != other)
      break;
    if (left.registers[counter] != right.registers[counter])
      return left.registers[counter] <=> right.registers[counter];
  }
  return left.address <=> right.address;
}

bool Workgroup::allMeet(const Invocation &first, ArrayRef<Invocation> members) {
  for (const Invocation &member : members) {
    bool isWaiting = member.state == State::Waiting;
    if (isWaiting && std::is_eq(compareProgress(first, member)))
      continue;
    launch.reporter.reportDivergence(
        getMeeting(first).op, ordering.getInvocation(first.local),
        ordering.getInvocation(member.local),
        isWaiting ? getMeeting(member).op : nullptr);
    return false;
  }
  return true;
}

void Workgroup::resume(Invocation &invocation) {
  if (invocation.isTraced)
    launch.reporter.trace(program.origins[invocation.address],
                          program.code[invocation.address],
                          invocation.registers);
  ++invocation.address;
  invocation.state = State::Ready;
}

void Workgroup::combine(CombineOp op, const Lanes &lanes) {
  const Instruction &instruction = program.code[lanes.front()->address];
  Function combiner = getMeeting(*lanes.front()).combiner;
  LaneRange range = op.getRange();
  Bits total = getIdentity(op);
  for (Invocation *lane : lanes) {
    Bits value = lane->registers[instruction.a];
    Bits before = std::exchange(
        total, lane == lanes.front() ? value : combiner(total, value, 0));
    lane->registers[instruction.result] =
        range == LaneRange::Exclusive ? before : total;
  }
  if (range == LaneRange::All)
    for (Invocation *lane : lanes)
      lane->registers[instruction.result] = total;
}

void Workgroup::shuffle(ShuffleOp op, const Lanes &lanes) {
  const Instruction &instruction = program.code[lanes.front()->address];
  ShuffleKind kind = op.getKind();
  std::array<const Invocation *, InterpreterOptions::maxSubgroupSize> active =
      {};
  for (const Invocation *lane : lanes)
    active[lane->local % grid.subgroupSize] = lane;
  for (Invocation *lane : lanes) {
    uint64_t own = lane->local % grid.subgroupSize,
             selector = lane->registers[instruction.b];
    uint64_t source = kind == ShuffleKind::Index  ? selector
                      : kind == ShuffleKind::Down ? own + selector
                      : kind == ShuffleKind::Up   ? own - selector
                                                  : own ^ selector;
    // An absent lane's value is unspecified; GPUs tend to give one's own.
    const Invocation *giver =
        source < active.size() && active[source] ? active[source] : lane;
    lane->registers[instruction.result] = giver->registers[instruction.a];
  }
}

void Workgroup::ballot(const Lanes &lanes) {
  const Instruction &instruction = program.code[lanes.front()->address];
  std::array<Bits, 4> words = {};
  for (const Invocation *lane : lanes) {
    uint32_t bit = lane->local % grid.subgroupSize;
    words[bit / 32] |= lane->registers[instruction.a] << (bit % 32);
  }
  for (Invocation *lane : lanes)
    llvm::copy(words, lane->registers + instruction.result);
}

void Workgroup::elect(const Lanes &lanes) {
  const Instruction &instruction = program.code[lanes.front()->address];
  for (Invocation *lane : lanes)
    lane->registers[instruction.result] = lane == lanes.front();
}

LogicalResult Workgroup::meetInSubgroup(uint32_t subgroup) {
  MutableArrayRef<Invocation> members =
      MutableArrayRef(invocations)
          .drop_front(subgroup * grid.subgroupSize)
          .take_front(grid.subgroupSize);
  Lanes lanes;
  for (Invocation &member : members) {
    if (member.state == State::Ready)
      return success();
    if (member.state == State::Finished || getMeeting(member).isWorkgroupWide)
      continue;
    auto progress = lanes.empty() ? std::strong_ordering::less
                                  : compareProgress(member, *lanes.front());
    if (std::is_lt(progress))
      lanes.clear();
    if (std::is_lteq(progress))
      lanes.push_back(&member);
  }
  if (lanes.empty())
    return success();

  Operation *op = getMeeting(*lanes.front()).op;
  if (auto barrier = dyn_cast<BarrierOp>(op)) {
    if (!allMeet(*lanes.front(), members))
      return failure();
    ++findings.subgroupBarriers;
    ordering.passSubgroupBarrier(subgroup, barrier.getSpaces());
  } else if (auto combineOp = dyn_cast<CombineOp>(op)) {
    for (ArrayRef<Invocation *> rest = lanes; !rest.empty();) {
      uint32_t size = combineOp.getCluster().value_or(grid.subgroupSize);
      Lanes cluster(rest.take_while([&](const Invocation *lane) {
        return lane->local / size == rest.front()->local / size;
      }));
      combine(combineOp, cluster);
      rest = rest.drop_front(cluster.size());
    }
  } else if (isFragmentOp(op)) {
    runFragmentOp(op, lanes);
  } else if (auto shuffleOp = dyn_cast<ShuffleOp>(op)) {
    shuffle(shuffleOp, lanes);
  } else if (isa<ElectOp>(op)) {
    elect(lanes);
  } else {
    ballot(lanes);
  }
  for (Invocation *lane : lanes)
    resume(*lane);
  return success();
}

LogicalResult Workgroup::meetInWorkgroup() {
  const Invocation *first = nullptr;
  for (const Invocation &invocation : invocations) {
    if (invocation.state == State::Ready)
      return success();
    if (!first && invocation.state == State::Waiting)
      first = &invocation;
  }
  if (!first)
    return success();
  if (!allMeet(*first, invocations))
    return failure();
  ++findings.workgroupBarriers;
  countBankConflicts();
  ordering.passWorkgroupBarrier(
      cast<BarrierOp>(getMeeting(*first).op).getSpaces());
  for (Invocation &invocation : invocations)
    resume(invocation);
  return success();
}
