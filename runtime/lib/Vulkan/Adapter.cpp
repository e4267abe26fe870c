//===- Adapter.cpp - What a physical device offers ------------------------===//

#include "Vulkan/Adapter.h"

#include <algorithm>
#include <cstdio>
#include <utility>

using namespace kernel::runtime;
using namespace kernel::runtime::vulkan;

FeatureChain::FeatureChain(bool withRobustness2, bool withFloatAtomics,
                           bool withMatrices) {
  core.pNext = &vulkan11;
  vulkan11.pNext = &vulkan12;
  vulkan12.pNext = &vulkan13;
  if (withRobustness2)
    robustness2.pNext = std::exchange(vulkan13.pNext, &robustness2);
  if (withFloatAtomics)
    floatAtomics.pNext = std::exchange(vulkan13.pNext, &floatAtomics);
  if (withMatrices)
    matrices.pNext = std::exchange(vulkan13.pNext, &matrices);
}

static KernelDeviceKind getKind(VkPhysicalDeviceType type) {
  switch (type) {
  case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU:
    return KERNEL_DEVICE_DISCRETE_GPU;
  case VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU:
    return KERNEL_DEVICE_INTEGRATED_GPU;
  case VK_PHYSICAL_DEVICE_TYPE_CPU:
    return KERNEL_DEVICE_CPU;
  default:
    return KERNEL_DEVICE_VIRTUAL_GPU;
  }
}

/// What every version of Vulkan can tell.
static void describeBasics(Adapter &adapter) {
  VkPhysicalDeviceProperties basics;
  vkGetPhysicalDeviceProperties(adapter.handle, &basics);
  vkGetPhysicalDeviceMemoryProperties(adapter.handle, &adapter.memory);
  const VkPhysicalDeviceLimits &limits = adapter.limits = basics.limits;

  KernelDeviceProperties &properties = adapter.properties;
  std::ranges::copy(basics.deviceName, properties.name);
  properties.kind = getKind(basics.deviceType);
  properties.vendorId = basics.vendorID;
  properties.vulkanVersion[0] = VK_API_VERSION_MAJOR(basics.apiVersion);
  properties.vulkanVersion[1] = VK_API_VERSION_MINOR(basics.apiVersion);
  properties.vulkanVersion[2] = VK_API_VERSION_PATCH(basics.apiVersion);
  std::ranges::copy(limits.maxComputeWorkGroupCount,
                    properties.maxWorkgroupCount);
  std::ranges::copy(limits.maxComputeWorkGroupSize,
                    properties.maxWorkgroupSize);
  properties.maxInvocations = limits.maxComputeWorkGroupInvocations;
  properties.maxSharedBytes = limits.maxComputeSharedMemorySize;
  properties.maxUniformBytes = std::min(limits.maxUniformBufferRange, 65536U);
  properties.maxBuffers =
      std::min(limits.maxPerStageDescriptorStorageBuffers, 1024U);
  properties.maxImages =
      std::min(limits.maxPerStageDescriptorStorageImages, 1024U);
  properties.maxImageSide = limits.maxImageDimension2D;
  properties.maxBufferBytes = limits.maxStorageBufferRange;
  // Only a discrete GPU finds the host's memory slower than its own.
  for (uint32_t heap = 0; heap < adapter.memory.memoryHeapCount; ++heap)
    if (properties.kind != KERNEL_DEVICE_DISCRETE_GPU ||
        (adapter.memory.memoryHeaps[heap].flags &
         VK_MEMORY_HEAP_DEVICE_LOCAL_BIT))
      properties.memoryBytes = std::max<uint64_t>(
          properties.memoryBytes, adapter.memory.memoryHeaps[heap].size);
  if (basics.apiVersion < VK_API_VERSION_1_3)
    adapter.obstacle =
        concat("it has Vulkan ", properties.vulkanVersion[0], ".",
               properties.vulkanVersion[1], ", and kernels need 1.3");
}

static uint32_t getSubgroupFeatures(VkSubgroupFeatureFlags operations) {
  static constexpr std::pair<VkSubgroupFeatureFlags, KernelFeature> table[] = {
      {VK_SUBGROUP_FEATURE_BASIC_BIT, KERNEL_FEATURE_SUBGROUP_BASIC},
      {VK_SUBGROUP_FEATURE_ARITHMETIC_BIT, KERNEL_FEATURE_SUBGROUP_ARITHMETIC},
      {VK_SUBGROUP_FEATURE_VOTE_BIT, KERNEL_FEATURE_SUBGROUP_VOTE},
      {VK_SUBGROUP_FEATURE_CLUSTERED_BIT, KERNEL_FEATURE_SUBGROUP_CLUSTERED},
      {VK_SUBGROUP_FEATURE_BALLOT_BIT, KERNEL_FEATURE_SUBGROUP_BALLOT},
      {VK_SUBGROUP_FEATURE_SHUFFLE_BIT, KERNEL_FEATURE_SUBGROUP_SHUFFLE},
      {VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT,
       KERNEL_FEATURE_SUBGROUP_SHUFFLE_RELATIVE}};
  uint32_t features = 0;
  for (auto [operation, feature] : table)
    if (operations & operation)
      features |= feature;
  return features;
}

