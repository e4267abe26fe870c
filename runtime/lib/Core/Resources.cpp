//===- Resources.cpp - The C API of devices, buffers and images -----------===//

#include "Core/Handles.h"

#include <utility>

using namespace kernel::runtime;

//===----------------------------------------------------------------------===//
// Devices
//===----------------------------------------------------------------------===//

KernelDevice kernel::runtime::wrapDevice(std::unique_ptr<Device> device) {
  return new KernelDeviceImpl{std::move(device)};
}

void kernelDeviceDestroy(KernelDevice device) { delete device; }

const KernelDeviceProperties *kernelDeviceGetProperties(KernelDevice device) {
  return device ? &device->device->getProperties() : nullptr;
}

KernelStatus kernelDeviceWait(KernelDevice device) {
  KERNEL_REQUIRE(device);
  return device->device->wait().release();
}

const char *kernelDeviceTakeWarnings(KernelDevice device) {
  if (!device)
    return "";
  device->warnings = device->device->takeWarnings();
  return device->warnings.c_str();
}

bool kernelDeviceGetCounter(KernelDevice device, size_t index,
                            const char **out_name, uint64_t *out_count) {
  if (!device || !out_name || !out_count)
    return false;
  std::vector<Counter> counters = device->device->getCounters();
  if (index >= counters.size())
    return false;
  *out_name = counters[index].name;
  *out_count = counters[index].count;
  return true;
}

KernelStatus kernelTimerStart(KernelDevice device) {
  KERNEL_REQUIRE(device);
  Status status = device->device->startTimer();
  device->isTiming = !status.failed();
  return std::move(status).within("starting the timer").release();
}

KernelStatus kernelTimerStop(KernelDevice device, double *out_milliseconds) {
  KERNEL_REQUIRE(device);
  KERNEL_REQUIRE(out_milliseconds);
  if (!std::exchange(device->isTiming, false))
    return usageError("the timer was not started").release();
  return device->device->stopTimer(*out_milliseconds)
      .within("stopping the timer")
      .release();
}

//===----------------------------------------------------------------------===//
// Buffers
//===----------------------------------------------------------------------===//

Status kernel::runtime::checkRange(const Buffer &buffer, uint64_t offset,
                                   uint64_t size) {
  if (offset <= buffer.size && size <= buffer.size - offset)
    return {};
  return usageError(size, " bytes at offset ", offset,
                    " do not fit in a buffer of ", buffer.size, " bytes");
}

static Status createBuffer(KernelDevice owner, uint64_t size,
                           const void *contents, KernelBuffer &handle) {
  Device &device = *owner->device;
  if (uint64_t memory = device.getProperties().memoryBytes; size > memory)
    return runError("the device has ", memory, " bytes of memory");
  std::unique_ptr<Buffer> buffer;
  KERNEL_TRY(device.createBuffer(size, buffer));
  buffer->size = size;
  buffer->owner = owner;
  if (size != 0)
    KERNEL_TRY(contents ? device.write(*buffer, 0, size, contents)
                        : device.zero(*buffer));
  handle = owner->adopt(std::move(buffer));
  return {};
}

KernelStatus kernelBufferCreate(KernelDevice device, uint64_t size,
                                const void *contents,
                                KernelBuffer *out_buffer) {
  KERNEL_REQUIRE(device);
  KERNEL_REQUIRE(out_buffer);
  return createBuffer(device, size, contents, *out_buffer)
      .within("creating a buffer of ", size, " bytes")
      .release();
}

KernelStatus kernelBufferCreateRange(KernelBuffer buffer, uint64_t offset,
                                     uint64_t size, KernelBuffer *out_range) {
  KERNEL_REQUIRE(buffer);
  KERNEL_REQUIRE(out_range);
  if (Status status = checkRange(*buffer, offset, size); status.failed())
    return std::move(status).within("creating a range").release();
  KernelDevice owner = buffer->owner;
  auto range = std::make_unique<Buffer>();
  range->size = size;
  range->start = buffer->start + offset;
  range->whole =
      buffer->whole
          ? buffer->whole
          : std::static_pointer_cast<Buffer>(owner->objects.at(buffer));
  *out_range = owner->adopt(std::move(range));
  return nullptr;
}

void kernelBufferDestroy(KernelBuffer buffer) { destroy(buffer); }

uint64_t kernelBufferGetSize(KernelBuffer buffer) {
  return buffer ? buffer->size : 0;
}

/// A device fills only whole words, and a range may start and end anywhere.
static Status zeroRange(Buffer &range) {
  KernelBuffer zeros = nullptr;
  KERNEL_TRY(createBuffer(range.owner, range.size, nullptr, zeros));
  Status status =
      getDevice(range).copy(*zeros, 0, *range.whole, range.start, range.size);
  destroy(zeros);
  return status;
}

