//===- Ranges.h - The ranges of terms, where some tests hold ----*- C++ -*-===//

#ifndef KERNEL_LIB_ANALYSIS_SYMBOLIC_RANGES_H
#define KERNEL_LIB_ANALYSIS_SYMBOLIC_RANGES_H

#include "kernel/Analysis/Symbolic/Term.h"

namespace mlir::kernel {

/// A term's own range holds everywhere. Under `n < 100`, that of `n * 4` is far
/// smaller.
class Ranges {
public:
  /// The ranges where `tests` hold too.
  Ranges narrow(ArrayRef<TermRef> tests) const;

  llvm::ConstantRange get(TermRef term) const;
  bool isTrue(TermRef test) const { return get(test) == APInt(1, 1); }
  bool isFalse(TermRef test) const { return get(test) == APInt(1, 0); }

private:
  void confine(TermRef term, const llvm::ConstantRange &range);
  void confineOperands(TermRef test);
  void tryEachValue(TermRef test);

  DenseMap<TermRef, llvm::ConstantRange> confined;
  mutable DenseMap<TermRef, llvm::ConstantRange> memo;
};

} // namespace mlir::kernel

#endif // KERNEL_LIB_ANALYSIS_SYMBOLIC_RANGES_H
