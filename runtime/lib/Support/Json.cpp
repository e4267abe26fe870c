//===- Json.cpp - A reader of JSON ----------------------------------------===//

#include "Support/Json.h"

#include "Support/Text.h"

#include <algorithm>

using namespace kernel::runtime;

namespace {

class JsonParser {
public:
  explicit JsonParser(std::string_view text) : text(text) {}

  Status parseDocument(Json &value) {
    KERNEL_TRY(parseValue(value, 0));
    skipSpace();
    return position == text.size() ? Status() : expected("the end");
  }

private:
  static constexpr unsigned maxDepth = 1024;

  Status expected(std::string_view what) const {
    return usageError("expected ", what, " at byte ", position, " of the JSON");
  }

  void skipSpace() {
    position =
        std::min(text.find_first_not_of(" \t\r\n", position), text.size());
  }

  bool consume(char character) {
    skipSpace();
    if (position == text.size() || text[position] != character)
      return false;
    ++position;
    return true;
  }

  Status parseValue(Json &value, unsigned depth) {
    if (depth > maxDepth)
      return expected("less nesting");
    if (consume('{'))
      return parseChildren(value, Json::Kind::Object, '}', depth);
    if (consume('['))
      return parseChildren(value, Json::Kind::Array, ']', depth);
    if (consume('"')) {
      value.kind = Json::Kind::String;
      return parseString(value.text);
    }
    size_t end =
        std::min(text.find_first_not_of("0123456789+-.Etruefalsn", position),
                 text.size());
    value.text = text.substr(position, end - position);
    position = end;
    return value.text.empty() ? expected("a value") : Status();
  }

  Status parseChildren(Json &value, Json::Kind kind, char close,
                       unsigned depth) {
    value.kind = kind;
    if (consume(close))
      return {};
    do {
      Json &child = value.children.emplace_back();
      if (kind == Json::Kind::Object)
        KERNEL_TRY(parseKey(child.key));
      KERNEL_TRY(parseValue(child, depth + 1));
    } while (consume(','));
    return consume(close) ? Status() : expected(concat("',' or '", close, "'"));
  }

  Status parseKey(std::string &key) {
    if (!consume('"'))
      return expected("a key");
    KERNEL_TRY(parseString(key));
    return consume(':') ? Status() : expected("':'");
  }

  /// Starts after the opening quote.
  Status parseString(std::string &result) {
    while (position < text.size()) {
      char character = text[position++];
      if (character == '"')
        return {};
      if (character == '\\')
        KERNEL_TRY(parseEscape(result));
      else
        result += character;
    }
    return expected("a closing quote");
  }

  Status parseEscape(std::string &result) {
    constexpr std::string_view letters = "\"\\/bfnrt";
    constexpr std::string_view meanings = "\"\\/\b\f\n\r\t";
    if (position < text.size()) {
      if (size_t index = letters.find(text[position]); index != letters.npos) {
        ++position;
        result += meanings[index];
        return {};
      }
    }
    std::optional<uint32_t> code = parseCodeUnit("u");
    if (code && (*code & 0xfc00) == 0xd800) {
      std::optional<uint32_t> low = parseCodeUnit("\\u");
      if (!low)
        return expected("the rest of a surrogate pair");
      code = 0x10000 + ((*code & 0x3ff) << 10) + (*low & 0x3ff);
    }
    if (!code)
      return expected("an escape");
    appendUtf8(result, *code);
    return {};
  }

  std::optional<uint32_t> parseCodeUnit(std::string_view prefix) {
    std::string_view rest = text.substr(position);
    if (!rest.starts_with(prefix) || rest.size() < prefix.size() + 4)
      return std::nullopt;
    position += prefix.size() + 4;
    return parseInteger<uint32_t>(rest.substr(prefix.size(), 4), 16);
  }

  static void appendUtf8(std::string &result, uint32_t code) {
    constexpr uint32_t leads[] = {0, 0xc0, 0xe0, 0xf0};
    int trailing = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    result += static_cast<char>(leads[trailing] | code >> (6 * trailing));
    while (trailing--)
      result += static_cast<char>(0x80 | ((code >> (6 * trailing)) & 0x3f));
  }

  std::string_view text;
  size_t position = 0;
};

} // namespace

const Json *Json::find(std::string_view name) const {
  if (kind != Kind::Object)
    return nullptr;
  auto member = std::ranges::find(children, name, &Json::key);
  return member == children.end() ? nullptr : &*member;
}

Status kernel::runtime::parseJson(std::string_view text, Json &value) {
  return JsonParser(text).parseDocument(value);
}
