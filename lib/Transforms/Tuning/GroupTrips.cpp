//===- GroupTrips.cpp - Make several trips of a loop at once --------------===//
//
// A small loop that reads a buffer waits for memory in each trip. Several trips
// in one body have their reads under way at once, and neighbouring reads can
// become wide. A second loop makes the trips that are left over. The same trips
// run, in the same order, if:
//
//  1. The counter does not wrap before the loop ends, so its trips can be
//     counted.
//  2. The loop holds no barrier and no subgroup op. Invocations that differ in
//     their counts would otherwise reach different copies of it.
//
//===----------------------------------------------------------------------===//

#include "FoldingBuilder.h"
#include "kernel/Analysis/Symbolic/LoopView.h"
#include "kernel/Dialect/Kernel/IR/Foreign.h"
#include "kernel/Dialect/Kernel/IR/WideOps.h"
#include "kernel/Dialect/Kernel/Utils/CodeSize.h"
#include "kernel/Explain/Remarks.h"
#include "kernel/Transforms/Passes.h"
#include "mlir/IR/IRMapping.h"

namespace mlir::kernel {
#define GEN_PASS_DEF_GROUPTRIPSPASS
#include "kernel/Transforms/Passes.h.inc"
} // namespace mlir::kernel

using namespace mlir;
using namespace mlir::kernel;
using enum Operator;

/// A longer body has work to do while it waits.
constexpr uint64_t maxLoopOps = 48;
/// Their reads can then be a run.
constexpr uint32_t group = maxRunWords;

static bool readsBuffer(scf::ForOp loop) {
  return holdsOp<LoadOp>(loop, [](LoadOp load) {
    RefType root = load.getRoot().getType();
    return root.getSpace() == Space::Storage && root.getReadOnly();
  });
}

static bool isSmallAndPlain(scf::ForOp loop) {
  return countsPlainly(loop) && countOps(loop) <= maxLoopOps &&
         !holdsOp<SyncOpInterface>(loop) &&
         llvm::none_of(*loop.getBody(), [](Operation &op) {
           return holdsOp<LoopLikeOpInterface>(&op);
         });
}

static SmallVector<Value> emitTrip(FoldingBuilder &builder, scf::ForOp loop,
                                   TermRef trip, ValueRange carried) {
  IndexTerms &terms = builder.terms;
  IRMapping mapping;
  mapping.map(loop.getInductionVar(),
              builder.materialize(terms.apply(
                  Add, terms.get(loop.getLowerBound()),
                  terms.apply(Mul, trip, terms.get(loop.getStep())))));
  mapping.map(loop.getRegionIterArgs(), carried);
  for (Operation &op : loop.getBody()->without_terminator())
    builder.clone(op, mapping);
  return llvm::map_to_vector(loop.getYieldedValues(), [&](Value value) {
    return mapping.lookupOrDefault(value);
  });
}

static void groupTrips(FoldingBuilder &builder, scf::ForOp loop) {
  IndexTerms &terms = builder.terms;
  TermRef trips = terms.getTripCount(loop);
  if (trips->getMax() < 2 * uint64_t{group})
    return;
  FoldingBuilder::Scope scope(builder, loop);
  builder.setLoc(loop.getLoc());
  TermRef groups = terms.apply(DivU, trips, group);
  scf::ForOp whole = builder.createLoop(
      groups, loop.getInitArgs(), [&](TermRef number, ValueRange first) {
        SmallVector<Value> carried = first;
        for (uint32_t place : llvm::seq(group))
          carried = emitTrip(
              builder, loop,
              terms.join(number, group, terms.getConstant(place)), carried);
        return carried;
      });
  scf::ForOp rest = builder.createLoop(
      terms.apply(RemU, trips, group), whole.getResults(),
      [&](TermRef place, ValueRange carried) {
        return emitTrip(builder, loop, terms.join(groups, group, place),
                        carried);
      });
  remarkApplied(loop.getLoc(), "group-trips",
                "the reads of " + Twine(group) + " trips are made together");
  loop.replaceAllUsesWith(rest);
  builder.discard(loop);
}

namespace {
struct GroupTripsPass : kernel::impl::GroupTripsPassBase<GroupTripsPass> {
  void runOnOperation() override {
    FuncOp kernel = getOperation();
    if (!isTunable(kernel))
      return markAllAnalysesPreserved();
    SmallVector<scf::ForOp> loops;
    kernel.walk([&](scf::ForOp loop) {
      if (isSmallAndPlain(loop) && readsBuffer(loop))
        loops.push_back(loop);
    });
    // The terms of one loop may name the results of another.
    for (scf::ForOp loop : loops) {
      FoldingBuilder builder(kernel);
      groupTrips(builder, loop);
    }
  }
};
} // namespace
