//===- CommandLine.cpp - What kernelc was asked to do ---------------------===//

#include "CommandLine.h"
#include "kernel/Driver/Pipelines.h"
#include "kernel/Driver/Registration.h"

using namespace kernelc;
using llvm::ArrayRef;

namespace {
struct Flag {
  StringRef name;
  /// What the value looks like; empty if there is none.
  StringRef value;
  /// The verbs that take it; empty for all.
  StringRef verbs;
  StringRef help;
  Status (*apply)(CommandLine &line, StringRef value);
};
} // namespace

static const StringRef verbs[] = {"check", "run",    "build",  "explain",
                                  "tune",  "record", "devices"};

static std::string suggest(StringRef word, ArrayRef<StringRef> choices) {
  std::optional<StringRef> near = mlir::kernel::findNearMiss(word, choices);
  return near ? ("; did you mean '" + *near + "'?").str()
              : "; see 'kernelc --help'";
}

static Status choose(std::string &field, StringRef flag, StringRef value,
                     ArrayRef<StringRef> choices) {
  if (!llvm::is_contained(choices, value))
    return usageError(flag.str(), " takes one of ", llvm::join(choices, ", "),
                      "; not '", value.str(), "'");
  field = value;
  return {};
}

static Status define(CommandLine &line, StringRef definition) {
  auto [name, value] = definition.split('=');
  if (name.empty())
    return usageError("-D takes NAME=VALUE, not '", definition.str(), "'");
  line.compile.import.definitions.emplace_back(name, value);
  return {};
}

static Status specialize(CommandLine &line, StringRef definition) {
  auto [key, value] = definition.split('=');
  if (key.empty() || value.empty())
    return usageError("--spec takes ID=VALUE or NAME=VALUE, not '",
                      definition.str(), "'");
  line.compile.import.specializations.emplace_back(key, value);
  return {};
}

static Status setMerge(CommandLine &line, StringRef value) {
  constexpr int32_t maxMerged = 1024;
  auto [x, y] = value.split(',');
  std::array<int32_t, 2> merge = {1, 1};
  if (x.getAsInteger(10, merge[0]) ||
      (!y.empty() && y.getAsInteger(10, merge[1])) || merge[0] < 1 ||
      merge[1] < 1 || merge[0] > maxMerged / merge[1])
    return usageError("--merge takes X[,Y], whose product is from 1 to ",
                      maxMerged, "; not '", value.str(), "'");
  line.compile.merge = merge;
  return {};
}

