//===- MergeCost.cpp - Choose how many workgroups to merge ----------------===//
//
// The model prices each op by its copies, and asks only for the right order of
// magnitude. The factors double while that saves enough and the result fits.
// Any factors give the right result, so nothing here bears on correctness.
//
//===----------------------------------------------------------------------===//

#include "Merge.h"
#include "kernel/Analysis/Symbolic/LoopView.h"
#include "kernel/Dialect/Kernel/IR/DataLayout.h"
#include "kernel/Transforms/Scalar/Simplify.h"

using namespace mlir;
using namespace mlir::kernel;

/// What a doubling must save; and what it must to be worth a less busy device.
constexpr double leastSaving = 0.03, largeSaving = 0.12;
/// A driver's time to compile grows faster than the code does.
constexpr double maxOps = 6000;
/// It grows fastest with the accesses to buffers, each of which is a branch.
constexpr double maxBufferAccesses = 288;
/// Registers for addresses and for values that live briefly.
constexpr unsigned spareRegisters = 32;

namespace {
/// An amount for each set of axes, which counts once for each copy.
struct ByAxes {
  double total(Factors factors) const {
    double sum = 0;
    for (Axes axes : {0, 1, 2, 3})
      sum += amounts[axes] * factors.count(axes);
    return sum;
  }
  double &operator[](Axes axes) { return amounts[axes]; }

  std::array<double, 4> amounts = {};
};

class CostModel {
public:
  CostModel(FuncOp kernel, Axes axes, const Profile &profile);

  /// In cycles, for each workgroup of the source.
  double getTime(Factors factors) const;
  /// Why `factors` are too large for what they save; empty if they are not.
  StringRef getObstacle(Factors factors, double saving) const;

private:
  void price(Block &block, double passes);
  void priceAccess(AccessOpInterface access, Axes axes, double passes);
  void findLiveValues(FuncOp kernel);

  const Profile &profile;
  Axes allAxes;
  WorkgroupDependence dependence;
  double invocations, subgroups;
  /// Fewer of its invocations then keep a processor busy.
  bool isCoarse;
  ByAxes computing, memory, contention, ops, bufferAccesses, sharedBytes;
  /// The values of all copies that must be held at once, at each such place.
  SmallVector<ByAxes> liveValues;
};
} // namespace

CostModel::CostModel(FuncOp kernel, Axes axes, const Profile &profile)
    : profile(profile), allAxes(axes), dependence(kernel, axes),
      invocations(kernel.getInvocationCount()),
      subgroups(std::ceil(invocations / profile.subgroupSize)),
      isCoarse(kernel.getLeastWorkgroups()) {
  price(kernel.front(), 1);
  findLiveValues(kernel);
}

void CostModel::priceAccess(AccessOpInterface access, Axes axes,
                            double passes) {
  Axes spread = 0;
  for (Value index : access.getIndices())
    spread |= dependence.getAxes(index);
  // Otherwise a neighbouring workgroup has brought it into the cache.
  bool isOwn = spread == allAxes;
  bufferAccesses[axes] += access.getSpace() == Space::Storage;
  if (access.getSpace() == Space::Private ||
      access.getSpace() == Space::Uniform)
    computing[axes] += passes * subgroups * profile.arithmetic;
  else if (access.getSpace() == Space::Shared)
    computing[axes] += passes * subgroups * profile.sharedAccess;
  else if (isa<AtomicOp>(access) && spread == 0)
    contention[dependence.drawsTickets(access) ? 0 : axes] +=
        passes * profile.contendedAtomic;
  else if (isOwn)
    memory[axes] += passes * subgroups * profile.memoryAccess;
  else
    computing[axes] += passes * subgroups * profile.cachedAccess;
}

static bool isWorkgroupBarrier(Operation &op) {
  auto barrier = dyn_cast<BarrierOp>(op);
  return barrier && barrier.getScope() == Scope::Workgroup;
}

void CostModel::price(Block &block, double passes) {
  for (Operation &op : block.without_terminator()) {
    if (isa<arith::ConstantOp>(op))
      continue;
    Axes axes = dependence.getAxes(&op) | dependence.getControlAxes(&op);
    ++ops[axes];
    if (auto access = dyn_cast<AccessOpInterface>(op)) {
      priceAccess(access, axes, passes);
    } else if (auto shared = dyn_cast<SharedOp>(op)) {
      sharedBytes[axes] +=
          TypeLayout(shared.getType().getElement(), Space::Shared).size;
    } else {
      computing[axes] +=
          passes * subgroups *
          (isWorkgroupBarrier(op)                    ? profile.barrier
           : isa<CombineOp, ShuffleOp, BallotOp>(op) ? profile.sharedAccess
           : isApproximated(&op) ? priceOfApproximated * profile.arithmetic
                                 : profile.arithmetic);
    }
    double trips = isa<scf::WhileOp>(op) ? guessedTrips : 1;
    if (auto loop = dyn_cast<scf::ForOp>(op))
      trips = countTrips(loop).value_or(guessedTrips);
    for (Region &region : op.getRegions())
      if (!region.empty())
        price(region.front(), passes * trips);
  }
}

