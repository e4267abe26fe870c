//===- Isolation.cpp - Work that cannot end the server --------------------===//

#include "Isolation.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"

#include <csignal>
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::editor;

[[noreturn]] static void answer(function_ref<json::Value()> work, int output) {
  // Nothing that the compiler prints may pass for a message.
  dup2(STDERR_FILENO, STDOUT_FILENO);
  alarm(maxSeconds);
  llvm::raw_fd_ostream stream(output, /*shouldClose=*/false);
  stream << work();
  stream.flush();
  _exit(0);
}

static llvm::Error describeLastError() {
  return llvm::createStringError("cannot start a process: " +
                                 llvm::sys::StrError());
}

llvm::Expected<json::Value>
editor::runIsolated(function_ref<json::Value()> work) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0)
    return describeLastError();
  pid_t child = fork();
  if (child == 0)
    answer(work, ends[1]);
  llvm::Error error = child < 0 ? describeLastError() : llvm::Error::success();
  close(ends[1]);
  llvm::SmallString<0> text;
  error = llvm::joinErrors(std::move(error),
                           llvm::sys::fs::readNativeFileToEOF(ends[0], text));
  close(ends[0]);
  int status = 0;
  if (child > 0)
    llvm::sys::RetryAfterSignal(-1, waitpid, child, &status, 0);
  if (error)
    return error;
  if (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM)
    return llvm::createStringError("the compiler took more than " +
                                   Twine(maxSeconds) + " seconds on this text");
  if (status != 0)
    return llvm::createStringError("the compiler crashed on this text");
  return json::parse(text);
}
