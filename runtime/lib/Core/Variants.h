//===- Variants.h - Which form of a kernel suits a launch -------*- C++ -*-===//

#ifndef KERNEL_RUNTIME_LIB_CORE_VARIANTS_H
#define KERNEL_RUNTIME_LIB_CORE_VARIANTS_H

#include "Support/Preconditions.h"
#include "kernel-runtime/Device.h"

namespace kernel::runtime {

/// Fails with both numbers if `needed` is more than `limit`.
Status checkLimit(std::string_view what, uint64_t needed, uint64_t limit);
/// What every variant of `kernel` asks of a device.
Status checkResources(const KernelLayout &kernel,
                      const KernelDeviceProperties &device);

/// If none suits, gives the complaint of the last, which asks the least.
Status chooseVariant(const KernelLayout &kernel, const LaunchFacts &launch,
                     const Device &device, size_t &index);
/// The same where only the device will know the counts, for which `launch` has
/// ones. Gives nothing if the host must know them.
std::optional<size_t> chooseIndirectVariant(const KernelLayout &kernel,
                                            const LaunchFacts &launch,
                                            const Device &device);

/// The source's counts, after the variant's merging.
Extent getDispatchedCount(const Variant &variant, Extent count);
uint64_t getScratchBytesOfWorkgroup(const Variant &variant);

} // namespace kernel::runtime

#endif // KERNEL_RUNTIME_LIB_CORE_VARIANTS_H
