//===- Expressions.h - Random arithmetic and private control flow ---------===//

#ifndef KERNEL_TOOLS_KERNEL_FUZZ_EXPRESSIONS_H
#define KERNEL_TOOLS_KERNEL_FUZZ_EXPRESSIONS_H

#include "Random.h"
#include "Sample.h"

namespace kernelfuzz {

/// Puts a random expression, at most `depth` deep, for each of these letters in
/// `pattern`: `U` an unsigned integer, `I` a signed one, `F` a float and `B` a
/// test. They touch no shared memory, and their floats are exact, so every
/// device must agree on them.
std::string expandPattern(Language language, llvm::StringRef pattern,
                          Random &random, unsigned depth);

} // namespace kernelfuzz

#endif // KERNEL_TOOLS_KERNEL_FUZZ_EXPRESSIONS_H
