//===- Replay.h - Run workgroups, all invocations in step -------*- C++ -*-===//
//
// A small interpreter that runs each op for the invocations that reach it, its
// *lanes*, before the next, and remembers who last touched each scalar. Two
// touches that nothing orders are a race, whichever came first in this one
// schedule. Up to its first race, it computes what `--interpret` does.
//
// A value has the *marks* of all those that it came from. With none, it is the
// same in every launch. An access whose place is marked unknown is left out,
// and a branch whose test is unknown is taken to hold any barrier that it
// might. So a replay errs by missing races, and one that it reports is real.
//
//===----------------------------------------------------------------------===//

#ifndef KERNEL_LIB_ANALYSIS_RACES_REPLAY_H
#define KERNEL_LIB_ANALYSIS_RACES_REPLAY_H

#include "ReplayOrder.h"
#include "kernel/Analysis/Races/Witness.h"
#include "kernel/Dialect/Kernel/IR/Operator.h"

namespace mlir::kernel {

using WorkgroupId = std::array<uint32_t, 3>;

/// Of those that `launch`, which may be null, stands for.
inline bool isInEveryLaunch(const WorkgroupId &id, LaunchAttr launch) {
  return llvm::all_of(llvm::seq(3U), [&](unsigned axis) {
    return id[axis] == 0 || (launch && launch.getGroups()[axis] >= 0);
  });
}

/// Those worth a run, in the order of the launch: the `named` ones if there are
/// any, and else the first, its neighbours and the last. A small grid runs
/// whole.
SmallVector<WorkgroupId> chooseWorkgroups(const WorkgroupId &counts,
                                          ArrayRef<WorkgroupId> named = {});

/// For the kinds that combine two integers.
Operator getOperator(AtomicKind kind);

/// A comparison that kept a run out of a block, and that other inputs may turn.
struct Obstacle {
  Block *block;
  /// An `arith.cmpi` or an `scf.for`. Either compares its first two operands,
  Operation *test;
  /// which were these.
  std::array<int64_t, 2> numbers;
};

class Replay {
public:
  struct Request {
    Inputs inputs;
    /// In the order of the launch.
    SmallVector<WorkgroupId> workgroups;
    /// What each may take, and all together. A step is one op in one lane.
    int64_t stepsEach, steps;
    /// Go on past a race that depends on the inputs.
    bool onlyCertain = false;
    /// The memories that an earlier run saw racing. Nothing is known of what
    /// they hold, and their races are not looked for.
    DenseSet<Value> raced;
    /// Those whose atomics an earlier run could not keep in order.
    DenseSet<Value> misordered;
  };

  struct Outcome {
    /// The first certain race if that was asked for, or else the first.
    std::optional<Witness> witness;
    /// Whether the inputs made one of its indices overflow.
    bool overflows = false;
    /// If not null, the run went by wrong results of the atomics on this
    /// memory, and shows nothing.
    Value misordered;
    DenseSet<Block *> entered;
    /// Of blocks that were never entered.
    SmallVector<Obstacle> obstacles;
    /// The lengths at which buffers would hold the elements that were missed.
    llvm::MapVector<Value, uint32_t> neededLengths;
    int64_t steps = 0;
  };

  static bool canRun(FuncOp kernel);
  explicit Replay(FuncOp kernel);

  Outcome run(const Request &request);

private:
  using Marks = uint8_t;
  enum Mark : Marks {
    /// It follows from the inputs that this run was given.
    Chosen = 1,
    /// The run cannot tell it.
    Unknown = 2,
    /// A float whose last bits depend on how it is computed.
    Rounded = 4,
    /// An integer that is not the true result, if all on its way are taken for
    /// signed; and if for unsigned. With both, it has overflowed.
    WrongIfSigned = 8,
    WrongIfUnsigned = 16,
    Overflowed = WrongIfSigned | WrongIfUnsigned,
    /// What a test, or an index, passes on to what it decides.
    Deciding = Chosen | Unknown
  };

  /// A value, by local index. Only the lanes that defined it have one.
  struct Column {
    std::vector<uint64_t> bits;
    Marks marks = 0;
  };
  /// Who runs a block, in rising order, and the marks of the tests around it.
  struct Mask {
    std::vector<uint32_t> lanes;
    Marks marks = 0;
  };
  struct Touch : ReplayOrder::Event {
    /// Of its place.
    Marks marks = 0;
  };
  struct Cell {
    std::optional<uint64_t> bits;
    /// The last store, and two other accesses of each kind.
    Touch store, loads[2], atomics[2];
    /// A store that the last would race with, were the element ever read.
    Touch equalStore;
  };
  struct Memory {
    DenseMap<uint64_t, Cell> cells;
    /// Of private memory, which needs no more.
    DenseMap<uint64_t, uint64_t> scalars;
    Marks marks = 0;
    /// Whether the interpreter may run its atomics in another order.
    bool isShuffled = false;
    /// Whether one has changed it.
    bool isSignalled = false;
    /// When an atomic last gave a result that is known.
    uint32_t lastResult = 0;
  };
  /// Where an access is, for the lanes that have it in range.
  struct Places {
    SmallVector<std::pair<uint32_t, uint64_t>, 0> offsets;
    Marks marks = 0;
  };

