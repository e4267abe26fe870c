//===- Settings.cpp - The flags that an editor gives ----------------------===//

#include "Settings.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::editor;

using NamedValues = std::vector<std::pair<std::string, std::string>>;

/// A string, a number or a bool, as a command line would have it.
static std::optional<std::string> spell(const json::Value &value) {
  if (std::optional<StringRef> text = value.getAsString())
    return text->str();
  if (std::optional<int64_t> integer = value.getAsInteger())
    return std::to_string(*integer);
  if (value.getAsNumber() || value.getAsBoolean())
    return llvm::formatv("{0}", value).str();
  return std::nullopt;
}

/// The items of a list, or else the one value.
static std::optional<std::vector<std::string>>
spellEach(const json::Value &value) {
  json::Array lone{value};
  std::vector<std::string> words;
  for (const json::Value &item :
       value.getAsArray() ? *value.getAsArray() : lone) {
    std::optional<std::string> word = spell(item);
    if (!word)
      return std::nullopt;
    words.push_back(*word);
  }
  return words;
}

static bool parse(const json::Value &value,
                  std::optional<std::array<int32_t, 3>> &threads) {
  auto words = spellEach(value);
  if (!words)
    return false;
  std::string text = llvm::join(*words, ",");
  std::array<int32_t, 3> sides = {1, 1, 1};
  auto pieces = llvm::to_vector(llvm::split(text, ','));
  for (auto [axis, side] : llvm::enumerate(pieces))
    if (axis >= sides.size() || side.trim().getAsInteger(10, sides[axis]) ||
        sides[axis] < 1)
      return false;
  threads = sides;
  return true;
}

static bool parse(const json::Value &value, NamedValues &values) {
  if (const json::Object *table = value.getAsObject()) {
    for (const auto &[name, item] : *table) {
      std::optional<std::string> text = spell(item);
      if (!text)
        return false;
      values.emplace_back(name.str(), *text);
    }
    llvm::sort(values);
  } else if (auto words = spellEach(value);
             words && (value.getAsArray() || value.getAsString())) {
    for (StringRef word : *words)
      values.emplace_back(word.split('=').first, word.split('=').second);
  } else {
    return false;
  }
  return llvm::none_of(llvm::make_first_range(values),
                       std::mem_fn(&std::string::empty));
}

static bool parse(const json::Value &value, std::vector<std::string> &folders) {
  json::Path::Root root;
  return json::fromJSON(value, folders, root);
}

namespace {
/// Reads the settings of one message.
class Reader {
public:
  Reader(const json::Object &given, const ImportOptions &earlier,
         ImportOptions &options, std::vector<std::string> &problems)
      : given(given), earlier(earlier), options(options), problems(problems) {}

  void readAll();
  /// Unless `isAllOurs`, only those that look like slips.
  void refuseOthers(bool isAllOurs);

private:
  template <typename Value>
  void read(StringRef name, Value ImportOptions::*member, StringRef form,
            bool (*isSound)(const Value &) = nullptr);

  const json::Object &given;
  const ImportOptions &earlier;
  ImportOptions &options;
  std::vector<std::string> &problems;
  SmallVector<StringRef> names;
};
} // namespace

template <typename Value>
void Reader::read(StringRef name, Value ImportOptions::*member, StringRef form,
                  bool (*isSound)(const Value &)) {
  names.push_back(name);
  const json::Value *value = given.get(name);
  if (!value)
    return;
  Value parsed = {};
  if (*value == nullptr ||
      (parse(*value, parsed) && (!isSound || isSound(parsed)))) {
    options.*member = std::move(parsed);
    return;
  }
  options.*member = earlier.*member;
  problems.push_back(llvm::formatv("the setting '{0}' takes {1}, and not {2}",
                                   name, form, *value));
}

static bool hasEveryValue(const NamedValues &values) {
  return llvm::none_of(llvm::make_second_range(values),
                       std::mem_fn(&std::string::empty));
}

void Reader::readAll() {
  read("threads", &ImportOptions::threads,
       "one to three positive sizes, as in 64, [8, 8] or \"8,8\"");
  read("define", &ImportOptions::definitions,
       R"(names and values, as in {"N": 64} or ["N=64"])");
  read("spec", &ImportOptions::specializations,
       R"(ids or names, and values, as in {"0": 64} or ["0=64"])",
       hasEveryValue);
  read("include", &ImportOptions::includeFolders, "a list of folders");
}

void Reader::refuseOthers(bool isAllOurs) {
  std::vector<StringRef> others;
  for (const auto &entry : given)
    if (!llvm::is_contained(names, StringRef(entry.first)))
      others.push_back(entry.first);
  llvm::sort(others);
  for (StringRef name : others)
    if (isAllOurs || findNearMiss(name, names))
      problems.push_back(
          llvm::formatv("there is no setting '{0}'; there are {1}", name,
                        llvm::join(names, ", ")));
}

/// Lays `settings` over `options`. Without our section around them, they may
/// be mixed with those of other servers.
static std::vector<std::string> read(const json::Value &settings,
                                     bool isAllOurs,
                                     const ImportOptions &earlier,
                                     ImportOptions &options) {
  const json::Object *table = settings.getAsObject();
  if (const json::Value *section = table ? table->get("kernelc") : nullptr)
    return read(*section, /*isAllOurs=*/true, earlier, options);
  // Lua has one empty table, which it sends as a list.
  if (settings == nullptr || settings == json::Value(json::Array()))
    return {};
  if (!table) {
    options = earlier;
    return {llvm::formatv(
        "the settings of 'kernelc' are an object, and not {0}", settings)};
  }
  std::vector<std::string> problems;
  Reader reader(*table, earlier, options, problems);
  reader.readAll();
  reader.refuseOthers(isAllOurs);
  return problems;
}

std::vector<std::string> Settings::initialize(const json::Value &settings) {
  auto problems = read(settings, /*isAllOurs=*/true, current, initial);
  current = initial;
  return problems;
}

std::vector<std::string> Settings::change(const json::Value &settings) {
  // Some clients send null, only to say that something has changed.
  if (settings == nullptr)
    return {};
  ImportOptions earlier = std::exchange(current, initial);
  return read(settings, /*isAllOurs=*/false, earlier, current);
}
