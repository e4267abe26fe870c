//===- Flags.cpp - The flags of a request ---------------------------------===//

#include "kernel/Driver/Pipelines.h"
#include "kernel/Driver/Registration.h"
#include "kernel/Driver/Request.h"

using namespace mlir;
using namespace mlir::kernel;
using ::kernel::runtime::usageError;

//===----------------------------------------------------------------------===//
// Reading words
//===----------------------------------------------------------------------===//

std::string mlir::kernel::suggest(StringRef word, ArrayRef<StringRef> choices) {
  std::optional<StringRef> near = findNearMiss(word, choices);
  return near ? ("; did you mean '" + *near + "'?").str()
              : "; see 'kernelc --help'";
}

Status mlir::kernel::choose(std::string &field, StringRef flag, StringRef value,
                            ArrayRef<StringRef> choices) {
  if (!llvm::is_contained(choices, value))
    return usageError(flag.str(), " takes one of ", llvm::join(choices, ", "),
                      "; not '", value.str(), "'");
  field = value;
  return {};
}

std::function<Status(StringRef)> mlir::kernel::keepIn(std::string &field) {
  return [&field](StringRef value) {
    field = value;
    return Status();
  };
}

std::function<Status(StringRef)> mlir::kernel::setTo(bool &field, bool value) {
  return [&field, value](StringRef) {
    field = value;
    return Status();
  };
}

/// Splits `--flag=value`, `-DNAME=VALUE` and `-IFOLDER`.
static std::pair<StringRef, std::optional<StringRef>>
splitFlag(StringRef word) {
  if ((word.starts_with("-D") || word.starts_with("-I")) && word.size() > 2 &&
      word[2] != '=')
    return {word.take_front(2), word.drop_front(2)};
  auto [name, value] = word.split('=');
  return {name, name == word ? std::nullopt : std::optional(value)};
}

Status mlir::kernel::takeFlag(ArrayRef<Flag> flags,
                              ArrayRef<const char *> &words,
                              const Flag *&taken) {
  auto [name, value] = splitFlag(words.consume_front());
  auto names =
      llvm::map_to_vector(flags, [](const Flag &flag) { return flag.name; });
  taken = flags.begin() + (llvm::find(names, name) - names.begin());
  if (taken == flags.end())
    return usageError("unknown flag '", name.str(), "'", suggest(name, names));
  bool takesValue = !taken->value.empty();
  if (takesValue && !value && !words.empty())
    value = words.consume_front();
  if (takesValue != value.has_value())
    return usageError(name.str(),
                      takesValue ? " needs a value" : " takes no value");
  return taken->apply(value.value_or(""));
}

//===----------------------------------------------------------------------===//
// The flags
//===----------------------------------------------------------------------===//

static Status define(Request &request, StringRef definition) {
  auto [name, value] = definition.split('=');
  if (name.empty())
    return usageError("-D takes NAME=VALUE, not '", definition.str(), "'");
  request.compile.import.definitions.emplace_back(name, value);
  return {};
}

static Status specialize(Request &request, StringRef definition) {
  auto [key, value] = definition.split('=');
  if (key.empty() || value.empty())
    return usageError("--spec takes ID=VALUE or NAME=VALUE, not '",
                      definition.str(), "'");
  request.compile.import.specializations.emplace_back(key, value);
  return {};
}

static Status setMerge(Request &request, StringRef value) {
  constexpr int32_t maxMerged = 1024;
  auto [x, y] = value.split(',');
  std::array<int32_t, 2> merge = {1, 1};
  if (x.getAsInteger(10, merge[0]) ||
      (!y.empty() && y.getAsInteger(10, merge[1])) || merge[0] < 1 ||
      merge[1] < 1 || merge[0] > maxMerged / merge[1])
    return usageError("--merge takes X[,Y], whose product is from 1 to ",
                      maxMerged, "; not '", value.str(), "'");
  request.compile.merge = merge;
  return {};
}

static Status setPasses(Request &request, StringRef value) {
  registerPasses();
  // kernel-opt's form of a pipeline, with its anchor, is taken too.
  if (value.consume_front("builtin.module("))
    value.consume_back(")");
  OpPassManager trial("builtin.module", OpPassManager::Nesting::Implicit);
  std::string problem;
  llvm::raw_string_ostream stream(problem);
  if (failed(addPassesFromText(value, trial, stream)))
    return usageError("--passes: ", StringRef(problem).trim().str());
  request.compile.passes = value;
  return {};
}

template <typename Integer>
static Status setNumber(Integer &field, StringRef flag, StringRef value,
                        Integer least,
                        Integer most = std::numeric_limits<Integer>::max()) {
  if (value.getAsInteger(10, field) || field < least || field > most)
    return usageError(flag.str(), " takes a number from ", least, " to ", most,
                      "; not '", value.str(), "'");
  return {};
}

