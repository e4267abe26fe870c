//===- TraceBuilder.h - Evaluate a kernel to its trace ----------*- C++ -*-===//

#ifndef KERNEL_LIB_ANALYSIS_SYMBOLIC_TRACEBUILDER_H
#define KERNEL_LIB_ANALYSIS_SYMBOLIC_TRACEBUILDER_H

#include "Ranges.h"
#include "kernel/Analysis/Symbolic/LoopView.h"
#include "kernel/Analysis/Symbolic/Trace.h"
#include "kernel/Analysis/Uniformity/Uniformity.h"
#include "kernel/Dialect/Kernel/IR/Touches.h"

namespace mlir::kernel {

class TraceBuilder {
public:
  TraceBuilder(Trace &trace, const TraceOptions &options);
  void run();

private:
  /// After so many, nothing is left of any value.
  static constexpr uint64_t maxShifts = 64;
  /// How many trips may be unrolled that only some invocations make.
  static constexpr uint64_t maxUndecidedTrips = 8;

  /// How a loop's test and carried values follow from placeholders for those.
  struct Recurrence {
    SmallVector<TermRef> placeholders, inits;
    /// They hold only for a trip whose test does.
    SmallVector<TermRef> nexts;
    /// What the loop gives if the test fails; null for what is of no use.
    SmallVector<TermRef> results;
    TermRef test;
    unsigned firstSymbol;
    bool isInvariant(TermRef term) const {
      return term->symbolLimit <= firstSymbol;
    }
  };
  /// A test that a value which strides has not reached an invariant limit.
  struct Approach {
    TermRef test, value, start, limit;
    /// How far a trip goes toward the limit.
    TermRef step;
    bool isSigned, isStrict, countsDown;
    /// The most trips, if it is plain that the value cannot wrap.
    std::optional<uint64_t> trips;
  };
  /// All that is known of a loop before it is traced.
  struct Loop {
    const LoopView &view;
    Recurrence recurrence;
    SmallVector<Approach, 1> approaches;
    std::optional<TripCount> bound;
  };
  /// One trip of a loop, which a symbol picks.
  struct Trip {
    TermRef counter;
    /// Who agrees on which trip it is.
    Variance variance;
    /// What the trip starts from.
    SmallVector<TermRef> carried;
    /// Whether there was no trip before it, and else what that started from.
    TermRef isFirst;
    SmallVector<TermRef> previous;
  };
  /// An atomic addition, with the most that all invocations add by it.
  struct Draw {
    Ticket ticket;
    double total;
  };
  /// Where steps go, and what is known there.
  struct Position {
    Sequence *sequence;
    TermRef reach, ownReach, facts;
    std::shared_ptr<const Ranges> ranges;
    /// The most times that one invocation gets here.
    double passes = 1;
    /// How many loops that have ended `facts` tells of.
    unsigned loopsLeft = 0;
    /// In a loop that invocations may go round out of step.
    bool repeats = false;
    bool takesPlaces = true;
    /// The terms here leave out the test that ends a loop.
    bool lacksLastTest = false;
    /// Of the loops around that are not unrolled.
    SmallVector<TermRef, 2> counters = {};
  };
  struct Contents {
    bool hasBarrier = false, hasAccess = false;
    uint64_t size = 0;
  };
  using Lookup = function_ref<TermRef(Value)>;

  // Trace.cpp
  void survey();
  TermRef createUnknown(Value value);
  /// A constant, if the tests so far leave `term` one value. It may be null.
  TermRef settle(TermRef term);
  void bind(Value value, TermRef term);
  /// The result of a uniform op or a read of constant memory; else null.
  TermRef compute(Operation *op, Lookup get);
  TermRef computeLoad(LoadOp load, Lookup get);
  TermRef readConstant(BlockArgument parameter, ArrayRef<TermRef> indices,
                       Type type);
  /// An unknown function, which is one for all ops alike in `which`.
  unsigned getFunction(OperationName name, Attribute which, Type type);
  bool isStep(BarrierOp barrier) const;
  bool isTraced(Value root) const;
  bool hasTracedTouch(Operation *op) const;
  bool isStructured(Operation *op) const;
  void assume(TermRef test);
  void addFact(TermRef fact);
  void narrowRanges(TermRef test);
  Step &addStep(Step::Kind kind, Operation *op);
  void visit(Block &block);
  void visitPlain(Operation *op);
  void noteRead(AccessOpInterface read);
  Step &addAccess(const Touch &touch);
  TermRef pickFromTile(TileOpInterface tile, Step &step);
  void visitAccess(AccessOpInterface access);
  void visitOpaque(Operation *op);
  void visitIf(scf::IfOp op);

