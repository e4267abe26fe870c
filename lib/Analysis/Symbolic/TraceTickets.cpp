//===- TraceTickets.cpp - What is drawn from a counter --------------------===//
//
// The atomic additions to one element happen in some order, and each gives the
// sum of those before it. So no two give the same, whatever the counter starts
// at, provided that:
//
//  1. Nothing else writes the counter meanwhile. A shared one may be set before
//     a barrier that is passed once, ahead of every addition.
//  2. They are atomic for all who can reach the counter.
//  3. All that is ever added comes to less than 2^32. That needs a bound on
//     each step, on the trips around it, and on the workgroups.
//
// A step of zero, or an element out of range, is left for the solver to see.
//
// A read of shared memory is its workgroup's ticket if:
//
//  4. The only write there is of a ticket from a buffer, and the first
//     invocation is sure to make it, ahead of a barrier before the read.
//  5. The whole workgroup agrees on the read, so that nothing races with it.
//
//===----------------------------------------------------------------------===//

#include "TraceBuilder.h"

using namespace mlir;
using namespace mlir::kernel;

void TraceBuilder::noteDraw(const Step &read, TermRef value) {
  auto atomic = dyn_cast<AtomicOp>(read.op);
  bool isShared = read.getSpace() == Space::Shared;
  if (!atomic && isShared && value->variance == Variance::Workgroup &&
      options.scope == Scope::Workgroup)
    broadcasts.emplace_back(&read, value);
  if (!atomic || atomic.getKind() != AtomicKind::Add ||
      atomic.getScope() == Scope::Subgroup ||
      (!isShared && atomic.getScope() != Scope::Device))
    return;
  auto getMost = [&](TermRef term) {
    return here.ranges->get(term).getUnsignedMax().roundToDouble();
  };
  TermRef step = values[atomic.getValues()[0]];
  double total = getMost(step) * here.passes;
  // A test such as `id == 0` leaves the drawing to one invocation.
  Ranges guarded = Ranges().narrow(getConjuncts(read.reach));
  for (TermRef id : trace.localIds)
    total *= guarded.get(id).getUnsignedMax().roundToDouble() + 1;
  if (!isShared)
    for (TermRef count : trace.workgroupCounts)
      total *= getMost(count);
  draws.push_back({{value, step, &read}, total});
}

/// The step of `sequence` that is or holds `step`; or null.
static const Step *findAncestorIn(const Sequence *sequence, const Step *step) {
  while (step && step->parent != sequence)
    step = step->parent->owner;
  return step;
}

static bool isInLoop(const Step *step) {
  while ((step = step->parent->owner))
    if (step->kind == Step::Kind::Loop)
      return true;
  return false;
}

/// Whether `earlier` is over for good, by a barrier, when `later` starts.
static bool isSettledBefore(const Step &earlier, const Step &later) {
  const Step *end = findAncestorIn(earlier.parent, &later);
  if (!end || end->position < earlier.position || isInLoop(&earlier))
    return false;
  return llvm::any_of(
      ArrayRef(earlier.parent->steps)
          .slice(earlier.position, end->position - earlier.position),
      [](const Step *step) {
        auto barrier = dyn_cast<BarrierOp>(step->op);
        return barrier && step->kind == Step::Kind::Barrier &&
               step->ownReach->is(1) &&
               barrier.getScope() == Scope::Workgroup &&
               bitEnumContainsAny(barrier.getSpaces(), Spaces::Shared);
      });
}

static SmallVector<const Step *> findWrites(const Trace &trace, Value memory) {
  SmallVector<const Step *> writes;
  for (const Step &step : trace.steps)
    if (step.memory == memory && step.writes)
      writes.push_back(&step);
  return writes;
}

void TraceBuilder::findTickets() {
  // Each costs a fact in every question about it.
  constexpr size_t maxDraws = 16;
  llvm::MapVector<Value, SmallVector<const Draw *>> byCounter;
  for (const Draw &draw : draws)
    byCounter[draw.ticket.draw->memory].push_back(&draw);
  for (auto &[memory, own] : byCounter) {
    auto disturbs = [&, own = own](const Step *write) {
      if (write->root != own[0]->ticket.draw->root)
        return true;
      return llvm::none_of(
                 own, [&](auto *draw) { return draw->ticket.draw == write; }) &&
             (write->getSpace() != Space::Shared ||
              llvm::any_of(own, [&](const Draw *draw) {
                return !isSettledBefore(*write, *draw->ticket.draw);
              }));
    };
    double total = 0;
    for (const Draw *draw : own)
      total += draw->total;
    if (!(total <= UINT32_MAX) || own.size() > maxDraws ||
        llvm::any_of(findWrites(trace, memory), disturbs))
      continue;
    for (const Draw *draw : own)
      trace.tickets.emplace_back(draw->ticket).total = total;
  }
  if (!trace.tickets.empty())
    findBroadcastTickets();
}

void TraceBuilder::findBroadcastTickets() {
  Ranges ofFirst =
      Ranges().narrow(llvm::map_to_vector(trace.localIds, [&](TermRef id) {
        return terms.apply(Operator::Equal, id, 0UL);
      }));
  auto isFixed = [](TermRef term) {
    return term->variance == Variance::Launch;
  };
  size_t drawn = trace.tickets.size();
  for (auto [read, value] : broadcasts) {
    SmallVector<const Step *> writes = findWrites(trace, read->memory);
    const Step *write = writes.size() == 1 ? writes[0] : nullptr;
    if (!write || write->indices != read->indices || !write->inRange->is(1) ||
        !llvm::all_of(write->indices, isFixed) ||
        !ofFirst.isTrue(write->ownReach) || write->repeats ||
        !isSettledBefore(*write, *read))
      continue;
    for (size_t position : llvm::seq(drawn))
      if (Ticket ticket = trace.tickets[position];
          ticket.value == write->stored && isFixed(ticket.step) &&
          ticket.draw->getSpace() == Space::Storage &&
          llvm::all_of(ticket.draw->indices, isFixed))
        trace.tickets.push_back({value, ticket.step, ticket.draw, ticket.total,
                                 /*isOfWorkgroup=*/true});
  }
}
