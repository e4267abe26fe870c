//===- Adapter.h - What a physical device offers ----------------*- C++ -*-===//

#ifndef KERNEL_RUNTIME_LIB_VULKAN_ADAPTER_H
#define KERNEL_RUNTIME_LIB_VULKAN_ADAPTER_H

#include "Vulkan/Matrices.h"

#include <optional>

namespace kernel::runtime::vulkan {

/// Vulkan's headers name this only among their provisional extensions.
constexpr const char *portabilitySubsetName = "VK_KHR_portability_subset";

/// The feature structs that the runtime cares for, chained.
struct FeatureChain {
  FeatureChain(bool withRobustness2, bool withFloatAtomics, bool withMatrices);
  FeatureChain(const FeatureChain &) = delete;

  /// Calls `visit` with each KernelFeature that has a switch, and the switch.
  template <typename Visit>
  void forEachSwitch(Visit visit) {
    visit(KERNEL_FEATURE_ZERO_WORKGROUP_MEMORY,
          vulkan13.shaderZeroInitializeWorkgroupMemory);
    visit(KERNEL_FEATURE_INT64, core.features.shaderInt64);
    visit(KERNEL_FEATURE_FLOAT64, core.features.shaderFloat64);
    visit(KERNEL_FEATURE_FLOAT16, vulkan12.shaderFloat16);
    visit(KERNEL_FEATURE_STORAGE_16_BIT, vulkan11.storageBuffer16BitAccess);
    visit(KERNEL_FEATURE_UNIFORM_16_BIT,
          vulkan11.uniformAndStorageBuffer16BitAccess);
    visit(KERNEL_FEATURE_SUBGROUP_EXTENDED_TYPES,
          vulkan12.shaderSubgroupExtendedTypes);
    visit(KERNEL_FEATURE_BUFFER_INT64_ATOMICS,
          vulkan12.shaderBufferInt64Atomics);
    visit(KERNEL_FEATURE_SHARED_INT64_ATOMICS,
          vulkan12.shaderSharedInt64Atomics);
    visit(KERNEL_FEATURE_INT8, vulkan12.shaderInt8);
    visit(KERNEL_FEATURE_INT16, core.features.shaderInt16);
    visit(KERNEL_FEATURE_STORAGE_8_BIT, vulkan12.storageBuffer8BitAccess);
    visit(KERNEL_FEATURE_UNIFORM_8_BIT,
          vulkan12.uniformAndStorageBuffer8BitAccess);
    visit(KERNEL_FEATURE_PUSH_CONSTANT_8_BIT, vulkan12.storagePushConstant8);
    visit(KERNEL_FEATURE_PUSH_CONSTANT_16_BIT, vulkan11.storagePushConstant16);
    visit(KERNEL_FEATURE_DOT_PRODUCT, vulkan13.shaderIntegerDotProduct);
    visit(KERNEL_FEATURE_BUFFER_FLOAT_ATOMIC_ADD,
          floatAtomics.shaderBufferFloat32AtomicAdd);
    visit(KERNEL_FEATURE_SHARED_FLOAT_ATOMIC_ADD,
          floatAtomics.shaderSharedFloat32AtomicAdd);
    visit(KERNEL_FEATURE_COOPERATIVE_MATRIX, matrices.cooperativeMatrix);
  }

  VkPhysicalDeviceFeatures2 core = {
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
  VkPhysicalDeviceVulkan11Features vulkan11 = {
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES};
  VkPhysicalDeviceVulkan12Features vulkan12 = {
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES};
  VkPhysicalDeviceVulkan13Features vulkan13 = {
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES};
  VkPhysicalDeviceRobustness2FeaturesEXT robustness2 = {
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ROBUSTNESS_2_FEATURES_EXT};
  VkPhysicalDeviceShaderAtomicFloatFeaturesEXT floatAtomics = {
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_FEATURES_EXT};
  MatrixFeatures matrices;
};

struct Adapter {
  VkPhysicalDevice handle = VK_NULL_HANDLE;
  KernelDeviceProperties properties = {};
  /// Why the runtime cannot use it; empty if it can.
  std::string obstacle;

  VkPhysicalDeviceLimits limits = {};
  VkPhysicalDeviceMemoryProperties memory = {};
  uint64_t maxAllocationBytes = 0;
  uint32_t queueFamily = 0;
  uint32_t timestampBits = 0;
  bool hasNullDescriptor = false;
  bool hasFloatAtomics = false;
  /// It takes the tighter layouts that other compilers may give blocks.
  bool hasScalarLayout = false;
  bool isPortabilitySubset = false;
  /// The widths of float whose NaNs, infinities and signed zeros it can keep.
  std::vector<uint32_t> preservableWidths;
  std::vector<std::string> matrixProducts;
};

/// Gives at least one, in the loader's order.
Status listAdapters(Instance &instance, std::vector<Adapter> &adapters);

} // namespace kernel::runtime::vulkan

#endif // KERNEL_RUNTIME_LIB_VULKAN_ADAPTER_H
