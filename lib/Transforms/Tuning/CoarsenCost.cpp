//===- CoarsenCost.cpp - Price a coarsened kernel -------------------------===//
//
// What neighbours share shows only once their code is emitted, so each grain is
// tried, and its code priced as later passes will leave it. Any grain gives the
// right result, so nothing here bears on correctness.
//
//===----------------------------------------------------------------------===//

#include "Coarsen.h"
#include "Phases.h"
#include "Runs.h"
#include "kernel/Analysis/Sharing/WorkgroupDependence.h"
#include "kernel/Analysis/Symbolic/LoopView.h"
#include "kernel/Dialect/Kernel/IR/WideOps.h"
#include "kernel/Transforms/Scalar/Simplify.h"
#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;
using namespace mlir::kernel;

/// More instructions than this, each run once, outgrow the cache for them.
constexpr double maxInstructions = 2800;
/// For the address and the check of an access to a buffer.
constexpr double instructionsOfAccess = 5;

/// The second arm of a branch is mostly for the edge of the data, unless the
/// first is empty, as after an early return.
static double guessPasses(Operation *op) {
  constexpr double ofSecondArm = 0.1;
  double passes = 1;
  for (Region *region = op->getParentRegion(); region;
       region = region->getParentRegion()) {
    Operation *owner = region->getParentOp();
    if (auto loop = dyn_cast<scf::ForOp>(owner))
      passes *= countTrips(loop).value_or(guessedTrips);
    else if (isa<scf::WhileOp>(owner))
      passes *= guessedTrips;
    else if (region->getRegionNumber() == 1 &&
             !llvm::hasSingleElement(owner->getRegion(0).front()))
      passes *= ofSecondArm;
  }
  return passes;
}

static double countSubgroups(FuncOp kernel, const Profile &profile) {
  return llvm::divideCeil(kernel.getInvocationCount(), profile.subgroupSize);
}

static double countNumbersInWord(AccessOpInterface access) {
  RefType root = access.getRoot().getType();
  return WideLoadOp::canRead(root) ? countRunNumbers(root, 1) : 1;
}

double kernel::estimateMemoryTime(FuncOp source, const Profile &profile) {
  WorkgroupDependence dependence(source, 3);
  DenseMap<Value, double> passes;
  source.walk([&](AccessOpInterface access) {
    if (access.getSpace() == Space::Storage &&
        llvm::any_of(access.getIndices(), [&](Value index) {
          return dependence.getAxes(index) != 0;
        }))
      passes[access.getRoot()] =
          std::max(passes[access.getRoot()],
                   guessPasses(access) / countNumbersInWord(access));
  });
  return llvm::sum_of(llvm::make_second_range(passes)) * profile.memoryAccess *
         countSubgroups(source, profile);
}

namespace {
class Estimator {
public:
  Estimator(FuncOp kernel, const Profile &profile);
  Estimate getEstimate(double memoryTime);

private:
  void findForwarded();
  std::optional<int32_t> guessLaneStride(TermRef index);
  void price(Operation *op);
  void priceAccess(AccessOpInterface access, double passes);

  FuncOp kernel;
  const Profile &profile;
  IndexTerms terms;
  /// The accesses that registers, or another's wide access, will replace.
  DenseSet<Operation *> free;
  /// Of the first access of each run.
  DenseMap<Operation *, unsigned> widths;
  /// In cycles for a subgroup: of issuing, and of the path to shared memory and
  /// the cache.
  double issuing = 0, moving = 0;
  double instructions = 0, wordsRead = 0, mostCarried = 0;
  bool hasStored = false;
};
} // namespace

/// A load of what its invocation has just stored, and that store.
void Estimator::findForwarded() {
  DenseMap<std::pair<Value, TermRef>, Operation *> latest;
  DenseSet<Value> plain = findPlainMemories(kernel);
  for (ArrayRef<Operation *> phase : splitIntoPhases(kernel)) {
    decltype(latest) stored;
    for (Operation *op : phase) {
      auto access = dyn_cast<AccessOpInterface>(op);
      if (!access || !plain.contains(access.getRoot()))
        continue;
      std::pair<Value, TermRef> place{access.getRoot(),
                                      terms.getOffset(access)};
      if (access.writes())
        stored[place] = op;
      else if (Operation *store = latest.lookup(place))
        free.insert_range(std::array{store, op});
    }
    if (!stored.empty())
      latest = std::move(stored);
  }
}

