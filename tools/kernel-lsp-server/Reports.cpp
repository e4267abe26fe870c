//===- Reports.cpp - What the checks say of a document --------------------===//

#include "Reports.h"
#include "Analysis.h"
#include "kernel/Dialect/Kernel/IR/Foreign.h"
#include "kernel/Dialect/Kernel/IR/OpenSize.h"
#include "kernel/Dialect/Kernel/IR/Origin.h"
#include "kernel/Driver/DiagnosticRecorder.h"
#include "kernel/Driver/Explanation.h"
#include "llvm/Support/Path.h"

#include <set>

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::editor;

//===----------------------------------------------------------------------===//
// Diagnostics
//===----------------------------------------------------------------------===//

static json::Object makeDiagnostic(lsp::Range range,
                                   lsp::DiagnosticSeverity severity,
                                   const Twine &message) {
  return json::Object{{"range", range},
                      {"severity", llvm::to_underlying(severity)},
                      {"source", "kernelc"},
                      {"message", makeUTF8(message.str())},
                      {"relatedInformation", json::Array()}};
}

json::Value editor::makeFailure(const Twine &message) {
  return makeDiagnostic({}, lsp::DiagnosticSeverity::Error, message);
}

static TextRange trim(const Text &text, TextRange range) {
  StringRef piece = text.slice(range);
  size_t begin = range.end - piece.ltrim().size();
  return {begin, begin + piece.trim().size()};
}

/// The line that includes `file`; or else the first that includes anything.
static TextRange findInclusion(const Text &text, StringRef file) {
  std::optional<TextRange> first;
  StringRef source = text.getSource();
  for (size_t at = source.find("#include"); at != StringRef::npos;
       at = source.find("#include", at + 1)) {
    TextRange line = trim(text, text.getLine(at));
    if (line.begin != at)
      continue;
    if (text.slice(line).contains(llvm::sys::path::filename(file)))
      return line;
    first = first.value_or(line);
  }
  return first.value_or(TextRange());
}

namespace {
/// Turns recorded diagnostics into the protocol's.
class DiagnosticList {
public:
  DiagnosticList(const Document &document, const Analysis &analysis)
      : document(document), analysis(analysis) {}

  void add(const RecordedDiagnostic &diagnostic);
  json::Array take() { return std::move(list); }

private:
  TextRange getRange(FileLineColRange span) const;
  void addNote(FileLineColRange span, StringRef message);

  const Document &document;
  const Analysis &analysis;
  json::Array list;
};
} // namespace

TextRange DiagnosticList::getRange(FileLineColRange span) const {
  const Text &text = document.text;
  std::optional<TextRange> range = analysis.locate(span);
  if (!range)
    return span ? findInclusion(text, span.getFilename()) : TextRange();
  // Of glslang's messages, only the line is known.
  bool isLine = range->begin == range->end && span.getStartColumn() == 1;
  return isLine ? trim(text, text.getLine(range->begin)) : *range;
}

void DiagnosticList::addNote(FileLineColRange span, StringRef message) {
  json::Object location = document.getLocation(getRange(span));
  if (span && !analysis.locate(span)) {
    SmallString<128> path(span.getFilename().getValue());
    llvm::sys::path::remove_dots(path, /*remove_dot_dot=*/true);
    int line = static_cast<int>(std::max(span.getStartLine(), 1U) - 1);
    if (auto uri = llvm::expectedToOptional(lsp::URIForFile::fromFile(path)))
      location = json::Object{{"uri", uri->uri().str()},
                              {"range", lsp::Range(lsp::Position(line))}};
  }
  list.back()
      .getAsObject()
      ->getArray("relatedInformation")
      ->push_back(json::Object{{"location", std::move(location)},
                               {"message", makeUTF8(message)}});
}

void DiagnosticList::add(const RecordedDiagnostic &diagnostic) {
  const auto &[severity, span, message] = diagnostic;
  if (severity == DiagnosticSeverity::Note && !list.empty())
    return addNote(span, message);
  auto rank = severity == DiagnosticSeverity::Error
                  ? lsp::DiagnosticSeverity::Error
              : severity == DiagnosticSeverity::Warning
                  ? lsp::DiagnosticSeverity::Warning
                  : lsp::DiagnosticSeverity::Information;
  lsp::Range range = document.text.getRange(getRange(span));
  if (!span || analysis.locate(span))
    return list.push_back(makeDiagnostic(range, rank, message));
  list.push_back(makeDiagnostic(range, rank,
                                llvm::sys::path::filename(span.getFilename()) +
                                    ":" + Twine(span.getStartLine()) + ": " +
                                    message));
  addNote(span, "it is here");
}

//===----------------------------------------------------------------------===//
// Verdicts
//===----------------------------------------------------------------------===//

