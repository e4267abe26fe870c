//===- Pipeline.cpp - A compute pipeline, and its dispatches --------------===//

#include "Vulkan/Pipeline.h"

#include "Vulkan/Module.h"

#include <algorithm>
#include <cstring>

using namespace kernel::runtime;
using namespace kernel::runtime::vulkan;

static VkDescriptorType getDescriptorType(const Parameter &parameter) {
  return parameter.kind == Parameter::Kind::Image
             ? VK_DESCRIPTOR_TYPE_STORAGE_IMAGE
             : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
}

static VulkanBuffer &getWhole(Buffer &buffer) {
  return static_cast<VulkanBuffer &>(buffer.getWhole());
}

Status VulkanPipeline::createSetLayouts(const Variant &variant) {
  std::map<uint32_t, std::vector<VkDescriptorSetLayoutBinding>> sets;
  auto add = [&](uint32_t set, uint32_t binding, VkDescriptorType type) {
    sets[set].push_back(
        {binding, type, 1, VK_SHADER_STAGE_COMPUTE_BIT, nullptr});
    ++needs.descriptors;
  };
  for (const UniformBlock &block : blocks)
    add(block.set, block.binding, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC);
  for (const Parameter &parameter : kernel.parameters)
    if (parameter.kind != Parameter::Kind::Uniform)
      add(parameter.set, parameter.binding, getDescriptorType(parameter));
  for (uint32_t set : variant.getHiddenSets())
    add(set, 1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER);

  const VkPhysicalDeviceLimits &limits = context.adapter.limits;
  uint64_t setCount = sets.empty() ? 0 : sets.rbegin()->first + uint64_t{1};
  if (setCount > limits.maxBoundDescriptorSets)
    return runError("it needs ", setCount,
                    " descriptor sets, and the device allows ",
                    limits.maxBoundDescriptorSets);
  if (uint32_t limit =
          std::min(limits.maxDescriptorSetUniformBuffersDynamic, 16U);
      blocks.size() > limit)
    return runError("it needs ", blocks.size(),
                    " uniform blocks, and the device allows ", limit);
  needs.descriptors = std::max<uint32_t>(needs.descriptors, setCount);

  for (uint32_t set = 0; set < setCount; ++set) {
    VkDescriptorSetLayoutCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = static_cast<uint32_t>(sets[set].size()),
        .pBindings = sets[set].data()};
    KERNEL_TRY(KERNEL_VK_CREATE(context, DescriptorSetLayout, info,
                                handles->setLayouts.emplace_back()));
  }
  return {};
}

Status VulkanPipeline::createLoopStatus() {
  // The trips of the kernel's last loop, and its answer.
  constexpr uint32_t words[] = {3, 0};
  Block &status = handles->loopStatus;
  KERNEL_TRY(status.create(context, rangeAlignment, MemoryUse::Status));
  std::memcpy(status.mapped, words, sizeof(words));
  return status.flush(context, sizeof(words));
}

void VulkanPipeline::watchLoops(Batch &batch) {
  // The handles outlive the batch, which this pipeline and its layout may not.
  batch.checks.emplace_back([&context = context, &status = handles->loopStatus,
                             name = kernel.name]() -> Status {
    KERNEL_TRY(status.invalidate(context, status.size));
    if (status.mapped[sizeof(uint32_t)] == 0)
      return {};
    const KernelDeviceProperties &device = context.adapter.properties;
    return runError(
        "the loops of kernel '", name, "' made more than ",
        device.loopIterationLimit,
        " trips in one invocation, where this driver (", device.driver,
        ") cuts them short, so its results are wrong; use a GPU, lavapipe of "
        "Mesa 26 or later, or --interpret, or share the work among more "
        "invocations");
  });
}

