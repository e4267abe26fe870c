//===- Isolation.h - Work that cannot end the server ------------*- C++ -*-===//

#ifndef KERNEL_TOOLS_KERNEL_LSP_SERVER_ISOLATION_H
#define KERNEL_TOOLS_KERNEL_LSP_SERVER_ISOLATION_H

#include "Text.h"

namespace mlir::kernel::editor {

/// How long one answer may take.
constexpr unsigned maxSeconds = 60;

/// Calls `work` in a child process, so whatever it changes is lost. If it
/// crashes or takes too long, the error says so.
llvm::Expected<json::Value> runIsolated(function_ref<json::Value()> work);

} // namespace mlir::kernel::editor

#endif // KERNEL_TOOLS_KERNEL_LSP_SERVER_ISOLATION_H
