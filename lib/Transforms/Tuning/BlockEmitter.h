//===- BlockEmitter.h - Emit a block of a contraction -----------*- C++ -*-===//
//
// The contraction's loops are cut into *stages*. For each, the workgroup fills
// a tile with every operand's values for the block, and then computes from
// those:
//
//   for stage { fill; compute }
//
// A stage has some *rounds*. A round is a trip of the outer loop, or a piece of
// one if that is deeper than a stage. Its *steps* are the inner loop's trips,
// and each has a *slot* of the tiles.
//
//===----------------------------------------------------------------------===//

#ifndef KERNEL_LIB_TRANSFORMS_TUNING_BLOCKEMITTER_H
#define KERNEL_LIB_TRANSFORMS_TUNING_BLOCKEMITTER_H

#include "Contraction.h"
#include "InStep.h"
#include "kernel/Transforms/Tuning/Profile.h"

namespace mlir::kernel {

struct BlockShape {
  /// The outputs of a workgroup along x and y, and the slots of a stage. Each
  /// is a power of two.
  std::array<uint32_t, 2> sides;
  uint32_t depth;

  uint32_t getArea() const { return sides[0] * sides[1]; }
};

class BlockEmitter {
public:
  /// Why the loops of `contraction` cannot be cut into stages of `depth`; empty
  /// if they can.
  static StringRef findObstacle(const Contraction &contraction, uint32_t depth);

  BlockEmitter(FuncOp source, const Contraction &contraction, BlockShape shape,
               int32_t invocations);
  virtual ~BlockEmitter() = default;
  /// Spoils the source. Null if no barriers are proven to order the tiles.
  OwningOpRef<FuncOp> run();

protected:
  /// Declares the tiles, and gives what the first stage starts from.
  virtual SmallVector<Value> start() = 0;
  virtual void fill(TermRef stage) = 0;
  virtual SmallVector<Value> compute(TermRef stage, ValueRange sums) = 0;
  virtual void finish(ValueRange sums) = 0;

  TermRef constant(uint64_t value) { return terms.getConstant(value); }
  /// `index / weight % radix`.
  TermRef getDigit(TermRef index, uint64_t weight, uint64_t radix);
  /// The source's invocation for an output of the block.
  Invocation createInvocation(TermRef x, TermRef y);
  /// One that reads what `operand` is at `line` of its axis, and in `slot`.
  Invocation createReader(const Contraction::Operand &operand, TermRef line,
                          TermRef stage, TermRef slot);
  /// These give `invocation` the counters of a round, and of a step in it.
  void enterRound(Invocation &invocation, TermRef round);
  void enterStep(Invocation &invocation, TermRef round, TermRef step);
  /// The rounds from the start of `stage` to the end of the loop, or at least
  /// all of its own.
  TermRef countRoundsLeft(TermRef stage);
  /// For an invocation that has entered `round`.
  TermRef countSteps(Invocation &invocation, TermRef round);
  /// Emits what follows the loop, which gave `results` for each of `group`.
  void emitEpilogue(Group group, ValueRange results);

  FuncOp source;
  Contraction contraction;
  BlockShape shape;
  OwningOpRef<FuncOp> target;
  FoldingBuilder builder;
  IndexTerms &terms;
  InStep inStep;
  uint32_t slotsInRound, roundsInTrip, roundsInStage;
  int32_t invocations;
  TermRef localIndex = nullptr;

private:
  /// Ends a stage whose fill has been emitted. Gives an op that the computation
  /// must replace; or null.
  Operation *placeBarriers(ValueRange sums);

  std::array<int32_t, 3> merge;
  std::array<TermRef, 3> dispatched;
  TermRef rounds = nullptr;
  scf::IfOp epilogue;
};

/// Each takes a source from `findContraction`, and spoils it. Null if the shape
/// does not suit.
OwningOpRef<FuncOp> emitInRegisters(FuncOp source,
                                    const Contraction &contraction,
                                    BlockShape shape, const Profile &profile);
OwningOpRef<FuncOp> emitOnMatrices(FuncOp source,
                                   const Contraction &contraction,
                                   BlockShape shape, const Profile &profile);

/// How many outputs of `contraction` an invocation has registers for.
uint32_t countOutputsInRegisters(const Contraction &contraction,
                                 const Profile &profile);
/// The rows, columns and depth of the target's product of `element`; or zeros.
std::array<int32_t, 3> getMatrixShape(Type element, const Profile &profile);

} // namespace mlir::kernel

#endif // KERNEL_LIB_TRANSFORMS_TUNING_BLOCKEMITTER_H
