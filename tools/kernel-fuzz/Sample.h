//===- Sample.h - A random kernel, and how it shrinks -----------*- C++ -*-===//

#ifndef KERNEL_TOOLS_KERNEL_FUZZ_SAMPLE_H
#define KERNEL_TOOLS_KERNEL_FUZZ_SAMPLE_H

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"

#include <array>
#include <string>
#include <vector>

namespace kernelfuzz {

enum class Language { Clsl, Miri };

/// A statement, with only the structure that shrinking needs.
struct Statement {
  /// All that precedes its body, which in clsl leaves a parenthesis open.
  std::string head;
  std::vector<Statement> body = {};
};

struct Sample {
  /// The lengths of the parameters, which the judge fills.
  static constexpr uint32_t inputLength = 251;
  static constexpr uint32_t sumCount = 8;

  uint32_t getWidth() const { return workgroupSize[0] * workgroupSize[1]; }
  uint32_t getInvocationCount() const {
    return getWidth() * groups[0] * groups[1];
  }

  /// Its first comment says how to run it.
  std::string getSource() const;

  Language language = Language::Clsl;
  uint64_t seed = 0;
  std::array<uint32_t, 2> workgroupSize = {1, 1};
  std::array<uint32_t, 2> groups = {1, 1};
  /// The value of the uniform `n`.
  uint32_t uniform = 0;
  std::vector<Statement> body = {};
};

/// The same seed gives the same sample on every machine. One that does not race
/// has the same result in every order, and at every subgroup size.
Sample generateClsl(uint64_t seed);
Sample generateMiri(uint64_t seed);

/// Drops statements, and puts bodies in their statements' places, for as long
/// as `stillFails`.
void shrink(Sample &sample,
            llvm::function_ref<bool(const Sample &)> stillFails);

} // namespace kernelfuzz

#endif // KERNEL_TOOLS_KERNEL_FUZZ_SAMPLE_H
