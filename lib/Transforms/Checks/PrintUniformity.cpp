//===- PrintUniformity.cpp - Show the uniformity analysis -----------------===//

#include "kernel/Analysis/Uniformity/Uniformity.h"
#include "kernel/Dialect/Kernel/IR/Origin.h"
#include "kernel/Transforms/Passes.h"

namespace mlir::kernel {
#define GEN_PASS_DEF_PRINTUNIFORMITYPASS
#include "kernel/Transforms/Passes.h.inc"
} // namespace mlir::kernel

using namespace mlir;
using namespace mlir::kernel;

namespace {
struct PrintUniformityPass
    : kernel::impl::PrintUniformityPassBase<PrintUniformityPass> {
  void runOnOperation() override {
    Uniformity uniformity(getOperation());
    getOperation().walk<WalkOrder::PreOrder>([&](Operation *op) {
      for (OpResult result : op->getResults())
        if (!uniformity.isUniform(result))
          emitRemark(op->getLoc())
              << "result " << result.getResultNumber() << " may differ, by "
              << describe(uniformity.explain(result).source);
      if (op->getNumRegions() == 0)
        return;
      Block *body = &op->getRegion(0).front();
      if (!uniformity.isUniform(body))
        emitRemark(op->getLoc()) << "control flow may differ, by "
                                 << describe(uniformity.explain(body).source);
    });
    markAllAnalysesPreserved();
  }
};
} // namespace
