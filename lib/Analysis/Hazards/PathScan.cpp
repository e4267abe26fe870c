//===- PathScan.cpp - Follow the ways on from each access -----------------===//
//
// Every way from one access to another is followed, or is implied by one that
// is:
//
//  1. Both arms of a branch, but for one that the whole workgroup cannot take,
//     given the tests above the first access.
//  2. No trip of a loop unless it must make one, then the first, then later
//     ones. From within, the next trip and then later ones.
//  3. A barrier ends a way only if it orders the space, or a fence has that
//     must run whenever the first access does.
//  4. Atomics keep their order unless they commute and nobody sees their
//     results. A signal of a hand-over keeps its order with all that it may
//     stand for, and an opaque op counts as one.
//
//===----------------------------------------------------------------------===//

#include "PathScan.h"

using namespace mlir;
using namespace mlir::kernel;
using llvm::BitVector;

/// More ways than this, through a row of branches, are not told apart.
constexpr size_t maxWays = 32;

PathScan::PathScan(HazardAnalysis &analysis, Goal goal, Parties parties,
                   size_t limit)
    : analysis(analysis), goal(goal), parties(parties), limit(limit) {
  for (const Step &step : analysis.trace.steps)
    if ((step.kind == Step::Kind::Barrier || step.kind == Step::Kind::Place) &&
        points.insert(step.op))
      pointNumbers[step.op] = points.size() - 1;
  handsOver = goal == Goal::Written && mayHandOver(analysis.trace.kernel);
  if (handsOver)
    for (const Step &step : analysis.trace.steps)
      if (step.kind == Step::Kind::Access &&
          (step.isOpaque || (isa<AtomicOp>(step.op) && !step.op->use_empty())))
        signalMemories.insert(step.memory);
  findRuns(analysis.trace.body);
}

/// Without these, n accesses in a row would cost n^2 questions.
void PathScan::findRuns(const Sequence &sequence) {
  for (ArrayRef<Step *> rest = sequence.steps; !rest.empty();) {
    ArrayRef<const Step *> steps = rest.take_while([&](const Step *step) {
      return (step->kind == Step::Kind::Access ||
              step->kind == Step::Kind::Fence) &&
             !isSignal(*step);
    });
    if (steps.size() >= Families::leastAccesses) {
      Run &run = runs.emplace_back();
      for (const Step *step : steps) {
        (step->root ? run.accesses : run.fences).push_back(step);
        runsByStep[step] = &run;
      }
      run.families.emplace(analysis.trace.terms, run.accesses);
      run.end = steps.back()->position + 1;
    }
    for (const Sequence &part : rest.front()->parts)
      findRuns(part);
    rest = rest.drop_front(std::max<size_t>(steps.size(), 1));
  }
}

//===----------------------------------------------------------------------===//
// Sets of points
//===----------------------------------------------------------------------===//

static bool hasAll(const BitVector &set, const BitVector &part) {
  return !part.test(set);
}

bool PathScan::isImplied(const BitVector &set) {
  for (unsigned point : set.set_bits()) {
    budget.spend(1);
    auto found = known.find({spaces, point});
    if (found != known.end() &&
        llvm::any_of(found->second, [&](ArrayRef<unsigned> part) {
          budget.spend(1);
          return llvm::all_of(llvm::reverse(part),
                              [&](unsigned each) { return set[each]; });
        }))
      return true;
  }
  return false;
}

/// Keeps the sets an antichain, and drops one that a known hazard already
/// covers.
void PathScan::add(Ways &ways, BitVector set) {
  if (isImplied(set) || llvm::any_of(ways.sets, [&](const BitVector &other) {
        return hasAll(set, other);
      }))
    return;
  llvm::erase_if(ways.sets, [&](auto &other) { return hasAll(other, set); });
  ways.sets.push_back(std::move(set));
  if (ways.sets.size() <= maxWays)
    return;
  // Asking for each point alone asks for more than any of the ways does.
  BitVector all;
  for (const BitVector &other : std::exchange(ways.sets, {}))
    all |= other;
  for (unsigned point : all.set_bits())
    record(*first, BitVector(points.size()).set(point));
}

