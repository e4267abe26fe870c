//===- Devices.cpp - List the Vulkan devices, and choose one --------------===//

#include "Core/Handles.h"
#include "Support/Text.h"
#include "Vulkan/VulkanDevice.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>

using namespace kernel::runtime;
using namespace kernel::runtime::vulkan;

namespace {
struct Survey {
  Status take() {
    KERNEL_TRY(Instance::acquire(instance));
    return listAdapters(*instance, adapters);
  }

  std::shared_ptr<Instance> instance;
  std::vector<Adapter> adapters;
};
} // namespace

KernelStatus kernelListDevices(size_t capacity,
                               KernelDeviceProperties *out_properties,
                               size_t *out_count) {
  KERNEL_REQUIRE(out_count);
  if (capacity != 0)
    KERNEL_REQUIRE(out_properties);
  Survey survey;
  if (Status status = survey.take(); status.failed())
    return status.release();
  *out_count = survey.adapters.size();
  for (size_t index = 0; index < std::min(capacity, *out_count); ++index)
    out_properties[index] = survey.adapters[index].properties;
  return nullptr;
}

static bool isBetter(const Adapter &left, const Adapter &right) {
  // KernelDeviceKind lists the best first.
  auto rank = [](const Adapter &adapter) {
    return std::tuple(!adapter.obstacle.empty(), adapter.properties.kind,
                      ~adapter.properties.memoryBytes);
  };
  return rank(left) < rank(right);
}

static std::string describe(const Adapter &adapter) {
  static constexpr std::string_view kinds[] = {"discrete GPU", "integrated GPU",
                                               "virtual GPU", "CPU"};
  const KernelDeviceProperties &device = adapter.properties;
  if (!adapter.obstacle.empty())
    return concat("   unusable: ", adapter.obstacle, "\n");
  auto join = [](const uint32_t (&values)[3], std::string_view between) {
    return concat(values[0], between, values[1], between, values[2]);
  };
  std::string text =
      concat("   kind:            ", kinds[device.kind],
             "\n   driver:          ", device.driver, ", Vulkan ",
             join(device.vulkanVersion, "."),
             "\n   workgroup size:  ", join(device.maxWorkgroupSize, " x "),
             ", up to ", device.maxInvocations, " invocations",
             "\n   workgroup count: ", join(device.maxWorkgroupCount, " x "),
             " in one dispatch", "\n   subgroup size:   ", device.subgroupSize,
             "\n   shared memory:   ", device.maxSharedBytes, " bytes",
             "\n   largest buffer:  ", device.maxBufferBytes, " bytes",
             "\n   memory:          ", device.memoryBytes >> 20, " MiB",
             "\n   features:        ", getFeatureNames(device.features), "\n");
  if (device.loopIterationLimit)
    text += concat("   loops:           cut short after ",
                   device.loopIterationLimit, " trips in one invocation\n");
  return text;
}

KernelStatus kernelPrintDevices(void) {
  Survey survey;
  if (Status status = survey.take(); status.failed())
    return status.release();
  const Adapter &best = *std::ranges::min_element(survey.adapters, isBetter);
  for (size_t index = 0; index < survey.adapters.size(); ++index) {
    const Adapter &adapter = survey.adapters[index];
    std::printf("%zu: %s%s\n%s", index, adapter.properties.name,
                &adapter == &best ? " (default)" : "",
                describe(adapter).c_str());
  }
  return nullptr;
}

static Status choose(const std::vector<Adapter> &adapters,
                     std::string_view selector, const Adapter *&chosen) {
  std::optional<size_t> number = parseInteger<size_t>(selector);
  // A number beyond the list may still be part of a name, such as 4090.
  bool isPosition =
      number && (*number < adapters.size() || selector.size() < 3);
  std::string listing;
  for (size_t index = 0; index < adapters.size(); ++index) {
    const Adapter &adapter = adapters[index];
    std::string_view name = adapter.properties.name;
    listing += concat(index ? ", " : "", index, " (", name, ")");
    bool matches =
        isPosition ? index == *number
                   : toLower(name).find(toLower(selector)) != std::string::npos;
    if (matches && (!chosen || isBetter(adapter, *chosen)))
      chosen = &adapter;
  }
  if (!chosen)
    return usageError("there is no device '", selector, "'; the devices are ",
                      listing);
  return {};
}

static Status createDevice(const char *selector, KernelDevice &handle) {
  if (!selector || !*selector)
    selector = std::getenv("KERNEL_DEVICE");
  Survey survey;
  KERNEL_TRY(survey.take());
  const Adapter *adapter = nullptr;
  KERNEL_TRY(choose(survey.adapters, selector ? selector : "", adapter));
  std::unique_ptr<Device> device;
  KERNEL_TRY(openDevice(survey.instance, *adapter, device)
                 .within("opening ", adapter->properties.name));
  handle = wrapDevice(std::move(device));
  return {};
}

KernelStatus kernelDeviceCreate(const char *selector,
                                KernelDevice *out_device) {
  KERNEL_REQUIRE(out_device);
  return createDevice(selector, *out_device).release();
}