/// Values are held for all copies across whatever is done once for all. An
/// index is not counted, as a driver keeps one base and adds constants.
void CostModel::findLiveValues(FuncOp kernel) {
  DenseMap<Operation *, unsigned> starts, ends;
  SmallVector<unsigned> places;
  DenseSet<Value> data;
  kernel.walk([&](Operation *op, const WalkStage &stage) {
    if (stage.isBeforeAllRegions())
      starts[op] = starts.size();
    ends[op] = starts.size();
    bool isLoopEnd =
        isa<scf::YieldOp>(op) && isa<LoopLikeOpInterface>(op->getParentOp());
    if (isa<BarrierOp>(op) || dependence.getPooling(op) ||
        dependence.drawsTickets(op) ||
        (isLoopEnd && dependence.getControlAxes(op) == 0))
      places.push_back(starts[op]);
    if (op->getNumRegions() != 0 || isa<AccessOpInterface, VariableOp>(op) ||
        llvm::any_of(op->getOperands(), [&](Value operand) {
          return isa<BlockArgument>(operand) ? !operand.getType().isInteger()
                                             : data.contains(operand);
        }))
      data.insert_range(op->getResults());
  });
  liveValues.resize(places.size());
  for (Value value : data) {
    unsigned first = ends[value.getDefiningOp()], last = 0;
    for (Operation *user : value.getUsers())
      last = std::max(
          last, ends[value.getParentBlock()->findAncestorOpInBlock(*user)]);
    auto reference = dyn_cast<RefType>(value.getType());
    for (unsigned *place = llvm::lower_bound(places, first);
         place != places.end() && *place < last; ++place)
      liveValues[place - places.begin()][dependence.getAxes(value)] +=
          reference ? getScalarCount(reference.getElement()) : 1;
  }
}

/// A processor overlaps these three, though not perfectly.
double CostModel::getTime(Factors factors) const {
  constexpr double exposed = 0.3;
  double parts[] = {computing.total(factors), memory.total(factors),
                    profile.start};
  double longest = *llvm::max_element(parts);
  return (longest + exposed * (llvm::sum_of(parts) - longest) +
          contention.total(factors)) /
         factors.count();
}

StringRef CostModel::getObstacle(Factors factors, double saving) const {
  // Tiles that workgroups have in common repay their room.
  double ownBytes = sharedBytes.amounts[allAxes] * factors.count();
  bool hasCommon = ownBytes < sharedBytes.total(factors);
  if (sharedBytes.total(factors) >
          profile.getSharedRoom(invocations *
                                (isCoarse && hasCommon ? 2 : 1)) ||
      (saving < largeSaving &&
       ownBytes > profile.freeSharedBytes * invocations))
    return "more would take too much shared memory";
  double room = std::min<double>(
      profile.maxLiveValues, profile.registers / invocations - spareRegisters);
  if (llvm::any_of(liveValues, [&](const ByAxes &live) {
        return live.total(factors) > room;
      }))
    return "more would take too many registers";
  if (ops.total(factors) > maxOps ||
      bufferAccesses.total(factors) > maxBufferAccesses)
    return "more would make too much code";
  return "";
}

/// Of the time that `from` takes.
static double getSaving(const CostModel &model, Factors from, Factors to) {
  return 1 - model.getTime(to) / model.getTime(from);
}

/// Fewer workgroups leave more of the device idle as the last ones finish. So
/// the less a doubling saves, the more workgroups it must leave.
static uint64_t getLeastWorkgroups(FuncOp kernel, Factors factors,
                                   double saving, const Profile &profile) {
  return factors.count() * std::max(1.0, largeSaving / saving) *
         countBusyWorkgroups(kernel, profile);
}

Choice kernel::chooseFactors(FuncOp kernel, Axes axes, unsigned limit,
                             const Profile &profile) {
  CostModel model(kernel, axes, profile);
  Choice best;
  while (best.factors.count() * 2 <= limit) {
    Factors from = best.factors;
    double most = 0;
    best.why = "more would save too little";
    for (Factors larger :
         {Factors{from.x * 2, from.y}, Factors{from.x, from.y * 2}}) {
      double saving = getSaving(model, from, larger);
      if (larger.getAxes() & ~axes || saving < leastSaving || saving <= most)
        continue;
      if (StringRef obstacle = model.getObstacle(larger, saving);
          !obstacle.empty()) {
        best.why = obstacle;
        continue;
      }
      most = saving;
      best.factors = larger;
      best.leastWorkgroups =
          getLeastWorkgroups(kernel, larger, saving, profile);
    }
    if (most == 0)
      return best;
  }
  best.why = "the launch, or the limit on merging, allows no more";
  return best;
}
