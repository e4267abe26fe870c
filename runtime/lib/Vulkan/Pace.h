//===- Pace.h - How long launches take --------------------------*- C++ -*-===//
//
// A driver resets a device whose submission outlasts its watchdog, which on
// some systems is two seconds. No launch says what it will cost, so each
// pipeline learns that from the batches that it has been in. The estimate errs
// high: it charges a pipeline with all of a batch's time, and takes that time
// to grow in proportion to each thing that commonly decides it.
//
//===----------------------------------------------------------------------===//

#ifndef KERNEL_RUNTIME_LIB_VULKAN_PACE_H
#define KERNEL_RUNTIME_LIB_VULKAN_PACE_H

#include "kernel-runtime/Device.h"

#include <limits>

namespace kernel::runtime::vulkan {

/// What one submission may be expected to take, unless it is a single command.
constexpr double secondsPerBatch = 0.1;

/// A dispatch's workgroups, the bytes of its buffers, and the largest of its
/// integer uniforms. Each is at least 1.
using LaunchSize = std::array<double, 3>;
LaunchSize getLaunchSize(const Dispatch &dispatch);

/// The launches of one pipeline in one batch.
struct Tally {
  void add(const LaunchSize &size);

  unsigned count = 0;
  LaunchSize total = {};
};

class Pace {
public:
  /// In seconds.
  double estimate(const LaunchSize &size) const;
  /// Takes note that `launches` took at most `batchSeconds` in all.
  void learn(const Tally &launches, double batchSeconds);

private:
  static constexpr double any = std::numeric_limits<double>::infinity();

  /// A launch of the `known` size takes `seconds`. Until one has been timed,
  /// a few small ones may share a batch, and a large one has its own.
  double seconds = secondsPerBatch / 4;
  LaunchSize known = {16, any, any};
};

} // namespace kernel::runtime::vulkan

#endif // KERNEL_RUNTIME_LIB_VULKAN_PACE_H