/// Where lanes alternate between two rows, a neighbour is the next but one.
std::optional<int32_t> Estimator::guessLaneStride(TermRef index) {
  std::optional<int32_t> next = terms.guessStride(index, 0);
  return next && std::abs(double(*next)) <= maxRunWords
             ? next
             : terms.guessStride(index, 0, /*distance=*/2);
}

void Estimator::priceAccess(AccessOpInterface access, double passes) {
  double words = widths.lookup_or(access, 1);
  if (access.getSpace() == Space::Shared) {
    hasStored |= access.writes();
    // Lanes that want their words in pairs are served in half the turns.
    bool isPaired = words > 1 && !access.writes() &&
                    terms.comesInPairs(terms.getOffset(access));
    moving += passes * profile.sharedAccess * words / (isPaired ? 2 : 1);
  } else if (access.getSpace() == Space::Storage) {
    constexpr double maxLines = 8;
    std::optional<int32_t> stride =
        access.getIndices().empty()
            ? 0
            : guessLaneStride(terms.get(access.getIndices()[0]));
    double lines = std::clamp<double>(stride ? std::abs(double(*stride)) /
                                                   countNumbersInWord(access)
                                             : maxLines,
                                      words, maxLines);
    moving += passes * profile.cachedAccess * (1 + lines) * 2 / 3;
    issuing += passes * profile.arithmetic * instructionsOfAccess;
    instructions += instructionsOfAccess;
    wordsRead += access.writes() ? 0 : words;
  }
}

void Estimator::price(Operation *op) {
  constexpr double ofApproximated = 4, ofAngle = 40;
  if (isa<arith::ConstantOp, scf::YieldOp>(op) || free.contains(op))
    return;
  double passes = guessPasses(op);
  issuing += passes * profile.arithmetic *
             (isApproximated(op) ? priceOfApproximated : 1);
  instructions += isa<math::SinOp, math::CosOp, math::TanOp>(op) ? ofAngle
                  : isApproximated(op) ? ofApproximated
                                       : 1;
  if (auto access = dyn_cast<AccessOpInterface>(op))
    priceAccess(access, passes);
  else if (isa<ShuffleOp>(op))
    moving += passes * profile.sharedAccess;
  else if (isa<CombineOp>(op))
    moving +=
        passes * profile.sharedAccess * llvm::Log2_32(profile.subgroupSize);
  else if (isa<BarrierOp>(op) && std::exchange(hasStored, false))
    issuing += passes * profile.barrier;
  else if (isa<LoopLikeOpInterface>(op))
    mostCarried = std::max<double>(mostCarried, op->getNumResults());
}

Estimator::Estimator(FuncOp kernel, const Profile &profile)
    : kernel(kernel), profile(profile), terms(kernel) {
  findForwarded();
  for (const auto &[root, runs] : findRuns(kernel, terms))
    for (const Run &run : runs) {
      widths[run.members.front().first] = run.words;
      for (auto [access, word] : llvm::drop_begin(run.members))
        free.insert(access);
    }
  kernel.getBody().walk([&](Operation *op) { price(op); });
}

/// A processor overlaps the three, though not perfectly.
Estimate Estimator::getEstimate(double memoryTime) {
  constexpr double exposed = 0.3;
  double merged =
      llvm::product_of(kernel.getMerge().value_or(ArrayRef<int32_t>()));
  double subgroups = countSubgroups(kernel, profile) / merged;
  // Any other kernel's workgroups are merged later, as far as their start
  // needs.
  double starting = isLoose(kernel) ? profile.start / merged : 0;
  double parts[] = {issuing * subgroups, moving * subgroups,
                    std::max(memoryTime, starting)};
  double longest = *llvm::max_element(parts);
  // A driver lets a read wait in a register for only part of the kernel.
  bool fitsRegisters = wordsRead <= 1.6 * profile.maxLiveValues &&
                       mostCarried <= profile.maxLiveValues / 2.0;
  return {longest + exposed * (llvm::sum_of(parts) - longest),
          !fitsRegisters ? "more would take too many registers"
          : instructions > maxInstructions ? "more would make too much code"
                                           : ""};
}

Estimate kernel::estimateTime(FuncOp kernel, double memoryTime,
                              const Profile &profile) {
  return Estimator(kernel, profile).getEstimate(memoryTime);
}
