//===- Application.cpp - A Vulkan application to record -------------------===//
//
//     recorded-application MODULE DISTANCE COUNT
//
// Eight threads make pipelines of MODULE, with 4 or 16 for constant 0. One of
// the first kind is dispatched COUNT times, with its two bindings DISTANCE
// bytes apart; then one of the second, with bindings that do not overlap. Each
// prints the first word of binding 1. It shares no code with our runtime.
//
//===----------------------------------------------------------------------===//

#include <array>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <numeric>
#include <thread>
#include <vector>

#define VOLK_IMPLEMENTATION
#include <volk.h>

constexpr uint32_t wordCount = 256, rangeBytes = 64;

static void require(VkResult result) {
  if (result == VK_SUCCESS)
    return;
  std::fprintf(stderr, "Vulkan gave %d\n", result);
  std::exit(1);
}

namespace {
class Application {
public:
  Application();

  VkPipeline createPipeline(const std::string &code, uint32_t size) const;
  /// Binding 0 starts the buffer, and binding 1 lies `distance` bytes further.
  void dispatch(VkPipeline pipeline, uint32_t distance, uint32_t addend);

private:
  void createDevice();
  void createBuffer();
  void createBindings();

  VkPhysicalDevice physical = nullptr;
  VkDevice device = nullptr;
  VkQueue queue = nullptr;
  VkBuffer buffer = nullptr;
  uint32_t *words = nullptr;
  VkPipelineLayout layout = nullptr;
  VkDescriptorSet set = nullptr;
  VkCommandPool pool = nullptr;
};
} // namespace

Application::Application() {
  createDevice();
  createBuffer();
  createBindings();
}

void Application::createDevice() {
  require(volkInitialize());
  VkApplicationInfo about = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                             .apiVersion = VK_API_VERSION_1_3};
  VkInstanceCreateInfo instanceInfo = {
      .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
      .pApplicationInfo = &about};
  VkInstance instance = nullptr;
  require(vkCreateInstance(&instanceInfo, nullptr, &instance));
  volkLoadInstance(instance);
  uint32_t count = 1;
  vkEnumeratePhysicalDevices(instance, &count, &physical);
  float priority = 1;
  VkDeviceQueueCreateInfo queueInfo = {
      .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
      .queueCount = 1,
      .pQueuePriorities = &priority};
  VkDeviceCreateInfo deviceInfo = {.sType =
                                       VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                   .queueCreateInfoCount = 1,
                                   .pQueueCreateInfos = &queueInfo};
  require(vkCreateDevice(physical, &deviceInfo, nullptr, &device));
  vkGetDeviceQueue(device, 0, 0, &queue);
  VkCommandPoolCreateInfo poolInfo = {
      VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO};
  require(vkCreateCommandPool(device, &poolInfo, nullptr, &pool));
}

void Application::createBuffer() {
  VkBufferCreateInfo bufferInfo = {.sType =
                                       VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                   .size = wordCount * sizeof(uint32_t),
                                   .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT};
  require(vkCreateBuffer(device, &bufferInfo, nullptr, &buffer));
  VkPhysicalDeviceMemoryProperties kinds;
  vkGetPhysicalDeviceMemoryProperties(physical, &kinds);
  VkMemoryAllocateInfo memoryInfo = {.sType =
                                         VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                     .allocationSize = bufferInfo.size};
  while (!(kinds.memoryTypes[memoryInfo.memoryTypeIndex].propertyFlags &
           VK_MEMORY_PROPERTY_HOST_COHERENT_BIT))
    ++memoryInfo.memoryTypeIndex;
  VkDeviceMemory memory = nullptr;
  require(vkAllocateMemory(device, &memoryInfo, nullptr, &memory));
  require(vkBindBufferMemory(device, buffer, memory, 0));
  require(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0,
                      reinterpret_cast<void **>(&words)));
}

