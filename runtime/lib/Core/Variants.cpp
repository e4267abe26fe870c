//===- Variants.cpp - Which form of a kernel suits a launch ---------------===//

#include "Core/Variants.h"

using namespace kernel;
using namespace kernel::runtime;

Status runtime::checkLimit(std::string_view what, uint64_t needed,
                           uint64_t limit) {
  if (needed <= limit)
    return {};
  return runError("it needs ", needed, " ", what, ", and the device allows ",
                  limit);
}

Status runtime::checkResources(const KernelLayout &kernel,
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

Extent runtime::getDispatchedCount(const Variant &variant, Extent count) {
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

uint64_t runtime::getScratchBytesOfWorkgroup(const Variant &variant) {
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

static Status checkSuits(const KernelLayout &kernel, const Variant &variant,
                         const LaunchFacts &launch, const Device &device) {
  if (variant.needsDistinctBuffers && launch.isInPlace)
    return runError("it was compiled for buffers that do not overlap");
  KERNEL_TRY(checkPreconditions(variant, launch));
  KERNEL_TRY(checkVariant(variant, launch.count, device.getProperties()));
  KERNEL_TRY(checkHiddenBuffers(kernel, variant, device));
  return checkMatrixProducts(variant, device);
}

Status runtime::chooseVariant(const KernelLayout &kernel,
                              const LaunchFacts &launch, const Device &device,
                              size_t &index) {
  if (kernel.variants.empty())
    return usageError("it has no variants");
  for (index = 0;; ++index) {
    Status status = checkSuits(kernel, kernel.variants[index], launch, device);
    if (!status.failed() || index + 1 == kernel.variants.size())
      return status;
  }
}

static bool namesCounts(const Claim &claim) {
  return claim.kind == Claim::Kind::WorkgroupCount ||
         std::ranges::any_of(claim.operands, namesCounts);
}

static bool dependsOnCounts(const Variant &variant) {
  return variant.gridOffset || variant.merge != Extent{1, 1, 1} ||
         std::ranges::max(variant.minWorkgroups) > 1 ||
         variant.minWorkgroupTotal > 1 || variant.scratch || variant.output ||
         std::ranges::any_of(variant.preconditions, namesCounts,
                             &Precondition::test);
}

std::optional<size_t> runtime::chooseIndirectVariant(const KernelLayout &kernel,
                                                     const LaunchFacts &launch,
                                                     const Device &device) {
  bool capsLoops = device.getProperties().loopIterationLimit != 0;
  for (size_t index = 0; index < kernel.variants.size(); ++index) {
    const Variant &variant = kernel.variants[index];
    if (!dependsOnCounts(variant)) {
      if (!checkSuits(kernel, variant, launch, device).failed())
        return index;
    } else if (variant.scratch || (variant.isForCappedLoops && capsLoops)) {
      // It is not there for speed, so those after it cannot stand in.
      return std::nullopt;
    }
  }
  return std::nullopt;
}
