//===- Interposer.cpp - Stand between the runtime and its driver ----------===//

#include "Interposer.h"

#include <algorithm>
#include <dlfcn.h>
#include <thread>
#include <utility>
#include <volk.h>

using namespace kernel::runtime::test;

static Interposer state;
static PFN_vkGetInstanceProcAddr loaderLookup;
static PFN_vkGetDeviceProcAddr driverLookup;

//===----------------------------------------------------------------------===//
// Each overload of `pass` makes the `real` call of one function, and disguises
// or records it.
//===----------------------------------------------------------------------===//

static constexpr std::string_view portabilitySubset =
    "VK_KHR_portability_subset";

template <typename Function, typename... Arguments>
static auto pass(Function real, Arguments... arguments) {
  return real(arguments...);
}

static void pass(PFN_vkGetPhysicalDeviceProperties real,
                 VkPhysicalDevice device,
                 VkPhysicalDeviceProperties *properties) {
  real(device, properties);
  if (state.dedicatedBytes)
    properties->deviceType = VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU;
  if (!state.isSmallDiscreteGpu)
    return;
  properties->deviceType = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
  std::ranges::fill(properties->limits.maxComputeWorkGroupCount, 3);
}

static void pass(PFN_vkGetPhysicalDeviceProperties2 real,
                 VkPhysicalDevice device,
                 VkPhysicalDeviceProperties2 *properties) {
  real(device, properties);
  for (auto *part = static_cast<VkBaseOutStructure *>(properties->pNext); part;
       part = part->pNext)
    if (part->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES)
      reinterpret_cast<VkPhysicalDeviceVulkan12Properties *>(part)
          ->shaderSignedZeroInfNanPreserveFloat32 &= state.hasFloatControls;
}

static void pass(PFN_vkGetPhysicalDeviceFeatures2 real, VkPhysicalDevice device,
                 VkPhysicalDeviceFeatures2 *features) {
  real(device, features);
  for (auto *part = static_cast<VkBaseOutStructure *>(features->pNext); part;
       part = part->pNext)
    if (part->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES)
      reinterpret_cast<VkPhysicalDeviceVulkan12Features *>(part)->shaderInt8 &=
          state.hasBytes;
}

/// Both types of the integrated GPU are in truth the device's first.
static void pass(PFN_vkGetPhysicalDeviceMemoryProperties real,
                 VkPhysicalDevice device,
                 VkPhysicalDeviceMemoryProperties *memory) {
  real(device, memory);
  if (state.isSmallDiscreteGpu)
    for (VkMemoryType &type : memory->memoryTypes)
      type.propertyFlags &= ~VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  if (!state.dedicatedBytes)
    return;
  memory->memoryTypeCount = memory->memoryHeapCount = 2;
  memory->memoryTypes[1] = {memory->memoryTypes[0].propertyFlags &
                                ~VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT,
                            1};
  memory->memoryTypes[0] = {VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, 0};
  memory->memoryHeaps[1] = {memory->memoryHeaps[0].size, 0};
  memory->memoryHeaps[0] = {state.dedicatedBytes,
                            VK_MEMORY_HEAP_DEVICE_LOCAL_BIT};
}

static void pass(PFN_vkGetBufferMemoryRequirements real, VkDevice device,
                 VkBuffer buffer, VkMemoryRequirements *requirements) {
  real(device, buffer, requirements);
  if (state.dedicatedBytes)
    requirements->memoryTypeBits = 0b11;
}

static VkResult pass(PFN_vkAllocateMemory real, VkDevice device,
                     const VkMemoryAllocateInfo *info,
                     const VkAllocationCallbacks *callbacks,
                     VkDeviceMemory *memory) {
  VkMemoryAllocateInfo truth = *info;
  if (state.dedicatedBytes && std::exchange(truth.memoryTypeIndex, 0) == 0) {
    if (state.dedicatedBytesTaken + info->allocationSize > state.dedicatedBytes)
      return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    state.dedicatedBytesTaken += info->allocationSize;
  }
  return real(device, &truth, callbacks, memory);
}

