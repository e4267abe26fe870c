//===- UnrollLoops.cpp - Unroll short loops whole -------------------------===//
//
// Each trip's barriers and indices then stand alone, for the passes that
// follow.
//
//===----------------------------------------------------------------------===//

#include "kernel/Analysis/Symbolic/LoopView.h"
#include "kernel/Analysis/Symbolic/Trace.h"
#include "kernel/Dialect/Kernel/Utils/CodeSize.h"
#include "kernel/Transforms/Passes.h"
#include "kernel/Transforms/Scalar/Unroll.h"
#include "mlir/IR/IRMapping.h"
#include "llvm/ADT/Statistic.h"

namespace mlir::kernel {
#define GEN_PASS_DEF_UNROLLLOOPSPASS
#include "kernel/Transforms/Passes.h.inc"
} // namespace mlir::kernel

using namespace mlir;
using namespace mlir::kernel;

#define DEBUG_TYPE "kernel-unroll-loops"
ALWAYS_ENABLED_STATISTIC(unrolled, "Loops unrolled");

/// Unrolling adds no more ops than this to a kernel.
constexpr uint64_t maxGrowth = 4096;

/// Gives the operands of the terminator.
static SmallVector<Value> cloneBlock(OpBuilder &builder, Block &block,
                                     ValueRange arguments) {
  IRMapping mapping;
  mapping.map(block.getArguments(), arguments);
  for (Operation &op : block.without_terminator())
    builder.clone(op, mapping);
  return llvm::map_to_vector(block.back().getOperands(), [&](Value value) {
    return mapping.lookupOrDefault(value);
  });
}

/// Emits the trips that are left, and gives the loop's results.
static SmallVector<Value> emitTrips(ImplicitLocOpBuilder &builder,
                                    const LoopView &loop,
                                    SmallVector<Value> carried,
                                    TripCount left) {
  scf::ForOp counted = loop.counted;
  SmallVector<Value> passed =
      counted ? carried : cloneBlock(builder, *loop.before, carried);
  Value test = counted ? Value() : *passed.begin();
  auto results = llvm::to_vector_of<Value>(llvm::drop_begin(passed));
  if (left.most-- == 0)
    return results;
  auto emitRest = [&] {
    SmallVector<Value> next =
        cloneBlock(builder, *loop.after, counted ? passed : results);
    if (counted)
      next.insert(next.begin(), builder.createOrFold<arith::AddIOp>(
                                    carried[0], counted.getStep()));
    return emitTrips(builder, loop, next, left);
  };
  if (left.isExact)
    return emitRest();
  if (counted)
    test = arith::CmpIOp::create(builder,
                                 counted.getUnsignedCmp()
                                     ? arith::CmpIPredicate::ult
                                     : arith::CmpIPredicate::slt,
                                 carried[0], counted.getUpperBound());
  auto branch =
      scf::IfOp::create(builder, TypeRange(results), test, true, true);
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPointToEnd(branch.elseBlock());
  scf::YieldOp::create(builder, results);
  builder.setInsertionPointToEnd(branch.thenBlock());
  scf::YieldOp::create(builder, emitRest());
  return branch.getResults();
}

void kernel::unroll(Operation *op, TripCount trips) {
  LoopView loop(op);
  ImplicitLocOpBuilder builder(op->getLoc(), op);
  op->replaceAllUsesWith(emitTrips(builder, loop, loop.inits, trips));
  op->erase();
}

static bool indexesVariable(Operation *op) {
  auto loop = dyn_cast<scf::ForOp>(op);
  SetVector<Value> values;
  if (loop)
    values.insert(loop.getInductionVar());
  for (size_t next = 0; next < values.size(); ++next)
    for (Operation *user : values[next].getUsers()) {
      auto access = dyn_cast<AccessOpInterface>(user);
      if (access && access.getSpace() == Space::Private &&
          llvm::is_contained(access.getIndices(), values[next]))
        return true;
      if (getApplication(user))
        values.insert(user->getResult(0));
    }
  return false;
}

namespace {
struct UnrollLoopsPass : kernel::impl::UnrollLoopsPassBase<UnrollLoopsPass> {
  using Base::Base;
  void runOnOperation() override {
    // Unrolling a loop may fix the lengths of those inside it.
    uint64_t room = maxGrowth;
    while (unrollInnermostFirst(room)) {
    }
  }

  /// Says whether another round might find more.
  bool unrollInnermostFirst(uint64_t &room) {
    SmallVector<Operation *> loops;
    getOperation().walk([&](LoopLikeOpInterface loop) {
      if (!onlyForVariables || indexesVariable(loop))
        loops.push_back(loop);
    });
    if (loops.empty())
      return false;
    auto tripCounts = std::move(Trace(getOperation()).tripCounts);
    bool exposesLoop = false;
    for (Operation *op : loops) {
      std::optional<TripCount> trips = tripCounts.lookup(op);
      uint64_t size = trips ? (trips->most + 1) * countOps(op) : 0;
      if (!trips || size > std::min<uint64_t>(maxOps + countOps(op), room))
        continue;
      room -= size;
      op->walk([&](LoopLikeOpInterface inner) { exposesLoop |= inner != op; });
      unroll(op, *trips);
      ++unrolled;
    }
    return exposesLoop;
  }
};
} // namespace
