//===- Host.h - What compiled host programs call ----------------*- C++ -*-===//
//
// The `host` dialect lowers to calls of these. An object is a block of bytes
// whose first words may be other objects, which it owns; null is an empty one.
// A function that fails does not return: the program stops, all that it holds
// is freed, and `runHostProgram` returns. `where` is `FILE:LINE:COLUMN`.
//
//===----------------------------------------------------------------------===//

#ifndef KERNEL_RUNTIME_HOST_H
#define KERNEL_RUNTIME_HOST_H

#include "kernel-runtime/Runtime.h"

#include <span>

extern "C" {

/// Gives the exit status.
using KernelHostEntry = int32_t (*)();

/// A buffer, or else a uniform's value.
struct KernelHostArgument {
  void *buffer;
  const void *value;
  uint64_t size;
};

/// How the host's scalars differ from a buffer's.
enum KernelHostWidth : int32_t {
  KERNEL_HOST_SAME_WIDTH,
  KERNEL_HOST_WIDE_INTEGERS,
  KERNEL_HOST_WIDE_FLOATS
};

/// Those of `host.query`, in order.
enum KernelHostQuestion : int32_t {
  KERNEL_HOST_UPLOADS,
  KERNEL_HOST_LAUNCHES,
  KERNEL_HOST_READBACKS,
  KERNEL_HOST_FENCES,
  KERNEL_HOST_RELEASES,
  KERNEL_HOST_AVAILABLE
};

/// The whole of an executable.
int kernelHostMain(KernelHostEntry entry, int argc, const char *const *argv);

/// Fails, with `first` and `second` in place of each `{}` in `message`.
[[noreturn]] void kernelHostFail(const char *where, const char *message,
                                 int64_t first, int64_t second);
[[noreturn]] void kernelHostPanic(const char *where, const void *message);
/// Fails if the stack is nearly used up.
void kernelHostCheckStack(const char *where);

/// `length` elements of zeros, which start with `ownedCount` objects.
void *kernelHostAllocate(int64_t length, int64_t stride, int64_t ownedCount);
/// `length` elements that own nothing, for the caller to fill.
void *kernelHostReserve(int64_t length, int64_t stride);
void *kernelHostCopy(const void *object);
void kernelHostRelease(void *object);
int64_t kernelHostLength(const void *object);
void *kernelHostSlice(const void *array, int64_t start, int64_t end);

/// Each of these uses `string` up, and gives the longer one.
void *kernelHostAppendBytes(void *string, const char *bytes, int64_t size);
void *kernelHostAppendString(void *string, const void *piece);
void *kernelHostAppendBool(void *string, int64_t value);
void *kernelHostAppendSigned(void *string, int64_t value);
void *kernelHostAppendUnsigned(void *string, uint64_t value);
/// `width` is that of the type that `value` was widened from.
void *kernelHostAppendFloat(void *string, double value, int32_t width);
int32_t kernelHostEqual(const void *first, const void *second);
void kernelHostPrint(const void *string, int32_t toError);

/// Sizes and offsets count the device's bytes. Null `contents` are zeros.
void *kernelHostBufferCreate(const char *where, int64_t size, int32_t isCounted,
                             const void *contents, KernelHostWidth width);
void *kernelHostBufferClone(const char *where, void *source);
void kernelHostBufferRelease(void *buffer);
void kernelHostBufferWrite(const char *where, void *buffer,
                           const void *contents, KernelHostWidth width);
void kernelHostBufferCopy(const char *where, void *target, void *source);
void kernelHostBufferRead(const char *where, void *buffer, int64_t offset,
                          int64_t size, void *contents, KernelHostWidth width);

/// `bundle` holds one kernel, and stays where it is while the program runs.
void kernelHostLaunch(const char *where, const void *bundle, int64_t bundleSize,
                      int64_t x, int64_t y, int64_t z,
                      const KernelHostArgument *arguments,
                      int64_t argumentCount, int32_t isContinued);
int64_t kernelHostQuery(KernelHostQuestion question);
void kernelHostReset();
}

namespace kernel::runtime {

/// Runs `entry`, reports any failure on stderr, and gives the exit status. With
/// a null `device` it opens the one that `selector` names, if and when the
/// program needs one.
int runHostProgram(KernelHostEntry entry, const char *selector,
                   KernelDevice device = nullptr);

struct HostSymbol {
  const char *name;
  void *address;
};

/// The functions above, for a compiler that links programs in memory.
std::span<const HostSymbol> getHostSymbols();

} // namespace kernel::runtime

#endif // KERNEL_RUNTIME_HOST_H
