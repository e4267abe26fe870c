//===- Instance.h - The loader, the instance and its validation -*- C++ -*-===//

#ifndef KERNEL_RUNTIME_LIB_VULKAN_INSTANCE_H
#define KERNEL_RUNTIME_LIB_VULKAN_INSTANCE_H

#include "kernel-runtime/Status.h"

#include <mutex>
#include <optional>
#include <vector>
#include <volk.h>

namespace kernel::runtime::vulkan {

/// The one place where a VkResult becomes a status. `call` names the function.
Status check(VkResult result, std::string_view call);

/// Runs one of Vulkan's queries that count first and fill second.
template <typename T, typename Query>
Status enumerate(std::string_view call, std::vector<T> &items, Query query) {
  VkResult result = VK_INCOMPLETE;
  while (result == VK_INCOMPLETE) {
    uint32_t count = 0;
    KERNEL_TRY(check(query(&count, nullptr), call));
    items.resize(count);
    result = count ? query(&count, items.data()) : VK_SUCCESS;
    items.resize(count);
  }
  return check(result, call);
}

bool hasExtension(const std::vector<VkExtensionProperties> &extensions,
                  std::string_view name);

/// volk keeps an instance's functions in globals, so the devices that are open
/// at one time share one instance.
class Instance {
public:
  static Status acquire(std::shared_ptr<Instance> &instance);
  ~Instance();

  VkInstance get() const { return handle; }

  /// Whether validation is on, by layers from before this version of Vulkan.
  /// They refuse whatever they do not know.
  bool hasLayersBefore(uint32_t version) const {
    return layerVersion && *layerVersion < version;
  }

  /// Fails if the validation layers have spoken since the last call.
  Status takeMessages();

private:
  Status create();
  static VKAPI_ATTR VkBool32 VKAPI_CALL
  receive(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
          VkDebugUtilsMessageTypeFlagsEXT type,
          const VkDebugUtilsMessengerCallbackDataEXT *data, void *self);

  VkInstance handle = VK_NULL_HANDLE;
  VkDebugUtilsMessengerEXT messenger = VK_NULL_HANDLE;
  std::optional<uint32_t> layerVersion;
  std::mutex messageLock;
  std::string messages;
};

} // namespace kernel::runtime::vulkan

#endif // KERNEL_RUNTIME_LIB_VULKAN_INSTANCE_H
