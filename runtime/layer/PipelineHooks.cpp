//===- PipelineHooks.cpp - Recording pipelines, and replacing them --------===//

#include "Device.h"

#include <algorithm>
#include <cstring>

using namespace kernel::runtime::layer;

std::mutex &kernel::runtime::layer::getRecordingLock() {
  static auto *lock = new std::mutex;
  return *lock;
}

static std::string getCode(const VkShaderModuleCreateInfo &info) {
  return {reinterpret_cast<const char *>(info.pCode), info.codeSize};
}

static VkResult createShaderModule(VkDevice handle,
                                   const VkShaderModuleCreateInfo *info,
                                   const VkAllocationCallbacks *allocator,
                                   VkShaderModule *made) {
  Device &device = getDevice(handle);
  VkResult result =
      KERNEL_NEXT(device, CreateShaderModule)(handle, info, allocator, made);
  std::scoped_lock held(device.lock);
  if (result == VK_SUCCESS)
    device.modules[*made] = getCode(*info);
  return result;
}

static void destroyShaderModule(VkDevice handle, VkShaderModule module,
                                const VkAllocationCallbacks *allocator) {
  Device &device = getDevice(handle);
  {
    std::scoped_lock held(device.lock);
    device.modules.erase(module);
  }
  KERNEL_NEXT(device, DestroyShaderModule)(handle, module, allocator);
}

/// Empty if the stage names its module only by an identifier.
static std::string findCode(Device &device,
                            const VkPipelineShaderStageCreateInfo &stage) {
  const auto *given = findInChain<VkShaderModuleCreateInfo>(
      stage.pNext, VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);
  if (!stage.module)
    return given ? getCode(*given) : "";
  std::scoped_lock held(device.lock);
  return device.modules[stage.module];
}

/// Null if the driver may choose.
static Json getSubgroupSize(const Device &device,
                            const VkPipelineShaderStageCreateInfo &stage,
                            const std::string &code) {
  constexpr size_t minorVersionByte = 5;
  if (const auto *required = findInChain<
          VkPipelineShaderStageRequiredSubgroupSizeCreateInfo>(
          stage.pNext,
          VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO))
    return required->requiredSubgroupSize;
  bool mayVary =
      stage.flags &
          VK_PIPELINE_SHADER_STAGE_CREATE_ALLOW_VARYING_SUBGROUP_SIZE_BIT ||
      (code.size() > minorVersionByte && code[minorVersionByte] >= 6);
  return device.subgroupSize == 0 || (mayVary && device.subgroupSizeVaries)
             ? Json()
             : Json(device.subgroupSize);
}

static Json getSpecialization(const VkSpecializationInfo *info) {
  std::map<uint32_t, uint64_t> bits;
  for (uint32_t index = 0; info && index < info->mapEntryCount; ++index) {
    const VkSpecializationMapEntry &entry = info->pMapEntries[index];
    if (entry.size <= sizeof(uint64_t) &&
        entry.offset + entry.size <= info->dataSize)
      std::memcpy(&bits[entry.constantID],
                  static_cast<const char *>(info->pData) + entry.offset,
                  entry.size);
  }
  Json values = Json::array();
  for (auto [id, value] : bits)
    values.push_back({{"id", id}, {"value", value}});
  return values;
}

/// Null if there is nothing to record.
static std::shared_ptr<Recorded>
record(Device &device, const VkPipelineShaderStageCreateInfo &stage) {
  static auto *known = new std::map<std::string, std::shared_ptr<Recorded>>;
  std::string code = findCode(device, stage);
  if (code.empty())
    return nullptr;
  auto fresh = std::make_shared<Recorded>(
      code,
      Json{{"entry_point", stage.pName},
           {"specialization", getSpecialization(stage.pSpecializationInfo)},
           {"subgroup_size", getSubgroupSize(device, stage, code)}});
  std::scoped_lock held(getRecordingLock());
  auto [entry, isNew] = known->try_emplace(fresh->getName(), fresh);
  if (isNew)
    fresh->save(code);
  return entry->second;
}

/// Null if there is none, or the driver refuses it.
static VkShaderModule createReplacement(VkDevice handle,
                                        const Recorded &recorded) {
  std::unique_lock held(getRecordingLock());
  std::string code = recorded.findReplacement();
  held.unlock();
  VkShaderModuleCreateInfo info = {
      .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
      .codeSize = code.size(),
      .pCode = reinterpret_cast<const uint32_t *>(code.data())};
  VkShaderModule module = VK_NULL_HANDLE;
  bool isMade =
      !code.empty() && KERNEL_NEXT(getDevice(handle), CreateShaderModule)(
                           handle, &info, nullptr, &module) == VK_SUCCESS;
  return isMade ? module : VK_NULL_HANDLE;
}