static Status setPasses(CommandLine &line, StringRef value) {
  mlir::kernel::registerPasses();
  // kernel-opt's form of a pipeline, with its anchor, is taken too.
  if (value.consume_front("builtin.module("))
    value.consume_back(")");
  mlir::OpPassManager trial("builtin.module",
                            mlir::OpPassManager::Nesting::Implicit);
  std::string problem;
  llvm::raw_string_ostream stream(problem);
  if (mlir::failed(mlir::kernel::addPassesFromText(value, trial, stream)))
    return usageError("--passes: ", StringRef(problem).trim().str());
  line.compile.passes = value;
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

static Status setSubgroupSize(CommandLine &line, StringRef value) {
  KERNEL_TRY(setNumber(line.interpreter.subgroupSize, "--subgroup-size", value,
                       1U, mlir::kernel::InterpreterOptions::maxSubgroupSize));
  line.subgroupSize = line.interpreter.subgroupSize;
  return {};
}

static Status setTraced(CommandLine &line, StringRef value) {
  StringRef rest = value;
  for (uint32_t &id : line.interpreter.traced.emplace()) {
    if (rest.consumeInteger(10, id))
      break;
    if (rest.empty())
      return {};
    rest.consume_front(",");
  }
  return usageError("--trace takes a global id, X[,Y[,Z]]; not '", value.str(),
                    "'");
}

template <bool mlir::kernel::CompileOptions::*Field, bool Value = true>
static Status set(CommandLine &line, StringRef) {
  line.compile.*Field = Value;
  return {};
}

static Status setTarget(CommandLine &line, StringRef value) {
  if (!mlir::kernel::namesTargetFile(value))
    return choose(line.compile.target, "--target", value,
                  {"portable", "nvidia", "FILE.mlir"});
  line.compile.target = value;
  return {};
}

using Options = mlir::kernel::CompileOptions;

static const Flag flags[] = {
    {"-O0", "", "", "no optimisation: barriers stay as written",
     set<&Options::optimize, false>},
    {"-O2", "", "", "optimise; the default", set<&Options::optimize>},
    {"--fast-math", "", "", "let floating-point arithmetic be reassociated",
     set<&Options::fastMath>},
    {"--fix-barriers", "", "", "insert the barriers that a racy kernel lacks",
     set<&Options::fixBarriers>},
    {"--target", "T", "",
     "the device: portable, nvidia, or a FILE.mlir of your own", setTarget},
    {"--merge", "X[,Y]", "", "merge this many workgroups into one", setMerge},
    {"--choose", "CHOICES", "", "tune so, as in 'coarsen=4,2 ahead=0'",
     [](CommandLine &line, StringRef value) {
       std::string problem = line.compile.choices.parse(value);
       return problem.empty() ? Status() : usageError("--choose: ", problem);
     }},
    {"--tuning", "FILE", "run build tune",
     "what 'tune' remembers; by default, FILE.tune",
     [](CommandLine &line, StringRef value) {
       line.compile.tuningFile = value;
       return Status();
     }},
    {"--time-limit", "SECONDS", "tune", "when to stop searching; default 60",
     [](CommandLine &line, StringRef value) {
       return setNumber(line.timeLimit, "--time-limit", value, 0U, 86400U);
     }},
    {"--passes", "PIPELINE", "", "run these in place of the optimisations",
     setPasses},
    {"-D", "NAME=VALUE", "", "override a top-level constant, or define a macro",
     define},
    {"--spec", "ID=VALUE", "", "set a specialisation constant, by id or name",
     specialize},
    {"-I", "FOLDER", "", "look there for what GLSL and HLSL include",
     [](CommandLine &line, StringRef value) {
       line.compile.import.includeFolders.emplace_back(value);
       return Status();
     }},
    {"--glslang", "PATH", "",
     "compile GLSL and HLSL with this glslangValidator",
     [](CommandLine &line, StringRef value) {
       line.compile.import.glslang = value;
       return Status();
     }},
    {"--replace", "FOLDER", "record", "build pipelines from the modules in it",
     [](CommandLine &line, StringRef value) {
       line.replacements = value;
       return Status();
     }},
    {"--expand-macros", "", "", "expand a clsl file's own macros, under SBCL",
     [](CommandLine &line, StringRef) {
       line.expandsMacros = true;
       return Status();
     }},
    {"-g", "", "", "keep names and source lines in the SPIR-V",
     set<&Options::keepDebugInfo>},
    {"--Werror", "", "", "make warnings errors",
     set<&Options::warningsAreErrors>},
    {"--races", "", "check", "print each kernel's verdict",
     [](CommandLine &line, StringRef) {
       line.races = true;
       return Status();
     }},
    {"--require", "race-free", "check",
     "exit with 1 unless every kernel is proven",
     [](CommandLine &line, StringRef value) {
       return choose(line.required, "--require", value, {"race-free"});
     }},
    {"--assume-no-wrap", "", "",
     "excuse accesses that meet only if an index overflows",
     set<&Options::assumeNoWrap>},
    {"-o", "OUT", "build explain record", "where to write; - is stdout",
     [](CommandLine &line, StringRef value) {
       line.output = value;
       return Status();
     }},
    {"--emit", "KIND", "build",
     "kernel, gpu, spirv-dialect, spirv, llvm, layout or bundle",
     [](CommandLine &line, StringRef value) {
       return choose(line.emit, "--emit", value,
                     {"kernel", "gpu", "spirv-dialect", "spirv", "llvm",
                      "layout", "bundle"});
     }},
    {"--layout", "FILE", "run",
     "describes a .spv; by default, the .json beside it",
     [](CommandLine &line, StringRef value) {
       line.layout = value;
       return Status();
     }},
    {"--format", "F", "explain check", "text or json; for explain, html too",
     [](CommandLine &line, StringRef value) {
       return choose(line.format, "--format", value, {"text", "json", "html"});
     }},
    {"--profile", "", "run", "print the device's time by launch, on stderr",
     [](CommandLine &line, StringRef) {
       line.profile = true;
       return Status();
     }},
    {"--interpret", "", "run", "use the interpreter, which detects races",
     set<&Options::interpret>},
    {"--subgroup-size", "N", "",
     "the interpreter's (default 32), or a verdict's (default all)",
     setSubgroupSize},
    {"--stats", "", "run", "print the interpreter's counters on stderr",
     [](CommandLine &line, StringRef) {
       line.stats = line.interpreter.countsBankConflicts = true;
       return Status();
     }},
    {"--trace", "X[,Y[,Z]]", "run",
     "print what the interpreter computes at this global id", setTraced},
    {"--order", "SEED", "run",
     "let the interpreter take invocations in a random order",
     [](CommandLine &line, StringRef value) {
       return setNumber<uint64_t>(line.interpreter.seed, "--order", value, 0);
     }},
    {"--step-limit", "N", "run",
     "steps after which the interpreter gives a loop up",
     [](CommandLine &line, StringRef value) {
       return setNumber<uint64_t>(line.interpreter.stepLimit, "--step-limit",
                                  value, 1);
     }},
};

void kernelc::printHelp() {
  llvm::outs() << R"(Usage: kernelc VERB FILE [FLAG]...

FILE is Miri (.mi), clsl (.lisp, .clsl), GLSL (.comp, .glsl), HLSL (.hlsl),
SPIR-V (.spv), or the kernel or gpu dialect (.mlir). `check` and `explain` take
several, or a folder.

  kernelc check FILE                  diagnostics only
  kernelc check --races FILE          race-free, race or unknown, by kernel
  kernelc run FILE                    compile and run a program
  kernelc run FILE --kernel scan --groups 4 --arg data=iota:1024 --print data
  kernelc build FILE -o OUT           a native executable
  kernelc build FILE --emit=spirv -o OUT.spv
  kernelc explain FILE                what became of each barrier, and why
  kernelc tune FILE --groups ...      find the fastest form on this device
  kernelc record -o DIR -- COMMAND    save the pipelines of an application
  kernelc devices                     the Vulkan devices

Flags:
)";
  for (const Flag &flag : flags)
    llvm::outs() << llvm::formatv(
        "  {0,-24}{1}{2}\n", (flag.name + " " + flag.value).str(),
        flag.verbs.empty() ? "" : "(" + flag.verbs.str() + ") ", flag.help);
  llvm::outs() << llvm::formatv("  {0,-24}{1}\n", "--mlir-...",
                                "MLIR's flags, as --mlir-print-ir-after-all")
               << "\nRunning one kernel:\n"
               << kernel::runtime::getLaunchHelp() << R"(
Exit status: 0 success, 1 the program was refused, 2 wrong usage or an unreadable
file, 3 a failure at run time, 4 the interpreter met a race.
)";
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

