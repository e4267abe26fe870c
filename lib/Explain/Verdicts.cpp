//===- Verdicts.cpp - A verdict in the user's words -----------------------===//

#include "kernel/Explain/Verdicts.h"
#include "kernel/Dialect/Kernel/IR/Foreign.h"
#include "kernel/Dialect/Kernel/IR/OpenSize.h"

using namespace mlir;
using namespace mlir::kernel;

/// "a", "a and b", "a, b and c".
static std::string list(ArrayRef<std::string> items) {
  if (items.size() == 1)
    return items.front();
  return llvm::join(items.drop_back(), ", ") + " and " + items.back();
}

static std::string quote(StringRef name) { return ("'" + name + "'").str(); }

//===----------------------------------------------------------------------===//
// Doubts
//===----------------------------------------------------------------------===//

static std::string describeDoubt(const Conflict &conflict) {
  return llvm::formatv(
      "could not decide whether {0} and {1} meet, from two {2}",
      describeAccess(conflict.ops[0]), describeAccess(conflict.ops[1]),
      conflict.isBetweenWorkgroups ? "workgroups"
                                   : "invocations of a workgroup");
}

static std::string describeHandOver(FuncOp kernel) {
  std::string text =
      "a hand-over by fences and atomics may order them. A proof "
      "would need each wait to end only after its signal";
  SmallVector<std::string> counters;
  for (Value counter : getCounters(kernel))
    counters.push_back(quote(getMemoryName(counter)));
  if (!counters.empty())
    text += ", and " + list(counters) +
            " to start at zero; but a verdict is for all contents";
  return text;
}

static std::string describeReason(FuncOp kernel, DoubtReason reason) {
  switch (reason) {
  case DoubtReason::MayWrap:
    return "they meet only at sizes at which an index overflows";
  case DoubtReason::NonLinear:
    return "an index multiplies, divides or shifts by what is known only at "
           "run time";
  case DoubtReason::FromData:
    return "an index, or a test that leads to it, comes from data, and a "
           "verdict is for all contents";
  case DoubtReason::HandOver:
    return describeHandOver(kernel);
  case DoubtReason::Divergence:
    return "invocations may go different ways there, and the proof cannot line "
           "them up";
  case DoubtReason::Unmodelled:
    return "they depend on something that the proof does not model";
  case DoubtReason::Budget:
    return "the proof ran out of steps";
  }
  llvm_unreachable("each reason has its case");
}

/// Whether `--arg` could tell a verdict anything.
static bool hasSizes(FuncOp kernel) {
  return llvm::any_of(kernel.getArgumentTypes(), [](Type type) {
    auto reference = cast<RefType>(type);

    return reference.getSpace() == Space::Uniform ||
           getOpenArray(reference.getElement());
  });
}

static std::string advise(FuncOp kernel, const MemoryStory &memory,
                          const GivenFlags &given) {
  DoubtReason reason = *memory.reason;
  SmallVector<std::string> ways, launchFlags;
  if (!memory.remedy.empty())
    ways.push_back("add " + memory.remedy);
  if (reason == DoubtReason::MayWrap && !given.assumeNoWrap)
    ways.push_back("pass --assume-no-wrap");
  if (!given.groups)
    launchFlags.push_back("--groups");
  if (!given.arguments && hasSizes(kernel))
    launchFlags.push_back("--arg");
  if (!launchFlags.empty() && reason != DoubtReason::FromData &&
      reason != DoubtReason::HandOver && ways.empty())
    ways.push_back("judge one launch with " + list(launchFlags));
  if (memory.remedy.empty() && (reason != DoubtReason::MayWrap || ways.empty()))
    ways.push_back("try your own inputs with run -O0 --interpret");
  return "To settle it, " + llvm::join(ways, ", or ");
}

/// The first note is of a pair that has the memory's reason.
static void noteDoubts(FuncOp kernel, const Verdict::Memory &memory,
                       const GivenFlags &given, MemoryStory &story) {
  constexpr size_t maxShown = 3;
  SmallVector<Doubt, 0> doubts = memory.doubts;
  Doubt *lead = llvm::find_if(doubts, [&](const Doubt &doubt) {
    return doubt.reason == memory.reason;
  });
  if (lead != doubts.end())
    std::rotate(doubts.begin(), lead, lead + 1);
  for (const Doubt &doubt : ArrayRef(doubts).take_front(maxShown))
    story.notes.push_back(
        {doubt.conflict.ops[1]->getLoc(), describeDoubt(doubt.conflict)});
  if (!doubts.empty())
    story.notes.front().text +=
        llvm::formatv(": {0}. So '{1}' is unknown ({2}). {3}.",
                      describeReason(kernel, doubts.front().reason), story.name,
                      getName(*memory.reason), advise(kernel, story, given));
}

