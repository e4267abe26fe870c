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

/// Whether only an index that overflows brings `store` and a write together.
static bool mayOnlyWrap(StoreOp store, const Proof &proof) {
  auto own =
      llvm::make_filter_range(proof.getDoubts(), [&](const Doubt &doubt) {
        return llvm::is_contained(doubt.conflict.ops, store) &&
               llvm::none_of(doubt.conflict.ops, llvm::IsaPred<LoadOp>);
      });
  return !own.empty() && llvm::all_of(own, [](const Doubt &doubt) {
    return doubt.reason == DoubtReason::MayWrap;
  });
}

static void refuse(StoreOp store, Operation *rival, bool needsOverflow) {
  InFlightDiagnostic error =
      emitError(store.getLoc())
      << "concurrent write: two invocations may store to the same element of '"
      << getMemoryName(store.getRoot()) << "', since its index is not provably "
      << "unique to one. Index by the invocation's id, or use an atomic.";
  if (needsOverflow)
    error.attachNote() << "that takes sizes at which the index overflows; "
                          "--assume-no-wrap excuses it";
  if (rival->getLoc() != store.getLoc())
    error.attachNote(rival->getLoc()) << "this may store to that element too";
}

namespace {
struct CheckExclusiveStoresPass
    : kernel::impl::CheckExclusiveStoresPassBase<CheckExclusiveStoresPass> {
  using Base::Base;

  void runOnOperation() override {
    SmallVector<StoreOp> stores;
    getOperation().walk([&](StoreOp store) {
      if (store.getExclusive())
        stores.push_back(store);
    });
    if (stores.empty())
      return markAllAnalysesPreserved();
    DenseSet<Location> refused;
    // A count that may be 1 refuses no program; the verdict speaks of it.
    for (LaunchAttr launch : getLaunches(getOperation()))
      check(stores, assumeUsualAxes(getOperation(), launch), refused);
    if (!refused.empty())
      return signalPassFailure();
    // The proof need not be found again in code that a pass has changed.
    for (StoreOp store : stores)
      store.setExclusive(false);
  }

  void check(ArrayRef<StoreOp> stores, LaunchAttr launch,
             DenseSet<Location> &refused) {
    auto getOptions = [](LaunchAttr launch) {
      return TraceOptions{
          .assumeUsualLaunch = true, .launch = launch, .isPatient = true};
    };
    HazardAnalysis analysis(getOperation(), getOptions(launch));
    std::optional<HazardAnalysis> general;
    std::optional<Proof> proof;
    for (StoreOp store : stores) {
      Operation *rival = analysis.findRivalStore(store);
      if (!rival)
        continue;
      // What holds of every usual launch holds of this one.
      if (!general)
        general.emplace(getOperation(),
                        getOptions(widenLaunch(getOperation(), launch)));
      if (!general->findRivalStore(store))
        continue;
      if (!proof)
        proof.emplace(getOperation(), launch, VerdictOptions());
      bool needsOverflow = mayOnlyWrap(store, *proof);
      if (!(needsOverflow && assumeNoWrap) &&
          refused.insert(store.getLoc()).second)
        refuse(store, rival, needsOverflow);
    }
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
