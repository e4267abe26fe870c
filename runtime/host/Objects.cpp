//===- Objects.cpp - Arrays, records and strings --------------------------===//

#include "Session.h"
#include "kernel-runtime/Numbers.h"

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cstdio>
#include <cstring>

using namespace kernel::runtime;

static std::span<void *> getOwned(void *object) {
  return {static_cast<void **>(object),
          static_cast<size_t>(getHeader(object).ownedCount)};
}

void *kernelHostAllocate(int64_t length, int64_t stride, int64_t ownedCount) {
  void *object =
      Session::get().allocate(length, stride, length, /*isZeroed=*/true);
  getHeader(object).ownedCount = ownedCount;
  return object;
}

void *kernelHostReserve(int64_t length, int64_t stride) {
  return Session::get().allocate(length, stride, length, /*isZeroed=*/false);
}

/// A record is one element.
static void *copyElements(const void *object, int64_t start, int64_t length) {
  if (length == 0)
    return nullptr;
  const ObjectHeader &header = getHeader(object);
  void *copy = kernelHostReserve(length, header.stride);
  getHeader(copy).ownedCount = header.ownedCount / header.length * length;
  std::memcpy(copy, static_cast<const char *>(object) + start * header.stride,
              length * header.stride);
  for (void *&owned : getOwned(copy))
    owned = kernelHostCopy(owned);
  return copy;
}

void *kernelHostCopy(const void *object) {
  return copyElements(object, 0, kernelHostLength(object));
}

void *kernelHostSlice(const void *array, int64_t start, int64_t end) {
  return copyElements(array, start, end - start);
}

void kernelHostRelease(void *object) {
  if (!object)
    return;
  for (void *owned : getOwned(object))
    kernelHostRelease(owned);
  Session::get().free(object);
}

int64_t kernelHostLength(const void *object) {
  return object ? getHeader(object).length : 0;
}

//===----------------------------------------------------------------------===//
// Strings
//===----------------------------------------------------------------------===//

void *kernelHostAppendBytes(void *string, const char *bytes, int64_t size) {
  constexpr int64_t minCapacity = 48;
  if (size == 0)
    return string;
  int64_t length = kernelHostLength(string);
  void *longer = string;
  if (!string || length + size > getHeader(string).capacity) {
    longer = Session::get().allocate(
        length, 1, std::max({length + size, 2 * length, minCapacity}),
        /*isZeroed=*/false);
    if (string)
      std::memcpy(longer, string, length);
  }
  std::memcpy(static_cast<char *>(longer) + length, bytes, size);
  getHeader(longer).length += size;
  if (longer != string)
    kernelHostRelease(string);
  return longer;
}

static void *append(void *string, std::string_view text) {
  return kernelHostAppendBytes(string, text.data(),
                               static_cast<int64_t>(text.size()));
}

void *kernelHostAppendString(void *string, const void *piece) {
  return append(string, getText(piece));
}

void *kernelHostAppendBool(void *string, int64_t value) {
  return append(string, value ? "true" : "false");
}

template <typename Integer>
static void *appendInteger(void *string, Integer value) {
  char digits[24];
  return append(string,
                {digits, std::to_chars(digits, std::end(digits), value).ptr});
}

void *kernelHostAppendSigned(void *string, int64_t value) {
  return appendInteger(string, value);
}

void *kernelHostAppendUnsigned(void *string, uint64_t value) {
  return appendInteger(string, value);
}

void *kernelHostAppendFloat(void *string, double value, int32_t width) {
  // Not a local, which running out of memory would jump past.
  static thread_local std::string text;
  text.clear();
  if (width == 16)
    appendHalf(text, roundToHalf(value));
  else if (width == 32)
    appendFloat(text, static_cast<float>(value));
  else
    appendFloat(text, value);
  return append(string, text);
}

int32_t kernelHostEqual(const void *first, const void *second) {
  return getText(first) == getText(second);
}

void kernelHostPrint(const void *string, int32_t toError) {
  Session::get().attempt(nullptr, [&]() -> Status {
    std::string_view text = getText(string);
    if (toError)
      std::fflush(stdout);
    if (text.empty() || std::fwrite(text.data(), 1, text.size(),
                                    toError ? stderr : stdout) == text.size())
      return {};
    return runError("cannot write the output: ", std::strerror(errno));
  });
}
