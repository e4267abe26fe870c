//===- KeepRows.cpp - Keep in registers what several loops read -----------===//
//
// A row's length is seldom known, so the first trips of each loop are peeled,
// each under a test that the loop makes it. A later loop's load then gives way
// to the first one's, which gave the same since:
//
//  1. The loops have the same bounds and step, their counters do not wrap, and
//     they stand in the kernel's body. So the earlier made that trip if the
//     later does.
//  2. The two indices are one term of the counter, and each trip makes both
//     loads.
//  3. Nothing writes the buffer.
//
//===----------------------------------------------------------------------===//

#include "FoldingBuilder.h"
#include "kernel/Analysis/Symbolic/LoopView.h"
#include "kernel/Dialect/Kernel/IR/Foreign.h"
#include "kernel/Dialect/Kernel/Utils/CodeSize.h"
#include "kernel/Explain/Remarks.h"
#include "kernel/Transforms/Passes.h"
#include "mlir/IR/IRMapping.h"

namespace mlir::kernel {
#define GEN_PASS_DEF_KEEPROWSPASS
#include "kernel/Transforms/Passes.h.inc"
} // namespace mlir::kernel

using namespace mlir;
using namespace mlir::kernel;
using enum Operator;

constexpr uint64_t maxLoopOps = 48;
constexpr size_t maxRows = 2;

namespace {
/// The loads of one element in each trip, one for each loop that has it.
struct Row {
  SmallVector<LoadOp> loads;
  /// For each peeled trip.
  SmallVector<Value> values;
};

/// Takes the loops of a kernel's body that have the same bounds and step.
class RowKeeper {
public:
  RowKeeper(ArrayRef<scf::ForOp> loops, unsigned peeled,
            FoldingBuilder &builder)
      : loops(loops), peeled(peeled), builder(builder), terms(builder.terms) {}
  void run();

private:
  void findRows();
  void read(Row &row, scf::ForOp loop, unsigned trip, Value exists);
  void peel(scf::ForOp loop);
  Value getCounter(scf::ForOp loop, unsigned trip);

  ArrayRef<scf::ForOp> loops;
  unsigned peeled;
  FoldingBuilder &builder;
  IndexTerms &terms;
  SmallVector<Row> rows;
};
} // namespace

/// The ops of the body of `loop` that its counter alone decides, in order.
static SetVector<Operation *> findCounted(scf::ForOp loop) {
  SetVector<Operation *> counted;
  for (Operation &op : loop.getBody()->without_terminator())
    if (op.getNumRegions() == 0 && isMemoryEffectFree(&op) &&
        llvm::all_of(op.getOperands(), [&](Value operand) {
          return operand == loop.getInductionVar() ||
                 loop.isDefinedOutsideOfLoop(operand) ||
                 counted.contains(operand.getDefiningOp());
        }))
      counted.insert(&op);
  return counted;
}

void RowKeeper::findRows() {
  llvm::MapVector<std::pair<Value, TermRef>, Row> found;
  TermRef counter = terms.get(scf::ForOp(loops[0]).getInductionVar());
  for (scf::ForOp loop : loops) {
    terms.bind(loop.getInductionVar(), counter);
    for (Operation *op : findCounted(loop))
      if (auto load = dyn_cast<LoadOp>(op);
          load && load.getRoot().getType().getSpace() == Space::Storage &&
          load.getIndices().size() == 1 &&
          !loop.isDefinedOutsideOfLoop(load.getIndices()[0]))
        found[{load.getRoot(), terms.get(load.getIndices()[0])}]
            .loads.push_back(load);
  }
  for (Row &row : llvm::make_second_range(found))
    if (rows.size() < maxRows &&
        row.loads.front()->getBlock() != row.loads.back()->getBlock())
      rows.push_back(row);
}

Value RowKeeper::getCounter(scf::ForOp loop, unsigned trip) {
  return builder.materialize(terms.join(terms.get(loop.getStep()), trip,
                                        terms.get(loop.getLowerBound())));
}

