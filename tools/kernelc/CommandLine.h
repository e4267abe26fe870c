//===- CommandLine.h - What kernelc was asked to do -------------*- C++ -*-===//

#ifndef KERNEL_TOOLS_KERNELC_COMMANDLINE_H
#define KERNEL_TOOLS_KERNELC_COMMANDLINE_H

#include "kernel/Driver/Request.h"

namespace kernelc {

using kernel::runtime::Status;
using kernel::runtime::usageError;
using llvm::StringRef;

struct CommandLine : mlir::kernel::Request {
  Status parse(llvm::ArrayRef<const char *> words);
  bool showsCounters() const { return interpreter.countsBankConflicts; }

  /// Also `help` or `version`.
  std::string verb;
  /// `check` and `explain` take several, and folders. `file` is the one in
  /// hand.
  std::vector<std::string> files;
  /// Of `record`: the application and its arguments, and the folder of modules.
  std::vector<std::string> command;
  std::string replacements;
  std::string output;
  std::string emit;
  std::string layout;
  std::string format = "text";
  /// The verdict that `check` must give; or empty.
  std::string required;
  bool expandsMacros = false;
  bool races = false;
  bool profile = false;
  /// MLIR's own flags, which go to LLVM's parser.
  std::vector<const char *> mlirFlags;
};

void printHelp();

} // namespace kernelc

#endif // KERNEL_TOOLS_KERNELC_COMMANDLINE_H
