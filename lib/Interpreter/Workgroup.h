//===- Workgroup.h - The invocations of one workgroup -----------*- C++ -*-===//
//
// Each invocation runs by itself until it must meet others, or has looped for
// long enough. When all the lanes of a subgroup wait, those that are earliest
// in the program go on together: with structured control flow, these are
// exactly the lanes that a GPU would have active there.
//
//===----------------------------------------------------------------------===//

#ifndef KERNEL_LIB_INTERPRETER_WORKGROUP_H
#define KERNEL_LIB_INTERPRETER_WORKGROUP_H

#include "BankConflicts.h"
#include "Launch.h"
#include "llvm/ADT/BitVector.h"

namespace mlir::kernel::interpreter {

class Workgroup {
public:
  enum class Outcome { Finished, Spinning, Diverged, Endless };

  explicit Workgroup(Launch &launch)
      : launch(launch), program(launch.program), grid(launch.grid),
        findings(launch.findings), ordering(program, grid, launch.releases) {}

  /// Fails if the host has no room.
  LogicalResult allocate();
  /// Makes this the workgroup with that number. It may have been another.
  void start(uint32_t number);
  Outcome run();

private:
  enum class State : uint8_t { Ready, Waiting, Finished };

  struct Invocation {
    Bits *registers;
    char *privateBytes;
    uint32_t local;
    Triple localId;
    /// Its next instruction, or the `Meet` at which it waits.
    uint32_t address = 0;
    State state = State::Ready;
    bool isTraced = false;
    /// It lets others run once this is spent.
    int64_t fuel = 0;
    /// The loop in which it last did so.
    Operation *loop = nullptr;
  };

  static constexpr int64_t fullFuel = 1 << 16;

  // Invocation.cpp
  template <bool IsTraced>
  void execute(Invocation &invocation);
  Bits getId(const Invocation &invocation, IdKind kind, unsigned axis) const;
  Bits getLength(uint32_t memory, unsigned axis) const;
  /// These give null for what is out of range.
  char *locate(Invocation &invocation, uint32_t access);
  char *locateTexel(Invocation &invocation, uint32_t access);
  void touch(const Invocation &invocation, uint32_t access, const char *address,
             bool changes);
  void noteDefined(const Invocation &invocation, uint32_t access,
                   const char *address);
  Bits load(Invocation &invocation, uint32_t access);
  void store(Invocation &invocation, uint32_t access, Bits value);
  Bits change(Invocation &invocation, uint32_t access, Bits first, Bits second);
  void print(const Invocation &invocation, const Print &site);
  void loadTexel(Invocation &invocation, uint32_t access, Bits *texel);
  void storeTexel(Invocation &invocation, uint32_t access, const Bits *texel);

  // Collectives.cpp
  using Lanes = SmallVector<Invocation *, 32>;
  const Meeting &getMeeting(const Invocation &invocation) const {
    return program.meetings[program.code[invocation.address].c];
  }
  /// Orders two waiting invocations by how far they have come.
  std::strong_ordering compareProgress(const Invocation &left,
                                       const Invocation &right) const;
  /// Reports it unless all of `members` wait where `first` does.
  bool allMeet(const Invocation &first, ArrayRef<Invocation> members);
  void resume(Invocation &invocation);
  void combine(CombineOp op, const Lanes &lanes);
  void shuffle(ShuffleOp op, const Lanes &lanes);
  void ballot(const Lanes &lanes);
  void elect(const Lanes &lanes);
  /// Each fails on a divergent barrier.
  LogicalResult meetInSubgroup(uint32_t subgroup);
  LogicalResult meetInWorkgroup();

  // Fragments.cpp
  /// A lane's elements. In a matrix read row by row, element `n` is in the lane
  /// `n % subgroupSize`.
  using Share = SmallVector<Bits, 8>;
  Share getShare(const Invocation &lane, unsigned operand) const;
  void setShare(Invocation &lane, Share share);
  /// The whole matrix that `lanes` hold as an operand.
  SmallVector<Bits, 0> gather(const Lanes &lanes, unsigned operand) const;
  void scatter(const Lanes &lanes, ArrayRef<Bits> matrix);
  /// Null if it is out of range.
  char *touchInTile(TileOpInterface tile, const Lanes &lanes, int64_t element);
  void runTile(TileOpInterface tile, const Lanes &lanes);
  void runInLane(Operation *op, Invocation &lane);
  void runFragmentOp(Operation *op, const Lanes &lanes);

  // Workgroup.cpp
  void clearSharedMemory();
  void countBankConflicts();
  /// Runs each invocation that is ready, once.
  LogicalResult runRound();

  Launch &launch;
  const Program &program;
  const Grid &grid;
  InterpreterFindings &findings;
  Ordering ordering;
  Triple id = {};
  /// One for each of the program's memories.
  std::vector<BoundMemory> bindings;
  std::vector<Invocation> invocations;
  std::vector<uint32_t> order;
  Pages<Bits> registers;
  Pages<char> privateBytes;
  Pages<char> sharedBytes;
  /// For the first byte of each scalar of shared memory, whether it was
  /// written.
  llvm::BitVector definedBytes;
  /// A fragment's register holds a position here. The first is all zeros.
  std::vector<Share> shares;
  std::optional<BankConflicts> bankConflicts;

  // What the current round has seen.
  const Invocation *looping = nullptr;
  bool pollsDevice = false;
};

} // namespace mlir::kernel::interpreter

#endif // KERNEL_LIB_INTERPRETER_WORKGROUP_H
