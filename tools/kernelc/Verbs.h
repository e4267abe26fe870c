//===- Verbs.h - What kernelc can do ----------------------------*- C++ -*-===//

#ifndef KERNEL_TOOLS_KERNELC_VERBS_H
#define KERNEL_TOOLS_KERNELC_VERBS_H

#include "CommandLine.h"
#include "kernel/Driver/Compilation.h"
#include "kernel/Driver/Judge.h"

namespace kernelc {

using mlir::kernel::Compilation;
using mlir::kernel::FuncOp;
using mlir::kernel::readSource;

/// The exit status of a program that was refused.
constexpr int refused = 1;

/// What `check` or `explain` has found in several files.
struct Survey {
  void add(const mlir::kernel::VerdictStory &verdict);
  /// Joins the kernels of a JSON document to those before.
  void add(llvm::json::Object more, StringRef file);

  /// By their plural names, in the order in which they are shown.
  llvm::MapVector<StringRef, uint64_t> totals;
  std::string text;
  llvm::json::Object document;
};

/// Whether `line` names several files, or a folder.
bool isSurvey(const CommandLine &line);
/// Calls `compile` for each, prints the totals, and gives the exit status.
int survey(const CommandLine &line,
           llvm::function_ref<int(CommandLine, Survey *)> compile);
int record(const CommandLine &line);
/// A file that is installed with us, by its path below the prefix.
Status findInstalled(StringRef relative, std::string &path);

/// Each takes an imported program, and gives the exit status.
int check(const CommandLine &line, Compilation &compilation, Survey *survey);
int explain(const CommandLine &line, Compilation &compilation, Survey *survey);
int run(const CommandLine &line, Compilation &compilation);
int build(const CommandLine &line, Compilation &compilation);
int tune(const CommandLine &line, Compilation &compilation);

bool asksForOneKernel(const kernel::runtime::LaunchOptions &launch);
/// Whether `line` runs a file that only SBCL can, before we read any of it: its
/// shaders may use its macros.
bool isLispProgram(const CommandLine &line, StringRef language, StringRef text);
int runLisp(const CommandLine &line);
/// Replaces `text`, that of the file, and gives the exit status.
int expandMacros(const CommandLine &line,
                 std::unique_ptr<llvm::MemoryBuffer> &text);

/// Whether the file has a host program, and no flag asks for one kernel of it.
bool isWholeProgram(const CommandLine &line, Compilation &compilation);
/// Each takes a checked program, and gives the exit status. A null `device`
/// means the one that `line` names.
int runProgram(const CommandLine &line, Compilation &compilation,
               KernelDevice device);
int buildProgram(const CommandLine &line, Compilation &compilation);

/// Whether `line` runs a SPIR-V module as it is, by its layout.
bool runsUntouched(const CommandLine &line);
Status runModule(const CommandLine &line);

/// Prints `status` if it failed, and gives the exit status.
inline int report(Status status) {
  return kernelStatusReport(status.release());
}

/// The kernel that `--kernel` names, or else all.
Status selectKernels(const CommandLine &line, Compilation &compilation,
                     llvm::SmallVector<FuncOp> &kernels);

/// Makes `--groups` and `--arg`, if given, the one launch of those kernels.
Status applyLaunchFacts(const CommandLine &line, Compilation &compilation);
/// The same for checked kernels, as far as it can be told without reading a
/// file. That spares compiling variants for other launches.
void hintAtLaunch(CommandLine line, Compilation &compilation);

/// Replaces the file `path` whole or not at all. `-` is stdout.
Status writeOutput(StringRef path, StringRef bytes, bool isExecutable = false);
/// Reports a failure to write stdout, as on a full disk or a closed pipe.
Status flushStandardOutput();

} // namespace kernelc

#endif // KERNEL_TOOLS_KERNELC_VERBS_H
