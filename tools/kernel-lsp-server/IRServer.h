//===- IRServer.h - MLIR's own server, for .mlir files ----------*- C++ -*-===//
//
// It owns the standard streams of its process, so it runs in a child. It is
// given whole texts with plain line ends, and counts columns in bytes, so the
// positions of each message are translated. If it crashes or hangs, the next
// message starts another.
//
//===----------------------------------------------------------------------===//

#ifndef KERNEL_TOOLS_KERNEL_LSP_SERVER_IRSERVER_H
#define KERNEL_TOOLS_KERNEL_LSP_SERVER_IRSERVER_H

#include "Channel.h"
#include "Document.h"
#include "llvm/ADT/StringSet.h"

#include <sys/types.h>

namespace mlir::kernel::editor {

class IRServer {
public:
  /// `capabilities` are the client's.
  explicit IRServer(json::Value capabilities)
      : capabilities(std::move(capabilities)) {}
  IRServer(const IRServer &) = delete;
  ~IRServer() { stop(); }

  /// Takes in the text as it is now, and gives its diagnostics.
  llvm::Expected<json::Value> check(const Document &document);
  void close(const Document &document);
  llvm::Expected<json::Value> ask(const Document &document, StringRef method,
                                  json::Value parameters);

private:
  llvm::Error start();
  void stop();
  /// The next message that has `key`.
  llvm::Expected<json::Object> await(StringRef key);

  json::Value capabilities;
  pid_t child = -1;
  std::FILE *requests = nullptr, *replies = nullptr;
  std::optional<Channel> channel;
  /// The paths of the documents that the child has.
  llvm::StringSet<> known;
};

} // namespace mlir::kernel::editor

#endif // KERNEL_TOOLS_KERNEL_LSP_SERVER_IRSERVER_H
