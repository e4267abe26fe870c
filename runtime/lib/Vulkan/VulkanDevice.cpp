//===- VulkanDevice.cpp - The device that runs on Vulkan ------------------===//

#include "Vulkan/VulkanDevice.h"

#include "Support/Copy.h"
#include "Vulkan/Pipeline.h"

#include <algorithm>
#include <cstring>

using namespace kernel::runtime;
using namespace kernel::runtime::vulkan;

namespace {

class VulkanDevice final : public Device {
public:
  VulkanDevice(std::shared_ptr<Instance> instance, const Adapter &adapter)
      : context(std::move(instance), adapter) {}

  Status open() { return context.open(); }

  const KernelDeviceProperties &getProperties() const override {
    return context.adapter.properties;
  }
  bool hasMatrixProduct(std::string_view name) const override {
    return std::ranges::count(context.adapter.matrixProducts, name) != 0;
  }
  uint32_t getMaxSets() const override {
    return context.adapter.limits.maxBoundDescriptorSets;
  }
  uint64_t getBindingAlignment() const override {
    return std::max(Device::getBindingAlignment(),
                    context.adapter.limits.minStorageBufferOffsetAlignment);
  }
  bool dispatchesIndirectly() const override { return true; }

  Status createBuffer(uint64_t size, std::unique_ptr<Buffer> &buffer) override;
  Status zero(Buffer &buffer) override;
  Status write(Buffer &buffer, uint64_t offset, uint64_t size,
               const void *data) override;
  Status read(Buffer &buffer, uint64_t offset, uint64_t size,
              void *data) override;
  Status copy(Buffer &source, uint64_t sourceOffset, Buffer &target,
              uint64_t targetOffset, uint64_t size) override;

  Status createImage(KernelImageFormat format, uint32_t width, uint32_t height,
                     std::unique_ptr<Image> &image) override;
  Status write(Image &image, const void *texels) override;
  Status read(Image &image, void *texels) override;

  Status createPipeline(const KernelLayout &kernel, const Variant &variant,
                        const std::string &code,
                        std::unique_ptr<Pipeline> &pipeline) override {
    auto created = std::make_unique<VulkanPipeline>(context, stream, kernel);
    KERNEL_TRY(created->create(variant, code));
    pipeline = std::move(created);
    return {};
  }
  Status dispatch(Pipeline &pipeline, const Dispatch &dispatch) override {
    return static_cast<VulkanPipeline &>(pipeline).dispatch(dispatch);
  }

  Status wait() override { return stream.finish(); }
  Status startTimer() override;
  Status stopTimer(double &milliseconds) override;

private:
  /// One part of a transfer, with its place in the batch's staging block.
  struct Chunk {
    Batch &batch;
    uint64_t stagingOffset;
    uint64_t start;
    uint64_t size;
  };

  /// Cuts `size` bytes into chunks, each a multiple of `unit`, and has `record`
  /// add the command that moves each.
  template <typename Record>
  Status transfer(Access access, uint64_t size, uint64_t unit, Record record);
  /// Waits for dead objects' memory to come back, if there is much of it.
  Status collectGarbage();
  Status createHandles(VulkanImage::Handles &handles, VkFormat format,
                       VkExtent3D extent);
  Status clear(VulkanImage &image);

  Context context;
  Allocator allocator{context};
  Owned<VkQueryPool> timestamps;
  /// Declared last: it waits for the device as it dies.
  Stream stream{context};
};

} // namespace

template <typename Record>
Status VulkanDevice::transfer(Access access, uint64_t size, uint64_t unit,
                              Record record) {
  uint64_t most = Stream::stagingBytes / unit * unit;
  for (uint64_t start = 0; start < size; start += most) {
    uint64_t bytes = std::min(most, size - start);
    Batch *batch = nullptr;
    KERNEL_TRY(stream.record({.stagingBytes = bytes}, {&access, 1}, batch));
    record(Chunk{*batch, batch->staging.take(bytes), start, bytes});
  }
  return {};
}

Status VulkanDevice::collectGarbage() {
  return stream.getGarbageBytes() >= Allocator::blockBytes / 2 ? stream.finish()
                                                               : Status();
}

