//===- Channel.cpp - The protocol's messages, on two streams --------------===//

#include "Channel.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/LSP/Transport.h"

#include <poll.h>

using namespace mlir;
using namespace mlir::kernel::editor;

Channel::Channel(std::FILE *input, std::FILE *output)
    : input(input), output(output) {
  // A message that waited in a buffer would be hidden from `poll`.
  std::setvbuf(input, nullptr, _IONBF, 0);
}

std::optional<std::string> Channel::read() {
  lsp::JSONTransportInputOverFile framing(input);
  std::string message;
  while (!framing.isEndOfInput() && !framing.hasError())
    if (succeeded(framing.readMessage(message)))
      return message;
  return std::nullopt;
}

bool Channel::hasInput(std::chrono::milliseconds patience) const {
  pollfd wanted = {fileno(input), POLLIN};
  return llvm::sys::RetryAfterSignal(-1, ::poll, &wanted, 1,
                                     static_cast<int>(patience.count())) > 0;
}

/// A closed peer is not an error here: the end of its output follows.
void Channel::send(json::Object message) {
  message["jsonrpc"] = "2.0";
  std::string text = llvm::formatv("{0}", json::Value(std::move(message)));
  std::fprintf(output, "Content-Length: %zu\r\n\r\n", text.size());
  std::fwrite(text.data(), 1, text.size(), output);
  std::fflush(output);
}

void Channel::notify(StringRef method, json::Value parameters) {
  send(json::Object{{"method", method}, {"params", std::move(parameters)}});
}

void Channel::call(json::Value id, StringRef method, json::Value parameters) {
  json::Object message{{"id", std::move(id)}, {"method", method}};
  if (parameters != nullptr)
    message["params"] = std::move(parameters);
  send(std::move(message));
}

void Channel::reply(json::Value id, llvm::Expected<json::Value> result) {
  json::Object message{{"id", std::move(id)}};
  auto addError = [&](lsp::ErrorCode code, const std::string &text) {
    message["error"] =
        json::Object{{"code", llvm::to_underlying(code)}, {"message", text}};
  };
  if (result)
    message["result"] = std::move(*result);
  else
    llvm::handleAllErrors(
        result.takeError(),
        [&](const lsp::LSPError &error) {
          addError(error.code, error.message);
        },
        [&](const llvm::ErrorInfoBase &error) {
          addError(lsp::ErrorCode::InternalError, error.message());
        });
  send(std::move(message));
}
