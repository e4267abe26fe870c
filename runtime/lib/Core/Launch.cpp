//===- Launch.cpp - Queue a launch, in as many pieces as it needs ---------===//

#include "Core/Arguments.h"
#include "Core/Handles.h"
#include "Core/Variants.h"

#include <algorithm>
#include <cstdio>

using namespace kernel::runtime;

/// Gives `dispatch` a scratch buffer with room for a power of two of
/// workgroups, and lowers `limits` so that a piece is at most that many
/// consecutive ones.
static Status addScratch(KernelDeviceImpl &owner, Dispatch &dispatch,
                         Extent &limits) {
  // Enough for tens of thousands of invocations, which keep a GPU busy.
  constexpr uint64_t ample = 1 << 30, shareOfMemory = 8;
  const KernelDeviceProperties &device = owner.device->getProperties();
  const Extent &count = dispatch.count;
  uint64_t each = getScratchBytesOfWorkgroup(dispatch.variant);
  uint64_t budget = std::min(
      {ample, device.maxBufferBytes, device.memoryBytes / shareOfMemory});
  uint64_t room = 1;
  while (2 * room * each <= budget &&
         1.0 * room < 1.0 * count[0] * count[1] * count[2])
    room *= 2;

  if (!owner.scratch || owner.scratch->size != room * each) {
    owner.scratch.reset();
    KERNEL_TRY(owner.device->createBuffer(room * each, owner.scratch)
                   .within("making room for its private arrays"));
    owner.scratch->size = room * each;
  }
  dispatch.scratch = owner.scratch.get();
  for (size_t axis = 0; axis < count.size(); ++axis) {
    limits[axis] = std::min<uint64_t>(limits[axis], room);
    room = count[axis] <= limits[axis] ? room / count[axis] : 1;
  }
  return {};
}

/// Cuts `dispatch` along `axis` and those below into pieces within `limits`,
/// and runs them.
static Status dispatchPieces(Device &device, Pipeline &pipeline,
                             Dispatch dispatch, const Extent &limits,
                             int axis) {
  if (axis < 0)
    return device.dispatch(pipeline, dispatch);
  for (uint32_t left = dispatch.count[axis]; left != 0;) {
    dispatch.count[axis] = std::min(left, limits[axis]);
    KERNEL_TRY(dispatchPieces(device, pipeline, dispatch, limits, axis - 1));
    dispatch.first[axis] += dispatch.count[axis];
    left -= dispatch.count[axis];
  }
  return {};
}

static Status dispatchWhole(KernelDeviceImpl &owner, Pipeline &pipeline,
                            const Dispatch &whole, const Extent &limits) {
  Device &device = *owner.device;
  bool isProfiled = owner.profile && !owner.isTiming;
  if (isProfiled)
    KERNEL_TRY(device.startTimer());
  KERNEL_TRY(dispatchPieces(device, pipeline, whole, limits, /*axis=*/2));
  if (isProfiled) {
    double milliseconds = 0;
    KERNEL_TRY(device.stopTimer(milliseconds));
    owner.profile->add(whole.kernel.name, whole.variant.name, whole.launchCount,
                       milliseconds);
  }
  return {};
}

/// Whether the variant at `index` is its predecessor, less the loop status.
static bool lacksLoopStatus(const KernelLayout &kernel, size_t index) {
  const Variant &variant = kernel.variants[index];
  return index != 0 && variant.isForCappedLoops && !variant.loopStatusSet &&
         kernel.variants[index - 1].loopStatusSet;
}

/// Makes it at its first use.
static Status getPipeline(KernelFunctionImpl &function, size_t index,
                          Pipeline *&found) {
  const KernelLayout &kernel = *function.layout;
  const Variant &variant = kernel.variants[index];
  Device &device = getDevice(*function.program);
  std::unique_ptr<Pipeline> &pipeline = function.pipelines[index];
  if (!pipeline && lacksLoopStatus(kernel, index))
    std::fprintf(stderr,
                 "warning: '%s' leaves no binding to report that this driver "
                 "has cut its loops short, as it does after %u trips\n",
                 kernel.name.c_str(),
                 device.getProperties().loopIterationLimit);
  if (!pipeline)
    KERNEL_TRY(device.createPipeline(
        kernel, variant, function.program->bundle.modules[variant.module],
        pipeline));
  found = pipeline.get();
  return {};
}

/// Gives `whole` the buffers that its variant needs of the runtime, and runs
/// it.
static Status dispatchWithHiddenBuffers(KernelDeviceImpl &owner,
                                        Pipeline &pipeline, Dispatch whole) {
  Device &device = *owner.device;
  Extent limits;
  std::ranges::copy(device.getProperties().maxWorkgroupCount, limits.begin());
  if (whole.variant.scratch)
    KERNEL_TRY(addScratch(owner, whole, limits));
  if (!whole.variant.output)
    return dispatchWhole(owner, pipeline, whole, limits);
  KERNEL_TRY(owner.output.open(device, whole));
  // What it printed before it failed may say why.
  Status outcome = dispatchWhole(owner, pipeline, whole, limits);
  Status printing = owner.output.close(device, whole);
  return outcome.failed() ? std::move(outcome) : std::move(printing);
}

