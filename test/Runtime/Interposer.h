//===- Interposer.h - Stand between the runtime and its driver --*- C++ -*-===//
//
// The real driver does the work, but calls can be counted or made to fail, and
// the device can be made to look like one that is not at hand.
//
//===----------------------------------------------------------------------===//

#ifndef KERNEL_TEST_RUNTIME_INTERPOSER_H
#define KERNEL_TEST_RUNTIME_INTERPOSER_H

#include <map>
#include <string>

namespace kernel::runtime::test {

struct Interposer {
  /// Puts the interposer in volk's place, with nothing counted or changed.
  static Interposer &reset();

  /// Look like a discrete GPU whose memory is not coherent, and which can
  /// dispatch only three workgroups along an axis.
  bool isSmallDiscreteGpu = false;
  /// If not 0, the call that gives a VkResult and has this number fails.
  unsigned failingCall = 0;

  unsigned fallibleCalls = 0;
  std::string failedFunction;
  std::map<std::string, unsigned> calls;
};

} // namespace kernel::runtime::test

#endif // KERNEL_TEST_RUNTIME_INTERPOSER_H
