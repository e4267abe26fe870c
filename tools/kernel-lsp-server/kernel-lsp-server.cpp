//===- kernel-lsp-server.cpp - The language server ------------------------===//
//
// MLIR's server owns the standard streams of its process, so it runs in a
// child. Messages about Miri and clsl files are answered here; all others pass
// through, those that start and end the session included.
//
//===----------------------------------------------------------------------===//

#include "Document.h"
#include "kernel/Driver/Compilation.h"
#include "kernel/Driver/Registration.h"
#include "mlir/Tools/mlir-lsp-server/MlirLspServerMain.h"
#include "llvm/Support/LSP/Transport.h"

#include <csignal>
#include <mutex>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

using namespace mlir;
using namespace mlir::kernel;
namespace json = llvm::json;

/// Calls `handle` on each message of `file`, until it gives false.
static void readMessages(std::FILE *file,
                         function_ref<bool(StringRef)> handle) {
  llvm::lsp::JSONTransportInputOverFile input(file);
  std::string message;
  while (!input.isEndOfInput() && !input.hasError())
    if (succeeded(input.readMessage(message)) && !handle(message))
      return;
}

/// A closed peer is not an error here: its end of the session follows.
static void writeMessage(std::FILE *file, StringRef message) {
  static std::mutex mutex;
  std::unique_lock lock(mutex, std::defer_lock);
  if (file == stdout)
    lock.lock();
  std::fprintf(file, "Content-Length: %zu\r\n\r\n", message.size());
  std::fwrite(message.data(), 1, message.size(), file);
  std::fflush(file);
}

static void send(json::Object message) {
  message["jsonrpc"] = "2.0";
  writeMessage(stdout,
               llvm::formatv("{0}", json::Value(std::move(message))).str());
}

namespace {
class Server {
public:
  /// Gives false for a message that is not about one of our files.
  bool handle(const json::Object &message);

private:
  void notify(StringRef method, const json::Object &parameters, StringRef uri,
              const Language &language);

  llvm::StringMap<Document> documents;
};
} // namespace

bool Server::handle(const json::Object &message) {
  const json::Object *parameters = message.getObject("params");
  const json::Object *file =
      parameters ? parameters->getObject("textDocument") : nullptr;
  StringRef uri = file ? file->getString("uri").value_or("") : "";
  const Language *language = findLanguage(uri);
  if (!language || (language->name != "clsl" && language->name != "miri"))
    return false;
  StringRef method = message.getString("method").value_or("");
  const json::Value *id = message.get("id");
  if (!id) {
    notify(method, *parameters, uri, *language);
    return true;
  }
  auto document = documents.find(uri);
  bool isHover = method == "textDocument/hover" && document != documents.end();
  send(json::Object{{"id", *id},
                    {"result", isHover ? document->second.hover(
                                             parameters->getObject("position"))
                                       : nullptr}});
  return true;
}

void Server::notify(StringRef method, const json::Object &parameters,
                    StringRef uri, const Language &language) {
  const json::Object &file = *parameters.getObject("textDocument");
  const json::Array *changes = parameters.getArray("contentChanges");
  if (method == "textDocument/didOpen") {
    documents.insert_or_assign(
        uri, Document(uri, language, file.getString("text").value_or("")));
  } else if (method == "textDocument/didClose") {
    documents.erase(uri);
  } else if (changes && documents.contains(uri)) {
    for (const json::Value &change : *changes)
      if (const json::Object *edit = change.getAsObject())
        documents.find(uri)->second.edit(*edit);
  } else {
    return;
  }
  auto document = documents.find(uri);
  json::Object report{{"uri", uri},
                      {"diagnostics", document == documents.end()
                                          ? json::Array()
                                          : document->second.diagnose()}};
  if (const json::Value *version = file.get("version"))
    report["version"] = *version;
  send(json::Object{{"method", "textDocument/publishDiagnostics"},
                    {"params", std::move(report)}});
}

static int serveIR(char **argv) {
  DialectRegistry registry;
  registerDialects(registry);
  int status = 0;
  runOnLargeStack(
      [&] { status = failed(MlirLspServerMain(1, argv, registry)); });
  return status;
}

static void serve(std::FILE *toChild, std::FILE *fromChild) {
  std::thread relay([&] {
    readMessages(fromChild, [](StringRef message) {
      writeMessage(stdout, message);
      return true;
    });
  });
  Server server;
  runOnLargeStack([&] {
    readMessages(stdin, [&](StringRef text) {
      json::Value value =
          llvm::expectedToOptional(json::parse(text)).value_or(nullptr);
      const json::Object *message = value.getAsObject();
      if (!message || !server.handle(*message))
        writeMessage(toChild, text);
      return !message || message->getString("method") != "exit";
    });
  });
  std::fclose(toChild);
  relay.join();
}

int main(int argc, char **argv) {
  // Editors pass `--stdio` to say what is the only choice here.
  StringRef flag = argc > 1 ? argv[1] : "--stdio";
  if (flag == "--version") {
    llvm::outs() << "kernel-lsp-server " KERNEL_VERSION "\n";
    return 0;
  }
  if (flag != "--stdio" || argc > 2) {
    (flag == "--help" ? llvm::outs() : llvm::errs())
        << "Usage: kernel-lsp-server [--stdio | --version | --help]\n\n"
           "Serves .mi, .lisp, .clsl and .mlir files to an editor, on stdin "
           "and stdout.\n";
    return flag == "--help" ? 0 : 2;
  }

  std::signal(SIGPIPE, SIG_IGN);
  int requests[2], replies[2];
  pid_t child = pipe(requests) == 0 && pipe(replies) == 0 ? fork() : -1;
  if (child < 0) {
    std::perror("error: cannot start MLIR's server");
    return 3;
  }
  if (child == 0) {
    dup2(requests[0], STDIN_FILENO);
    dup2(replies[1], STDOUT_FILENO);
    for (int end : {requests[0], requests[1], replies[0], replies[1]})
      close(end);
    return serveIR(argv);
  }
  close(requests[0]);
  close(replies[1]);
  serve(fdopen(requests[1], "w"), fdopen(replies[0], "r"));
  int status = 0;
  waitpid(child, &status, 0);
  return status == 0 ? 0 : 1;
}
