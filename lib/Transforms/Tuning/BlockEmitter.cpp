//===- BlockEmitter.cpp - Emit a block of a contraction -------------------===//
//
// Each output sees the operands that its invocation of the source would have
// computed, in the same order, since:
//
//  1. An operand has no effect, and depends on the counters and on one axis
//     alone. So any invocation can compute it for any line of the block.
//  2. A slot past the end of a loop, or a line past the end of the launch, is
//     filled like any other, with all reads checked. No step takes such a slot,
//     and such a line has no epilogue.
//  3. Neither a counter nor the number of rounds wraps.
//  4. The hazard analysis places the barriers that keep the fill and the reads
//     in the order of the text.
//
//===----------------------------------------------------------------------===//

#include "BlockEmitter.h"
#include "Reshaping.h"
#include "Speculation.h"
#include "kernel/Transforms/Barriers/Placement.h"

using namespace mlir;
using namespace mlir::kernel;
using enum Operator;

StringRef BlockEmitter::findObstacle(const Contraction &contraction,
                                     uint32_t depth) {
  // Each trip has the rounds of the longest, however short it is.
  constexpr uint64_t maxPiecesOfUnknown = 4;
  uint64_t pieces = llvm::divideCeil(contraction.innerTrips, depth);
  if (pieces == 0 || (pieces > 1 && !contraction.isPerfect) ||
      (pieces > maxPiecesOfUnknown && !contraction.isInnerFixed) ||
      pieces * contraction.outerTrips > UINT32_MAX ||
      contraction.innerTrips > INT32_MAX)
    return "its inner loop is too long for a tile, or of no known length";
  return "";
}

BlockEmitter::BlockEmitter(FuncOp source, const Contraction &contraction,
                           BlockShape shape, int32_t invocations)
    : source(source), contraction(contraction), shape(shape),
      target(createTarget(source, invocations)), builder(*target),
      terms(builder.terms), inStep(source, *target, builder),
      slotsInRound(std::min<uint64_t>(
          llvm::PowerOf2Ceil(contraction.innerTrips), shape.depth)),
      roundsInTrip(llvm::divideCeil(contraction.innerTrips, shape.depth)),
      roundsInStage(shape.depth / slotsInRound), invocations(invocations),
      merge{static_cast<int32_t>(shape.sides[0]) / source.getWorkgroupSize()[0],
            static_cast<int32_t>(shape.sides[1]) / source.getWorkgroupSize()[1],
            1} {}

TermRef BlockEmitter::getDigit(TermRef index, uint64_t weight, uint64_t radix) {
  return terms.apply(RemU, terms.apply(DivU, index, weight), radix);
}

Invocation BlockEmitter::createInvocation(TermRef x, TermRef y) {
  Invocation invocation;
  for (auto [axis, place] : llvm::enumerate(std::array{x, y, constant(0)})) {
    int32_t extent = source.getWorkgroupSize()[axis];
    invocation.local[axis] = terms.apply(RemU, place, extent);
    invocation.workgroup[axis] = terms.join(dispatched[axis], merge[axis],
                                            terms.apply(DivU, place, extent));
  }
  return invocation;
}

Invocation BlockEmitter::createReader(const Contraction::Operand &operand,
                                      TermRef line, TermRef stage,
                                      TermRef slot) {
  Invocation reader = operand.axis == 0 ? createInvocation(line, constant(0))
                                        : createInvocation(constant(0), line);
  TermRef round =
      terms.join(stage, roundsInStage, terms.apply(DivU, slot, slotsInRound));
  enterRound(reader, round);
  enterStep(reader, round, terms.apply(RemU, slot, slotsInRound));
  return reader;
}

void BlockEmitter::enterRound(Invocation &invocation, TermRef round) {
  inStep.setCounter(contraction.outer, invocation,
                    terms.apply(DivU, round, roundsInTrip));
}

void BlockEmitter::enterStep(Invocation &invocation, TermRef round,
                             TermRef step) {
  if (contraction.inner)
    inStep.setCounter(
        contraction.inner, invocation,
        terms.join(terms.apply(RemU, round, roundsInTrip), slotsInRound, step));
}

TermRef BlockEmitter::countRoundsLeft(TermRef stage) {
  if (roundsInStage == 1)
    return constant(1);
  return terms.apply(Sub, rounds, terms.apply(Mul, stage, roundsInStage));
}

TermRef BlockEmitter::countSteps(Invocation &invocation, TermRef round) {
  if (!contraction.inner)
    return constant(1);
  TermRef trips = inStep.getTripCount(contraction.inner, invocation);
  if (roundsInTrip == 1)
    return trips;
  if (trips->is(uint64_t{roundsInTrip} * slotsInRound))
    return constant(slotsInRound);
  TermRef done =
      terms.apply(Mul, terms.apply(RemU, round, roundsInTrip), slotsInRound);
  return terms.apply(MinU,
                     terms.apply(Sub, trips, terms.apply(MinU, trips, done)),
                     slotsInRound);
}

void BlockEmitter::emitEpilogue(Group group, ValueRange results) {
  InStep::scatter(contraction.outer.getResults(), group, results);
  inStep.emit(epilogue, group);
}

/// The computation's hundreds of reads would take long to analyse. So one op
/// that reads all of every tile stands in for it.
Operation *BlockEmitter::placeBarriers(ValueRange sums) {
  auto standIn =
      scf::IfOp::create(builder, builder.materialize(terms.getConstant(1, 1)));
  OpBuilder inside = standIn.getThenBodyBuilder();
  for (SharedOp tile : target->getOps<SharedOp>())
    LoadOp::create(inside, builder.getLoc(), tile, ValueRange(),
                   /*in_bounds=*/true, /*uniform=*/false);
  auto end = scf::YieldOp::create(builder, sums);
  LogicalResult placed =
      placeSharedBarriers(end->getParentOfType<scf::ForOp>());
  end.erase();
  return succeeded(placed) ? standIn : nullptr;
}

OwningOpRef<FuncOp> BlockEmitter::run() {
  recheckLoads(source);
  epilogue = guardByPresence(source, contraction.outer->getNextNode(), merge);
  // A driver predicates a branch around one access, and takes any other.
  source.walk([](scf::IfOp branch) {
    if (isFreeOfData(branch.getCondition()))
      speculate(branch, Speculated::Arithmetic);
  });
  FoldingBuilder::Scope scope(builder, &target->front().back());
  builder.setLoc(contraction.outer.getLoc());
  localIndex = builder.getId(IdKind::LocalIndex);
  for (unsigned axis : {0, 1, 2})
    dispatched[axis] = builder.getId(IdKind::Workgroup, axis);
  Invocation any = createInvocation(constant(0), constant(0));
  rounds = terms.apply(Mul, inStep.getTripCount(contraction.outer, any),
                       roundsInTrip);
  TermRef stages = terms.apply(
      Add, terms.apply(DivU, rounds, roundsInStage),
      terms.apply(MinU, terms.apply(RemU, rounds, roundsInStage), 1UL));
  bool isOrdered = false;
  scf::ForOp loop =
      builder.createLoop(stages, start(), [&](TermRef stage, ValueRange sums) {
        fill(stage);
        Operation *place = placeBarriers(sums);
        isOrdered = place != nullptr;
        if (!place)
          return SmallVector<Value>(sums);
        FoldingBuilder::Scope inside(builder, place);
        SmallVector<Value> next = compute(stage, sums);
        builder.discard(place);
        return next;
      });
  if (!isOrdered)
    return {};
  finish(loop.getResults());
  markMerged(*target, merge, /*leastWorkgroups=*/0);
  return std::move(target);
}
