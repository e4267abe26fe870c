//===- Interpreter.h - The reference device ---------------------*- C++ -*-===//
//
// The interpreter runs kernels of the legal form behind the runtime's C API. It
// is the judge of the optimiser, so it shares no reasoning with the analyses.
// docs/interpreter.md describes what it detects.
//
//===----------------------------------------------------------------------===//

#ifndef KERNEL_INTERPRETER_INTERPRETER_H
#define KERNEL_INTERPRETER_INTERPRETER_H

#include "kernel-runtime/Device.h"
#include "mlir/IR/Location.h"

#include <array>
#include <vector>

namespace mlir::kernel {

struct InterpreterOptions {
  static constexpr uint32_t maxSubgroupSize = 128;

  /// From 1 to `maxSubgroupSize`.
  uint32_t subgroupSize = 32;
  /// With 0, invocations and workgroups run in the order of their ids.
  uint64_t seed = 0;
  /// How many steps a launch may take without a workgroup finishing.
  uint64_t stepLimit = 2'000'000'000;
  bool countsBankConflicts = false;
  /// The global id of an invocation whose values are printed on stderr.
  std::optional<std::array<uint32_t, 3>> traced;
};

/// One side of a race.
struct RacingAccess {
  Location location;
  bool writes;
  bool isAtomic;
  std::array<uint32_t, 3> workgroup;
  std::array<uint32_t, 3> localId;
};

struct ObservedRace {
  std::string kernel;
  /// The user's name for the variable or parameter, and the path into it, such
  /// as `[3].mass`.
  std::string memory;
  std::string element;
  /// In the order in which they happened to run.
  RacingAccess first;
  RacingAccess second;
};

/// What all the launches on one interpreter have shown.
struct InterpreterFindings {
  std::vector<::kernel::runtime::Counter> getCounters() const;
  /// Prints a line `NAME: N` for each counter.
  void printCounters(raw_ostream &stream) const;

  /// One for each pair of source lines in a launch.
  std::vector<ObservedRace> races;
  uint64_t divergentBarriers = 0;
  /// Accesses out of range that were `in_bounds`, and so unchecked on a device.
  uint64_t brokenPromises = 0;

  uint64_t launches = 0;
  uint64_t workgroups = 0;
  uint64_t operations = 0;
  uint64_t workgroupBarriers = 0;
  uint64_t subgroupBarriers = 0;
  uint64_t fences = 0;
  uint64_t outOfRange = 0;
  uint64_t bankConflicts = 0;
  /// Scalars and texels, by `Space`.
  std::array<uint64_t, 5> loads = {};
  std::array<uint64_t, 5> stores = {};
  std::array<uint64_t, 5> atomics = {};
};

/// Makes a device whose bundles hold the text of kernels in place of SPIR-V.
/// It reports through the diagnostics of `context`, and as data in `findings`;
/// both must outlive it. A launch that races fails with `KERNEL_STATUS_RACE`.
KernelDevice createInterpreter(MLIRContext *context,
                               const InterpreterOptions &options,
                               InterpreterFindings &findings);

} // namespace mlir::kernel

#endif // KERNEL_INTERPRETER_INTERPRETER_H
