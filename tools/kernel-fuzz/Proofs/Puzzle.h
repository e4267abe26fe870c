//===- Puzzle.h - A kernel that is hard to prove ----------------*- C++ -*-===//

#ifndef KERNEL_TOOLS_KERNEL_FUZZ_PROOFS_PUZZLE_H
#define KERNEL_TOOLS_KERNEL_FUZZ_PROOFS_PUZZLE_H

#include "../Sample.h"
#include "kernel/Dialect/Kernel/IR/KernelOps.h"

namespace kernelfuzz {

/// A clsl kernel whose freedom from races turns on its uniforms, lengths and
/// counts. Where a sample comes with one launch, this is run in many.
struct Puzzle {
  /// Its first parameters. The buffers `in`, `counters` and `out` follow.
  static constexpr std::array<llvm::StringLiteral, 4> uniforms = {"w", "h", "d",
                                                                  "n"};
  static constexpr uint32_t inputLength = 8, counterCount = 2;

  uint32_t getWidth() const { return llvm::product_of(workgroupSize); }
  /// That of the uniforms, and of all that indices are made of.
  llvm::StringRef getType() const { return isSigned ? "int" : "uint"; }
  std::string getSource() const;

  uint64_t seed = 0;
  std::array<uint32_t, 3> workgroupSize = {1, 1, 1};
  /// It tells workgroups apart along so many axes.
  unsigned axes = 1;
  bool isSigned = false;
  /// Even without a race, its output may change with the schedule.
  bool dependsOnOrder = false;
  /// The uniforms with which the time of a run grows.
  std::array<bool, 4> countsTrips = {};
  Statements preconditions = {};
  Statements body = {};
};

struct PuzzleLaunch {
  /// As `kernelc run` would be told.
  std::string getFlags(const Puzzle &puzzle) const;

  std::array<uint32_t, 3> groups = {1, 1, 1};
  uint32_t subgroupSize = 32;
  std::array<uint32_t, 4> uniforms = {};
  std::array<uint32_t, Puzzle::inputLength> input = {};
  /// What each counter starts at.
  uint32_t firstTicket = 0;
  /// Of `out`.
  uint32_t length = 1;
};

/// The same seed gives the same puzzle on every machine.
Puzzle generatePuzzle(uint64_t seed);

/// Launches at edge values, which satisfy the preconditions of `kernel`, and of
/// which a verdict with no launch speaks.
std::vector<PuzzleLaunch> chooseLaunches(const Puzzle &puzzle,
                                         mlir::kernel::FuncOp kernel);

} // namespace kernelfuzz

#endif // KERNEL_TOOLS_KERNEL_FUZZ_PROOFS_PUZZLE_H
