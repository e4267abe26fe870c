//===- Session.h - One run of a host program --------------------*- C++ -*-===//

#ifndef KERNEL_RUNTIME_HOST_SESSION_H
#define KERNEL_RUNTIME_HOST_SESSION_H

#include "kernel-runtime/Host.h"
#include "kernel-runtime/Status.h"

#include <array>
#include <csetjmp>
#include <unordered_map>
#include <vector>

namespace kernel::runtime {

/// Stands just before an object's bytes.
struct alignas(16) ObjectHeader {
  ObjectHeader *previous;
  ObjectHeader *next;
  int64_t length;
  int64_t stride;
  /// In elements.
  int64_t capacity;
  int64_t ownedCount;
};

/// From this size on, an object is worth sparing a copy or fresh pages.
constexpr int64_t largeBytes = 1 << 20;

/// All that a running program holds. It has a thread to itself.
class Session {
public:
  Session(const char *selector, KernelDevice device);
  ~Session();
  Session(const Session &) = delete;
  Session &operator=(const Session &) = delete;

  /// That of the calling thread.
  static Session &get();
  /// Gives the exit status. The stack must have more than `stackBytes` left.
  int run(KernelHostEntry entry, size_t stackBytes);
  bool isStackLow() const;

  /// Calls `work`, and stops the program if the status that it gives failed.
  /// Nothing between the caller and `run` may need a destructor.
  template <typename Work>
  void attempt(const char *where, Work work) {
    KernelStatus status = Status(work()).release();
    if (status)
      stop(where, status);
  }
  [[noreturn]] void stop(const char *where, KernelStatus status);

  /// Stops the program if memory runs out.
  void *allocate(int64_t length, int64_t stride, int64_t capacity,
                 bool isZeroed);
  /// Frees the object alone, and not what it owns.
  void free(void *object);

  bool hasDevice() const { return device; }
  /// Opens the device at the first call.
  Status getDevice(KernelDevice &result);
  Status getKernel(KernelBytes bundle, KernelFunction &function);

  /// Indexed by `KernelHostQuestion`.
  std::array<int64_t, KERNEL_HOST_AVAILABLE> counters = {};

private:
  int reportFailure();
  ObjectHeader *takeSpare(int64_t size);

  const char *selector;
  KernelDevice device;
  bool ownsDevice;
  std::unordered_map<const void *, KernelFunction> kernels;
  /// The ring of live objects.
  ObjectHeader objects = {&objects, &objects};
  /// The large object that was freed last. Touching fresh pages takes longer
  /// than copying into them, so a loop of readbacks reuses this one.
  ObjectHeader *spare = nullptr;
  /// Given up when memory runs out, since the message takes some.
  std::vector<char> roomToFail = std::vector<char>(1 << 14);
  uintptr_t stackLimit = 0;
  std::jmp_buf escape;
  const char *failurePlace = nullptr;
  KernelStatus failure = nullptr;
};

inline ObjectHeader &getHeader(const void *object) {
  return static_cast<ObjectHeader *>(const_cast<void *>(object))[-1];
}

inline std::string_view getText(const void *string) {
  return {static_cast<const char *>(string),
          static_cast<size_t>(kernelHostLength(string))};
}

} // namespace kernel::runtime

#endif // KERNEL_RUNTIME_HOST_SESSION_H
