//===- Replay.h - Run workgroups, all invocations in step -------*- C++ -*-===//
//
// A small interpreter that runs each op for all invocations of a workgroup
// before the next, and remembers who last touched each scalar. Two touches that
// no barrier parts are a race, whichever came first in this one schedule.
//
// Every value has a *trust*, the worst of those that it came from:
//
//   Certain   the same in every launch: ids, constants
//   Chosen    follows from the inputs that this run was given
//   Unknown   what the run cannot tell, such as an atomic's result
//
// An access whose place is unknown is left out, and a branch whose test is
// unknown is taken to hold any barrier that it might. So it errs by missing
// races, and one that it reports is real.
//
//===----------------------------------------------------------------------===//

#ifndef KERNEL_LIB_ANALYSIS_RACES_REPLAY_H
#define KERNEL_LIB_ANALYSIS_RACES_REPLAY_H

#include "kernel/Analysis/Races/Witness.h"
#include "kernel/Analysis/Solver/Enumerator.h"
#include "llvm/ADT/BitVector.h"

namespace mlir::kernel {

class Replay {
public:
  Replay(FuncOp kernel, const Inputs &inputs);

  /// Runs as much of a workgroup as `steps` pay for. `isCertain` says that
  /// every launch has this workgroup.
  void run(std::array<uint32_t, 3> workgroup, bool isCertain, int64_t steps);

  /// The first certain race, or else the first.
  const std::optional<Witness> &getWitness() const { return witness; }
  /// Whether an access missed a buffer that it would hit at the usual length.
  bool hasMissedBuffer() const { return missedBuffer; }

private:
  enum class Trust : uint8_t { Certain, Chosen, Unknown };

  /// A value, for each invocation.
  struct Lanes {
    std::vector<uint64_t> bits;
    Trust trust = Trust::Certain;
  };
  /// Who runs a block, and how sure that is.
  struct Mask {
    llvm::BitVector active;
    Trust trust = Trust::Certain;
  };
  struct Touch {
    Operation *op = nullptr;
    uint32_t workgroup = 0, lane = 0;
    uint64_t time = 0;
    Trust trust = Trust::Certain;
  };
  struct Cell {
    std::optional<uint64_t> bits;
    /// The last store, and the last other accesses of two invocations.
    Touch store, loads[2], atomics[2];
  };
  struct Memory {
    DenseMap<uint64_t, Cell> cells;
    Trust trust = Trust::Certain;
  };
  /// When each invocation last fenced a space, and up to when a barrier has
  /// ordered its accesses there.
  struct Order {
    std::vector<uint64_t> fenced, ordered;
  };

  Lanes &define(Value value, Trust trust);
  void assign(ValueRange targets, ValueRange sources, const Mask &mask);
  Mask narrow(const Mask &mask, const Lanes &test, bool wanted);
  void run(Block &block, const Mask &mask);
  void runIf(scf::IfOp op, const Mask &mask);
  void runFor(scf::ForOp op, Mask mask);
  void runWhile(scf::WhileOp op, Mask mask);
  void noteChoice(Operation *op, Trust trust);
  void skip(Operation *op);
  void runId(IdOp id);
  void runArithmetic(Operation *op);
  void synchronize(Operation *op, const Mask &mask);

  Lanes getLength(Value root, Type type);
  uint64_t getInitial(Value root, Type type, uint64_t offset, Trust &trust);
  void runAccess(AccessOpInterface access, const Mask &mask);
  uint64_t perform(AccessOpInterface access, unsigned lane, uint64_t former);
  void check(Cell &cell, Touch touch, bool keepsValue);
  void report(const Touch &earlier, const Touch &later, Trust trust);

  FuncOp kernel;
  Inputs inputs;
  unsigned size;
  /// Races here may be hand-overs, which a run cannot tell.
  Spaces fencedSpaces = Spaces::None;
  Budget budget{0};
  uint64_t time = 1;
  /// When a branch that the inputs decide last ran or avoided a barrier.
  uint64_t lastChosenBarrier = 0;
  SmallVector<std::pair<std::array<uint32_t, 3>, bool>> workgroups;
  DenseMap<Value, Lanes> values;
  DenseMap<Value, Memory> memories;
  DenseMap<Spaces, Order> orders;
  std::optional<Witness> witness;
  bool missedBuffer = false;
};

} // namespace mlir::kernel

#endif // KERNEL_LIB_ANALYSIS_RACES_REPLAY_H
