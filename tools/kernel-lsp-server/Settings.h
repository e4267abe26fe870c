//===- Settings.h - The flags that an editor gives --------------*- C++ -*-===//

#ifndef KERNEL_TOOLS_KERNEL_LSP_SERVER_SETTINGS_H
#define KERNEL_TOOLS_KERNEL_LSP_SERVER_SETTINGS_H

#include "Text.h"
#include "kernel/Frontend/Import.h"

namespace mlir::kernel::editor {

/// What a client sends later is laid over what it sent at the start. A
/// malformed setting keeps the value that it had. docs/editors.md lists them.
class Settings {
public:
  /// Each gives a message for each setting that is malformed.
  std::vector<std::string> initialize(const json::Value &settings);
  std::vector<std::string> change(const json::Value &settings);

  const ImportOptions &getOptions() const { return current; }

private:
  ImportOptions initial = {.skipsUnknownNames = true};
  ImportOptions current = initial;
};

} // namespace mlir::kernel::editor

#endif // KERNEL_TOOLS_KERNEL_LSP_SERVER_SETTINGS_H
