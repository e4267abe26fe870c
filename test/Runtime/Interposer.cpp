//===- Interposer.cpp - Stand between the runtime and its driver ----------===//

#include "Interposer.h"

#include <algorithm>
#include <dlfcn.h>
#include <volk.h>

using namespace kernel::runtime::test;

static Interposer state;
static PFN_vkGetInstanceProcAddr loaderLookup;
static PFN_vkGetDeviceProcAddr driverLookup;

template <typename... Arguments>
static void disguise(Arguments...) {}

static void disguise(VkPhysicalDevice, VkPhysicalDeviceProperties *properties) {
  properties->deviceType = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
  std::ranges::fill(properties->limits.maxComputeWorkGroupCount, 3);
}

static void disguise(VkPhysicalDevice,
                     VkPhysicalDeviceMemoryProperties *memory) {
  for (VkMemoryType &type : memory->memoryTypes)
    type.propertyFlags &= ~VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
}

namespace {

/// `Slot` is volk's global for the function, which makes each hook distinct.
template <auto *Slot, typename Function = std::remove_pointer_t<decltype(Slot)>>
struct Hook;

template <auto *Slot, typename Result, typename... Arguments>
struct Hook<Slot, Result (*)(Arguments...)> {
  static inline Result (*real)(Arguments...);
  static inline std::string name;

  static Result call(Arguments... arguments) {
    ++state.calls[name];
    if constexpr (std::is_void_v<Result>) {
      real(arguments...);
      if (state.isSmallDiscreteGpu)
        disguise(arguments...);
    } else {
      if (++state.fallibleCalls != state.failingCall)
        return real(arguments...);
      state.failedFunction = name;
      return VK_ERROR_OUT_OF_HOST_MEMORY;
    }
  }

  static PFN_vkVoidFunction wrap(const char *function,
                                 PFN_vkVoidFunction address) {
    name = function;
    real = reinterpret_cast<decltype(real)>(address);
    return reinterpret_cast<PFN_vkVoidFunction>(call);
  }
};

} // namespace

static PFN_vkVoidFunction wrap(const char *name, PFN_vkVoidFunction address) {
#define HOOK(function)                                                         \
  {                                                                            \
    #function, Hook<&function>::wrap                                           \
  }
  static const std::map<std::string, decltype(&wrap)> hooks = {
      HOOK(vkAllocateCommandBuffers),
      HOOK(vkAllocateDescriptorSets),
      HOOK(vkAllocateMemory),
      HOOK(vkBeginCommandBuffer),
      HOOK(vkBindBufferMemory),
      HOOK(vkBindImageMemory),
      HOOK(vkCmdDispatch),
      HOOK(vkCmdPipelineBarrier),
      HOOK(vkCreateBuffer),
      HOOK(vkCreateCommandPool),
      HOOK(vkCreateComputePipelines),
      HOOK(vkCreateDebugUtilsMessengerEXT),
      HOOK(vkCreateDescriptorPool),
      HOOK(vkCreateDescriptorSetLayout),
      HOOK(vkCreateDevice),
      HOOK(vkCreateFence),
      HOOK(vkCreateImage),
      HOOK(vkCreateImageView),
      HOOK(vkCreateInstance),
      HOOK(vkCreatePipelineLayout),
      HOOK(vkCreateQueryPool),
      HOOK(vkCreateShaderModule),
      HOOK(vkEndCommandBuffer),
      HOOK(vkEnumerateDeviceExtensionProperties),
      HOOK(vkEnumeratePhysicalDevices),
      HOOK(vkFlushMappedMemoryRanges),
      HOOK(vkGetPhysicalDeviceMemoryProperties),
      HOOK(vkGetPhysicalDeviceProperties),
      HOOK(vkGetQueryPoolResults),
      HOOK(vkInvalidateMappedMemoryRanges),
      HOOK(vkMapMemory),
      HOOK(vkQueueSubmit),
      HOOK(vkResetCommandPool),
      HOOK(vkResetDescriptorPool),
      HOOK(vkResetFences),
      HOOK(vkWaitForFences)};
#undef HOOK
  auto hook = hooks.find(name);
  return address && hook != hooks.end() ? hook->second(name, address) : address;
}

static PFN_vkVoidFunction findDeviceFunction(VkDevice device,
                                             const char *name) {
  return wrap(name, driverLookup(device, name));
}

static PFN_vkVoidFunction findInstanceFunction(VkInstance instance,
                                               const char *name) {
  PFN_vkVoidFunction address = loaderLookup(instance, name);
  if (std::string_view(name) != "vkGetDeviceProcAddr")
    return wrap(name, address);
  driverLookup = reinterpret_cast<PFN_vkGetDeviceProcAddr>(address);
  return reinterpret_cast<PFN_vkVoidFunction>(findDeviceFunction);
}

Interposer &Interposer::reset() {
  if (!loaderLookup && volkInitialize() == VK_SUCCESS) {
    loaderLookup = vkGetInstanceProcAddr;
    volkInitializeCustom(findInstanceFunction);
  }
  return state = {};
}