namespace {
class Launch {
public:
  Launch(KernelFunctionImpl &function, std::span<const KernelArgument> given)
      : function(function), kernel(*function.layout),
        owner(*function.program->owner), device(*owner.device),
        arguments(&owner, kernel, given) {}

  Status run(const Extent &count);
  Status runIndirect(Buffer &counts, uint64_t offset);

private:
  Status check();
  LaunchFacts getFacts(const Extent &count) const {
    return {kernel.parameters, arguments.get(), count,
            device.getProperties().subgroupSize, arguments.isInPlace()};
  }
  Status runVariant(size_t index, const Extent &count,
                    Buffer *indirectCount = nullptr);

  KernelFunctionImpl &function;
  const KernelLayout &kernel;
  KernelDeviceImpl &owner;
  Device &device;
  BoundArguments arguments;
};
} // namespace

Status Launch::check() {
  if (kernel.stage != "compute")
    return usageError("it is a ", kernel.stage,
                      " shader, and only a compute shader can be launched");
  KERNEL_TRY(arguments.check());
  return checkResources(kernel, device.getProperties());
}

Status Launch::runVariant(size_t index, const Extent &count,
                          Buffer *indirectCount) {
  const Variant &variant = kernel.variants[index];
  Pipeline *pipeline = nullptr;
  KERNEL_TRY(getPipeline(function, index, pipeline));
  KERNEL_TRY(arguments.copyIn());
  KERNEL_TRY(
      dispatchWithHiddenBuffers(owner, *pipeline,
                                {.kernel = kernel,
                                 .variant = variant,
                                 .arguments = arguments.get(),
                                 .first = {0, 0, 0},
                                 .count = getDispatchedCount(variant, count),
                                 .launchCount = count,
                                 .indirectCount = indirectCount}));
  return arguments.copyOut();
}

Status Launch::run(const Extent &count) {
  KERNEL_TRY(check());
  // An empty launch needs nothing of the device, but is still the caller's.
  if (std::ranges::count(count, 0U))
    return kernel.variants.empty()
               ? Status()
               : checkPreconditions(kernel.variants.back(), getFacts(count));
  size_t index = 0;
  KERNEL_TRY(chooseVariant(kernel, getFacts(count), device, index));
  return runVariant(index, count);
}

Status Launch::runIndirect(Buffer &counts, uint64_t offset) {
  if (counts.owner != &owner)
    return usageError("expected the counts in a buffer of the kernel's device");
  if ((counts.start + offset) % sizeof(uint32_t) != 0)
    return usageError("the counts must start at a multiple of 4 bytes");
  KERNEL_TRY(check());
  KernelBuffer made = nullptr;
  KERNEL_TRY(
      Status(kernelBufferCreateRange(&counts, offset, sizeof(Extent), &made))
          .within("its counts"));
  std::unique_ptr<Buffer, void (*)(KernelBuffer)> words(made,
                                                        kernelBufferDestroy);

  Extent count = {1, 1, 1};
  // A profile tells the counts, and a device may read them at any time.
  if (device.dispatchesIndirectly() && !owner.profile &&
      !arguments.writes(*words))
    if (std::optional<size_t> index =
            chooseIndirectVariant(kernel, getFacts(count), device))
      return runVariant(*index, count, words.get());
  KERNEL_TRY(kernelBufferRead(words.get(), 0, sizeof(count), count.data()));
  return run(count);
}

KernelStatus kernelLaunch(KernelFunction function, uint32_t x, uint32_t y,
                          uint32_t z, const KernelArgument *arguments,
                          size_t argumentCount) {
  KERNEL_REQUIRE(function);
  if (argumentCount != 0)
    KERNEL_REQUIRE(arguments);
  return Launch(*function, {arguments, argumentCount})
      .run({x, y, z})
      .within("launching '", function->layout->name, "'")
      .release();
}

KernelStatus kernelLaunchIndirect(KernelFunction function, KernelBuffer counts,
                                  uint64_t offset,
                                  const KernelArgument *arguments,
                                  size_t argumentCount) {
  KERNEL_REQUIRE(function);
  KERNEL_REQUIRE(counts);
  if (argumentCount != 0)
    KERNEL_REQUIRE(arguments);
  return Launch(*function, {arguments, argumentCount})
      .runIndirect(*counts, offset)
      .within("launching '", function->layout->name, "'")
      .release();
}
