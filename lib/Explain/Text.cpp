//===- Text.cpp - Explanations as text and as JSON ------------------------===//

#include "kernel/Dialect/Kernel/IR/Origin.h"
#include "kernel/Explain/Explanation.h"
#include "llvm/Support/JSON.h"

using namespace mlir;
using namespace mlir::kernel;
namespace json = llvm::json;

constexpr int formatVersion = 1;

std::string kernel::describe(const BarrierStory &story) {
  std::string text;
  bool isKept = false;
  for (const Reason &reason : story.reasons) {
    // Only a barrier with copies can have been both.
    bool isOfCopy = isKept && reason.topic == "removed";
    isKept |= reason.topic == "kept";
    text += (text.empty() ? "" : "\n") + reason.topic +
            (isOfCopy ? " in some trips: " : ": ") + reason.text;
  }
  return text;
}

static raw_ostream &printPlace(raw_ostream &out, Location location) {
  if (FileLineColRange position = getPosition(location))
    out << position.getFilename().getValue() << ':' << position.getStartLine()
        << ": ";
  return out;
}

void kernel::printText(ArrayRef<Explanation> explanations, raw_ostream &out) {
  for (const Explanation &explanation : explanations) {
    printPlace(out, explanation.location) << "kernel " << explanation.kernel;
    out << (explanation.barriers.empty() ? " has no barrier\n" : "\n");
    for (const BarrierStory &story : explanation.barriers) {
      printPlace(out, story.location) << (story.isFence ? "fence" : "barrier");
      for (Location call : getCallSites(story.location))
        out << " (called from line " << getLine(call) << ")";
      out << ' ' << llvm::join(llvm::split(describe(story), '\n'), "\n    and ")
          << '\n';
    }
    for (const TuningNote &note : explanation.tuning)
      printPlace(out, note.location)
          << note.reason.topic << (note.isApplied ? ": " : " not applied: ")
          << note.reason.text << '\n';
  }
}

static json::Value toValue(const BarrierStory &story) {
  json::Array reasons, calls;
  for (const Reason &reason : story.reasons) {
    json::Object entry{{"fate", reason.topic},
                       {"text", json::fixUTF8(reason.text)}};
    if (reason.firstLine != 0)
      entry["access_lines"] = {reason.firstLine, reason.secondLine};
    reasons.push_back(std::move(entry));
  }
  for (Location call : getCallSites(story.location))
    calls.push_back(getLine(call));
  return json::Object{{"kind", story.isFence ? "fence" : "barrier"},
                      {"line", getLine(story.location)},
                      {"call_lines", std::move(calls)},
                      {"fate", story.fate},
                      {"reasons", std::move(reasons)}};
}

json::Object kernel::toJSON(ArrayRef<Explanation> explanations) {
  json::Array kernels;
  for (const Explanation &explanation : explanations) {
    json::Array tuning;
    for (const TuningNote &note : explanation.tuning)
      tuning.push_back(json::Object{{"pass", note.reason.topic},
                                    {"line", getLine(note.location)},
                                    {"applied", note.isApplied},
                                    {"text", json::fixUTF8(note.reason.text)}});
    json::Object kernel{{"name", json::fixUTF8(explanation.kernel)},
                        {"line", getLine(explanation.location)},
                        {"barriers", json::Array(llvm::map_range(
                                         explanation.barriers, toValue))},
                        {"tuning", std::move(tuning)}};
    if (explanation.verdict)
      addToJSON(*explanation.verdict, kernel);
    kernels.push_back(std::move(kernel));
  }
  return json::Object{{"format", "kernelc-explanation"},
                      {"version", formatVersion},
                      {"kernels", std::move(kernels)}};
}

void kernel::printJSON(ArrayRef<Explanation> explanations, raw_ostream &out) {
  out << llvm::formatv("{0:2}\n", json::Value(toJSON(explanations)));
}
