//===- Lisp.cpp - Run or expand a clsl file under SBCL --------------------===//

#include "Verbs.h"
#include "kernel/Frontend/Clsl.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Program.h"

using namespace kernelc;
using kernel::runtime::runError;

bool kernelc::isLispProgram(const CommandLine &line, StringRef language,
                            StringRef text) {
  return line.verb == "run" && language == "clsl" &&
         !asksForOneKernel(line.launch) && mlir::kernel::hasClslHostForms(text);
}

/// The names and values that run.lisp takes. An empty value is false.
static std::vector<std::string> getOptions(const CommandLine &line) {
  const mlir::kernel::CompileOptions &options = line.compile;
  auto spell = [](bool isSet) { return isSet ? "t" : ""; };
  std::vector<std::string> words;
  auto add = [&](const char *name, const std::string &value) {
    words.insert(words.end(), {name, value});
  };
  add("optimize", spell(options.optimize));
  add("fast-math", spell(options.fastMath));
  add("fix-barriers", spell(options.fixBarriers));
  add("debug-info", spell(options.keepDebugInfo));
  add("warnings-are-errors", spell(options.warningsAreErrors));
  add("profile", options.target);
  if (!line.launch.device.empty())
    add("device", line.launch.device);
  if (options.interpret)
    add("interpreter",
        llvm::formatv("(:subgroup-size {0} :order {1} :step-limit {2})",
                      line.interpreter.subgroupSize, line.interpreter.seed,
                      line.interpreter.stepLimit));
  for (const auto &[name, value] : options.import.definitions)
    add("constant", name + "=" + value);
  return words;
}

/// Gives the exit status. `advice` is for one who has no SBCL.
static int runScript(StringRef file, llvm::ArrayRef<std::string> options,
                     StringRef advice) {
  llvm::ErrorOr<std::string> sbcl = llvm::sys::findProgramByName("sbcl");
  if (!sbcl)
    return report(runError("'", file.str(),
                           "' has Lisp host code, which needs SBCL; install it "
                           "(on Debian: apt install sbcl)",
                           advice.str()));
  std::string script;
  if (Status status =
          findInstalled("share/common-lisp/source/kernelc/run.lisp", script);
      status.failed())
    return report(std::move(status));

  // The driver compiles its shaders on the stack of the thread that calls it.
  llvm::SmallVector<StringRef> words = {
      *sbcl, "--control-stack-size", "64MB", "--script", script, file};
  llvm::append_range(words, options);
  std::string problem;
  int status =
      llvm::sys::ExecuteAndWait(*sbcl, words, std::nullopt, {}, 0, 0, &problem);
  return status >= 0 ? status : report(runError("SBCL failed: ", problem));
}

int kernelc::runLisp(const CommandLine &line) {
  if (line.showsCounters() || line.interpreter.traced)
    return report(usageError("--stats and --trace are for one shader; name it "
                             "with --kernel, or call cl-gfx:device-counters"));
  return runScript(line.file, getOptions(line),
                   ", or run one shader with --kernel");
}

int kernelc::expandMacros(const CommandLine &line,
                          std::unique_ptr<llvm::MemoryBuffer> &text) {
  llvm::SmallString<128> path;
  if (std::error_code error =
          llvm::sys::fs::createTemporaryFile("kernelc", "lisp", path))
    return report(runError("cannot make a temporary file: ", error.message()));
  llvm::FileRemover remover(path);
  if (int status = runScript(line.file, {"expand-into", std::string(path)}, ""))
    return status;
  if (Status status = readSource(path, text); status.failed())
    return report(std::move(status));
  // Messages name the user's file, whose lines the expansion keeps.
  text = llvm::MemoryBuffer::getMemBufferCopy(text->getBuffer(), line.file);
  return 0;
}
