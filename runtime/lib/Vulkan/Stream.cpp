//===- Stream.cpp - The ordered stream of a device's work -----------------===//

#include "Vulkan/Stream.h"

#include "Support/Copy.h"

#include <algorithm>

using namespace kernel::runtime;
using namespace kernel::runtime::vulkan;

using Clock = std::chrono::steady_clock;

/// Enough to hide the cost of a submission, and few enough to start early.
static constexpr uint32_t commandsPerBatch = 512;
static constexpr uint32_t descriptorsPerBatch = 4096;
static constexpr uint64_t uniformBytes = 1 << 20;

Stream::~Stream() {
  // Nobody is left to hear of a failure, and a lost device is idle.
  if (submitted > completed)
    context.vkDeviceWaitIdle(context.device);
}

template <typename Step>
Status Stream::guard(Step step) {
  if (!failure.empty())
    return runError("the device is unusable since ", failure);
  Status status = step();
  if (status.failed())
    failure = status.message();
  return status;
}

Status Stream::createCommands(Batch &batch) {
  VkCommandPoolCreateInfo pool = {
      .sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
      .flags = VK_COMMAND_POOL_CREATE_TRANSIENT_BIT,
      .queueFamilyIndex = context.adapter.queueFamily};
  KERNEL_TRY(KERNEL_VK_CREATE(context, CommandPool, pool, batch.commandPool));
  VkFenceCreateInfo fence = {VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
  KERNEL_TRY(KERNEL_VK_CREATE(context, Fence, fence, batch.fence));
  VkCommandBufferAllocateInfo commands = {
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
      .commandPool = batch.commandPool,
      .commandBufferCount = 1};
  return KERNEL_VK(context, vkAllocateCommandBuffers, context.device, &commands,
                   &batch.commands);
}

Status Stream::createDescriptorPool(Batch &batch) {
  static constexpr VkDescriptorPoolSize sizes[] = {
      {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC, descriptorsPerBatch},
      {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, descriptorsPerBatch},
      {VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, descriptorsPerBatch}};
  VkDescriptorPoolCreateInfo info = {
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
      .maxSets = descriptorsPerBatch,
      .poolSizeCount = std::size(sizes),
      .pPoolSizes = sizes};
  return KERNEL_VK_CREATE(context, DescriptorPool, info, batch.descriptorPool);
}

Status Stream::begin() {
  if (begun - completed == batches.size())
    KERNEL_TRY(retireOldest());
  Batch &batch = getBatch(begun + 1);
  if (!batch.commands)
    KERNEL_TRY(createCommands(batch));
  VkCommandBufferBeginInfo info = {
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
      .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
  KERNEL_TRY(KERNEL_VK(context, vkBeginCommandBuffer, batch.commands, &info));
  batch.number = ++begun;
  return {};
}

static bool hasRoom(const Batch &batch, const Needs &needs) {
  return batch.commandCount < commandsPerBatch &&
         batch.descriptorCount + needs.descriptors <= descriptorsPerBatch &&
         batch.staging.used + needs.stagingBytes <= Stream::stagingBytes &&
         batch.uniforms.used + needs.uniformBytes <= uniformBytes;
}

static bool hasTime(const Batch &batch, const Needs &needs) {
  return batch.expectedSeconds == 0 || needs.seconds == 0 ||
         batch.expectedSeconds + needs.seconds <= secondsPerBatch;
}

Status Stream::makeRoom(const Needs &needs) {
  if (isRecording() && !hasTime(getBatch(begun), needs)) {
    KERNEL_TRY(submit());
    // That batch keeps the device busy, while those before it correct the
    // estimates.
    while (completed + 1 < submitted)
      KERNEL_TRY(retireOldest());
  }
  if (isRecording() && !hasRoom(getBatch(begun), needs))
    KERNEL_TRY(submit());
  if (!isRecording())
    KERNEL_TRY(begin());
  Batch &batch = getBatch(begun);
  if (needs.stagingBytes && !batch.staging.block.size)
    KERNEL_TRY(
        batch.staging.block.create(context, stagingBytes, MemoryUse::Staging));
  if (needs.uniformBytes && !batch.uniforms.block.size)
    KERNEL_TRY(batch.uniforms.block.create(context, uniformBytes,
                                           MemoryUse::Uniforms));
  if (needs.descriptors && !batch.descriptorPool)
    KERNEL_TRY(createDescriptorPool(batch));
  return {};
}

Status Stream::record(const Needs &needs, std::span<const Access> accesses,
                      Batch *&batch) {
  KERNEL_TRY(guard([&] { return makeRoom(needs); }));
  batch = &getBatch(begun);
  ++batch->commandCount;
  batch->descriptorCount += needs.descriptors;
  batch->expectedSeconds += needs.seconds;
  if (std::ranges::any_of(accesses, [&](const Access &access) {
        return access.usage->writeEpoch == epoch ||
               (access.writes && access.usage->readEpoch == epoch);
      }))
    addBarrier();
  for (const Access &access : accesses) {
    (access.writes ? access.usage->writeEpoch : access.usage->readEpoch) =
        epoch;
    access.usage->batch = begun;
  }
  return {};
}

static void recordBarrier(const Context &context, VkCommandBuffer commands,
                          bool includesHost) {
  VkMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                             .srcAccessMask = deviceWrites,
                             .dstAccessMask = deviceReads | deviceWrites};
  VkPipelineStageFlags later = deviceStages;
  if (includesHost) {
    later |= VK_PIPELINE_STAGE_HOST_BIT;
    barrier.dstAccessMask |= VK_ACCESS_HOST_READ_BIT | VK_ACCESS_HOST_WRITE_BIT;
  }
  context.vkCmdPipelineBarrier(commands, deviceStages, later, 0, 1, &barrier, 0,
                               nullptr, 0, nullptr);
}

void Stream::addBarrier() {
  recordBarrier(context, getBatch(begun).commands, /*includesHost=*/false);
  ++epoch;
}

Status Stream::submit() {
  Batch &batch = getBatch(begun);
  recordBarrier(context, batch.commands, /*includesHost=*/true);
  ++epoch;
  KERNEL_TRY(KERNEL_VK(context, vkEndCommandBuffer, batch.commands));
  KERNEL_TRY(batch.staging.block.flush(context, batch.staging.used));
  KERNEL_TRY(batch.uniforms.block.flush(context, batch.uniforms.used));
  VkSubmitInfo info = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                       .commandBufferCount = 1,
                       .pCommandBuffers = &batch.commands};
  batch.submission = Clock::now();
  KERNEL_TRY(
      KERNEL_VK(context, vkQueueSubmit, context.queue, 1, &info, batch.fence));
  ++submitted;
  return {};
}

