//===- WitnessSearch.cpp - Try inputs until each memory races -------------===//
//
// Inputs come from three sources, in this order:
//
//  1. Plain ones. They show most forgotten barriers, in flags that are short.
//  2. The launches in which the solver has two accesses meet.
//  3. A few other fillings, for what the solver does not see.
//
// A run may stay out of the code that matters, behind a test such as
// `width == 8 * groups`. The search then *climbs*: it changes one input that
// the test reads, keeps the change if the run gets further, and goes on from
// there.
//
//===----------------------------------------------------------------------===//

#include "WitnessSearch.h"
#include "Choices.h"
#include "Replay.h"
#include "kernel/Dialect/Kernel/IR/Subgroups.h"
#include "llvm/ADT/StringSet.h"

using namespace mlir;
using namespace mlir::kernel;

namespace {
/// In steps of a replay, of which a second has some 300 million.
struct Allowance {
  int64_t ofWorkgroup, ofRun;
};

constexpr Allowance longRun = {6'000'000, 14'000'000};
constexpr Allowance shortRun = {1'500'000, 4'000'000};
/// For each of the three sources.
constexpr int64_t stepsOfSource = 24'000'000;
/// What it costs to prepare a run.
constexpr int64_t stepsOfAttempt = 40'000;

class WitnessSearch {
public:
  WitnessSearch(FuncOp kernel, LaunchAttr launch,
                std::optional<unsigned> subgroupSize, ArrayRef<Value> roots,
                Proof *proof);

  Witnesses run();

private:
  using Parties = ArrayRef<Meeting::Party>;

  bool isOver() const { return wanted.empty() || stepsLeft <= 0; }
  bool isExcused(const Doubt &doubt) const;
  bool isExcused(const Witness &witness) const;
  bool leadsToWanted(Block *block) const;
  bool isPast(const Replay::Outcome &outcome, const Obstacle &obstacle) const;
  void tryMeetings();
  void tryFillings(const Inputs &summit);
  Inputs climb(Inputs inputs, Parties parties = {});
  SmallVector<Inputs, 0> getWaysRound(const Obstacle &obstacle,
                                      const Inputs &inputs);
  std::optional<Replay::Outcome> attempt(Inputs &inputs, Parties parties,
                                         Allowance allowance);
  Replay::Outcome replayAll(Replay::Request request);

  FuncOp kernel;
  LaunchAttr launch;
  Proof *proof;
  Choices choices;
  Replay replay;
  /// A uniform that makes a loop over tiles, or over the grid, go round.
  uint32_t wide;
  /// Of each op in the text.
  DenseMap<Operation *, unsigned> positions;

  /// The roots that have no witness yet.
  llvm::SetVector<Value> wanted;
  Witnesses witnesses;
  llvm::StringSet<> attempted;
  int64_t stepsLeft = 0;
};
} // namespace

WitnessSearch::WitnessSearch(FuncOp kernel, LaunchAttr launch,
                             std::optional<unsigned> subgroupSize,
                             ArrayRef<Value> roots, Proof *proof)
    : kernel(kernel), launch(launch), proof(proof),
      choices(kernel, launch, subgroupSize), replay(kernel),
      wide(5 * *llvm::max_element(kernel.getWorkgroupSize())) {
  kernel.walk<WalkOrder::PreOrder>(
      [&](Operation *op) { positions.try_emplace(op, positions.size()); });
  for (Value root : roots)
    if (!proof || proof->isTooLarge() ||
        llvm::any_of(proof->getDoubts(), [&](const Doubt &doubt) {
          return concerns(doubt, root) && !isExcused(doubt);
        }))
      wanted.insert(root);
}

/// With no launch to go by, a pair that only overflow brings together raises no
/// alarm.
bool WitnessSearch::isExcused(const Doubt &doubt) const {
  return !launch && doubt.reason == DoubtReason::MayWrap;
}

bool WitnessSearch::isExcused(const Witness &witness) const {
  if (!proof)
    return false;
  std::array<Operation *, 2> ops = {witness.first.access,
                                    witness.second.access};
  bool isBetweenWorkgroups =
      witness.first.workgroup != witness.second.workgroup;
  auto own =
      llvm::make_filter_range(proof->getDoubts(), [&](const Doubt &doubt) {
        return doubt.conflict.isBetweenWorkgroups == isBetweenWorkgroups &&
               std::ranges::is_permutation(doubt.conflict.ops, ops);
      });
  return !own.empty() && llvm::all_of(own, [&](const Doubt &doubt) {
    return isExcused(doubt);
  });
}

