//===- Request.h - What flags ask of one source -----------------*- C++ -*-===//

#ifndef KERNEL_DRIVER_REQUEST_H
#define KERNEL_DRIVER_REQUEST_H

#include "kernel-runtime/Launcher.h"
#include "kernel/Driver/Options.h"
#include "kernel/Driver/Recording.h"
#include "kernel/Interpreter/Interpreter.h"

namespace mlir::kernel {

using ::kernel::runtime::Status;

struct Flag {
  StringRef name;
  /// What the value looks like; empty if there is none.
  StringRef value;
  /// The verbs of `kernelc` that take it; empty for all.
  StringRef verbs;
  StringRef help;
  std::function<Status(StringRef value)> apply;
};

/// The command line and the C API share their flags, and so their meaning.
struct Request {
  // Each flag sets a part of this request, which must outlive it.

  /// Those that decide the code.
  std::vector<Flag> getCompileFlags();
  /// Those of verdicts, of tuning and of the interpreter.
  std::vector<Flag> getStudyFlags();
  /// Those of `LaunchOptions`, which has their help.
  std::vector<Flag> getLaunchFlags();

  /// Comes after the last flag, and refuses those that do not go together.
  Status finish();
  Status checkTunable() const;
  /// Refuses what means nothing in `language`. A request that is for files of
  /// several languages may have more.
  Status checkDefinitions(StringRef language, bool isForSeveral = false) const;
  /// Takes in what lies beside a module, where no flag says otherwise.
  Status readRecording();

  std::string file;
  /// The one that lies beside `file`, if any.
  std::optional<Recording> recording;
  CompileOptions compile;
  ::kernel::runtime::LaunchOptions launch;
  InterpreterOptions interpreter;
  /// If it was given. The interpreter has a default, and a verdict has none.
  std::optional<unsigned> subgroupSize;
  /// Of tuning, in seconds.
  unsigned timeLimit = 60;
};

/// Applies the flag that `words` start with, and takes it and its value away.
Status takeFlag(ArrayRef<Flag> flags, ArrayRef<const char *> &words,
                const Flag *&taken);

/// What a flag does that keeps its value, and one that has none.
std::function<Status(StringRef)> keepIn(std::string &field);
std::function<Status(StringRef)> setTo(bool &field, bool value = true);

/// Sets `field`, if `value` is one of the `choices` of `flag`.
Status choose(std::string &field, StringRef flag, StringRef value,
              ArrayRef<StringRef> choices);
/// The end of a message about `word`, which is none of the `choices`.
std::string suggest(StringRef word, ArrayRef<StringRef> choices);

Status readSource(StringRef path, std::unique_ptr<llvm::MemoryBuffer> &text);

} // namespace mlir::kernel

#endif // KERNEL_DRIVER_REQUEST_H