static VkResult createComputePipelines(VkDevice handle, VkPipelineCache cache,
                                       uint32_t count,
                                       const VkComputePipelineCreateInfo *given,
                                       const VkAllocationCallbacks *allocator,
                                       VkPipeline *made) {
  Device &device = getDevice(handle);
  std::vector<VkComputePipelineCreateInfo> infos(given, given + count);
  std::vector<std::shared_ptr<Recorded>> recorded;
  std::vector<VkShaderModule> replacements;
  for (VkComputePipelineCreateInfo &info : infos) {
    recorded.push_back(record(device, info.stage));
    if (replacements.emplace_back(
            recorded.back() ? createReplacement(handle, *recorded.back())
                            : VK_NULL_HANDLE))
      info.stage.module = replacements.back();
  }
  auto create = KERNEL_NEXT(device, CreateComputePipelines);
  VkResult result = create(handle, cache, count, infos.data(), allocator, made);
  bool isReplaced = std::ranges::any_of(replacements, std::identity());
  if (isReplaced && result < VK_SUCCESS) {
    std::fputs("kernelc record: warning: the driver refuses a replacement, so "
               "the application's own module stays\n",
               stderr);
    for (VkPipeline partial : std::span(made, count))
      KERNEL_NEXT(device, DestroyPipeline)(handle, partial, allocator);
    result = create(handle, cache, count, given, allocator, made);
    isReplaced = false;
  }
  for (uint32_t index = 0; index < count; ++index) {
    if (replacements[index])
      KERNEL_NEXT(device, DestroyShaderModule)(handle, replacements[index],
                                               nullptr);
    if (replacements[index] && isReplaced)
      recorded[index]->countAsReplaced();
    std::scoped_lock held(device.lock);
    if (made[index] && recorded[index])
      device.pipelines[made[index]] = recorded[index];
  }
  return result;
}

static void destroyPipeline(VkDevice handle, VkPipeline pipeline,
                            const VkAllocationCallbacks *allocator) {
  Device &device = getDevice(handle);
  {
    std::scoped_lock held(device.lock);
    device.pipelines.erase(pipeline);
  }
  KERNEL_NEXT(device, DestroyPipeline)(handle, pipeline, allocator);
}

static void bindPipeline(VkCommandBuffer buffer, VkPipelineBindPoint bindPoint,
                         VkPipeline pipeline) {
  Device &device = getDevice(buffer);
  KERNEL_NEXT(device, CmdBindPipeline)(buffer, bindPoint, pipeline);
  std::scoped_lock held(device.lock);
  if (bindPoint == VK_PIPELINE_BIND_POINT_COMPUTE)
    device.bindings.commands[buffer].pipeline = pipeline;
}

/// `groups` is null if they are not known.
static void noteDispatch(Device &device, VkCommandBuffer buffer, Json groups) {
  std::scoped_lock held(device.lock, getRecordingLock());
  if (auto found =
          device.pipelines.find(device.bindings.commands[buffer].pipeline);
      found != device.pipelines.end())
    found->second->addDispatch(
        device.bindings.describeDispatch(buffer, std::move(groups)));
}

static void dispatch(VkCommandBuffer buffer, uint32_t x, uint32_t y,
                     uint32_t z) {
  Device &device = getDevice(buffer);
  if (x != 0 && y != 0 && z != 0)
    noteDispatch(device, buffer, {x, y, z});
  KERNEL_NEXT(device, CmdDispatch)(buffer, x, y, z);
}

static void dispatchBase(VkCommandBuffer buffer, uint32_t firstX,
                         uint32_t firstY, uint32_t firstZ, uint32_t x,
                         uint32_t y, uint32_t z) {
  Device &device = getDevice(buffer);
  noteDispatch(device, buffer,
               (firstX | firstY | firstZ) == 0 ? Json{x, y, z} : Json());
  KERNEL_NEXT(device, CmdDispatchBase)(buffer, firstX, firstY, firstZ, x, y, z);
}

static void dispatchIndirect(VkCommandBuffer buffer, VkBuffer counts,
                             VkDeviceSize offset) {
  Device &device = getDevice(buffer);
  noteDispatch(device, buffer, Json());
  KERNEL_NEXT(device, CmdDispatchIndirect)(buffer, counts, offset);
}

std::span<const Hook> kernel::runtime::layer::getPipelineHooks() {
  static const Hook hooks[] = {
      KERNEL_HOOK(CreateShaderModule, createShaderModule),
      KERNEL_HOOK(DestroyShaderModule, destroyShaderModule),
      KERNEL_HOOK(CreateComputePipelines, createComputePipelines),
      KERNEL_HOOK(DestroyPipeline, destroyPipeline),
      KERNEL_HOOK(CmdBindPipeline, bindPipeline),
      KERNEL_HOOK(CmdDispatch, dispatch),
      KERNEL_HOOK(CmdDispatchBase, dispatchBase),
      KERNEL_HOOK(CmdDispatchBaseKHR, dispatchBase),
      KERNEL_HOOK(CmdDispatchIndirect, dispatchIndirect)};
  return hooks;
}
