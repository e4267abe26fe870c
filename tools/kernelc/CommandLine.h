//===- CommandLine.h - What kernelc was asked to do -------------*- C++ -*-===//

#ifndef KERNEL_TOOLS_KERNELC_COMMANDLINE_H
#define KERNEL_TOOLS_KERNELC_COMMANDLINE_H

#include "kernel-runtime/Launcher.h"
#include "kernel/Driver/Options.h"
#include "kernel/Driver/Recording.h"
#include "kernel/Interpreter/Interpreter.h"

namespace kernelc {

using kernel::runtime::Status;
using kernel::runtime::usageError;
using llvm::StringRef;

struct CommandLine {
  Status parse(llvm::ArrayRef<const char *> words);

  /// Also `help` or `version`.
  std::string verb;
  /// The one in hand. `check` and `explain` take several, and folders.
  std::string file;
  std::vector<std::string> files;
  /// The one that lies beside `file`, if any.
  std::optional<mlir::kernel::Recording> recording;
  /// Of `record`: the application and its arguments, and the folder of modules.
  std::vector<std::string> command;
  std::string replacements;
  mlir::kernel::CompileOptions compile;
  kernel::runtime::LaunchOptions launch;
  mlir::kernel::InterpreterOptions interpreter;
  std::string output;
  std::string emit;
  std::string layout;
  std::string format = "text";
  /// The verdict that `check` must give; or empty.
  std::string required;
  /// If it was given. The interpreter has a default, and a verdict has none.
  std::optional<unsigned> subgroupSize;
  /// Of `tune`, in seconds.
  unsigned timeLimit = 60;
  bool expandsMacros = false;
  bool races = false;
  bool stats = false;
  bool profile = false;
  /// MLIR's own flags, which go to LLVM's parser.
  std::vector<const char *> mlirFlags;
};

void printHelp();

} // namespace kernelc

#endif // KERNEL_TOOLS_KERNELC_COMMANDLINE_H
