//===- Runs.cpp - Find accesses to neighbouring words ---------------------===//
//
// A wide access does what the narrow ones would, if:
//
//  1. Their indices are one base plus 0, 1 and so on, and the base is a
//     multiple of their number, by its factors or by a precondition. That
//     number divides 2^32, so wrapping changes neither.
//  2. All are in one block, so that all happen or none.
//  3. Loads rise, and stores sink, past nothing that may touch their word, and
//     past no barrier, fence or atomic. In a read-only buffer time does not
//     matter.
//  4. It moves no other word; except in a read-only buffer of whole runs, where
//     one is in range if the others are.
//
//===----------------------------------------------------------------------===//

#include "Runs.h"
#include "kernel/Dialect/Kernel/IR/Touches.h"
#include "kernel/Dialect/Kernel/IR/WideOps.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

using namespace mlir;
using namespace mlir::kernel;

Type kernel::getWordType(Type type) {
  while (isa<ArrayType, VectorType>(type))
    type = getPartType(type);
  return type.isF32() || type.isInteger(32) ? type : Type();
}

bool kernel::holdsPlainWords(SharedOp shared) {
  return getWordType(shared.getType().getElement()) &&
         llvm::all_of(shared->getUsers(), [](Operation *user) {
           return isa<LoadOp, StoreOp>(user) &&
                  cast<AccessOpInterface>(user).getInBounds() &&
                  llvm::none_of(user->getOperandTypes(), isComposite) &&
                  llvm::none_of(user->getResultTypes(), isComposite);
         });
}

DenseSet<Value> kernel::findPlainMemories(FuncOp kernel) {
  return {llvm::from_range,
          llvm::make_filter_range(kernel.getOps<SharedOp>(), holdsPlainWords)};
}

namespace {
/// Finds the runs of one length in one memory.
class RunFinder {
public:
  RunFinder(TypedValue<RefType> root, unsigned words, IndexTerms &terms,
            const DenseSet<Operation *> &taken)
      : root(root), words(words),
        numbers(countRunNumbers(root.getType(), words)), terms(terms),
        taken(taken), isFlat(root.getDefiningOp<SharedOp>() &&
                             holdsPlainWords(root.getDefiningOp<SharedOp>())) {}

  SmallVector<Run, 0> run();

private:
  struct Place {
    TermRef start;
    unsigned number;
  };
  std::optional<Place> findPlace(AccessOpInterface access);
  void visit(Block &block);
  void add(AccessOpInterface access);
  bool isWorthwhile(const Run &run);
  void close(function_ref<bool(const Run &)> ends = nullptr);

  TypedValue<RefType> root;
  unsigned words, numbers;
  IndexTerms &terms;
  const DenseSet<Operation *> &taken;
  bool isFlat;
  /// All loads, or all stores.
  llvm::MapVector<TermRef, Run> open;
  SmallVector<Run, 0> runs;
};
} // namespace

std::optional<RunFinder::Place> RunFinder::findPlace(AccessOpInterface access) {
  ValueRange path = access.getIndices();
  unsigned elements = isFlat ? words : countRunElements(root.getType(), words);
  if (elements == 0 || path.empty() || taken.contains(access) ||
      (!isFlat && access.getSpace() == Space::Shared && elements != 1))
    return std::nullopt;
  unsigned components = numbers / elements;
  std::optional<int64_t> component =
      components == 1 ? 0 : getConstantIntValue(path.back());
  std::optional<IndexTerms::Parts> parts = terms.split(
      isFlat ? terms.getOffset(access) : terms.get(path[0]), elements);
  if (!parts || !parts->low->isConstant() || !component ||
      static_cast<uint64_t>(*component) >= components)
    return std::nullopt;
  return Place{parts->high, static_cast<unsigned>(
                                parts->low->value * components + *component)};
}

static unsigned getMask(const Run &run) {
  unsigned mask = 0;
  for (unsigned number : llvm::make_second_range(run.members))
    mask |= 1 << number;
  return mask;
}

