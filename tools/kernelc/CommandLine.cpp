//===- CommandLine.cpp - What kernelc was asked to do ---------------------===//

#include "CommandLine.h"

using namespace kernelc;
using namespace mlir::kernel;
using llvm::ArrayRef;

static const StringRef verbs[] = {"check", "run",    "build",  "explain",
                                  "tune",  "record", "devices"};

/// Those that only the command has.
static std::vector<Flag> getOwnFlags(CommandLine &line) {
  return {
      {"--replace", "FOLDER", "record",
       "build pipelines from the modules in it", keepIn(line.replacements)},
      {"--expand-macros", "", "", "expand a clsl file's own macros, under SBCL",
       setTo(line.expandsMacros)},
      {"--races", "", "check", "print each kernel's verdict",
       setTo(line.races)},
      {"--require", "race-free", "check",
       "exit with 1 unless every kernel is proven",
       [&](StringRef value) {
         return choose(line.required, "--require", value, {"race-free"});
       }},
      {"-o", "OUT", "build explain record", "where to write; - is stdout",
       keepIn(line.output)},
      {"--emit", "KIND", "build",
       "kernel, gpu, spirv-dialect, spirv, llvm, layout or bundle",
       [&](StringRef value) {
         return choose(line.emit, "--emit", value,
                       {"kernel", "gpu", "spirv-dialect", "spirv", "llvm",
                        "layout", "bundle"});
       }},
      {"--layout", "FILE", "run",
       "describes a .spv; by default, the .json beside it",
       keepIn(line.layout)},
      {"--format", "F", "explain check", "text or json; for explain, html too",
       [&](StringRef value) {
         return choose(line.format, "--format", value,
                       {"text", "json", "html"});
       }},
      {"--profile", "", "run", "print the device's time by launch, on stderr",
       setTo(line.profile)},
      {"--interpret", "", "run", "use the interpreter, which detects races",
       setTo(line.compile.interpret)},
      {"--stats", "", "run", "print the interpreter's counters on stderr",
       setTo(line.interpreter.countsBankConflicts)},
  };
}

static std::vector<Flag> getAllFlags(CommandLine &line) {
  std::vector<Flag> flags = line.getCompileFlags();
  llvm::append_range(flags, getOwnFlags(line));
  llvm::append_range(flags, line.getStudyFlags());
  llvm::append_range(flags, line.getLaunchFlags());
  return flags;
}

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
  CommandLine unused;
  for (const Flag &flag : getAllFlags(unused))
    if (!flag.help.empty())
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
  if (line.verb == "tune")
    KERNEL_TRY(line.checkTunable());
  if (line.verb != "check")
    return {};
  if (line.format == "html")
    return usageError("--format=html is for 'explain', not 'check'");
  line.races |= line.format == "json" || !line.required.empty();
  return {};
}

Status CommandLine::parse(ArrayRef<const char *> words) {
  std::vector<StringRef> operands;
  std::vector<Flag> flags = getAllFlags(*this);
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
      KERNEL_TRY(takeFlag(flags, words, given.emplace_back()));
    else
      operands.emplace_back(words.consume_front());
  }
  if (!compile.interpret && (showsCounters() || interpreter.traced))
    return usageError(showsCounters() ? "--stats" : "--trace",
                      " needs --interpret");
  KERNEL_TRY(finish());
  return checkVerb(*this, operands, given);
}
