//===- GreedyBarriers.cpp - A barrier pass as a plugin --------------------===//
//
// Takes the barriers in the order of the text, and drops each one whose hazards
// all have another.
//
//===----------------------------------------------------------------------===//

#include "kernel/Analysis/Hazards/Hazards.h"
#include "kernel/Dialect/Kernel/Utils/Fences.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Tools/Plugins/PassPlugin.h"

using namespace mlir;
using namespace mlir::kernel;

namespace {
struct GreedyBarriers : PassWrapper<GreedyBarriers, OperationPass<FuncOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(GreedyBarriers)
  StringRef getArgument() const override { return "greedy-barriers"; }

  void runOnOperation() override {
    FuncOp kernel = getOperation();
    widenBarriers(kernel);
    auto hazards = HazardAnalysis(kernel).findHazards();
    if (!hazards)
      return;
    kernel.walk([&](BarrierOp barrier) {
      auto needsIt = [&](const Hazard &hazard) {
        return hazard.points.size() == 1 && hazard.points[0] == barrier;
      };
      if (barrier.getScope() != Scope::Workgroup || barrier.getPinned() ||
          llvm::any_of(*hazards, needsIt))
        return;
      for (Hazard &hazard : *hazards)
        llvm::erase(hazard.points, barrier.getOperation());
      barrier.erase();
    });
  }
};
} // namespace

extern "C" PassPluginLibraryInfo mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "GreedyBarriers", "1",
          [] { PassRegistration<GreedyBarriers>(); }};
}