//===----------------------------------------------------------------------===//
// Buffers
//===----------------------------------------------------------------------===//

/// Of a command that fills or copies `bytes`, on a slow device.
static Needs getNeedsToMove(uint64_t bytes) {
  constexpr double bytesPerSecond = 1e10;
  return {.seconds = static_cast<double>(bytes) / bytesPerSecond};
}

Status VulkanDevice::createBuffer(uint64_t size,
                                  std::unique_ptr<Buffer> &buffer) {
  std::unique_ptr<Allocator::Range> range = allocator.take(size);
  if (!range) {
    KERNEL_TRY(collectGarbage());
    range = allocator.take(size);
  }
  if (!range) {
    KERNEL_TRY(allocator.grow(size));
    range = allocator.take(size);
  }
  buffer = std::make_unique<VulkanBuffer>(stream, std::move(range));
  return {};
}

Status VulkanDevice::zero(Buffer &base) {
  auto &buffer = static_cast<VulkanBuffer &>(base);
  if (buffer.getMapped() && stream.isIdle(buffer.usage)) {
    std::memset(buffer.getMapped(), 0, buffer.size);
    return {};
  }
  Access access = {&buffer.usage, /*writes=*/true};
  Batch *batch = nullptr;
  KERNEL_TRY(stream.record(getNeedsToMove(buffer.size), {&access, 1}, batch));
  context.vkCmdFillBuffer(batch->commands, buffer.getHandle(),
                          buffer.range->offset, buffer.range->size, 0);
  return {};
}

Status VulkanDevice::write(Buffer &base, uint64_t offset, uint64_t size,
                           const void *data) {
  auto &buffer = static_cast<VulkanBuffer &>(base);
  if (buffer.getMapped() && stream.isIdle(buffer.usage)) {
    copyBytes(buffer.getMapped() + offset, data, size);
    return {};
  }
  return transfer({&buffer.usage, /*writes=*/true}, size, 1, [&](Chunk chunk) {
    const Block &staging = chunk.batch.staging.block;
    copyBytes(staging.mapped + chunk.stagingOffset,
              static_cast<const char *>(data) + chunk.start, chunk.size);
    VkBufferCopy region = {chunk.stagingOffset,
                           buffer.range->offset + offset + chunk.start,
                           chunk.size};
    context.vkCmdCopyBuffer(chunk.batch.commands, staging.buffer,
                            buffer.getHandle(), 1, &region);
  });
}

Status VulkanDevice::read(Buffer &base, uint64_t offset, uint64_t size,
                          void *data) {
  auto &buffer = static_cast<VulkanBuffer &>(base);
  if (buffer.getMapped()) {
    KERNEL_TRY(stream.finish());
    copyBytes(data, buffer.getMapped() + offset, size);
    return {};
  }
  KERNEL_TRY(
      transfer({&buffer.usage, /*writes=*/false}, size, 1, [&](Chunk chunk) {
        VkBufferCopy region = {buffer.range->offset + offset + chunk.start,
                               chunk.stagingOffset, chunk.size};
        context.vkCmdCopyBuffer(chunk.batch.commands, buffer.getHandle(),
                                chunk.batch.staging.block.buffer, 1, &region);
        chunk.batch.readbacks.push_back(
            {chunk.stagingOffset, chunk.size,
             static_cast<char *>(data) + chunk.start});
      }));
  return stream.finish();
}

Status VulkanDevice::copy(Buffer &source, uint64_t sourceOffset, Buffer &target,
                          uint64_t targetOffset, uint64_t size) {
  auto &from = static_cast<VulkanBuffer &>(source);
  auto &to = static_cast<VulkanBuffer &>(target);
  Access accesses[] = {{&from.usage, /*writes=*/false},
                       {&to.usage, /*writes=*/true}};
  Batch *batch = nullptr;
  KERNEL_TRY(stream.record(getNeedsToMove(size), accesses, batch));
  VkBufferCopy region = {from.range->offset + sourceOffset,
                         to.range->offset + targetOffset, size};
  context.vkCmdCopyBuffer(batch->commands, from.getHandle(), to.getHandle(), 1,
                          &region);
  return {};
}

