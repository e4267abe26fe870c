//===- FlattenWorkgroup.cpp - Lay a workgroup out along x -----------------===//
//
// A driver may start a new subgroup with each row of a workgroup, and can be
// told to fill them only if their size divides the row. One long row is
// therefore the shape whose subgroups are fullest.
//
// A kernel sees its shape only through its local and global ids and its
// workgroup size. Each is replaced by what it was for the same local index, so
// every id is still taken once. Without subgroups nothing is gained, and the
// kernel is spared the divisions.
//
//===----------------------------------------------------------------------===//

#include "kernel/Dialect/Kernel/IR/Agreement.h"
#include "kernel/Dialect/Kernel/IR/Foreign.h"
#include "kernel/Dialect/Kernel/IR/Subgroups.h"
#include "kernel/Dialect/Kernel/Utils/Ids.h"
#include "kernel/Transforms/Passes.h"

namespace mlir::kernel {
#define GEN_PASS_DEF_FLATTENWORKGROUPPASS
#include "kernel/Transforms/Passes.h.inc"
} // namespace mlir::kernel

using namespace mlir;
using namespace mlir::kernel;

namespace {
struct FlattenWorkgroupPass
    : kernel::impl::FlattenWorkgroupPassBase<FlattenWorkgroupPass> {
  void runOnOperation() override {
    FuncOp kernel = getOperation();
    if (kernel.getWorkgroupSize()[0] == kernel.getInvocationCount() ||
        !usesSubgroups(kernel) || isForeign(kernel) || hasUnknownOp(kernel))
      return markAllAnalysesPreserved();
    flattenWorkgroup(kernel, [](ImplicitLocOpBuilder &builder) -> Value {
      return IdOp::create(builder, IdKind::Local, 0);
    });
  }
};
} // namespace
