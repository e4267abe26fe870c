//===- Races.cpp - The verdict on a kernel --------------------------------===//

#include "kernel/Analysis/Races/Races.h"
#include "kernel/Dialect/Kernel/IR/OpenSize.h"
#include "kernel/Dialect/Kernel/IR/Origin.h"
#include "kernel/Dialect/Kernel/IR/Touches.h"

using namespace mlir;
using namespace mlir::kernel;

StringRef Verdict::getName() const {
  return kind == Kind::RaceFree ? "race-free"
         : kind == Kind::Race   ? "race"
                                : "unknown";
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

/// Gives nothing if the kernel is too large.
static std::optional<SmallVector<Conflict>>
findConflicts(FuncOp kernel, const TraceOptions &options,
              bool betweenWorkgroups, size_t limit = SIZE_MAX) {
  HazardAnalysis analysis(kernel, options);
  std::optional<SmallVector<Conflict>> conflicts =
      analysis.findConflictsWithinWorkgroup(limit);
  if (!conflicts || !betweenWorkgroups)
    return conflicts;
  std::optional<SmallVector<Conflict>> more =
      analysis.findConflictsBetweenWorkgroups(limit);
  if (!more)
    return std::nullopt;
  llvm::append_range(*conflicts, *more);
  return conflicts;
}

/// An opaque op may have memory of its own, which no root stands for.
static void doubtOpaqueOps(FuncOp kernel, Verdict &verdict) {
  kernel.getBody().walk([&](Operation *op) {
    if (!isOpaque(op))
      return WalkResult::advance();
    verdict = {Verdict::Kind::Unknown, {Conflict{.ops = {op, op}}}};
    return WalkResult::interrupt();
  });
}

Verdict kernel::judgeRaces(FuncOp kernel) {
  return hasOpenSize(kernel) ? Verdict{Verdict::Kind::Unknown}
                             : judgeRacesAsSized(kernel);
}

Verdict kernel::judgeRacesAsSized(FuncOp kernel) {
  Verdict verdict;
  for (LaunchAttr launch : getLaunches(kernel)) {
    auto conflicts =
        findConflicts(kernel, {/*assumeUsualLaunch=*/true, launch},
                      /*betweenWorkgroups=*/true, Verdict::maxConflicts);
    if (conflicts && conflicts->empty())
      continue;
    verdict.witness = findWitness(kernel, launch, /*onlyCertain=*/false);
    verdict.kind =
        verdict.witness ? Verdict::Kind::Race : Verdict::Kind::Unknown;
    verdict.conflicts = conflicts.value_or(SmallVector<Conflict>());
    if (verdict.witness)
      break;
  }
  if (verdict.kind == Verdict::Kind::RaceFree)
    doubtOpaqueOps(kernel, verdict);
  return verdict;
}

std::optional<Witness> kernel::findCertainRace(FuncOp kernel) {
  for (LaunchAttr launch : getLaunches(kernel)) {
    bool hasSeveral = launch && *llvm::max_element(launch.getGroups()) > 1;
    auto conflicts = findConflicts(kernel, {/*assumeUsualLaunch=*/true, launch},
                                   hasSeveral, /*limit=*/1);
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
    auto conflicts = findConflicts(kernel, options, /*betweenWorkgroups=*/true);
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

static StringRef getVerb(AccessOpInterface access) {
  return isa<AtomicOp>(access) ? "atomic" : access.writes() ? "write" : "read";
}

std::string kernel::describeAccess(Operation *op) {
  if (isOpaque(op))
    return llvm::formatv("the '{0}' at line {1}", op->getName().getStringRef(),
                         getLine(op->getLoc()));
  auto access = dyn_cast<AccessOpInterface>(op);
  if (!access)
    return llvm::formatv("the fence at line {0}", getLine(op->getLoc()));
  return llvm::formatv("the {0} {1} '{2}' at line {3}", getVerb(access),
                       isa<AtomicOp>(op) ? "on" : "of",
                       getMemoryName(access.getRoot()), getLine(op->getLoc()));
}

static std::string describe(const Witness::Side &side, bool withWorkgroup) {
  std::string text = llvm::formatv("invocation {0}", side.localIndex);
  if (withWorkgroup)
    text += llvm::formatv(" of workgroup ({0}, {1}, {2})", side.workgroup[0],
                          side.workgroup[1], side.workgroup[2]);
  return text;
}

static StringRef advise(const Witness &witness) {
  AccessOpInterface first = witness.first.access;
  if (witness.first.workgroup != witness.second.workgroup)
    return "No barrier orders workgroups: use an atomic, give each an element "
           "of its own, or launch twice";
  if (first == witness.second.access)
    return "Use an atomic, or give each invocation an element of its own";
  if (first.getSpace() == Space::Shared)
    return "Put a barrier between the two, or let --fix-barriers do so";
  return "Put a memory barrier and a barrier between the two, or let "
         "--fix-barriers do so";
}

InFlightDiagnostic kernel::reportRace(const Witness &witness,
                                      DiagnosticSeverity severity) {
  AccessOpInterface first = witness.first.access,
                    second = witness.second.access;
  bool withWorkgroup = witness.first.workgroup != witness.second.workgroup;
  std::string element = getMemoryName(first.getRoot()).str();
  for (uint32_t index : witness.element)
    element += llvm::formatv("[{0}]", index);
  InFlightDiagnostic report =
      first->getContext()->getDiagEngine().emit(second->getLoc(), severity);
  report << "race on " << element << ": nothing orders this " << getVerb(second)
         << " by " << ::describe(witness.second, withWorkgroup) << " and the "
         << getVerb(first) << " at line " << getLine(first->getLoc()) << " by "
         << ::describe(witness.first, withWorkgroup) << ". " << advise(witness)
         << ".";
  report.attachNote(first->getLoc()) << "the other access is here";
  return report;
}
