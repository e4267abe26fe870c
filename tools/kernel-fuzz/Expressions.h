//===- Expressions.h - Random arithmetic and private control flow ---------===//

#ifndef KERNEL_TOOLS_KERNEL_FUZZ_EXPRESSIONS_H
#define KERNEL_TOOLS_KERNEL_FUZZ_EXPRESSIONS_H

#include <random>
#include <string>

namespace kernelfuzz {

/// A `:uint` form of clsl over the variables `v`, `w`, `me` and `n`. It touches
/// no shared memory, and its floats are exact, so every device must agree on
/// it.
std::string makeExpression(std::mt19937_64 &random, unsigned depth);

} // namespace kernelfuzz

#endif // KERNEL_TOOLS_KERNEL_FUZZ_EXPRESSIONS_H