/// Takes the flag that `words` start with, and its value.
static Status takeFlag(CommandLine &line, ArrayRef<const char *> &words,
                       std::vector<const Flag *> &given) {
  auto [name, value] = splitFlag(words.consume_front());
  const Flag *flag = llvm::find_if(
      flags, [&, name = name](const Flag &flag) { return flag.name == name; });
  bool isLaunchFlag = name.starts_with("--") &&
                      kernel::runtime::LaunchOptions::isFlag(name.substr(2));
  if (flag == std::end(flags) && !isLaunchFlag) {
    auto names =
        llvm::map_to_vector(flags, [](auto &flag) { return flag.name; });
    names.append({"--kernel", "--device", "--groups", "--threads", "--arg",
                  "--print", "--save", "--benchmark"});
    return usageError("unknown flag '", name.str(), "'", suggest(name, names));
  }
  bool takesValue = isLaunchFlag || !flag->value.empty();
  if (takesValue && !value && !words.empty())
    value = words.consume_front();
  if (takesValue != value.has_value())
    return usageError(name.str(),
                      takesValue ? " needs a value" : " takes no value");
  if (isLaunchFlag)
    return line.launch.set(name.substr(2), *value);
  given.push_back(flag);
  return flag->apply(line, value.value_or(""));
}

