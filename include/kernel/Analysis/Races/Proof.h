//===- Proof.h - What is left in doubt, and why -----------------*- C++ -*-===//

#ifndef KERNEL_ANALYSIS_RACES_PROOF_H
#define KERNEL_ANALYSIS_RACES_PROOF_H

#include "kernel/Analysis/Hazards/Hazards.h"

namespace mlir::kernel {

struct VerdictOptions {
  /// Excuse the pairs that are `DoubtReason::MayWrap`.
  bool assumesNoWrap = false;
  /// The one size to judge for, in place of all.
  std::optional<unsigned> subgroupSize;
  /// Two stores of one value conflict too, as they do for Miri's rule.
  bool countsEqualStores = false;
};

/// Why a pair was not told apart; docs/races.md describes each.
enum class DoubtReason : uint8_t {
  MayWrap,
  NonLinear,
  FromData,
  HandOver,
  Divergence,
  Unmodelled,
  Budget
};

struct Doubt {
  Conflict conflict;
  DoubtReason reason;
};

/// An attempt to prove one launch of a kernel race-free. `launch` may be null.
class Proof {
public:
  /// For one memory, within a workgroup and again between two.
  static constexpr size_t maxDoubts = 64;

  Proof(FuncOp kernel, LaunchAttr launch, const VerdictOptions &verdictOptions);
  Proof(const Proof &) = delete;

  /// Whether the kernel is too large to say anything of any memory.
  bool isTooLarge() const { return tooLarge; }
  /// The pairs that may race. A memory that is in none is proven.
  ArrayRef<Doubt> getDoubts() const { return doubts; }
  std::array<Operation *, 2> getEqualStores() const {
    return analysis->getEqualStores();
  }

  /// An `assume`, in the kernel's language, under which `memory` is proven; or
  /// nothing. It costs several proofs.
  std::optional<std::string> findRemedy(Value memory);

private:
  Proof(FuncOp kernel, TraceOptions options);

  void analyze();
  void dropWhatHoldsInGeneral();
  void findWraps();

  FuncOp kernel;
  DenseSet<Operation *> stableLoads;
  TraceOptions options;
  std::optional<HazardAnalysis> analysis;
  SmallVector<Doubt> doubts;
  bool tooLarge = false;
};

} // namespace mlir::kernel

#endif // KERNEL_ANALYSIS_RACES_PROOF_H
