//===- Statements.h - Where a barrier can be written ------------*- C++ -*-===//

#ifndef KERNEL_TOOLS_KERNEL_LSP_SERVER_STATEMENTS_H
#define KERNEL_TOOLS_KERNEL_LSP_SERVER_STATEMENTS_H

#include "Document.h"
#include "kernel/Dialect/Kernel/IR/KernelTypes.h"

namespace mlir::kernel::editor {

/// The statements that another can stand before or after, each once. Of two
/// that begin together, or that nest, the outer comes first.
std::vector<TextRange> findStatements(const Document &document,
                                      const ImportOptions &options);

/// The statements that wait for the workgroup and order `spaces`, as far as
/// `language` can.
SmallVector<StringRef> spellBarrier(const Language &language, Spaces spaces);
/// Those that make a barrier after them order `spaces` too.
SmallVector<StringRef> spellFences(const Language &language, Spaces spaces);

struct Insertion {
  size_t offset;
  std::string text;

  bool operator==(const Insertion &) const = default;
};

/// Each puts `statements` on lines of their own, if `neighbour` starts one or
/// is Lisp.
Insertion insertBefore(const Document &document, TextRange neighbour,
                       ArrayRef<StringRef> statements);
Insertion insertAfter(const Document &document, TextRange neighbour,
                      ArrayRef<StringRef> statements);

} // namespace mlir::kernel::editor

#endif // KERNEL_TOOLS_KERNEL_LSP_SERVER_STATEMENTS_H
