//===- CheckRaces.cpp - Warn of races, and prove exclusive stores ---------===//

#include "kernel/Analysis/Races/Races.h"
#include "kernel/Dialect/Kernel/IR/Origin.h"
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

/// Miri alone has the rule, and its atomics are types of element.
static void suggestAtomic(InFlightDiagnostic &error, StoreOp store) {
  Type type =
      getTypeAt(store.getRoot().getType().getElement(), store.getIndices());
  if (!type.isInteger(32)) {
    error.attachNote()
        << "only i32 and u32 can be `Atomic`; for other elements, let each "
           "invocation read where it must and store at its own id";
    return;
  }
  error.attachNote()
      << "if the store is right, give '" << getMemoryName(store.getRoot())
      << "' elements of `Atomic<" << (type.isUnsignedInteger() ? "u32" : "i32")
      << ">`, which take any index, and add to them with `atomic_add`";
}

static void refuse(StoreOp store, Operation *rival, bool needsOverflow,
                   Proof &proof) {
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
  if (std::optional<std::string> remedy = proof.findRemedy(store.getRoot()))
    error.attachNote() << "`" << *remedy << "` would prove it";
  else if (getOrigin(store.getLoc()))
    suggestAtomic(error, store);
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
        proof.emplace(getOperation(), launch,
                      VerdictOptions{.countsEqualStores = true});
      bool needsOverflow = mayOnlyWrap(store, *proof);
      if (!(needsOverflow && assumeNoWrap) &&
          refused.insert(store.getLoc()).second)
        refuse(store, rival, needsOverflow, *proof);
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
