//===- Runs.h - Find accesses to neighbouring words -------------*- C++ -*-===//

#ifndef KERNEL_LIB_TRANSFORMS_TUNING_RUNS_H
#define KERNEL_LIB_TRANSFORMS_TUNING_RUNS_H

#include "kernel/Analysis/Sharing/IndexTerms.h"
#include "llvm/ADT/MapVector.h"

namespace mlir::kernel {

/// Loads, or stores, that one wide access could make: where the first load is,
/// or the last store.
struct Run {
  /// An element of a buffer, or a scalar of shared memory.
  TermRef start;
  unsigned words, numbers;
  /// In the order of the text, each with its number of the run.
  SmallVector<std::pair<AccessOpInterface, unsigned>, 4> members;
};

/// The 32-bit number that `type` is made of, in arrays and vectors; or null.
Type getWordType(Type type);

/// Whether `shared` is words that only loads and stores in range touch, so that
/// they may be laid out anew.
bool holdsPlainWords(SharedOp shared);
/// The shared memories of `kernel` that do.
DenseSet<Value> findPlainMemories(FuncOp kernel);

/// By memory, the runs that save the most accesses. Those of one shared memory
/// have one length.
llvm::MapVector<Value, SmallVector<Run, 0>> findRuns(FuncOp kernel,
                                                     IndexTerms &terms);

} // namespace mlir::kernel

#endif // KERNEL_LIB_TRANSFORMS_TUNING_RUNS_H
