//===- Bindings.h - What a command buffer has bound -------------*- C++ -*-===//

#ifndef KERNEL_RUNTIME_LAYER_BINDINGS_H
#define KERNEL_RUNTIME_LAYER_BINDINGS_H

#include "Recorder.h"

#include <map>
#include <optional>
#include <span>
#include <unordered_map>
#include <vulkan/vulkan_core.h>

namespace kernel::runtime::layer {

/// Follows one device's buffers, descriptor sets and command buffers, as far as
/// a dispatch's lengths and overlaps need. Of an array of descriptors it keeps
/// the first. Its caller holds a lock.
class Bindings {
public:
  struct Buffer {
    VkDeviceSize size = 0, offset = 0;
    VkDeviceMemory memory = VK_NULL_HANDLE;
  };
  struct Descriptor {
    VkDescriptorBufferInfo buffer = {};
    VkImageView image = VK_NULL_HANDLE;
  };
  using Layout = std::map<uint32_t, VkDescriptorSetLayoutBinding>;
  struct Set {
    VkDescriptorPool pool = VK_NULL_HANDLE;
    Layout layout;
    std::map<uint32_t, Descriptor> descriptors;
  };
  struct Template {
    std::vector<VkDescriptorUpdateTemplateEntry> entries;
    VkPipelineBindPoint bindPoint;
  };
  struct BoundSet {
    /// Null if its descriptors were pushed.
    VkDescriptorSet handle = VK_NULL_HANDLE;
    Set pushed = {};
    std::map<uint32_t, uint32_t> dynamicOffsets = {};
  };
  struct Commands {
    VkPipeline pipeline = VK_NULL_HANDLE;
    std::map<uint32_t, BoundSet> sets;
    std::map<uint32_t, uint32_t> pushedWords;
  };

  static void write(Set &set, const VkWriteDescriptorSet &update);
  void write(Set &set, VkDescriptorUpdateTemplate update, const void *data);
  void copy(const VkCopyDescriptorSet &copy);
  void empty(VkDescriptorPool pool) {
    std::erase_if(sets,
                  [&](const auto &set) { return set.second.pool == pool; });
  }
  void bind(VkCommandBuffer buffer, uint32_t first,
            std::span<const VkDescriptorSet> handles,
            std::span<const uint32_t> dynamicOffsets);
  /// The set that pushed descriptors go to.
  Set &getPushed(VkCommandBuffer buffer, uint32_t number);
  /// An entry of a recording's `dispatches`.
  Json describeDispatch(VkCommandBuffer buffer, Json groups);

  std::unordered_map<VkBuffer, Buffer> buffers;
  std::unordered_map<VkDescriptorSetLayout, Layout> layouts;
  std::unordered_map<VkDescriptorSet, Set> sets;
  std::unordered_map<VkDescriptorUpdateTemplate, Template> templates;
  std::unordered_map<VkCommandBuffer, Commands> commands;

private:
  struct Range {
    Json binding;
    const void *memory;
    VkDeviceSize start, size;
  };

  std::vector<Range> findRanges(const Commands &state);
};

} // namespace kernel::runtime::layer

#endif // KERNEL_RUNTIME_LAYER_BINDINGS_H
