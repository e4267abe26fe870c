//===- Layout.h - Describe kernels to a host --------------------*- C++ -*-===//
//
// Writes the JSON of docs/layout.md.
//
//===----------------------------------------------------------------------===//

#ifndef KERNEL_TARGET_SPIRV_LAYOUT_H
#define KERNEL_TARGET_SPIRV_LAYOUT_H

#include "kernel/Dialect/Kernel/IR/DataLayout.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVOps.h"

namespace mlir::kernel {

/// One way to run a kernel. The IR says it all; this outlasts the lowering.
struct VariantLayout {
  /// Takes all but the module and the features from the variant's code.
  VariantLayout(StringRef name, FuncOp code);

  std::string name;
  unsigned module = 0;
  std::array<int32_t, 3> workgroupSize;
  std::array<int32_t, 3> merge = {1, 1, 1};
  uint64_t sharedBytes;
  bool hasGridConstants;
  /// What to ask of a device that offers it.
  bool wantsFullSubgroups, wantsFloatControls;
  SmallVector<StringRef> features;
  std::optional<uint32_t> vendorId, subgroupSize;
  /// The names of the products of cooperative matrices that it makes.
  SmallVector<std::string, 0> matrixProducts;
  bool isForCappedLoops = false;
  /// It takes parameters that may overlap for distinct memory.
  bool needsDistinctBuffers = false;
  /// The descriptor set of the loop status, if it has one.
  std::optional<uint32_t> loopStatusSet;
  /// The descriptor set of the buffer for spilled variables, if it has one, and
  /// the bytes that an invocation needs of it.
  std::optional<uint32_t> scratchSet;
  uint64_t scratchBytes = 0;
  std::optional<uint64_t> minWorkgroupTotal;
  std::optional<std::array<int64_t, 3>> minWorkgroups;
  SmallVector<PreconditionAttr> preconditions;
  OutputLayout output;
};

struct KernelLayout {
  /// Gives the name, the stage and the parameters.
  FuncOp source;
  SmallVector<VariantLayout, 2> variants;
};

/// The names of the Vulkan features that `module` needs.
SmallVector<StringRef> getFeatures(spirv::ModuleOp module);

std::string writeLayout(ArrayRef<KernelLayout> kernels);

} // namespace mlir::kernel

#endif // KERNEL_TARGET_SPIRV_LAYOUT_H
