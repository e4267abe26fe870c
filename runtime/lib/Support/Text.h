//===- Text.h - Small helpers for strings -----------------------*- C++ -*-===//

#ifndef KERNEL_RUNTIME_LIB_SUPPORT_TEXT_H
#define KERNEL_RUNTIME_LIB_SUPPORT_TEXT_H

#include "kernel-runtime/Status.h"

#include <charconv>
#include <optional>
#include <vector>

namespace kernel::runtime {

inline std::string toLower(std::string_view text) {
  std::string lower(text);
  for (char &character : lower)
    if (character >= 'A' && character <= 'Z')
      character += 'a' - 'A';
  return lower;
}

/// The number that the whole of `text` spells, if `Integer` can hold it.
template <typename Integer>
std::optional<Integer> parseInteger(std::string_view text, int base = 10) {
  Integer value{};
  const char *end = text.data() + text.size();
  auto [stop, error] = std::from_chars(text.data(), end, value, base);
  if (error != std::errc() || stop != end)
    return std::nullopt;
  return value;
}

inline std::string_view trim(std::string_view text) {
  size_t first = text.find_first_not_of(" \t\r\n");
  if (first == std::string_view::npos)
    return {};
  return text.substr(first, text.find_last_not_of(" \t\r\n") - first + 1);
}

/// Gives one piece more than there are separators, each trimmed.
inline std::vector<std::string_view> split(std::string_view text,
                                           char separator) {
  std::vector<std::string_view> pieces;
  for (size_t end; (end = text.find(separator)) != std::string_view::npos;
       text.remove_prefix(end + 1))
    pieces.push_back(trim(text.substr(0, end)));
  pieces.push_back(trim(text));
  return pieces;
}

/// "1 byte", "2 bytes".
inline std::string countOf(uint64_t count, std::string_view noun) {
  return concat(count, " ", noun, count == 1 ? "" : "s");
}

/// The `name`s of `items`, quoted, with commas between.
template <typename Items>
std::string listNames(const Items &items) {
  std::string names;
  for (const auto &item : items)
    names += concat(names.empty() ? "'" : ", '", item.name, "'");
  return names.empty() ? "none" : names;
}

/// Finds the item called `name`: as spelt, or else the only one in any case.
template <typename Items>
std::optional<size_t> findByName(const Items &items, std::string_view name) {
  std::vector<size_t> matches;
  for (size_t index = 0; index < items.size(); ++index) {
    if (items[index].name == name)
      return index;
    if (toLower(items[index].name) == toLower(name))
      matches.push_back(index);
  }
  if (matches.size() != 1)
    return std::nullopt;
  return matches.front();
}

} // namespace kernel::runtime

#endif // KERNEL_RUNTIME_LIB_SUPPORT_TEXT_H
