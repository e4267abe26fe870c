//===- Files.h - Sources as people save them, and outputs -------*- C++ -*-===//

#ifndef KERNEL_DRIVER_FILES_H
#define KERNEL_DRIVER_FILES_H

#include "mlir/Support/LLVM.h"
#include "llvm/Support/SourceMgr.h"

namespace mlir::kernel {

/// Turns each CR that no LF follows into an LF, which moves no byte.
std::string endLinesInLineFeeds(StringRef text);

/// Gives the main buffer of `source` such line ends, and no byte-order mark.
void normalizeSource(llvm::SourceMgr &source);

/// Replaces the file whole or not at all. A link stays a link, and a device or
/// a pipe is written in place.
std::error_code replaceFile(StringRef path, StringRef bytes,
                            bool isExecutable = false);

/// Flushes `stream`, and takes its error, which would else be fatal.
std::error_code writeAll(llvm::raw_fd_ostream &stream, StringRef bytes);

/// MLIR's tools empty the file after `-o` as they start, and remove it if they
/// fail. This calls `tool` with a draft named in its place, and replaces the
/// file only on success. Gives the exit status.
int runWithDraftOutput(std::vector<const char *> words,
                       function_ref<LogicalResult(int, char **)> tool);

} // namespace mlir::kernel

#endif // KERNEL_DRIVER_FILES_H
