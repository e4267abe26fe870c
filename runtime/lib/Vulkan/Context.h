//===- Context.h - A logical device, and owners of its handles --*- C++ -*-===//

#ifndef KERNEL_RUNTIME_LIB_VULKAN_CONTEXT_H
#define KERNEL_RUNTIME_LIB_VULKAN_CONTEXT_H

#include "Vulkan/Adapter.h"

#include <utility>

namespace kernel::runtime::vulkan {

/// Destroys a handle that was made on a device.
template <typename Handle>
class Owned {
public:
  using Destroy = void(VKAPI_PTR *)(VkDevice, Handle,
                                    const VkAllocationCallbacks *);

  Owned() = default;
  Owned(VkDevice device, Handle handle, Destroy destroy)
      : device(device), handle(handle), destroy(destroy) {}
  Owned(Owned &&other) noexcept { *this = std::move(other); }
  Owned &operator=(Owned &&other) noexcept {
    std::swap(device, other.device);
    std::swap(handle, other.handle);
    std::swap(destroy, other.destroy);
    return *this;
  }
  ~Owned() {
    if (handle)
      destroy(device, handle, nullptr);
  }

  operator Handle() const { return handle; }
  const Handle *address() const { return &handle; }

private:
  VkDevice device = VK_NULL_HANDLE;
  Handle handle = VK_NULL_HANDLE;
  Destroy destroy = nullptr;
};

/// A VkDevice with its own table of functions, so that several may be open.
struct Context : VolkDeviceTable {
  Context(std::shared_ptr<Instance> instance, Adapter adapter)
      : VolkDeviceTable(), instance(std::move(instance)),
        adapter(std::move(adapter)) {}
  Context(const Context &) = delete;
  ~Context();

  /// Enables every KernelFeature that the adapter has.
  Status open();

  template <typename Create, typename Info, typename Handle>
  Status create(std::string_view call, Create create,
                typename Owned<Handle>::Destroy destroy, const Info &info,
                Owned<Handle> &owner) const {
    Handle handle = VK_NULL_HANDLE;
    KERNEL_TRY(check(create(device, &info, nullptr, &handle), call));
    owner = {device, handle, destroy};
    return {};
  }

  std::shared_ptr<Instance> instance;
  Adapter adapter;
  VkDevice device = VK_NULL_HANDLE;
  VkQueue queue = VK_NULL_HANDLE;
};

} // namespace kernel::runtime::vulkan

/// Calls a function of `context` that gives a VkResult, and gives a Status.
#define KERNEL_VK(context, function, ...)                                      \
  ::kernel::runtime::vulkan::check((context).function(__VA_ARGS__), #function)

/// Makes `owner` hold a new `Vk##Kind`, and gives a Status.
#define KERNEL_VK_CREATE(context, Kind, info, owner)                           \
  (context).create("vkCreate" #Kind, (context).vkCreate##Kind,                 \
                   (context).vkDestroy##Kind, info, owner)

#endif // KERNEL_RUNTIME_LIB_VULKAN_CONTEXT_H
