//===- Proof.cpp - What is left in doubt, and why -------------------------===//
//
// The hazard analysis proves; this file chooses what it may take for granted.
//
//  1. All invocations read the same from one place, in a memory that is proven.
//     That holds by induction: the first read to differ would have to race
//     while all before it agreed.
//  2. What is proven of every usual launch is proven of each, so more facts
//     never lose a proof.
//
// A pair is `MayWrap` if it is apart wherever its indices do not overflow, and
// also in all small launches, overflow or not. The second shows that it takes
// particular sizes.
//
//===----------------------------------------------------------------------===//

#include "kernel/Analysis/Races/Proof.h"
#include "Remedy.h"
#include "kernel/Analysis/Uniformity/Dependencies.h"
#include "kernel/Analysis/Uniformity/Uniformity.h"
#include "kernel/Dialect/Kernel/IR/Preconditions.h"
#include "kernel/Dialect/Kernel/IR/Touches.h"

using namespace mlir;
using namespace mlir::kernel;

/// Once the solver has taken so many, no further small launch is tried.
constexpr int64_t stepsForWraps = 10'000'000;

static Value getMemoryOf(const Doubt &doubt) {
  return getMemory(doubt.conflict.roots[0]);
}

//===----------------------------------------------------------------------===//
// Reasons
//===----------------------------------------------------------------------===//

/// Whether an op that `matches` has a say in where the accesses go, or with
/// `orWhether` in whether they happen.
static bool dependsOn(FuncOp kernel, const Conflict &conflict, bool orWhether,
                      function_ref<bool(Operation *)> matches) {
  Dependencies dependencies(kernel);
  for (AccessOpInterface access : {conflict.first, conflict.second}) {
    for (Value index : access.getIndices())
      dependencies.add(index);
    for (Operation *op = access->getParentOp(); orWhether && op != kernel;
         op = op->getParentOp())
      if (auto loop = dyn_cast<scf::WhileOp>(op))
        dependencies.add(loop.getConditionOp().getCondition());
      else
        dependencies.add(op);
  }
  WalkResult result = kernel.walk([&](Operation *op) {
    return op->getNumResults() != 0 && matches(op) &&
                   dependencies.contains(op->getResult(0))
               ? WalkResult::interrupt()
               : WalkResult::advance();
  });
  return result.wasInterrupted();
}

static bool readsData(Operation *op) {
  auto access = dyn_cast<AccessOpInterface>(op);
  return access && access.getSpace() != Space::Uniform &&
         access.getSpace() != Space::Private;
}

static bool isNonLinear(const Step &access) {
  using enum Operator;
  bool found = false;
  for (TermRef index : access.indices)
    walk(index, [&](TermRef term) {
      found |= term->kind == Term::Kind::Applied && term->getWidth() != 1 &&
               term->which >= Mul && term->which <= ShrS &&
               !term->operands[1]->isConstant();
    });
  return found;
}

static DoubtReason findReason(FuncOp kernel, const Conflict &conflict) {
  auto [conflicts, first, second, shift, parties] = conflict.encounter;
  if (first->isOpaque || second->isOpaque || hasOpaqueOp(kernel))
    return DoubtReason::Unmodelled;
  if (bitEnumContainsAny(getHandedOverSpaces(kernel),
                         getSpaces(first->getSpace())))
    return DoubtReason::HandOver;
  if (dependsOn(kernel, conflict, /*orWhether=*/false, readsData))
    return DoubtReason::FromData;
  if (conflicts->ask(*first, *second, *shift, parties) == Finding::OutOfBudget)
    return DoubtReason::Budget;
  if (isNonLinear(*first) || isNonLinear(*second))
    return DoubtReason::NonLinear;
  if (dependsOn(kernel, conflict, /*orWhether=*/true, readsData))
    return DoubtReason::FromData;
  auto isRagged = [&](Operation *op) {
    return isa<SyncOpInterface>(op) &&
           !Uniformity(kernel, Scope::Subgroup).isUniform(op->getBlock());
  };
  return dependsOn(kernel, conflict, /*orWhether=*/true, isRagged)
             ? DoubtReason::Divergence
             : DoubtReason::Unmodelled;
}

//===----------------------------------------------------------------------===//
// Proofs
//===----------------------------------------------------------------------===//

/// The reads of writable memory on which a subgroup would agree, if none raced.
static DenseSet<Operation *> findUniformLoads(FuncOp kernel) {
  Uniformity uniformity(kernel, Scope::Subgroup, [](auto) { return true; });
  DenseSet<Operation *> loads;
  kernel.walk([&](LoadOp load) {
    if (getSpaces(load.getRoot().getType().getSpace()) != Spaces::None &&
        uniformity.isUniform(load.getResult()) && !findOpaqueAncestor(load))
      loads.insert(load);
  });
  return loads;
}

