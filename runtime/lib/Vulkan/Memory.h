//===- Memory.h - Device memory, in blocks and ranges -----------*- C++ -*-===//
//
// A driver may allow only 4,096 allocations, and each is slow. So a buffer of
// ours is a range of a large block, which has one VkBuffer over all of it.
//
//===----------------------------------------------------------------------===//

#ifndef KERNEL_RUNTIME_LIB_VULKAN_MEMORY_H
#define KERNEL_RUNTIME_LIB_VULKAN_MEMORY_H

#include "Vulkan/Context.h"

#include <list>
#include <map>
#include <set>

namespace kernel::runtime::vulkan {

constexpr uint64_t alignUp(uint64_t size, uint64_t alignment) {
  return (size + alignment - 1) / alignment * alignment;
}

/// No device asks more than this of an offset, for any use.
constexpr uint64_t rangeAlignment = 256;

enum class MemoryUse { Storage, Staging, Uniforms, Status };

/// Allocates memory of the best type for `use` that has room, and tells its
/// flags.
Status allocateMemory(const Context &context,
                      const VkMemoryRequirements &requirements, MemoryUse use,
                      Owned<VkDeviceMemory> &memory,
                      VkMemoryPropertyFlags &flags);

struct Block {
  Status create(const Context &context, uint64_t bytes, MemoryUse use);

  /// Show the host's writes to the device, and the device's to the host. Both
  /// do nothing on coherent memory.
  Status flush(const Context &context, uint64_t bytes) const;
  Status invalidate(const Context &context, uint64_t bytes) const;

  Owned<VkDeviceMemory> memory;
  Owned<VkBuffer> buffer;
  uint64_t size = 0;
  /// Storage is mapped only where the host's access to it is fast and coherent.
  char *mapped = nullptr;
  bool isCoherent = false;
};

/// The free parts of one block. Neighbours merge, and the best fit is taken.
class FreeList {
public:
  std::optional<uint64_t> take(uint64_t size);
  void give(uint64_t offset, uint64_t size);
  uint64_t getLargest() const {
    return bySize.empty() ? 0 : bySize.rbegin()->first;
  }

private:
  void remove(uint64_t offset, uint64_t size);

  std::map<uint64_t, uint64_t> byOffset;
  std::set<std::pair<uint64_t, uint64_t>> bySize;
};

class Allocator {
public:
  struct Pool {
    Block block;
    FreeList free;
  };

  /// Gives its bytes back when it dies.
  struct Range {
    Range(Allocator &allocator, Pool &pool, uint64_t offset, uint64_t size)
        : allocator(allocator), pool(pool), offset(offset), size(size) {}
    Range(const Range &) = delete;
    ~Range() { allocator.release(*this); }

    Allocator &allocator;
    Pool &pool;
    uint64_t offset;
    uint64_t size;
  };

  static constexpr uint64_t blockBytes = 64 << 20;

  explicit Allocator(const Context &context) : context(context) {}

  /// Null if no block has room.
  std::unique_ptr<Range> take(uint64_t size);
  /// Adds a block that has room for `size`.
  Status grow(uint64_t size);

private:
  void release(const Range &range);

  const Context &context;
  std::list<Pool> pools;
};

} // namespace kernel::runtime::vulkan

#endif // KERNEL_RUNTIME_LIB_VULKAN_MEMORY_H
