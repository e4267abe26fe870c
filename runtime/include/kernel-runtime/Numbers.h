//===- Numbers.h - Print floats, and convert 16-bit ones --------*- C++ -*-===//

#ifndef KERNEL_RUNTIME_NUMBERS_H
#define KERNEL_RUNTIME_NUMBERS_H

#include <cstdint>
#include <string>

namespace kernel::runtime {

/// Appends the shortest text that reads back as `value` in its own type, with a
/// point and no exponent (`2.0`, `0.1`), or `inf`, `-inf` or `NaN`. A whole
/// number shows its exact digits.
void appendFloat(std::string &text, float value);
void appendFloat(std::string &text, double value);
void appendHalf(std::string &text, uint16_t bits);

float halfToFloat(uint16_t bits);
/// Rounds to the nearest, and ties to even.
uint16_t roundToHalf(double value);

} // namespace kernel::runtime

#endif // KERNEL_RUNTIME_NUMBERS_H
