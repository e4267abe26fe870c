//===- Resources.h - Vulkan's buffers and images ----------------*- C++ -*-===//
//
// Each leaves its handles with the stream when it dies, since queued commands
// may still use them.
//
//===----------------------------------------------------------------------===//

#ifndef KERNEL_RUNTIME_LIB_VULKAN_RESOURCES_H
#define KERNEL_RUNTIME_LIB_VULKAN_RESOURCES_H

#include "Vulkan/Stream.h"
#include "kernel-runtime/Device.h"

namespace kernel::runtime::vulkan {

struct VulkanBuffer final : Buffer {
  VulkanBuffer(Stream &stream, std::unique_ptr<Allocator::Range> range)
      : stream(stream), range(std::move(range)) {}
  ~VulkanBuffer() override { stream.discard(usage, std::move(range), size); }

  VkBuffer getHandle() const { return range->pool.block.buffer; }
  /// Null unless the host can reach the bytes.
  char *getMapped() const {
    char *block = range->pool.block.mapped;
    return block ? block + range->offset : nullptr;
  }

  Stream &stream;
  std::unique_ptr<Allocator::Range> range;
  Usage usage;
};

/// In the general layout between commands.
struct VulkanImage final : Image {
  struct Handles {
    Owned<VkDeviceMemory> memory;
    Owned<VkImage> image;
    Owned<VkImageView> view;
  };

  explicit VulkanImage(Stream &stream) : stream(stream) {}
  ~VulkanImage() override {
    stream.discard(usage, std::move(handles), getByteSize());
  }

  Stream &stream;
  std::unique_ptr<Handles> handles = std::make_unique<Handles>();
  Usage usage;
};

} // namespace kernel::runtime::vulkan

#endif // KERNEL_RUNTIME_LIB_VULKAN_RESOURCES_H