static VkResult pass(PFN_vkCreateInstance real,
                     const VkInstanceCreateInfo *info,
                     const VkAllocationCallbacks *callbacks,
                     VkInstance *instance) {
  state.listsPortabilityDrivers =
      info->flags & VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR;
  return real(info, callbacks, instance);
}

static VkResult pass(PFN_vkEnumeratePhysicalDevices real, VkInstance instance,
                     uint32_t *count, VkPhysicalDevice *devices) {
  VkResult result = real(instance, count, devices);
  if (state.isPortabilityDriver && !state.listsPortabilityDrivers)
    *count = 0;
  return result;
}

static VkResult pass(PFN_vkEnumerateDeviceExtensionProperties real,
                     VkPhysicalDevice device, const char *layer,
                     uint32_t *count, VkExtensionProperties *extensions) {
  if (!state.isPortabilityDriver)
    return real(device, layer, count, extensions);
  *count = 1;
  if (extensions)
    portabilitySubset.copy((*extensions = {}).extensionName,
                           portabilitySubset.size());
  return VK_SUCCESS;
}

static VkResult pass(PFN_vkCreateDevice real, VkPhysicalDevice adapter,
                     const VkDeviceCreateInfo *info,
                     const VkAllocationCallbacks *callbacks, VkDevice *device) {
  VkDeviceCreateInfo truth = *info;
  if (state.isPortabilityDriver &&
      (std::exchange(truth.enabledExtensionCount, 0) != 1 ||
       info->ppEnabledExtensionNames[0] != portabilitySubset))
    return VK_ERROR_INITIALIZATION_FAILED;
  return real(adapter, &truth, callbacks, device);
}

static VkResult pass(PFN_vkCreateShaderModule real, VkDevice device,
                     const VkShaderModuleCreateInfo *info,
                     const VkAllocationCallbacks *callbacks,
                     VkShaderModule *module) {
  state.module.assign(info->pCode, info->pCode + info->codeSize / 4);
  return real(device, info, callbacks, module);
}

static VkResult pass(PFN_vkCreateComputePipelines real, VkDevice device,
                     VkPipelineCache cache, uint32_t count,
                     const VkComputePipelineCreateInfo *info,
                     const VkAllocationCallbacks *callbacks,
                     VkPipeline *pipeline) {
  state.requiresFullSubgroups =
      info->stage.flags &
      VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT;
  return real(device, cache, count, info, callbacks, pipeline);
}

static void pass(PFN_vkCmdDispatch real, VkCommandBuffer commands, uint32_t x,
                 uint32_t y, uint32_t z) {
  state.recordedWorkgroups += uint64_t{x} * y * z;
  real(commands, x, y, z);
}

static VkResult pass(PFN_vkQueueSubmit real, VkQueue queue, uint32_t count,
                     const VkSubmitInfo *info, VkFence fence) {
  uint64_t workgroups = std::exchange(state.recordedWorkgroups, 0);
  state.submittedWorkgroups.push_back(workgroups);
  std::this_thread::sleep_for(workgroups * state.workgroupTime);
  return real(queue, count, info, fence);
}

//===----------------------------------------------------------------------===//
// Hooks
//===----------------------------------------------------------------------===//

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
      pass(real, arguments...);
    } else {
      if (++state.fallibleCalls != state.failingCall)
        return pass(real, arguments...);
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
      HOOK(vkEnumerateInstanceExtensionProperties),
      HOOK(vkEnumeratePhysicalDevices),
      HOOK(vkFlushMappedMemoryRanges),
      HOOK(vkGetBufferMemoryRequirements),
      HOOK(vkGetPhysicalDeviceFeatures2),
      HOOK(vkGetPhysicalDeviceMemoryProperties),
      HOOK(vkGetPhysicalDeviceProperties),
      HOOK(vkGetPhysicalDeviceProperties2),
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