//===----------------------------------------------------------------------===//
// Stories
//===----------------------------------------------------------------------===//

static MemoryStory tellMemory(FuncOp kernel, const Verdict::Memory &memory,
                              const GivenFlags &given) {
  Space space = memory.getSpace();
  MemoryStory story = {
      memory.getName().str(),
      space == Space::Storage ? "buffer" : stringifySpace(space), memory.kind,
      memory.reason, memory.findRemedy().value_or("")};
  if (const std::optional<Witness> &witness = memory.witness)
    story.race = {
        {witness->first.access->getLoc(), witness->second.access->getLoc()},
        describe(*witness, story.remedy),
        "-O0 --interpret" + given.ofSource + " " +
            getFlags(kernel, witness->inputs)};
  else
    noteDoubts(kernel, memory, given, story);
  return story;
}

/// Leaves out the memories that nothing writes.
static std::optional<std::string> describeProven(const Verdict &verdict) {
  SmallVector<std::string> names;
  for (const Verdict::Memory &memory : verdict.memories)
    if (memory.kind == Verdict::Kind::RaceFree &&
        !cast<RefType>(memory.root.getType()).getReadOnly())
      names.push_back(quote(memory.getName()));
  if (names.empty())
    return std::nullopt;
  return list(names) + (names.size() == 1 ? " is" : " are") +
         " proven race-free";
}

/// Vulkan's memory model calls them a race, and our languages' does not.
static std::vector<VerdictNote> noteEqualStores(FuncOp kernel,
                                                const Verdict &verdict) {
  auto [first, second] = verdict.equalStores;
  if (!first || !isForeign(kernel))
    return {};
  return {{second->getLoc(),
           describeAccess(first) +
               " may meet this one in another invocation. That is excused, "
               "since both store the same value and nothing reads it"}};
}

static std::vector<VerdictNote> noteKernel(FuncOp kernel,
                                           const Verdict &verdict) {
  Location location = kernel.getLoc();
  if (verdict.kind == Verdict::Kind::RaceFree)
    return noteEqualStores(kernel, verdict);
  if (hasOpenSize(kernel))
    return {{location, "a verdict needs the workgroup size; give it with " +
                           getSizeFlag(kernel).str()}};
  std::vector<VerdictNote> notes;
  if (staysAsWritten(kernel))
    notes.push_back({location,
                     "nothing is proven, since a barrier is not known to be "
                     "uniform; try your own inputs with run -O0 --interpret"});
  if (verdict.isTooLarge)
    notes.push_back({location,
                     "this kernel is too large to be proven; try your "
                     "own inputs with run -O0 --interpret"});
  if (const Conflict *own = llvm::find_if(
          verdict.conflicts,
          [](const Conflict &conflict) { return !conflict.roots[0]; });
      own != verdict.conflicts.end())
    notes.push_back({own->ops[1]->getLoc(),
                     describeDoubt(*own) +
                         ": the proof does not know what memory it touches"});
  bool mayOnlyWrap =
      notes.empty() &&
      llvm::all_of(verdict.memories, [](const Verdict::Memory &memory) {
        return memory.kind == Verdict::Kind::RaceFree ||
               memory.reason == DoubtReason::MayWrap;
      });
  if (mayOnlyWrap)
    notes.push_back({location, "only an overflow is in doubt; the kernel is "
                               "otherwise proven race-free"});
  else if (std::optional<std::string> proven = describeProven(verdict))
    notes.push_back({location, *proven});
  return notes;
}

VerdictStory kernel::tellVerdict(FuncOp kernel, const Verdict &verdict,
                                 const GivenFlags &given) {
  VerdictStory story = {kernel.getName().str(), kernel.getLoc(), verdict.kind};
  for (const Verdict::Memory &memory : verdict.memories)
    story.memories.push_back(tellMemory(kernel, memory, given));
  story.notes = noteKernel(kernel, verdict);
  return story;
}

void kernel::emitDiagnostics(const VerdictStory &story) {
  for (const MemoryStory &memory : story.memories) {
    if (!memory.race)
      continue;
    InFlightDiagnostic warning =
        emitWarning(memory.race->locations[1], memory.race->text);
    warning.attachNote(memory.race->locations[0]) << "the other access is here";
    warning.attachNote(story.location)
        << "to see it, run with " << memory.race->flags;
  }
  for (const MemoryStory &memory : story.memories)
    for (const VerdictNote &note : memory.notes)
      emitRemark(note.location, note.text);
  for (const VerdictNote &note : story.notes)
    emitRemark(note.location, note.text);
}
