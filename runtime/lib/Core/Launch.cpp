//===- Launch.cpp - Check a launch, pick its variant, split it ------------===//

#include "Core/Handles.h"
#include "Support/Preconditions.h"
#include "Support/Text.h"

#include <algorithm>
#include <cstdio>

using namespace kernel::runtime;

static Status checkLimit(std::string_view what, uint64_t needed,
                         uint64_t limit) {
  if (needed <= limit)
    return {};
  return runError("it needs ", needed, " ", what, ", and the device allows ",
                  limit);
}

static Status checkBuffer(const Parameter &parameter, const Buffer &buffer) {
  const DataType &type = parameter.type;
  if (buffer.size < type.extent)
    return usageError("its type needs ", type.extent,
                      " bytes, and the buffer has ", buffer.size);
  return checkLimit("bytes in one buffer", buffer.size,
                    getDevice(buffer).getProperties().maxBufferBytes);
}

static Status checkArgument(KernelDevice device, const Parameter &parameter,
                            const KernelArgument &argument) {
  switch (parameter.kind) {
  case Parameter::Kind::Uniform:
    if (size_t size = asText(argument.value).size();
        size < parameter.type.extent)
      return usageError("expected a value of ", parameter.type.extent,
                        " bytes, and got ", size);
    return {};
  case Parameter::Kind::Buffer:
    if (!argument.buffer || argument.buffer->owner != device)
      return usageError("expected a buffer of the kernel's device");
    return checkBuffer(parameter, *argument.buffer);
  case Parameter::Kind::Image:
    if (!argument.image || argument.image->owner != device)
      return usageError("expected an image of the kernel's device");
    if (argument.image->format != parameter.format)
      return usageError("expected the format ", getInfo(parameter.format).name,
                        ", and got ", getInfo(argument.image->format).name);
    return {};
  }
  return {};
}

/// The compiler takes it that nothing written has a second name.
static Status checkDistinct(const std::vector<Parameter> &parameters,
                            std::span<const KernelArgument> arguments) {
  auto getObject = [&](size_t index) -> const Object * {
    if (parameters[index].kind == Parameter::Kind::Buffer)
      return arguments[index].buffer;
    if (parameters[index].kind == Parameter::Kind::Image)
      return arguments[index].image;
    return nullptr;
  };
  for (size_t written = 0; written < parameters.size(); ++written) {
    if (!parameters[written].isWritable)
      continue;
    for (size_t other = 0; other < parameters.size(); ++other)
      if (other != written && getObject(other) == getObject(written))
        return runError("'", parameters[written].name, "' and '",
                        parameters[other].name,
                        "' are the same memory, and the kernel writes it; pass "
                        "a copy for one of them");
  }
  return {};
}

static Status checkArguments(KernelDevice device, const KernelLayout &kernel,
                             std::span<const KernelArgument> arguments) {
  const std::vector<Parameter> &parameters = kernel.parameters;
  if (arguments.size() != parameters.size())
    return usageError("it takes ", countOf(parameters.size(), "argument"),
                      ", and got ", arguments.size());
  for (size_t index = 0; index < parameters.size(); ++index)
    KERNEL_TRY(checkArgument(device, parameters[index], arguments[index])
                   .within("argument '", parameters[index].name, "'"));
  return checkDistinct(parameters, arguments);
}

static Status checkResources(const KernelLayout &kernel,
                             const KernelDeviceProperties &device) {
  auto count = [&](Parameter::Kind kind) {
    return std::ranges::count(kernel.parameters, kind, &Parameter::kind);
  };
  for (const UniformBlock &block : kernel.uniformBlocks)
    KERNEL_TRY(
        checkLimit("bytes of uniforms", block.size, device.maxUniformBytes));
  KERNEL_TRY(
      checkLimit("buffers", count(Parameter::Kind::Buffer), device.maxBuffers));
  return checkLimit("images", count(Parameter::Kind::Image), device.maxImages);
}

static Extent getDispatchedCount(const Variant &variant, Extent count) {
  for (size_t axis = 0; axis < count.size(); ++axis)
    count[axis] =
        (uint64_t{count[axis]} + variant.merge[axis] - 1) / variant.merge[axis];
  return count;
}

static Status checkVariant(const Variant &variant, const Extent &count,
                           const KernelDeviceProperties &device) {
  static constexpr std::string_view sizeNames[] = {
      "invocations along x", "invocations along y", "invocations along z"};
  static constexpr std::string_view countNames[] = {
      "workgroups along x", "workgroups along y", "workgroups along z"};
  if (!variant.unknownRequirement.empty())
    return runError("it needs '", variant.unknownRequirement,
                    "', which this runtime does not know");
  if (variant.vendorId && *variant.vendorId != device.vendorId)
    return runError("it was compiled for vendor ", *variant.vendorId,
                    ", and the device's is ", device.vendorId);
  if (variant.isForCappedLoops && device.loopIterationLimit == 0)
    return runError("it was compiled for a driver that cuts loops short");
  if (variant.subgroupSize && *variant.subgroupSize != device.subgroupSize)
    return runError("it was compiled for subgroups of ", *variant.subgroupSize,
                    ", and the device's have ", device.subgroupSize);
  if (1.0 * count[0] * count[1] * count[2] < 1.0 * variant.minWorkgroupTotal)
    return runError("it was compiled for at least ", variant.minWorkgroupTotal,
                    " workgroups");
  if (uint32_t missing = variant.features & ~device.features)
    return runError("it needs ", describeFeatures(missing), ", which ",
                    device.name, " lacks");
  KERNEL_TRY(checkLimit("bytes of shared memory", variant.sharedBytes,
                        device.maxSharedBytes));
  Extent dispatched = getDispatchedCount(variant, count);
  uint64_t invocations = 1;
  for (size_t axis = 0; axis < count.size(); ++axis) {
    KERNEL_TRY(checkLimit(sizeNames[axis], variant.workgroupSize[axis],
                          device.maxWorkgroupSize[axis]));
    invocations *= variant.workgroupSize[axis];
    if (count[axis] < variant.minWorkgroups[axis])
      return runError("it was compiled for at least ",
                      variant.minWorkgroups[axis], " ", countNames[axis],
                      ", and got ", count[axis]);
    if (!variant.gridOffset)
      KERNEL_TRY(checkLimit(countNames[axis], dispatched[axis],
                            device.maxWorkgroupCount[axis]));
  }
  return checkLimit("invocations in a workgroup", invocations,
                    device.maxInvocations);
}

