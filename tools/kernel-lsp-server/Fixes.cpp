//===- Fixes.cpp - Mend races in the text ---------------------------------===//
//
// The pass behind `--fix-barriers` says between which two ops a barrier goes.
// That suggests places among the statements, but is not one: the ops may be of
// one statement, of a function, or of a branch that the pass has split. So each
// place is tried. It is taken if the edited text compiles, has no barrier that
// may be divergent, and leaves the pass less to do.
//
//===----------------------------------------------------------------------===//

#include "Fixes.h"
#include "Analysis.h"
#include "Statements.h"
#include "kernel/Dialect/Kernel/IR/Foreign.h"
#include "kernel/Dialect/Kernel/IR/Origin.h"
#include "kernel/Transforms/Passes.h"
#include "mlir/Pass/PassManager.h"

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::editor;

namespace {
/// A barrier that the pass made, or made order more.
struct Need {
  BarrierOp barrier;
  bool isWritten;
};

/// The two accesses, where they are in the text as the editor has it.
using Race = std::array<TextRange, 2>;

/// What is left to do in a kernel.
struct Outcome {
  std::vector<Race> races;
  size_t needCount = 0;
};

/// Mends one kernel, which it changes.
class Mender {
public:
  Mender(const Document &document, Analysis &analysis, FuncOp kernel)
      : document(document), analysis(analysis), kernel(kernel) {}

  std::optional<json::Object> mend();

private:
  SmallVector<TextRange> findAround(Location location) const;
  std::vector<Insertion> suggest(Need need) const;
  /// None if the text with `insertions` is worse in some way.
  std::optional<Outcome> tryOut(ArrayRef<Insertion> insertions) const;
  json::Object makeAction(ArrayRef<Insertion> insertions) const;

  const Document &document;
  Analysis &analysis;
  FuncOp kernel;
  std::vector<TextRange> statements;
};
} // namespace

/// Those within a workgroup. An access in another file counts as its call.
static std::vector<Race> locateRaces(const Analysis &analysis, FuncOp kernel) {
  auto locate = [&](Operation *access) {
    std::optional<TextRange> range = analysis.locate(access->getLoc());
    for (Location call : getCallSites(access->getLoc()))
      range = range ? range : analysis.locate(call);
    return range.value_or(TextRange());
  };
  std::vector<Race> races;
  for (const Witness &race : findRaces(kernel, judgeRaces(kernel)))
    if (isWithinWorkgroup(race))
      races.push_back({locate(race.first.access), locate(race.second.access)});
  return races;
}

static std::vector<Need> insertBarriers(FuncOp kernel) {
  DenseMap<Operation *, Spaces> written;
  kernel.walk(
      [&](BarrierOp barrier) { written[barrier] = barrier.getSpaces(); });
  auto manager = PassManager::on<FuncOp>(kernel.getContext());
  manager.addPass(createInsertBarriersPass());
  // It fails if a race is left, but has mended the others.
  (void)manager.run(kernel);
  std::vector<Need> needs;
  kernel.walk([&](BarrierOp barrier) {
    auto old = written.find(barrier);
    if (old == written.end() || old->second != barrier.getSpaces())
      needs.push_back({barrier, old != written.end()});
  });
  return needs;
}

//===----------------------------------------------------------------------===//
// Places
//===----------------------------------------------------------------------===//

/// The statements that an op at `location` may belong to, the likeliest first.
/// A call comes before the function that it calls, which has other callers.
SmallVector<TextRange> Mender::findAround(Location location) const {
  SmallVector<Location> sites = {location};
  llvm::append_range(sites, getCallSites(location));
  SmallVector<TextRange> found;
  for (Location site : llvm::reverse(sites)) {
    std::optional<TextRange> range = analysis.locate(site);
    if (!range)
      continue;
    auto outer = llvm::find_if(llvm::reverse(statements), [&](TextRange each) {
      return each.contains(range->begin);
    });
    if (outer != statements.rend())
      found.push_back(*outer);
    // In a shader, a location is a whole line.
    for (TextRange statement : statements)
      if (statement.begin > range->begin &&
          statement.begin <
              std::min(range->end, document.text.getLine(range->begin).end))
        found.push_back(statement);
  }
  return found;
}

