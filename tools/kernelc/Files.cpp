//===- Files.cpp - Read the source and write results ----------------------===//

#include "Verbs.h"
#include "llvm/Support/FileSystem.h"

#include <cstdio>

using namespace kernelc;
using kernel::runtime::runError;

constexpr uint64_t maxSourceBytes = 64 << 20;

Status kernelc::readSource(StringRef path,
                           std::unique_ptr<llvm::MemoryBuffer> &text) {
  llvm::sys::fs::file_status status;
  if (!llvm::sys::fs::status(path, status) &&
      (status.getSize() > maxSourceBytes ||
       status.type() == llvm::sys::fs::file_type::character_file))
    return usageError("cannot read '", path.str(),
                      "': a source is a file of "
                      "at most ",
                      maxSourceBytes >> 20, " MiB");
  auto file = llvm::MemoryBuffer::getFile(path);
  if (!file)
    return usageError("cannot read '", path.str(),
                      "': ", file.getError().message());
  text = std::move(*file);
  return {};
}

static std::error_code writeAll(llvm::raw_fd_ostream &stream, StringRef bytes) {
  stream << bytes;
  stream.flush();
  std::error_code error = stream.error();
  stream.clear_error();
  return error;
}

/// A device or a pipe cannot be replaced by renaming.
static std::error_code writeInPlace(StringRef path, StringRef bytes) {
  std::error_code error;
  llvm::raw_fd_ostream stream(path, error);
  return error ? error : writeAll(stream, bytes);
}

static std::error_code replaceFile(StringRef path, StringRef bytes,
                                   bool isExecutable) {
  namespace fs = llvm::sys::fs;
  llvm::SmallString<256> target, draft;
  if (llvm::sys::fs::real_path(path, target))
    target = path;
  int descriptor = 0;
  if (std::error_code error = llvm::sys::fs::createUniqueFile(
          target + ".%%%%%%.tmp", descriptor, draft, fs::OF_None,
          isExecutable ? fs::all_all : fs::all_read | fs::all_write))
    return error;
  llvm::raw_fd_ostream stream(descriptor, /*shouldClose=*/true);
  std::error_code error = writeAll(stream, bytes);
  if (!error)
    error = llvm::sys::fs::rename(draft, target);
  if (error)
    (void)llvm::sys::fs::remove(draft);
  return error;
}

Status kernelc::writeOutput(StringRef path, StringRef bytes,
                            bool isExecutable) {
  if (path == "-") {
    llvm::outs() << bytes;
    return flushStandardOutput();
  }
  bool isSpecial = false;
  (void)llvm::sys::fs::is_other(path, isSpecial);
  std::error_code error = isSpecial ? writeInPlace(path, bytes)
                                    : replaceFile(path, bytes, isExecutable);
  if (!error)
    return {};
  std::string message = "cannot write '" + path.str() + "': " + error.message();
  bool isFull = error == std::errc::no_space_on_device ||
                error == std::errc::file_too_large;
  return isFull ? runError(message) : usageError(message);
}

Status kernelc::flushStandardOutput() {
  std::error_code error = writeAll(llvm::outs(), "");
  if (!error && std::fflush(stdout) != 0)
    error = llvm::errnoAsErrorCode();
  return error ? runError("cannot write the output: ", error.message())
               : Status();
}
