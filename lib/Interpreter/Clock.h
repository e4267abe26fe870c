//===- Clock.h - A vector clock that is cheap to copy -----------*- C++ -*-===//

#ifndef KERNEL_LIB_INTERPRETER_CLOCK_H
#define KERNEL_LIB_INTERPRETER_CLOCK_H

#include "llvm/ADT/IntrusiveRefCntPtr.h"

#include <cstdint>

namespace mlir::kernel::interpreter {

/// Maps keys to times, 0 by default. A launch may have millions of invocations
/// whose clocks differ in a few keys, so this is a trie whose nodes are shared:
/// a copy costs nothing, and a merge only what differs.
class Clock {
public:
  Clock();
  Clock(const Clock &);
  Clock &operator=(const Clock &);
  ~Clock();

  uint32_t get(uint64_t key) const;
  /// True only of copies, which is quick to tell.
  bool isCopyOf(const Clock &other) const { return root == other.root; }
  /// Each keeps the later of two times.
  void raise(uint64_t key, uint32_t time);
  void merge(const Clock &other);

private:
  struct Node;
  using Pointer = llvm::IntrusiveRefCntPtr<const Node>;

  static Pointer raise(const Pointer &node, unsigned level, uint64_t key,
                       uint32_t time);
  static Pointer merge(const Pointer &left, const Pointer &right,
                       unsigned level);
  void deepen();

  Pointer root;
  /// The level of the root, where leaves have 0.
  unsigned height = 0;
};

} // namespace mlir::kernel::interpreter

#endif // KERNEL_LIB_INTERPRETER_CLOCK_H
