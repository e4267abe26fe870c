//===- Hazards.cpp - Which barriers lie between conflicts -----------------===//
//
// Two accesses may race unless both read, both are atomic within a scope that
// holds the two invocations, or they cannot meet. Two stores to a buffer are
// also excused if they write the same, and nothing may read the element.
//
// Two invocations of a workgroup are of one subgroup, or of two. Only the first
// kind is ordered by a subgroup's barrier, and it has a trace of its own, since
// subgroups need not keep step with each other.
//
//===----------------------------------------------------------------------===//

#include "kernel/Analysis/Hazards/Hazards.h"
#include "PathScan.h"
#include "kernel/Dialect/Kernel/IR/Foreign.h"
#include "kernel/Dialect/Kernel/IR/Touches.h"

#include <set>

using namespace mlir;
using namespace mlir::kernel;

constexpr int64_t maxPairs = 4'000'000;
constexpr int64_t maxStepsForReach = 500'000;

HazardAnalysis::Memory &HazardAnalysis::getAccesses(Value root) {
  auto get = [&](Value key) -> Memory & {
    std::unique_ptr<Memory> &memory = memories[key];
    return *(memory ? memory : memory = std::make_unique<Memory>());
  };
  if (memories.empty()) {
    std::set<std::tuple<Operation *, void *, TermRef, TermRef, TermRef,
                        SmallVector<TermRef, 2>>>
        seen;
    for (const Step &step : trace.steps) {
      if (step.kind != Step::Kind::Access ||
          !seen.emplace(step.op, step.root.getAsOpaquePointer(), step.guard,
                        step.facts, step.stored, step.indices)
               .second)
        continue;
      instances[step.op].push_back(&step);
      get(step.memory).accesses.push_back(&step);
      if (!isa<StoreOp, ImageStoreOp, FragmentStoreOp>(step.op))
        get(step.memory).reads.push_back(&step);
    }
  }
  Memory &memory = get(getMemory(root));
  if (!memory.families)
    memory.families.emplace(trace.terms, memory.accesses);
  return memory;
}

bool HazardAnalysis::isEverRead(const Step &store) {
  auto mayRead = [&](const Step *read) {
    return read->root != store.root ||
           llvm::none_of(
               llvm::zip(store.indices, read->indices), [](auto pair) {
                 auto [lhs, rhs] = pair;
                 return lhs->range.intersectWith(rhs->range).isEmptySet();
               });
  };
  auto [entry, isNew] = everRead.try_emplace(&store);
  if (isNew)
    entry->second = llvm::any_of(getAccesses(store.getRoot()).reads, mayRead);
  return entry->second;
}

bool HazardAnalysis::mayRace(const Step &first, const Step &second,
                             TripShift &shift, Parties parties) {
  if (!first.writes && !second.writes)
    return false;
  auto isAtomic = [&](const Step &step) {
    auto atomic = dyn_cast<AtomicOp>(step.op);
    return atomic && !step.isOpaque &&
           (!parties.areInTwoWorkgroups || atomic.getScope() == Scope::Device);
  };
  if (isAtomic(first) && isAtomic(second))
    return false;
  if (!conflicts.mayMeet(first, second, shift, parties))
    return false;
  // Stores of one value to a buffer element that nothing reads are no race.
  if (first.stored && second.stored && first.root == second.root &&
      first.getSpace() == Space::Storage && !trace.options.countsEqualStores &&
      (!isEverRead(first) || !isEverRead(second)) &&
      !conflicts.mayMeet(first, second, shift, parties,
                         /*onlyIfValuesDiffer=*/true)) {
    equalStores = {first.op, second.op};
    return false;
  }
  return true;
}

std::optional<SmallVector<Hazard>>
HazardAnalysis::findHazards(Parties parties) {
  if (staysAsWritten(trace.kernel))
    return std::nullopt;
  return PathScan(*this, PathScan::Goal::Written, parties).run();
}

std::optional<SmallVector<Hazard>> HazardAnalysis::findUncutHazards() {
  return PathScan(*this, PathScan::Goal::Missing, Parties::ofOneWorkgroup())
      .run();
}

static Conflict makeConflict(const Encounter &encounter) {
  const Step &first = *encounter.first, &second = *encounter.second;
  return {dyn_cast<AccessOpInterface>(first.op),
          dyn_cast<AccessOpInterface>(second.op),
          encounter.parties.areInTwoWorkgroups,
          {first.op, second.op},
          {first.root, second.root},
          encounter};
}

std::optional<SmallVector<Conflict>>
HazardAnalysis::scanForRaces(Parties parties, size_t limit) {
  std::optional<SmallVector<Hazard>> races =
      PathScan(*this, PathScan::Goal::Races, parties, limit).run();
  if (!races)
    return std::nullopt;
  return llvm::map_to_vector(llvm::reverse(*races), [](const Hazard &race) {
    return makeConflict(race.encounter);
  });
}

static bool hasSubgroupBarrier(FuncOp kernel) {
  WalkResult result = kernel.walk([](BarrierOp barrier) {
    return barrier.getScope() == Scope::Subgroup ? WalkResult::interrupt()
                                                 : WalkResult::advance();
  });
  return result.wasInterrupted();
}

