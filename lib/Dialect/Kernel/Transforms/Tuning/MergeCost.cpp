//===- MergeCost.cpp - Choose how many workgroups to merge ----------------===//
//
// The model prices each op by its copies, and asks only for the right order of
// magnitude. The factors double while that saves enough and the result fits.
//
//===----------------------------------------------------------------------===//

#include "Merge.h"
#include "kernel/Dialect/Kernel/IR/DataLayout.h"

using namespace mlir;
using namespace mlir::kernel;

constexpr double leastSaving = 0.03;
/// A driver's time to compile grows faster than the code does.
constexpr double maxOps = 6000;
constexpr double guessedTrips = 16;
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
  /// Why `factors` are too large; empty if they are not.
  StringRef getObstacle(Factors factors) const;

private:
  void price(Block &block, double passes, bool isInLoop);
  void priceAccess(AccessOpInterface access, Axes axes, double passes,
                   bool isInLoop);
  void findLiveValues(FuncOp kernel);

  const Profile &profile;
  WorkgroupDependence dependence;
  double invocations, subgroups;
  ByAxes computing, memory, contention, ops, sharedBytes;
  /// The values of all copies that must be held at once, at each such place.
  SmallVector<ByAxes> liveValues;
};
} // namespace

CostModel::CostModel(FuncOp kernel, Axes axes, const Profile &profile)
    : profile(profile), dependence(kernel, axes),
      invocations(kernel.getInvocationCount()),
      subgroups(std::ceil(invocations / profile.subgroupSize)) {
  price(kernel.front(), 1, false);
  findLiveValues(kernel);
}

void CostModel::priceAccess(AccessOpInterface access, Axes axes, double passes,
                            bool isInLoop) {
  bool isSpread = llvm::any_of(access.getIndices(), [&](Value index) {
    return dependence.getAxes(index) != 0;
  });
  if (access.getSpace() == Space::Private ||
      access.getSpace() == Space::Uniform)
    computing[axes] += passes * subgroups * profile.arithmetic;
  else if (access.getSpace() == Space::Shared)
    computing[axes] += passes * subgroups * profile.sharedAccess;
  else if (isa<AtomicOp>(access) && !isSpread)
    contention[axes] += passes * profile.contendedAtomic;
  else
    memory[axes] +=
        passes * subgroups *
        (isSpread && !isInLoop ? profile.memoryAccess : profile.cachedAccess);
}

void CostModel::price(Block &block, double passes, bool isInLoop) {
  for (Operation &op : block.without_terminator()) {
    if (isa<arith::ConstantOp>(op))
      continue;
    Axes axes = dependence.getAxes(&op) | dependence.getControlAxes(&op);
    ++ops[axes];
    if (auto access = dyn_cast<AccessOpInterface>(op)) {
      priceAccess(access, axes, passes, isInLoop);
    } else if (auto shared = dyn_cast<SharedOp>(op)) {
      sharedBytes[axes] +=
          TypeLayout(shared.getType().getElement(), Space::Shared).size;
    } else {
      computing[axes] +=
          passes * subgroups *
          (isa<BarrierOp>(op)                        ? profile.barrier
           : isa<CombineOp, ShuffleOp, BallotOp>(op) ? profile.sharedAccess
                                                     : profile.arithmetic);
    }
    auto loop = dyn_cast<LoopLikeOpInterface>(op);
    std::optional<APInt> trips = loop ? loop.getStaticTripCount() : APInt(1, 1);
    for (Region &region : op.getRegions())
      if (!region.empty())
        price(region.front(),
              passes * (trips ? trips->roundToDouble(false) : guessedTrips),
              isInLoop || loop);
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

StringRef CostModel::getObstacle(Factors factors) const {
  if (sharedBytes.total(factors) > profile.maxSharedBytes)
    return "more would take too much shared memory";
  double room = std::min<double>(
      profile.maxLiveValues, profile.registers / invocations - spareRegisters);
  if (llvm::any_of(liveValues, [&](const ByAxes &live) {
        return live.total(factors) > room;
      }))
    return "more would take too many registers";
  if (ops.total(factors) > maxOps)
    return "more would make too much code";
  return "";
}

Factors kernel::chooseFactors(FuncOp kernel, Axes axes, unsigned limit,
                              const Profile &profile, StringRef &why) {
  CostModel model(kernel, axes, profile);
  Factors best;
  why = "the launch has too few workgroups for more";
  while (best.count() * 2 <= limit) {
    Factors from = best;
    double time = model.getTime(from) * (1 - leastSaving);
    why = "more would save too little";
    for (Factors larger :
         {Factors{from.x * 2, from.y}, Factors{from.x, from.y * 2}}) {
      if (larger.getAxes() & ~axes || model.getTime(larger) >= time)
        continue;
      if (StringRef obstacle = model.getObstacle(larger); !obstacle.empty()) {
        why = obstacle;
        continue;
      }
      best = larger;
      time = model.getTime(larger) * (1 - 1e-9);
    }
    if (best.count() == from.count())
      break;
    why = "the launch has too few workgroups for more";
  }
  return best;
}