Status VulkanPipeline::createLayout(const Variant &variant) {
  loopStatusSet = variant.loopStatusSet;
  if (loopStatusSet)
    KERNEL_TRY(createLoopStatus());
  blocks = kernel.uniformBlocks;
  std::ranges::sort(blocks, {}, [](const UniformBlock &block) {
    return std::pair(block.set, block.binding);
  });
  for (const UniformBlock &block : blocks)
    needs.uniformBytes += alignUp(block.size, rangeAlignment);
  KERNEL_TRY(createSetLayouts(variant));

  std::vector<VkDescriptorSetLayout> sets(handles->setLayouts.begin(),
                                          handles->setLayouts.end());
  pushedBytes = variant.gridOffset ? *variant.gridOffset + 2 * sizeof(Extent)
                                   : kernel.getPushConstantBytes();
  if (uint32_t limit = context.adapter.limits.maxPushConstantsSize;
      pushedBytes > limit)
    return runError("it needs ", pushedBytes,
                    " bytes of push constants, and the device allows ", limit);
  VkPushConstantRange pushed = {VK_SHADER_STAGE_COMPUTE_BIT, 0, pushedBytes};
  VkPipelineLayoutCreateInfo info = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
      .setLayoutCount = static_cast<uint32_t>(sets.size()),
      .pSetLayouts = sets.data(),
      .pushConstantRangeCount = pushedBytes != 0 ? 1U : 0U,
      .pPushConstantRanges = &pushed};
  return KERNEL_VK_CREATE(context, PipelineLayout, info, handles->layout);
}

/// Vulkan lets only a workgroup whose rows they divide require them.
static bool requiresFullSubgroups(const Variant &variant, uint32_t size) {
  return variant.subgroupSize || (variant.wantsFullSubgroups && size != 0 &&
                                  variant.workgroupSize[0] % size == 0);
}

Status VulkanPipeline::create(const Variant &variant, const std::string &code) {
  Module module;
  KERNEL_TRY(module.read(code, variant.entryPoint));
  if (variant.wantsFloatControls)
    module.preserveSpecialFloats(context.adapter.preservableWidths);
  std::vector<uint32_t> words = module.write();
  KERNEL_TRY(createLayout(variant));

  VkShaderModuleCreateInfo moduleInfo = {
      .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
      .codeSize = words.size() * sizeof(uint32_t),
      .pCode = words.data()};
  Owned<VkShaderModule> shader;
  KERNEL_TRY(KERNEL_VK_CREATE(context, ShaderModule, moduleInfo, shader));

  VkComputePipelineCreateInfo info = {
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
      .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                .module = shader,
                .pName = variant.entryPoint.c_str()},
      .layout = handles->layout};
  // Before SPIR-V 1.6, the size is then the one that the device reports.
  if (requiresFullSubgroups(variant, context.adapter.properties.subgroupSize))
    info.stage.flags =
        VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT;
  VkPipeline pipeline = VK_NULL_HANDLE;
  KERNEL_TRY(KERNEL_VK(context, vkCreateComputePipelines, context.device,
                       VK_NULL_HANDLE, 1, &info, nullptr, &pipeline));
  handles->pipeline = {context.device, pipeline, context.vkDestroyPipeline};
  return {};
}

void VulkanPipeline::describeResources(const Dispatch &dispatch) {
  std::span<const KernelArgument> arguments = dispatch.arguments;
  key.clear();
  accesses.assign({{&usage, /*writes=*/loopStatusSet.has_value()}});
  if (dispatch.indirectCount)
    accesses.push_back(
        {&getWhole(*dispatch.indirectCount).usage, /*writes=*/false});
  for (Buffer *hidden : {dispatch.scratch, dispatch.output})
    if (auto *buffer = static_cast<VulkanBuffer *>(hidden)) {
      accesses.push_back({&buffer->usage, /*writes=*/true});
      key.push_back({buffer->range.get()});
    }
  for (size_t index = 0; index < arguments.size(); ++index) {
    const Parameter &parameter = kernel.parameters[index];
    if (parameter.kind == Parameter::Kind::Buffer) {
      Buffer &buffer = *arguments[index].buffer;
      accesses.push_back({&getWhole(buffer).usage, parameter.isWritable});
      key.push_back({getWhole(buffer).range.get(), buffer.start, buffer.size});
    } else if (parameter.kind == Parameter::Kind::Image) {
      auto &image = static_cast<VulkanImage &>(*arguments[index].image);
      accesses.push_back({&image.usage, parameter.isWritable});
      key.push_back({image.handles.get()});
    }
  }
}

