//===- Tunings.cpp - What `kernelc tune` remembers ------------------------===//

#include "kernel/Driver/Tunings.h"
#include "mlir/AsmParser/AsmParser.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/xxhash.h"

using namespace mlir;
using namespace mlir::kernel;
namespace json = llvm::json;

constexpr StringLiteral formatName = "kernelc-tuning";
constexpr int64_t formatVersion = 1;

std::string kernel::getFingerprint(FuncOp kernel, bool fastMath) {
  OwningOpRef<FuncOp> bare = kernel.clone();
  bare->removeLaunchesAttr();
  std::string text = fastMath ? "fast-math" : "";
  llvm::raw_string_ostream stream(text);
  bare->print(stream, OpPrintingFlags()
                          .enableDebugInfo(false)
                          .printGenericOpForm()
                          .assumeVerified());
  return llvm::utohexstr(llvm::xxh3_64bits(text), /*LowerCase=*/true);
}

static std::optional<Tuning> readTuning(const json::Value &entry,
                                        MLIRContext *context) {
  Tuning tuning;
  std::string target;
  std::optional<std::string> choices;
  uint64_t vendorId = 0;
  json::Path::Root root;
  json::ObjectMapper fields(entry, root);
  if (!fields || !fields.map("name", tuning.kernel) ||
      !fields.map("fingerprint", tuning.fingerprint) ||
      !fields.map("device", tuning.device) ||
      !fields.map("vendor_id", vendorId) || !fields.map("target", target) ||
      !fields.map("workgroups", tuning.workgroups) ||
      !fields.map("choices", choices) || !llvm::isUInt<32>(vendorId) ||
      vendorId == 0 || !llvm::isUInt<63>(tuning.workgroups) ||
      (choices && !tuning.choices.emplace().parse(*choices).empty()))
    return std::nullopt;
  tuning.vendorId = vendorId;
  ScopedDiagnosticHandler silence(context,
                                  [](Diagnostic &) { return success(); });
  tuning.target =
      dyn_cast_if_present<TargetAttr>(parseAttribute(target, context));
  return tuning.target ? std::optional(tuning) : std::nullopt;
}

/// Nothing unless all of the file can be read.
static std::optional<SmallVector<Tuning, 0>> readTunings(StringRef path,
                                                         MLIRContext *context) {
  auto text = llvm::MemoryBuffer::getFile(path);
  if (!text)
    return std::nullopt;
  StringRef contents = (*text)->getBuffer();
  contents.consume_front("\xEF\xBB\xBF");
  std::optional<json::Value> document =
      llvm::expectedToOptional(json::parse(contents));
  const json::Object *object = document ? document->getAsObject() : nullptr;
  if (!object || object->getString("format") != formatName ||
      object->getInteger("version") != formatVersion ||
      !object->getArray("kernels"))
    return std::nullopt;
  SmallVector<Tuning, 0> tunings;
  for (const json::Value &entry : *object->getArray("kernels")) {
    std::optional<Tuning> tuning = readTuning(entry, context);
    if (!tuning)
      return std::nullopt;
    tunings.push_back(std::move(*tuning));
  }
  return tunings;
}

SmallVector<Tuning, 0> kernel::findTunings(FuncOp kernel,
                                           const CompileOptions &options) {
  StringRef path = options.tuningFile;
  if (!options.optimize || options.passes || options.interpret ||
      !options.target.empty() || !llvm::sys::fs::exists(path))
    return {};
  auto ignore = [&](StringRef why) {
    emitRemark(kernel.getLoc())
        << "'" << path << "' " << why
        << ", and is ignored; 'kernelc tune' writes it anew";
  };
  std::optional<SmallVector<Tuning, 0>> tunings =
      readTunings(path, kernel.getContext());
  if (!tunings) {
    ignore("is damaged or of another version");
    return {};
  }
  llvm::erase_if(*tunings, [&](const Tuning &each) {
    return each.kernel != kernel.getName();
  });
  if (tunings->empty())
    return {};
  std::string fingerprint = getFingerprint(kernel, options.fastMath);
  llvm::erase_if(*tunings, [&](const Tuning &each) {
    return each.fingerprint != fingerprint;
  });
  if (tunings->empty())
    ignore("is stale, since this kernel or its flags have changed");
  return std::move(*tunings);
}

static json::Value toJSON(const Tuning &tuning) {
  return json::Object{
      {"name", tuning.kernel},
      {"fingerprint", tuning.fingerprint},
      {"device", tuning.device},
      {"vendor_id", tuning.vendorId},
      {"target", llvm::formatv("{0}", Attribute(tuning.target))},
      {"workgroups", tuning.workgroups},
      {"choices",
       tuning.choices ? json::Value(tuning.choices->print()) : nullptr}};
}

std::string kernel::addTuning(StringRef path, const Tuning &tuning) {
  json::Array entries;
  entries.push_back(toJSON(tuning));
  for (const Tuning &other : readTunings(path, tuning.target.getContext())
                                 .value_or(SmallVector<Tuning, 0>()))
    if (other.kernel != tuning.kernel || other.device != tuning.device)
      entries.push_back(toJSON(other));
  return llvm::formatv(
      "{0:2}\n", json::Value(json::Object{{"format", formatName},
                                          {"version", formatVersion},
                                          {"kernels", std::move(entries)}}));
}
