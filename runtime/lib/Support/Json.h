//===- Json.h - nlohmann's JSON, with errors as values ----------*- C++ -*-===//
//
// The library is slow to compile, so only Layout.cpp includes this. Without
// exceptions it aborts where it would throw: ask for a value's type before
// taking the value.
//
//===----------------------------------------------------------------------===//

#ifndef KERNEL_RUNTIME_LIB_SUPPORT_JSON_H
#define KERNEL_RUNTIME_LIB_SUPPORT_JSON_H

#include "kernel-runtime/Status.h"

#include <nlohmann/json.hpp>

namespace kernel::runtime {

using Json = nlohmann::json;

/// Stands in for `Json::parse`, which can say why it failed only by throwing,
/// and allows any nesting, though those who read a document recurse.
class JsonBuilder final : public Json::json_sax_t {
public:
  bool null() override { return add(nullptr); }
  bool boolean(bool value) override { return add(value); }
  bool number_integer(int64_t value) override { return add(value); }
  bool number_unsigned(uint64_t value) override { return add(value); }
  bool number_float(double value, const std::string &) override {
    return add(value);
  }
  bool string(std::string &value) override { return add(std::move(value)); }
  bool binary(binary_t &) override { return add(nullptr); }
  bool start_array(size_t) override { return enter(Json::value_t::array); }
  bool end_array() override { return leave(); }
  bool start_object(size_t) override { return enter(Json::value_t::object); }
  bool end_object() override { return leave(); }

  bool key(std::string &name) override {
    open.back().nextKey = std::move(name);
    return true;
  }

  bool parse_error(size_t position, const std::string &,
                   const Json::exception &error) override {
    status = usageError("at byte ", position, " of the JSON: ", explain(error));
    return false;
  }

  Json document;
  Status status;

private:
  static constexpr size_t maxDepth = 1024;

  struct Container {
    Json value;
    std::string nextKey;
  };

  /// Of two members with one key, the first counts.
  bool add(Json value) {
    if (open.empty())
      document = std::move(value);
    else if (auto &[parent, nextKey] = open.back(); parent.is_object())
      parent.emplace(std::move(nextKey), std::move(value));
    else
      parent.push_back(std::move(value));
    return true;
  }

  bool enter(Json::value_t type) {
    open.push_back({Json(type)});
    if (open.size() > maxDepth)
      status =
          usageError("the JSON has more than ", maxDepth, " levels of nesting");
    return !status.failed();
  }

  bool leave() {
    Json value = std::move(open.back().value);
    open.pop_back();
    return add(std::move(value));
  }

  /// The library's reason without its quotation of the input, which may be
  /// huge, or not text at all.
  static std::string_view explain(const Json::exception &error) {
    constexpr int numberOverflow = 406;
    if (error.id == numberOverflow)
      return "the number is too large";
    std::string_view reason = error.what();
    reason = reason.substr(0, reason.find("; last read"));
    size_t dash = reason.find(" - ");
    return dash == std::string_view::npos ? reason : reason.substr(dash + 3);
  }

  std::vector<Container> open;
};

inline Status parseJson(std::string_view text, Json &value) {
  // The library would pass over the first, and take the second for the end.
  if (text.starts_with("\xEF\xBB\xBF"))
    return usageError("the JSON starts with a byte-order mark");
  if (text.find('\0') != std::string_view::npos)
    return usageError("the JSON holds a zero byte");
  JsonBuilder builder;
  Json::sax_parse(text, &builder);
  value = std::move(builder.document);
  return std::move(builder.status);
}

/// Null unless `object` is an object with such a member.
inline const Json *findMember(const Json &object, std::string_view key) {
  auto member = object.find(key);
  return member == object.end() ? nullptr : &*member;
}

} // namespace kernel::runtime

#endif // KERNEL_RUNTIME_LIB_SUPPORT_JSON_H
