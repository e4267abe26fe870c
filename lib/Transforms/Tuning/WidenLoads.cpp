//===- WidenLoads.cpp - Read neighbouring elements at once ----------------===//
//
// A wide load gives what the narrow ones would, if:
//
//  1. The buffer is read-only, so the time of a read does not matter.
//  2. The indices are one base plus 0, 1 and so on, and the base is a multiple
//     of their number, by its factors or by a precondition. That number divides
//     2^32, so wrapping changes neither.
//  3. All are in one block, so that none is read which would not have been.
//  4. It is `in_bounds` only if all were.
//
//===----------------------------------------------------------------------===//

#include "kernel/Analysis/Symbolic/Trace.h"
#include "kernel/Explain/Remarks.h"
#include "kernel/Transforms/Passes.h"
#include "llvm/ADT/Statistic.h"

namespace mlir::kernel {
#define GEN_PASS_DEF_WIDENLOADSPASS
#include "kernel/Transforms/Passes.h.inc"
} // namespace mlir::kernel

using namespace mlir;
using namespace mlir::kernel;

#define DEBUG_TYPE "kernel-widen-loads"
ALWAYS_ENABLED_STATISTIC(widened, "Wide loads made");

namespace {
/// The loads of one aligned run of elements, by their place in it.
using Run = SmallVector<LoadOp, 4>;
} // namespace

static bool isCandidate(LoadOp load) {
  return load && WideLoadOp::canRead(load.getRoot().getType()) &&
         load.getIndices().size() == 1;
}

/// The runs of `width` elements that one block reads whole.
static SmallVector<Run> findRuns(Trace &trace, unsigned width) {
  llvm::MapVector<std::tuple<Block *, Value, TermRef>, Run> runs;
  trace.kernel.walk([&](LoadOp load) {
    auto index = isCandidate(load) ? trace.values.find(load.getIndices()[0])
                                   : trace.values.end();
    if (index == trace.values.end() || !index->second.term)
      return;
    Sum sum = trace.terms.getSum(index->second.term);
    if (trace.countLowZeros(trace.terms.getTerm({sum.parts}, 32)) <
        llvm::Log2_32(width))
      return;
    unsigned place = sum.constant % width;
    sum.constant -= place;
    Run &run =
        runs[{load->getBlock(), load.getRoot(), trace.terms.getTerm(sum, 32)}];
    run.resize(width);
    if (!run[place])
      run[place] = load;
  });
  return llvm::filter_to_vector(
      llvm::make_second_range(runs),
      [](const Run &run) { return !llvm::is_contained(run, LoadOp()); });
}

static void widen(Run &run) {
  LoadOp first = *llvm::min_element(
      run, [](LoadOp lhs, LoadOp rhs) { return lhs->isBeforeInBlock(rhs); });
  OpBuilder builder(first);
  auto wide = WideLoadOp::create(
      builder, first.getLoc(), SmallVector<Type>(run.size(), first.getType()),
      first.getRoot(), first.getIndices()[0],
      llvm::all_of(run, [](LoadOp load) { return load.getInBounds(); }));
  remarkApplied(first.getLoc(), "widen-loads",
                Twine(run.size()) + " elements of '" +
                    getMemoryName(first.getRoot()) + "' are read at once");
  for (auto [load, element] : llvm::zip_equal(run, wide.getElements())) {
    load.replaceAllUsesWith(element);
    load.erase();
  }
  ++widened;
}

namespace {
struct WidenLoadsPass : kernel::impl::WidenLoadsPassBase<WidenLoadsPass> {
  void runOnOperation() override {
    unsigned candidates = 0;
    getOperation().walk([&](LoadOp load) { candidates += isCandidate(load); });
    if (candidates < 2)
      return markAllAnalysesPreserved();
    TraceOptions options;
    options.allValues = true;
    for (unsigned width : {4, 2}) {
      Trace trace(getOperation(), options);
      for (Run &run : findRuns(trace, width))
        widen(run);
    }
  }
};
} // namespace