void PathScan::join(Ways &ways, const Ways &other) {
  if (other.isEmpty())
    return;
  ways.isReleased = other.isReleased && (ways.isReleased || ways.isEmpty());
  ways.hasBare |= other.hasBare;
  for (const BitVector &set : other.sets)
    add(ways, set);
}

void PathScan::passPoint(Operation *point, Ways &ways) {
  SmallVector<BitVector, 1> sets = std::exchange(ways.sets, {});
  if (std::exchange(ways.hasBare, false))
    sets.emplace_back(points.size());
  for (BitVector &set : sets)
    add(ways, std::move(set.set(pointNumbers[point])));
}

/// It must name the space, and run whenever the first access has.
bool PathScan::releases(const Step &fence) const {
  return !fence.isOpaque &&
         bitEnumContainsAny(cast<FenceOp>(fence.op).getSpaces(), spaces) &&
         (fence.ownReach->is(1) ||
          (fence.parent == first->parent && trips.loops.empty() &&
           llvm::all_of(getConjuncts(fence.ownReach), [&](TermRef test) {
             return llvm::is_contained(firstConjuncts, test);
           })));
}

/// A written barrier is a point if the goal is to choose among those. Otherwise
/// it is there to stay, so it ends the ways that it orders.
void PathScan::passBarrier(BarrierOp barrier, Ways &ways) {
  bool orders = bitEnumContainsAll(barrier.getSpaces(), spaces);
  if (goal == Goal::Written) {
    if (orders)
      passPoint(barrier, ways);
  } else if (orders || ways.isReleased) {
    ways = {};
  } else if (goal == Goal::Missing) {
    passPoint(barrier, ways);
  }
}

//===----------------------------------------------------------------------===//
// Pairs
//===----------------------------------------------------------------------===//

/// Whether the order of two atomics on one element cannot be seen.
static bool commute(AtomicOp first, AtomicOp second) {
  auto getFamily = [](AtomicOp op) {
    return op.getKind() == AtomicKind::Sub ? AtomicKind::Add : op.getKind();
  };
  // Sums of floats round otherwise in another order.
  return first.use_empty() && second.use_empty() &&
         getFamily(first) == getFamily(second) &&
         (first.getKind() <= AtomicKind::Xor || !first.writes());
}

bool PathScan::isSignal(const Step &step) const {
  return handsOver &&
         (step.kind == Step::Kind::Fence ||
          (isa<AtomicOp>(step.op) && signalMemories.contains(step.memory)));
}

TripShift &PathScan::getShift() {
  return *(shift ? shift : shift = &analysis.conflicts.getShift(trips));
}

/// For two accesses to one memory, or their hulls, of which one writes.
bool PathScan::mayConflict(const Step &earlier, const Step &later) {
  if (goal != Goal::Written)
    return analysis.mayRace(earlier, later, getShift(), parties);
  auto lhs = dyn_cast<AtomicOp>(earlier.op), rhs = dyn_cast<AtomicOp>(later.op);
  return !(lhs && rhs && commute(lhs, rhs)) &&
         analysis.conflicts.mayMeet(earlier, later, getShift(), parties);
}

bool PathScan::mustStayInOrder(const Step &second) {
  // One invocation may signal for its whole workgroup, and take a signal for
  // it.
  if (isSignal(*first))
    return spaces == Spaces::None || isSignal(second) ||
           getSpaces(second.getSpace()) == spaces;
  if (isSignal(second))
    return true;
  return second.kind == Step::Kind::Access && first->memory == second.memory &&
         (first->writes || second.writes) && mayConflict(*first, second);
}

void PathScan::record(const Step &second, const BitVector &set) {
  Hazard hazard{first->op, second.op, spaces};
  hazard.roots = {first->root, second.root};
  hazard.encounter = {&analysis.conflicts, first, &second, &getShift(),
                      parties};
  for (unsigned point : set.set_bits())
    hazard.points.push_back(points[point]);
  hazard.isInLaterTrip = llvm::any_of(
      trips.loops, [](auto loop) { return loop.second >= Trips::Kind::Next; });
  // In an unrolled loop, the second access then stands no later in the text.
  if (first != &second && first->op->getBlock() == second.op->getBlock())
    hazard.isInLaterTrip |= !first->op->isBeforeInBlock(second.op);
  hazards.push_back(std::move(hazard));
  if (set.any())
    known[{spaces, set.find_first()}].push_back(
        llvm::to_vector_of<unsigned>(set.set_bits()));
}

