//===- Audit.h - Hold a puzzle's verdicts against runs ----------*- C++ -*-===//

#ifndef KERNEL_TOOLS_KERNEL_FUZZ_PROOFS_AUDIT_H
#define KERNEL_TOOLS_KERNEL_FUZZ_PROOFS_AUDIT_H

#include "../Judge.h"
#include "Puzzle.h"

namespace kernelfuzz {

struct AuditOptions {
  /// A pipeline to try in place of -O2.
  std::optional<std::string> passes;
  /// Believes of every puzzle that it is race-free, which the runs must refute.
  bool isCredulous = false;
};

struct Audit {
  std::optional<Fault> fault;
  /// The launch that shows the fault.
  PuzzleLaunch launch;
  mlir::kernel::Verdict::Kind verdict = mlir::kernel::Verdict::Kind::Unknown;
  bool races = false;
  uint64_t runs = 0;
};

/// Stops at the first fault. It runs `only`, or else launches of its choice.
Audit audit(const Puzzle &puzzle, const AuditOptions &options,
            const std::optional<PuzzleLaunch> &only = std::nullopt);

/// Drops what `found.fault` does not need of `puzzle`, and updates `found`.
void shrink(Puzzle &puzzle, const AuditOptions &options, Audit &found);

} // namespace kernelfuzz

#endif // KERNEL_TOOLS_KERNEL_FUZZ_PROOFS_AUDIT_H
