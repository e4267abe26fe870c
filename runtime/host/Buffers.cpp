//===- Buffers.cpp - Resident values, launches and their counters ---------===//
//
// A buffer waits in host memory until a launch needs it, so a program that
// launches nothing never starts the device. Once that has started, large
// contents go straight to it; the counters still tell of them as if they
// waited.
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
  /// Whether it has had to go to the device.
  bool isOnDevice;
  /// Null while it waits in host memory.
  KernelBuffer storage;
  /// Contents that are yet to go there; null for zeros.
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
  buffer.staged = kernelHostReserve(buffer.size, 1);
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

/// Null `contents` are zeros.
static Status upload(HostBuffer &buffer, const void *contents) {
  KernelDevice device = nullptr;
  KERNEL_TRY(Session::get().getDevice(device));
  if (!buffer.storage)
    KERNEL_TRY(
        kernelBufferCreate(device, buffer.size, contents, &buffer.storage));
  else if (contents)
    KERNEL_TRY(kernelBufferWrite(buffer.storage, 0, buffer.size, contents));
  else
    KERNEL_TRY(kernelBufferZero(buffer.storage));
  dropStaged(buffer);
  return {};
}

/// Puts what is staged on the device, in place of all that is there.
static Status flush(HostBuffer &buffer) {
  KERNEL_TRY(checkStaged(buffer));
  return upload(buffer, buffer.staged);
}

/// Gives `buffer` new contents, on the device if it `isDue` there.
static void fill(const char *where, HostBuffer &buffer, const void *contents,
                 KernelHostWidth width, bool isDue) {
  Session &session = Session::get();
  isDue |= buffer.storage != nullptr;
  if (width == KERNEL_HOST_SAME_WIDTH &&
      (isDue || (contents && buffer.size >= largeBytes && session.hasDevice())))
    return session.attempt(where, [&] { return upload(buffer, contents); });
  stage(buffer, contents, width);
  if (isDue)
    session.attempt(where, [&] { return flush(buffer); });
}

//===----------------------------------------------------------------------===//
// Buffers
//===----------------------------------------------------------------------===//

void *kernelHostBufferCreate(const char *where, int64_t size, int32_t isCounted,
                             const void *contents, KernelHostWidth width) {
  auto *buffer = new (kernelHostAllocate(1, sizeof(HostBuffer), 0))
      HostBuffer{size, isCounted != 0};
  fill(where, *buffer, contents, width, /*isDue=*/false);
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
  kernelBufferDestroy(buffer.storage);
  dropStaged(buffer);
  kernelHostRelease(handle);
}

void kernelHostBufferWrite(const char *where, void *handle,
                           const void *contents, KernelHostWidth width) {
  HostBuffer &buffer = unwrap(handle);
  fill(where, buffer, contents, width, /*isDue=*/buffer.isCounted);
  if (buffer.isCounted) {
    buffer.wasUploaded = buffer.isOnDevice = true;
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
  target.isOnDevice |= source.isOnDevice;
  Session::get().attempt(where, [&]() -> Status {
    if (!source.storage)
      return target.storage ? flush(target) : Status();
    if (!target.storage)
      KERNEL_TRY(flush(target));
    return kernelBufferCopy(source.storage, 0, target.storage, 0, source.size);
  });
}

void kernelHostBufferRead(const char *where, void *handle, int64_t offset,
                          int64_t size, void *contents, KernelHostWidth width) {
  HostBuffer &buffer = unwrap(handle);
  if (buffer.isOnDevice) {
    count(KERNEL_HOST_READBACKS);
    count(KERNEL_HOST_FENCES);
  }
  Session::get().attempt(where, [&]() -> Status {
    if (buffer.storage)
      return kernelBufferRead(buffer.storage, offset, size, contents);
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
    if (!buffer.storage)
      KERNEL_TRY(flush(buffer));
    buffer.isOnDevice = true;
    if (buffer.isCounted && !buffer.wasUploaded) {
      buffer.wasUploaded = true;
      count(KERNEL_HOST_UPLOADS);
    }
    arguments.push_back({.buffer = buffer.storage});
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
