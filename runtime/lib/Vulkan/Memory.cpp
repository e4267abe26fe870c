//===- Memory.cpp - Device memory, in blocks and ranges -------------------===//

#include "Vulkan/Memory.h"

#include <algorithm>

using namespace kernel::runtime;
using namespace kernel::runtime::vulkan;

static constexpr VkMemoryPropertyFlags local =
    VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
static constexpr VkMemoryPropertyFlags visible =
    VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT;
static constexpr VkMemoryPropertyFlags coherent =
    VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
static constexpr VkMemoryPropertyFlags cached =
    VK_MEMORY_PROPERTY_HOST_CACHED_BIT;

/// The flags to look for, best first.
static std::vector<VkMemoryPropertyFlags> getWishes(MemoryUse use) {
  if (use == MemoryUse::Storage)
    return {local, 0};
  if (use != MemoryUse::Uniforms)
    return {visible | cached, visible};
  return {visible | local, visible};
}

/// The memory types that could serve, best first.
static std::vector<uint32_t> listTypes(const Adapter &adapter,
                                       const VkMemoryRequirements &requirements,
                                       MemoryUse use) {
  // Any further flag marks memory for a purpose, or a feature, that we lack.
  constexpr VkMemoryPropertyFlags ordinary =
      local | visible | coherent | cached;
  std::vector<uint32_t> types;
  for (VkMemoryPropertyFlags wish : getWishes(use)) {
    for (uint32_t index = 0; index < adapter.memory.memoryTypeCount; ++index) {
      const VkMemoryType &type = adapter.memory.memoryTypes[index];
      if ((requirements.memoryTypeBits >> index & 1) &&
          (type.propertyFlags & wish) == wish &&
          (type.propertyFlags & ~ordinary) == 0 &&
          requirements.size <=
              adapter.memory.memoryHeaps[type.heapIndex].size &&
          std::ranges::count(types, index) == 0)
        types.push_back(index);
    }
  }
  return types;
}

Status vulkan::allocateMemory(const Context &context,
                              const VkMemoryRequirements &requirements,
                              MemoryUse use, Owned<VkDeviceMemory> &memory,
                              VkMemoryPropertyFlags &flags) {
  const Adapter &adapter = context.adapter;
  if (requirements.size > adapter.maxAllocationBytes)
    return runError("it needs ", requirements.size,
                    " bytes in one allocation, and the device allows ",
                    adapter.maxAllocationBytes);
  std::vector<uint32_t> types = listTypes(adapter, requirements, use);
  if (types.empty())
    return runError("the device has no memory that can hold ",
                    requirements.size, " bytes");
  VkResult result = VK_SUCCESS;
  for (uint32_t index : types) {
    VkMemoryAllocateInfo info = {.sType =
                                     VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                 .allocationSize = requirements.size,
                                 .memoryTypeIndex = index};
    VkDeviceMemory handle = VK_NULL_HANDLE;
    result = context.vkAllocateMemory(context.device, &info, nullptr, &handle);
    if (result == VK_SUCCESS) {
      memory = {context.device, handle, context.vkFreeMemory};
      flags = adapter.memory.memoryTypes[index].propertyFlags;
    }
    // A full heap says nothing of the next type's.
    if (result != VK_ERROR_OUT_OF_DEVICE_MEMORY)
      break;
  }
  return check(result, "vkAllocateMemory");
}

static bool sharesMemoryWithHost(const Adapter &adapter,
                                 VkMemoryPropertyFlags flags) {
  constexpr VkMemoryPropertyFlags fast = visible | coherent | cached;
  return adapter.properties.kind != KERNEL_DEVICE_DISCRETE_GPU &&
         (flags & fast) == fast;
}

