//===- TraceBuilder.h - Evaluate a kernel to its trace ----------*- C++ -*-===//

#ifndef KERNEL_LIB_ANALYSIS_SYMBOLIC_TRACEBUILDER_H
#define KERNEL_LIB_ANALYSIS_SYMBOLIC_TRACEBUILDER_H

#include "kernel/Analysis/Symbolic/LoopView.h"
#include "kernel/Analysis/Symbolic/Trace.h"
#include "kernel/Analysis/Uniformity/Uniformity.h"
#include "kernel/Dialect/Kernel/IR/Touches.h"

namespace mlir::kernel {

class TraceBuilder {
public:
  TraceBuilder(Trace &trace, const TraceOptions &options);
  void run() { visit(trace.kernel.front()); }

private:
  /// How a loop's test and carried values follow from placeholders for those.
  struct Recurrence {
    SmallVector<TermRef> placeholders, inits, nexts;
    TermRef test;
    unsigned firstSymbol;
    bool isInvariant(TermRef term) const {
      return term->symbolLimit <= firstSymbol;
    }
  };
  /// The most trips that a loop makes, and the facts that hold in each.
  struct TripBound {
    uint64_t trips;
    bool isExact;
    unsigned counterPosition;
    Operator staysAfterStart;
    bool countsDown;
    /// How far a trip goes, and the most that all before the last can go.
    TermRef step;
    uint64_t span;
  };
  /// Where steps go, and what is known there.
  struct Position {
    Sequence *sequence;
    TermRef reach, ownReach;
    /// In a loop that invocations may go round out of step.
    bool repeats = false;
    bool takesPlaces = true;
    /// The terms here leave out the test that ends a loop.
    bool lacksLastTest = false;
  };
  struct Contents {
    bool hasBarrier = false, hasAccess = false;
    uint64_t size = 0;
  };
  using Lookup = function_ref<TermRef(Value)>;

  void survey();
  void createIds();
  TermRef getId(IdOp id);
  TermRef getLength(Value root, unsigned axis);
  TermRef createUnknown(Value value);
  void bind(Value value, TermRef term);
  /// The result of a uniform op or a read of constant memory; else null.
  TermRef compute(Operation *op, Lookup get);
  TermRef computeLoad(LoadOp load, Lookup get);
  /// A function of `operands`, which is one for all ops alike in `which`.
  TermRef getOpaque(Operation *op, Attribute which, ValueRange operands,
                    Lookup get);
  bool isTraced(Value root) const;
  bool hasTracedTouch(Operation *op) const;
  bool isStructured(Operation *op) const;
  void assume(TermRef test);
  Step &addStep(Step::Kind kind, Operation *op);

  void visit(Block &block);
  void visitPlain(Operation *op);
  Step &addAccess(const Touch &touch);
  void visitAccess(AccessOpInterface access);
  void visitOpaque(Operation *op);
  void visitIf(scf::IfOp op);

  void visitLoop(const LoopView &loop);
  TermRef probe(Value value, const LoopView &loop,
                DenseMap<Value, TermRef> &known);
  Recurrence findRecurrence(const LoopView &loop);
  TermRef getStride(const Recurrence &recurrence, unsigned position);
  std::optional<TripBound> boundTrips(const Recurrence &recurrence);
  std::optional<TripCount> simulateTrips(const Recurrence &recurrence,
                                         bool mustBeDecided);
  TermRef getClosedForm(const Recurrence &recurrence, unsigned position,
                        TermRef counter);
  TermRef getDistance(const TripBound &bound, TermRef counter);
  /// Each binds or gives the values that a trip passes along.
  TermRef enterTrip(const LoopView &loop, ArrayRef<TermRef> carried);
  SmallVector<TermRef> finishTrip(const LoopView &loop);
  void unroll(const LoopView &loop, uint64_t trips);
  void summarize(const LoopView &loop, const Recurrence &recurrence,
                 std::optional<TripBound> bound);

  Trace &trace;
  Terms &terms;
  const TraceOptions &options;
  Uniformity uniformity;
  Position here;
  DenseMap<Value, TermRef> values;
  DenseMap<std::pair<Value, unsigned>, TermRef> lengths;
  TermRef subgroupSize = nullptr, vertex = nullptr;
  /// The memories that the kernel may write.
  DenseSet<Value> written;
  DenseMap<Operation *, Contents> contents;
  DenseMap<std::tuple<OperationName, Attribute, Type>, unsigned> functions;
  uint64_t visitedOps = 0;
};

} // namespace mlir::kernel

#endif // KERNEL_LIB_ANALYSIS_SYMBOLIC_TRACEBUILDER_H
