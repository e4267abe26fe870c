//===- Buffers.cpp - Resident values, launches and their counters ---------===//
//
// A buffer waits in host memory until a launch needs it, so a program that
// launches nothing never starts the device.
//
//===----------------------------------------------------------------------===//

#include "Session.h"

#include <cstring>
#include <optional>
#include <vector>

using namespace kernel::runtime;

namespace {
struct HostBuffer {
  int64_t size;
  /// Whether it counts among the uploads and releases, and whether it has.
  bool isCounted;
  bool wasUploaded;
  /// Null until the buffer goes to the device.
  KernelBuffer onDevice;
  /// Its contents until then; null for zeros.
  void *staged;
  /// An integer that was staged, and did not fit.
  std::optional<int64_t> misfit;
};
} // namespace

static HostBuffer &unwrap(void *buffer) {
  return *static_cast<HostBuffer *>(buffer);
}

static void count(KernelHostQuestion counter) {
  ++Session::get().counters[counter];
}

//===----------------------------------------------------------------------===//
// Staging
//===----------------------------------------------------------------------===//

/// The ranges may overlap if they start together and `To` is the wider.
template <typename To, typename From>
static void convertEach(void *target, const void *source, int64_t size) {
  for (int64_t index = size / 4; index-- > 0;) {
    From from;
    std::memcpy(&from, static_cast<const char *>(source) + index * sizeof(From),
                sizeof(From));
    auto to = static_cast<To>(from);
    std::memcpy(static_cast<char *>(target) + index * sizeof(To), &to,
                sizeof(To));
  }
}

static void dropStaged(HostBuffer &buffer) {
  kernelHostRelease(buffer.staged);
  buffer.staged = nullptr;
  buffer.misfit.reset();
}

static void stage(HostBuffer &buffer, const void *contents,
                  KernelHostWidth width) {
  dropStaged(buffer);
  if (!contents || buffer.size == 0)
    return;
  buffer.staged = kernelHostAllocate(buffer.size, 1, 0);
  if (width == KERNEL_HOST_SAME_WIDTH) {
    std::memcpy(buffer.staged, contents, buffer.size);
  } else if (width == KERNEL_HOST_WIDE_FLOATS) {
    convertEach<float, double>(buffer.staged, contents, buffer.size);
  } else {
    convertEach<int32_t, int64_t>(buffer.staged, contents, buffer.size);
    for (int64_t value :
         std::span(static_cast<const int64_t *>(contents), buffer.size / 4))
      if (value != static_cast<int32_t>(value) && !buffer.misfit)
        buffer.misfit = value;
  }
}

static Status checkStaged(const HostBuffer &buffer) {
  if (!buffer.misfit)
    return {};
  return runError("a resident value was given ", *buffer.misfit,
                  ", which is beyond the 32 bits that an int has on the "
                  "device; use i64");
}

/// Puts what is staged on the device, in place of all that is there.
static Status flush(HostBuffer &buffer) {
  KERNEL_TRY(checkStaged(buffer));
  KernelDevice device = nullptr;
  KERNEL_TRY(Session::get().getDevice(device));
  if (!buffer.onDevice)
    KERNEL_TRY(kernelBufferCreate(device, buffer.size, buffer.staged,
                                  &buffer.onDevice));
  else if (buffer.staged)
    KERNEL_TRY(
        kernelBufferWrite(buffer.onDevice, 0, buffer.size, buffer.staged));
  else
    KERNEL_TRY(kernelBufferZero(buffer.onDevice));
  dropStaged(buffer);
  return {};
}

//===----------------------------------------------------------------------===//
// Buffers
//===----------------------------------------------------------------------===//

void *kernelHostBufferCreate(const char *where, int64_t size, int32_t isCounted,
                             const void *contents, KernelHostWidth width) {
  auto *buffer = new (kernelHostAllocate(1, sizeof(HostBuffer), 0))
      HostBuffer{size, isCounted != 0};
  stage(*buffer, contents, width);
  return buffer;
}

void *kernelHostBufferClone(const char *where, void *source) {
  void *clone = kernelHostBufferCreate(where, unwrap(source).size,
                                       unwrap(source).isCounted, nullptr,
                                       KERNEL_HOST_SAME_WIDTH);
  kernelHostBufferCopy(where, clone, source);
  return clone;
}

