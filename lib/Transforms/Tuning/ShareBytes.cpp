//===- ShareBytes.cpp - Let shared arrays take turns at one place ---------===//
//
// An array may take the place of another if:
//
//  1. A barrier in the kernel's body, which orders the workgroup's shared
//     memory, stands after every access to the first and before every access to
//     the second. No hand-over can turn that order round.
//  2. The second never reads what it did not write, so it needs no zeros.
//  3. Every access to either is in range, since each may now reach further.
//
//===----------------------------------------------------------------------===//

#include "FoldingBuilder.h"
#include "Phases.h"
#include "Runs.h"
#include "kernel/Analysis/Hazards/HandOvers.h"
#include "kernel/Analysis/Sharing/WorkgroupDependence.h"
#include "kernel/Dialect/Kernel/Utils/Ids.h"
#include "kernel/Explain/Remarks.h"
#include "kernel/Transforms/Passes.h"

namespace mlir::kernel {
#define GEN_PASS_DEF_SHAREBYTESPASS
#include "kernel/Transforms/Passes.h.inc"
} // namespace mlir::kernel

using namespace mlir;
using namespace mlir::kernel;

namespace {
/// An array, and the first and the last phase that touch it.
struct Life {
  SharedOp shared;
  size_t first, last;
};
} // namespace

/// In the order in which they start.
static SmallVector<Life> findLives(FuncOp kernel) {
  llvm::MapVector<Operation *, Life> lives;
  for (auto [number, phase] : llvm::enumerate(splitIntoPhases(kernel)))
    for (Operation *op : phase)
      op->walk([&, number = number](AccessOpInterface access) {
        if (auto shared = access.getRoot().getDefiningOp<SharedOp>())
          lives.try_emplace(shared, Life{shared, number, number})
              .first->second.last = number;
      });
  return llvm::filter_to_vector(
      llvm::make_second_range(lives),
      [](const Life &life) { return holdsPlainWords(life.shared); });
}

static Type getWord(SharedOp shared) {
  return getWordType(shared.getType().getElement());
}

/// Moves `guest` into `host`, which becomes one array with room for either.
static void moveIn(SharedOp host, SharedOp guest, FoldingBuilder &builder) {
  uint64_t length = 0;
  for (SharedOp shared : {host, guest}) {
    length = std::max(length, getScalarCount(shared.getType().getElement()));
    for (Operation *user : llvm::to_vector(shared->getUsers())) {
      FoldingBuilder::Scope scope(builder, user);
      auto access = cast<AccessOpInterface>(user);
      access.getIndicesMutable().assign(
          builder.materialize(builder.terms.getOffset(access)));
    }
  }
  remarkApplied(guest.getLoc(), "share-bytes",
                "'" + guest.getName() + "' takes the bytes that '" +
                    host.getName() + "' no longer needs");
  host.getResult().setType(
      RefType::get(ArrayType::get(length, getWord(host)), Space::Shared));
  guest.replaceAllUsesWith(host.getResult());
  builder.discard(guest);
}

namespace {
struct ShareBytesPass : kernel::impl::ShareBytesPassBase<ShareBytesPass> {
  void runOnOperation() override {
    FuncOp kernel = getOperation();
    if (!llvm::hasNItemsOrMore(kernel.getOps<SharedOp>(), 2) ||
        !isSharedInTextOrder(kernel))
      return markAllAnalysesPreserved();
    expandGlobalIds(kernel);
    WorkgroupDependence dependence(kernel, 3);
    // Merged workgroups must still keep once what they could have.
    auto getKind = [&](SharedOp shared) {
      return std::tuple(getWord(shared), dependence.getAxes(shared.getResult()),
                        dependence.getPooling(shared.getResult()));
    };
    FoldingBuilder builder(kernel);
    SmallVector<Life> hosts;
    for (Life life : findLives(kernel)) {
      Life *host = llvm::find_if(hosts, [&](const Life &each) {
        return each.last < life.first &&
               getKind(each.shared) == getKind(life.shared);
      });
      if (host == hosts.end() || !life.shared.getUninitialized()) {
        hosts.push_back(life);
        continue;
      }
      moveIn(host->shared, life.shared, builder);
      host->last = life.last;
    }
  }
};
} // namespace
