//===- Document.cpp - An open file of Miri or clsl ------------------------===//

#include "Document.h"
#include "kernel/Dialect/Kernel/IR/Origin.h"
#include "kernel/Driver/Compilation.h"
#include "kernel/Driver/DiagnosticRecorder.h"
#include "kernel/Driver/Explanation.h"

using namespace mlir;
using namespace mlir::kernel;
namespace json = llvm::json;

//===----------------------------------------------------------------------===//
// Positions
//===----------------------------------------------------------------------===//

/// The UTF-16 units that a byte of UTF-8 accounts for.
static int countUnits(char byte) {
  auto bits = static_cast<unsigned char>(byte);
  return bits >= 0xF0 ? 2 : (bits & 0xC0) != 0x80;
}

size_t Document::getOffset(unsigned line, unsigned column) const {
  StringRef rest = text;
  for (; line > 1 && !rest.empty(); --line)
    rest = rest.split('\n').second;
  return std::min(text.size() - rest.size() + std::max(column, 1U) - 1,
                  text.size());
}

size_t Document::getOffset(const json::Object *position) const {
  if (!position)
    return 0;
  size_t offset = getOffset(position->getInteger("line").value_or(0) + 1, 1);
  int64_t units = position->getInteger("character").value_or(0);
  for (; offset < text.size() && text[offset] != '\n' &&
         units >= countUnits(text[offset]);
       ++offset)
    units -= countUnits(text[offset]);
  return offset;
}

json::Object Document::getPosition(size_t offset) const {
  StringRef before = StringRef(text).take_front(offset);
  int64_t units = 0;
  for (char byte : before.substr(before.rfind('\n') + 1))
    units += countUnits(byte);
  return json::Object{{"line", before.count('\n')}, {"character", units}};
}

json::Object Document::getRange(FileLineColRange span) const {
  size_t start =
      span ? getOffset(span.getStartLine(), span.getStartColumn()) : 0;
  size_t end = span ? getOffset(span.getEndLine(), span.getEndColumn()) : 0;
  return json::Object{{"start", getPosition(start)}, {"end", getPosition(end)}};
}

void Document::edit(const json::Object &change) {
  size_t start = 0, end = text.size();
  if (const json::Object *range = change.getObject("range")) {
    start = getOffset(range->getObject("start"));
    end = std::max(start, getOffset(range->getObject("end")));
  }
  saved.replace(start, end - start,
                change.getString("text").value_or("").str());
  text = endLinesInLineFeeds(saved);
}

//===----------------------------------------------------------------------===//
// Answers
//===----------------------------------------------------------------------===//

json::Array Document::diagnose() const {
  constexpr int error = 1, warning = 2;
  Compilation compilation(llvm::MemoryBuffer::getMemBuffer(text, uri), {},
                          llvm::nulls());
  DiagnosticRecorder recorder(compilation.getContext());
  if (succeeded(compilation.import(*language)))
    (void)compilation.check();

  json::Array diagnostics;
  for (const auto &[severity, span, words] : recorder.get()) {
    std::string message = json::isUTF8(words) ? words : json::fixUTF8(words);
    if (severity != DiagnosticSeverity::Note || diagnostics.empty())
      diagnostics.push_back(json::Object{
          {"range", getRange(span)},
          {"severity", severity == DiagnosticSeverity::Error ? error : warning},
          {"source", "kernelc"},
          {"message", message},
          {"relatedInformation", json::Array()}});
    else
      diagnostics.back()
          .getAsObject()
          ->getArray("relatedInformation")
          ->push_back(json::Object{
              {"location",
               json::Object{{"uri", uri}, {"range", getRange(span)}}},
              {"message", message}});
  }
  return diagnostics;
}

json::Value Document::hover(const json::Object *position) const {
  Compilation compilation(llvm::MemoryBuffer::getMemBuffer(text, uri), {},
                          llvm::nulls());
  Explainer explainer(compilation.getContext());
  if (failed(compilation.import(*language)) || failed(compilation.check()))
    return nullptr;
  size_t offset = getOffset(position);
  auto isUnderCursor = [&](Location location) {
    FileLineColRange span = kernel::getPosition(location);
    return span &&
           offset >= getOffset(span.getStartLine(), span.getStartColumn()) &&
           offset < getOffset(span.getEndLine(), span.getEndColumn());
  };

  // A barrier in a function has a story in each kernel that calls it.
  SmallVector<std::string> stories;
  FileLineColRange span;
  for (FuncOp kernel : compilation.getKernels()) {
    WalkResult search = kernel.walk([&](Operation *op) {
      return isa<BarrierOp, FenceOp>(op) && isUnderCursor(op->getLoc())
                 ? WalkResult::interrupt()
                 : WalkResult::advance();
    });
    if (!search.wasInterrupted())
      continue;
    FailureOr<Explanation> explanation = explainer.explain(kernel, {});
    if (failed(explanation))
      return nullptr;
    for (const BarrierStory &story : explanation->barriers) {
      if (!isUnderCursor(story.location))
        continue;
      stories.push_back("In " + explanation->kernel + ", " + describe(story));
      span = kernel::getPosition(story.location);
    }
  }
  if (stories.empty())
    return nullptr;
  return json::Object{
      {"contents", json::Object{{"kind", "plaintext"},
                                {"value", llvm::join(stories, "\n")}}},
      {"range", getRange(span)}};
}
