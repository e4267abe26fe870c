//===- ReadAhead.cpp - Read the next tile while this one is in use --------===//
//
// A trip's reads are made in the trip before, or before the loop. They give the
// same, and keep their promises of range, since:
//
//  1. They have no effect, so nothing writes their memory.
//  2. They depend on the counter, and on nothing else that a trip changes.
//  3. They are those of a trip that is made. The loop's own test says whether
//     there is a first, and a next.
//
//===----------------------------------------------------------------------===//

#include "kernel/Dialect/Kernel/IR/Foreign.h"
#include "kernel/Dialect/Kernel/Utils/Branches.h"
#include "kernel/Explain/Remarks.h"
#include "kernel/Transforms/Passes.h"
#include "mlir/IR/IRMapping.h"

namespace mlir::kernel {
#define GEN_PASS_DEF_READAHEADPASS
#include "kernel/Transforms/Passes.h.inc"
} // namespace mlir::kernel

using namespace mlir;
using namespace mlir::kernel;

/// Each value that is read ahead holds a register.
constexpr size_t maxValues = 32;

namespace {
/// What a loop does before its first barrier, from its counter alone.
struct Prefix {
  SmallVector<Operation *> ops;
  /// What those read from buffers.
  SmallVector<Value> reads;
};
} // namespace

static Prefix findPrefix(scf::ForOp loop, BarrierOp barrier) {
  Prefix prefix;
  DenseSet<Value> known = {loop.getInductionVar()};
  for (Operation &op :
       llvm::make_range(loop.getBody()->begin(), barrier->getIterator())) {
    SetVector<Value> used = getUsedValues(&op);
    if (!isMemoryEffectFree(&op) || !llvm::all_of(used, [&](Value value) {
          return known.contains(value) || loop.isDefinedOutsideOfLoop(value);
        }))
      continue;
    known.insert_range(op.getResults());
    prefix.ops.push_back(&op);
    if (!isa<LengthOp>(op) && llvm::any_of(used, [](Value value) {
          auto root = dyn_cast<RefType>(value.getType());
          return root && root.getSpace() != Space::Uniform;
        }))
      llvm::append_range(prefix.reads, op.getResults());
  }
  return prefix;
}

static SmallVector<Value> emitReads(OpBuilder &builder, scf::ForOp loop,
                                    const Prefix &prefix, Value counter) {
  IRMapping mapping;
  mapping.map(loop.getInductionVar(), counter);
  for (Operation *op : prefix.ops)
    builder.clone(*op, mapping);
  return llvm::map_to_vector(
      prefix.reads, [&](Value value) { return mapping.lookup(value); });
}

static Value hasTrip(ImplicitLocOpBuilder &builder, scf::ForOp loop,
                     Value counter) {
  return arith::CmpIOp::create(builder,
                               loop.getUnsignedCmp()
                                   ? arith::CmpIPredicate::ult
                                   : arith::CmpIPredicate::slt,
                               counter, loop.getUpperBound());
}

static ValueRange emitFirstReads(scf::ForOp loop, const Prefix &prefix) {
  ImplicitLocOpBuilder builder(loop.getLoc(), loop);
  auto read = [&](OpBuilder &arm, Location location) {
    scf::YieldOp::create(arm, location,
                         emitReads(arm, loop, prefix, loop.getLowerBound()));
  };
  auto skip = [&](OpBuilder &arm, Location location) {
    scf::YieldOp::create(arm, location,
                         llvm::map_to_vector(prefix.reads, [&](Value value) {
                           return createZero(arm, location, value.getType());
                         }));
  };
  return scf::IfOp::create(
             builder, hasTrip(builder, loop, loop.getLowerBound()), read, skip)
      .getResults();
}

/// The last trip reads its own again. Under a branch, NVIDIA's driver would
/// wait for the reads where the arms join.
static SmallVector<Value> emitNextReads(scf::ForOp loop, const Prefix &prefix,
                                        BarrierOp barrier) {
  ImplicitLocOpBuilder builder(loop.getLoc(), barrier);
  Value counter = loop.getInductionVar();
  Value next = arith::AddIOp::create(builder, counter, loop.getStep());
  return emitReads(builder, loop, prefix,
                   arith::SelectOp::create(
                       builder, hasTrip(builder, loop, next), next, counter));
}

static void readAhead(scf::ForOp loop) {
  auto barriers = loop.getOps<BarrierOp>();
  if (barriers.empty())
    return;
  BarrierOp barrier = *barriers.begin();
  Prefix prefix = findPrefix(loop, barrier);
  if (prefix.reads.empty())
    return;
  if (prefix.reads.size() > maxValues)
    return remarkMissed(loop.getLoc(), "read-ahead",
                        "the next tile would take too many registers");
  remarkApplied(loop.getLoc(), "read-ahead",
                "the next tile is read while this one is in use");
  ValueRange first = emitFirstReads(loop, prefix);
  IRRewriter rewriter(loop);
  auto rotated = cast<scf::ForOp>(**loop.replaceWithAdditionalIterOperands(
      rewriter, first, /*replaceInitOperandUsesInLoop=*/false));
  ValueRange waiting = rotated.getRegionIterArgs().take_back(first.size());
  cast<scf::YieldOp>(rotated.getBody()->back())
      .getResultsMutable()
      .slice(rotated.getNumResults() - first.size(), first.size())
      .assign(emitNextReads(rotated, prefix, barrier));
  for (auto [read, value] : llvm::zip_equal(prefix.reads, waiting))
    read.replaceAllUsesWith(value);
}

namespace {
struct ReadAheadPass : kernel::impl::ReadAheadPassBase<ReadAheadPass> {
  void runOnOperation() override {
    FuncOp kernel = getOperation();
    if (!staysAsWritten(kernel) && !kernel->hasAttr(volatileAttrName))
      kernel.walk(readAhead);
  }
};
} // namespace
