//===- Hazards.cpp - Which barriers lie between conflicts -----------------===//

#include "kernel/Analysis/Hazards.h"
#include "PathScan.h"

#include <set>

using namespace mlir;
using namespace mlir::kernel;

constexpr int64_t maxPairs = 4'000'000;

ArrayRef<const Step *> HazardAnalysis::getAccesses(Value root) {
  if (accesses.empty()) {
    std::set<std::tuple<Operation *, TermRef, TermRef, SmallVector<TermRef, 2>>>
        seen;
    for (const Step &step : trace.steps)
      if (step.kind == Step::Kind::Access &&
          seen.emplace(step.op, step.guard, step.stored, step.indices).second)
        accesses[step.getRoot()].push_back(&step);
  }
  auto *found = accesses.find(root);
  return found == accesses.end() ? ArrayRef<const Step *>() : found->second;
}

bool HazardAnalysis::isEverRead(const Step &store) {
  return llvm::any_of(getAccesses(store.getRoot()), [&](const Step *other) {
    return !isa<StoreOp, ImageStoreOp>(other->op) &&
           llvm::none_of(
               llvm::zip(store.indices, other->indices), [](auto pair) {
                 auto [lhs, rhs] = pair;
                 return lhs->range.intersectWith(rhs->range).isEmptySet();
               });
  });
}

bool HazardAnalysis::mayRace(const Step &first, const Step &second,
                             TripShift &shift, Parties parties) {
  if (!first.getAccess().writes() && !second.getAccess().writes())
    return false;
  auto isAtomic = [&](const Step &step) {
    auto atomic = dyn_cast<AtomicOp>(step.op);
    return atomic &&
           (!parties.areInTwoWorkgroups || atomic.getScope() == Scope::Device);
  };
  if (isAtomic(first) && isAtomic(second))
    return false;
  if (!conflicts.mayMeet(first, second, shift, parties))
    return false;
  // Stores of one value to a buffer element that nothing reads are no race.
  if (first.stored && second.stored &&
      first.getAccess().getSpace() == Space::Storage &&
      (!isEverRead(first) || !isEverRead(second)))
    return conflicts.mayMeet(first, second, shift, parties,
                             /*onlyIfValuesDiffer=*/true);
  return true;
}

std::optional<SmallVector<Hazard>>
HazardAnalysis::findHazards(Parties parties) {
  return PathScan(*this, PathScan::Goal::Written, parties).run();
}

std::optional<SmallVector<Hazard>> HazardAnalysis::findUncutHazards() {
  return PathScan(*this, PathScan::Goal::Missing, Parties::ofOneWorkgroup())
      .run();
}

std::optional<SmallVector<Conflict>>
HazardAnalysis::findConflictsWithinWorkgroup() {
  std::optional<SmallVector<Hazard>> races =
      PathScan(*this, PathScan::Goal::Races, Parties::ofOneWorkgroup()).run();
  if (!races)
    return std::nullopt;
  return llvm::map_to_vector(llvm::reverse(*races), [](const Hazard &race) {
    return Conflict{cast<AccessOpInterface>(race.first),
                    cast<AccessOpInterface>(race.second)};
  });
}

std::optional<SmallVector<Conflict>>
HazardAnalysis::findConflictsBetweenWorkgroups() {
  SmallVector<Conflict> found;
  if (llvm::all_of(trace.workgroupIds, [](TermRef id) { return id->is(0); }))
    return found;
  DenseSet<std::pair<Operation *, Operation *>> seen;
  Budget budget(maxPairs);
  for (Value root : trace.kernel.getArguments()) {
    ArrayRef<const Step *> steps = getAccesses(root);
    for (auto [position, first] : llvm::enumerate(steps)) {
      if (!budget.spend(steps.size() - position))
        return std::nullopt;
      for (const Step *second : steps.drop_front(position))
        if (!seen.contains({first->op, second->op}) &&
            mayRace(*first, *second, conflicts.getShift({}),
                    Parties::ofTwoWorkgroups())) {
          seen.insert({first->op, second->op});
          found.push_back({first->getAccess(), second->getAccess(), true});
        }
    }
  }
  return found;
}

Operation *HazardAnalysis::findRivalStore(StoreOp store) {
  TripShift &anyTrips = conflicts.getShift({{}, /*isAny=*/true});
  ArrayRef<const Step *> steps = getAccesses(store.getRoot());
  for (const Step *own : steps) {
    if (own->op != store)
      continue;
    for (const Step *other : steps)
      if (other->getAccess().writes() &&
          (conflicts.mayMeet(*own, *other, anyTrips,
                             Parties::ofOneWorkgroup()) ||
           conflicts.mayMeet(*own, *other, anyTrips,
                             Parties::ofTwoWorkgroups())))
        return other->op;
  }
  return nullptr;
}

bool HazardAnalysis::mayPassData(Value root) {
  TripShift &anyTrips = conflicts.getShift({{}, /*isAny=*/true});
  ArrayRef<const Step *> steps = getAccesses(root);
  if (steps.size() * steps.size() > maxPairs)
    return true;
  for (auto [position, first] : llvm::enumerate(steps))
    for (const Step *second : steps.drop_front(position))
      if (mayRace(*first, *second, anyTrips, Parties::ofOneWorkgroup()))
        return true;
  return false;
}