//===----------------------------------------------------------------------===//
// Images
//===----------------------------------------------------------------------===//

static constexpr VkImageSubresourceRange wholeImage = {
    VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};

Status VulkanDevice::createHandles(VulkanImage::Handles &handles,
                                   VkFormat format, VkExtent3D extent) {
  VkImageCreateInfo info = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                            .imageType = VK_IMAGE_TYPE_2D,
                            .format = format,
                            .extent = extent,
                            .mipLevels = 1,
                            .arrayLayers = 1,
                            .samples = VK_SAMPLE_COUNT_1_BIT,
                            .usage = VK_IMAGE_USAGE_STORAGE_BIT |
                                     VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                                     VK_IMAGE_USAGE_TRANSFER_DST_BIT};
  KERNEL_TRY(KERNEL_VK_CREATE(context, Image, info, handles.image));
  VkMemoryRequirements requirements;
  context.vkGetImageMemoryRequirements(context.device, handles.image,
                                       &requirements);
  VkMemoryPropertyFlags flags = 0;
  KERNEL_TRY(allocateMemory(context, requirements, MemoryUse::Storage,
                            handles.memory, flags));
  KERNEL_TRY(KERNEL_VK(context, vkBindImageMemory, context.device,
                       handles.image, handles.memory, 0));
  VkImageViewCreateInfo view = {.sType =
                                    VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                .image = handles.image,
                                .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                .format = format,
                                .subresourceRange = wholeImage};
  return KERNEL_VK_CREATE(context, ImageView, view, handles.view);
}

/// Puts `image` in `layout` for the transfer that `record` adds, and then in
/// the general layout.
template <typename Record>
static void useInLayout(const Context &context, VkCommandBuffer commands,
                        VkImage image, VkImageLayout layout, Record record,
                        VkImageLayout current = VK_IMAGE_LAYOUT_GENERAL) {
  auto change = [&](VkImageLayout from, VkImageLayout to) {
    VkImageMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .srcAccessMask = deviceWrites,
        .dstAccessMask = deviceReads | deviceWrites,
        .oldLayout = from,
        .newLayout = to,
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .image = image,
        .subresourceRange = wholeImage};
    context.vkCmdPipelineBarrier(commands, deviceStages, deviceStages, 0, 0,
                                 nullptr, 0, nullptr, 1, &barrier);
  };
  change(current, layout);
  record(commands, image, layout);
  change(layout, VK_IMAGE_LAYOUT_GENERAL);
}

Status VulkanDevice::clear(VulkanImage &image) {
  Access access = {&image.usage, /*writes=*/true};
  Batch *batch = nullptr;
  KERNEL_TRY(stream.record({}, {&access, 1}, batch));
  VkClearColorValue zeros = {};
  useInLayout(
      context, batch->commands, image.handles->image,
      VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
      [&](VkCommandBuffer commands, VkImage handle, VkImageLayout layout) {
        context.vkCmdClearColorImage(commands, handle, layout, &zeros, 1,
                                     &wholeImage);
      },
      VK_IMAGE_LAYOUT_UNDEFINED);
  return {};
}

Status VulkanDevice::createImage(KernelImageFormat format, uint32_t width,
                                 uint32_t height,
                                 std::unique_ptr<Image> &image) {
  // In the order of KernelImageFormat. Every device can store to all of them.
  static constexpr VkFormat formats[] = {
      VK_FORMAT_R32G32B32A32_SFLOAT, VK_FORMAT_R32_SFLOAT,
      VK_FORMAT_R8G8B8A8_UNORM, VK_FORMAT_R32_UINT, VK_FORMAT_R32_SINT};
  KERNEL_TRY(collectGarbage());
  auto created = std::make_unique<VulkanImage>(stream);
  KERNEL_TRY(
      createHandles(*created->handles, formats[format], {width, height, 1}));
  KERNEL_TRY(clear(*created));
  image = std::move(created);
  return {};
}

