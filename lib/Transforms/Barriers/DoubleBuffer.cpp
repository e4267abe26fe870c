//===- DoubleBuffer.cpp - Give alternate trips an array each --------------===//
//
// A trip's writes then cannot overtake the reads of the trip before, so the
// barrier between the two is spare; `--kernel-remove-barriers` proves that
// anew. Here no read may change its value, so nothing may pass through the
// array from one trip to another, or past the loop:
//
//  1. All its uses are accesses, in the loop.
//  2. Each trip writes all that it reads, first. `SharedFlow` says so.
//
//===----------------------------------------------------------------------===//

#include "BarrierChoice.h"
#include "kernel/Analysis/Sharing/SharedFlow.h"
#include "kernel/Dialect/Kernel/IR/DataLayout.h"
#include "kernel/Dialect/Kernel/IR/Foreign.h"
#include "kernel/Explain/Remarks.h"
#include "kernel/Transforms/Passes.h"
#include "llvm/ADT/Statistic.h"

namespace mlir::kernel {
#define GEN_PASS_DEF_DOUBLEBUFFERPASS
#include "kernel/Transforms/Passes.h.inc"
} // namespace mlir::kernel

using namespace mlir;
using namespace mlir::kernel;

#define DEBUG_TYPE "kernel-double-buffer"
ALWAYS_ENABLED_STATISTIC(doubled, "Arrays doubled");

/// For each loop, the arrays that carry nothing into, out of or round it.
static llvm::MapVector<scf::ForOp, SmallVector<SharedOp>>
findScratch(FuncOp kernel) {
  TraceOptions options;
  options.allAccesses = true;
  Trace trace(kernel, options);
  Budget budget(10'000'000);
  Enumerator enumerator(trace, budget);
  DenseMap<Operation *, unsigned> instances;
  for (const Step &step : trace.steps)
    ++instances[step.op];

  llvm::MapVector<scf::ForOp, SmallVector<SharedOp>> scratch;
  for (SharedOp shared : kernel.getOps<SharedOp>()) {
    if (shared.use_empty())
      continue;
    for (const Step &step : llvm::reverse(trace.steps)) {
      auto loop = dyn_cast<scf::ForOp>(step.op);
      if (step.kind != Step::Kind::Loop || !loop || instances[loop] != 1 ||
          !llvm::all_of(shared->getUsers(),
                        [&](Operation *user) {
                          return isa<AccessOpInterface>(user) &&
                                 loop->isAncestor(user);
                        }) ||
          SharedFlow(trace, enumerator, shared, step.parts[1]).seesStart())
        continue;
      scratch[loop].push_back(shared);
      break;
    }
  }
  return scratch;
}

static void doubleArrays(scf::ForOp loop, ArrayRef<SharedOp> arrays) {
  IRRewriter rewriter(loop);
  Location location = loop.getLoc();
  Value zero = createI32(rewriter, location, 0),
        one = createI32(rewriter, location, 1);
  auto flip = [&](OpBuilder &builder, Location, ArrayRef<BlockArgument> side) {
    return SmallVector<Value>{
        arith::XOrIOp::create(builder, location, side[0], one)};
  };
  LoopLikeOpInterface wider = *loop.replaceWithAdditionalYields(
      rewriter, zero, /*replaceInitOperandUsesInLoop=*/false, flip);
  Value side = wider.getRegionIterArgs().back();
  for (SharedOp shared : arrays) {
    shared.getResult().setType(RefType::get(
        ArrayType::get(2, shared.getType().getElement()), Space::Shared));
    for (Operation *user : llvm::to_vector(shared->getUsers())) {
      auto access = cast<AccessOpInterface>(user);
      SmallVector<Value> path = {side};
      llvm::append_range(path, access.getIndices());
      access.getIndicesMutable().assign(path);
    }
  }
}

/// How often the barriers that `kernel` needs are expected to be passed.
static double getBarrierCost(FuncOp kernel) {
  HazardAnalysis analysis(kernel);
  std::optional<SmallVector<Hazard>> hazards = analysis.findHazards();
  DenseMap<Operation *, double> passes = countPasses(analysis.getTrace());
  double cost = 0;
  for (Operation *barrier : hazards
                                ? choosePoints(analysis.getTrace(), *hazards)
                                : getBarriers(kernel))
    cost += passes[barrier];
  return cost;
}

namespace {
struct DoubleBufferPass : kernel::impl::DoubleBufferPassBase<DoubleBufferPass> {
  using Base::Base;
  void runOnOperation() override {
    FuncOp kernel = getOperation();
    if (!isTunable(kernel))
      return markAllAnalysesPreserved();
    OwningOpRef<FuncOp> trial = kernel.clone();
    SmallVector<SharedOp> changed;
    for (auto &[loop, arrays] : findScratch(*trial)) {
      doubleArrays(loop, arrays);
      llvm::append_range(changed, arrays);
    }
    if (changed.empty() || getSharedBytes(*trial) > maxSharedBytes ||
        getBarrierCost(*trial) >= getBarrierCost(kernel))
      return markAllAnalysesPreserved();
    for (SharedOp shared : changed)
      remarkApplied(shared.getLoc(), "double-buffer",
                    "alternate trips have a copy of '" + shared.getName() +
                        "' each");
    doubled += changed.size();
    kernel.getBody().takeBody(trial->getBody());
  }
};
} // namespace