void RowKeeper::read(Row &row, scf::ForOp loop, unsigned trip, Value exists) {
  LoadOp load = row.loads.front();
  row.values.push_back(
      builder.createBranch(exists, [&](bool holds) -> SmallVector<Value> {
        if (!holds)
          return {createZero(builder, load.getLoc(), load.getType())};
        IRMapping mapping;
        mapping.map(loop.getInductionVar(), getCounter(loop, trip));
        for (Operation *op : findCounted(loop))
          builder.clone(*op, mapping);
        return {mapping.lookup(load.getResult())};
      })[0]);
}

void RowKeeper::peel(scf::ForOp loop) {
  FoldingBuilder::Scope scope(builder, loop);
  builder.setLoc(loop.getLoc());
  TermRef trips = terms.getTripCount(loop);
  auto hasTrip = [&](unsigned trip) {
    return builder.materialize(
        terms.apply(LessU, terms.getConstant(trip), trips));
  };
  for (Row &row : rows)
    if (row.loads.front()->getParentOp() == loop)
      for (unsigned trip : llvm::seq(peeled))
        read(row, loop, trip, hasTrip(trip));
  SmallVector<Value> carried = loop.getInitArgs();
  for (unsigned trip : llvm::seq(peeled))
    carried = builder.createBranch(hasTrip(trip), [&](bool holds) {
      if (!holds)
        return carried;
      IRMapping mapping;
      mapping.map(loop.getInductionVar(), getCounter(loop, trip));
      mapping.map(loop.getRegionIterArgs(), carried);
      for (const Row &row : rows)
        for (LoadOp load : row.loads)
          if (load->getParentOp() == loop)
            mapping.map(load.getResult(), row.values[trip]);
      for (Operation &op : loop.getBody()->without_terminator())
        if (!isa<LoadOp>(op) || !mapping.contains(op.getResult(0)))
          builder.clone(op, mapping);
      return llvm::map_to_vector(loop.getYieldedValues(), [&](Value value) {
        return mapping.lookupOrDefault(value);
      });
    });
  loop.replaceAllUsesWith(
      builder.createBranch(hasTrip(peeled), [&](bool holds) {
        if (!holds)
          return carried;
        Value first = getCounter(loop, peeled);
        auto rest = cast<scf::ForOp>(builder.clone(*loop));
        rest.setLowerBound(first);
        rest.getInitArgsMutable().assign(carried);
        return SmallVector<Value>(rest.getResults());
      }));
  builder.discard(loop);
}

void RowKeeper::run() {
  findRows();
  for (const Row &row : rows)
    remarkApplied(row.loads.front()->getLoc(), "keep-rows",
                  "what the first " + Twine(peeled) + " trips read of '" +
                      getMemoryName(LoadOp(row.loads.front()).getRoot()) +
                      "' stays in registers for the loops that follow");
  for (scf::ForOp loop : loops)
    if (llvm::any_of(rows, [&](const Row &row) {
          return llvm::any_of(row.loads, [&](LoadOp load) {
            return load->getParentOp() == loop;
          });
        }))
      peel(loop);
}

namespace {
struct KeepRowsPass : kernel::impl::KeepRowsPassBase<KeepRowsPass> {
  using Base::Base;
  void runOnOperation() override {
    FuncOp kernel = getOperation();
    if (!isTunable(kernel) || trips == 0)
      return markAllAnalysesPreserved();
    llvm::MapVector<std::tuple<Value, Value, Value, unsigned>,
                    SmallVector<scf::ForOp>>
        alike;
    for (scf::ForOp loop : kernel.getOps<scf::ForOp>())
      if (countsPlainly(loop) && countOps(loop) <= maxLoopOps &&
          !holdsOp<SyncOpInterface>(loop))
        alike[{loop.getLowerBound(), loop.getUpperBound(), loop.getStep(),
               loop.getUnsignedCmp()}]
            .push_back(loop);
    for (ArrayRef<scf::ForOp> loops : llvm::make_second_range(alike)) {
      FoldingBuilder builder(kernel);
      RowKeeper(loops, trips, builder).run();
    }
  }
};
} // namespace
