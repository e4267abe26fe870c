//===- Races.cpp - The verdict on a kernel --------------------------------===//

#include "kernel/Analysis/Races/Races.h"
#include "Choices.h"
#include "WitnessSearch.h"
#include "kernel/Dialect/Kernel/IR/Foreign.h"
#include "kernel/Dialect/Kernel/IR/OpenSize.h"
#include "kernel/Dialect/Kernel/IR/Touches.h"

using namespace mlir;
using namespace mlir::kernel;

StringRef kernel::getName(Verdict::Kind kind) {
  return kind == Verdict::Kind::RaceFree ? "race-free"
         : kind == Verdict::Kind::Race   ? "race"
                                         : "unknown";
}

StringRef Verdict::getName() const { return kernel::getName(kind); }

StringRef kernel::getName(DoubtReason reason) {
  // In the order of the reasons.
  constexpr StringLiteral names[] = {"may-wrap",  "non-linear", "from-data",
                                     "hand-over", "divergence", "unmodelled",
                                     "budget"};
  return names[llvm::to_underlying(reason)];
}

StringRef Verdict::Memory::getName() const { return getMemoryName(root); }

Space Verdict::Memory::getSpace() const {
  return cast<RefType>(root.getType()).getSpace();
}

std::optional<std::string> Verdict::Memory::findRemedy() const {
  if (kind == Kind::RaceFree || !proof || (witness && witness->isCertain))
    return std::nullopt;
  return proof->findRemedy(getMemory(root));
}

/// One launch that stands for all of `launches`, and beside it those with more
/// workgroups than an open count is taken to have.
static SmallVector<LaunchAttr> generalize(ArrayRef<LaunchAttr> launches) {
  SmallVector<LaunchAttr> general;
  SmallVector<int64_t> groups(launches.front().getGroups());
  for (LaunchAttr launch : launches) {
    if (*llvm::max_element(launch.getGroups()) > usualWorkgroupCount)
      general.push_back(launch);
    for (auto [count, own] : llvm::zip_equal(groups, launch.getGroups()))
      count = count == own ? count : -1;
  }
  MLIRContext *context = launches.front().getContext();
  general.push_back(
      LaunchAttr::get(context, groups, DictionaryAttr::get(context)));
  return general;
}

SmallVector<LaunchAttr> kernel::getLaunches(FuncOp kernel) {
  // Each costs an analysis.
  constexpr size_t maxLaunches = 16;
  llvm::SetVector<LaunchAttr> launches;
  if (ArrayAttr known = kernel.getLaunchesAttr())
    launches.insert_range(known.getAsRange<LaunchAttr>());
  if (launches.empty())
    return {LaunchAttr()};
  return launches.size() > maxLaunches ? generalize(launches.getArrayRef())
                                       : llvm::to_vector(launches);
}

/// Takes each memory for proven.
static Verdict listMemories(FuncOp kernel) {
  Verdict verdict;
  for (SharedOp shared : kernel.getOps<SharedOp>())
    verdict.memories.push_back({shared});
  for (Value parameter : kernel.getArguments())
    if (!isView(parameter) &&
        getSpaces(cast<RefType>(parameter.getType()).getSpace()) !=
            Spaces::None)
      verdict.memories.push_back({parameter});
  return verdict;
}

/// A memory is `MayWrap` only if it has no other doubt.
static void addReason(Verdict::Memory &memory, DoubtReason reason) {
  memory.kind = std::max(memory.kind, Verdict::Kind::Unknown);
  if (memory.reason.value_or(DoubtReason::MayWrap) == DoubtReason::MayWrap)
    memory.reason = reason;
}

/// For a kernel of which nothing could be proven.
static void doubtAll(Verdict &verdict, DoubtReason reason) {
  verdict.kind = std::max(verdict.kind, Verdict::Kind::Unknown);
  for (Verdict::Memory &memory : verdict.memories)
    if (!cast<RefType>(memory.root.getType()).getReadOnly() &&
        !memory.root.use_empty() && !memory.witness)
      addReason(memory, reason);
}

static void addDoubt(Verdict &verdict, const Doubt &doubt,
                     const std::shared_ptr<Proof> &proof) {
  auto isSame = [&](const Conflict &other) {
    return other.ops == doubt.conflict.ops &&
           other.roots == doubt.conflict.roots &&
           other.isBetweenWorkgroups == doubt.conflict.isBetweenWorkgroups;
  };
  bool isNew = llvm::none_of(verdict.conflicts, isSame);
  if (isNew)
    verdict.conflicts.push_back(doubt.conflict);
  verdict.kind = std::max(verdict.kind, Verdict::Kind::Unknown);
  for (Verdict::Memory &memory : verdict.memories) {
    if (!concerns(doubt, memory.root))
      continue;
    if (isNew)
      memory.doubts.push_back(doubt);
    if (!memory.proof)
      memory.proof = proof;
    if (!memory.witness)
      addReason(memory, doubt.reason);
  }
}

