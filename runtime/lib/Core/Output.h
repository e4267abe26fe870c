//===- Output.h - What kernels print ----------------------------*- C++ -*-===//

#ifndef KERNEL_RUNTIME_LIB_CORE_OUTPUT_H
#define KERNEL_RUNTIME_LIB_CORE_OUTPUT_H

#include "kernel-runtime/Device.h"

namespace kernel::runtime {

/// The buffer that a device's kernels print to, and the way from it to text.
class OutputChannel {
public:
  /// Gives `dispatch` the buffer, empty.
  Status open(Device &device, Dispatch &dispatch);
  /// Waits for the launch, and passes on what it printed.
  Status close(Device &device, const Dispatch &dispatch);

  void keep() { isKept = true; }
  const std::string &take();

private:
  std::unique_ptr<Buffer> buffer;
  bool isKept = false;
  std::string kept, taken;
};

} // namespace kernel::runtime

#endif // KERNEL_RUNTIME_LIB_CORE_OUTPUT_H
