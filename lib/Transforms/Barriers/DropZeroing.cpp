//===- DropZeroing.cpp - Clear only what is read as zero ------------------===//
//
// The zeros are needless if no read can see them: every element that a load or
// an atomic may touch has surely been stored to. `SharedFlow` has the
// conditions.
//
//===----------------------------------------------------------------------===//

#include "kernel/Analysis/Sharing/SharedFlow.h"
#include "kernel/Explain/Remarks.h"
#include "kernel/Transforms/Passes.h"
#include "llvm/ADT/Statistic.h"

namespace mlir::kernel {
#define GEN_PASS_DEF_DROPZEROINGPASS
#include "kernel/Transforms/Passes.h.inc"
} // namespace mlir::kernel

using namespace mlir;
using namespace mlir::kernel;

#define DEBUG_TYPE "kernel-drop-zeroing"
ALWAYS_ENABLED_STATISTIC(dropped, "Memories not cleared");

namespace {
struct DropZeroingPass : kernel::impl::DropZeroingPassBase<DropZeroingPass> {
  void runOnOperation() override {
    auto zeroed = llvm::filter_to_vector(
        getOperation().getOps<SharedOp>(),
        [](SharedOp shared) { return !shared.getUninitialized(); });
    if (zeroed.empty())
      return markAllAnalysesPreserved();
    TraceOptions options;
    options.allAccesses = true;
    Trace trace(getOperation(), options);
    Budget budget(10'000'000);
    Enumerator enumerator(trace, budget);
    for (SharedOp shared : zeroed) {
      if (SharedFlow(trace, enumerator, shared, trace.body).seesStart())
        continue;
      shared.setUninitialized(true);
      remarkApplied(shared.getLoc(), "drop-zeroing",
                    "'" + shared.getName() +
                        "' is not cleared, since all that is read of it is "
                        "written first");
      ++dropped;
    }
  }
};
} // namespace
