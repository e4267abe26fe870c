//===- Inputs.h - All that one run is given ---------------------*- C++ -*-===//

#ifndef KERNEL_ANALYSIS_RACES_INPUTS_H
#define KERNEL_ANALYSIS_RACES_INPUTS_H

#include "kernel/Dialect/Kernel/IR/KernelOps.h"
#include "llvm/ADT/MapVector.h"

namespace mlir::kernel {

/// The inputs of a run, where the launch's facts leave them open: a filling for
/// all parameters, and the exceptions to it. Each can be said in flags.
struct Inputs {
  static constexpr uint32_t usualLength = 1 << 16;
  static constexpr uint32_t imageSide = 256;
  /// The interpreter's, if it is told none.
  static constexpr unsigned usualSubgroupSize = 32;

  /// Of an array in elements, or of a side of an image.
  uint32_t getLength(Value root, unsigned axis = 0) const;
  uint64_t countScalars(Value parameter) const;
  /// The bits that a scalar of `type` starts with, by its position among all
  /// those of `parameter`.
  uint64_t getScalar(Value parameter, uint64_t position, Type type) const;

  LaunchAttr launch;
  std::array<uint32_t, 3> workgroupCount;
  /// The length of each buffer that has none.
  uint32_t length = usualLength;
  /// The value of every scalar of every uniform.
  uint32_t uniform = 0;
  /// Buffers hold 0, 1, 2 and so on, or else zeros.
  bool counts = true;
  /// In place of either, they hold what `random:N` gives.
  bool isRandom = false;
  unsigned subgroupSize = usualSubgroupSize;

  /// By parameter and axis.
  llvm::MapVector<std::pair<Value, unsigned>, uint32_t> lengths;
  /// Integers, by parameter and position. Their parameters are written out in
  /// full, so keep those short.
  llvm::MapVector<std::pair<Value, uint64_t>, uint64_t> scalars;
  /// The buffers that hold zeros, whatever the others hold.
  SmallVector<Value> zeroed;
};

/// The buffers that an atomic takes a result from. A kernel may count on the
/// host to clear its counters, flags and locks, so they are `zeroed`.
SmallVector<Value> getCounters(FuncOp kernel);

/// What `launch`, which may be null, says of a length that no type fixes.
std::optional<uint64_t> getLengthFact(LaunchAttr launch, Value parameter,
                                      unsigned axis);

/// The flags with which `kernelc run` gives `kernel` these inputs.
std::string getFlags(FuncOp kernel, const Inputs &inputs);

} // namespace mlir::kernel

#endif // KERNEL_ANALYSIS_RACES_INPUTS_H
