//===- IRServer.cpp - MLIR's own server, for .mlir files ------------------===//

#include "IRServer.h"
#include "Isolation.h"
#include "kernel/Driver/Registration.h"
#include "mlir/IR/DialectRegistry.h"
#include "mlir/Tools/mlir-lsp-server/MlirLspServerMain.h"
#include "llvm/Support/Errno.h"

#include <csignal>
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::editor;

//===----------------------------------------------------------------------===//
// Translation
//===----------------------------------------------------------------------===//

/// The URI by which the child knows `document`. It would respell the editor's,
/// or refuse its scheme.
static std::string getChildURI(const Document &document) {
  auto uri =
      llvm::expectedToOptional(llvm::lsp::URIForFile::fromFile(document.path));
  return uri ? uri->uri().str() : document.uri;
}

namespace {
/// Rewrites all that a message says of one document.
struct Translator {
  void translate(json::Value &value) const;

  std::string oldURI, newURI;
  std::function<llvm::lsp::Position(llvm::lsp::Position)> move;
};
} // namespace

void Translator::translate(json::Value &value) const {
  if (json::Array *items = value.getAsArray())
    for (json::Value &item : *items)
      translate(item);
  json::Object *object = value.getAsObject();
  if (!object || object->getString("uri").value_or(oldURI) != oldURI)
    return;
  json::Path::Root root;
  if (llvm::lsp::Position position; fromJSON(value, position, root)) {
    value = move(position);
    return;
  }
  for (auto &entry : *object)
    translate(entry.second);
  if (object->get("uri"))
    (*object)["uri"] = newURI;
  // The changes of an edit are by URI.
  if (json::Value *changes = object->get(oldURI)) {
    json::Value edits = std::move(*changes);
    object->erase(oldURI);
    (*object)[newURI] = std::move(edits);
  }
}

static json::Value toChild(const Document &document, json::Value value) {
  const Text &text = document.text;
  auto move = [&](llvm::lsp::Position position) {
    size_t offset = text.getOffset(position);
    return llvm::lsp::Position(
        text.getPosition(offset).line,
        static_cast<int>(offset - text.getLine(offset).begin));
  };
  Translator{document.uri, getChildURI(document), move}.translate(value);
  return value;
}

static json::Value fromChild(const Document &document, json::Value value) {
  const Text &text = document.text;
  auto move = [&](llvm::lsp::Position position) {
    return text.getPosition(text.getOffset(position.line, position.character));
  };
  Translator{getChildURI(document), document.uri, move}.translate(value);
  return value;
}

//===----------------------------------------------------------------------===//
// The child
//===----------------------------------------------------------------------===//

[[noreturn]] static void serve(int input, int output) {
  dup2(input, STDIN_FILENO);
  dup2(output, STDOUT_FILENO);
  DialectRegistry registry;
  registerDialects(registry);
  char name[] = "kernel-lsp-server", quiet[] = "--log=error";
  char *words[] = {name, quiet, nullptr};
  _exit(failed(MlirLspServerMain(2, words, registry)));
}

llvm::Error IRServer::start() {
  int down[2] = {-1, -1}, up[2] = {-1, -1};
  if (pipe2(down, O_CLOEXEC) == 0 && pipe2(up, O_CLOEXEC) == 0)
    child = fork();
  if (child < 0) {
    std::string problem = llvm::sys::StrError();
    for (int end : {down[0], down[1], up[0], up[1]})
      ::close(end);
    return llvm::createStringError("cannot start MLIR's server: " + problem);
  }
  ::close(child == 0 ? down[1] : down[0]);
  ::close(child == 0 ? up[0] : up[1]);
  if (child == 0)
    serve(down[0], up[1]);
  requests = fdopen(down[1], "w");
  replies = fdopen(up[0], "r");
  channel.emplace(replies, requests);
  channel->call(0, "initialize", json::Object{{"capabilities", capabilities}});
  return await("id").takeError();
}

void IRServer::stop() {
  if (child < 0)
    return;
  kill(child, SIGKILL);
  llvm::sys::RetryAfterSignal(-1, waitpid, std::exchange(child, -1), nullptr,
                              0);
  channel.reset();
  std::fclose(requests);
  std::fclose(replies);
  known.clear();
}

llvm::Expected<json::Object> IRServer::await(StringRef key) {
  while (channel->hasInput(std::chrono::seconds(maxSeconds))) {
    std::optional<std::string> text = channel->read();
    if (!text)
      break;
    auto message = llvm::expectedToOptional(json::parse(makeUTF8(*text)));
    if (json::Object *object = message ? message->getAsObject() : nullptr;
        object && object->get(key))
      return std::move(*object);
  }
  stop();
  return llvm::createStringError("MLIR's server crashed or hung on this text");
}

//===----------------------------------------------------------------------===//
// Messages
//===----------------------------------------------------------------------===//

llvm::Expected<json::Value> IRServer::check(const Document &document) {
  if (child < 0)
    if (llvm::Error error = start())
      return error;
  known.insert(document.path);
  // Opening a document again replaces it.
  json::Object item{{"uri", getChildURI(document)},
                    {"languageId", "mlir"},
                    {"version", 0},
                    {"text", document.text.getSource()}};
  channel->notify("textDocument/didOpen",
                  json::Object{{"textDocument", std::move(item)}});
  llvm::Expected<json::Object> message = await("params");
  if (!message)
    return message.takeError();
  json::Object *report = message->getObject("params");
  return fromChild(document, report ? std::move((*report)["diagnostics"])
                                    : json::Array());
}

void IRServer::close(const Document &document) {
  if (!known.erase(document.path))
    return;
  json::Object item{{"uri", getChildURI(document)}};
  channel->notify("textDocument/didClose",
                  json::Object{{"textDocument", std::move(item)}});
  llvm::consumeError(await("params").takeError());
}

llvm::Expected<json::Value> IRServer::ask(const Document &document,
                                          StringRef method,
                                          json::Value parameters) {
  if (!known.contains(document.path))
    if (llvm::Error error = check(document).takeError())
      return error;
  channel->call(0, method, toChild(document, std::move(parameters)));
  llvm::Expected<json::Object> reply = await("id");
  if (!reply)
    return reply.takeError();
  if (const json::Object *error = reply->getObject("error"))
    return makeError(static_cast<llvm::lsp::ErrorCode>(
                         error->getInteger("code").value_or(0)),
                     error->getString("message").value_or(""));
  return fromChild(document, std::move((*reply)["result"]));
}