KernelStatus kernelBufferZero(KernelBuffer buffer) {
  KERNEL_REQUIRE(buffer);
  if (buffer->size == 0)
    return nullptr;
  Status status =
      buffer->whole ? zeroRange(*buffer) : getDevice(*buffer).zero(*buffer);
  return std::move(status).within("clearing a buffer").release();
}

KernelStatus kernelBufferWrite(KernelBuffer buffer, uint64_t offset,
                               uint64_t size, const void *data) {
  KERNEL_REQUIRE(buffer);
  Status status = checkRange(*buffer, offset, size);
  if (!status.failed() && size != 0) {
    KERNEL_REQUIRE(data);
    status = getDevice(*buffer).write(buffer->getWhole(),
                                      buffer->start + offset, size, data);
  }
  return std::move(status).within("writing a buffer").release();
}

KernelStatus kernelBufferRead(KernelBuffer buffer, uint64_t offset,
                              uint64_t size, void *out_data) {
  KERNEL_REQUIRE(buffer);
  Status status = checkRange(*buffer, offset, size);
  if (!status.failed() && size != 0) {
    KERNEL_REQUIRE(out_data);
    status = getDevice(*buffer).read(buffer->getWhole(), buffer->start + offset,
                                     size, out_data);
  }
  return std::move(status).within("reading a buffer").release();
}

static Status copyBuffer(Buffer &source, uint64_t sourceOffset, Buffer &target,
                         uint64_t targetOffset, uint64_t size) {
  if (source.owner != target.owner)
    return usageError("the buffers belong to different devices");
  KERNEL_TRY(checkRange(source, sourceOffset, size));
  KERNEL_TRY(checkRange(target, targetOffset, size));
  if (size == 0)
    return {};
  uint64_t from = source.start + sourceOffset, to = target.start + targetOffset;
  if (&source.getWhole() == &target.getWhole() && from < to + size &&
      to < from + size)
    return usageError("the two ranges overlap");
  return getDevice(source).copy(source.getWhole(), from, target.getWhole(), to,
                                size);
}

KernelStatus kernelBufferCopy(KernelBuffer source, uint64_t sourceOffset,
                              KernelBuffer target, uint64_t targetOffset,
                              uint64_t size) {
  KERNEL_REQUIRE(source);
  KERNEL_REQUIRE(target);
  return copyBuffer(*source, sourceOffset, *target, targetOffset, size)
      .within("copying a buffer")
      .release();
}

//===----------------------------------------------------------------------===//
// Images
//===----------------------------------------------------------------------===//

static Status createImage(KernelDevice owner, KernelImageFormat format,
                          uint32_t width, uint32_t height, const void *texels,
                          KernelImage &handle) {
  Device &device = *owner->device;
  if (static_cast<unsigned>(format) > KERNEL_IMAGE_R32I)
    return usageError("there is no format ", static_cast<unsigned>(format));
  if (width == 0 || height == 0)
    return usageError("an image has at least one texel");
  if (uint32_t side = device.getProperties().maxImageSide;
      width > side || height > side)
    return runError("the device's largest image is ", side, "x", side);
  std::unique_ptr<Image> image;
  KERNEL_TRY(device.createImage(format, width, height, image));
  image->format = format;
  image->width = width;
  image->height = height;
  image->owner = owner;
  if (texels)
    KERNEL_TRY(device.write(*image, texels));
  handle = owner->adopt(std::move(image));
  return {};
}

KernelStatus kernelImageCreate(KernelDevice device, KernelImageFormat format,
                               uint32_t width, uint32_t height,
                               const void *texels, KernelImage *out_image) {
  KERNEL_REQUIRE(device);
  KERNEL_REQUIRE(out_image);
  return createImage(device, format, width, height, texels, *out_image)
      .within("creating an image of ", width, "x", height)
      .release();
}

void kernelImageDestroy(KernelImage image) { destroy(image); }

static Status checkSize(const Image &image, uint64_t size) {
  if (size == image.getByteSize())
    return {};
  return usageError("the image has ", image.getByteSize(), " bytes, not ",
                    size);
}

KernelStatus kernelImageWrite(KernelImage image, uint64_t size,
                              const void *texels) {
  KERNEL_REQUIRE(image);
  KERNEL_REQUIRE(texels);
  Status status = checkSize(*image, size);
  if (!status.failed())
    status = getDevice(*image).write(*image, texels);
  return std::move(status).within("writing an image").release();
}

KernelStatus kernelImageRead(KernelImage image, uint64_t size,
                             void *out_texels) {
  KERNEL_REQUIRE(image);
  KERNEL_REQUIRE(out_texels);
  Status status = checkSize(*image, size);
  if (!status.failed())
    status = getDevice(*image).read(*image, out_texels);
  return std::move(status).within("reading an image").release();
}
