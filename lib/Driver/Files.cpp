//===- Files.cpp - Sources as people save them, and outputs ---------------===//

#include "kernel/Driver/Files.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"

using namespace mlir;
using namespace mlir::kernel;
namespace fs = llvm::sys::fs;

std::string kernel::endLinesInLineFeeds(StringRef text) {
  std::string plain = text.str();
  for (auto [offset, character] : llvm::enumerate(plain))
    if (character == '\r' && !text.substr(offset).starts_with("\r\n"))
      character = '\n';
  return plain;
}

void kernel::normalizeSource(llvm::SourceMgr &source) {
  const llvm::MemoryBuffer &file =
      *source.getMemoryBuffer(source.getMainFileID());
  StringRef text = file.getBuffer();
  if (!text.consume_front("\xEF\xBB\xBF") && !text.contains('\r'))
    return;
  llvm::SourceMgr plain;
  plain.AddNewSourceBuffer(
      llvm::MemoryBuffer::getMemBufferCopy(endLinesInLineFeeds(text),
                                           file.getBufferIdentifier()),
      SMLoc());
  // A handler of diagnostics may still point into the text as it was.
  plain.takeSourceBuffersFrom(source);
  source = std::move(plain);
}

std::error_code kernel::writeAll(llvm::raw_fd_ostream &stream,
                                 StringRef bytes) {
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

std::error_code kernel::replaceFile(StringRef path, StringRef bytes,
                                    bool isExecutable) {
  if (bool isSpecial = false; !fs::is_other(path, isSpecial) && isSpecial)
    return writeInPlace(path, bytes);
  llvm::SmallString<256> target, draft;
  if (fs::real_path(path, target))
    target = path;
  int descriptor = 0;
  if (std::error_code error = fs::createUniqueFile(
          target + ".%%%%%%.tmp", descriptor, draft, fs::OF_None,
          isExecutable ? fs::all_all : fs::all_read | fs::all_write))
    return error;
  llvm::raw_fd_ostream stream(descriptor, /*shouldClose=*/true);
  std::error_code error = writeAll(stream, bytes);
  if (!error)
    error = fs::rename(draft, target);
  if (error)
    (void)fs::remove(draft);
  return error;
}

/// Takes `-o FILE` out of `words`, however it is spelt, and gives FILE.
static StringRef takeOutput(std::vector<const char *> &words) {
  for (auto word = words.begin(); word != words.end(); ++word) {
    auto [flag, path] = StringRef(*word).split('=');
    bool isApart = flag == *word;
    if ((flag != "-o" && flag != "--o") || (isApart && word + 1 == words.end()))
      continue;
    if (isApart)
      path = word[1];
    words.erase(word, word + 1 + isApart);
    return path;
  }
  return "-";
}

static int reportOutput(StringRef path, std::error_code error) {
  if (error)
    llvm::errs() << "error: cannot write '" << path << "': " << error.message()
                 << '\n';
  return bool(error);
}

int kernel::runWithDraftOutput(std::vector<const char *> words,
                               function_ref<LogicalResult(int, char **)> tool) {
  auto run = [&] {
    return failed(tool(words.size(), const_cast<char **>(words.data())));
  };
  StringRef path = takeOutput(words);
  if (path == "-")
    return run();
  SmallString<128> draft;
  if (std::error_code error = fs::createTemporaryFile("kernel", "tmp", draft))
    return reportOutput(path, error);
  llvm::FileRemover remover(draft);
  words.insert(words.begin() + 1, {"-o", draft.c_str()});
  if (run())
    return 1;
  auto bytes = llvm::MemoryBuffer::getFile(draft);
  return reportOutput(path, bytes ? replaceFile(path, (*bytes)->getBuffer())
                                  : bytes.getError());
}
