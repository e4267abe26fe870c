//===- Arguments.h - What a launch is given ---------------------*- C++ -*-===//

#ifndef KERNEL_RUNTIME_LIB_CORE_ARGUMENTS_H
#define KERNEL_RUNTIME_LIB_CORE_ARGUMENTS_H

#include "kernel-runtime/Device.h"

namespace kernel::runtime {

/// The arguments of one launch, as a device can bind them.
class BoundArguments {
public:
  BoundArguments(KernelDevice device, const KernelLayout &kernel,
                 std::span<const KernelArgument> given)
      : device(device), parameters(kernel.parameters), given(given) {}
  BoundArguments(const BoundArguments &) = delete;
  ~BoundArguments();

  /// Comes before the others.
  Status check();
  /// Whether something that is written has a second name.
  bool isInPlace() const { return hasOverlap; }
  bool writes(Buffer &buffer) const;

  /// Puts a copy in the place of each range that the device cannot bind.
  Status copyIn();
  /// Gives those ranges what the kernel wrote.
  Status copyOut();
  std::span<const KernelArgument> get() const {
    return replaced.empty() ? given : std::span<const KernelArgument>(replaced);
  }

private:
  Buffer *getBuffer(size_t index) const;
  bool isMisaligned(size_t index) const;
  bool overlap(size_t first, size_t second) const;
  bool areSameRange(size_t first, size_t second) const;
  Status checkOverlap(size_t written, size_t other) const;
  Status copyIn(size_t index);

  KernelDevice device;
  const std::vector<Parameter> &parameters;
  std::span<const KernelArgument> given;
  bool hasOverlap = false;
  /// Empty if nothing is copied.
  std::vector<KernelArgument> replaced;
  std::vector<KernelBuffer> copies;
};

} // namespace kernel::runtime

#endif // KERNEL_RUNTIME_LIB_CORE_ARGUMENTS_H
