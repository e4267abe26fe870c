//===- Handles.h - What the C API's handles point to ------------*- C++ -*-===//

#ifndef KERNEL_RUNTIME_LIB_CORE_HANDLES_H
#define KERNEL_RUNTIME_LIB_CORE_HANDLES_H

#include "Core/Output.h"
#include "Core/Profile.h"
#include "kernel-runtime/Device.h"

#include <unordered_map>

struct KernelDeviceImpl {
  std::unique_ptr<kernel::runtime::Device> device;
  std::optional<kernel::runtime::Profile> profile = {};
  bool isTiming = false;
  /// That of the last launch that needed one.
  std::unique_ptr<kernel::runtime::Buffer> scratch = {};
  kernel::runtime::OutputChannel output = {};
  /// What kernelDeviceTakeWarnings last gave.
  std::string warnings = {};
  /// Declared last, so that they die before the device does. A buffer is shared
  /// with its ranges.
  std::unordered_map<kernel::runtime::Object *,
                     std::shared_ptr<kernel::runtime::Object>>
      objects = {};

  template <typename T>
  T *adopt(std::unique_ptr<T> object) {
    T *handle = object.get();
    handle->owner = this;
    objects.emplace(handle, std::move(object));
    return handle;
  }
};

struct KernelFunctionImpl {
  KernelProgram program;
  const kernel::runtime::KernelLayout *layout;
  /// One for each variant; null until that variant first runs.
  std::vector<std::unique_ptr<kernel::runtime::Pipeline>> pipelines;
};

struct KernelProgramImpl : kernel::runtime::Object {
  kernel::runtime::Bundle bundle;
  std::vector<KernelFunctionImpl> functions;
};

namespace kernel::runtime {

inline Device &getDevice(const Object &object) { return *object.owner->device; }

inline void destroy(Object *object) {
  if (object)
    object->owner->objects.erase(object);
}

/// Fails unless the `size` bytes from `offset` on lie within `buffer`.
Status checkRange(const Buffer &buffer, uint64_t offset, uint64_t size);

inline std::string_view asText(KernelBytes bytes) {
  return {static_cast<const char *>(bytes.data), bytes.data ? bytes.size : 0};
}

} // namespace kernel::runtime

#endif // KERNEL_RUNTIME_LIB_CORE_HANDLES_H
