//===- Context.cpp - Open and close a logical device ----------------------===//

#include "Vulkan/Context.h"

using namespace kernel::runtime;
using namespace kernel::runtime::vulkan;

Status Context::open() {
  bool hasMatrices =
      adapter.properties.features & KERNEL_FEATURE_COOPERATIVE_MATRIX;
  FeatureChain chain(adapter.hasNullDescriptor, adapter.hasFloatAtomics,
                     hasMatrices);
  chain.forEachSwitch([&](KernelFeature feature, VkBool32 &isEnabled) {
    isEnabled = (adapter.properties.features & feature) != 0;
  });
  chain.robustness2.nullDescriptor = VK_TRUE;
  // Vulkan 1.3 promises these. The first keeps a kernel that has dropped its
  // own bounds checks from faulting on a buffer.
  chain.core.features.robustBufferAccess = VK_TRUE;
  chain.vulkan12.uniformBufferStandardLayout = VK_TRUE;
  chain.vulkan12.scalarBlockLayout = adapter.hasScalarLayout;
  chain.vulkan12.vulkanMemoryModel = hasMatrices;
  chain.vulkan12.vulkanMemoryModelDeviceScope = hasMatrices;
  chain.vulkan13.maintenance4 = VK_TRUE;
  chain.vulkan13.computeFullSubgroups = VK_TRUE;

  float priority = 1;
  VkDeviceQueueCreateInfo queueInfo = {
      .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
      .queueFamilyIndex = adapter.queueFamily,
      .queueCount = 1,
      .pQueuePriorities = &priority};
  std::vector<const char *> extensions;
  if (adapter.hasNullDescriptor)
    extensions.push_back(VK_EXT_ROBUSTNESS_2_EXTENSION_NAME);
  if (adapter.hasFloatAtomics)
    extensions.push_back(VK_EXT_SHADER_ATOMIC_FLOAT_EXTENSION_NAME);
  if (hasMatrices)
    extensions.push_back(cooperativeMatrixName);
  // Vulkan demands it of whoever is offered it. Kernels need none of what such
  // a driver may lack.
  if (adapter.isPortabilitySubset)
    extensions.push_back(portabilitySubsetName);
  VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                             .pNext = &chain.core,
                             .queueCreateInfoCount = 1,
                             .pQueueCreateInfos = &queueInfo,
                             .enabledExtensionCount =
                                 static_cast<uint32_t>(extensions.size()),
                             .ppEnabledExtensionNames = extensions.data()};
  VkDevice created = VK_NULL_HANDLE;
  KERNEL_TRY(check(vkCreateDevice(adapter.handle, &info, nullptr, &created),
                   "vkCreateDevice"));
  device = created;
  volkLoadDeviceTable(this, device);
  vkGetDeviceQueue(device, adapter.queueFamily, 0, &queue);
  return {};
}

Context::~Context() {
  if (device)
    vkDestroyDevice(device, nullptr);
}
