//===- CheckRaces.cpp - Warn of races, and prove exclusive stores ---------===//

#include "kernel/Analysis/Races/Races.h"
#include "kernel/Transforms/Passes.h"

namespace mlir::kernel {
#define GEN_PASS_DEF_CHECKEXCLUSIVESTORESPASS
#define GEN_PASS_DEF_CHECKRACESPASS
#include "kernel/Transforms/Passes.h.inc"
} // namespace mlir::kernel

using namespace mlir;
using namespace mlir::kernel;

static void refuse(StoreOp store, Operation *rival) {
  InFlightDiagnostic error =
      emitError(store.getLoc())
      << "concurrent write: two invocations may store to the same element of '"
      << getMemoryName(store.getRoot()) << "', since its index is not provably "
      << "unique to one. Index by the invocation's id, or use an atomic.";
  if (rival->getLoc() != store.getLoc())
    error.attachNote(rival->getLoc()) << "this may store to that element too";
}

namespace {
struct CheckExclusiveStoresPass
    : kernel::impl::CheckExclusiveStoresPassBase<CheckExclusiveStoresPass> {
  void runOnOperation() override {
    SmallVector<StoreOp> stores;
    getOperation().walk([&](StoreOp store) {
      if (store.getExclusive())
        stores.push_back(store);
    });
    if (stores.empty())
      return markAllAnalysesPreserved();
    DenseSet<Location> refused;
    for (LaunchAttr launch : getLaunches(getOperation())) {
      // A count that may be 1 refuses no program; the verdict speaks of it.
      HazardAnalysis analysis(getOperation(),
                              {/*assumeUsualLaunch=*/true,
                               assumeUsualAxes(getOperation(), launch)});
      for (StoreOp store : stores)
        if (Operation *rival = analysis.findRivalStore(store);
            rival && refused.insert(store.getLoc()).second)
          refuse(store, rival);
    }
    if (!refused.empty())
      return signalPassFailure();
    // The proof need not be found again in code that a pass has changed.
    for (StoreOp store : stores)
      store.setExclusive(false);
  }
};

struct CheckRacesPass : kernel::impl::CheckRacesPassBase<CheckRacesPass> {
  void runOnOperation() override {
    if (std::optional<Witness> witness = findCertainRace(getOperation()))
      reportRace(*witness, DiagnosticSeverity::Warning);
    markAllAnalysesPreserved();
  }
};
} // namespace