//===----------------------------------------------------------------------===//
// One attempt
//===----------------------------------------------------------------------===//

/// A run ends at its first race, since what follows depends on the schedule. It
/// is made again without that memory, for the races that do not depend on it.
Replay::Outcome WitnessSearch::replayAll(Replay::Request request) {
  while (true) {
    Replay::Outcome outcome = replay.run(request);
    stepsLeft -= outcome.steps + stepsOfAttempt;
    if (outcome.misordered) {
      request.misordered.insert(outcome.misordered);
    } else if (outcome.witness) {
      Value root = outcome.witness->second.access.getRoot();
      if (!outcome.overflows && !isExcused(*outcome.witness) &&
          wanted.remove(root))
        witnesses.insert({root, *outcome.witness});
      request.raced.insert(root);
    } else {
      return outcome;
    }
    if (isOver() || llvm::all_of(wanted, [&](Value root) {
          return request.raced.contains(root);
        }))
      return outcome;
  }
}

/// Makes `inputs` satisfy the preconditions, and runs them. Gives nothing if it
/// cannot, or has run them before.
std::optional<Replay::Outcome>
WitnessSearch::attempt(Inputs &inputs, Parties parties, Allowance allowance) {
  if (isOver())
    return std::nullopt;
  if (failed(choices.satisfyPreconditions(inputs))) {
    stepsLeft -= 8 * stepsOfAttempt;
    return std::nullopt;
  }
  SmallVector<WorkgroupId> workgroups = chooseWorkgroups(
      inputs.workgroupCount, llvm::map_to_vector(parties, [](auto &party) {
        return party.workgroup;
      }));
  std::string key = getFlags(kernel, inputs);
  for (const WorkgroupId &id : workgroups)
    key += llvm::formatv(" {0},{1},{2}", id[0], id[1], id[2]);
  if (!attempted.insert(key).second)
    return std::nullopt;
  Replay::Outcome outcome =
      replayAll({inputs, workgroups, allowance.ofWorkgroup, allowance.ofRun});

  Inputs longer = inputs;
  if (!isOver() && succeeded(choices.lengthen(longer, outcome.neededLengths,
                                              wanted.getArrayRef())))
    replayAll({longer, workgroups, allowance.ofWorkgroup, allowance.ofRun});
  return outcome;
}

//===----------------------------------------------------------------------===//
// Climbing
//===----------------------------------------------------------------------===//

bool WitnessSearch::leadsToWanted(Block *block) const {
  return llvm::any_of(wanted, [&](Value root) {
    return llvm::any_of(root.getUsers(), [&](Operation *user) {
      return block->findAncestorOpInBlock(*user) != nullptr;
    });
  });
}

/// A choice that is a side of the test can be set by the other side. For one
/// that a side is computed from, there is only trial.
SmallVector<Inputs, 0> WitnessSearch::getWaysRound(const Obstacle &obstacle,
                                                   const Inputs &inputs) {
  constexpr size_t maxSources = 32, maxChoices = 3;
  SmallVector<Inputs, 0> ways;
  auto add = [&](ClaimAttr choice, int64_t value) {
    if (Inputs way = inputs; succeeded(choices.choose(way, choice, value)))
      ways.push_back(std::move(way));
  };
  auto sides = llvm::to_vector(obstacle.test->getOperands().take_front(2));
  for (unsigned side : {0, 1})
    if (ClaimAttr choice = choices.getChoice(sides[side]))
      for (int64_t offset : {0, 1, -1})
        add(choice, obstacle.numbers[1 - side] + uint64_t(offset));

  llvm::SetVector<Value> sources(sides.begin(), sides.end());
  llvm::SetVector<ClaimAttr> behind;
  for (size_t next = 0; next < std::min(sources.size(), maxSources); ++next)
    if (ClaimAttr choice = choices.getChoice(sources[next])) {
      if (!llvm::is_contained(sides, sources[next]))
        behind.insert(choice);
    } else if (Operation *op = sources[next].getDefiningOp()) {
      sources.insert_range(op->getOperands());
    }
  for (int64_t value : Choices::suggestValues(obstacle.numbers))
    for (ClaimAttr choice : behind.getArrayRef().take_front(maxChoices))
      add(choice, value);
  return ways;
}