/// The rows that hold `size` bytes from `start` on.
static VkBufferImageCopy getRows(const Image &image, uint64_t stagingOffset,
                                 uint64_t start, uint64_t size) {
  return {
      .bufferOffset = stagingOffset,
      .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
      .imageOffset = {0, static_cast<int32_t>(start / image.getRowBytes()), 0},
      .imageExtent = {image.width,
                      static_cast<uint32_t>(size / image.getRowBytes()), 1}};
}

Status VulkanDevice::write(Image &base, const void *texels) {
  auto &image = static_cast<VulkanImage &>(base);
  auto record = [&](Chunk chunk) {
    const Block &staging = chunk.batch.staging.block;
    copyBytes(staging.mapped + chunk.stagingOffset,
              static_cast<const char *>(texels) + chunk.start, chunk.size);
    VkBufferImageCopy rows =
        getRows(image, chunk.stagingOffset, chunk.start, chunk.size);
    useInLayout(
        context, chunk.batch.commands, image.handles->image,
        VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
        [&](VkCommandBuffer commands, VkImage handle, VkImageLayout layout) {
          context.vkCmdCopyBufferToImage(commands, staging.buffer, handle,
                                         layout, 1, &rows);
        });
  };
  return transfer({&image.usage, /*writes=*/true}, image.getByteSize(),
                  image.getRowBytes(), record);
}

Status VulkanDevice::read(Image &base, void *texels) {
  auto &image = static_cast<VulkanImage &>(base);
  auto record = [&](Chunk chunk) {
    VkBufferImageCopy rows =
        getRows(image, chunk.stagingOffset, chunk.start, chunk.size);
    useInLayout(
        context, chunk.batch.commands, image.handles->image,
        VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
        [&](VkCommandBuffer commands, VkImage handle, VkImageLayout layout) {
          context.vkCmdCopyImageToBuffer(commands, handle, layout,
                                         chunk.batch.staging.block.buffer, 1,
                                         &rows);
        });
    chunk.batch.readbacks.push_back(
        {chunk.stagingOffset, chunk.size,
         static_cast<char *>(texels) + chunk.start});
  };
  KERNEL_TRY(transfer({&image.usage, /*writes=*/false}, image.getByteSize(),
                      image.getRowBytes(), record));
  return stream.finish();
}

//===----------------------------------------------------------------------===//
// The timer
//===----------------------------------------------------------------------===//

Status VulkanDevice::startTimer() {
  if (context.adapter.timestampBits == 0)
    return runError("the device has no timestamps");
  if (!timestamps) {
    VkQueryPoolCreateInfo info = {.sType =
                                      VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                  .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                  .queryCount = 2};
    KERNEL_TRY(KERNEL_VK_CREATE(context, QueryPool, info, timestamps));
  }
  Batch *batch = nullptr;
  KERNEL_TRY(stream.record({}, {}, batch));
  context.vkCmdResetQueryPool(batch->commands, timestamps, 0, 2);
  stream.addBarrier();
  context.vkCmdWriteTimestamp(
      batch->commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, timestamps, 0);
  return {};
}

Status VulkanDevice::stopTimer(double &milliseconds) {
  Batch *batch = nullptr;
  KERNEL_TRY(stream.record({}, {}, batch));
  context.vkCmdWriteTimestamp(
      batch->commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, timestamps, 1);
  KERNEL_TRY(stream.finish());
  uint64_t ticks[2];
  KERNEL_TRY(KERNEL_VK(context, vkGetQueryPoolResults, context.device,
                       timestamps, 0, 2, sizeof(ticks), ticks, sizeof(ticks[0]),
                       VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT));
  uint64_t mask = UINT64_MAX >> (64 - context.adapter.timestampBits);
  milliseconds = static_cast<double>((ticks[1] - ticks[0]) & mask) *
                 context.adapter.limits.timestampPeriod / 1e6;
  return {};
}

Status vulkan::openDevice(std::shared_ptr<Instance> instance,
                          const Adapter &adapter,
                          std::unique_ptr<Device> &device) {
  if (!adapter.obstacle.empty())
    return runError(adapter.obstacle);
  auto opened = std::make_unique<VulkanDevice>(std::move(instance), adapter);
  KERNEL_TRY(opened->open());
  device = std::move(opened);
  return {};
}
