//===- CheckUniformity.cpp - Refuse barriers that may diverge -------------===//

#include "kernel/Analysis/Uniformity/Uniformity.h"
#include "kernel/Dialect/Kernel/IR/Foreign.h"
#include "kernel/Dialect/Kernel/IR/Origin.h"
#include "kernel/Transforms/Passes.h"

namespace mlir::kernel {
#define GEN_PASS_DEF_CHECKUNIFORMITYPASS
#include "kernel/Transforms/Passes.h.inc"
} // namespace mlir::kernel

using namespace mlir;
using namespace mlir::kernel;

static void noteSource(InFlightDiagnostic &error, Operation *source) {
  Diagnostic &note = error.attachNote(source->getLoc()) << describe(source);
  if (isa<LoadOp, ImageLoadOp>(source))
    note << " reads memory that an invocation may be writing";
  else
    note << " differs between invocations";
}

static void refuseBarrier(BarrierOp barrier, Divergence divergence) {
  bool isLoop = isa<LoopLikeOpInterface>(divergence.branch);
  bool isInside = divergence.branch->isAncestor(barrier);
  StringRef scope = stringifyScope(barrier.getScope());
  bool isTrusted = isForeign(barrier->getParentOfType<FuncOp>());
  InFlightDiagnostic error =
      (isTrusted ? emitWarning(barrier.getLoc()) : emitError(barrier.getLoc()))
      << describe(barrier) << " needs uniform control flow, since it waits for "
      << "every invocation of the " << scope << ". Whether one gets here is "
      << "decided by " << describe(divergence.branch) << ", which tests what "
      << "depends on " << describe(divergence.source) << ", and that can "
      << "differ between invocations. ";
  if (isTrusted)
    error << "Unless the application sees to it that they agree, the kernel "
             "may hang. Its barriers stay as written, and it cannot be proven "
             "race-free.";
  else if (isLoop)
    error << "Give the whole " << scope << " the same number of trips, or move "
          << "the barrier out of the loop.";
  else if (isInside)
    error << "Move the barrier out of the branch, to where the whole " << scope
          << " reaches it.";
  else
    error << "Let the whole " << scope << " reach it: guard the work, and do "
          << "not leave early.";
  error.attachNote(divergence.branch->getLoc())
      << "invocations may part ways here";
  noteSource(error, divergence.source);
}

static void refuseLoad(LoadOp load, Divergence divergence) {
  InFlightDiagnostic error =
      emitError(load.getLoc())
      << describe(load) << " gives all invocations one value, so it needs a "
      << "uniform index; this one depends on " << describe(divergence.source)
      << ". Use an index that the whole workgroup agrees on.";
  noteSource(error, divergence.source);
}

namespace {
struct CheckUniformityPass
    : kernel::impl::CheckUniformityPassBase<CheckUniformityPass> {
  void runOnOperation() override;

  /// One form may have become several ops, and is refused once.
  bool isNewFault(Operation *op, DenseSet<Location> &refused) {
    signalPassFailure();
    return refused.insert(op->getLoc()).second;
  }
};
} // namespace

void CheckUniformityPass::runOnOperation() {
  FuncOp kernel = getOperation();
  Uniformity ofWorkgroup(kernel, Scope::Workgroup);
  Uniformity ofSubgroup(kernel, Scope::Subgroup);
  DenseSet<Location> refused;
  bool hasWarned = false;
  kernel.walk([&](Operation *op) {
    if (auto barrier = dyn_cast<BarrierOp>(op)) {
      const Uniformity &uniformity =
          barrier.getScope() == Scope::Subgroup ? ofSubgroup : ofWorkgroup;
      if (uniformity.isUniform(op->getBlock()))
        return;
      // One cause is enough, where the user need mend none.
      if (isForeign(kernel) ? !std::exchange(hasWarned, true)
                            : isNewFault(op, refused))
        refuseBarrier(barrier, uniformity.explain(op->getBlock()));
    } else if (auto load = dyn_cast<LoadOp>(op); load && load.getUniform()) {
      for (Value index : load.getIndices())
        if (!ofWorkgroup.isUniform(index) && isNewFault(op, refused))
          refuseLoad(load, ofWorkgroup.explain(index));
    }
  });
  if (hasWarned)
    kernel->setAttr(asWrittenAttrName, UnitAttr::get(&getContext()));
  markAllAnalysesPreserved();
}