/// Whether `outcome` is past `obstacle`, if only at a later test of its block.
bool WitnessSearch::isPast(const Replay::Outcome &outcome,
                           const Obstacle &obstacle) const {
  return outcome.entered.contains(obstacle.block) ||
         llvm::any_of(outcome.obstacles, [&](const Obstacle &next) {
           return next.block == obstacle.block &&
                  positions.at(next.test) > positions.at(obstacle.test);
         });
}

/// Gives the inputs that got furthest.
Inputs WitnessSearch::climb(Inputs inputs, Parties parties) {
  constexpr size_t maxObstacles = 12;
  std::optional<Replay::Outcome> outcome = attempt(inputs, parties, longRun);
  DenseSet<std::pair<Block *, Operation *>> met;
  while (outcome && !isOver() && met.size() < maxObstacles) {
    const auto *first =
        llvm::find_if(outcome->obstacles, [&](const Obstacle &each) {
          return leadsToWanted(each.block) &&
                 met.insert({each.block, each.test}).second;
        });
    if (first == outcome->obstacles.end())
      break;
    Obstacle obstacle = *first;
    for (Inputs &way : getWaysRound(obstacle, inputs))
      if (auto next = attempt(way, parties, shortRun);
          next && isPast(*next, obstacle)) {
        inputs = std::move(way);
        outcome = std::move(next);
        break;
      }
  }
  return inputs;
}

//===----------------------------------------------------------------------===//
// The sources
//===----------------------------------------------------------------------===//

void WitnessSearch::tryMeetings() {
  constexpr unsigned maxDoubtsOfMemory = 8;
  DenseMap<Value, unsigned> asked;
  for (const Doubt &doubt : proof->getDoubts()) {
    Value root = doubt.conflict.roots[0];
    if (isOver() || !wanted.contains(root) || isExcused(doubt) ||
        ++asked[root] > maxDoubtsOfMemory)
      continue;
    for (const Meeting &meeting : findMeetings(doubt.conflict.encounter)) {
      if (wanted.contains(root))
        climb(choices.getWith(choices.getPlain(), meeting), meeting.parties);
      for (const Inputs &plain :
           {choices.getPlain(wide),
            choices.getPlain(Choices::fewTrips, /*counts=*/false)})
        if (Inputs inputs = choices.getWith(plain, meeting);
            wanted.contains(root))
          attempt(inputs, meeting.parties, shortRun);
    }
  }
}

/// `summit` got past the kernel's tests, so it is the one to vary.
void WitnessSearch::tryFillings(const Inputs &summit) {
  auto vary = [&](function_ref<void(Inputs &)> change) {
    Inputs inputs = summit;
    change(inputs);
    attempt(inputs, {}, shortRun);
  };
  vary([](Inputs &inputs) { inputs.counts = false; });
  vary([](Inputs &inputs) { inputs.isRandom = true; });
  ClaimAttr subgroupSize = ClaimBuilder(kernel.getContext()).getSubgroupSize();
  if (usesSubgroups(kernel))
    for (unsigned size : subgroupSizes)
      vary([&](Inputs &inputs) {
        (void)choices.choose(inputs, subgroupSize, size);
      });
  for (bool counts : {true, false})
    for (uint32_t uniform : {0U, 1U, 100U, wide}) {
      Inputs inputs = choices.getPlain(uniform, counts);
      if (counts && uniform == wide)
        climb(inputs);
      else
        attempt(inputs, {}, shortRun);
    }
  constexpr uint32_t scatterings = 16;
  for (uint32_t seed : llvm::seq(scatterings)) {
    Inputs inputs = choices.getScattered(seed);
    attempt(inputs, {}, shortRun);
  }
}

Witnesses WitnessSearch::run() {
  stepsLeft = stepsOfSource;
  Inputs summit = climb(choices.getPlain());
  stepsLeft = stepsOfSource;
  if (proof)
    tryMeetings();
  stepsLeft = stepsOfSource;
  tryFillings(summit);
  return std::move(witnesses);
}

Witnesses kernel::findWitnesses(FuncOp kernel, LaunchAttr launch,
                                std::optional<unsigned> subgroupSize,
                                ArrayRef<Value> roots, Proof *proof) {
  if (!Replay::canRun(kernel))
    return {};
  return WitnessSearch(kernel, launch, subgroupSize, roots, proof).run();
}
