//===- Languages.h - Which front end reads a file ---------------*- C++ -*-===//

#ifndef KERNEL_DRIVER_LANGUAGES_H
#define KERNEL_DRIVER_LANGUAGES_H

#include "kernel/Frontend/Import.h"

namespace mlir::kernel {

struct Language {
  StringRef name;
  /// In lower case, with their dots.
  SmallVector<StringRef, 2> extensions;
  ImportFunction import;
  bool isBinary = false;
};

ArrayRef<Language> getLanguages();
/// The language that the extension of `path` names, in any letter case, or
/// null.
const Language *findLanguage(StringRef path);

/// ".mi, .lisp or ...", for a message.
std::string listExtensions();

/// Runs the front end on the main buffer of `source`, however it was saved.
OwningOpRef<ModuleOp> importSource(const Language &language,
                                   llvm::SourceMgr &source,
                                   MLIRContext *context,
                                   const ImportOptions &options);

} // namespace mlir::kernel

#endif // KERNEL_DRIVER_LANGUAGES_H
