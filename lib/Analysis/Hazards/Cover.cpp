//===- Cover.cpp - The cheapest points that cut all hazards ---------------===//
//
// Branch and bound, on each group of hazards that share points. The first
// descent takes no budget, so there is always an answer that cuts them all.
//
//===----------------------------------------------------------------------===//

#include "kernel/Analysis/Hazards/Cover.h"
#include "llvm/ADT/IntEqClasses.h"

using namespace mlir;
using namespace mlir::kernel;

namespace {
using Points = SmallVector<unsigned>;

class CoverSearch {
public:
  CoverSearch(ArrayRef<double> costs, SmallVector<Points> sets);
  Points run();

private:
  bool isCut(const Points &set) const {
    return llvm::any_of(set, [&](unsigned point) { return isChosen[point]; });
  }
  double boundRest() const;
  void search(double cost);

  ArrayRef<double> costs;
  SmallVector<Points> sets;
  Budget budget{2'000'000};
  SmallVector<bool> isChosen, isBarred;
  Points chosen, best;
  double bestCost = std::numeric_limits<double>::infinity();
};
} // namespace

/// Short sets come first, and in each the points that do most for their cost,
/// so the first answer is the greedy one.
CoverSearch::CoverSearch(ArrayRef<double> costs, SmallVector<Points> allSets)
    : costs(costs), sets(std::move(allSets)), isChosen(costs.size()),
      isBarred(costs.size()) {
  DenseMap<unsigned, double> uses;
  for (const Points &set : sets)
    for (unsigned point : set)
      ++uses[point];
  for (Points &set : sets)
    llvm::sort(set, [&](unsigned lhs, unsigned rhs) {
      return std::pair(costs[lhs] / uses[lhs], lhs) <
             std::pair(costs[rhs] / uses[rhs], rhs);
    });
  llvm::sort(sets, [](auto &lhs, auto &rhs) {
    return lhs.size() != rhs.size() ? lhs.size() < rhs.size() : lhs < rhs;
  });
}

/// Each uncut set pays for its cheapest point, and that payment lowers the
/// price of all its points, so that no cost is counted twice.
double CoverSearch::boundRest() const {
  DenseMap<unsigned, double> paid;
  double bound = 0;
  for (const Points &set : sets) {
    if (isCut(set))
      continue;
    double price = std::numeric_limits<double>::infinity();
    for (unsigned point : set)
      if (!isBarred[point])
        price = std::min(price, costs[point] - paid.lookup(point));
    if (std::isinf(price))
      return price;
    for (unsigned point : set)
      paid[point] += price;
    bound += price;
  }
  return bound;
}

void CoverSearch::search(double cost) {
  constexpr double tolerance = 1e-9;
  bool hasAnswer = !best.empty();
  if (hasAnswer && (!budget.spend(8 * sets.size()) ||
                    cost + boundRest() >= bestCost * (1 - tolerance)))
    return;
  const Points *uncut =
      llvm::find_if(sets, [&](const Points &set) { return !isCut(set); });
  if (uncut == sets.end()) {
    best = chosen;
    bestCost = cost;
    return;
  }
  Points tried;
  for (unsigned point : *uncut) {
    if (isBarred[point])
      continue;
    isChosen[point] = true;
    chosen.push_back(point);
    search(cost + costs[point]);
    chosen.pop_back();
    isChosen[point] = false;
    isBarred[point] = true;
    tried.push_back(point);
  }
  for (unsigned point : tried)
    isBarred[point] = false;
}

Points CoverSearch::run() {
  search(0);
  for (unsigned point : best)
    isChosen[point] = true;
  llvm::sort(best, [&](unsigned lhs, unsigned rhs) {
    return std::pair(costs[lhs], lhs) > std::pair(costs[rhs], rhs);
  });
  llvm::erase_if(best, [&](unsigned point) {
    isChosen[point] = false;
    isChosen[point] =
        !llvm::all_of(sets, [&](auto &set) { return isCut(set); });
    return !isChosen[point];
  });
  return best;
}

llvm::SetVector<Operation *>
kernel::findCover(ArrayRef<Hazard> hazards,
                  function_ref<double(Operation *)> getCost) {
  llvm::MapVector<Operation *, unsigned> numbers;
  SmallVector<double> costs;
  SmallVector<Points> sets;
  llvm::IntEqClasses groups;
  for (const Hazard &hazard : hazards) {
    if (hazard.points.empty())
      continue;
    Points &set = sets.emplace_back();
    for (Operation *point : hazard.points) {
      auto [entry, isNew] = numbers.try_emplace(point, numbers.size());
      if (isNew)
        costs.push_back(getCost(point));
      set.push_back(entry->second);
      groups.grow(numbers.size());
      groups.join(set.front(), set.back());
    }
  }
  groups.compress();
  SmallVector<SmallVector<Points>> setsByGroup(groups.getNumClasses());
  for (Points &set : sets)
    setsByGroup[groups[set.front()]].push_back(std::move(set));
  llvm::SetVector<Operation *> cover;
  for (SmallVector<Points> &group : setsByGroup)
    for (unsigned point : CoverSearch(costs, std::move(group)).run())
      cover.insert(numbers.begin()[point].first);
  return cover;
}
