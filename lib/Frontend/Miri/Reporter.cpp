//===- Reporter.cpp - Diagnostics at pieces of source text ----------------===//

#include "Reporter.h"

using namespace mlir;
using namespace mlir::kernel::miri;

static constexpr unsigned maxErrors = 50;

std::string kernel::miri::substitute(StringRef pattern,
                                     ArrayRef<std::string> parts) {
  std::string text;
  for (const std::string &part : parts) {
    auto [before, after] = pattern.split("{}");
    text += before;
    text += part;
    pattern = after;
  }
  return text += pattern;
}

void Reporter::error(StringRef where, const std::string &message,
                     ArrayRef<Note> notes) {
  if (errorCount == maxErrors ||
      !reported.emplace(where.data(), message).second)
    return;
  InFlightDiagnostic diagnostic = emitError(locate(where), message);
  for (const Note &note : notes)
    diagnostic.attachNote(locate(note.where)) << note.message;
  if (++errorCount == maxErrors)
    diagnostic.attachNote(locate(where)) << "any further errors are left out";
}

void Reporter::warning(StringRef where, const std::string &message) {
  if (reported.emplace(where.data(), message).second)
    emitWarning(locate(where), message);
}

StringRef Reporter::getText() const {
  return source.getMemoryBuffer(source.getMainFileID())->getBuffer();
}

Location Reporter::locate(StringRef text) const {
  if (source.FindBufferContainingLoc(SMLoc::getFromPointer(text.data())) !=
      source.getMainFileID())
    return UnknownLoc::get(context);
  return kernel::locate(source, context, text);
}