  // Control flow, in Replay.cpp.
  bool spend(int64_t steps);
  bool isOver() const;
  void runWorkgroup(const WorkgroupId &id, int64_t steps);
  Column &define(Value value, Marks marks);
  void assign(ValueRange targets, ValueRange sources, const Mask &mask);
  Mask narrow(const Mask &mask, const Column &test, bool wanted);
  void run(Block &block, const Mask &mask);
  void runIf(scf::IfOp op, const Mask &mask);
  void runFor(scf::ForOp op, Mask mask);
  void runWhile(scf::WhileOp op, Mask mask);
  void countTrip();
  void noteChoice(Operation *op, Marks marks);
  void skip(Operation *op, const Mask &mask);
  void runBarrier(BarrierOp barrier, const Mask &mask);

  // Obstacles, in ReplayObstacles.cpp.
  void noteMissed(Block &block, Value test, uint32_t lane);
  void noteObstacle(Block &block, Operation *test, uint32_t lane);
  SmallVector<Value> getCauses(Value test, uint32_t lane);

  // Values, in ReplayValues.cpp, ReplayFloats.cpp and ReplaySubgroups.cpp.
  uint32_t getId(IdKind kind, unsigned axis, uint32_t lane);
  void runId(IdOp id, const Mask &mask);
  void fill(Value value, uint64_t bits, const Mask &mask);
  void runArithmetic(Operation *op, const Mask &mask);
  void runIntegers(Value value, const Application &application,
                   const Mask &mask);
  void runUnary(Operation *op, const Mask &mask);
  void runLookup(LookupOp lookup, const Mask &mask);
  void runMulHigh(MulHighOp high, const Mask &mask);
  static Marks findOverflow(Operator which, const Column &lhs,
                            const Column &rhs, const Mask &mask);
  void runFloats(Operation *op, const Mask &mask);
  static bool mayBeEqual(Type type, uint64_t lhs, uint64_t rhs, Marks marks);
  void runSubgroupOp(Operation *op, const Mask &mask);
  void combine(CombineOp op, ArrayRef<uint32_t> lanes);
  void shuffle(ShuffleOp op, ArrayRef<uint32_t> lanes);
  void ballot(BallotOp op, ArrayRef<uint32_t> lanes);

  // Accesses, in ReplayMemory.cpp and ReplayAtomics.cpp.
  Marks getOperandMarks(Operation *op);
  Places locate(AccessOpInterface access, const Mask &mask);
  uint64_t getInitial(Value root, Type type, uint64_t offset, Marks &marks);
  void runAccess(AccessOpInterface access, const Mask &mask);
  void runLoad(LoadOp load, const Places &places);
  void runStore(StoreOp store, const Places &places);
  void runTile(TileOpInterface tile, const Places &places);
  void runAtomic(AtomicOp atomic, const Places &places);
  void shuffleAtomics(Value root);
  void overtake(Value root);
  bool mayWaitForever(scf::WhileOp loop);

  // Races, in ReplayRaces.cpp.
  Touch touch(AccessOpInterface access, Cell &cell, uint32_t lane, Marks marks,
              bool keepsValue = false);
  bool isUnordered(const Touch &earlier, const Touch &now, Spaces space);
  void remember(MutableArrayRef<Touch> recent, const Touch &now, Spaces space);
  void report(const Touch &first, const Touch &second, const Touch &now,
              Marks marks = 0);

  FuncOp kernel;
  unsigned size;
  ArrayRef<int32_t> extents;
  ReplayOrder order;
  DenseMap<Value, Column> values;
  DenseMap<Operation *, std::optional<Application>> applications;

  // Of one run.
  const Request *request = nullptr;
  Outcome outcome;
  DenseMap<Value, Memory> memories;
  /// The blocks that have an obstacle.
  DenseSet<Block *> missed;
  uint32_t time = 0;
  /// How far the element being touched lies past the path of its op.
  uint64_t placeInTile = 0;
  /// When a branch that the inputs decide last ran or avoided a barrier.
  uint32_t lastChosenBarrier = 0;
  /// Whether each earlier workgroup of the launch was run, to its end.
  bool followsAllEarlier = true;

  // Of one workgroup.
  uint8_t workgroup = 0;
  Marks workgroupMarks = 0;
  int64_t stepsLeft = 0;
  /// Whether the interpreter might not get further with these inputs.
  bool isStuck = false;
  uint64_t trips = 0;
  uint32_t lastBarrier = 0;
  /// Whether the interpreter, since the last barrier, has run each invocation
  /// before it started the next.
  bool takesTurns = true;
  /// Whether an atomic's result was taken since then.
  bool restsOnTurns = false;
};

} // namespace mlir::kernel

#endif // KERNEL_LIB_ANALYSIS_RACES_REPLAY_H
