//===- Json.h - A reader of JSON --------------------------------*- C++ -*-===//

#ifndef KERNEL_RUNTIME_LIB_SUPPORT_JSON_H
#define KERNEL_RUNTIME_LIB_SUPPORT_JSON_H

#include "kernel-runtime/Status.h"

#include <vector>

namespace kernel::runtime {

struct Json {
  /// A word is a number, `true`, `false` or `null`, kept as it was spelt.
  enum class Kind { Word, String, Array, Object };
  Kind kind = Kind::Word;
  std::string text;
  /// Of an object's member.
  std::string key;
  std::vector<Json> children;

  /// Null unless this is an object with such a member.
  const Json *find(std::string_view name) const;
};

Status parseJson(std::string_view text, Json &value);

} // namespace kernel::runtime

#endif // KERNEL_RUNTIME_LIB_SUPPORT_JSON_H
