//===- ClearVariables.cpp - Clear large private variables -----------------===//
//
// A driver turns a store of a whole array into a store for each scalar, and
// then takes quadratic time over them. The loops that replace it stand where
// the variable does, so they run each time that it starts afresh, and before
// any use of it. A small variable keeps its one store, which lets a driver hold
// it in registers.
//
//===----------------------------------------------------------------------===//

#include "kernel/Dialect/Kernel/Utils/Clearing.h"
#include "kernel/Transforms/Passes.h"

namespace mlir::kernel {
#define GEN_PASS_DEF_CLEARVARIABLESPASS
#include "kernel/Transforms/Passes.h.inc"
} // namespace mlir::kernel

using namespace mlir;
using namespace mlir::kernel;

namespace {
struct ClearVariablesPass
    : kernel::impl::ClearVariablesPassBase<ClearVariablesPass> {
  void runOnOperation() override {
    constexpr uint64_t maxScalarsInOneStore = 64;
    getOperation().walk([](VariableOp variable) {
      if (variable->hasAttr(overwrittenAttrName) ||
          getScalarCount(variable.getType().getElement()) <=
              maxScalarsInOneStore)
        return;
      ImplicitLocOpBuilder builder(variable.getLoc(), variable->getNextNode());
      createClearingLoops(builder, variable,
                          createI32(builder, variable.getLoc(), 0), /*step=*/1);
      variable->setAttr(overwrittenAttrName, builder.getUnitAttr());
    });
  }
};
} // namespace
