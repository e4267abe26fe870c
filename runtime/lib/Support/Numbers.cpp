//===- Numbers.cpp - Print floats, and convert 16-bit ones ----------------===//

#include "kernel-runtime/Numbers.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <string_view>

using namespace kernel;

template <typename Float>
static void appendShortest(std::string &text, Float value) {
  if (std::isnan(value)) {
    text += "NaN";
    return;
  }
  // The least positive double has 324 decimal places.
  char digits[400];
  char *end =
      std::to_chars(digits, std::end(digits), value, std::chars_format::fixed)
          .ptr;
  text.append(digits, end);
  if (std::isfinite(value) && std::find(digits, end, '.') == end)
    text += ".0";
}

void runtime::appendFloat(std::string &text, float value) {
  appendShortest(text, value);
}

void runtime::appendFloat(std::string &text, double value) {
  appendShortest(text, value);
}

void runtime::appendHalf(std::string &text, uint16_t bits) {
  double value = halfToFloat(bits);
  if (!std::isfinite(value) || value == std::trunc(value))
    return appendShortest(text, value);
  for (double scale = 10;; scale *= 10) {
    // At a power of two the gap above is the wider one, so the farther
    // candidate may read back when the nearer does not.
    double nearest = std::nearbyint(value * scale);
    for (double digits : {nearest, nearest + std::copysign(1.0, value)})
      if (roundToHalf(digits / scale) == bits)
        return appendShortest(text, digits / scale);
  }
}

float runtime::halfToFloat(uint16_t bits) {
  int exponent = (bits >> 10) & 0x1f;
  int fraction = bits & 0x3ff;
  float magnitude;
  if (exponent == 0x1f)
    magnitude = fraction ? NAN : INFINITY;
  else if (exponent == 0)
    magnitude = std::ldexp(static_cast<float>(fraction), -24);
  else
    magnitude = std::ldexp(static_cast<float>(fraction + 0x400), exponent - 25);
  return bits & 0x8000 ? -magnitude : magnitude;
}

uint16_t runtime::roundToHalf(double value) {
  if (std::isnan(value))
    return 0x7e00;
  unsigned sign = std::signbit(value) ? 0x8000 : 0;
  double magnitude = std::fabs(value);
  if (magnitude >= 65520)
    return sign | 0x7c00;
  int exponent = std::max(std::ilogb(magnitude), -14);
  // The leading bit, and any carry out of rounding, add to the exponent field.
  auto significand = static_cast<unsigned>(
      std::nearbyint(std::ldexp(magnitude, 10 - exponent)));
  return sign | (((exponent + 14) << 10) + significand);
}
