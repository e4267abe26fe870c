//===- Profile.h - The device's time, by launch -----------------*- C++ -*-===//

#ifndef KERNEL_RUNTIME_LIB_CORE_PROFILE_H
#define KERNEL_RUNTIME_LIB_CORE_PROFILE_H

#include "kernel-runtime/Layout.h"

#include <map>

namespace kernel::runtime {

class Profile {
public:
  void add(const std::string &kernel, const std::string &variant,
           const Extent &count, double milliseconds);
  void print() const;

private:
  struct Total {
    uint64_t launches = 0;
    double milliseconds = 0;
  };

  /// By the text that describes the launch.
  std::map<std::string, Total> totals;
};

} // namespace kernel::runtime

#endif // KERNEL_RUNTIME_LIB_CORE_PROFILE_H