static void addWitnesses(Verdict &verdict, FuncOp kernel, LaunchAttr launch,
                         const std::shared_ptr<Proof> &proof,
                         const VerdictOptions &options) {
  SmallVector<Value> wanted;
  for (const Verdict::Memory &memory : verdict.memories)
    if (memory.kind == Verdict::Kind::Unknown)
      wanted.push_back(memory.root);
  Witnesses witnesses =
      findWitnesses(kernel, launch, options.subgroupSize, wanted, proof.get());
  for (Verdict::Memory &memory : verdict.memories) {
    const auto *found = witnesses.find(memory.root);
    if (found == witnesses.end())
      continue;
    memory.kind = verdict.kind = Verdict::Kind::Race;
    memory.reason.reset();
    memory.witness = found->second;
    memory.proof = proof;
  }
  if (!verdict.witness && !witnesses.empty())
    verdict.witness = witnesses.front().second;
}

/// An opaque op may have memory of its own, which no root stands for.
static void doubtOpaqueOps(FuncOp kernel, Verdict &verdict) {
  kernel.getBody().walk([&](Operation *op) {
    if (!isOpaque(op))
      return WalkResult::advance();
    addDoubt(verdict, {{.ops = {op, op}}, DoubtReason::Unmodelled}, nullptr);
    return WalkResult::interrupt();
  });
}

Verdict kernel::judgeRaces(FuncOp kernel, const VerdictOptions &options) {
  if (!hasOpenSize(kernel))
    return judgeRacesAsSized(kernel, options);
  Verdict verdict = listMemories(kernel);
  doubtAll(verdict, DoubtReason::Unmodelled);
  return verdict;
}

Verdict kernel::judgeRacesAsSized(FuncOp kernel,
                                  const VerdictOptions &options) {
  Verdict verdict = listMemories(kernel);
  for (LaunchAttr launch : getLaunches(kernel)) {
    auto proof = std::make_shared<Proof>(kernel, launch, options);
    for (const Doubt &doubt : proof->getDoubts())
      addDoubt(verdict, doubt, proof);
    verdict.isTooLarge |= proof->isTooLarge();
    if (proof->isTooLarge())
      doubtAll(verdict, DoubtReason::Budget);
    if (staysAsWritten(kernel))
      doubtAll(verdict, DoubtReason::Divergence);
    if (!verdict.equalStores[0])
      verdict.equalStores = proof->getEqualStores();
    if (proof->isTooLarge() || !proof->getDoubts().empty())
      addWitnesses(verdict, kernel, launch, proof, options);
  }
  if (verdict.kind == Verdict::Kind::RaceFree)
    doubtOpaqueOps(kernel, verdict);
  return verdict;
}

PreconditionAttr kernel::findBrokenPrecondition(FuncOp kernel,
                                                const VerdictOptions &options) {
  for (PreconditionAttr precondition : getStatedPreconditions(kernel))
    for (LaunchAttr launch : getLaunches(kernel))
      if (Choices(kernel, launch, options.subgroupSize)
              .isRefuted(precondition.getClaim()))
        return precondition;
  return nullptr;
}

std::optional<Witness> kernel::findCertainRace(FuncOp kernel) {
  for (LaunchAttr launch : getLaunches(kernel)) {
    bool hasSeveral = launch && *llvm::max_element(launch.getGroups()) > 1;
    HazardAnalysis analysis(kernel,
                            {.assumeUsualLaunch = true, .launch = launch});
    auto conflicts = hasSeveral
                         ? analysis.findConflicts(/*limit=*/1)
                         : analysis.findConflictsWithinWorkgroup(/*limit=*/1);
    if (conflicts && conflicts->empty())
      continue;
    if (std::optional<Witness> witness =
            findWitness(kernel, launch, /*onlyCertain=*/true))
      return witness;
  }
  return std::nullopt;
}

/// Starts by trusting every load, and gives up those that then may race. What
/// is left holds by induction: the first load to differ would have to race
/// while all before it agreed.
DenseSet<Operation *> kernel::findStableLoads(FuncOp kernel) {
  DenseSet<Operation *> stable;
  kernel.walk([&](LoadOp load) {
    if (getSpaces(load.getRoot().getType().getSpace()) != Spaces::None &&
        !findOpaqueAncestor(load))
      stable.insert(load);
  });
  TraceOptions options;
  options.stableLoads = &stable;
  for (unsigned round = 0; round < 8; ++round) {
    auto conflicts = HazardAnalysis(kernel, options).findConflicts();
    if (!conflicts)
      break;
    size_t before = stable.size();
    for (const Conflict &conflict : *conflicts)
      for (Operation *op : conflict.ops)
        stable.erase(op);
    if (stable.size() == before)
      return stable;
  }
  return {};
}