std::vector<Insertion> Mender::suggest(Need need) const {
  constexpr size_t maxPlaces = 12;
  const Language &language = *document.language;
  Spaces spaces = need.barrier.getSpaces();
  SmallVector<StringRef> words = need.isWritten
                                     ? spellFences(language, spaces)
                                     : spellBarrier(language, spaces);
  std::vector<Insertion> places;
  auto addBeside = [&](Operation *op, bool isBefore) {
    if (!op || op->hasTrait<OpTrait::IsTerminator>() || words.empty())
      return;
    for (TextRange statement : findAround(op->getLoc())) {
      Insertion place = isBefore ? insertBefore(document, statement, words)
                                 : insertAfter(document, statement, words);
      if (places.size() < maxPlaces && !llvm::is_contained(places, place))
        places.push_back(place);
    }
  };
  Operation *next = need.barrier, *previous = need.barrier;
  if (need.isWritten)
    addBeside(next, /*isBefore=*/true);
  // An op may have the location of a loop's head, or of a declaration.
  while (!need.isWritten && (next || previous) && places.size() < maxPlaces) {
    next = next ? next->getNextNode() : nullptr;
    previous = previous ? previous->getPrevNode() : nullptr;
    addBeside(next, /*isBefore=*/true);
    addBeside(previous, /*isBefore=*/false);
  }
  return places;
}

//===----------------------------------------------------------------------===//
// Trials
//===----------------------------------------------------------------------===//

/// Where `offset` was before `insertions`, which are in order.
static size_t undo(ArrayRef<Insertion> insertions, size_t offset) {
  for (const Insertion &insertion : insertions)
    if (offset > insertion.offset)
      offset -= std::min(insertion.text.size(), offset - insertion.offset);
  return offset;
}

static size_t countDoubtedKernels(Analysis &analysis) {
  return llvm::count_if(analysis.getKernels(), staysAsWritten);
}

std::optional<Outcome> Mender::tryOut(ArrayRef<Insertion> insertions) const {
  Document edited = document;
  for (const auto &[offset, text] : llvm::reverse(insertions))
    edited.text = edited.text.replace(TextRange{offset, offset}, text);
  Analysis trial(edited, analysis.getOptions().import);
  if (failed(trial.run()) ||
      countDoubtedKernels(trial) > countDoubtedKernels(analysis))
    return std::nullopt;
  // A `forall` is named after its line, which may have moved.
  SmallVector<FuncOp> before = analysis.getKernels(),
                      after = trial.getKernels();
  if (before.size() != after.size())
    return std::nullopt;
  FuncOp mended = after[llvm::find(before, kernel) - before.begin()];
  Outcome outcome = {locateRaces(trial, mended)};
  for (Race &race : outcome.races)
    for (TextRange &access : race)
      access = {undo(insertions, access.begin), undo(insertions, access.end)};
  outcome.needCount = insertBarriers(mended).size();
  return outcome;
}

json::Object Mender::makeAction(ArrayRef<Insertion> insertions) const {
  json::Array edits;
  for (const auto &[offset, text] : insertions)
    edits.push_back(
        lsp::TextEdit{document.text.getRange({offset, offset}), text});
  std::string title =
      edits.size() == 1
          ? "Insert the missing barrier"
          : llvm::formatv("Insert the {0} missing barriers", edits.size())
                .str();
  json::Object changes{{document.uri, std::move(edits)}};
  return json::Object{{"title", title},
                      {"kind", "quickfix"},
                      {"isPreferred", true},
                      {"edit", json::Object{{"changes", std::move(changes)}}}};
}

static bool isSameRace(const Race &left, const Race &right) {
  return std::minmax(left[0].begin, left[1].begin) ==
         std::minmax(right[0].begin, right[1].begin);
}

std::optional<json::Object> Mender::mend() {
  std::vector<Race> races = locateRaces(analysis, kernel);
  if (races.empty())
    return std::nullopt;
  statements = findStatements(document, analysis.getOptions().import);
  std::vector<Need> needs = insertBarriers(kernel);
  std::vector<Insertion> chosen;
  Outcome best = {races, needs.size()};
  for (Need need : needs) {
    for (const Insertion &place : suggest(need)) {
      std::vector<Insertion> insertions = chosen;
      insertions.insert(std::ranges::upper_bound(insertions, place.offset, {},
                                                 &Insertion::offset),
                        place);
      std::optional<Outcome> outcome = tryOut(insertions);
      if (!outcome || outcome->needCount >= best.needCount)
        continue;
      chosen = std::move(insertions);
      best = std::move(*outcome);
      break;
    }
  }

  json::Array accesses;
  for (const Race &race : races)
    if (llvm::none_of(best.races,
                      [&](const Race &left) { return isSameRace(race, left); }))
      for (TextRange access : race)
        accesses.push_back(document.text.getRange(access));
  if (accesses.empty())
    return std::nullopt;
  return json::Object{{"action", makeAction(chosen)},
                      {"accesses", std::move(accesses)}};
}

json::Value editor::findFixes(const Document &document,
                              const ImportOptions &options) {
  Analysis analysis(document, options);
  json::Array fixes;
  if (failed(analysis.run()))
    return fixes;
  for (FuncOp kernel : analysis.getKernels())
    if (auto fix = Mender(document, analysis, kernel).mend())
      fixes.push_back(std::move(*fix));
  return fixes;
}
