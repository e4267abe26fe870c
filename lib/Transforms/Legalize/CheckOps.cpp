//===- CheckOps.cpp - Refuse what no device can run -----------------------===//

#include "kernel/Dialect/Kernel/IR/KernelOps.h"
#include "kernel/Transforms/Passes.h"
#include "mlir/Dialect/Arith/Transforms/Passes.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Transforms/WalkPatternRewriteDriver.h"

namespace mlir::kernel {
#define GEN_PASS_DEF_CHECKOPSPASS
#include "kernel/Transforms/Passes.h.inc"
} // namespace mlir::kernel

using namespace mlir;
using namespace mlir::kernel;

/// Well above any device's limits, and low enough that no offset overflows.
constexpr uint64_t maxScalarsInAllocation = 1 << 20;
constexpr uint64_t maxScalarsInParameter = uint64_t{1} << 32;
constexpr uint64_t maxCopiedScalars = 250'000;

static bool isDeviceMath(Operation *op) {
  using namespace math;
  return isa<AbsFOp, AbsIOp, CeilOp, FloorOp, RoundOp, RoundEvenOp, TruncOp,
             SqrtOp, RsqrtOp, ExpOp, Exp2Op, LogOp, Log2Op, PowFOp, SinOp,
             CosOp, TanOp, AsinOp, AcosOp, AtanOp, Atan2Op, SinhOp, CoshOp,
             TanhOp, FmaOp, CopySignOp, CountLeadingZerosOp,
             CountTrailingZerosOp, CtPopOp, IsNaNOp, IsInfOp>(op);
}

static bool isDeviceOp(Operation *op) {
  if (isa_and_present<arith::ArithDialect>(op->getDialect()))
    return op->getNumResults() == 1 &&
           !isa<arith::ScalingExtFOp, arith::ScalingTruncFOp>(op);
  return isa_and_present<KernelDialect>(op->getDialect()) || isDeviceMath(op) ||
         isa<scf::IfOp, scf::ForOp, scf::WhileOp, scf::YieldOp,
             scf::ConditionOp, vector::ExtractOp, vector::InsertOp,
             vector::BroadcastOp, vector::FromElementsOp>(op);
}

static LogicalResult checkValue(Value value) {
  Type type = value.getType();
  auto reference = dyn_cast<RefType>(type);
  if (!reference && !isValueType(type) && !isa<LabelType>(type))
    return emitError(value.getLoc(), "a kernel cannot hold a value of type ")
           << type;
  if (reference && value.getDefiningOp() &&
      !isa<SharedOp, VariableOp>(value.getDefiningOp()))
    return emitError(value.getLoc(), "a reference cannot be chosen at run "
                                     "time; branch around its accesses");
  Type data = reference ? reference.getElement() : type;

  uint64_t limit = reference && reference.getSpace() == Space::Storage
                       ? maxScalarsInParameter
                       : maxScalarsInAllocation;
  if (getScalarCount(data, /*openLength=*/1) > limit)
    return emitError(value.getLoc(), "this holds more than ")
           << limit << " numbers, which no device has room for";
  return success();
}

static LogicalResult checkOp(Operation *op) {
  if (!isDeviceOp(op))
    return op->emitOpError("cannot run in a kernel");
  SmallVector<Value> values(op->getResults());
  for (Region &region : op->getRegions())
    if (!region.empty())
      llvm::append_range(values, region.getArguments());
  return success(llvm::all_of(
      values, [](Value value) { return succeeded(checkValue(value)); }));
}

/// How many scalar accesses a load or a store of `type` is split into. A long
/// array is copied by a loop.
static uint64_t countAccesses(Type type) {
  constexpr uint64_t fewScalars = 64;
  if (uint64_t count = getScalarCount(type); count <= fewScalars)
    return count;
  auto structure = dyn_cast<StructType>(type);
  return structure ? llvm::sum_of(llvm::map_range(structure.getMemberTypes(),
                                                  countAccesses),
                                  uint64_t{0})
                   : countAccesses(getPartType(type));
}

/// A few ops on large structs may stand for more code than any kernel has.
static LogicalResult checkCopies(FuncOp kernel) {
  uint64_t count = 0;
  WalkResult result = kernel.walk([&](Operation *op) -> WalkResult {
    for (Type type :
         llvm::concat<Type>(op->getOperandTypes(), op->getResultTypes()))
      if (isa<StructType, ArrayType>(type) && !isa<ExtractOp>(op))
        count += countAccesses(type);
    if (count <= maxCopiedScalars)
      return WalkResult::advance();
    return emitError(op->getLoc(), "up to here, this kernel copies more than ")
           << maxCopiedScalars
           << " members of structs and arrays one by one; copy only the "
              "members that it needs";
  });
  return failure(result.wasInterrupted());
}

static LogicalResult checkIndex(arith::ConstantOp constant) {
  if (!constant.getType().isIndex())
    return success();
  int64_t value = cast<IntegerAttr>(constant.getValue()).getInt();
  if (llvm::isInt<32>(value) || llvm::isUInt<32>(value))
    return success();
  return emitError(constant.getLoc(),
                   "in a kernel an index has 32 bits, which cannot hold ")
         << value;
}

/// Makes every `index` an i32, which is what devices index with.
static void narrowIndices(FuncOp kernel) {
  IRRewriter rewriter(kernel.getContext());
  auto narrow = [&](ValueRange values) {
    for (Value value : values)
      if (value.getType().isIndex())
        value.setType(rewriter.getI32Type());
  };
  kernel.walk([&](Block *block) { narrow(block->getArguments()); });
  kernel.walk([&](Operation *op) { narrow(op->getResults()); });
  kernel.walk([&](Operation *op) {
    rewriter.setInsertionPoint(op);
    if (auto constant = dyn_cast<arith::ConstantOp>(op)) {
      if (constant.getValue().getType().isIndex())
        constant.setValueAttr(rewriter.getI32IntegerAttr(
            cast<IntegerAttr>(constant.getValue()).getInt()));
    } else if (isa<arith::IndexCastOp, arith::IndexCastUIOp>(op) &&
               op->getResult(0).getType().isInteger()) {
      rewriter.replaceOp(
          op, convertScalarToDtype(rewriter, op->getLoc(), op->getOperand(0),
                                   op->getResult(0).getType(),
                                   isa<arith::IndexCastUIOp>(op)));
    }
  });
}

namespace {

struct CheckOpsPass : kernel::impl::CheckOpsPassBase<CheckOpsPass> {
  void runOnOperation() override {
    FuncOp kernel = getOperation();
    if (kernel
            .walk(
                [](arith::ConstantOp op) { return WalkResult(checkIndex(op)); })
            .wasInterrupted())
      return signalPassFailure();
    narrowIndices(kernel);
    WalkResult result =
        kernel.walk([](Operation *op) { return WalkResult(checkOp(op)); });
    if (result.wasInterrupted() || failed(checkCopies(kernel)))
      return signalPassFailure();

    RewritePatternSet patterns(&getContext());
    arith::populateCeilFloorDivExpandOpsPatterns(patterns);
    walkAndApplyPatterns(kernel, std::move(patterns));
    kernel.walk([](LengthOp length) {
      OpBuilder builder(length);
      SmallVector<Value> constant;
      if (succeeded(builder.tryFold(length, constant))) {
        length.replaceAllUsesWith(constant.front());
        length.erase();
      }
    });
  }
};

} // namespace
