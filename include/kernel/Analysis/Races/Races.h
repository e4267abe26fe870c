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

#include "kernel/Analysis/Races/Proof.h"
#include "kernel/Analysis/Races/Witness.h"

namespace mlir::kernel {

struct Verdict {
  enum class Kind { RaceFree, Unknown, Race };
  /// For one memory, within a workgroup and again between two.
  static constexpr size_t maxConflicts = Proof::maxDoubts;

  /// The verdict on one shared variable, buffer or image.
  struct Memory {
    StringRef getName() const;
    Space getSpace() const;
    /// An `assume` under which it would be proven, if one is found. That costs
    /// several proofs, and the kernel must not have changed.
    std::optional<std::string> findRemedy() const;

    Value root;
    Kind kind = Kind::RaceFree;
    /// If it is unknown. With several, it is the first that is not `MayWrap`.
    std::optional<DoubtReason> reason;
    /// If it races.
    std::optional<Witness> witness;
    SmallVector<Doubt, 0> doubts;
    /// Of the launch that has the witness, or else the first doubt; or null.
    std::shared_ptr<Proof> proof;
  };

  StringRef getName() const;

  /// No better than that of any memory.
  Kind kind = Kind::RaceFree;
  /// The pairs that could not be ruled out. An unknown verdict with none means
  /// that the kernel is too large, or that its size is open.
  SmallVector<Conflict> conflicts;
  /// The first that was found.
  std::optional<Witness> witness;
  /// The shared variables, and then the parameters.
  std::vector<Memory> memories;
  /// Whether the proof gave up on a launch as a whole.
  bool isTooLarge = false;
  /// Two stores that were excused, since they write one value; or nulls.
  std::array<Operation *, 2> equalStores = {};
};

/// "race-free", "may-wrap" and so on.
StringRef getName(Verdict::Kind kind);
StringRef getName(DoubtReason reason);

/// The launches of `kernel`, or a null one if nothing is known of them.
SmallVector<LaunchAttr> getLaunches(FuncOp kernel);

/// Speaks of each of the kernel's launches; see docs/races.md.
Verdict judgeRaces(FuncOp kernel, const VerdictOptions &options = {});
/// The same, even if the workgroup size is only a default.
Verdict judgeRacesAsSized(FuncOp kernel, const VerdictOptions &options = {});

/// A precondition that one of the kernel's launches is known to break; or null.
/// That launch never runs, so any verdict is true of it.
PreconditionAttr findBrokenPrecondition(FuncOp kernel,
                                        const VerdictOptions &options = {});

/// A race that happens whatever the launches leave open. Cheaper than a
/// verdict.
std::optional<Witness> findCertainRace(FuncOp kernel);

/// The loads of writable memory that no write can race with, so that all
/// invocations read the same from one place.
DenseSet<Operation *> findStableLoads(FuncOp kernel);

/// "the write of 'tile' at line 7", and the like.
std::string describeAccess(Operation *op);
/// Says who races with whom, and what would help. That is `remedy`, an
/// `assume`, if there is one. "This" access is the second.
std::string describe(const Witness &witness, StringRef remedy = "");
InFlightDiagnostic reportRace(const Witness &witness,
                              DiagnosticSeverity severity,
                              StringRef remedy = "");

} // namespace mlir::kernel

#endif // KERNEL_ANALYSIS_RACES_RACES_H
