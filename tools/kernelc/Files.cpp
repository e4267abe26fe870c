//===- Files.cpp - Write results, and find our files ----------------------===//

#include "kernel/Driver/Files.h"
#include "Verbs.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <cstdio>

using namespace kernelc;
using kernel::runtime::runError;

Status kernelc::writeOutput(StringRef path, StringRef bytes,
                            bool isExecutable) {
  if (path == "-") {
    llvm::outs() << bytes;
    return flushStandardOutput();
  }
  std::error_code error = mlir::kernel::replaceFile(path, bytes, isExecutable);
  if (!error)
    return {};
  std::string message = "cannot write '" + path.str() + "': " + error.message();
  bool isFull = error == std::errc::no_space_on_device ||
                error == std::errc::file_too_large;
  return isFull ? runError(message) : usageError(message);
}

Status kernelc::flushStandardOutput() {
  std::error_code error = mlir::kernel::writeAll(llvm::outs(), "");
  if (!error && std::fflush(stdout) != 0)
    error = llvm::errnoAsErrorCode();
  return error ? runError("cannot write the output: ", error.message())
               : Status();
}

Status kernelc::findInstalled(StringRef relative, std::string &path) {
  std::string self = llvm::sys::fs::getMainExecutable(
      "", reinterpret_cast<void *>(findInstalled));
  path = (llvm::sys::path::parent_path(llvm::sys::path::parent_path(self)) +
          "/" + relative)
             .str();
  return llvm::sys::fs::exists(path) ? Status()
                                     : runError("'", path, "' is missing");
}
