//===- Matrices.cpp - VK_KHR_cooperative_matrix ---------------------------===//

#include "Vulkan/Matrices.h"

using namespace kernel::runtime;
using namespace kernel::runtime::vulkan;

namespace {
/// VkCooperativeMatrixPropertiesKHR.
struct MatrixProperties {
  VkStructureType sType = getMatrixStructureType(1);
  void *pNext = nullptr;
  uint32_t rows = 0, columns = 0, depth = 0;
  uint32_t lhsType = 0, rhsType = 0, addendType = 0, resultType = 0;
  VkBool32 saturates = VK_FALSE;
  uint32_t scope = 0;
};
} // namespace

static std::string_view getComponentName(uint32_t type) {
  // In the order of VkComponentTypeKHR.
  constexpr std::array<std::string_view, 11> names = {"f16", "f32", "f64", "i8",
                                                      "i16", "i32", "i64", "u8",
                                                      "u16", "u32", "u64"};
  return type < names.size() ? names[type] : "unknown";
}

Status vulkan::listMatrixProducts(Instance &instance, VkPhysicalDevice device,
                                  std::vector<std::string> &names) {
  constexpr const char *queryName =
      "vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR";
  auto query = reinterpret_cast<VkResult (*)(VkPhysicalDevice, uint32_t *,
                                             MatrixProperties *)>(
      vkGetInstanceProcAddr(instance.get(), queryName));
  std::vector<MatrixProperties> all;
  if (query)
    KERNEL_TRY(enumerate(queryName, all,
                         [&](uint32_t *count, MatrixProperties *items) {
                           return query(device, count, items);
                         }));
  for (const MatrixProperties &each : all)
    if (each.scope == VK_SCOPE_SUBGROUP_NV && !each.saturates &&
        each.addendType == each.resultType)
      names.push_back(concat(each.rows, "x", each.columns, "x", each.depth, " ",
                             getComponentName(each.lhsType), " ",
                             getComponentName(each.rhsType), " ",
                             getComponentName(each.resultType)));
  return {};
}
