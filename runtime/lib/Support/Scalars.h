//===- Scalars.h - Single numbers: parse, convert, print --------*- C++ -*-===//
//
// A scalar travels as its bits, in the low end of 64.
//
//===----------------------------------------------------------------------===//

#ifndef KERNEL_RUNTIME_LIB_SUPPORT_SCALARS_H
#define KERNEL_RUNTIME_LIB_SUPPORT_SCALARS_H

#include "kernel-runtime/Layout.h"

#include <cstring>
#include <variant>

namespace kernel::runtime {

/// A value apart from any type.
using Number = std::variant<int64_t, uint64_t, double>;

bool isFloat(ScalarKind kind);

Number decodeScalar(ScalarKind kind, uint64_t bits);
/// Fails if `kind` cannot hold `number`. A float may round, but not overflow.
Status encodeScalar(ScalarKind kind, Number number, uint64_t &bits);
Status parseScalar(ScalarKind kind, std::string_view text, uint64_t &bits);
void appendScalar(std::string &text, ScalarKind kind, uint64_t bits);

/// `count` as a `kind`: rounded if that is a float, and wrapped if not.
uint64_t getCountingScalar(ScalarKind kind, uint64_t count);
/// Any integer of `kind`, or a float in [0, 1).
uint64_t getRandomScalar(ScalarKind kind, uint64_t seed, uint64_t index);

inline uint64_t loadScalar(const char *address, unsigned bytes) {
  uint64_t bits = 0;
  // A constant size makes the common case one instruction.
  if (bytes == 4)
    std::memcpy(&bits, address, 4);
  else
    std::memcpy(&bits, address, bytes);
  return bits;
}

inline Number loadNumber(ScalarKind kind, const char *address) {
  return decodeScalar(kind, loadScalar(address, getByteSize(kind)));
}

inline void storeScalar(char *address, unsigned bytes, uint64_t bits) {
  if (bytes == 4)
    std::memcpy(address, &bits, 4);
  else
    std::memcpy(address, &bits, bytes);
}

/// Calls `visit(kind, offset)` for each scalar of a type that has all its
/// lengths, in memory order.
template <typename Visit>
void forEachScalar(const DataType &type, uint64_t offset, Visit &&visit) {
  if (type.kind == DataType::Kind::Scalar)
    return visit(type.scalar, offset);
  if (type.kind == DataType::Kind::Struct) {
    for (const DataType &member : type.children)
      forEachScalar(member, offset + member.offset, visit);
    return;
  }
  const DataType &element = type.children.front();
  for (uint64_t left = type.length.value_or(0); left != 0;
       --left, offset += type.stride) {
    if (element.kind == DataType::Kind::Scalar)
      visit(element.scalar, offset);
    else
      forEachScalar(element, offset, visit);
  }
}

/// The kinds of scalar in `type`, each once.
std::vector<ScalarKind> getScalarKinds(const DataType &type);

} // namespace kernel::runtime

#endif // KERNEL_RUNTIME_LIB_SUPPORT_SCALARS_H
