//===- Pipeline.h - A compute pipeline, and its dispatches ------*- C++ -*-===//

#ifndef KERNEL_RUNTIME_LIB_VULKAN_PIPELINE_H
#define KERNEL_RUNTIME_LIB_VULKAN_PIPELINE_H

#include "Vulkan/Resources.h"

namespace kernel::runtime::vulkan {

class VulkanPipeline final : public Pipeline {
public:
  VulkanPipeline(const Context &context, Stream &stream,
                 const KernelLayout &kernel)
      : context(context), stream(stream), kernel(kernel) {}
  ~VulkanPipeline() override { stream.discard(usage, std::move(handles)); }

  Status create(const Variant &variant, const std::string &code);
  Status dispatch(const Dispatch &dispatch);

private:
  struct Handles {
    std::vector<Owned<VkDescriptorSetLayout>> setLayouts;
    Owned<VkPipelineLayout> layout;
    Owned<VkPipeline> pipeline;
    Block loopStatus;
    Pace pace;
  };

  /// Names a resource of a launch by the address of its handle, which
  /// lives as long as the batch and so cannot come to mean something else.
  struct Bound {
    auto operator<=>(const Bound &) const = default;

    const void *handle;
    /// Of a buffer, within the one that has the handle.
    uint64_t start = 0, size = 0;
  };
  using BindingKey = std::vector<Bound>;

  Status createSetLayouts(const Variant &variant);
  Status createLoopStatus();
  /// Has the batch fail if the kernel says that the driver cut a loop short.
  void watchLoops(Batch &batch);
  Status createLayout(const Variant &variant);
  void describeResources(const Dispatch &dispatch);
  void writeUniforms(Batch &batch, std::span<const KernelArgument> arguments);
  void pushConstants(Batch &batch, const Dispatch &dispatch);
  Status createSets(Batch &batch, const Dispatch &dispatch,
                    std::vector<VkDescriptorSet> &sets);
  Status bindSets(Batch &batch, const Dispatch &dispatch);

  const Context &context;
  Stream &stream;
  const KernelLayout &kernel;
  std::unique_ptr<Handles> handles = std::make_unique<Handles>();
  Usage usage;
  Needs needs;
  std::optional<uint32_t> loopStatusSet;
  /// The kernel's own push constants, and then the grid's.
  uint32_t pushedBytes = 0;
  /// By set and binding, which is the order of dynamic offsets.
  std::vector<UniformBlock> blocks;

  /// Uniforms are bound at dynamic offsets, so launches that differ only in
  /// them share their sets. The cache is of the batch that `usage` names.
  std::map<BindingKey, std::vector<VkDescriptorSet>> setCache;

  // Scratch space of one dispatch, kept to spare it the allocations.
  BindingKey key;
  std::vector<Access> accesses;
  std::vector<uint32_t> blockOffsets;
};

} // namespace kernel::runtime::vulkan

#endif // KERNEL_RUNTIME_LIB_VULKAN_PIPELINE_H
