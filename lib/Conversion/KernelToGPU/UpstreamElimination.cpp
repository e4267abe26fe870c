//===- UpstreamElimination.cpp - Run upstream's barrier pass on a kernel --===//
//
// Upstream's pass sees only `gpu.launch` bodies and memrefs, so a copy of the
// kernel is put in those terms, at their best: every memory is an allocation of
// its own, which the pass can tell from all others, and what is only read, or
// is private, is left out. The indices do not matter, since it looks at none.
//
//===----------------------------------------------------------------------===//

#include "kernel/Conversion/Passes.h"
#include "kernel/Dialect/Kernel/IR/Touches.h"
#include "kernel/Dialect/Kernel/Utils/Fences.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/GPU/Transforms/Passes.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

namespace mlir::kernel {
#define GEN_PASS_DEF_ELIMINATEBARRIERSUPSTREAMPASS
#include "kernel/Conversion/Passes.h.inc"
} // namespace mlir::kernel

using namespace mlir;
using namespace mlir::kernel;

namespace {
class Translation {
public:
  explicit Translation(FuncOp kernel);
  /// The kernel's barriers that upstream's pass erases in the copy.
  SmallVector<BarrierOp> findErased();

private:
  void translate(Operation *op);
  Value createAccess(ImplicitLocOpBuilder &builder, AccessOpInterface access);

  OwningOpRef<func::FuncOp> host;
  gpu::LaunchOp launch;
  Value one, word;
  DenseMap<Value, Value> memories;
  llvm::MapVector<Operation *, BarrierOp> originals;
  DenseMap<Operation *, Operation *> sources;
};
} // namespace

Translation::Translation(FuncOp kernel) {
  ImplicitLocOpBuilder builder(kernel.getLoc(), kernel.getContext());
  host = func::FuncOp::create(builder, "host", kernel.getFunctionType());
  builder.setInsertionPointToEnd(host->addEntryBlock());
  one = arith::ConstantIndexOp::create(builder, 1);
  word = createI32(builder, kernel.getLoc(), 1);
  launch = gpu::LaunchOp::create(builder, one, one, one, one, one, one);
  func::ReturnOp::create(builder);

  IRMapping mapping;
  mapping.map(kernel.getArguments(), host->getArguments());
  builder.setInsertionPointToEnd(&launch.getBody().front());
  for (Operation &op : kernel.front().without_terminator())
    builder.clone(op, mapping);
  gpu::TerminatorOp::create(builder);
  for (auto [original, copy] : mapping.getOperationMap())
    sources[copy] = original;
  launch.getBody().walk([&](Operation *op) { translate(op); });
}

/// Gives what it reads, if anything.
Value Translation::createAccess(ImplicitLocOpBuilder &builder,
                                AccessOpInterface access) {
  if (access.getRoot().getType().getReadOnly() ||
      access.getSpace() == Space::Private)
    return {};
  Value &memory =
      memories[getMemory(cast<AccessOpInterface>(sources[access]).getRoot())];
  if (!memory) {
    OpBuilder outside(launch);
    memory = memref::AllocOp::create(outside, access.getLoc(),
                                     MemRefType::get({}, word.getType()));
  }
  if (isa<AtomicOp>(access))
    return memref::AtomicRMWOp::create(builder, arith::AtomicRMWKind::addi,
                                       word, memory, ValueRange());
  if (!access.writes())
    return memref::LoadOp::create(builder, memory);
  memref::StoreOp::create(builder, word, memory);
  return {};
}

void Translation::translate(Operation *op) {
  if (!isa<AccessOpInterface, SyncOpInterface>(op))
    return;
  ImplicitLocOpBuilder builder(op->getLoc(), op);
  if (auto barrier = dyn_cast<BarrierOp>(op);
      barrier && barrier.getScope() == Scope::Workgroup)
    originals[gpu::BarrierOp::create(builder)] = cast<BarrierOp>(sources[op]);
  auto access = dyn_cast<AccessOpInterface>(op);
  Value read = access ? createAccess(builder, access) : Value();
  if (op->getNumResults() != 0)
    op->replaceAllUsesWith(UnrealizedConversionCastOp::create(
        builder, op->getResultTypes(), read ? read : word));
  op->erase();
}

SmallVector<BarrierOp> Translation::findErased() {
  RewritePatternSet patterns(host->getContext());
  populateGpuEliminateBarriersPatterns(patterns);
  // Applied to the barriers alone, so that no read is erased for being unused.
  GreedyRewriteConfig config;
  config.setStrictness(GreedyRewriteStrictness::ExistingOps);
  (void)applyOpPatternsGreedily(
      llvm::to_vector(llvm::make_first_range(originals)), std::move(patterns),
      config);
  host->walk([&](gpu::BarrierOp kept) { originals[kept] = nullptr; });
  return llvm::filter_to_vector(
      llvm::make_second_range(originals),
      [](BarrierOp barrier) { return barrier && !barrier.getPinned(); });
}

namespace {
struct EliminateBarriersUpstreamPass
    : kernel::impl::EliminateBarriersUpstreamPassBase<
          EliminateBarriersUpstreamPass> {
  void getDependentDialects(DialectRegistry &registry) const override {
    registry
        .insert<func::FuncDialect, gpu::GPUDialect, memref::MemRefDialect>();
  }
  void runOnOperation() override {
    if (hasOpaqueOp(getOperation()))
      return markAllAnalysesPreserved();
    widenBarriers(getOperation());
    Spaces all = Spaces::None;
    getOperation().walk(
        [&](BarrierOp barrier) { all = all | barrier.getSpaces(); });
    getOperation().walk([&](BarrierOp barrier) { barrier.setSpaces(all); });
    for (BarrierOp barrier : Translation(getOperation()).findErased())
      barrier.erase();
  }
};
} // namespace