void VulkanPipeline::writeUniforms(Batch &batch,
                                   std::span<const KernelArgument> arguments) {
  blockOffsets.clear();
  for (const UniformBlock &block : blocks) {
    blockOffsets.push_back(batch.uniforms.take(block.size));
    char *bytes = batch.uniforms.block.mapped + blockOffsets.back();
    for (size_t index = 0; index < arguments.size(); ++index) {
      const Parameter &parameter = kernel.parameters[index];
      if (!parameter.isPushConstant && parameter.set == block.set &&
          parameter.binding == block.binding)
        std::memcpy(bytes + parameter.offset, arguments[index].value.data,
                    parameter.type.extent);
    }
  }
}

void VulkanPipeline::pushConstants(Batch &batch, const Dispatch &dispatch) {
  std::array<char, maxForeignPushConstantBytes> bytes = {};
  for (size_t index = 0; index < dispatch.arguments.size(); ++index)
    if (const Parameter &parameter = kernel.parameters[index];
        parameter.isPushConstant)
      std::memcpy(bytes.data() + parameter.offset,
                  dispatch.arguments[index].value.data, parameter.type.extent);
  if (std::optional<uint32_t> offset = dispatch.variant.gridOffset) {
    Extent grid[] = {dispatch.first, dispatch.launchCount};
    std::memcpy(bytes.data() + *offset, grid, sizeof(grid));
  }
  context.vkCmdPushConstants(batch.commands, handles->layout,
                             VK_SHADER_STAGE_COMPUTE_BIT, 0, pushedBytes,
                             bytes.data());
}

static VkDescriptorBufferInfo describe(const Context &context, Buffer &buffer) {
  if (buffer.size == 0 && context.adapter.hasNullDescriptor)
    return {VK_NULL_HANDLE, 0, VK_WHOLE_SIZE};
  const VulkanBuffer &whole = getWhole(buffer);
  // A range may not be empty, but one byte holds no wider element either.
  if (buffer.size == 0)
    return {whole.getHandle(), whole.range->offset, 1};
  return {whole.getHandle(), whole.range->offset + buffer.start, buffer.size};
}

Status VulkanPipeline::createSets(Batch &batch, const Dispatch &dispatch,
                                  std::vector<VkDescriptorSet> &sets) {
  std::span<const KernelArgument> arguments = dispatch.arguments;
  std::vector<VkDescriptorSetLayout> layouts(handles->setLayouts.begin(),
                                             handles->setLayouts.end());
  sets.resize(layouts.size());
  VkDescriptorSetAllocateInfo info = {
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
      .descriptorPool = batch.descriptorPool,
      .descriptorSetCount = static_cast<uint32_t>(layouts.size()),
      .pSetLayouts = layouts.data()};
  KERNEL_TRY(KERNEL_VK(context, vkAllocateDescriptorSets, context.device, &info,
                       sets.data()));

  auto write = [&](uint32_t set, uint32_t binding, VkDescriptorType type,
                   VkDescriptorBufferInfo buffer, VkDescriptorImageInfo image) {
    VkWriteDescriptorSet update = {.sType =
                                       VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                   .dstSet = sets[set],
                                   .dstBinding = binding,
                                   .descriptorCount = 1,
                                   .descriptorType = type,
                                   .pImageInfo = &image,
                                   .pBufferInfo = &buffer};
    context.vkUpdateDescriptorSets(context.device, 1, &update, 0, nullptr);
  };
  if (loopStatusSet)
    write(*loopStatusSet, 1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
          {handles->loopStatus.buffer, 0, VK_WHOLE_SIZE}, {});
  if (auto *scratch = static_cast<VulkanBuffer *>(dispatch.scratch))
    write(dispatch.variant.scratch->set, 1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
          describe(context, *scratch), {});
  if (auto *output = static_cast<VulkanBuffer *>(dispatch.output))
    write(dispatch.variant.output->set, 1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
          describe(context, *output), {});
  for (const UniformBlock &block : blocks)
    write(block.set, block.binding, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC,
          {batch.uniforms.block.buffer, 0, alignUp(block.size, 16)}, {});
  for (size_t index = 0; index < arguments.size(); ++index) {
    const Parameter &parameter = kernel.parameters[index];
    if (parameter.kind == Parameter::Kind::Buffer) {
      Buffer &buffer = *arguments[index].buffer;
      if (buffer.size == 0 && parameter.type.stride == 1 &&
          !context.adapter.hasNullDescriptor)
        return runError("'", parameter.name,
                        "' is an empty array of bytes, which needs "
                        "nullDescriptor, and the device lacks that");
      write(parameter.set, parameter.binding, getDescriptorType(parameter),
            describe(context, buffer), {});
    } else if (parameter.kind == Parameter::Kind::Image) {
      auto &image = static_cast<VulkanImage &>(*arguments[index].image);
      write(parameter.set, parameter.binding, getDescriptorType(parameter), {},
            {VK_NULL_HANDLE, image.handles->view, VK_IMAGE_LAYOUT_GENERAL});
    }
  }
  return {};
}

