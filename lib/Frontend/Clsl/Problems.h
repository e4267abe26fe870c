//===- Problems.h - Diagnostics that wait to be shown -----------*- C++ -*-===//
//
// A body may be checked more than once, and definitions are checked in the
// order of their uses. So problems are collected, and shown in source order.
//
//===----------------------------------------------------------------------===//

#ifndef KERNEL_LIB_FRONTEND_CLSL_PROBLEMS_H
#define KERNEL_LIB_FRONTEND_CLSL_PROBLEMS_H

#include "Form.h"
#include "Types.h"
#include "kernel/Frontend/Import.h"

namespace mlir::kernel::clsl {

/// Joins strings, numbers, forms and types, the last two in clsl's spelling.
template <typename... Parts>
std::string phrase(const Parts &...parts) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  auto append = [&]<typename Part>(const Part &part) {
    if constexpr (std::is_base_of_v<Type, Part>)
      stream << ExprType(Type(part));
    else if constexpr (std::is_same_v<Part, Exact>)
      stream << toString(part);
    else
      stream << part;
  };
  (append(parts), ...);
  return text;
}

/// A question about the candidate that `name` may be a slip for, or else
/// `otherwise`.
inline std::string suggest(StringRef name, ArrayRef<StringRef> candidates,
                           StringRef otherwise = "", StringRef prefix = "") {
  if (std::optional<StringRef> nearest = findNearMiss(name, candidates))
    return phrase(" Did you mean ", prefix, *nearest, "?");
  return otherwise.str();
}

/// How to make the scalars of two types agree, if a conversion can.
inline std::string suggestConversion(ExprType left, ExprType right) {
  if (!(left.hasIntegers() && right.hasIntegers()) &&
      !(left.hasFloats() && right.hasFloats()))
    return "";
  if (!left.get() || !right.get() ||
      left.getElement().get() == right.getElement().get())
    return "";
  if (left.getWidth() == right.getWidth() && left.hasUnsigned())
    std::swap(left, right);
  return phrase(" Convert one with (", phrase(left.getElement()).substr(1),
                " x) or (", phrase(right.getElement()).substr(1), " x).");
}

struct Problem {
  const Form *form;
  /// The name of the definition that it lies in.
  std::string owner;
  std::string message;
  const Form *noteForm = nullptr;
  std::string note;
  bool isWarning = false;
};

class Problems {
public:
  /// Gives null, which is how the parts of the checker say "refused".
  template <typename... Parts>
  std::nullptr_t fail(const Form &form, const Parts &...parts) {
    list.push_back({&form, owner, phrase(parts...)});
    return nullptr;
  }

  template <typename... Parts>
  void warn(const Form &form, const Parts &...parts) {
    fail(form, parts...);
    list.back().isWarning = true;
  }

  bool hasErrors() const {
    return !llvm::all_of(list, std::mem_fn(&Problem::isWarning));
  }

  /// Adds a note to the latest problem.
  template <typename... Parts>
  std::nullptr_t note(const Form &form, const Parts &...parts) {
    list.back().noteForm = &form;
    list.back().note = phrase(parts...);
    return nullptr;
  }

  std::string owner;
  std::vector<Problem> list;
};

} // namespace mlir::kernel::clsl

#endif // KERNEL_LIB_FRONTEND_CLSL_PROBLEMS_H
