//===- Interposer.h - Stand between the runtime and its driver --*- C++ -*-===//
//
// The real driver does the work, but calls can be counted or made to fail, and
// the device can be made to look like one that is not at hand.
//
//===----------------------------------------------------------------------===//

#ifndef KERNEL_UNITTESTS_RUNTIME_INTERPOSER_H
#define KERNEL_UNITTESTS_RUNTIME_INTERPOSER_H

#include <chrono>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace kernel::runtime::test {

struct Interposer {
  /// Puts the interposer in volk's place, with nothing counted or changed.
  static Interposer &reset();

  /// Look like a discrete GPU whose memory is not coherent, and which can
  /// dispatch only three workgroups along an axis.
  bool isSmallDiscreteGpu = false;
  /// If not 0, the call that gives a VkResult and has this number fails.
  unsigned failingCall = 0;
  /// If not 0, look like an integrated GPU with so many bytes of its own, and a
  /// second heap that is the host's.
  uint64_t dedicatedBytes = 0;
  /// Look like a driver that the loader lists only when asked for those that
  /// fall short of Vulkan.
  bool isPortabilityDriver = false;
  /// Whether to claim that f32 can keep NaNs, infinities and signed zeros.
  bool hasFloatControls = true;
  /// Whether to own up to integers of 8 bits.
  bool hasBytes = true;
  /// Take this long to submit each workgroup, as if running it.
  std::chrono::microseconds workgroupTime{0};

  unsigned fallibleCalls = 0;
  std::string failedFunction;
  std::map<std::string, unsigned> calls;
  uint64_t dedicatedBytesTaken = 0;
  bool listsPortabilityDrivers = false;
  /// The workgroups of each submission, and of the one being recorded.
  std::vector<uint64_t> submittedWorkgroups;
  uint64_t recordedWorkgroups = 0;
  /// Of the last pipeline.
  std::vector<uint32_t> module;
  bool requiresFullSubgroups = false;
};

} // namespace kernel::runtime::test

#endif // KERNEL_UNITTESTS_RUNTIME_INTERPOSER_H
