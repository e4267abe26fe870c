//===- Channel.h - The protocol's messages, on two streams ------*- C++ -*-===//

#ifndef KERNEL_TOOLS_KERNEL_LSP_SERVER_CHANNEL_H
#define KERNEL_TOOLS_KERNEL_LSP_SERVER_CHANNEL_H

#include "Text.h"

#include <chrono>
#include <cstdio>

namespace mlir::kernel::editor {

/// LLVM's `JSONTransport` has its own loop, which neither answers what it
/// cannot parse nor lets its user wait for one reply. So this takes only its
/// framing.
class Channel {
public:
  /// Nothing may have been read from `input`.
  Channel(std::FILE *input, std::FILE *output);

  /// None once the peer is gone.
  std::optional<std::string> read();
  /// Whether `read` has something to start on, or does within `patience`.
  bool hasInput(std::chrono::milliseconds patience = {}) const;

  void notify(StringRef method, json::Value parameters);
  void call(json::Value id, StringRef method, json::Value parameters);
  void reply(json::Value id, llvm::Expected<json::Value> result);

private:
  void send(json::Object message);

  std::FILE *input, *output;
};

inline llvm::Error makeError(lsp::ErrorCode code, const Twine &message) {
  return llvm::make_error<lsp::LSPError>(message.str(), code);
}

} // namespace mlir::kernel::editor

#endif // KERNEL_TOOLS_KERNEL_LSP_SERVER_CHANNEL_H