/// Whether meeting an access could tell anything new.
bool PathScan::isCurious(const Ways &ways) const {
  return !ways.sets.empty() || (ways.hasBare && goal != Goal::Written &&
                                barePairCounts.lookup(first->memory) < limit);
}

/// A way that has become a hazard ends: whatever cuts it there also cuts it
/// further on.
void PathScan::meet(const Step &second, Ways &ways) {
  bool asksBare = ways.hasBare && goal != Goal::Written &&
                  !barePairs.contains({first->op, second.op, first->memory});
  if (!isCurious(ways) || (!asksBare && ways.sets.empty()) ||
      !mustStayInOrder(second))
    return;
  if (asksBare) {
    barePairs.insert({first->op, second.op, first->memory});
    ++barePairCounts[first->memory];
    record(second, BitVector());
  }
  for (const BitVector &set : std::exchange(ways.sets, {}))
    if (!isImplied(set))
      record(second, set);
}

/// Whether the family of `access` conflicts with nothing in the whole kernel.
/// Its ways would otherwise be followed to the end, as nothing stops them.
bool PathScan::isLonely(const Step &access) {
  if (handsOver)
    return false;
  const Families &families = *analysis.getAccesses(access.root).families;
  const Step &hull = families.getHull(access);
  if (&hull == &access)
    return false;
  auto [entry, isNew] = lonelyHulls.try_emplace(&hull);
  shift = &analysis.conflicts.getShift({{}, /*isAny=*/true});
  if (isNew)
    entry->second = llvm::none_of(
        families.getRivals(hull), [&](const Families::Family *other) {
          return !budget.spend(1) || mayConflict(hull, *other->hull);
        });
  return entry->second;
}

/// Takes `ways` through `run`, from the position `from` in its sequence.
void PathScan::scanRun(Run &run, unsigned from, Ways &ways) {
  auto isBefore = [&](const Step *step) { return step->position < from; };
  ArrayRef<const Step *> fences(llvm::partition_point(run.fences, isBefore),
                                run.fences.end());
  ways.isReleased =
      ways.isReleased || llvm::any_of(fences, [&](const Step *fence) {
        return budget.spend(1) && releases(*fence);
      });
  if (!isCurious(ways))
    return;
  Run *own = runsByStep.lookup(first);
  run.families->search(
      *first, own ? own->families->getHull(*first) : *first,
      llvm::partition_point(run.accesses, isBefore) - run.accesses.begin(),
      run.memos[&getShift()],
      [&](const Step &earlier, const Step &later) {
        return !budget.spend(1) || mayConflict(earlier, later);
      },
      [&](const Step &second) {
        meet(second, ways);
        return budget.spend(1) && isCurious(ways);
      });
}

//===----------------------------------------------------------------------===//
// Control flow
//===----------------------------------------------------------------------===//

PathScan::Ways PathScan::scanBranch(const Step &branch, const Ways &ways) {
  Terms &terms = analysis.trace.terms;
  TermRef test = getShift().apply(branch.test);
  Ways after;
  for (unsigned side : {0, 1}) {
    TermRef skipped = side == 0 ? terms.negate(test) : test;
    if (!skipped->is(1) && (skipped->variance == Variance::Invocation ||
                            !llvm::is_contained(firstConjuncts, skipped)))
      join(after, scan(branch.parts[side].steps, ways));
  }
  return after;
}

/// Takes `ways` through one trip, and gives those that leave at its test.
PathScan::Ways PathScan::scanTrip(const Step &loop, Trips::Kind trip,
                                  Ways &ways) {
  trips.loops.emplace_back(&loop, trip);
  shift = nullptr;
  Ways leaving = scan(loop.parts[0].steps, ways);
  ways = scan(loop.parts[1].steps, leaving);
  trips.loops.pop_back();
  shift = nullptr;
  return leaving;
}

