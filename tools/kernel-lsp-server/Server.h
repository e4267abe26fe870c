//===- Server.h - A connection, from its start to its end -------*- C++ -*-===//

#ifndef KERNEL_TOOLS_KERNEL_LSP_SERVER_SERVER_H
#define KERNEL_TOOLS_KERNEL_LSP_SERVER_SERVER_H

#include "Workspace.h"

namespace mlir::kernel::editor {

/// Handles one message at a time, and refuses those that come out of turn.
class Server {
public:
  explicit Server(Channel &channel) : channel(channel) {}

  /// Gives the exit status.
  int run();

private:
  void handle(StringRef text);
  llvm::Expected<json::Value> answer(StringRef method,
                                     const json::Value &parameters);
  llvm::Expected<json::Value> initialize(const json::Value &parameters);
  void takeNotice(StringRef method, const json::Value &parameters);
  void configure(const json::Value &given);
  void showProblems();

  Channel &channel;
  Settings settings;
  /// What is wrong with the settings, and has not been said.
  std::vector<std::string> problems;
  /// None until `initialize`.
  std::optional<Workspace> workspace;
  /// What the client can do.
  bool showsSymbols = false, refreshesLenses = false;
  int64_t callCount = 0;
  bool isShutDown = false, hasExited = false;
};

} // namespace mlir::kernel::editor

#endif // KERNEL_TOOLS_KERNEL_LSP_SERVER_SERVER_H
