//===- Reporter.h - Diagnostics at pieces of source text --------*- C++ -*-===//

#ifndef KERNEL_LIB_FRONTEND_MIRI_REPORTER_H
#define KERNEL_LIB_FRONTEND_MIRI_REPORTER_H

#include "kernel/Frontend/Import.h"

#include <set>

namespace mlir::kernel::miri {

/// `pattern`, with each `{}` replaced by the next of `parts`.
std::string substitute(StringRef pattern, ArrayRef<std::string> parts);

template <typename... Parts>
std::string phrase(StringRef pattern, const Parts &...parts) {
  [[maybe_unused]] auto print = [](const auto &part) {
    std::string text;
    llvm::raw_string_ostream stream(text);
    stream << part;
    return text;
  };
  return substitute(pattern, {print(parts)...});
}

/// From the start of `first` to the end of `last`.
inline StringRef span(StringRef first, StringRef last) {
  return {first.begin(), static_cast<size_t>(std::max(last.end(), first.end()) -
                                             first.begin())};
}

struct Note {
  StringRef where;
  std::string message;
};

/// A position is a piece of the source buffer. A function is checked once for
/// each way that it is called, so a repeated diagnostic is dropped.
class Reporter {
public:
  Reporter(llvm::SourceMgr &source, MLIRContext *context)
      : source(source), context(context) {}

  void error(StringRef where, const std::string &message,
             ArrayRef<Note> notes = {});
  void warning(StringRef where, const std::string &message);
  bool hasErrors() const { return errorCount != 0; }

  MLIRContext *getContext() const { return context; }
  StringRef getText() const;
  /// Unknown for text from the command line.
  Location locate(StringRef text) const;

private:
  llvm::SourceMgr &source;
  MLIRContext *context;
  std::set<std::pair<const char *, std::string>> reported;
  unsigned errorCount = 0;
};

} // namespace mlir::kernel::miri

#endif // KERNEL_LIB_FRONTEND_MIRI_REPORTER_H
