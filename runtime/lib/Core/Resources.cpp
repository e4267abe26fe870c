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

static Status checkRange(const Buffer &buffer, uint64_t offset, uint64_t size) {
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

void kernelBufferDestroy(KernelBuffer buffer) { destroy(buffer); }

uint64_t kernelBufferGetSize(KernelBuffer buffer) {
  return buffer ? buffer->size : 0;
}

KernelStatus kernelBufferZero(KernelBuffer buffer) {
  KERNEL_REQUIRE(buffer);
  if (buffer->size == 0)
    return nullptr;
  return getDevice(*buffer).zero(*buffer).within("clearing a buffer").release();
}

KernelStatus kernelBufferWrite(KernelBuffer buffer, uint64_t offset,
                               uint64_t size, const void *data) {
  KERNEL_REQUIRE(buffer);
  Status status = checkRange(*buffer, offset, size);
  if (!status.failed() && size != 0) {
    KERNEL_REQUIRE(data);
    status = getDevice(*buffer).write(*buffer, offset, size, data);
  }
  return std::move(status).within("writing a buffer").release();
}

KernelStatus kernelBufferRead(KernelBuffer buffer, uint64_t offset,
                              uint64_t size, void *out_data) {
  KERNEL_REQUIRE(buffer);
  Status status = checkRange(*buffer, offset, size);
  if (!status.failed() && size != 0) {
    KERNEL_REQUIRE(out_data);
    status = getDevice(*buffer).read(*buffer, offset, size, out_data);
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
  if (&source == &target && sourceOffset < targetOffset + size &&
      targetOffset < sourceOffset + size)
    return usageError("the two ranges overlap");
  return getDevice(source).copy(source, sourceOffset, target, targetOffset,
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
