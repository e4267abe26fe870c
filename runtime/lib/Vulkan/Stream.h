//===- Stream.h - The ordered stream of a device's work ---------*- C++ -*-===//
//
// Commands gather in a batch, which is submitted when it fills, when it would
// take too long (see Pace.h), or when someone waits. Batches form a ring: while
// the device runs one the host fills the next, so a large transfer overlaps its
// own copying. A batch owns all that its commands borrow (staging bytes,
// uniforms, descriptor sets, dead objects), and frees it in one step once its
// fence has signalled.
//
// Barriers cut the stream into epochs. Each resource remembers the epoch in
// which it was last read and last written, and a command gets a barrier only if
// it conflicts with another of the same epoch.
//
//===----------------------------------------------------------------------===//

#ifndef KERNEL_RUNTIME_LIB_VULKAN_STREAM_H
#define KERNEL_RUNTIME_LIB_VULKAN_STREAM_H

#include "Vulkan/Memory.h"
#include "Vulkan/Pace.h"

#include <array>
#include <chrono>
#include <functional>
#include <span>

namespace kernel::runtime::vulkan {

/// All that the stream's commands do.
constexpr VkPipelineStageFlags deviceStages =
    VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT;
constexpr VkAccessFlags deviceReads =
    VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_TRANSFER_READ_BIT;
constexpr VkAccessFlags deviceWrites =
    VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_TRANSFER_WRITE_BIT;

/// When the stream last touched a resource.
struct Usage {
  uint64_t readEpoch = 0;
  uint64_t writeEpoch = 0;
  uint64_t batch = 0;
};

struct Access {
  Usage *usage;
  bool writes;
};

/// Mapped bytes that are handed out in order and taken back all at once.
struct Arena {
  uint64_t take(uint64_t bytes) {
    return std::exchange(used, used + alignUp(bytes, rangeAlignment));
  }

  Block block;
  uint64_t used = 0;
};

/// What one command borrows from its batch.
struct Needs {
  uint64_t stagingBytes = 0;
  /// With each block's size aligned.
  uint64_t uniformBytes = 0;
  /// The greater of its numbers of sets and of descriptors.
  uint32_t descriptors = 0;
  /// How long it may keep the device busy.
  double seconds = 0;
};

struct Batch {
  struct Readback {
    uint64_t offset;
    uint64_t size;
    void *target;
  };

  Owned<VkCommandPool> commandPool;
  VkCommandBuffer commands = VK_NULL_HANDLE;
  Owned<VkFence> fence;
  Owned<VkDescriptorPool> descriptorPool;
  Arena staging;
  Arena uniforms;

  /// Batches are numbered from 1, in the order of their recording.
  uint64_t number = 0;
  uint32_t commandCount = 0;
  uint32_t descriptorCount = 0;
  double expectedSeconds = 0;
  std::chrono::steady_clock::time_point submission;
  /// Who learns from the time that it takes.
  std::map<Pace *, Tally> launches;
  VkPipeline boundPipeline = VK_NULL_HANDLE;
  /// Staged bytes to copy out once the batch is done.
  std::vector<Readback> readbacks;
  /// What to ask of its results; a failure fails the stream.
  std::vector<std::function<Status()>> checks;
  std::vector<std::shared_ptr<void>> garbage;
  uint64_t garbageBytes = 0;
};

class Stream {
public:
  static constexpr uint64_t stagingBytes = 8 << 20;

  explicit Stream(const Context &context) : context(context) {}
  ~Stream();

  /// Gives a batch with room for `needs`, in which one command that makes
  /// `accesses` may be recorded next.
  Status record(const Needs &needs, std::span<const Access> accesses,
                Batch *&batch);
  /// Orders all that is in the batch being recorded before all that follows.
  void addBarrier();
  /// Submits what is recorded, and waits for everything.
  Status finish();

  bool isIdle(const Usage &usage) const { return usage.batch <= completed; }
  /// Destroys `object` once the device is done with it.
  void discard(const Usage &usage, std::shared_ptr<void> object,
               uint64_t bytes = 0);
  uint64_t getGarbageBytes() const;

private:
  Batch &getBatch(uint64_t number) { return batches[number % batches.size()]; }
  bool isRecording() const { return begun > submitted; }

  /// Runs `step`, unless one has failed: then work is lost, and what follows it
  /// cannot be trusted.
  template <typename Step>
  Status guard(Step step);

  Status makeRoom(const Needs &needs);
  Status createCommands(Batch &batch);
  Status createDescriptorPool(Batch &batch);
  Status begin();
  Status submit();
  Status waitFor(const Batch &batch);
  Status retireOldest();

  const Context &context;
  std::array<Batch, 4> batches;
  uint64_t begun = 0;
  uint64_t submitted = 0;
  uint64_t completed = 0;
  uint64_t epoch = 1;
  std::string failure;
};

} // namespace kernel::runtime::vulkan

#endif // KERNEL_RUNTIME_LIB_VULKAN_STREAM_H
