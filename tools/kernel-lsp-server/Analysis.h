//===- Analysis.h - One check of a document ---------------------*- C++ -*-===//

#ifndef KERNEL_TOOLS_KERNEL_LSP_SERVER_ANALYSIS_H
#define KERNEL_TOOLS_KERNEL_LSP_SERVER_ANALYSIS_H

#include "Document.h"
#include "kernel/Analysis/Races/Races.h"
#include "kernel/Driver/Compilation.h"

namespace mlir::kernel::editor {

/// A compilation of a document, which must outlive it.
class Analysis : public Compilation {
public:
  Analysis(const Document &document, const ImportOptions &options);

  /// Imports and checks, but says nothing of races.
  LogicalResult run();
  /// None if it is unknown, or is in another file.
  std::optional<TextRange> locate(FileLineColRange span) const;
  std::optional<TextRange> locate(Location location) const;

private:
  const Document &document;
};

/// The race that `kernelc check` would warn of, and those of `verdict` that lie
/// within a workgroup; one for each memory.
SmallVector<Witness, 0> findRaces(FuncOp kernel, const Verdict &verdict);

inline bool isWithinWorkgroup(const Witness &race) {
  return race.first.workgroup == race.second.workgroup;
}

} // namespace mlir::kernel::editor

#endif // KERNEL_TOOLS_KERNEL_LSP_SERVER_ANALYSIS_H
