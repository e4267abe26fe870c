//===- Device.h - What the layer knows of a device --------------*- C++ -*-===//

#ifndef KERNEL_RUNTIME_LAYER_DEVICE_H
#define KERNEL_RUNTIME_LAYER_DEVICE_H

#include "Bindings.h"

#include <mutex>

namespace kernel::runtime::layer {

struct Device {
  /// The next layer's function of that name.
  template <typename Function>
  Function getNext(const char *name) const {
    auto found = next.find(name);
    return found == next.end() ? nullptr
                               : reinterpret_cast<Function>(found->second);
  }

  PFN_vkGetDeviceProcAddr getAddress = nullptr;
  /// Nothing changes these once the device is made.
  std::map<std::string_view, PFN_vkVoidFunction> next;
  uint32_t subgroupSize = 0;
  /// The driver may choose another for a pipeline that lets it.
  bool subgroupSizeVaries = false;

  /// Guards the rest, and is never held while the next layer runs.
  std::mutex lock;
  Bindings bindings;
  std::unordered_map<VkShaderModule, std::string> modules;
  std::unordered_map<VkPipeline, std::shared_ptr<Recorded>> pipelines;
};

/// For the device, or for one of its command buffers.
Device &getDevice(const void *handle);

/// Guards every `Recorded`, which devices have in common.
std::mutex &getRecordingLock();

struct Hook {
  std::string_view name;
  PFN_vkVoidFunction function;
};
/// The device's functions that the layer stands in for.
std::span<const Hook> getPipelineHooks();
std::span<const Hook> getBindingHooks();

#define KERNEL_NEXT(device, name) (device).getNext<PFN_vk##name>("vk" #name)
#define KERNEL_HOOK(name, function)                                            \
  Hook {                                                                       \
    "vk" #name, reinterpret_cast<PFN_vkVoidFunction>(                          \
                    static_cast<PFN_vk##name>(function))                       \
  }

/// The structure of `type` in a `pNext` chain; or null.
template <typename Structure>
const Structure *findInChain(const void *chain, VkStructureType type) {
  for (const auto *each = static_cast<const VkBaseInStructure *>(chain); each;
       each = each->pNext)
    if (each->sType == type)
      return reinterpret_cast<const Structure *>(each);
  return nullptr;
}

} // namespace kernel::runtime::layer

#endif // KERNEL_RUNTIME_LAYER_DEVICE_H
