//===- DiagnosticRecorder.h - Diagnostics as data ---------------*- C++ -*-===//

#ifndef KERNEL_DRIVER_DIAGNOSTICRECORDER_H
#define KERNEL_DRIVER_DIAGNOSTICRECORDER_H

#include "mlir/IR/Diagnostics.h"

#include <deque>

namespace mlir::kernel {

struct RecordedDiagnostic {
  DiagnosticSeverity severity;
  /// Null if it is unknown.
  FileLineColRange position;
  /// As it is printed, without the position and the source line.
  std::string message;
};

/// While it lives, keeps each diagnostic of a context, and passes it on to the
/// earlier handlers. A note follows what it belongs to.
class DiagnosticRecorder : ScopedDiagnosticHandler {
public:
  explicit DiagnosticRecorder(MLIRContext *context);

  /// Their addresses are stable.
  const std::deque<RecordedDiagnostic> &get() const { return diagnostics; }

private:
  void record(Diagnostic &diagnostic);

  std::deque<RecordedDiagnostic> diagnostics;
};

} // namespace mlir::kernel

#endif // KERNEL_DRIVER_DIAGNOSTICRECORDER_H