/// A way that passed no point in the first trip may pass one in the second, and
/// meet its access in the third. Further trips add nothing.
PathScan::Ways PathScan::scanLoop(const Step &loop, Ways ways) {
  Ways leaving = scanTrip(loop, Trips::Kind::First, ways);
  if (!loop.mayBeSkipped)
    leaving = {};
  for (unsigned round = 0; round < 2; ++round)
    join(leaving, scanTrip(loop, Trips::Kind::NotFirst, ways));
  return leaving;
}

PathScan::Ways PathScan::scan(ArrayRef<Step *> steps, Ways ways) {
  while (!steps.empty() && !ways.isEmpty() && budget.spend(1)) {
    const Step *step = steps.front();
    if (Run *run = runsByStep.lookup(step); run && !isSignal(*first)) {
      scanRun(*run, step->position, ways);
      steps = steps.drop_front(run->end - step->position);
      continue;
    }
    steps = steps.drop_front();
    switch (step->kind) {
    case Step::Kind::Fence:
      ways.isReleased |= releases(*step);
      if (isSignal(*step))
        meet(*step, ways);
      break;
    case Step::Kind::Access:
      meet(*step, ways);
      break;
    case Step::Kind::Barrier:
      passBarrier(cast<BarrierOp>(step->op), ways);
      break;
    case Step::Kind::Place:
      if (goal != Goal::Races)
        passPoint(step->op, ways);
      break;
    case Step::Kind::Branch:
      ways = scanBranch(*step, ways);
      break;
    case Step::Kind::Loop:
      ways = scanLoop(*step, std::move(ways));
      break;
    }
  }
  return ways;
}

/// Goes on from the end of a part of the trip that holds the first access, and
/// gives the ways that leave the loop.
PathScan::Ways PathScan::goRound(const Step &loop, unsigned part, Ways ways) {
  Ways leaving;
  if (part == 0) {
    leaving = ways;
    ways = scan(loop.parts[1].steps, std::move(ways));
  }
  for (Trips::Kind trip :
       {Trips::Kind::Next, Trips::Kind::AfterNext, Trips::Kind::AfterNext})
    join(leaving, scanTrip(loop, trip, ways));
  return leaving;
}

/// Goes on from `from` to the end of its sequence, and then outward.
void PathScan::leave(const Step &from, Ways ways) {
  const Sequence &sequence = *from.parent;
  ways = scan(ArrayRef(sequence.steps).drop_front(from.position + 1),
              std::move(ways));
  const Step *owner = sequence.owner;
  if (!owner || ways.isEmpty())
    return;
  if (owner->kind == Step::Kind::Loop)
    ways = goRound(*owner, &sequence - owner->parts, std::move(ways));
  leave(*owner, std::move(ways));
}

void PathScan::scanFrom(const Step &step, Spaces wanted) {
  first = &step;
  firstConjuncts = getConjuncts(step.reach);
  spaces = wanted;
  shift = nullptr;
  Ways ways{/*hasBare=*/true, {}, /*isReleased=*/false};
  if (goal != Goal::Written) {
    if (!isCurious(ways))
      return;
    meet(step, ways);
  }
  leave(step, std::move(ways));
}

std::optional<SmallVector<Hazard>> PathScan::run() {
  if (goal == Goal::Written && points.empty())
    return hazards;
  // From the end, so that the hazards which cut a scan short are known by then.
  for (const Step &step : llvm::reverse(analysis.trace.steps)) {
    bool isAccess = step.kind == Step::Kind::Access;
    if (Value only = analysis.trace.options.onlyMemory;
        only && step.memory != only)
      continue;
    if (isAccess ? isLonely(step)
                 : step.kind != Step::Kind::Fence || !isSignal(step))
      continue;
    if (isSignal(step)) {
      for (Spaces each : {Spaces::Shared, Spaces::Storage, Spaces::Image})
        scanFrom(step, each);
    } else {
      scanFrom(step, getSpaces(step.getSpace()));
    }
    // A barrier that orders shared memory alone promises nothing of a buffer,
    // yet programs lean on it and devices oblige. So one of those stays too.
    if (goal == Goal::Written &&
        (isSignal(step) || step.getSpace() != Space::Shared))
      scanFrom(step, Spaces::None);
  }
  if (budget.isSpent())
    return std::nullopt;
  return std::move(hazards);
}
