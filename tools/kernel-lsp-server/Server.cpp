//===- Server.cpp - A connection, from its start to its end ---------------===//

#include "Server.h"

using namespace mlir;
using namespace mlir::kernel::editor;
using lsp::ErrorCode;

int Server::run() {
  while (!hasExited) {
    std::optional<std::string> text = channel.read();
    if (!text)
      break;
    handle(*text);
    showProblems();
    if (workspace && !isShutDown && !hasExited)
      workspace->publishDiagnostics();
  }
  return isShutDown ? 0 : 1;
}

/// What is at the end of `path`, or null.
static const json::Value &lookUp(const json::Value &value,
                                 ArrayRef<StringRef> path) {
  static const json::Value absent = nullptr;
  if (path.empty())
    return value;
  const json::Object *object = value.getAsObject();
  const json::Value *member = object ? object->get(path.front()) : nullptr;
  return member ? lookUp(*member, path.drop_front()) : absent;
}

void Server::handle(StringRef text) {
  llvm::Expected<json::Value> value = json::parse(text);
  if (!value)
    return channel.reply(nullptr, makeError(ErrorCode::ParseError,
                                            llvm::toString(value.takeError())));
  const json::Object *message = value->getAsObject();
  const json::Value &id = lookUp(*value, {"id"});
  const json::Value &parameters = lookUp(*value, {"params"});
  bool hasId = id.getAsNumber() || id.getAsString();
  std::optional<StringRef> method = lookUp(*value, {"method"}).getAsString();
  if (method && hasId)
    channel.reply(id, answer(*method, parameters));
  else if (method && !message->get("id"))
    takeNotice(*method, parameters);
  // Nothing waits for the client's replies.
  else if (!message || (!message->get("result") && !message->get("error")))
    channel.reply(hasId ? id : nullptr,
                  makeError(ErrorCode::InvalidRequest,
                            "a request is an object with a 'method', and a "
                            "number or a string for its 'id'"));
}

//===----------------------------------------------------------------------===//
// Requests
//===----------------------------------------------------------------------===//

llvm::Expected<json::Value> Server::answer(StringRef method,
                                           const json::Value &parameters) {
  if (isShutDown)
    return makeError(ErrorCode::InvalidRequest, "the server is shut down");
  if (method == "initialize")
    return initialize(parameters);
  if (!workspace)
    return makeError(ErrorCode::ServerNotInitialized,
                     "the first request must be 'initialize'");
  if (method == "shutdown") {
    workspace->publishDiagnostics(/*mayWait=*/false);
    isShutDown = true;
    return nullptr;
  }
  if (!Workspace::serves(method) ||
      (method == "textDocument/documentSymbol" && !showsSymbols))
    return makeError(ErrorCode::MethodNotFound,
                     "unknown method '" + method + "'");
  return workspace->answer(method, parameters);
}

static json::Object getCapabilities(bool showsSymbols) {
  // Miri needs the dot, clsl the next two, and MLIR all.
  json::Array triggers{".", "(", ":", "%", "^",  "!", "#",
                       ",", "<", "[", " ", "\"", "/"};
  return json::Object{
      {"positionEncoding", "utf-16"},
      {"textDocumentSync",
       json::Object{{"openClose", true},
                    {"change", llvm::to_underlying(
                                   lsp::TextDocumentSyncKind::Incremental)},
                    {"save", true}}},
      {"definitionProvider", true},
      {"referencesProvider", true},
      {"hoverProvider", true},
      {"completionProvider",
       json::Object{{"triggerCharacters", std::move(triggers)}}},
      {"codeLensProvider", json::Object{{"resolveProvider", false}}},
      {"codeActionProvider", true},
      {"documentSymbolProvider", showsSymbols}};
}

llvm::Expected<json::Value> Server::initialize(const json::Value &parameters) {
  if (workspace)
    return makeError(ErrorCode::InvalidRequest,
                     "the server is initialized already");
  if (!parameters.getAsObject())
    return makeError(ErrorCode::InvalidParams, "initialize needs an object");
  const json::Value &client = lookUp(parameters, {"capabilities"});
  // MLIR's server has no other form of symbols.
  showsSymbols = lookUp(client, {"textDocument", "documentSymbol",
                                 "hierarchicalDocumentSymbolSupport"}) == true;
  refreshesLenses =
      lookUp(client, {"workspace", "codeLens", "refreshSupport"}) == true;
  problems = settings.initialize(lookUp(parameters, {"initializationOptions"}));
  workspace.emplace(channel, settings,
                    client.getAsObject() ? client : json::Object());
  return json::Object{
      {"capabilities", getCapabilities(showsSymbols)},
      {"serverInfo", json::Object{{"name", "kernel-lsp-server"},
                                  {"version", KERNEL_VERSION}}}};
}

//===----------------------------------------------------------------------===//
// Notifications
//===----------------------------------------------------------------------===//

void Server::takeNotice(StringRef method, const json::Value &value) {
  hasExited = method == "exit";
  const json::Object *parameters = value.getAsObject();
  if (!workspace || isShutDown || !parameters)
    return;
  if (method == "textDocument/didOpen")
    workspace->open(*parameters);
  else if (method == "textDocument/didChange")
    workspace->change(*parameters);
  else if (method == "textDocument/didSave")
    workspace->save(*parameters);
  else if (method == "textDocument/didClose")
    workspace->close(*parameters);
  else if (method == "workspace/didChangeConfiguration")
    configure(lookUp(value, {"settings"}));
}

void Server::configure(const json::Value &given) {
  problems = settings.change(given);
  workspace->applySettings();
  if (refreshesLenses)
    channel.call(++callCount, "workspace/codeLens/refresh", nullptr);
}

void Server::showProblems() {
  for (const std::string &problem : std::exchange(problems, {}))
    channel.notify(
        "window/showMessage",
        json::Object{{"type", llvm::to_underlying(lsp::MessageType::Error)},
                     {"message", "kernelc: " + problem}});
}