void kernelHostBufferRelease(void *handle) {
  if (!handle)
    return;
  HostBuffer &buffer = unwrap(handle);
  if (buffer.wasUploaded)
    count(KERNEL_HOST_RELEASES);
  kernelBufferDestroy(buffer.onDevice);
  dropStaged(buffer);
  kernelHostRelease(handle);
}

void kernelHostBufferWrite(const char *where, void *handle,
                           const void *contents, KernelHostWidth width) {
  HostBuffer &buffer = unwrap(handle);
  stage(buffer, contents, width);
  if (buffer.isCounted || buffer.onDevice)
    Session::get().attempt(where, [&] { return flush(buffer); });
  if (buffer.isCounted) {
    buffer.wasUploaded = true;
    count(KERNEL_HOST_UPLOADS);
  }
}

void kernelHostBufferCopy(const char *where, void *targetHandle,
                          void *sourceHandle) {
  HostBuffer &target = unwrap(targetHandle), &source = unwrap(sourceHandle);
  if (&target == &source)
    return;
  stage(target, source.staged, KERNEL_HOST_SAME_WIDTH);
  target.misfit = source.misfit;
  Session::get().attempt(where, [&]() -> Status {
    if (!source.onDevice)
      return target.onDevice ? flush(target) : Status();
    if (!target.onDevice)
      KERNEL_TRY(flush(target));
    return kernelBufferCopy(source.onDevice, 0, target.onDevice, 0,
                            source.size);
  });
}

void kernelHostBufferRead(const char *where, void *handle, int64_t offset,
                          int64_t size, void *contents, KernelHostWidth width) {
  HostBuffer &buffer = unwrap(handle);
  Session::get().attempt(where, [&]() -> Status {
    if (buffer.onDevice) {
      count(KERNEL_HOST_READBACKS);
      count(KERNEL_HOST_FENCES);
      return size ? kernelBufferRead(buffer.onDevice, offset, size, contents)
                  : nullptr;
    }
    if (buffer.staged && size)
      std::memcpy(contents, static_cast<char *>(buffer.staged) + offset, size);
    else if (size)
      std::memset(contents, 0, size);
    return checkStaged(buffer);
  });
  if (width == KERNEL_HOST_WIDE_INTEGERS)
    convertEach<int64_t, int32_t>(contents, contents, size);
  else if (width == KERNEL_HOST_WIDE_FLOATS)
    convertEach<double, float>(contents, contents, size);
}

//===----------------------------------------------------------------------===//
// Launches
//===----------------------------------------------------------------------===//

static Status launch(KernelBytes bundle, std::array<int64_t, 3> groups,
                     std::span<const KernelHostArgument> given) {
  for (int64_t side : groups)
    if (side < 0 || side > UINT32_MAX)
      return runError("a side of this launch's grid is ", side,
                      side < 0 ? ", and cannot be negative"
                               : ", which is beyond the device's 32 bits");
  std::vector<KernelArgument> arguments;
  for (const KernelHostArgument &argument : given) {
    if (!argument.buffer) {
      arguments.push_back({.value = {argument.value, argument.size}});
      continue;
    }
    HostBuffer &buffer = unwrap(argument.buffer);
    if (!buffer.onDevice)
      KERNEL_TRY(flush(buffer));
    if (buffer.isCounted && !buffer.wasUploaded) {
      buffer.wasUploaded = true;
      count(KERNEL_HOST_UPLOADS);
    }
    arguments.push_back({.buffer = buffer.onDevice});
  }
  KernelFunction function = nullptr;
  KERNEL_TRY(Session::get().getKernel(bundle, function));
  return kernelLaunch(function, groups[0], groups[1], groups[2],
                      arguments.data(), arguments.size());
}

void kernelHostLaunch(const char *where, const void *bundle, int64_t bundleSize,
                      int64_t x, int64_t y, int64_t z,
                      const KernelHostArgument *arguments,
                      int64_t argumentCount, int32_t isContinued) {
  Session::get().attempt(where, [&] {
    return launch({bundle, static_cast<size_t>(bundleSize)}, {x, y, z},
                  {arguments, static_cast<size_t>(argumentCount)});
  });
  if (!isContinued)
    count(KERNEL_HOST_LAUNCHES);
}

int64_t kernelHostQuery(KernelHostQuestion question) {
  KernelDevice device = nullptr;
  return question == KERNEL_HOST_AVAILABLE
             ? !Session::get().getDevice(device).failed()
             : Session::get().counters[question];
}

void kernelHostReset() { Session::get().counters = {}; }