static uint64_t getScratchBytesOfWorkgroup(const Variant &variant) {
  const Extent &size = variant.workgroupSize;
  return std::max<uint64_t>(1, variant.scratch->bytes * size[0] * size[1] *
                                   size[2]);
}

/// Each takes a binding and a set beyond the kernel's own.
static Status checkHiddenBuffers(const KernelLayout &kernel,
                                 const Variant &variant, const Device &device) {
  const KernelDeviceProperties &limits = device.getProperties();
  uint64_t buffers = std::ranges::count(
      kernel.parameters, Parameter::Kind::Buffer, &Parameter::kind);
  for (uint64_t set : variant.getHiddenSets()) {
    KERNEL_TRY(checkLimit("buffers", ++buffers, limits.maxBuffers));
    KERNEL_TRY(checkLimit("descriptor sets", set + 1, device.getMaxSets()));
  }
  if (!variant.scratch)
    return {};
  return checkLimit("bytes of private arrays in a workgroup",
                    getScratchBytesOfWorkgroup(variant), limits.maxBufferBytes);
}

static Status checkMatrixProducts(const Variant &variant,
                                  const Device &device) {
  for (const std::string &name : variant.matrixProducts)
    if (!device.hasMatrixProduct(name))
      return runError("it multiplies cooperative matrices as '", name,
                      "', which ", device.getProperties().name, " cannot");
  return {};
}

/// If none suits, gives the complaint of the last, which asks the least.
static Status chooseVariant(const KernelLayout &kernel,
                            const LaunchFacts &launch, const Device &device,
                            size_t &index) {
  if (kernel.variants.empty())
    return usageError("it has no variants");
  for (index = 0;; ++index) {
    const Variant &variant = kernel.variants[index];
    Status status = checkPreconditions(variant, launch);
    if (!status.failed())
      status = checkVariant(variant, launch.count, device.getProperties());
    if (!status.failed())
      status = checkHiddenBuffers(kernel, variant, device);
    if (!status.failed())
      status = checkMatrixProducts(variant, device);
    if (!status.failed() || index + 1 == kernel.variants.size())
      return status;
  }
}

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

static Status launch(KernelFunctionImpl &function, const Extent &count,
                     std::span<const KernelArgument> arguments) {
  const KernelLayout &kernel = *function.layout;
  Device &device = getDevice(*function.program);
  if (kernel.stage != "compute")
    return usageError("it is a ", kernel.stage,
                      " shader, and only a compute shader can be launched");
  KERNEL_TRY(checkArguments(function.program->owner, kernel, arguments));
  KERNEL_TRY(checkResources(kernel, device.getProperties()));
  LaunchFacts facts = {kernel.parameters, arguments, count,
                       device.getProperties().subgroupSize};
  // An empty launch needs nothing of the device, but is still the caller's.
  if (std::ranges::count(count, 0U))
    return kernel.variants.empty()
               ? Status()
               : checkPreconditions(kernel.variants.back(), facts);

  size_t index = 0;
  KERNEL_TRY(chooseVariant(kernel, facts, device, index));
  const Variant &variant = kernel.variants[index];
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

  KernelDeviceImpl &owner = *function.program->owner;
  Dispatch whole = {
      kernel, variant, arguments, {0, 0, 0}, getDispatchedCount(variant, count),
      count};
  Extent limits;
  std::ranges::copy(device.getProperties().maxWorkgroupCount, limits.begin());
  if (variant.scratch)
    KERNEL_TRY(addScratch(owner, whole, limits));
  if (!variant.output)
    return dispatchWhole(owner, *pipeline, whole, limits);
  KERNEL_TRY(owner.output.open(device, whole));
  // What it printed before it failed may say why.
  Status outcome = dispatchWhole(owner, *pipeline, whole, limits);
  Status printing = owner.output.close(device, whole);
  return outcome.failed() ? std::move(outcome) : std::move(printing);
}

KernelStatus kernelLaunch(KernelFunction function, uint32_t x, uint32_t y,
                          uint32_t z, const KernelArgument *arguments,
                          size_t argumentCount) {
  KERNEL_REQUIRE(function);
  if (argumentCount != 0)
    KERNEL_REQUIRE(arguments);
  return launch(*function, {x, y, z}, {arguments, argumentCount})
      .within("launching '", function->layout->name, "'")
      .release();
}
