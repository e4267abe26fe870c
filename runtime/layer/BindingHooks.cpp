//===- BindingHooks.cpp - Following what is bound -------------------------===//

#include "Device.h"

#include <cstring>

using namespace kernel::runtime::layer;

/// What is made is noted after the next layer has it, and what is destroyed
/// before, since another thread may be given the same handle at once.
template <typename Change>
static void note(const void *handle, Change change) {
  Device &device = getDevice(handle);
  std::scoped_lock held(device.lock);
  change(device.bindings);
}

// Buffers

static VkResult createBuffer(VkDevice handle, const VkBufferCreateInfo *info,
                             const VkAllocationCallbacks *allocator,
                             VkBuffer *made) {
  VkResult result = KERNEL_NEXT(getDevice(handle),
                                CreateBuffer)(handle, info, allocator, made);
  if (result == VK_SUCCESS)
    note(handle,
         [&](Bindings &bindings) { bindings.buffers[*made] = {info->size}; });
  return result;
}

static void destroyBuffer(VkDevice handle, VkBuffer buffer,
                          const VkAllocationCallbacks *allocator) {
  note(handle, [&](Bindings &bindings) { bindings.buffers.erase(buffer); });
  KERNEL_NEXT(getDevice(handle), DestroyBuffer)(handle, buffer, allocator);
}

static VkResult bindMemory(VkDevice handle, VkBuffer buffer,
                           VkDeviceMemory memory, VkDeviceSize offset) {
  VkResult result = KERNEL_NEXT(getDevice(handle), BindBufferMemory)(
      handle, buffer, memory, offset);
  if (result == VK_SUCCESS)
    note(handle, [&](Bindings &bindings) {
      Bindings::Buffer &own = bindings.buffers[buffer];
      own = {own.size, offset, memory};
    });
  return result;
}

static VkResult bindMemories(VkDevice handle, uint32_t count,
                             const VkBindBufferMemoryInfo *infos) {
  VkResult result =
      KERNEL_NEXT(getDevice(handle), BindBufferMemory2)(handle, count, infos);
  if (result == VK_SUCCESS)
    note(handle, [&](Bindings &bindings) {
      for (const VkBindBufferMemoryInfo &info : std::span(infos, count)) {
        Bindings::Buffer &own = bindings.buffers[info.buffer];
        own = {own.size, info.memoryOffset, info.memory};
      }
    });
  return result;
}

// Descriptor sets

static VkResult createLayout(VkDevice handle,
                             const VkDescriptorSetLayoutCreateInfo *info,
                             const VkAllocationCallbacks *allocator,
                             VkDescriptorSetLayout *made) {
  VkResult result = KERNEL_NEXT(getDevice(handle), CreateDescriptorSetLayout)(
      handle, info, allocator, made);
  if (result == VK_SUCCESS)
    note(handle, [&](Bindings &bindings) {
      Bindings::Layout &layout = bindings.layouts[*made] = {};
      for (const auto &binding : std::span(info->pBindings, info->bindingCount))
        layout[binding.binding] = binding;
    });
  return result;
}

static void destroyLayout(VkDevice handle, VkDescriptorSetLayout layout,
                          const VkAllocationCallbacks *allocator) {
  note(handle, [&](Bindings &bindings) { bindings.layouts.erase(layout); });
  KERNEL_NEXT(getDevice(handle), DestroyDescriptorSetLayout)(handle, layout,
                                                             allocator);
}

static VkResult allocateSets(VkDevice handle,
                             const VkDescriptorSetAllocateInfo *info,
                             VkDescriptorSet *made) {
  VkResult result = KERNEL_NEXT(getDevice(handle),
                                AllocateDescriptorSets)(handle, info, made);
  if (result == VK_SUCCESS)
    note(handle, [&](Bindings &bindings) {
      for (uint32_t index = 0; index < info->descriptorSetCount; ++index)
        bindings.sets[made[index]] = {
            info->descriptorPool, bindings.layouts[info->pSetLayouts[index]]};
    });
  return result;
}

