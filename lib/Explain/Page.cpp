//===- Page.cpp - Explanations as a web page ------------------------------===//
//
// The source is a column of rows of one height, so the arcs in the margin can
// be placed from line numbers alone, and the page needs no script.
//
//===----------------------------------------------------------------------===//

#include "kernel/Dialect/Kernel/IR/Origin.h"
#include "kernel/Explain/Explanation.h"

#include <map>
#include <set>

using namespace mlir;
using namespace mlir::kernel;

/// In pixels.
constexpr unsigned rowHeight = 22, marginWidth = 150;

constexpr StringLiteral style = R"(
body { font: 15px/1.4 system-ui, sans-serif; margin: 2em; color: #1b1f24; background: #fff }
.listing { display: flex; overflow-x: auto; border: 1px solid #d0d7de; border-radius: 6px }
.listing svg { flex: none }
.rows { flex: auto; font: 13px/22px ui-monospace, monospace; white-space: pre }
.rows div { height: 22px; padding-right: 1em }
.rows a { display: inline-block; width: 3em; margin-right: 1em; text-align: right; color: #57606a }
.odd { background: #eaf3ff }
.rows .wall { box-shadow: inset 0 -2px #1a7f37 }
.fate { margin-left: 1em; padding: 0 .5em; border-radius: 1em; color: #fff; background: #1a7f37 }
.fate.removed { background: #6e7781 } .fate.moved, .fate.inserted { background: #8250df }
.fate.weakened { background: #9a6700 }
.fate.race { background: #cf222e } .fate.unknown { background: #9a6700 }
path { fill: none; stroke: #0969da; stroke-width: 1.5 } path:hover { stroke-width: 4 }
path.race { stroke: #cf222e; stroke-width: 2.5; stroke-dasharray: 5 3 }
marker path { fill: #0969da; stroke: none }
code { overflow-wrap: anywhere }
td { padding: .2em .8em .2em 0; vertical-align: top; white-space: pre-line }
)";

static std::string escape(StringRef text) {
  std::string escaped;
  llvm::raw_string_ostream stream(escaped);
  llvm::printHTMLEscaped(text, stream);
  return escaped;
}

/// A word in a coloured box. `title` shows when the pointer is over it.
static std::string makeBadge(StringRef word, StringRef title = "",
                             StringRef suffix = "") {
  return llvm::formatv(R"(<span class="fate {0}" title="{1}">{0}{2}</span>)",
                       word, escape(title), escape(suffix));
}

namespace {
/// The badges of one line, which several kernels may run, and one kernel
/// several times. Each word has one badge.
class LineBadges {
public:
  void add(StringRef word, StringRef kernel, const std::string &title) {
    Badge &badge = badges[word];
    badge.kernels.insert(kernel);
    kernels.insert(kernel);
    if (!llvm::is_contained(badge.titles, std::pair(kernel, title)))
      badge.titles.emplace_back(kernel, title);
  }
  bool hasSeveralKernels() const { return kernels.size() > 1; }
  void print(bool namesKernels, raw_ostream &out) const;

private:
  struct Badge {
    llvm::SetVector<StringRef> kernels;
    SmallVector<std::pair<StringRef, std::string>, 1> titles;
  };
  llvm::MapVector<StringRef, Badge> badges;
  llvm::SetVector<StringRef> kernels;
};

struct Row {
  LineBadges badges;
  /// Whether a barrier stays here.
  bool isWall = false;
  /// Whether it is in a function, and so does not show whose it is.
  bool isCalled = false;
};
} // namespace

void LineBadges::print(bool namesKernels, raw_ostream &out) const {
  for (const auto &[word, badge] : badges) {
    auto titles = llvm::map_to_vector(badge.titles, [&](const auto &title) {
      return (namesKernels ? "In " + title.first.str() + ", " : "") +
             title.second;
    });
    out << makeBadge(word, llvm::join(titles, "\n"),
                     namesKernels ? " in " + llvm::join(badge.kernels, ", ")
                                  : "");
  }
}

/// `rank` keeps arcs between the same lines apart.
static void printArc(unsigned firstLine, unsigned secondLine, size_t rank,
                     StringRef attribute, StringRef title, raw_ostream &out) {
  // An arc leaves a row below its middle, and arrives above it.
  unsigned from = firstLine * rowHeight - 6, to = secondLine * rowHeight - 16;
  out << llvm::formatv(R"x(<path d="M{0} {1}C{2} {1} {2} {3} {0} {3}" {4}>)x"
                       "<title>{5}</title></path>\n",
                       marginWidth - 2, from, marginWidth - 40 - rank % 6 * 20,
                       to, attribute, escape(title));
}

static void printArcs(ArrayRef<const BarrierStory *> stories,
                      ArrayRef<const MemoryStory *> memories, size_t lineCount,
                      raw_ostream &out) {
  out << llvm::formatv(R"(<svg width="{0}" height="{1}">)", marginWidth,
                       lineCount * rowHeight)
      << R"(<marker id="head" markerUnits="userSpaceOnUse" markerWidth="8" markerHeight="8")"
      << R"( refX="7" refY="4" orient="auto"><path d="M0 0L8 4L0 8z"/></marker>)"
      << '\n';
  std::set<std::pair<unsigned, unsigned>> drawn;
  for (const BarrierStory *story : stories)
    for (const Reason &reason : story->reasons)
      if (reason.firstLine != 0 &&
          drawn.emplace(reason.firstLine, reason.secondLine).second)
        printArc(reason.firstLine, reason.secondLine, drawn.size(),
                 R"x(marker-end="url(#head)")x", reason.text, out);
  size_t rank = drawn.size();
  for (const MemoryStory *memory : memories)
    if (const std::optional<RaceStory> &race = memory->race;
        race &&
        !llvm::is_contained(llvm::map_range(race->locations, getLine), 0))
      printArc(getLine(race->locations[0]), getLine(race->locations[1]), ++rank,
               R"(class="race")", race->text, out);
  out << "</svg>";
}

static Row &addBadge(std::map<size_t, Row> &rows, Location location,
                     StringRef word, StringRef kernel,
                     const std::string &title) {
  Row &row = rows[getLine(location)];
  row.badges.add(word, kernel, title);
  row.isCalled |= !getCallSites(location).empty();
  return row;
}

/// By line, for the barriers, and for the accesses that race or are in doubt.
static void addBadges(const Explanation &explanation,
                      std::map<size_t, Row> &rows) {
  StringRef kernel = explanation.kernel;
  for (const BarrierStory &story : explanation.barriers)
    addBadge(rows, story.location, story.fate, kernel, describe(story))
        .isWall |=
        !story.isFence && story.fate != "removed" && story.fate != "moved";
  if (!explanation.verdict)
    return;
  for (const MemoryStory &memory : explanation.verdict->memories) {
    if (memory.race)
      for (Location location : memory.race->locations)
        addBadge(rows, location, getName(memory.kind), kernel,
                 memory.race->text);
    for (const VerdictNote &note : memory.notes)
      addBadge(rows, note.location, getName(memory.kind), kernel, note.text);
  }
}

static void printRows(ArrayRef<Explanation> explanations,
                      ArrayRef<StringRef> lines, raw_ostream &out) {
  std::map<size_t, Row> rows;
  for (const Explanation &explanation : explanations)
    addBadges(explanation, rows);
  out << R"(<div class="rows">)";
  bool isOdd = false;
  for (auto [index, line] : llvm::enumerate(lines)) {
    const Row &row = rows[index + 1];
    out << llvm::formatv(R"(<div class="{0}{1}"><a id="L{2}">{2}</a>{3})",
                         isOdd ? "odd" : "", row.isWall ? " wall" : "",
                         index + 1, escape(line.rtrim()));
    row.badges.print(row.isCalled || row.badges.hasSeveralKernels(), out);
    out << "</div>";
    isOdd ^= row.isWall;
  }
  out << "</div>";
}

static std::string makeLink(Location location) {
  return llvm::formatv(R"(<a href="#L{0}">line&nbsp;{0}</a>)",
                       getLine(location));
}

static void printVerdict(const VerdictStory &verdict, raw_ostream &out) {
  out << "<table>\n";
  for (const MemoryStory &memory : verdict.memories) {
    out << llvm::formatv("<tr><td>{0}<td>{1}<td>{2}<td>", memory.space,
                         escape(memory.name), makeBadge(getName(memory.kind)));
    if (const std::optional<RaceStory> &race = memory.race)
      out << makeLink(race->locations[1]) << ": " << escape(race->text)
          << "\nTo see it, run with <code>" << escape(race->flags) << "</code>";
    for (const VerdictNote &note : memory.notes)
      out << makeLink(note.location) << ": " << escape(note.text) << '\n';
    out << "</tr>\n";
  }
  out << "</table>\n";
  for (const VerdictNote &note : verdict.notes)
    out << "<p>" << makeLink(note.location) << ": " << escape(note.text)
        << "</p>\n";
}

static void printTable(const Explanation &explanation, raw_ostream &out) {
  auto printRow = [&](Location location, StringRef subject, StringRef text) {
    out << llvm::formatv("<tr><td>{0}<td>{1}<td>{2}\n", makeLink(location),
                         escape(subject), escape(text));
  };
  const std::optional<VerdictStory> &verdict = explanation.verdict;
  out << "<h2>" << escape(explanation.kernel)
      << (verdict ? makeBadge(getName(verdict->kind)) : "") << "</h2>\n";
  if (verdict)
    printVerdict(*verdict, out);
  out << "<table>\n";
  for (const BarrierStory &story : explanation.barriers)
    printRow(story.location, story.isFence ? "fence" : "barrier",
             describe(story));
  for (const TuningNote &note : explanation.tuning)
    printRow(note.location, note.reason.topic,
             (note.isApplied ? "" : "not applied: ") + note.reason.text);
  out << "</table>\n";
}

void kernel::printHTML(ArrayRef<Explanation> explanations,
                       const llvm::MemoryBuffer &source, raw_ostream &out) {
  SmallVector<const BarrierStory *> stories;
  SmallVector<const MemoryStory *> memories;
  for (const Explanation &explanation : explanations) {
    llvm::append_range(stories, llvm::make_pointer_range(explanation.barriers));
    if (explanation.verdict)
      llvm::append_range(
          memories, llvm::make_pointer_range(explanation.verdict->memories));
  }
  auto lines = llvm::to_vector(llvm::split(source.getBuffer().rtrim(), '\n'));
  std::string title = "Barriers of " + escape(source.getBufferIdentifier());
  out << "<!DOCTYPE html>\n<html lang=\"en\">\n<meta "
         "charset=\"utf-8\">\n<title>"
      << title << "</title>\n<style>" << style << "</style>\n<h1>" << title
      << "</h1>\n"
      << "<p>The shading changes at each barrier that stays. An arrow leads "
         "from an access to one that must wait for it, and a dashed line joins "
         "two that race.</p>\n"
      << R"(<div class="listing">)";
  printArcs(stories, memories, lines.size(), out);
  printRows(explanations, lines, out);
  out << "</div>\n";
  for (const Explanation &explanation : explanations)
    printTable(explanation, out);
  out << "</html>\n";
}
