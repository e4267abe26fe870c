//===- Choices.h - What tuning may be told to do ----------------*- C++ -*-===//

#ifndef KERNEL_DRIVER_CHOICES_H
#define KERNEL_DRIVER_CHOICES_H

#include "mlir/Support/LLVM.h"
#include "llvm/ADT/SmallVector.h"

#include <string>

namespace mlir::kernel {

/// Each is left to a cost model if it is empty.
struct TuningChoices {
  /// Reads words such as `coarsen=4,2`, with spaces between. Gives what is
  /// wrong with them, if anything.
  std::string parse(StringRef text);
  std::string print() const;
  bool operator==(const TuningChoices &) const = default;

  /// The columns, rows and depth of a contraction's block; or 0 for none.
  SmallVector<unsigned, 3> block;
  /// How many invocations, and then how many workgroups, become one along each
  /// axis.
  SmallVector<unsigned, 3> coarsen, merge;
  /// How many trips of a row stay in registers.
  SmallVector<unsigned, 3> keep;
  /// 0 or 1: whether tiles are read ahead, and whether a stencil's are removed.
  SmallVector<unsigned, 3> ahead, unstage;
};

} // namespace mlir::kernel

#endif // KERNEL_DRIVER_CHOICES_H
