//===- Copy.cpp - Copy large blocks quickly -------------------------------===//

#include "Support/Copy.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <pthread.h>
#include <span>
#include <thread>

/// Less than this takes hardly longer to copy than a thread does to start.
constexpr size_t leastPartBytes = 2 << 20;
constexpr size_t maxParts = 4;

namespace {
/// Not a `std::thread`, which throws if it cannot start.
struct Part {
  static void *run(void *self) {
    auto *part = static_cast<Part *>(self);
    return std::memcpy(part->target, part->source, part->size);
  }

  char *target;
  const char *source;
  size_t size;
  pthread_t thread;
  bool hasThread;
};
} // namespace

void kernel::runtime::copyBytes(void *target, const void *source, size_t size) {
  static const size_t cores = std::thread::hardware_concurrency();
  size_t count =
      std::clamp<size_t>(std::min(size / leastPartBytes, cores), 1, maxParts);
  std::array<Part, maxParts> parts;
  for (size_t index = 0; index < count; ++index) {
    size_t start = size * index / count, end = size * (index + 1) / count;
    Part &part =
        parts[index] = {static_cast<char *>(target) + start,
                        static_cast<const char *>(source) + start, end - start};
    part.hasThread = index != 0 && pthread_create(&part.thread, nullptr,
                                                  Part::run, &part) == 0;
  }
  for (Part &part : std::span(parts).first(count))
    if (part.hasThread)
      pthread_join(part.thread, nullptr);
    else
      Part::run(&part);
}
