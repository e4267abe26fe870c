//===- Layer.cpp - The layer's place among Vulkan's -----------------------===//

#include "Device.h"

#include <algorithm>
#include <shared_mutex>
#include <vulkan/vk_layer.h>

using namespace kernel::runtime::layer;

namespace {
struct Instance {
  VkInstance handle;
  PFN_vkGetInstanceProcAddr getAddress;
  PFN_vkDestroyInstance destroy;
  PFN_vkGetPhysicalDeviceProperties getBasics;
  /// Null if the application asked for Vulkan 1.0, which has no subgroups.
  PFN_vkGetPhysicalDeviceProperties2 getProperties;
};

struct Registry {
  std::shared_mutex lock;
  std::unordered_map<const void *, Instance> instances;
  std::unordered_map<const void *, Device> devices;
};
} // namespace

/// Never destroyed: an application may call Vulkan as it exits.
static Registry &getRegistry() {
  static auto *registry = new Registry;
  return *registry;
}

/// The loader gives a handle and its children one table, at their start.
static const void *getKey(const void *handle) {
  return *static_cast<const void *const *>(handle);
}

static Instance getInstance(const void *handle) {
  std::shared_lock reading(getRegistry().lock);
  return getRegistry().instances.at(getKey(handle));
}

Device &kernel::runtime::layer::getDevice(const void *handle) {
  std::shared_lock reading(getRegistry().lock);
  return getRegistry().devices.at(getKey(handle));
}

/// Takes this layer's link off the loader's chain.
template <typename Info>
static auto *takeLink(const void *chain, VkStructureType type) {
  const Info *info = findInChain<Info>(chain, type);
  while (info->function != VK_LAYER_LINK_INFO)
    info = findInChain<Info>(info->pNext, type);
  auto *link = info->u.pLayerInfo;
  const_cast<Info *>(info)->u.pLayerInfo = link->pNext;
  return link;
}

static VkResult createInstance(const VkInstanceCreateInfo *info,
                               const VkAllocationCallbacks *allocator,
                               VkInstance *made) {
  auto getAddress =
      takeLink<VkLayerInstanceCreateInfo>(
          info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO)
          ->pfnNextGetInstanceProcAddr;
  VkResult result = reinterpret_cast<PFN_vkCreateInstance>(
      getAddress(nullptr, "vkCreateInstance"))(info, allocator, made);
  if (result != VK_SUCCESS)
    return result;
  bool hasSubgroups = info->pApplicationInfo &&
                      info->pApplicationInfo->apiVersion >= VK_API_VERSION_1_1;
  Instance instance = {
      *made, getAddress,
      reinterpret_cast<PFN_vkDestroyInstance>(
          getAddress(*made, "vkDestroyInstance")),
      reinterpret_cast<PFN_vkGetPhysicalDeviceProperties>(
          getAddress(*made, "vkGetPhysicalDeviceProperties")),
      hasSubgroups ? reinterpret_cast<PFN_vkGetPhysicalDeviceProperties2>(
                         getAddress(*made, "vkGetPhysicalDeviceProperties2"))
                   : nullptr};
  std::scoped_lock writing(getRegistry().lock);
  getRegistry().instances[getKey(*made)] = instance;
  return result;
}

static void destroyInstance(VkInstance handle,
                            const VkAllocationCallbacks *allocator) {
  Instance instance = getInstance(handle);
  {
    std::scoped_lock writing(getRegistry().lock);
    getRegistry().instances.erase(getKey(handle));
  }
  instance.destroy(handle, allocator);
}

static void describeSubgroups(const Instance &instance,
                              VkPhysicalDevice physical, Device &device) {
  VkPhysicalDeviceSubgroupSizeControlProperties range = {
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES};
  VkPhysicalDeviceSubgroupProperties usual = {
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES};
  VkPhysicalDeviceProperties2 all = {
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &usual};
  instance.getBasics(physical, &all.properties);
  if (!instance.getProperties || all.properties.apiVersion < VK_API_VERSION_1_1)
    return;
  if (all.properties.apiVersion >= VK_API_VERSION_1_3)
    usual.pNext = &range;
  instance.getProperties(physical, &all);
  device.subgroupSize = usual.subgroupSize;
  device.subgroupSizeVaries = range.minSubgroupSize == 0 ||
                              range.minSubgroupSize != range.maxSubgroupSize;
}

