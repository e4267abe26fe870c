//===- Status.h - Errors as values, for the runtime's C++ -------*- C++ -*-===//

#ifndef KERNEL_RUNTIME_STATUS_H
#define KERNEL_RUNTIME_STATUS_H

#include "kernel-runtime/Runtime.h"

#include <memory>
#include <string>
#include <string_view>
#include <type_traits>

struct KernelStatusImpl {
  KernelStatusCode code;
  std::string message;
};

namespace kernel::runtime {

/// Joins strings and integers into one string.
template <typename... Parts>
std::string concat(const Parts &...parts) {
  std::string text;
  auto append = [&]<typename Part>(const Part &part) {
    if constexpr (std::is_integral_v<Part> && !std::is_same_v<Part, char>)
      text += std::to_string(part);
    else
      text += part;
  };
  (append(parts), ...);
  return text;
}

/// Owns a KernelStatus.
class [[nodiscard]] Status {
public:
  Status() = default;
  Status(KernelStatus status) : error(status) {}
  Status(KernelStatusCode code, std::string message)
      : error(new KernelStatusImpl{code, std::move(message)}) {}

  bool failed() const { return error != nullptr; }
  KernelStatusCode code() const { return kernelStatusGetCode(error.get()); }
  std::string message() const { return kernelStatusGetMessage(error.get()); }
  KernelStatus release() { return error.release(); }

  /// Puts what the caller was doing before an error's message.
  template <typename... Parts>
  Status within(const Parts &...context) && {
    if (error)
      error->message = concat(context..., ": ", error->message);
    return std::move(*this);
  }

private:
  std::unique_ptr<KernelStatusImpl> error;
};

template <typename... Parts>
Status usageError(const Parts &...parts) {
  return {KERNEL_STATUS_USAGE, concat(parts...)};
}

template <typename... Parts>
Status runError(const Parts &...parts) {
  return {KERNEL_STATUS_FAILURE, concat(parts...)};
}

} // namespace kernel::runtime

/// Returns the status of `call` if it failed.
#define KERNEL_TRY(call)                                                       \
  do {                                                                         \
    if (::kernel::runtime::Status tried = (call); tried.failed())              \
      return tried;                                                            \
  } while (false)

/// Leaves a function of the C API if one of its pointers is null.
#define KERNEL_REQUIRE(pointer)                                                \
  do {                                                                         \
    if (!(pointer))                                                            \
      return ::kernel::runtime::usageError(__func__,                           \
                                           ": '" #pointer "' is null")         \
          .release();                                                          \
  } while (false)

#endif // KERNEL_RUNTIME_STATUS_H