Status Block::create(const Context &context, uint64_t bytes, MemoryUse use) {
  VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                             .size = bytes,
                             .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                                      VK_BUFFER_USAGE_TRANSFER_DST_BIT};
  if (use == MemoryUse::Storage || use == MemoryUse::Status)
    info.usage |= VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                  VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT;
  if (use == MemoryUse::Uniforms)
    info.usage = VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT;
  KERNEL_TRY(KERNEL_VK_CREATE(context, Buffer, info, buffer));

  VkMemoryRequirements requirements;
  context.vkGetBufferMemoryRequirements(context.device, buffer, &requirements);
  VkMemoryPropertyFlags flags = 0;
  KERNEL_TRY(allocateMemory(context, requirements, use, memory, flags));
  KERNEL_TRY(KERNEL_VK(context, vkBindBufferMemory, context.device, buffer,
                       memory, 0));
  isCoherent = flags & coherent;
  if (use != MemoryUse::Storage ||
      sharesMemoryWithHost(context.adapter, flags)) {
    void *address = nullptr;
    KERNEL_TRY(KERNEL_VK(context, vkMapMemory, context.device, memory, 0,
                         VK_WHOLE_SIZE, 0, &address));
    mapped = static_cast<char *>(address);
  }
  size = bytes;
  return {};
}

static VkMappedMemoryRange getPrefix(const Block &block, uint64_t bytes) {
  return {.sType = VK_STRUCTURE_TYPE_MAPPED_MEMORY_RANGE,
          .memory = block.memory,
          .size = alignUp(bytes, rangeAlignment)};
}

Status Block::flush(const Context &context, uint64_t bytes) const {
  if (isCoherent || bytes == 0)
    return {};
  VkMappedMemoryRange range = getPrefix(*this, bytes);
  return KERNEL_VK(context, vkFlushMappedMemoryRanges, context.device, 1,
                   &range);
}

Status Block::invalidate(const Context &context, uint64_t bytes) const {
  if (isCoherent || bytes == 0)
    return {};
  VkMappedMemoryRange range = getPrefix(*this, bytes);
  return KERNEL_VK(context, vkInvalidateMappedMemoryRanges, context.device, 1,
                   &range);
}

void FreeList::remove(uint64_t offset, uint64_t size) {
  byOffset.erase(offset);
  bySize.erase({size, offset});
}

std::optional<uint64_t> FreeList::take(uint64_t size) {
  auto best = bySize.lower_bound({size, 0});
  if (best == bySize.end())
    return std::nullopt;
  auto [room, offset] = *best;
  remove(offset, room);
  if (room > size)
    give(offset + size, room - size);
  return offset;
}

void FreeList::give(uint64_t offset, uint64_t size) {
  if (auto next = byOffset.find(offset + size); next != byOffset.end()) {
    size += next->second;
    remove(next->first, next->second);
  }
  if (auto next = byOffset.lower_bound(offset); next != byOffset.begin()) {
    auto [start, length] = *std::prev(next);
    if (start + length == offset) {
      remove(start, length);
      offset = start;
      size += length;
    }
  }
  byOffset.emplace(offset, size);
  bySize.emplace(size, offset);
}

/// An empty buffer still has an address to bind.
static uint64_t getRangeBytes(uint64_t size) {
  return alignUp(std::max<uint64_t>(size, 1), rangeAlignment);
}

std::unique_ptr<Allocator::Range> Allocator::take(uint64_t size) {
  size = getRangeBytes(size);
  for (Pool &pool : pools)
    if (std::optional<uint64_t> offset = pool.free.take(size))
      return std::make_unique<Range>(*this, pool, *offset, size);
  return nullptr;
}

static bool isUnused(const Allocator::Pool &pool) {
  return pool.free.getLargest() == pool.block.size;
}

Status Allocator::grow(uint64_t size) {
  pools.remove_if(isUnused);
  Pool pool;
  KERNEL_TRY(pool.block.create(
      context, std::max(getRangeBytes(size), blockBytes), MemoryUse::Storage));
  pool.free.give(0, pool.block.size);
  pools.push_back(std::move(pool));
  return {};
}

void Allocator::release(const Range &range) {
  range.pool.free.give(range.offset, range.size);
  // One spare block stays, for a loop that makes and drops a buffer.
  if (isUnused(range.pool))
    pools.remove_if([&](const Pool &pool) {
      return &pool != &range.pool && isUnused(pool);
    });
}
