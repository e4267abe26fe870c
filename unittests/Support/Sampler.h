//===- Sampler.h - Random terms, with every value they take -----*- C++ -*-===//
//
// A sample is over two symbols that have few values, so that all can be tried.
// At four bits nearly every sum wraps. At larger widths the symbols and the
// constants lie near the edges, where wrapping starts.
//
//===----------------------------------------------------------------------===//

#ifndef KERNEL_UNITTESTS_SUPPORT_SAMPLER_H
#define KERNEL_UNITTESTS_SUPPORT_SAMPLER_H

#include "Support/Reference.h"
#include "kernel/Analysis/Symbolic/Term.h"

#include <random>

namespace mlir::kernel::test {

/// A term, and what it was meant to be before it was simplified.
struct Sample {
  TermRef term;
  /// One for each row of the sampler.
  std::vector<uint64_t> values;
};

/// A row is one value of each symbol. The rows with the same value of `common`
/// follow each other, in the order of the range of `own`.
class Sampler {
public:
  /// The seed picks the width too, unless `ownTerm` is given for `own`.
  Sampler(Terms &terms, unsigned seed, TermRef ownTerm = nullptr);

  Sample createNumber(unsigned depth);
  Sample createTest(unsigned depth);
  Sample apply(Operator which, ArrayRef<Sample> operands, unsigned bits);

  auto getRows() const { return llvm::seq(own.values.size()); }
  /// The rows that have the same value of `common` as `row`.
  auto getWorkgroup(size_t row) const {
    size_t first = row - row % ownCount;
    return llvm::seq(first, first + ownCount);
  }

  unsigned width;
  /// One is the same for a whole workgroup, and one is each invocation's own.
  Sample common, own;

private:
  /// Not a distribution of the library's, which differ between libraries.
  unsigned pick(unsigned count) { return random() % count; }
  Operator pick(Operator first, Operator last);
  APInt pickValue() { return edges[pick(edges.size())]; }
  TermRef createSymbol(Variance variance);
  Sample createLeaf();

  Terms &terms;
  std::mt19937 random;
  SmallVector<APInt> edges;
  size_t ownCount;
};

} // namespace mlir::kernel::test

#endif // KERNEL_UNITTESTS_SUPPORT_SAMPLER_H