static VkResult freeSets(VkDevice handle, VkDescriptorPool pool, uint32_t count,
                         const VkDescriptorSet *sets) {
  note(handle, [&](Bindings &bindings) {
    for (VkDescriptorSet set : std::span(sets, count))
      bindings.sets.erase(set);
  });
  return KERNEL_NEXT(getDevice(handle), FreeDescriptorSets)(handle, pool, count,
                                                            sets);
}

static VkResult resetPool(VkDevice handle, VkDescriptorPool pool,
                          VkDescriptorPoolResetFlags flags) {
  note(handle, [&](Bindings &bindings) { bindings.empty(pool); });
  return KERNEL_NEXT(getDevice(handle), ResetDescriptorPool)(handle, pool,
                                                             flags);
}

static void destroyPool(VkDevice handle, VkDescriptorPool pool,
                        const VkAllocationCallbacks *allocator) {
  note(handle, [&](Bindings &bindings) { bindings.empty(pool); });
  KERNEL_NEXT(getDevice(handle), DestroyDescriptorPool)(handle, pool,
                                                        allocator);
}

static void updateSets(VkDevice handle, uint32_t writeCount,
                       const VkWriteDescriptorSet *writes, uint32_t copyCount,
                       const VkCopyDescriptorSet *copies) {
  KERNEL_NEXT(getDevice(handle), UpdateDescriptorSets)(
      handle, writeCount, writes, copyCount, copies);
  note(handle, [&](Bindings &bindings) {
    for (const VkWriteDescriptorSet &write : std::span(writes, writeCount))
      Bindings::write(bindings.sets[write.dstSet], write);
    for (const VkCopyDescriptorSet &copy : std::span(copies, copyCount))
      bindings.copy(copy);
  });
}

static VkResult createTemplate(VkDevice handle,
                               const VkDescriptorUpdateTemplateCreateInfo *info,
                               const VkAllocationCallbacks *allocator,
                               VkDescriptorUpdateTemplate *made) {
  VkResult result =
      KERNEL_NEXT(getDevice(handle), CreateDescriptorUpdateTemplate)(
          handle, info, allocator, made);
  if (result == VK_SUCCESS)
    note(handle, [&](Bindings &bindings) {
      std::span entries(info->pDescriptorUpdateEntries,
                        info->descriptorUpdateEntryCount);
      bindings.templates[*made] = {{entries.begin(), entries.end()},
                                   info->pipelineBindPoint};
    });
  return result;
}

static void updateFromTemplate(VkDevice handle, VkDescriptorSet set,
                               VkDescriptorUpdateTemplate update,
                               const void *data) {
  KERNEL_NEXT(getDevice(handle), UpdateDescriptorSetWithTemplate)(handle, set,
                                                                  update, data);
  note(handle, [&](Bindings &bindings) {
    bindings.write(bindings.sets[set], update, data);
  });
}

// Command buffers

static VkResult beginCommands(VkCommandBuffer buffer,
                              const VkCommandBufferBeginInfo *info) {
  note(buffer, [&](Bindings &bindings) { bindings.commands.erase(buffer); });
  return KERNEL_NEXT(getDevice(buffer), BeginCommandBuffer)(buffer, info);
}

static VkResult endCommands(VkCommandBuffer buffer) {
  note(buffer, [&](Bindings &bindings) { bindings.commands.erase(buffer); });
  return KERNEL_NEXT(getDevice(buffer), EndCommandBuffer)(buffer);
}

static void bindSets(VkCommandBuffer buffer, VkPipelineBindPoint bindPoint,
                     VkPipelineLayout layout, uint32_t first, uint32_t count,
                     const VkDescriptorSet *sets, uint32_t offsetCount,
                     const uint32_t *offsets) {
  KERNEL_NEXT(getDevice(buffer), CmdBindDescriptorSets)(
      buffer, bindPoint, layout, first, count, sets, offsetCount, offsets);
  note(buffer, [&](Bindings &bindings) {
    if (bindPoint == VK_PIPELINE_BIND_POINT_COMPUTE)
      bindings.bind(buffer, first, {sets, count}, {offsets, offsetCount});
  });
}

