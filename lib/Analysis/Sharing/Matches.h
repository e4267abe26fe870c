//===- Matches.h - The tests that decide a tournament -----------*- C++ -*-===//

#ifndef KERNEL_LIB_ANALYSIS_SHARING_MATCHES_H
#define KERNEL_LIB_ANALYSIS_SHARING_MATCHES_H

#include "kernel/Analysis/Sharing/TreeAnalysis.h"

#include <bitset>

namespace mlir::kernel {

/// For which of two entries a test holds. There are nine cases: the first's
/// value is less than the second's, equal or greater, and within each of those
/// so is its first companion.
using Outcomes = std::bitset<9>;

/// The same test, with its entries exchanged.
Outcomes exchangeEntries(Outcomes outcomes);

/// Holds all the matches of a tournament to one order of its entries.
class Referee {
public:
  explicit Referee(unsigned columns);

  /// For a comparison of two values of `column`. Gives nothing for any other
  /// op.
  std::optional<Outcomes> readComparison(Operation *op, unsigned column);
  /// What a match computes that takes its first entry for `outcomes`: a minimum
  /// or a maximum of the values, or nothing.
  std::optional<AtomicKind> getKind(Outcomes outcomes) const;
  /// Notes how that match breaks a tie between the winners of two sets of
  /// inputs.
  void watchTie(Outcomes outcomes, const llvm::BitVector &first,
                const llvm::BitVector &second);
  /// One rule that explains all the ties.
  std::optional<TieBreak> getTieBreak() const;

private:
  struct Rule {
    TieBreak::By by;
    bool takesLeast;
  };

  SmallVector<Rule> rules;
  Budget budget{1'000'000};
  /// How the first two columns are ordered, once a comparison has said.
  std::optional<bool> isSigned[2];
};

} // namespace mlir::kernel

#endif // KERNEL_LIB_ANALYSIS_SHARING_MATCHES_H
