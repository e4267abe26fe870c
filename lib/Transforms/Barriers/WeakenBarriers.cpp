//===- WeakenBarriers.cpp - Order no more than is needed ------------------===//
//
// A fence at device scope makes a device write back its caches, and can cost
// several times the rest of the kernel. Within a workgroup, a barrier that
// names the space does the same job for far less. A fence orders two
// invocations only with a barrier after it, or in a hand-over. So:
//
//  1. With no hand-over, a fence goes once each barrier that it reaches names
//     its spaces, round a loop too.
//  2. A barrier then keeps a space unless others cut all the hazards of that
//     space. A pinned one keeps all.
//  3. With a hand-over, fences stay. They lose only the spaces that nothing
//     writes, and the device's scope only if no signal is taken from a buffer.
//  4. A parameter is `unshared` only if no two invocations of a workgroup may
//     touch one of its elements at any time, one of them writing.
//  5. An opaque op may lean on any of these, so with one nothing changes.
//
//===----------------------------------------------------------------------===//

#include "BarrierChoice.h"
#include "kernel/Dialect/Kernel/IR/Foreign.h"
#include "kernel/Dialect/Kernel/IR/Touches.h"
#include "kernel/Dialect/Kernel/Utils/Fences.h"
#include "kernel/Explain/Remarks.h"
#include "kernel/Transforms/Passes.h"
#include "llvm/ADT/Statistic.h"

namespace mlir::kernel {
#define GEN_PASS_DEF_WEAKENBARRIERSPASS
#include "kernel/Transforms/Passes.h.inc"
} // namespace mlir::kernel

using namespace mlir;
using namespace mlir::kernel;

#define DEBUG_TYPE "kernel-weaken-barriers"
ALWAYS_ENABLED_STATISTIC(narrowed, "Barriers and fences narrowed");
ALWAYS_ENABLED_STATISTIC(dropped, "Fences dropped");

namespace {
struct WeakenBarriersPass
    : kernel::impl::WeakenBarriersPassBase<WeakenBarriersPass> {
  void runOnOperation() override;
  void narrowHandOver(ArrayRef<FenceOp> fences);
  void narrowBarriers(HazardAnalysis &analysis);
};
} // namespace

/// A signal in shared memory cannot reach another workgroup.
void WeakenBarriersPass::narrowHandOver(ArrayRef<FenceOp> fences) {
  Spaces written = Spaces::None;
  bool leavesWorkgroup = false;
  getOperation().walk([&](AccessOpInterface access) {
    if (access.writes())
      written = written | getSpaces(access.getSpace());
    leavesWorkgroup |= isa<AtomicOp>(access) && !access->use_empty() &&
                       access.getSpace() == Space::Storage;
  });
  for (FenceOp fence : fences) {
    Scope scope = leavesWorkgroup ? fence.getScope() : Scope::Workgroup;
    Spaces spaces = fence.getSpaces() & written;
    if (spaces == Spaces::None ||
        (scope == fence.getScope() && spaces == fence.getSpaces()))
      continue;
    fence.setScope(scope);
    fence.setSpaces(spaces);
    remarkOnBarrier(fence, "weakened",
                    "a hand-over here needs only <" + stringifySpaces(spaces) +
                        "> at " + stringifyScope(scope) + " scope");
    ++narrowed;
  }
}

void WeakenBarriersPass::narrowBarriers(HazardAnalysis &analysis) {
  std::optional<SmallVector<Hazard>> hazards = analysis.findHazards();
  if (!hazards)
    return;
  DenseMap<Operation *, Spaces> needed;
  for (Spaces space : {Spaces::Shared, Spaces::Storage, Spaces::Image}) {
    auto ofSpace = llvm::filter_to_vector(
        *hazards, [&](const Hazard &hazard) { return hazard.spaces == space; });
    for (Operation *barrier : choosePoints(analysis.getTrace(), ofSpace))
      needed[barrier] = needed[barrier] | space;
  }
  for (Operation *op : getBarriers(getOperation())) {
    auto barrier = cast<BarrierOp>(op);
    // One that must only wait keeps the cheapest space.
    Spaces spaces = needed[op] != Spaces::None
                        ? needed[op]
                        : barrier.getSpaces() & Spaces::Shared;
    if (barrier.getPinned() || spaces == barrier.getSpaces())
      continue;
    remarkOnBarrier(barrier, "weakened",
                    "it need order only <" + stringifySpaces(spaces) +
                        ">, not <" + stringifySpaces(barrier.getSpaces()) +
                        ">");
    barrier.setSpaces(spaces);
    ++narrowed;
  }
}

static bool ordersMoreThanShared(Operation *barrier) {
  return cast<BarrierOp>(barrier).getSpaces() != Spaces::Shared;
}

void WeakenBarriersPass::runOnOperation() {
  FuncOp kernel = getOperation();
  if (hasOpaqueOp(kernel) || staysAsWritten(kernel))
    return markAllAnalysesPreserved();
  SmallVector<FenceOp> fences;
  kernel.walk([&](FenceOp fence) { fences.push_back(fence); });
  if (mayHandOver(kernel))
    return narrowHandOver(fences);
  widenBarriers(kernel);
  for (FenceOp fence : fences) {
    remarkOnBarrier(
        fence, "removed",
        "no atomic hands data over, so the barriers that follow can "
        "do its work");
    fence.erase();
    ++dropped;
  }
  if (llvm::none_of(getBarriers(kernel), ordersMoreThanShared))
    return;
  HazardAnalysis analysis(kernel);
  narrowBarriers(analysis);
  for (BlockArgument parameter : kernel.getArguments())
    if (!cast<RefType>(parameter.getType()).getReadOnly() &&
        !analysis.mayPassData(parameter))
      kernel.setArgAttr(parameter.getArgNumber(), FuncOp::unsharedAttrName,
                        UnitAttr::get(&getContext()));
}
