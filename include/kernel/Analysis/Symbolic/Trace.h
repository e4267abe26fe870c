//===- Trace.h - What one invocation does, in order -------------*- C++ -*-===//
//
// A trace is a kernel evaluated for an invocation whose ids are symbols. Small
// loops of constant length are unrolled, and every other has a symbol for its
// trip. Control flow stays only around barriers. Elsewhere invocations need not
// keep step, so both arms of a branch follow each other, each under its guard:
//
//   if (me < 8) a[me] = 1            write a[local.x], if local.x < 8
//   else        b[me] = 2            write b[local.x], if 8 <= local.x
//   for (i < n) { read; barrier }    loop { read; barrier }
//
// Whatever a real invocation does is a step, for some values of the symbols.
// The converse fails: a step may have values, or a reach, that no run gives it.
// So what no step can do cannot happen, and what one can do only might.
//
//===----------------------------------------------------------------------===//

#ifndef KERNEL_ANALYSIS_SYMBOLIC_TRACE_H
#define KERNEL_ANALYSIS_SYMBOLIC_TRACE_H

#include "kernel/Analysis/Symbolic/Term.h"
#include "kernel/Dialect/Kernel/IR/KernelOps.h"

namespace mlir::kernel {

/// The least that Vulkan lets a device have along an axis.
constexpr int64_t usualWorkgroupCount = 65535;

struct TraceOptions {
  /// Take for granted what a verdict may, and an optimisation may not: that a
  /// count which is not known is usual, and with no `launch` its axes too.
  bool assumeUsualLaunch = false;
  /// What is known of the launch, if anything.
  LaunchAttr launch;
  /// Trace private and unwritten memory too.
  bool allAccesses = false;
  /// Keep what is known of each value.
  bool allValues = false;
  /// Trace the places where a barrier could be put.
  bool places = false;
  /// Take it that all invocations read the same value from one place, by these.
  const DenseSet<Operation *> *stableLoads = nullptr;
  /// How many places a block has at most from one barrier to the next, besides
  /// its end.
  unsigned maxPlacesInRow = UINT_MAX;
  /// Who goes in step. With `Subgroup`, its barriers are steps too, and what it
  /// agrees on has the variance `Workgroup`.
  Scope scope = Scope::Workgroup;
  /// The size of the subgroups, of which all but the last are then full.
  std::optional<unsigned> subgroupSize;
  /// Take these for granted, as well as the kernel's own preconditions.
  SmallVector<ClaimAttr, 0> claims;
  /// For those who ask about the trace: two accesses count as apart if they
  /// meet only where one of their indices overflows. That proves nothing.
  bool ignoresOverflow = false;
  /// Likewise: look for the races of this memory alone, if it is given.
  Value onlyMemory;
  /// Likewise: two stores of one value conflict too.
  bool countsEqualStores = false;
  /// Likewise: give a hard question the time that a user who asked for a proof
  /// will wait, and not the little that each compile can spare.
  bool isPatient = false;
};

struct Step;

/// Steps that follow each other with no choice between.
struct Sequence {
  std::vector<Step *> steps;
  /// The branch or loop that this is part of, if any.
  Step *owner = nullptr;
};

/// One thing that an invocation does. An op in an unrolled loop has a step for
/// each trip. A *place* is where a barrier could be put.
struct Step {
  enum class Kind { Access, Barrier, Fence, Place, Branch, Loop };

  /// Null if the op is opaque. That is a fence step, and then an access with no
  /// indices for each root that it can reach.
  AccessOpInterface getAccess() const {
    return isOpaque ? nullptr : cast<AccessOpInterface>(op);
  }
  Value getRoot() const { return root; }
  Space getSpace() const { return cast<RefType>(root.getType()).getSpace(); }

  Kind kind;
  /// For a place, the op that a barrier would stand before.
  Operation *op;
  Sequence *parent;
  /// Within its sequence.
  unsigned position;

  /// Holds whenever an invocation gets here.
  TermRef reach = nullptr;
  /// The part of `reach` that comes from within its own sequence.
  TermRef ownReach = nullptr;
  /// Holds here too, though nothing tests it: the preconditions, and what is
  /// known of ids and of the loops so far.
  TermRef facts = nullptr;

