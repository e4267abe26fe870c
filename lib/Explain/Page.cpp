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
path { fill: none; stroke: #cf222e; stroke-width: 1.5 } path:hover { stroke-width: 4 }
marker path { fill: #cf222e; stroke: none }
td { padding: .2em .8em .2em 0; vertical-align: top; white-space: pre-line }
)";

static std::string escape(StringRef text) {
  std::string escaped;
  llvm::raw_string_ostream stream(escaped);
  llvm::printHTMLEscaped(text, stream);
  return escaped;
}

static void printArcs(ArrayRef<const BarrierStory *> stories, size_t lineCount,
                      raw_ostream &out) {
  out << llvm::formatv(R"(<svg width="{0}" height="{1}">)", marginWidth,
                       lineCount * rowHeight)
      << R"(<marker id="head" markerUnits="userSpaceOnUse" markerWidth="8" markerHeight="8")"
      << R"( refX="7" refY="4" orient="auto"><path d="M0 0L8 4L0 8z"/></marker>)"
      << '\n';
  std::set<std::pair<unsigned, unsigned>> drawn;
  for (const BarrierStory *story : stories)
    for (const Reason &reason : story->reasons) {
      if (reason.firstLine == 0 ||
          !drawn.emplace(reason.firstLine, reason.secondLine).second)
        continue;
      // An arc leaves a row below its middle, and arrives above it.
      unsigned from = reason.firstLine * rowHeight - 6,
               to = reason.secondLine * rowHeight - 16;
      out << llvm::formatv(
          R"x(<path d="M{0} {1}C{2} {1} {2} {3} {0} {3}" marker-end="url(#head)">)x"
          "<title>{4}</title></path>\n",
          marginWidth - 2, from, marginWidth - 40 - drawn.size() % 6 * 20, to,
          escape(reason.text));
    }
  out << "</svg>";
}

static void printRows(ArrayRef<const BarrierStory *> stories,
                      ArrayRef<StringRef> lines, raw_ostream &out) {
  std::map<size_t, SmallVector<const BarrierStory *>> byLine;
  for (const BarrierStory *story : stories)
    byLine[getLine(story->location)].push_back(story);
  out << R"(<div class="rows">)";
  bool isOdd = false;
  for (auto [index, line] : llvm::enumerate(lines)) {
    ArrayRef<const BarrierStory *> here = byLine[index + 1];
    bool isWall = llvm::any_of(here, [](const BarrierStory *story) {
      return !story->isFence && story->fate != "removed" &&
             story->fate != "moved";
    });
    out << llvm::formatv(R"(<div class="{0}{1}"><a id="L{2}">{2}</a>{3})",
                         isOdd ? "odd" : "", isWall ? " wall" : "", index + 1,
                         escape(line.rtrim()));
    for (const BarrierStory *story : here)
      out << llvm::formatv(R"(<span class="fate {0}" title="{1}">{0}</span>)",
                           story->fate, escape(describe(*story)));
    out << "</div>";
    isOdd ^= isWall;
  }
  out << "</div>";
}

static void printTable(const Explanation &explanation, raw_ostream &out) {
  auto printRow = [&](Location location, StringRef subject, StringRef text) {
    out << llvm::formatv(
               R"(<tr><td><a href="#L{0}">line&nbsp;{0}</a><td>{1}<td>{2})",
               getLine(location), escape(subject), escape(text))
        << '\n';
  };
  out << "<h2>" << escape(explanation.kernel) << "</h2>\n<table>\n";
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
  for (const Explanation &explanation : explanations)
    llvm::append_range(stories, llvm::make_pointer_range(explanation.barriers));
  auto lines = llvm::to_vector(llvm::split(source.getBuffer().rtrim(), '\n'));
  std::string title = "Barriers of " + escape(source.getBufferIdentifier());
  out << "<!DOCTYPE html>\n<html lang=\"en\">\n<meta "
         "charset=\"utf-8\">\n<title>"
      << title << "</title>\n<style>" << style << "</style>\n<h1>" << title
      << "</h1>\n"
      << "<p>The shading changes at each barrier that stays. An arrow leads "
         "from an "
         "access to one that must wait for it.</p>\n"
      << R"(<div class="listing">)";
  printArcs(stories, lines.size(), out);
  printRows(stories, lines, out);
  out << "</div>\n";
  for (const Explanation &explanation : explanations)
    printTable(explanation, out);
  out << "</html>\n";
}