static std::string explainDoubt(FuncOp kernel, const Verdict &verdict) {
  if (hasOpenSize(kernel))
    return ("the workgroup size is not known; give it with the setting '" +
            getSizeFlag(kernel).ltrim('-').take_while(llvm::isAlpha) + "'")
        .str();
  if (staysAsWritten(kernel))
    return "a barrier is not known to be uniform";
  SmallVector<std::string> doubts;
  for (const Verdict::Memory &memory : verdict.memories)
    if (memory.kind == Verdict::Kind::Unknown && memory.reason)
      doubts.push_back(llvm::formatv("'{0}' ({1})", memory.getName(),
                                     getName(*memory.reason)));
  if (!doubts.empty())
    return "no proof for " + llvm::join(doubts, ", ");
  return verdict.isTooLarge ? "the kernel is too large to be proven"
                            : "the proof does not model all that it touches";
}

static std::string explainVerdict(FuncOp kernel, const Verdict &verdict) {
  if (verdict.kind == Verdict::Kind::RaceFree)
    return "proven for all data";
  if (!verdict.witness)
    return explainDoubt(kernel, verdict);
  const Witness &race = *verdict.witness;
  return describeAccess(race.first.access) + " meets " +
         describeAccess(race.second.access) +
         (isWithinWorkgroup(race) ? "" : " in another workgroup");
}

namespace {
struct Lens {
  TextRange range;
  Verdict::Kind kind;
  std::string reason;
};
} // namespace

/// A `gpu fn` is a kernel for each block that it is launched with, and shows
/// the worst of their verdicts.
static void addLens(std::map<size_t, Lens> &lenses, Lens lens) {
  auto [entry, isNew] = lenses.try_emplace(lens.range.begin, lens);
  if (lens.kind > entry->second.kind)
    entry->second = lens;
}

static json::Object makeLens(const Text &text, const Lens &lens) {
  // The protocol wants a lens on one line.
  TextRange range = {
      lens.range.begin,
      std::min(lens.range.end, text.getLine(lens.range.begin).end)};
  std::string title = (getName(lens.kind) + ": " + lens.reason).str();
  return json::Object{
      {"range", text.getRange(range)},
      {"command", json::Object{{"title", makeUTF8(title)}, {"command", ""}}}};
}

/// Most kernels race on a buffer if they are given absurd sizes, and an editor
/// knows nothing of the launch. The lens tells of those races.
static bool deservesWarning(const Witness &race) {
  AccessOpInterface access = race.first.access;
  return race.isCertain || access.getSpace() == Space::Shared;
}

json::Value editor::checkDocument(const Document &document,
                                  const ImportOptions &options) {
  Analysis analysis(document, options);
  DiagnosticRecorder recorder(analysis.getContext());
  std::map<size_t, Lens> lenses;
  bool hasRace = false;
  for (FuncOp kernel : succeeded(analysis.run()) ? analysis.getKernels()
                                                 : SmallVector<FuncOp>()) {
    Verdict verdict = judgeRaces(kernel);
    addLens(lenses, {analysis.locate(kernel.getLoc()).value_or(TextRange()),
                     verdict.kind, explainVerdict(kernel, verdict)});
    for (const Witness &race : findRaces(kernel, verdict)) {
      if (deservesWarning(race))
        reportRace(race, DiagnosticSeverity::Warning);
      hasRace = true;
    }
  }

  DiagnosticList diagnostics(document, analysis);
  for (const RecordedDiagnostic &diagnostic : recorder.get())
    diagnostics.add(diagnostic);
  json::Array shown;
  for (const Lens &lens : llvm::make_second_range(lenses))
    shown.push_back(makeLens(document.text, lens));
  return json::Object{{"diagnostics", diagnostics.take()},
                      {"lenses", std::move(shown)},
                      {"hasRace", hasRace}};
}

//===----------------------------------------------------------------------===//
// Barriers
//===----------------------------------------------------------------------===//

std::optional<Description> editor::describeBarrier(const Document &document,
                                                   const ImportOptions &options,
                                                   size_t offset) {
  Analysis analysis(document, options);
  Explainer explainer(analysis.getContext());
  if (failed(analysis.run()))
    return std::nullopt;
  auto isUnderCursor = [&](Location location) {
    return analysis.locate(location).value_or(TextRange()).contains(offset);
  };

  // A barrier in a function has a story for each of its calls.
  llvm::SetVector<std::string, std::vector<std::string>, std::set<std::string>>
      stories;
  TextRange range;
  for (FuncOp kernel : analysis.getKernels()) {
    WalkResult search = kernel.walk([&](Operation *op) {
      return isa<BarrierOp, FenceOp>(op) && isUnderCursor(op->getLoc())
                 ? WalkResult::interrupt()
                 : WalkResult::advance();
    });
    if (!search.wasInterrupted())
      continue;
    FailureOr<Explanation> explanation = explainer.explain(kernel, {});
    if (failed(explanation))
      return std::nullopt;
    for (const BarrierStory &story : explanation->barriers) {
      if (!isUnderCursor(story.location))
        continue;
      stories.insert("In " + explanation->kernel + ", " + describe(story));
      range = analysis.locate(story.location).value_or(range);
    }
  }
  if (stories.empty())
    return std::nullopt;
  return Description{range, llvm::join(stories, "\n")};
}