  // Of an access.
  Value root;
  /// The same for all roots that may overlap.
  Value memory;
  bool writes = false, isOpaque = false;
  SmallVector<TermRef, 2> indices;
  /// Holds if no index is out of range.
  TermRef inRange = nullptr;
  /// `reach`, and `inRange` as far as lengths are known.
  TermRef guard = nullptr;
  /// What a store writes.
  TermRef stored = nullptr;
  /// Whether it stands for any number of trips of a loop with no barrier.
  bool repeats = false;

  // Of a branch or a loop.
  /// The two arms; or what runs up to a loop's test, and what runs after it.
  Sequence parts[2];
  TermRef test = nullptr;

  // Of a loop.
  /// Counts trips from 0. If `isBounded` it never wraps.
  TermRef counter = nullptr;
  bool isBounded = false;
  /// The number of trips, if that is constant; and whether there may be none.
  std::optional<uint64_t> trips;
  bool mayBeSkipped = true;
  /// The numbers of the symbols that each trip has for its own.
  unsigned firstSymbol = 0, symbolLimit = 0;
};

struct ValueFacts {
  /// Null if the value has several, in the trips of an unrolled loop.
  TermRef term;
  llvm::ConstantRange range;
};

struct TripCount {
  uint64_t most;
  /// Whether every invocation makes that many.
  bool isExact;
  bool operator==(const TripCount &) const = default;
};

/// What an invocation draws from a counter that only ever grows. Of two from
/// one element, the later is past the earlier by at least that one's `step`.
struct Ticket {
  TermRef value, step;
  /// The atomic that drew it.
  const Step *draw;
  /// The most that the counter grows by, in all.
  uint32_t total;
  /// Whether one invocation drew it for its whole workgroup.
  bool isOfWorkgroup = false;
};

/// A scalar of a parameter, which a term was read from.
struct Source {
  Value root;
  SmallVector<TermRef, 2> indices;
};

/// Takes a kernel in the legal form, which must not change while this lives.
class Trace {
public:
  explicit Trace(FuncOp kernel, const TraceOptions &options = {});
  Trace(const Trace &) = delete;

  /// The position of an access among the scalars of its memory.
  TermRef getOffset(const Step &access);
  TermRef getOffset(Value root, ArrayRef<TermRef> indices);
  /// Where an unknown was read, if from a parameter.
  std::optional<Source> findSource(TermRef unknown) const;

  FuncOp kernel;
  TraceOptions options;
  Terms terms;
  Sequence body;
  /// Every step, in the order of the program.
  std::deque<Step> steps;

  /// What never runs has no entry in these.
  DenseMap<Value, ValueFacts> values;
  DenseMap<Operation *, std::optional<TripCount>> tripCounts;

  std::array<TermRef, 3> localIds, workgroupIds, workgroupCounts;
  TermRef localIndex, subgroup, lane, subgroupSize, subgroupCount;
  /// By parameter and axis.
  llvm::MapVector<std::pair<Value, unsigned>, TermRef> lengths;
  TermRef preconditions;
  /// Only a trace for a verdict has these.
  SmallVector<Ticket, 0> tickets;
  /// Symbols from this one on are not ids or lengths.
  unsigned firstDataSymbol = 0;

private:
  friend class TraceBuilder;

  /// For the reads of constant memory, and for those of any other parameter.
  DenseMap<uint64_t, Value> rootsByFunction;
  DenseMap<TermRef, Source> sourcesBySymbol;
};

/// What `launch` says of the parameter `root`, if anything: a buffer's length,
/// or the scalar of a uniform at `position`.
std::optional<uint64_t> getLaunchFact(LaunchAttr launch, Value root,
                                      uint64_t position = 0);
/// The highest axis along which `kernel` can tell workgroups apart.
unsigned getHighestAxis(FuncOp kernel);
/// `launch`, which may be null, with one workgroup along each axis above the
/// highest, where it leaves that open.
LaunchAttr assumeUsualAxes(FuncOp kernel, LaunchAttr launch);

/// A launch that stands for `launch` and for others: it has no values, and no
/// usual count along an axis that `kernel` reads.
LaunchAttr widenLaunch(FuncOp kernel, LaunchAttr launch);

/// Guesses for what a kernel leaves open.
struct Scenario {
  double trips = 8;
  /// How often a branch takes its first arm.
  double firstArm = 0.5;
};

/// How often an invocation is expected to pass the op of each step.
DenseMap<Operation *, double> countPasses(const Trace &trace,
                                          Scenario scenario = {});

} // namespace mlir::kernel

#endif // KERNEL_ANALYSIS_SYMBOLIC_TRACE_H