static VkResult createDevice(VkPhysicalDevice physical,
                             const VkDeviceCreateInfo *info,
                             const VkAllocationCallbacks *allocator,
                             VkDevice *made) {
  Instance instance = getInstance(physical);
  auto *link = takeLink<VkLayerDeviceCreateInfo>(
      info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO);
  PFN_vkGetDeviceProcAddr getAddress = link->pfnNextGetDeviceProcAddr;
  VkResult result =
      reinterpret_cast<PFN_vkCreateDevice>(link->pfnNextGetInstanceProcAddr(
          instance.handle, "vkCreateDevice"))(physical, info, allocator, made);
  if (result != VK_SUCCESS)
    return result;
  std::unique_lock writing(getRegistry().lock);
  Device &device = getRegistry().devices[getKey(*made)];
  writing.unlock();
  device.getAddress = getAddress;
  for (std::span<const Hook> hooks : {getPipelineHooks(), getBindingHooks()})
    for (const Hook &hook : hooks)
      device.next[hook.name] =
          getAddress(*made, std::string(hook.name).c_str());
  // An application may have a function only under its extension's name.
  for (auto &[name, function] : device.next)
    if (auto older = device.next.find(std::string(name) + "KHR");
        !function && older != device.next.end())
      function = older->second;
  describeSubgroups(instance, physical, device);
  return result;
}

static void destroyDevice(VkDevice handle,
                          const VkAllocationCallbacks *allocator) {
  auto destroy = reinterpret_cast<PFN_vkDestroyDevice>(
      getDevice(handle).getAddress(handle, "vkDestroyDevice"));
  {
    std::scoped_lock writing(getRegistry().lock);
    getRegistry().devices.erase(getKey(handle));
  }
  destroy(handle, allocator);
}

static PFN_vkVoidFunction findHook(std::span<const Hook> hooks,
                                   std::string_view name) {
  auto found = std::ranges::find(hooks, name, &Hook::name);
  return found == hooks.end() ? nullptr : found->function;
}

static PFN_vkVoidFunction getDeviceAddress(VkDevice handle, const char *name) {
  static const Hook own[] = {KERNEL_HOOK(GetDeviceProcAddr, getDeviceAddress),
                             KERNEL_HOOK(DestroyDevice, destroyDevice)};
  PFN_vkVoidFunction next = getDevice(handle).getAddress(handle, name);
  for (std::span<const Hook> hooks :
       {std::span<const Hook>(own), getPipelineHooks(), getBindingHooks()})
    if (PFN_vkVoidFunction hook = findHook(hooks, name); hook && next)
      return hook;
  return next;
}

static PFN_vkVoidFunction getInstanceAddress(VkInstance handle,
                                             const char *name) {
  static const Hook own[] = {
      KERNEL_HOOK(GetInstanceProcAddr, getInstanceAddress),
      KERNEL_HOOK(GetDeviceProcAddr, getDeviceAddress),
      KERNEL_HOOK(CreateInstance, createInstance),
      KERNEL_HOOK(DestroyInstance, destroyInstance),
      KERNEL_HOOK(CreateDevice, createDevice)};
  if (PFN_vkVoidFunction hook = findHook(own, name))
    return hook;
  return handle ? getInstance(handle).getAddress(handle, name) : nullptr;
}

/// The manifest gives this as the layer's negotiating function.
extern "C" VkResult
kernelRecordNegotiate(VkNegotiateLayerInterface *interface) {
  interface->loaderLayerInterfaceVersion =
      std::min(interface->loaderLayerInterfaceVersion, 2U);
  interface->pfnGetInstanceProcAddr = getInstanceAddress;
  interface->pfnGetDeviceProcAddr = getDeviceAddress;
  interface->pfnGetPhysicalDeviceProcAddr = nullptr;
  return VK_SUCCESS;
}
