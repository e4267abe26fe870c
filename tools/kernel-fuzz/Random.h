//===- Random.h - Choices that a seed decides -------------------*- C++ -*-===//

#ifndef KERNEL_TOOLS_KERNEL_FUZZ_RANDOM_H
#define KERNEL_TOOLS_KERNEL_FUZZ_RANDOM_H

#include "llvm/ADT/ArrayRef.h"

#include <random>

namespace kernelfuzz {

/// C++ leaves the order of operands open, so draw once in an expression, and
/// the same seed gives the same kernel with every compiler.
class Random {
public:
  explicit Random(uint64_t seed) : engine(seed) {}

  uint64_t getBits() { return engine(); }
  uint32_t below(size_t bound) { return engine() % bound; }
  bool chance(uint32_t percent) { return below(100) < percent; }
  template <typename T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }
  template <typename T>
  void shuffle(std::vector<T> &items) {
    llvm::shuffle(items.begin(), items.end(), engine);
  }

private:
  std::mt19937_64 engine;
};

} // namespace kernelfuzz

#endif // KERNEL_TOOLS_KERNEL_FUZZ_RANDOM_H
