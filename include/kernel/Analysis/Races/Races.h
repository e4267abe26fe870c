//===- Races.h - The verdict on a kernel ------------------------*- C++ -*-===//
//
// Two analyses that err in opposite ways make a verdict. The hazards may list a
// conflict that cannot happen, so an empty list proves the kernel race-free. A
// replay may miss a race, so one that it meets is real. Between the two lies
// "unknown".
//
//===----------------------------------------------------------------------===//

#ifndef KERNEL_ANALYSIS_RACES_RACES_H
#define KERNEL_ANALYSIS_RACES_RACES_H

#include "kernel/Analysis/Hazards/Hazards.h"
#include "kernel/Analysis/Races/Witness.h"

namespace mlir::kernel {

struct Verdict {
  enum class Kind { RaceFree, Unknown, Race };
  /// For one memory, within a workgroup and again between two.
  static constexpr size_t maxConflicts = 64;

  StringRef getName() const;

  Kind kind = Kind::RaceFree;
  /// The pairs that could not be ruled out. An unknown verdict with none means
  /// that the kernel is too large, or that its size is open.
  SmallVector<Conflict> conflicts;
  std::optional<Witness> witness;
};

/// The launches of `kernel`, or a null one if nothing is known of them.
SmallVector<LaunchAttr> getLaunches(FuncOp kernel);

/// Speaks of each of the kernel's launches; see docs/races.md.
Verdict judgeRaces(FuncOp kernel);
/// The same, even if the workgroup size is only a default.
Verdict judgeRacesAsSized(FuncOp kernel);

/// A race that happens whatever the launches leave open. Cheaper than a
/// verdict.
std::optional<Witness> findCertainRace(FuncOp kernel);

/// The loads of writable memory that no write can race with, so that all
/// invocations read the same from one place.
DenseSet<Operation *> findStableLoads(FuncOp kernel);

/// "the write of 'tile' at line 7", and the like.
std::string describeAccess(Operation *op);
/// Says who races with whom, and what would help.
InFlightDiagnostic reportRace(const Witness &witness,
                              DiagnosticSeverity severity);

} // namespace mlir::kernel

#endif // KERNEL_ANALYSIS_RACES_RACES_H