static void pushSet(VkCommandBuffer buffer, VkPipelineBindPoint bindPoint,
                    VkPipelineLayout layout, uint32_t set, uint32_t count,
                    const VkWriteDescriptorSet *writes) {
  KERNEL_NEXT(getDevice(buffer), CmdPushDescriptorSetKHR)(
      buffer, bindPoint, layout, set, count, writes);
  note(buffer, [&](Bindings &bindings) {
    for (const VkWriteDescriptorSet &write : std::span(writes, count))
      if (bindPoint == VK_PIPELINE_BIND_POINT_COMPUTE)
        Bindings::write(bindings.getPushed(buffer, set), write);
  });
}

static void pushFromTemplate(VkCommandBuffer buffer,
                             VkDescriptorUpdateTemplate update,
                             VkPipelineLayout layout, uint32_t set,
                             const void *data) {
  KERNEL_NEXT(getDevice(buffer), CmdPushDescriptorSetWithTemplateKHR)(
      buffer, update, layout, set, data);
  note(buffer, [&](Bindings &bindings) {
    if (bindings.templates[update].bindPoint == VK_PIPELINE_BIND_POINT_COMPUTE)
      bindings.write(bindings.getPushed(buffer, set), update, data);
  });
}

static void pushConstants(VkCommandBuffer buffer, VkPipelineLayout layout,
                          VkShaderStageFlags stages, uint32_t offset,
                          uint32_t size, const void *values) {
  KERNEL_NEXT(getDevice(buffer), CmdPushConstants)(buffer, layout, stages,
                                                   offset, size, values);
  note(buffer, [&](Bindings &bindings) {
    for (uint32_t byte = 0;
         byte < size && (stages & VK_SHADER_STAGE_COMPUTE_BIT);
         byte += sizeof(uint32_t))
      std::memcpy(&bindings.commands[buffer].pushedWords[(offset + byte) / 4],
                  static_cast<const char *>(values) + byte, sizeof(uint32_t));
  });
}

std::span<const Hook> kernel::runtime::layer::getBindingHooks() {
  static const Hook hooks[] = {
      KERNEL_HOOK(CreateBuffer, createBuffer),
      KERNEL_HOOK(DestroyBuffer, destroyBuffer),
      KERNEL_HOOK(BindBufferMemory, bindMemory),
      KERNEL_HOOK(BindBufferMemory2, bindMemories),
      KERNEL_HOOK(CreateDescriptorSetLayout, createLayout),
      KERNEL_HOOK(DestroyDescriptorSetLayout, destroyLayout),
      KERNEL_HOOK(AllocateDescriptorSets, allocateSets),
      KERNEL_HOOK(FreeDescriptorSets, freeSets),
      KERNEL_HOOK(ResetDescriptorPool, resetPool),
      KERNEL_HOOK(DestroyDescriptorPool, destroyPool),
      KERNEL_HOOK(UpdateDescriptorSets, updateSets),
      KERNEL_HOOK(CreateDescriptorUpdateTemplate, createTemplate),
      KERNEL_HOOK(UpdateDescriptorSetWithTemplate, updateFromTemplate),
      KERNEL_HOOK(BeginCommandBuffer, beginCommands),
      KERNEL_HOOK(EndCommandBuffer, endCommands),
      KERNEL_HOOK(CmdBindDescriptorSets, bindSets),
      KERNEL_HOOK(CmdPushDescriptorSetKHR, pushSet),
      KERNEL_HOOK(CmdPushDescriptorSetWithTemplateKHR, pushFromTemplate),
      KERNEL_HOOK(CmdPushConstants, pushConstants),
      KERNEL_HOOK(BindBufferMemory2KHR, bindMemories),
      KERNEL_HOOK(CreateDescriptorUpdateTemplateKHR, createTemplate),
      KERNEL_HOOK(UpdateDescriptorSetWithTemplateKHR, updateFromTemplate)};
  return hooks;
}