std::optional<SmallVector<Conflict>>
HazardAnalysis::findConflictsWithinWorkgroup(size_t limit) {
  auto found = scanForRaces(Parties::ofOneWorkgroup(), limit);
  if (!found || found->empty() || !hasSubgroupBarrier(trace.kernel))
    return found;
  TraceOptions options = trace.options;
  options.scope = Scope::Subgroup;
  ofSubgroup = std::make_unique<HazardAnalysis>(trace.kernel, options);
  auto across = scanForRaces(Parties::ofTwoSubgroups(), limit);
  auto within = ofSubgroup->scanForRaces(Parties::ofOneWorkgroup(), limit);
  if (!across || !within)
    return found;
  for (const Conflict &conflict : *within)
    if (llvm::none_of(*across, [&](const Conflict &other) {
          return other.ops == conflict.ops && other.roots == conflict.roots;
        }))
      across->push_back(conflict);
  return across;
}

LogicalResult HazardAnalysis::forEachRace(Value root, TripShift &shift,
                                          Parties parties,
                                          Families::Relation visit) {
  Memory &memory = getAccesses(root);
  Budget budget(maxPairs);
  Families::Memo memo;
  bool goesOn = true;
  for (auto [position, first] : llvm::enumerate(memory.accesses)) {
    const Step &hull = memory.families->getHull(*first);
    memory.families->search(
        *first, hull, position, memo,
        [&](const Step &own, const Step &other) {
          return !budget.spend(1) || mayRace(own, other, shift, parties);
        },
        [&, first = first](const Step &second) {
          if (mayRace(*first, second, shift, parties))
            goesOn = visit(*first, second);
          return budget.spend(1) && goesOn;
        });
    if (budget.isSpent() || !goesOn)
      break;
  }
  return failure(budget.isSpent());
}

std::optional<SmallVector<Conflict>>
HazardAnalysis::findConflictsBetweenWorkgroups(size_t limit) {
  SmallVector<Conflict> found;
  if (llvm::all_of(trace.workgroupIds, [](TermRef id) { return id->is(0); }))
    return found;
  TripShift &shift = conflicts.getShift({});
  for (Value root : trace.kernel.getArguments()) {
    if (getMemory(root) != root ||
        (trace.options.onlyMemory && root != trace.options.onlyMemory))
      continue;
    DenseSet<std::pair<Operation *, Operation *>> seen;
    auto add = [&](const Step &first, const Step &second) {
      if (seen.insert({first.op, second.op}).second)
        found.push_back(makeConflict(
            {&conflicts, &first, &second, &shift, Parties::ofTwoWorkgroups()}));
      return seen.size() < limit;
    };
    if (failed(forEachRace(root, shift, Parties::ofTwoWorkgroups(), add)))
      return std::nullopt;
  }
  return found;
}

std::optional<SmallVector<Conflict>>
HazardAnalysis::findConflicts(size_t limit) {
  auto found = findConflictsWithinWorkgroup(limit);
  auto more = found ? findConflictsBetweenWorkgroups(limit) : std::nullopt;
  if (!more)
    return std::nullopt;
  llvm::append_range(*found, *more);
  return found;
}

Operation *HazardAnalysis::findRivalStore(StoreOp store) {
  if (Operation *opaque = findOpaqueAncestor(store))
    return opaque;
  TripShift &anyTrips = conflicts.getShift({{}, /*isAny=*/true});
  Memory &memory = getAccesses(store.getRoot());
  auto mayMeet = [&](const Step &own, const Step &other) {
    return other.writes && (conflicts.mayMeet(own, other, anyTrips,
                                              Parties::ofOneWorkgroup()) ||
                            conflicts.mayMeet(own, other, anyTrips,
                                              Parties::ofTwoWorkgroups()));
  };
  Operation *rival = nullptr;
  for (const Step *own : instances.lookup(store)) {
    const Step &hull = memory.families->getHull(*own);
    memory.families->search(*own, hull, /*from=*/0, memory.rivalStores, mayMeet,
                            [&](const Step &other) {
                              rival = mayMeet(*own, other) ? other.op : nullptr;
                              return !rival;
                            });
    if (rival)
      break;
  }
  return rival;
}

bool HazardAnalysis::mayPassData(Value root) {
  bool passes = false;
  return failed(forEachRace(root, conflicts.getShift({{}, /*isAny=*/true}),
                            Parties::ofOneWorkgroup(),
                            [&](const Step &, const Step &) {
                              passes = true;
                              return false;
                            })) ||
         passes;
}

bool HazardAnalysis::mayReach(Operation *op) {
  Budget budget(maxStepsForReach);
  return llvm::any_of(trace.steps, [&](const Step &step) {
    if (step.op != op || step.kind != Step::Kind::Access)
      return false;
    Question question;
    for (TermRef test : getConjuncts(trace.terms.both(step.guard, step.facts)))
      question.tests.push_back({test});
    return !refute(question, trace.terms, budget);
  });
}
