//===- Launch.h - Run the workgroups of one launch --------------*- C++ -*-===//

#ifndef KERNEL_LIB_INTERPRETER_LAUNCH_H
#define KERNEL_LIB_INTERPRETER_LAUNCH_H

#include "Shadow.h"
#include "kernel-runtime/Device.h"

#include <random>

namespace mlir::kernel::interpreter {

using ::kernel::runtime::Status;

struct HostBuffer final : ::kernel::runtime::Buffer {
  Pages<char> bytes;
};

struct HostImage final : ::kernel::runtime::Image {
  Pages<char> texels;
};

/// Where a `Memory` is during a launch.
struct BoundMemory {
  /// Null for private memory, of which each invocation has its own.
  char *data = nullptr;
  /// An array's length, or an image's width and height.
  std::array<uint32_t, 2> lengths = {};
  KernelImageFormat format = KERNEL_IMAGE_RGBA32F;
  /// Null if nothing can race on it.
  Shadow *shadow = nullptr;
  /// Null unless the shadow serves other parameters too. Then it is where the
  /// first cell lies, and a cell has two to the power of `cellShift` bytes.
  const char *firstCell = nullptr;
  unsigned cellShift = 0;
  /// Of a buffer or an image.
  uint64_t size = 0;
};

/// What the workgroups of a launch have in common.
class Launch {
public:
  Launch(const Program &program, const InterpreterOptions &options,
         Reporter &reporter, InterpreterFindings &findings)
      : program(program), options(options), reporter(reporter),
        findings(findings), random(options.seed) {}

  Status run(const ::kernel::runtime::Dispatch &dispatch);

  /// Gives `binding` a shadow, if `memory` needs one. Fails for lack of room.
  LogicalResult addShadow(const Memory &memory, uint64_t cellCount,
                          BoundMemory &binding);
  /// Leaves `order` as it is if there is no seed.
  void shuffle(MutableArrayRef<uint32_t> order);

  const Program &program;
  const InterpreterOptions &options;
  Reporter &reporter;
  InterpreterFindings &findings;
  Grid grid = {};
  /// Of the parameters.
  std::vector<BoundMemory> bindings;
  /// The words of the output buffer, if the kernel prints.
  MutableArrayRef<uint32_t> output;
  Releases releases;
  /// The value of `findings.operations` at which the launch is given up.
  uint64_t deadline = 0;

private:
  Status bind(const ::kernel::runtime::Dispatch &dispatch);
  LogicalResult addShadowsOfParameters();
  LogicalResult addJointShadow(ArrayRef<uint32_t> overlapping, const char *end);
  uint32_t takeWorkgroup();
  Status schedule();

  std::vector<std::unique_ptr<Shadow>> shadows;
  std::mt19937_64 random;
  uint32_t admitted = 0;
  /// The workgroups that are next, from the back.
  SmallVector<uint32_t> upcoming;
};

} // namespace mlir::kernel::interpreter

#endif // KERNEL_LIB_INTERPRETER_LAUNCH_H