Status Stream::waitFor(const Batch &batch) {
  // Waking from a blocking wait takes longer than a small kernel runs, so poll
  // for a moment first; but not when the kernel needs this very processor.
  if (context.adapter.properties.kind != KERNEL_DEVICE_CPU) {
    auto deadline = Clock::now() + std::chrono::microseconds(200);
    while (Clock::now() < deadline) {
      VkResult result = context.vkGetFenceStatus(context.device, batch.fence);
      if (result != VK_NOT_READY)
        return check(result, "vkGetFenceStatus");
    }
  }
  return KERNEL_VK(context, vkWaitForFences, context.device, 1,
                   batch.fence.address(), VK_TRUE, UINT64_MAX);
}

Status Stream::retireOldest() {
  Batch &batch = getBatch(completed + 1);
  KERNEL_TRY(waitFor(batch));
  ++completed;
  std::chrono::duration<double> elapsed = Clock::now() - batch.submission;
  for (const auto &[pace, launches] : std::exchange(batch.launches, {}))
    pace->learn(launches, elapsed.count());
  for (const auto &check : std::exchange(batch.checks, {}))
    KERNEL_TRY(check());
  if (!batch.readbacks.empty())
    KERNEL_TRY(batch.staging.block.invalidate(context, batch.staging.used));
  for (const Batch::Readback &readback : batch.readbacks)
    copyBytes(readback.target, batch.staging.block.mapped + readback.offset,
              readback.size);

  KERNEL_TRY(KERNEL_VK(context, vkResetFences, context.device, 1,
                       batch.fence.address()));
  KERNEL_TRY(KERNEL_VK(context, vkResetCommandPool, context.device,
                       batch.commandPool, 0));
  if (batch.descriptorCount != 0)
    KERNEL_TRY(KERNEL_VK(context, vkResetDescriptorPool, context.device,
                         batch.descriptorPool, 0));
  batch.readbacks.clear();
  batch.garbage.clear();
  batch.staging.used = batch.uniforms.used = batch.garbageBytes = 0;
  batch.commandCount = batch.descriptorCount = 0;
  batch.expectedSeconds = 0;
  batch.boundPipeline = VK_NULL_HANDLE;
  return {};
}

Status Stream::finish() {
  KERNEL_TRY(guard([&]() -> Status {
    if (isRecording())
      KERNEL_TRY(submit());
    while (completed < submitted)
      KERNEL_TRY(retireOldest());
    return {};
  }));
  return context.instance->takeMessages();
}

void Stream::discard(const Usage &usage, std::shared_ptr<void> object,
                     uint64_t bytes) {
  if (isIdle(usage))
    return;
  Batch &batch = getBatch(usage.batch);
  batch.garbage.push_back(std::move(object));
  batch.garbageBytes += bytes;
}

uint64_t Stream::getGarbageBytes() const {
  uint64_t bytes = 0;
  for (const Batch &batch : batches)
    bytes += batch.garbageBytes;
  return bytes;
}
