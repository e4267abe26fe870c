//===- Preconditions.h - What a launch must satisfy -------------*- C++ -*-===//

#ifndef KERNEL_RUNTIME_LIB_SUPPORT_PRECONDITIONS_H
#define KERNEL_RUNTIME_LIB_SUPPORT_PRECONDITIONS_H

#include "kernel-runtime/Layout.h"

#include <span>

namespace kernel::runtime {

/// By its name in a layout.
std::optional<Claim::Kind> findClaimKind(std::string_view name);
size_t getOperandCount(Claim::Kind kind);

/// Finds where each leaf of `claim` lies among `parameters`.
Status resolveLeaves(const std::vector<Parameter> &parameters, Claim &claim);

/// What decides the leaves of a claim. The arguments suit the parameters.
struct LaunchFacts {
  const std::vector<Parameter> &parameters;
  std::span<const KernelArgument> arguments;
  Extent count;
  uint32_t subgroupSize;
  /// Whether something that is written has a second name.
  bool isInPlace = false;
};

/// Fails, with the test and its values, unless all of them are known to hold.
Status checkPreconditions(const Variant &variant, const LaunchFacts &launch);

} // namespace kernel::runtime

#endif // KERNEL_RUNTIME_LIB_SUPPORT_PRECONDITIONS_H
