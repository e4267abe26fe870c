//===- Instance.cpp - The loader, the instance and its validation ---------===//

#include "Vulkan/Instance.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

using namespace kernel::runtime;
using namespace kernel::runtime::vulkan;

static std::string describe(VkResult result) {
  switch (result) {
  case VK_ERROR_OUT_OF_HOST_MEMORY:
    return "the host is out of memory (VK_ERROR_OUT_OF_HOST_MEMORY)";
  case VK_ERROR_OUT_OF_DEVICE_MEMORY:
    return "the device is out of memory (VK_ERROR_OUT_OF_DEVICE_MEMORY)";
  case VK_ERROR_DEVICE_LOST:
    return "the device was lost, as happens when a kernel runs too long or "
           "faults (VK_ERROR_DEVICE_LOST)";
  case VK_ERROR_INCOMPATIBLE_DRIVER:
    return "there is no Vulkan driver; install your GPU's, or "
           "mesa-vulkan-drivers to run on the CPU "
           "(VK_ERROR_INCOMPATIBLE_DRIVER)";
  case VK_ERROR_LAYER_NOT_PRESENT:
    return "a layer is missing; KERNEL_VALIDATE needs vulkan-validationlayers "
           "(VK_ERROR_LAYER_NOT_PRESENT)";
  case VK_ERROR_INITIALIZATION_FAILED:
    return "the Vulkan driver could not start (VK_ERROR_INITIALIZATION_FAILED)";
  case VK_ERROR_MEMORY_MAP_FAILED:
    return "VK_ERROR_MEMORY_MAP_FAILED";
  case VK_ERROR_EXTENSION_NOT_PRESENT:
    return "VK_ERROR_EXTENSION_NOT_PRESENT";
  case VK_ERROR_FEATURE_NOT_PRESENT:
    return "VK_ERROR_FEATURE_NOT_PRESENT";
  case VK_ERROR_TOO_MANY_OBJECTS:
    return "VK_ERROR_TOO_MANY_OBJECTS";
  case VK_ERROR_OUT_OF_POOL_MEMORY:
    return "VK_ERROR_OUT_OF_POOL_MEMORY";
  case VK_ERROR_UNKNOWN:
    return "VK_ERROR_UNKNOWN";
  default:
    return concat("VkResult ", static_cast<int>(result));
  }
}

Status vulkan::check(VkResult result, std::string_view call) {
  if (result == VK_SUCCESS)
    return {};
  return runError(call, " failed: ", describe(result));
}

bool vulkan::hasExtension(const std::vector<VkExtensionProperties> &extensions,
                          std::string_view name) {
  return std::ranges::any_of(extensions, [&](const auto &extension) {
    return extension.extensionName == name;
  });
}

Status Instance::acquire(std::shared_ptr<Instance> &instance) {
  static std::mutex lock;
  static std::weak_ptr<Instance> shared;
  std::scoped_lock guard(lock);
  instance = shared.lock();
  if (instance)
    return {};
  // A program that has set volk up already keeps the loader that it chose.
  if (!vkGetInstanceProcAddr && volkInitialize() != VK_SUCCESS)
    return runError("there is no Vulkan loader (libvulkan.so.1); install "
                    "libvulkan1 and a Vulkan driver");
  auto fresh = std::make_shared<Instance>();
  KERNEL_TRY(fresh->create());
  shared = instance = fresh;
  return {};
}

static bool wantsValidation() {
  const char *setting = std::getenv("KERNEL_VALIDATE");
  return setting && *setting && std::string_view(setting) != "0";
}

/// A loader hides a driver that is layered on another API, as MoltenVK is,
/// unless it is asked for those.
static Status askForPortabilityDrivers(VkInstanceCreateFlags &flags,
                                       std::vector<const char *> &extensions) {
  std::vector<VkExtensionProperties> offered;
  KERNEL_TRY(enumerate("vkEnumerateInstanceExtensionProperties", offered,
                       [](uint32_t *count, VkExtensionProperties *items) {
                         return vkEnumerateInstanceExtensionProperties(
                             nullptr, count, items);
                       }));
  if (hasExtension(offered, VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME)) {
    extensions.push_back(VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME);
    flags |= VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR;
  }
  return {};
}

Status Instance::create() {
  static constexpr const char *layer = "VK_LAYER_KHRONOS_validation";
  static constexpr VkValidationFeatureEnableEXT synchronization =
      VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
  VkValidationFeaturesEXT validation = {
      .sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
      .enabledValidationFeatureCount = 1,
      .pEnabledValidationFeatures = &synchronization};
  VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                   .pEngineName = "kernelc",
                                   .apiVersion = VK_API_VERSION_1_3};
  VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                               .pApplicationInfo = &application};
  std::vector<const char *> extensions;
  KERNEL_TRY(askForPortabilityDrivers(info.flags, extensions));
  bool validates = wantsValidation();
  if (validates) {
    info.pNext = &validation;
    info.enabledLayerCount = 1;
    info.ppEnabledLayerNames = &layer;
    extensions.push_back(VK_EXT_DEBUG_UTILS_EXTENSION_NAME);
    extensions.push_back(VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME);
  }
  info.enabledExtensionCount = extensions.size();
  info.ppEnabledExtensionNames = extensions.data();
  VkInstance created = VK_NULL_HANDLE;
  KERNEL_TRY(
      check(vkCreateInstance(&info, nullptr, &created), "vkCreateInstance"));
  handle = created;
  volkLoadInstanceOnly(handle);
  if (!validates)
    return {};

  std::vector<VkLayerProperties> layers;
  KERNEL_TRY(enumerate("vkEnumerateInstanceLayerProperties", layers,
                       vkEnumerateInstanceLayerProperties));
  for (const VkLayerProperties &each : layers)
    if (std::string_view(each.layerName) == layer)
      layerVersion = each.specVersion;

  VkDebugUtilsMessengerCreateInfoEXT listener = {
      .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
      .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                         VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
      .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT |
                     VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
      .pfnUserCallback = receive,
      .pUserData = this};
  return check(
      vkCreateDebugUtilsMessengerEXT(handle, &listener, nullptr, &messenger),
      "vkCreateDebugUtilsMessengerEXT");
}

Instance::~Instance() {
  if (messenger)
    vkDestroyDebugUtilsMessengerEXT(handle, messenger, nullptr);
  if (handle)
    vkDestroyInstance(handle, nullptr);
  // No call is left for these to fail.
  kernelStatusReport(takeMessages().release());
}

VkBool32 Instance::receive(VkDebugUtilsMessageSeverityFlagBitsEXT,
                           VkDebugUtilsMessageTypeFlagsEXT,
                           const VkDebugUtilsMessengerCallbackDataEXT *data,
                           void *self) {
  constexpr size_t enoughBytes = 8192;
  auto &instance = *static_cast<Instance *>(self);
  std::scoped_lock guard(instance.messageLock);
  if (instance.messages.size() < enoughBytes)
    instance.messages += concat("\n", data->pMessage);
  return VK_FALSE;
}

Status Instance::takeMessages() {
  std::scoped_lock guard(messageLock);
  if (messages.empty())
    return {};
  return runError("Vulkan's validation layers report:",
                  std::exchange(messages, {}));
}