  // TraceIds.cpp
  void createIds();
  void createSubgroupIds();
  void createLengths();
  TermRef getId(IdOp id);
  TermRef getLength(Value root, unsigned axis);
  /// Null if it may pick several lanes of one subgroup.
  TermRef elect(ElectOp op);

  // TracePreconditions.cpp
  TermRef getLeaf(ClaimAttr leaf);
  /// Adds to `isDefined` what must hold for the term to be the claim's value.
  TermRef getClaim(ClaimAttr claim, TermRef &isDefined);
  void assumePreconditions();

  // TraceRecurrences.cpp
  TermRef probe(Value value, const LoopView &loop,
                DenseMap<Value, TermRef> &known);
  Recurrence findRecurrence(const LoopView &loop);
  /// Simplifies `later` for where `test` holds, and gives a simpler `test`.
  TermRef takeForGranted(TermRef test, MutableArrayRef<TermRef> later);
  /// `term` for a trip that starts from `carried`. What else the loop makes is
  /// unknown afresh, and no less varying than `variance`.
  TermRef instantiate(const Recurrence &recurrence, TermRef term,
                      ArrayRef<TermRef> carried, Terms::Memo &memo,
                      Variance variance = Variance::Launch);
  TermRef getStride(const Recurrence &recurrence, TermRef value);
  std::optional<Approach> findApproach(const Recurrence &recurrence,
                                       TermRef test);
  std::optional<Approach> findArrival(const Recurrence &recurrence,
                                      TermRef test);
  std::optional<uint64_t> boundTrips(const Approach &approach);
  std::optional<uint64_t> boundShifts(const Recurrence &recurrence);
  Loop studyLoop(const LoopView &view);
  std::optional<TripCount> simulateTrips(const Recurrence &recurrence,
                                         bool mustBeDecided);
  TermRef getClosedForm(const Recurrence &recurrence, unsigned position,
                        TermRef counter);
  TermRef getShifted(const Recurrence &recurrence, unsigned position,
                     TermRef times);

  // TraceLoops.cpp
  void visitLoop(const LoopView &view);
  /// Each binds or gives the values that a trip passes along.
  TermRef enterTrip(const LoopView &loop, ArrayRef<TermRef> carried);
  SmallVector<TermRef> finishTrip(const LoopView &loop);
  void bindResult(Value result, TermRef term);
  bool isWorthUnrolling(const Loop &loop);
  void unroll(const LoopView &loop, uint64_t trips);
  Trip createTrip(const Loop &loop, uint64_t last, Variance variance);
  TermRef lookBack(const Loop &loop, const Trip &trip, unsigned position);
  void addApproachFacts(const Loop &loop, const Trip &trip);
  void summarize(const Loop &loop);
  void leave(const Loop &loop);

  // TraceTickets.cpp
  void noteDraw(const Step &read, TermRef value);
  void findTickets();
  void findBroadcastTickets();

  Trace &trace;
  Terms &terms;
  const TraceOptions &options;
  Uniformity uniformity;
  std::optional<Uniformity> subgroupUniformity;
  Position here;
  DenseMap<Value, TermRef> values;
  TermRef vertex = nullptr;
  /// The facts that hold before the kernel's first op.
  TermRef launchFacts = nullptr;
  SmallVector<Draw, 0> draws;
  /// The reads of shared memory on which the workgroup agrees.
  SmallVector<std::pair<const Step *, TermRef>, 0> broadcasts;
  /// The memories that the kernel may write.
  DenseSet<Value> written;
  DenseMap<Operation *, Contents> contents;
  DenseMap<std::tuple<OperationName, Attribute, Type>, unsigned> functions;
  uint64_t visitedOps = 0;
};

} // namespace mlir::kernel

#endif // KERNEL_LIB_ANALYSIS_SYMBOLIC_TRACEBUILDER_H