void Application::createBindings() {
  constexpr VkDescriptorType storage = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
  VkDescriptorSetLayoutBinding bindings[] = {
      {0, storage, 1, VK_SHADER_STAGE_COMPUTE_BIT},
      {1, storage, 1, VK_SHADER_STAGE_COMPUTE_BIT}};
  VkDescriptorSetLayoutCreateInfo setLayoutInfo = {
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
      .bindingCount = 2,
      .pBindings = bindings};
  VkDescriptorSetLayout setLayout = nullptr;
  require(
      vkCreateDescriptorSetLayout(device, &setLayoutInfo, nullptr, &setLayout));
  VkPushConstantRange range = {VK_SHADER_STAGE_COMPUTE_BIT, 0,
                               sizeof(uint32_t)};
  VkPipelineLayoutCreateInfo layoutInfo = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
      .setLayoutCount = 1,
      .pSetLayouts = &setLayout,
      .pushConstantRangeCount = 1,
      .pPushConstantRanges = &range};
  require(vkCreatePipelineLayout(device, &layoutInfo, nullptr, &layout));
  VkDescriptorPoolSize size = {storage, 2};
  VkDescriptorPoolCreateInfo poolInfo = {
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
      .maxSets = 1,
      .poolSizeCount = 1,
      .pPoolSizes = &size};
  VkDescriptorSetAllocateInfo setInfo = {
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
      .descriptorSetCount = 1,
      .pSetLayouts = &setLayout};
  require(vkCreateDescriptorPool(device, &poolInfo, nullptr,
                                 &setInfo.descriptorPool));
  require(vkAllocateDescriptorSets(device, &setInfo, &set));
}

VkPipeline Application::createPipeline(const std::string &code,
                                       uint32_t size) const {
  VkShaderModuleCreateInfo moduleInfo = {
      .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
      .codeSize = code.size(),
      .pCode = reinterpret_cast<const uint32_t *>(code.data())};
  VkSpecializationMapEntry entry = {0, 0, sizeof(size)};
  VkSpecializationInfo values = {1, &entry, sizeof(size), &size};
  VkComputePipelineCreateInfo info = {
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
      .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                .pName = "main",
                .pSpecializationInfo = &values},
      .layout = layout};
  require(
      vkCreateShaderModule(device, &moduleInfo, nullptr, &info.stage.module));
  VkPipeline pipeline = nullptr;
  require(
      vkCreateComputePipelines(device, nullptr, 1, &info, nullptr, &pipeline));
  vkDestroyShaderModule(device, info.stage.module, nullptr);
  return pipeline;
}

void Application::dispatch(VkPipeline pipeline, uint32_t distance,
                           uint32_t addend) {
  std::iota(words, words + wordCount, 0);
  VkDescriptorBufferInfo ranges[] = {{buffer, 0, rangeBytes},
                                     {buffer, distance, rangeBytes}};
  VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                .dstSet = set,
                                .descriptorCount = 2,
                                .descriptorType =
                                    VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                .pBufferInfo = ranges};
  vkUpdateDescriptorSets(device, 1, &write, 0, nullptr);
  VkCommandBufferAllocateInfo commandsInfo = {
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
      .commandPool = pool,
      .commandBufferCount = 1};
  VkCommandBuffer commands = nullptr;
  require(vkAllocateCommandBuffers(device, &commandsInfo, &commands));
  VkCommandBufferBeginInfo begin = {
      VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  require(vkBeginCommandBuffer(commands, &begin));
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
  vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0,
                          1, &set, 0, nullptr);
  vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_COMPUTE_BIT, 0,
                     sizeof(addend), &addend);
  vkCmdDispatch(commands, 1, 1, 1);
  require(vkEndCommandBuffer(commands));
  VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                         .commandBufferCount = 1,
                         .pCommandBuffers = &commands};
  require(vkQueueSubmit(queue, 1, &submit, nullptr));
  require(vkQueueWaitIdle(queue));
  std::printf("%u\n", words[distance / sizeof(uint32_t)]);
}

int main(int argc, char **argv) {
  if (argc != 4)
    return 2;
  std::ifstream file(argv[1], std::ios::binary);
  std::string code(std::istreambuf_iterator<char>(file), {});
  static Application application;
  std::array<VkPipeline, 8> pipelines = {};
  {
    std::vector<std::jthread> threads;
    threads.reserve(pipelines.size());
    for (size_t index = 0; index < pipelines.size(); ++index)
      threads.emplace_back([&, index] {
        pipelines[index] =
            application.createPipeline(code, index % 2 == 0 ? 4 : 16);
      });
  }
  for (int addend = 0; addend < std::stoi(argv[3]); ++addend)
    application.dispatch(pipelines[0], std::stoi(argv[2]), addend);
  application.dispatch(pipelines[1], 256, 100);
}