/// Part of a run is worth reading whole if both of its halves are wanted.
bool RunFinder::isWorthwhile(const Run &run) {
  unsigned mask = getMask(run), half = numbers / 2;
  return llvm::popcount(mask) == static_cast<int>(numbers) ||
         (root.getType().getReadOnly() && mask >> half != 0 &&
          mask % (1 << half) != 0 &&
          holdsWholeRuns(root, countRunElements(root.getType(), words)));
}

void RunFinder::close(function_ref<bool(const Run &)> ends) {
  open.remove_if([&](auto &entry) {
    if (ends && !ends(entry.second))
      return false;
    if (isWorthwhile(entry.second))
      runs.push_back(entry.second);
    return true;
  });
}

void RunFinder::add(AccessOpInterface access) {
  std::optional<Place> place = findPlace(access);
  if (!open.empty() &&
      (open.front().second.members[0].first.writes() != access.writes() ||
       (access.writes() && !place)))
    close();
  if (!place)
    return;
  // The earlier store would sink below this one.
  if (access.writes())
    close([&](const Run &run) {
      return getMask(run) >> place->number & 1 &&
             terms.mayBeEqual(run.start, place->start);
    });
  Run &run = open.try_emplace(place->start, Run{place->start, words, numbers})
                 .first->second;
  run.members.emplace_back(access, place->number);
  if (access.writes() && run.members.size() == numbers)
    close([&](const Run &each) { return each.start == place->start; });
}

void RunFinder::visit(Block &block) {
  for (Operation &op : block) {
    auto access = dyn_cast<AccessOpInterface>(op);
    if (isa<LoadOp, StoreOp>(op) && access.getRoot() == root)
      add(access);
    else if (!root.getType().getReadOnly() && !isMemoryEffectFree(&op) &&
             (!isa<LoadOp, StoreOp>(op) || isOpaque(&op) ||
              getMemory(access.getRoot()) == getMemory(root)))
      close();
  }
  close();
}

SmallVector<Run, 0> RunFinder::run() {
  SetVector<Block *> blocks;
  for (Operation *user : root.getUsers())
    blocks.insert(user->getBlock());
  for (Block *block : llvm::reverse(blocks))
    visit(*block);
  return std::move(runs);
}

static size_t countSaved(ArrayRef<Run> runs) {
  size_t saved = 0;
  for (const Run &run : runs)
    saved += run.members.size() - 1;
  return saved;
}

/// A buffer's longest runs come first, and shorter ones take what is left.
static SmallVector<Run, 0> findRunsIn(TypedValue<RefType> root,
                                      IndexTerms &terms) {
  DenseSet<Operation *> taken;
  SmallVector<Run, 0> best;
  bool isBuffer = root.getType().getSpace() == Space::Storage;
  for (unsigned words = maxRunWords; countRunNumbers(root.getType(), words) > 1;
       words /= 2) {
    SmallVector<Run, 0> runs = RunFinder(root, words, terms, taken).run();
    if (isBuffer) {
      for (const Run &run : runs)
        for (AccessOpInterface member : llvm::make_first_range(run.members))
          taken.insert(member);
      best.append(runs);
    } else if (countSaved(runs) > countSaved(best)) {
      best = std::move(runs);
    }
  }
  return best;
}

llvm::MapVector<Value, SmallVector<Run, 0>>
kernel::findRuns(FuncOp kernel, IndexTerms &terms) {
  SmallVector<Value> roots(kernel.getArguments());
  llvm::append_range(roots, kernel.getOps<SharedOp>());
  llvm::MapVector<Value, SmallVector<Run, 0>> runs;
  for (Value root : roots) {
    auto type = cast<RefType>(root.getType());
    auto shared = root.getDefiningOp<SharedOp>();
    if ((shared && holdsPlainWords(shared)) || WideLoadOp::canRead(type))
      runs[root] = findRunsIn(cast<TypedValue<RefType>>(root), terms);
  }
  return runs;
}
