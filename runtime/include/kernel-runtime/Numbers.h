//===- Numbers.h - Floats as text, halves and random bits -------*- C++ -*-===//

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

/// Element `index` of the SplitMix64 sequence that starts from `seed`.
inline uint64_t getRandomBits(uint64_t seed, uint64_t index) {
  uint64_t bits = seed + (index + 1) * 0x9e3779b97f4a7c15;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

float halfToFloat(uint16_t bits);
/// Rounds to the nearest, and ties to even.
uint16_t roundToHalf(double value);

} // namespace kernel::runtime

#endif // KERNEL_RUNTIME_NUMBERS_H