/// Trusts every read, and then gives up those of each memory that is in doubt.
void Proof::analyze() {
  stableLoads = findUniformLoads(kernel);
  options.stableLoads = &stableLoads;
  for (size_t trusted = SIZE_MAX; trusted != stableLoads.size();) {
    trusted = stableLoads.size();
    doubts.clear();
    auto conflicts = analysis.emplace(kernel, options).findConflicts(maxDoubts);
    tooLarge = !conflicts;
    if (tooLarge)
      return;
    DenseSet<Value> doubted;
    for (const Conflict &conflict : *conflicts)
      doubted.insert(
          getMemoryOf(doubts.emplace_back(conflict, DoubtReason::Unmodelled)));
    for (Operation *load : llvm::to_vector(stableLoads))
      if (doubted.contains(getMemory(cast<LoadOp>(load).getRoot())))
        stableLoads.erase(load);
  }
}

Proof::Proof(FuncOp kernel, TraceOptions options)
    : kernel(kernel), options(std::move(options)) {
  analyze();
}

void Proof::dropWhatHoldsInGeneral() {
  TraceOptions wider = options;
  wider.launch = widenLaunch(kernel, options.launch);
  if (wider.launch == options.launch)
    return;
  Proof general(kernel, wider);
  if (general.tooLarge || (tooLarge && !general.doubts.empty()))
    return;
  tooLarge = false;
  llvm::erase_if(doubts, [&](const Doubt &doubt) {
    return llvm::none_of(general.doubts, [&](const Doubt &other) {
      return getMemoryOf(other) == getMemoryOf(doubt);
    });
  });
}

/// Those of `candidates` whose accesses `other` can reach, and yet tells apart.
static SmallVector<Doubt *> findSettled(ArrayRef<Doubt *> candidates,
                                        HazardAnalysis &other) {
  auto conflicts = other.findConflicts(Proof::maxDoubts);
  if (!conflicts)
    return {};
  return llvm::filter_to_vector(candidates, [&](const Doubt *doubt) {
    const Conflict &own = doubt->conflict;
    size_t listed = 0;
    for (const Conflict &conflict : *conflicts) {
      listed += getMemory(conflict.roots[0]) == getMemoryOf(*doubt);
      if (conflict.isBetweenWorkgroups == own.isBetweenWorkgroups &&
          std::ranges::is_permutation(conflict.ops, own.ops))
        return false;
    }
    return listed < Proof::maxDoubts && other.mayReach(own.ops[0]) &&
           other.mayReach(own.ops[1]);
  });
}

void Proof::findWraps() {
  SmallVector<Doubt *> candidates;
  for (Doubt &doubt : doubts)
    if (auto [conflicts, first, second, shift, parties] =
            doubt.conflict.encounter;
        conflicts->ask(*first, *second, *shift, parties) !=
        Finding::MetInEnumeration)
      candidates.push_back(&doubt);
  if (candidates.empty())
    return;
  TraceOptions unwrapped = options;
  unwrapped.ignoresOverflow = true;
  HazardAnalysis withoutOverflow(kernel, unwrapped);
  candidates = findSettled(candidates, withoutOverflow);
  Budget budget(stepsForWraps - withoutOverflow.getEffort());
  for (int64_t limit : smallLimits) {
    if (candidates.empty() || budget.isSpent())
      break;
    Sizes sizes;
    for (const Doubt *doubt : candidates)
      sizes.add(doubt->conflict.encounter);
    TraceOptions small = options;
    small.claims = sizes.getBounds(kernel, limit);
    HazardAnalysis ofSmallLaunches(kernel, small);
    for (Doubt *doubt : findSettled(candidates, ofSmallLaunches)) {
      doubt->reason = DoubtReason::MayWrap;
      llvm::erase(candidates, doubt);
    }
    budget.spend(ofSmallLaunches.getEffort());
  }
}

Proof::Proof(FuncOp kernel, LaunchAttr launch,
             const VerdictOptions &verdictOptions)
    : Proof(kernel, {.assumeUsualLaunch = true,
                     .launch = launch,
                     .subgroupSize = verdictOptions.subgroupSize,
                     .countsEqualStores = verdictOptions.countsEqualStores,
                     .isPatient = true}) {
  if (launch && (tooLarge || !doubts.empty()))
    dropWhatHoldsInGeneral();
  findWraps();
  if (verdictOptions.assumesNoWrap)
    llvm::erase_if(doubts, [](const Doubt &doubt) {
      return doubt.reason == DoubtReason::MayWrap;
    });
  for (Doubt &doubt : doubts)
    if (doubt.reason != DoubtReason::MayWrap)
      doubt.reason = findReason(kernel, doubt.conflict);
}

std::optional<std::string> Proof::findRemedy(Value memory) {
  auto own = llvm::filter_to_vector(doubts, [&](const Doubt &doubt) {
    return getMemoryOf(doubt) == getMemory(memory);
  });
  if (own.empty() || !canStatePreconditions(kernel) ||
      llvm::any_of(own, [](const Doubt &doubt) {
        return doubt.reason == DoubtReason::Budget;
      }))
    return std::nullopt;
  ClaimAttr remedy = kernel::findRemedy(kernel, options, own);
  return remedy ? std::optional(spellAssume(kernel, remedy)) : std::nullopt;
}
