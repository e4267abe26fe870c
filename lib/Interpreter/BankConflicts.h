//===- BankConflicts.h - What shared accesses would cost a GPU --*- C++ -*-===//

#ifndef KERNEL_LIB_INTERPRETER_BANKCONFLICTS_H
#define KERNEL_LIB_INTERPRETER_BANKCONFLICTS_H

#include <cstdint>
#include <vector>

namespace mlir::kernel::interpreter {

/// Shared memory is taken to have 32 banks of 4-byte words. The lanes of a
/// subgroup make a request together when each runs an access for the same time
/// since the last barrier. It takes as many turns as the busiest bank has
/// distinct words, and each turn after the first is a conflict.
class BankConflicts {
public:
  BankConflicts(uint32_t invocations, uint32_t subgroupSize,
                uint32_t accessCount)
      : invocations(invocations), subgroupSize(subgroupSize),
        repeats(uint64_t{invocations} * accessCount) {}

  void note(uint32_t access, uint32_t local, uint64_t offset);
  /// Gives the conflicts since the last call.
  uint64_t take();

private:
  struct Touch {
    uint32_t access;
    uint32_t subgroup;
    uint32_t repeat;
    uint32_t word;

    auto operator<=>(const Touch &) const = default;
  };

  void count();

  uint32_t invocations;
  uint32_t subgroupSize;
  std::vector<uint32_t> repeats;
  std::vector<Touch> touches;
  uint64_t conflicts = 0;
};

} // namespace mlir::kernel::interpreter

#endif // KERNEL_LIB_INTERPRETER_BANKCONFLICTS_H