static void describeDriver(Adapter &adapter) {
  VkPhysicalDeviceVulkan12Properties vulkan12 = {
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES};
  VkPhysicalDeviceVulkan11Properties vulkan11 = {
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES, &vulkan12};
  VkPhysicalDeviceProperties2 all = {
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &vulkan11};
  vkGetPhysicalDeviceProperties2(adapter.handle, &all);

  KernelDeviceProperties &properties = adapter.properties;
  concat(vulkan12.driverName, " ", vulkan12.driverInfo)
      .copy(properties.driver, sizeof(properties.driver) - 1);
  properties.subgroupSize = vulkan11.subgroupSize;
  properties.features |=
      getSubgroupFeatures(vulkan11.subgroupSupportedOperations);
  adapter.maxAllocationBytes = vulkan11.maxMemoryAllocationSize;
  for (auto [width, isPreservable] :
       {std::pair(16, vulkan12.shaderSignedZeroInfNanPreserveFloat16),
        std::pair(32, vulkan12.shaderSignedZeroInfNanPreserveFloat32),
        std::pair(64, vulkan12.shaderSignedZeroInfNanPreserveFloat64)})
    if (isPreservable)
      adapter.preservableWidths.push_back(width);

  // No query tells of lavapipe's cap on loops. Mesa 22 has it and 26 does not.
  unsigned mesa = 0;
  if (vulkan12.driverID == VK_DRIVER_ID_MESA_LLVMPIPE &&
      std::sscanf(vulkan12.driverInfo, "Mesa %u", &mesa) == 1 && mesa < 26)
    properties.loopIterationLimit = 65535;
}

static Status findFeatures(const Instance &instance, Adapter &adapter) {
  std::vector<VkExtensionProperties> extensions;
  KERNEL_TRY(enumerate("vkEnumerateDeviceExtensionProperties", extensions,
                       [&](uint32_t *count, VkExtensionProperties *items) {
                         return vkEnumerateDeviceExtensionProperties(
                             adapter.handle, nullptr, count, items);
                       }));
  adapter.isPortabilitySubset = hasExtension(extensions, portabilitySubsetName);
  adapter.hasFloatAtomics =
      hasExtension(extensions, VK_EXT_SHADER_ATOMIC_FLOAT_EXTENSION_NAME);
  FeatureChain chain(
      hasExtension(extensions, VK_EXT_ROBUSTNESS_2_EXTENSION_NAME),
      adapter.hasFloatAtomics,
      hasExtension(extensions, cooperativeMatrixName) &&
          !instance.hasLayersBefore(firstVersionWithMatrices));
  vkGetPhysicalDeviceFeatures2(adapter.handle, &chain.core);
  chain.forEachSwitch([&](KernelFeature feature, VkBool32 isOffered) {
    if (isOffered)
      adapter.properties.features |= feature;
  });
  adapter.hasNullDescriptor = chain.robustness2.nullDescriptor;
  adapter.hasScalarLayout = chain.vulkan12.scalarBlockLayout;
  return {};
}

static void chooseQueueFamily(Adapter &adapter) {
  uint32_t count = 0;
  vkGetPhysicalDeviceQueueFamilyProperties(adapter.handle, &count, nullptr);
  std::vector<VkQueueFamilyProperties> families(count);
  vkGetPhysicalDeviceQueueFamilyProperties(adapter.handle, &count,
                                           families.data());
  auto family = std::ranges::find_if(families, [](const auto &family) {
    return family.queueFlags & VK_QUEUE_COMPUTE_BIT;
  });
  if (family == families.end()) {
    adapter.obstacle = "it has no compute queue";
    return;
  }
  adapter.queueFamily = family - families.begin();
  adapter.timestampBits = family->timestampValidBits;
}

Status vulkan::listAdapters(Instance &instance,
                            std::vector<Adapter> &adapters) {
  std::vector<VkPhysicalDevice> handles;
  KERNEL_TRY(enumerate("vkEnumeratePhysicalDevices", handles,
                       [&](uint32_t *count, VkPhysicalDevice *items) {
                         return vkEnumeratePhysicalDevices(instance.get(),
                                                           count, items);
                       })
                 .within("looking for a Vulkan driver with a device"));
  if (handles.empty())
    return runError("no Vulkan driver offers a device; install your GPU's "
                    "driver, or mesa-vulkan-drivers to run on the CPU");
  for (VkPhysicalDevice handle : handles) {
    Adapter &adapter = adapters.emplace_back();
    adapter.handle = handle;
    describeBasics(adapter);
    if (!adapter.obstacle.empty())
      continue;
    describeDriver(adapter);
    chooseQueueFamily(adapter);
    KERNEL_TRY(findFeatures(instance, adapter));
    if (adapter.properties.features & KERNEL_FEATURE_COOPERATIVE_MATRIX)
      KERNEL_TRY(listMatrixProducts(instance, handle, adapter.matrixProducts));
  }
  return {};
}