static Status checkVerb(CommandLine &line, ArrayRef<StringRef> operands,
                        ArrayRef<const Flag *> given) {
  if (operands.empty())
    return usageError("say what to do; see 'kernelc --help'");
  line.verb = operands.consume_front();
  if (!llvm::is_contained(verbs, line.verb))
    return usageError("unknown verb '", line.verb, "'",
                      suggest(line.verb, verbs));
  if (line.verb == "record" && (line.command.empty() || line.output.empty()))
    return usageError(
        "'record' takes -o FOLDER, and then -- and the application's command");
  if (line.verb != "record" && !line.command.empty())
    return usageError("'--' is for 'record'");
  if (line.verb != "devices" && line.verb != "record") {
    if (operands.empty())
      return usageError("'", line.verb, "' needs a file");
    line.file = operands.front();
    do
      line.files.emplace_back(operands.consume_front());
    while (!operands.empty() &&
           (line.verb == "check" || line.verb == "explain"));
  }
  if (!operands.empty())
    return usageError("'", operands[0].str(), "' is one word too many");
  for (const Flag *flag : given)
    if (!flag->verbs.empty() && !flag->verbs.contains(line.verb))
      return usageError(flag->name.str(), " is for '",
                        flag->verbs.split(' ').first.str(), "', not '",
                        line.verb, "'");
  if (line.verb == "tune" &&
      (!line.compile.optimize || line.compile.passes || line.compile.merge ||
       line.compile.target == "portable"))
    return usageError("'tune' makes the choices that -O0, --passes, --merge "
                      "and --target portable would");
  if (line.verb != "check")
    return {};
  if (line.format == "html")
    return usageError("--format=html is for 'explain', not 'check'");
  line.races |= line.format == "json" || !line.required.empty();
  return {};
}

Status CommandLine::parse(ArrayRef<const char *> words) {
  std::vector<StringRef> operands;
  std::vector<const Flag *> given;
  while (!words.empty()) {
    StringRef word = words.front();
    if (word == "--help" || word == "-h" || word == "--version" ||
        (word == "help" && operands.empty())) {
      verb = word == "--version" ? "version" : "help";
      return {};
    }
    if (word == "--")
      llvm::append_range(command, std::exchange(words, {}).drop_front());
    else if (word.starts_with("--mlir-"))
      mlirFlags.push_back(words.consume_front());
    else if (word.starts_with("-"))
      KERNEL_TRY(takeFlag(*this, words, given));
    else
      operands.emplace_back(words.consume_front());
  }
  compile.import.entryPoint = launch.kernel;
  if (launch.threads) {
    auto &threads = compile.import.threads.emplace();
    for (auto [size, wanted] : llvm::zip_equal(threads, *launch.threads))
      size = std::min<uint32_t>(wanted, INT32_MAX);
  }
  if (!compile.interpret && (stats || interpreter.traced))
    return usageError(stats ? "--stats" : "--trace", " needs --interpret");
  if (compile.merge && compile.target == "portable")
    return usageError(
        "portable code is dispatched as written, so it takes no --merge");
  if (compile.choices != mlir::kernel::TuningChoices() &&
      (compile.merge || compile.target == "portable"))
    return usageError(
        "--choose goes with neither --merge nor --target portable");
  return checkVerb(*this, operands, given);
}