static Status setSubgroupSize(Request &request, StringRef value) {
  KERNEL_TRY(setNumber(request.interpreter.subgroupSize, "--subgroup-size",
                       value, 1U, InterpreterOptions::maxSubgroupSize));
  request.subgroupSize = request.interpreter.subgroupSize;
  return {};
}

static Status setTraced(Request &request, StringRef value) {
  StringRef rest = value;
  for (uint32_t &id : request.interpreter.traced.emplace()) {
    if (rest.consumeInteger(10, id))
      break;
    if (rest.empty())
      return {};
    rest.consume_front(",");
  }
  return usageError("--trace takes a global id, X[,Y[,Z]]; not '", value.str(),
                    "'");
}

static Status setTarget(Request &request, StringRef value) {
  if (!namesTargetFile(value))
    return choose(request.compile.target, "--target", value,
                  {"portable", "nvidia", "FILE.mlir"});
  request.compile.target = value;
  return {};
}

static Status setChoices(Request &request, StringRef value) {
  std::string problem = request.compile.choices.parse(value);
  return problem.empty() ? Status() : usageError("--choose: ", problem);
}

static Status addIncludeFolder(Request &request, StringRef folder) {
  request.compile.import.includeFolders.emplace_back(folder);
  return {};
}

std::vector<Flag> Request::getCompileFlags() {
  auto call = [this](Status (*apply)(Request &, StringRef)) {
    return std::bind_front(apply, std::ref(*this));
  };
  return {
      {"-O0", "", "", "no optimisation: barriers stay as written",
       setTo(compile.optimize, false)},
      {"-O2", "", "", "optimise; the default", setTo(compile.optimize)},
      {"--fast-math", "", "", "let floating-point arithmetic be reassociated",
       setTo(compile.fastMath)},
      {"--fix-barriers", "", "", "insert the barriers that a racy kernel lacks",
       setTo(compile.fixBarriers)},
      {"--target", "T", "",
       "the device: portable, nvidia, or a FILE.mlir of your own",
       call(setTarget)},
      {"--merge", "X[,Y]", "", "merge this many workgroups into one",
       call(setMerge)},
      {"--choose", "CHOICES", "", "tune so, as in 'coarsen=4,2 ahead=0'",
       call(setChoices)},
      {"--tuning", "FILE", "run build tune",
       "what 'tune' remembers; by default, FILE.tune",
       keepIn(compile.tuningFile)},
      {"--passes", "PIPELINE", "", "run these in place of the optimisations",
       call(setPasses)},
      {"-D", "NAME=VALUE", "",
       "override a top-level constant, or define a macro", call(define)},
      {"--spec", "ID=VALUE", "", "set a specialisation constant, by id or name",
       call(specialize)},
      {"-I", "FOLDER", "", "look there for what GLSL and HLSL include",
       call(addIncludeFolder)},
      {"--glslang", "PATH", "",
       "compile GLSL and HLSL with this glslangValidator",
       keepIn(compile.import.glslang)},
      {"-g", "", "", "keep names and source lines in the SPIR-V",
       setTo(compile.keepDebugInfo)},
      {"--Werror", "", "", "make warnings errors",
       setTo(compile.warningsAreErrors)},
      {"--assume-no-wrap", "", "",
       "excuse accesses that meet only if an index overflows",
       setTo(compile.assumeNoWrap)},
  };
}

std::vector<Flag> Request::getStudyFlags() {
  return {
      {"--subgroup-size", "N", "",
       "the interpreter's (default 32), or a verdict's (default all)",
       [this](StringRef value) { return setSubgroupSize(*this, value); }},
      {"--trace", "X[,Y[,Z]]", "run",
       "print what the interpreter computes at this global id",
       [this](StringRef value) { return setTraced(*this, value); }},
      {"--order", "SEED", "run",
       "let the interpreter take invocations in a random order",
       [this](StringRef value) {
         return setNumber<uint64_t>(interpreter.seed, "--order", value, 0);
       }},
      {"--step-limit", "N", "run",
       "steps after which the interpreter gives a loop up",
       [this](StringRef value) {
         return setNumber<uint64_t>(interpreter.stepLimit, "--step-limit",
                                    value, 1);
       }},
      {"--time-limit", "SECONDS", "tune", "when to stop searching; default 60",
       [this](StringRef value) {
         return setNumber(timeLimit, "--time-limit", value, 0U, 86400U);
       }},
  };
}

std::vector<Flag> Request::getLaunchFlags() {
  std::vector<Flag> flags;
  for (StringRef name : ::kernel::runtime::LaunchOptions::flags)
    flags.push_back({name, "VALUE", "", "", [this, name](StringRef value) {
                       return launch.set(name.drop_front(2), value);
                     }});
  return flags;
}
