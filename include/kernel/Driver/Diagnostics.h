//===- Diagnostics.h - Show diagnostics with their source -------*- C++ -*-===//

#ifndef KERNEL_DRIVER_DIAGNOSTICS_H
#define KERNEL_DRIVER_DIAGNOSTICS_H

#include "mlir/IR/Diagnostics.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/SourceMgr.h"

namespace mlir::kernel {

/// While it lives, prints each diagnostic of a context as `FILE:LINE:COL:
/// error:` and the source line with the span marked. Columns count characters.
class DiagnosticPrinter : ScopedDiagnosticHandler {
public:
  DiagnosticPrinter(MLIRContext *context, llvm::SourceMgr &source,
                    raw_ostream &stream, bool warningsAreErrors);

  bool hasErrors() const { return sawError; }

private:
  void print(Diagnostic &diagnostic);
  void printOne(raw_ostream &text, Location location,
                DiagnosticSeverity severity, StringRef message);
  StringRef getSourceLine(FileLineColRange position);

  llvm::SourceMgr &source;
  raw_ostream &stream;
  bool warningsAreErrors;
  bool sawError = false;
  /// Each variant of a kernel would repeat what was said of the first.
  llvm::StringSet<> printed;
};

} // namespace mlir::kernel

#endif // KERNEL_DRIVER_DIAGNOSTICS_H
