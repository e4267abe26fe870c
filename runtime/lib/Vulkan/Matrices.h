//===- Matrices.h - VK_KHR_cooperative_matrix -------------------*- C++ -*-===//
//
// Debian 12's headers are older than the extension, so its structures are here.
//
//===----------------------------------------------------------------------===//

#ifndef KERNEL_RUNTIME_LIB_VULKAN_MATRICES_H
#define KERNEL_RUNTIME_LIB_VULKAN_MATRICES_H

#include "Vulkan/Instance.h"

namespace kernel::runtime::vulkan {

constexpr const char *cooperativeMatrixName = "VK_KHR_cooperative_matrix";
constexpr uint32_t firstVersionWithMatrices = VK_MAKE_API_VERSION(0, 1, 3, 255);

/// The type of the extension's structure at `offset`.
inline VkStructureType getMatrixStructureType(int32_t offset) {
  constexpr int32_t first = 1000506000;
  return static_cast<VkStructureType>(first + offset);
}

/// VkPhysicalDeviceCooperativeMatrixFeaturesKHR.
struct MatrixFeatures {
  VkStructureType sType = getMatrixStructureType(0);
  void *pNext = nullptr;
  VkBool32 cooperativeMatrix = VK_FALSE;
  VkBool32 cooperativeMatrixRobustBufferAccess = VK_FALSE;
};

/// The names of the products that a subgroup of `device` can make.
Status listMatrixProducts(Instance &instance, VkPhysicalDevice device,
                          std::vector<std::string> &names);

} // namespace kernel::runtime::vulkan

#endif // KERNEL_RUNTIME_LIB_VULKAN_MATRICES_H
