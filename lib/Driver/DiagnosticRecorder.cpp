//===- DiagnosticRecorder.cpp - Diagnostics as data -----------------------===//

#include "kernel/Driver/DiagnosticRecorder.h"
#include "kernel/Dialect/Kernel/IR/Origin.h"

using namespace mlir;
using namespace mlir::kernel;

DiagnosticRecorder::DiagnosticRecorder(MLIRContext *context)
    : ScopedDiagnosticHandler(context) {
  setHandler([this](Diagnostic &diagnostic) {
    record(diagnostic);
    return failure();
  });
}

void DiagnosticRecorder::record(Diagnostic &diagnostic) {
  Location location = diagnostic.getLocation();
  FileLineColRange position = getPosition(location);
  std::string message = diagnostic.str();
  if (OriginAttr origin = getOrigin(location);
      origin && !origin.getOwner().empty())
    message = ("In " + origin.getOwner() + ": " + message +
               "\n  in: " + origin.getForm())
                  .str();
  // Each variant of a kernel would repeat what was said of the first.
  if (llvm::any_of(diagnostics, [&](const RecordedDiagnostic &earlier) {
        return earlier.position == position && earlier.message == message;
      }))
    return;
  diagnostics.push_back({diagnostic.getSeverity(), position, message});
  for (Location call : getCallSites(location))
    diagnostics.push_back(
        {DiagnosticSeverity::Note, getPosition(call), "called from here"});
  for (Diagnostic &note : diagnostic.getNotes())
    diagnostics.push_back({DiagnosticSeverity::Note,
                           getPosition(note.getLocation()), note.str()});
}
