//===- Recorder.cpp - The files of a recording ----------------------------===//

#include "Recorder.h"
#include "Launcher/Files.h"
#include "Vulkan/Module.h"

#include <algorithm>
#include <cinttypes>
#include <cstdio>
#include <unistd.h>

using namespace kernel::runtime;
using namespace kernel::runtime::layer;

/// Each costs a proof. A new way to overlap is worth one beyond the usual
/// number.
constexpr size_t usualDispatches = 16, maxDispatches = 32;

static std::string dump(const Json &json) {
  return json.dump(/*indent=*/-1, ' ', /*ensure_ascii=*/false,
                   Json::error_handler_t::replace);
}

/// FNV-1a, which no library's version can change.
static std::string hash(std::initializer_list<std::string_view> parts) {
  uint64_t state = 0xcbf29ce484222325;
  for (std::string_view part : parts)
    for (unsigned char byte : part)
      state = (state ^ byte) * 0x100000001b3;
  char digits[17];
  std::snprintf(digits, sizeof(digits), "%016" PRIx64, state);
  return digits;
}

/// Nothing, if the folder is not named.
static std::string getPath(const char *folderVariable,
                           const std::string &file) {
  const char *folder = std::getenv(folderVariable);
  return folder ? concat(folder, "/", file) : "";
}

static void warn(const Status &status) {
  if (status.failed())
    std::fprintf(stderr, "kernelc record: warning: %s\n",
                 status.message().c_str());
}

static void write(const char *folderVariable, const std::string &file,
                  std::string_view bytes) {
  if (std::string path = getPath(folderVariable, file); !path.empty())
    warn(writeFile(path, {bytes}));
}

Recorded::Recorded(const std::string &code, Json own)
    : name(hash({code, dump(own)})),
      description{{"format", "kernelc-pipeline"}, {"version", 1}} {
  description.update(own);
  description["dispatches"] = Json::array();
}

void Recorded::writeDescription() const {
  // A line for each key and each dispatch.
  std::string text = "{";
  for (const auto &[key, value] : description.items()) {
    text += concat(text.size() == 1 ? "" : ",", "\n  \"", key, "\": ");
    if (key != "dispatches" || value.empty()) {
      text += dump(value);
      continue;
    }
    for (const Json &dispatch : value)
      text += (&dispatch == &value.front() ? "[\n    " : ",\n    ") +
              dump(dispatch);
    text += "\n  ]";
  }
  write("KERNEL_RECORD_FOLDER", name + ".pipeline.json", text + "\n}\n");
}

/// An earlier process of the same command may have made it too.
void Recorded::save(const std::string &code) {
  bool isCounted = std::ranges::any_of(
      std::array{".kept", ".replaced"}, [&](const char *mark) {
        return access(getPath("KERNEL_RECORD_TALLY", name + mark).c_str(),
                      F_OK) == 0;
      });
  Bytes earlier;
  if (isCounted &&
      !readFile(getPath("KERNEL_RECORD_FOLDER", name + ".pipeline.json"),
                earlier)
           .failed()) {
    Json saved =
        Json::parse(earlier.view(), /*cb=*/nullptr, /*allow_exceptions=*/false);
    for (const Json &dispatch :
         saved.contains("dispatches") ? saved["dispatches"] : Json::array())
      if (dispatch.contains("overlaps"))
        addDispatch(dispatch);
    return;
  }
  write("KERNEL_RECORD_FOLDER", name + ".spv", code);
  writeDescription();
  write("KERNEL_RECORD_TALLY", name + ".kept", "");
}

std::string Recorded::findReplacement() const {
  std::string path = getPath("KERNEL_RECORD_REPLACE", name + ".spv");
  if (access(path.c_str(), F_OK) != 0)
    return "";
  Bytes code;
  Status status = readFile(path, code);
  if (!status.failed())
    status = vulkan::Module().read(
        code.view(), description["entry_point"].get<std::string>());
  if (!status.failed())
    return std::string(code.view().substr(0, code.size() / sizeof(uint32_t) *
                                                 sizeof(uint32_t)));
  warn(std::move(status).within("'", path, "' is passed over"));
  return "";
}

void Recorded::countAsReplaced() const {
  std::rename(getPath("KERNEL_RECORD_TALLY", name + ".kept").c_str(),
              getPath("KERNEL_RECORD_TALLY", name + ".replaced").c_str());
}

void Recorded::addDispatch(Json dispatch) {
  Json &kept = description["dispatches"];
  if (description.contains("has_more") && kept.size() == maxDispatches)
    return;
  if (std::find(kept.begin(), kept.end(), dispatch) != kept.end())
    return;
  bool overlapsAnew = kept.size() < maxDispatches &&
                      overlaps.insert(dump(dispatch["overlaps"])).second;
  if (kept.size() < usualDispatches || overlapsAnew)
    kept.push_back(std::move(dispatch));
  else if (!description.emplace("has_more", true).second)
    return;
  writeDescription();
}