Status VulkanPipeline::bindSets(Batch &batch, const Dispatch &dispatch) {
  auto entry = setCache.find(key);
  if (entry == setCache.end()) {
    std::vector<VkDescriptorSet> sets;
    KERNEL_TRY(createSets(batch, dispatch, sets));
    entry = setCache.emplace(key, std::move(sets)).first;
  }
  writeUniforms(batch, dispatch.arguments);
  context.vkCmdBindDescriptorSets(
      batch.commands, VK_PIPELINE_BIND_POINT_COMPUTE, handles->layout, 0,
      entry->second.size(), entry->second.data(), blockOffsets.size(),
      blockOffsets.data());
  return {};
}

/// The counts are read before the stages that the stream's barriers hold back,
/// so they need one of their own.
static void dispatchIndirectly(const Context &context, VkCommandBuffer commands,
                               Buffer &counts) {
  VkMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                             .srcAccessMask = deviceWrites,
                             .dstAccessMask =
                                 VK_ACCESS_INDIRECT_COMMAND_READ_BIT};
  context.vkCmdPipelineBarrier(commands, deviceStages,
                               VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT, 0, 1,
                               &barrier, 0, nullptr, 0, nullptr);
  VkDescriptorBufferInfo words = describe(context, counts);
  context.vkCmdDispatchIndirect(commands, words.buffer, words.offset);
}

Status VulkanPipeline::dispatch(const Dispatch &dispatch) {
  describeResources(dispatch);
  uint64_t cachedBatch = usage.batch;
  Batch *batch = nullptr;
  LaunchSize size = getLaunchSize(dispatch);
  needs.seconds = handles->pace.estimate(size);
  KERNEL_TRY(stream.record(needs, accesses, batch));
  batch->launches[&handles->pace].add(size);
  if (batch->number != cachedBatch) {
    setCache.clear();
    if (loopStatusSet)
      watchLoops(*batch);
  }

  if (batch->boundPipeline != handles->pipeline) {
    batch->boundPipeline = handles->pipeline;
    context.vkCmdBindPipeline(batch->commands, VK_PIPELINE_BIND_POINT_COMPUTE,
                              handles->pipeline);
  }
  if (!handles->setLayouts.empty())
    KERNEL_TRY(bindSets(*batch, dispatch));
  if (pushedBytes != 0)
    pushConstants(*batch, dispatch);
  if (dispatch.indirectCount)
    dispatchIndirectly(context, batch->commands, *dispatch.indirectCount);
  else
    context.vkCmdDispatch(batch->commands, dispatch.count[0], dispatch.count[1],
                          dispatch.count[2]);
  return {};
}
