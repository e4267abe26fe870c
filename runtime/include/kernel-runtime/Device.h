//===- Device.h - What stands behind a KernelDevice -------------*- C++ -*-===//
//
// The C API checks every request, chooses variants and splits launches. A
// device only moves bytes and runs dispatches, and may trust what it is given.
// Vulkan is one device, and the compiler's interpreter is another.
//
//===----------------------------------------------------------------------===//

#ifndef KERNEL_RUNTIME_DEVICE_H
#define KERNEL_RUNTIME_DEVICE_H

#include "kernel-runtime/Layout.h"

#include <algorithm>
#include <span>

namespace kernel::runtime {

/// Something that the C API hands out, and its device destroys if nobody does.
struct Object {
  virtual ~Object() = default;
  KernelDevice owner = nullptr;
};

} // namespace kernel::runtime

struct KernelBufferImpl : kernel::runtime::Object {
  /// The buffer that the device made, which holds the bytes from `start` on.
  KernelBufferImpl &getWhole() { return whole ? *whole : *this; }
  bool overlaps(KernelBufferImpl &other) {
    return &getWhole() == &other.getWhole() &&
           std::max(start, other.start) <
               std::min(start + size, other.start + other.size);
  }

  uint64_t size = 0;
  /// Null and 0, unless this is a range of another.
  std::shared_ptr<KernelBufferImpl> whole;
  uint64_t start = 0;
};

struct KernelImageImpl : kernel::runtime::Object {
  KernelImageFormat format = KERNEL_IMAGE_RGBA32F;
  uint32_t width = 0;
  uint32_t height = 0;

  uint64_t getRowBytes() const {
    return uint64_t{width} * kernel::runtime::getInfo(format).texelBytes;
  }
  uint64_t getByteSize() const { return getRowBytes() * height; }
};

namespace kernel::runtime {

using Buffer = KernelBufferImpl;
using Image = KernelImageImpl;

/// One variant of a kernel, made ready to run.
struct Pipeline {
  virtual ~Pipeline() = default;
};

/// One piece of a launch.
struct Dispatch {
  const KernelLayout &kernel;
  const Variant &variant;
  /// Only here may a device meet a range, which starts at a multiple of its
  /// `getBindingAlignment`.
  std::span<const KernelArgument> arguments;
  /// The first of this piece's workgroups, and how many there are, both after
  /// the variant's merging.
  Extent first;
  Extent count;
  /// The workgroup counts of the whole launch, as the source sees them.
  Extent launchCount;
  /// Each if the variant has one.
  Buffer *scratch = nullptr;
  Buffer *output = nullptr;
  /// If not null, its first three words take the place of `count`.
  Buffer *indirectCount = nullptr;
};

struct Counter {
  const char *name;
  uint64_t count;
};

class Device {
public:
  virtual ~Device() = default;

  virtual const KernelDeviceProperties &getProperties() const = 0;
  /// How many descriptor sets one kernel may have.
  virtual uint32_t getMaxSets() const { return UINT32_MAX; }
  /// Tuned code takes a buffer's start to suit its widest access.
  virtual uint64_t getBindingAlignment() const { return 16; }
  virtual bool dispatchesIndirectly() const { return false; }

  /// The contents start undefined. The caller fills in the base class.
  virtual Status createBuffer(uint64_t size,
                              std::unique_ptr<Buffer> &buffer) = 0;
  virtual Status zero(Buffer &buffer) = 0;
  virtual Status write(Buffer &buffer, uint64_t offset, uint64_t size,
                       const void *data) = 0;
  virtual Status read(Buffer &buffer, uint64_t offset, uint64_t size,
                      void *data) = 0;
  virtual Status copy(Buffer &source, uint64_t sourceOffset, Buffer &target,
                      uint64_t targetOffset, uint64_t size) = 0;

  /// The texels start at zero. The caller fills in the base class.
  virtual Status createImage(KernelImageFormat format, uint32_t width,
                             uint32_t height,
                             std::unique_ptr<Image> &image) = 0;
  virtual Status write(Image &image, const void *texels) = 0;
  virtual Status read(Image &image, void *texels) = 0;

  /// `code` is the variant's module. All three outlive the pipeline.
  virtual Status createPipeline(const KernelLayout &kernel,
                                const Variant &variant, const std::string &code,
                                std::unique_ptr<Pipeline> &pipeline) = 0;
  virtual Status dispatch(Pipeline &pipeline, const Dispatch &dispatch) = 0;

  virtual Status wait() = 0;
  virtual Status startTimer() = 0;
  virtual Status stopTimer(double &milliseconds) = 0;

  virtual std::string takeWarnings() { return {}; }
  virtual std::vector<Counter> getCounters() const { return {}; }

  /// Whether it multiplies such cooperative matrices; docs/layout.md has the
  /// form of `name`.
  virtual bool hasMatrixProduct(std::string_view /*name*/) const {
    return true;
  }
};

/// Gives `device` a handle for the C API, which then owns it.
KernelDevice wrapDevice(std::unique_ptr<Device> device);

} // namespace kernel::runtime

#endif // KERNEL_RUNTIME_DEVICE_H
