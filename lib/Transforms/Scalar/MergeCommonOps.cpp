//===- MergeCommonOps.cpp - Compute each value once -----------------------===//
//
// Upstream's CSE is quadratic in two ways that kernels meet. It looks through a
// nest for effects once at each level, and it hashes an op without its regions,
// so it compares all branches on one test with each other. Here an op's effects
// and hash are made from those of the ops in it.
//
// An op gives way to an earlier one, which has the same results because:
//
//  1. The two are equivalent, regions included. A hash only finds candidates.
//  2. The earlier is in the same block or one around it, so it has run.
//  3. Neither they nor any op in them has an effect; or they only read, in one
//     block, and no op between them may write or holds one that may. Barriers,
//     atomics and subgroup ops count as writes.
//
//===----------------------------------------------------------------------===//

#include "MergeCommonOps.h"
#include "llvm/ADT/ScopedHashTable.h"

using namespace mlir;
using namespace mlir::kernel;

namespace {
/// Each includes those before it.
enum class Effects : uint8_t { None, Reads, Allocates, Writes };

/// What is known of an op or a block, with all that it holds.
struct Summary {
  void add(const Summary &part) {
    hash = llvm::hash_combine(hash, part.hash);
    effects = std::max(effects, part.effects);
  }

  llvm::hash_code hash = 0;
  Effects effects = Effects::None;
};

class Merger {
public:
  Summary visit(Block &block);

  bool mergedAny = false;

private:
  Summary summarize(Operation *op);
  llvm::hash_code hashValue(Value value) const;
  Operation *findOrAdd(Operation *op, llvm::hash_code hash, unsigned stretch);

  struct Candidate {
    Operation *op;
    unsigned stretch;
  };
  llvm::ScopedHashTable<llvm::hash_code, Candidate> candidates;
  /// Equal for equivalent ops, even in different regions.
  DenseMap<Operation *, size_t> hashes;
  /// A stretch is a part of one block without a write. An op without effects
  /// is not bound to one.
  static constexpr unsigned anyStretch = 0;
  unsigned lastStretch = anyStretch;
};
} // namespace

static Effects getOwnEffects(Operation *op) {
  auto described = dyn_cast<MemoryEffectOpInterface>(op);
  if (!described)
    return op->hasTrait<OpTrait::HasRecursiveMemoryEffects>() ? Effects::None
                                                              : Effects::Writes;
  if (described.hasNoEffect())
    return Effects::None;
  if (described.onlyHasEffect<MemoryEffects::Read>())
    return Effects::Reads;
  return described.onlyHasEffect<MemoryEffects::Allocate>() ? Effects::Allocates
                                                            : Effects::Writes;
}

llvm::hash_code Merger::hashValue(Value value) const {
  if (auto result = dyn_cast<OpResult>(value))
    return llvm::hash_combine(hashes.lookup(result.getOwner()),
                              result.getResultNumber());
  return llvm::hash_value(cast<BlockArgument>(value).getArgNumber());
}

Summary Merger::summarize(Operation *op) {
  if (op->hasTrait<OpTrait::IsIsolatedFromAbove>())
    return {.effects = Effects::Writes};
  Summary summary{OperationEquivalence::computeHash(
                      op, [&](Value value) { return hashValue(value); },
                      OperationEquivalence::ignoreHashValue,
                      OperationEquivalence::IgnoreLocations),
                  getOwnEffects(op)};
  for (Region &region : op->getRegions())
    for (Block &block : region)
      summary.add(visit(block));
  return summary;
}

/// Gives an equivalent op of the same stretch, or else `op`, which later ones
/// can now find.
Operation *Merger::findOrAdd(Operation *op, llvm::hash_code hash,
                             unsigned stretch) {
  hash = llvm::hash_combine(hash, stretch);
  for (auto it = candidates.begin(hash); it != candidates.end(); ++it)
    if (it->stretch == stretch &&
        OperationEquivalence::isEquivalentTo(
            it->op, op, OperationEquivalence::IgnoreLocations))
      return it->op;
  candidates.insert(hash, {op, stretch});
  hashes[op] = hash;
  return op;
}

Summary Merger::visit(Block &block) {
  llvm::ScopedHashTableScope scope(candidates);
  unsigned stretch = ++lastStretch;
  Summary whole;
  for (Operation &op : llvm::make_early_inc_range(block)) {
    Summary summary = summarize(&op);
    Operation *first = &op;
    if (summary.effects == Effects::None &&
        !op.hasTrait<OpTrait::IsTerminator>())
      first = findOrAdd(&op, summary.hash, anyStretch);
    else if (summary.effects == Effects::Reads && op.getNumRegions() == 0)
      first = findOrAdd(&op, summary.hash, stretch);
    else
      hashes[&op] = llvm::hash_value(&op);

    if (first != &op) {
      op.replaceAllUsesWith(first);
      op.erase();
      mergedAny = true;
      continue;
    }
    whole.add(summary);
    if (summary.effects == Effects::Writes)
      stretch = ++lastStretch;
  }
  return whole;
}

bool kernel::mergeCommonOps(FuncOp kernel) {
  Merger merger;
  merger.visit(kernel.getBody().front());
  return merger.mergedAny;
}
