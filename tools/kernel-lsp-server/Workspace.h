//===- Workspace.h - The open documents -------------------------*- C++ -*-===//

#ifndef KERNEL_TOOLS_KERNEL_LSP_SERVER_WORKSPACE_H
#define KERNEL_TOOLS_KERNEL_LSP_SERVER_WORKSPACE_H

#include "Channel.h"
#include "IRServer.h"
#include "Settings.h"

#include <map>

namespace mlir::kernel::editor {

/// Keeps the texts, publishes their diagnostics, and answers requests about
/// them.
class Workspace {
public:
  Workspace(Channel &channel, const Settings &settings,
            json::Value capabilities)
      : channel(channel), settings(settings),
        irServer(std::move(capabilities)) {}

  // The notifications about a document. A malformed one is dropped.
  void open(const json::Object &parameters);
  void change(const json::Object &parameters);
  void save(const json::Object &parameters);
  void close(const json::Object &parameters);

  /// Has the documents that the settings bear on checked again.
  void applySettings();
  /// Checks the documents that have changed. One that is slow to check may wait
  /// while the editor has more to say.
  void publishDiagnostics(bool mayWait = true);

  /// Whether `method` is a request about a document that has an answer.
  static bool serves(StringRef method);
  llvm::Expected<json::Value> answer(StringRef method,
                                     const json::Value &parameters);

private:
  struct Entry {
    void forget() { lenses = fixes = std::nullopt; }

    Document document;
    /// None until the text has been checked, and until a fix is asked for.
    std::optional<json::Value> lenses, fixes;
    bool isSlow = false;
  };

  Entry *find(const json::Object &parameters);
  void check(Entry &entry);
  void publish(const Document &document, json::Value diagnostics);
  llvm::Expected<json::Value> findActions(Entry &entry,
                                          const json::Object &parameters);

  Channel &channel;
  const Settings &settings;
  IRServer irServer;
  /// By URI.
  std::map<std::string, Entry, std::less<>> entries;
};

} // namespace mlir::kernel::editor

#endif // KERNEL_TOOLS_KERNEL_LSP_SERVER_WORKSPACE_H
