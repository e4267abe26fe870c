//===- Pages.h - Large zeroed memory that costs only once touched ---------===//

#ifndef KERNEL_LIB_INTERPRETER_PAGES_H
#define KERNEL_LIB_INTERPRETER_PAGES_H

#include <cstdint>
#include <cstdlib>
#include <memory>

namespace mlir::kernel::interpreter {

/// Null if the host has no room, which a user's sizes can bring about.
template <typename T>
class Pages {
public:
  Pages() = default;
  explicit Pages(uint64_t count)
      : elements(static_cast<T *>(std::calloc(count ? count : 1, sizeof(T)))) {}

  explicit operator bool() const { return elements != nullptr; }
  T *data() const { return elements.get(); }
  T &operator[](uint64_t index) const { return data()[index]; }

private:
  struct Free {
    void operator()(T *pointer) const { std::free(pointer); }
  };
  std::unique_ptr<T, Free> elements;
};

} // namespace mlir::kernel::interpreter

#endif // KERNEL_LIB_INTERPRETER_PAGES_H
