//===- Recording.h - What an application did with a module ------*- C++ -*-===//

#ifndef KERNEL_DRIVER_RECORDING_H
#define KERNEL_DRIVER_RECORDING_H

#include "kernel/Dialect/Kernel/IR/KernelOps.h"
#include "llvm/Support/Error.h"

#include <map>

namespace mlir::kernel {

/// A `NAME.pipeline.json` of `kernelc record`; docs/imports.md has its keys.
struct Recording {
  /// A set, and a binding in it.
  using Binding = std::array<uint32_t, 2>;
  struct Overlap {
    auto operator<=>(const Overlap &) const = default;

    Binding first, second;
    /// Whether both start at the same byte.
    bool isExact;
  };
  struct Dispatch {
    /// Empty if a buffer held them.
    std::vector<int64_t> groups;
    /// By word; one that was never set is absent.
    std::vector<std::optional<uint32_t>> pushConstants;
    std::map<Binding, uint64_t> bytes;
    std::vector<Overlap> overlaps;
  };

  static llvm::Expected<Recording> parse(StringRef text);

  std::string entryPoint;
  /// The bits of each value, by its id.
  std::map<uint32_t, uint64_t> specializations;
  std::optional<unsigned> subgroupSize;
  std::vector<Dispatch> dispatches;
};

/// Copies of `kernel`, which must be checked, whose launches are the recorded
/// dispatches: one for each way in which their bindings overlap. What `given`
/// says, if it is not null, takes the place of what was recorded. They are for
/// verdicts alone.
SmallVector<OwningOpRef<FuncOp>>
applyRecording(FuncOp kernel, const Recording &recording, LaunchAttr given);

} // namespace mlir::kernel

#endif // KERNEL_DRIVER_RECORDING_H
