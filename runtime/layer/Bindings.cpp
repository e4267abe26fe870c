//===- Bindings.cpp - What a command buffer has bound ---------------------===//

#include "Bindings.h"

using namespace kernel::runtime::layer;

static bool isStorageBuffer(VkDescriptorType type) {
  return type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER ||
         type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC;
}

/// Calls `visit(index, binding)` for each of `count` descriptors that is the
/// first of its binding. A run goes on into the next binding.
template <typename Visit>
static void forEachFirst(const Bindings::Layout &layout, uint32_t binding,
                         uint32_t element, uint32_t count, Visit visit) {
  for (uint32_t index = 0; index < count; element = 0) {
    auto own = layout.lower_bound(binding);
    binding = own == layout.end() ? binding : own->first;
    uint32_t length = own == layout.end() ? 1 : own->second.descriptorCount;
    if (element == 0 && length != 0)
      visit(index, binding);
    index += length - std::min(element, length);
    ++binding;
  }
}

void Bindings::write(Set &set, const VkWriteDescriptorSet &update) {
  bool isImage = update.descriptorType == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
  if (!isImage && !isStorageBuffer(update.descriptorType))
    return;
  forEachFirst(
      set.layout, update.dstBinding, update.dstArrayElement,
      update.descriptorCount, [&](uint32_t index, uint32_t binding) {
        set.descriptors[binding] =
            isImage ? Descriptor{.image = update.pImageInfo[index].imageView}
                    : Descriptor{update.pBufferInfo[index]};
      });
}

void Bindings::write(Set &set, VkDescriptorUpdateTemplate update,
                     const void *data) {
  for (const VkDescriptorUpdateTemplateEntry &entry : templates[update].entries)
    forEachFirst(
        set.layout, entry.dstBinding, entry.dstArrayElement,
        entry.descriptorCount, [&](uint32_t index, uint32_t binding) {
          const void *info = static_cast<const char *>(data) + entry.offset +
                             index * entry.stride;
          write(set,
                {.dstBinding = binding,
                 .descriptorCount = 1,
                 .descriptorType = entry.descriptorType,
                 .pImageInfo = static_cast<const VkDescriptorImageInfo *>(info),
                 .pBufferInfo =
                     static_cast<const VkDescriptorBufferInfo *>(info)});
        });
}

/// What comes from further into an array is not known.
void Bindings::copy(const VkCopyDescriptorSet &copy) {
  std::map<uint32_t, Descriptor> copied;
  Set &from = sets[copy.srcSet], &to = sets[copy.dstSet];
  forEachFirst(from.layout, copy.srcBinding, copy.srcArrayElement,
               copy.descriptorCount, [&](uint32_t index, uint32_t binding) {
                 copied[index] = from.descriptors[binding];
               });
  forEachFirst(to.layout, copy.dstBinding, copy.dstArrayElement,
               copy.descriptorCount, [&](uint32_t index, uint32_t binding) {
                 to.descriptors[binding] = copied[index];
               });
}

void Bindings::bind(VkCommandBuffer buffer, uint32_t first,
                    std::span<const VkDescriptorSet> handles,
                    std::span<const uint32_t> dynamicOffsets) {
  size_t next = 0;
  for (VkDescriptorSet handle : handles) {
    BoundSet &bound = commands[buffer].sets[first++] = {handle};
    for (const auto &[number, binding] : sets[handle].layout) {
      if (binding.descriptorType != VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC &&
          binding.descriptorType != VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC)
        continue;
      if (next < dynamicOffsets.size())
        bound.dynamicOffsets[number] = dynamicOffsets[next];
      next += binding.descriptorCount;
    }
  }
}

Bindings::Set &Bindings::getPushed(VkCommandBuffer buffer, uint32_t number) {
  BoundSet &bound = commands[buffer].sets[number];
  if (bound.handle)
    bound = {};
  return bound.pushed;
}

/// Two buffers may be bound to the same memory, so a range is one of that.
std::vector<Bindings::Range> Bindings::findRanges(const Commands &state) {
  std::vector<Range> ranges;
  for (const auto &[set, bound] : state.sets)
    for (const auto &[binding, descriptor] :
         (bound.handle ? sets[bound.handle] : bound.pushed).descriptors) {
      if (descriptor.image)
        ranges.push_back({{set, binding}, descriptor.image, 0, 1});
      auto [handle, offset, size] = descriptor.buffer;
      auto buffer = buffers.find(handle);
      if (buffer == buffers.end())
        continue;
      if (size == VK_WHOLE_SIZE)
        size = buffer->second.size - offset;
      if (auto dynamic = bound.dynamicOffsets.find(binding);
          dynamic != bound.dynamicOffsets.end())
        offset += dynamic->second;
      const void *memory = buffer->second.memory;
      ranges.push_back({{set, binding},
                        memory ? memory : handle,
                        buffer->second.offset + offset,
                        size});
    }
  return ranges;
}

Json Bindings::describeDispatch(VkCommandBuffer buffer, Json groups) {
  const Commands &state = commands[buffer];
  Json words = Json::array(), lengths = Json::array(), overlaps = Json::array();
  for (auto [position, word] : state.pushedWords)
    words[position] = word;
  std::vector<Range> ranges = findRanges(state);
  for (const Range &range : ranges) {
    lengths.push_back({{"binding", range.binding}, {"bytes", range.size}});
    for (const Range &earlier : std::span(ranges).first(&range - ranges.data()))
      if (earlier.memory == range.memory &&
          earlier.start < range.start + range.size &&
          range.start < earlier.start + earlier.size)
        overlaps.push_back(
            {{"binding", earlier.binding},
             {"other", range.binding},
             {"distance", static_cast<int64_t>(range.start - earlier.start)}});
  }
  return {{"groups", std::move(groups)},
          {"push_constants", std::move(words)},
          {"buffers", std::move(lengths)},
          {"overlaps", std::move(overlaps)}};
}
