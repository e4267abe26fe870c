//===- VulkanDevice.h - The device that runs on Vulkan ----------*- C++ -*-===//

#ifndef KERNEL_RUNTIME_LIB_VULKAN_VULKANDEVICE_H
#define KERNEL_RUNTIME_LIB_VULKAN_VULKANDEVICE_H

#include "Vulkan/Adapter.h"
#include "kernel-runtime/Device.h"

namespace kernel::runtime::vulkan {

Status openDevice(std::shared_ptr<Instance> instance, const Adapter &adapter,
                  std::unique_ptr<Device> &device);

} // namespace kernel::runtime::vulkan

#endif // KERNEL_RUNTIME_LIB_VULKAN_VULKANDEVICE_H
