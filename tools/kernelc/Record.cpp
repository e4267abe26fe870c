//===- Record.cpp - Run an application under the recording layer ----------===//

#include "Verbs.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <csignal>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace kernelc;
using kernel::runtime::runError;
namespace fs = llvm::sys::fs;

static void prependToList(const char *variable, StringRef item) {
  const char *others = std::getenv(variable);
  setenv(variable,
         (item + (others && *others ? ":" + std::string(others) : ""))
             .str()
             .c_str(),
         /*overwrite=*/1);
}

/// The application may change its folder, so the path is made absolute.
static Status passFolder(const char *variable, StringRef folder) {
  llvm::SmallString<256> path;
  if (std::error_code error = fs::real_path(folder, path))
    return usageError("cannot find '", folder.str(), "': ", error.message());
  if (!fs::is_directory(path))
    return usageError("'", folder.str(), "' is not a folder");
  setenv(variable, path.c_str(), /*overwrite=*/1);
  return {};
}

static Status enableLayer(const CommandLine &line, StringRef tally) {
  std::string manifest;
  KERNEL_TRY(findInstalled("share/kernelc/layer/kernel-record.json", manifest));
  unsetenv("KERNEL_RECORD_REPLACE");
  if (!line.replacements.empty())
    KERNEL_TRY(passFolder("KERNEL_RECORD_REPLACE", line.replacements));
  if (std::error_code error = fs::create_directories(line.output);
      error || (error = fs::access(line.output, fs::AccessMode::Write)))
    return usageError("cannot write in '", line.output, "': ", error.message());
  KERNEL_TRY(passFolder("KERNEL_RECORD_FOLDER", line.output));
  KERNEL_TRY(passFolder("KERNEL_RECORD_TALLY", tally));
  // The first variable, if it is set, makes the loader ignore the second.
  prependToList(std::getenv("VK_LAYER_PATH") ? "VK_LAYER_PATH"
                                             : "VK_ADD_LAYER_PATH",
                llvm::sys::path::parent_path(manifest));
  prependToList("VK_INSTANCE_LAYERS", "VK_LAYER_KERNELC_record");
  return {};
}

/// A signal gives the status that a shell would. LLVM's own way to wait would
/// not say which it was.
static Status runApplication(std::vector<std::string> command,
                             int &exitStatus) {
  std::vector<char *> words;
  for (std::string &word : command)
    words.push_back(word.data());
  words.push_back(nullptr);
  // It would inherit that we ignore these.
  std::signal(SIGPIPE, SIG_DFL);
  std::signal(SIGXFSZ, SIG_DFL);
  pid_t child = 0;
  if (int error = posix_spawnp(&child, words.front(), nullptr, nullptr,
                               words.data(), environ))
    return usageError("cannot run '", command.front(),
                      "': ", std::strerror(error));
  // An interrupt is for the application, and we say what it had done by then.
  std::signal(SIGINT, SIG_IGN);
  std::signal(SIGPIPE, SIG_IGN);
  int outcome = 0;
  if (llvm::sys::RetryAfterSignal(-1, waitpid, child, &outcome, 0) == -1)
    return runError("cannot wait for '", command.front(),
                    "': ", std::strerror(errno));
  exitStatus =
      WIFSIGNALED(outcome) ? 128 + WTERMSIG(outcome) : WEXITSTATUS(outcome);
  return {};
}

/// The layer leaves a file there for each pipeline, from however many
/// processes.
static void printTally(const CommandLine &line, StringRef tally) {
  unsigned all = 0, replaced = 0;
  std::error_code error;
  for (fs::directory_iterator entry(tally, error), end; entry != end && !error;
       entry.increment(error)) {
    ++all;
    replaced += StringRef(entry->path()).ends_with(".replaced");
  }
  if (!line.replacements.empty())
    llvm::errs() << "replaced: " << replaced << " of " << all << '\n';
  else if (all == 0)
    llvm::errs() << "warning: the application made no compute pipeline, so "
                    "nothing was recorded\n";
}

int kernelc::record(const CommandLine &line) {
  llvm::SmallString<128> tally;
  if (std::error_code error = fs::createUniqueDirectory("kernelc", tally))
    return report(
        runError("cannot make a temporary folder: ", error.message()));
  llvm::scope_exit clean([&] { (void)fs::remove_directories(tally); });
  int exitStatus = 0;
  Status status = enableLayer(line, tally);
  if (status.failed() ||
      (status = runApplication(line.command, exitStatus)).failed())
    return report(std::move(status));
  printTally(line, tally);
  return exitStatus;
}
