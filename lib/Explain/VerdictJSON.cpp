//===- VerdictJSON.cpp - Verdicts for scripts -----------------------------===//

#include "kernel/Dialect/Kernel/IR/Origin.h"
#include "kernel/Explain/Verdicts.h"

using namespace mlir;
using namespace mlir::kernel;
namespace json = llvm::json;

constexpr int formatVersion = 1;

static json::Array toArray(ArrayRef<VerdictNote> notes) {
  json::Array array;
  for (const VerdictNote &note : notes)
    array.push_back(json::Object{{"line", getLine(note.location)},
                                 {"text", json::fixUTF8(note.text)}});
  return array;
}

static json::Value toValue(const MemoryStory &memory) {
  json::Object object{{"name", json::fixUTF8(memory.name)},
                      {"space", memory.space},
                      {"verdict", getName(memory.kind)}};
  if (memory.reason) {
    object["reason"] = getName(*memory.reason);
    object["notes"] = toArray(memory.notes);
  }
  if (!memory.remedy.empty())
    object["assume"] = json::fixUTF8(memory.remedy);
  if (const std::optional<RaceStory> &race = memory.race)
    object["race"] =
        json::Object{{"access_lines",
                      json::Array(llvm::map_range(race->locations, getLine))},
                     {"text", json::fixUTF8(race->text)},
                     {"flags", json::fixUTF8(race->flags)}};
  return object;
}

void kernel::addToJSON(const VerdictStory &story, json::Object &kernel) {
  kernel["verdict"] = getName(story.kind);
  kernel["memories"] = json::Array(llvm::map_range(story.memories, toValue));
  kernel["notes"] = toArray(story.notes);
}

json::Object kernel::toJSON(ArrayRef<VerdictStory> stories, StringRef file) {
  json::Array kernels;
  for (const VerdictStory &story : stories) {
    json::Object kernel{{"file", json::fixUTF8(file)},
                        {"name", json::fixUTF8(story.kernel)},
                        {"line", getLine(story.location)}};
    addToJSON(story, kernel);
    kernels.push_back(std::move(kernel));
  }
  return json::Object{{"format", "kernelc-verdicts"},
                      {"version", formatVersion},
                      {"kernels", std::move(kernels)}};
}

void kernel::printJSON(ArrayRef<VerdictStory> stories, StringRef file,
                       raw_ostream &out) {
  out << llvm::formatv("{0:2}\n", json::Value(toJSON(stories, file)));
}
