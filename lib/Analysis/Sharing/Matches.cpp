//===- Matches.cpp - The tests that decide a tournament -------------------===//
//
// The winner of a set of inputs is its first in one order: by value, and then
// by a tie-break. A match of the winners of two sets gives that of their union
// if:
//
//  1. Between two values that differ it takes the greater, whatever the
//     companions are; or every match takes the less.
//  2. All comparisons of a column agree on whether it is signed.
//  3. Between equal values it follows the tie-break. A match that always takes
//     one side does so only if all of that side come first.
//
// A test is tried on each case, so it does not matter how it is written. No
// case has a NaN, and the two zeros are equal.
//
//===----------------------------------------------------------------------===//

#include "Matches.h"
#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;
using namespace mlir::kernel;
using llvm::BitVector;
using enum TieBreak::By;

/// The cases in which the first entry's value is less, equal and greater.
constexpr Outcomes ofLess = 0007, ofEqual = 0070, ofGreater = 0700;
/// Those in which the values are equal, and its companion is less or greater.
constexpr unsigned ofLessCompanion = 3, ofGreaterCompanion = 5;

Outcomes kernel::exchangeEntries(Outcomes outcomes) {
  Outcomes exchanged;
  for (size_t each : llvm::seq(outcomes.size()))
    exchanged[each] = outcomes[outcomes.size() - 1 - each];
  return exchanged;
}

Referee::Referee(unsigned columns) {
  for (bool takesLeast : {true, false}) {
    rules.append({{Place, takesLeast}, {ReversedPlace, takesLeast}});
    // Two that tie in the first companion might differ in a second.
    if (columns == 2)
      rules.push_back({Companion, takesLeast});
  }
}

/// Whether the comparison `op` holds of `number` and 1.
static bool holdsOf(Operation *op, unsigned number) {
  if (auto floats = dyn_cast<arith::CmpFOp>(op))
    return arith::applyCmpPredicate(floats.getPredicate(),
                                    APFloat(static_cast<double>(number)),
                                    APFloat(1.0));
  return arith::applyCmpPredicate(cast<arith::CmpIOp>(op).getPredicate(),
                                  APInt(32, number), APInt(32, 1));
}

std::optional<Outcomes> Referee::readComparison(Operation *op,
                                                unsigned column) {
  using enum arith::CmpIPredicate;
  auto integers = dyn_cast<arith::CmpIOp>(op);
  if (integers ? column > 1 : !isa<arith::CmpFOp>(op) || column > 0)
    return std::nullopt;
  if (holdsOf(op, 0) != holdsOf(op, 2)) {
    bool hasSign = !integers || llvm::is_contained({slt, sle, sgt, sge},
                                                   integers.getPredicate());
    if (isSigned[column] == !hasSign)
      return std::nullopt;
    isSigned[column] = hasSign;
  }
  Outcomes outcomes;
  for (size_t each : llvm::seq(outcomes.size()))
    outcomes[each] = holdsOf(op, column == 0 ? each / 3 : each % 3);
  return outcomes;
}

static AtomicKind getExtreme(bool isLeast, bool isSigned) {
  using enum AtomicKind;
  return isLeast ? (isSigned ? MinS : MinU) : (isSigned ? MaxS : MaxU);
}

std::optional<AtomicKind> Referee::getKind(Outcomes outcomes) const {
  outcomes &= ~ofEqual;
  if (outcomes != ofLess && outcomes != ofGreater)
    return std::nullopt;
  return getExtreme(outcomes == ofLess, isSigned[0] == true);
}

/// Whether each of `lower` has a smaller place than each of `higher`.
static bool precedes(const BitVector &lower, const BitVector &higher,
                     TieBreak::By by) {
  auto getPlace = [&](uint32_t lane) {
    return by == Place ? lane : llvm::reverseBits(lane);
  };
  uint32_t last = 0;
  for (unsigned lane : lower.set_bits())
    last = std::max(last, getPlace(lane));
  return llvm::all_of(higher.set_bits(),
                      [&](unsigned lane) { return getPlace(lane) > last; });
}

void Referee::watchTie(Outcomes outcomes, const BitVector &first,
                       const BitVector &second) {
  // A tournament has about one match for each input, and few that are large.
  if (!budget.spend(first.count() + second.count()))
    rules.clear();
  Outcomes ties = outcomes & ofEqual;
  llvm::erase_if(rules, [&](Rule rule) {
    if (rule.by == Companion)
      return ties[ofLessCompanion] != rule.takesLeast ||
             ties[ofGreaterCompanion] == rule.takesLeast;
    if (ties.any() && ties != ofEqual)
      return true;
    return ties.any() == rule.takesLeast ? !precedes(first, second, rule.by)
                                         : !precedes(second, first, rule.by);
  });
}

std::optional<TieBreak> Referee::getTieBreak() const {
  if (rules.empty())
    return std::nullopt;
  auto [by, takesLeast] = rules.front();
  return TieBreak{
      by, getExtreme(takesLeast, by == Companion && isSigned[1] == true)};
}
