//===- Scalars.cpp - Single numbers: parse, convert, print ----------------===//

#include "Support/Scalars.h"

#include "Support/Text.h"
#include "kernel-runtime/Numbers.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

using namespace kernel;
using namespace kernel::runtime;

bool runtime::isFloat(ScalarKind kind) { return getName(kind).front() == 'f'; }

static bool isSigned(ScalarKind kind) { return getName(kind).front() == 'i'; }

static uint64_t getMask(ScalarKind kind) {
  return kind == ScalarKind::Bool ? 1
                                  : UINT64_MAX >> (64 - 8 * getByteSize(kind));
}

static std::pair<int64_t, uint64_t> getRange(ScalarKind kind) {
  if (auto most = static_cast<int64_t>(getMask(kind) >> 1); isSigned(kind))
    return {-most - 1, most};
  return {0, getMask(kind)};
}

static uint64_t encodeFloat(ScalarKind kind, double value) {
  if (kind == ScalarKind::F16)
    return roundToHalf(value);
  if (kind == ScalarKind::F32)
    return std::bit_cast<uint32_t>(static_cast<float>(value));
  return std::bit_cast<uint64_t>(value);
}

Number runtime::decodeScalar(ScalarKind kind, uint64_t bits) {
  switch (kind) {
  case ScalarKind::Bool:
    return uint64_t{bits != 0};
  case ScalarKind::F16:
    return double{halfToFloat(bits)};
  case ScalarKind::F32:
    return double{std::bit_cast<float>(static_cast<uint32_t>(bits))};
  case ScalarKind::F64:
    return std::bit_cast<double>(bits);
  default:
    break;
  }
  if (!isSigned(kind))
    return bits;
  unsigned spareBits = 64 - 8 * getByteSize(kind);
  return static_cast<int64_t>(bits << spareBits) >> spareBits;
}

static std::string toText(Number number) {
  return std::visit(
      [](auto value) {
        char digits[32];
        return std::string(digits,
                           std::to_chars(digits, std::end(digits), value).ptr);
      },
      number);
}

static Status doesNotFit(ScalarKind kind, std::string_view text) {
  if (isFloat(kind))
    return usageError(text, " is beyond the range of ", getName(kind));
  auto [least, most] = getRange(kind);
  return usageError(text, " does not fit ", getName(kind),
                    ", which holds whole numbers from ", least, " to ", most);
}

template <typename Integer>
static bool encodeInteger(ScalarKind kind, Integer value, uint64_t &bits) {
  auto [least, most] = getRange(kind);
  bits = static_cast<uint64_t>(value) & getMask(kind);
  return std::cmp_greater_equal(value, least) &&
         std::cmp_less_equal(value, most);
}

static bool encodeInteger(ScalarKind kind, double value, uint64_t &bits) {
  if (value != std::trunc(value) || value < -0x1p63 || value >= 0x1p64)
    return false;
  return value < 0 ? encodeInteger(kind, static_cast<int64_t>(value), bits)
                   : encodeInteger(kind, static_cast<uint64_t>(value), bits);
}

Status runtime::encodeScalar(ScalarKind kind, Number number, uint64_t &bits) {
  auto encode = [&](auto value) {
    if (!isFloat(kind))
      return encodeInteger(kind, value, bits);
    bits = encodeFloat(kind, static_cast<double>(value));
    return !std::isfinite(static_cast<double>(value)) ||
           std::isfinite(std::get<double>(decodeScalar(kind, bits)));
  };
  return std::visit(encode, number) ? Status()
                                    : doesNotFit(kind, toText(number));
}

template <typename Float>
static std::errc parseFloat(std::string_view text, Float &value) {
  const char *end = text.data() + text.size();
  auto [stop, error] = std::from_chars(text.data(), end, value);
  return stop == end ? error : std::errc::invalid_argument;
}

Status runtime::parseScalar(ScalarKind kind, std::string_view text,
                            uint64_t &bits) {
  if (kind == ScalarKind::Bool && (text == "true" || text == "false"))
    text = text == "true" ? "1" : "0";
  if (text.starts_with('+') && !text.starts_with("+-"))
    text.remove_prefix(1);
  if (text.starts_with("0x"))
    if (auto value = parseInteger<uint64_t>(text.substr(2), 16))
      return encodeScalar(kind, *value, bits);
  if (!isFloat(kind)) {
    if (auto value = parseInteger<int64_t>(text))
      return encodeScalar(kind, *value, bits);
    if (auto value = parseInteger<uint64_t>(text))
      return encodeScalar(kind, *value, bits);
  }
  // Going through a double would round twice.
  if (float value;
      kind == ScalarKind::F32 && parseFloat(text, value) == std::errc())
    return encodeScalar(kind, double{value}, bits);

  double value = 0;
  std::errc error = parseFloat(text, value);
  if (error == std::errc::invalid_argument)
    return usageError("'", text, "' is not a number");
  // Beyond 2^53 a double no longer tells which integer was meant.
  if (error != std::errc() || (!isFloat(kind) && std::fabs(value) > 0x1p53))
    return doesNotFit(kind, text);
  return encodeScalar(kind, value, bits);
}

void runtime::appendScalar(std::string &text, ScalarKind kind, uint64_t bits) {
  if (kind == ScalarKind::F16)
    appendHalf(text, bits);
  else if (kind == ScalarKind::F32)
    appendFloat(text, std::bit_cast<float>(static_cast<uint32_t>(bits)));
  else if (kind == ScalarKind::F64)
    appendFloat(text, std::bit_cast<double>(bits));
  else
    text += toText(decodeScalar(kind, bits));
}

uint64_t runtime::getCountingScalar(ScalarKind kind, uint64_t count) {
  return isFloat(kind) ? encodeFloat(kind, static_cast<double>(count))
                       : count & getMask(kind);
}

uint64_t runtime::getRandomScalar(ScalarKind kind, uint64_t seed,
                                  uint64_t index) {
  uint64_t bits = getRandomBits(seed, index);
  if (!isFloat(kind))
    return bits & getMask(kind);
  // As many bits as the significand holds, so that none rounds up to 1.
  int precision = kind == ScalarKind::F16   ? 11
                  : kind == ScalarKind::F32 ? 24
                                            : 53;
  return encodeFloat(kind, static_cast<double>(bits >> (64 - precision)) /
                               static_cast<double>(uint64_t{1} << precision));
}

std::vector<ScalarKind> runtime::getScalarKinds(const DataType &type) {
  if (type.kind == DataType::Kind::Scalar)
    return {type.scalar};
  std::vector<ScalarKind> kinds;
  for (const DataType &child : type.children)
    for (ScalarKind kind : getScalarKinds(child))
      if (!std::ranges::count(kinds, kind))
        kinds.push_back(kind);
  return kinds;
}
