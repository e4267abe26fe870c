//===- Ranges.cpp - The ranges of terms, where some tests hold ------------===//
//
// A range loses only values for which a test must fail:
//
//  1. An operand of a comparison keeps all that some value of the other allows.
//  2. A test of one unknown with few values is tried for each of them.
//
// Tests that contradict each other narrow nothing further, so no range is ever
// empty.
//
//===----------------------------------------------------------------------===//

#include "Ranges.h"
#include "llvm/IR/InstrTypes.h"

using namespace mlir;
using namespace mlir::kernel;
using llvm::CmpInst;
using llvm::ConstantRange;
using enum Operator;

constexpr uint64_t maxValuesTried = 64;

ConstantRange Ranges::get(TermRef term) const {
  if (confined.empty() || term->isConstant())
    return term->range;
  if (auto known = memo.find(term); known != memo.end())
    return known->second;
  ConstantRange range = term->range;
  auto meet = [&](const ConstantRange &other) {
    if (ConstantRange both = range.intersectWith(other); !both.isEmptySet())
      range = both;
  };
  if (term->kind == Term::Kind::Applied) {
    auto operands = llvm::map_to_vector<3>(
        term->operands, [&](TermRef operand) { return get(operand); });
    meet(term->is(Select) && operands[0].isSingleElement()
             ? operands[operands[0].getLower().isOne() ? 1 : 2]
             : inferRange(term->which, operands, term->getWidth()));
  }
  if (auto own = confined.find(term); own != confined.end())
    meet(own->second);
  return memo.try_emplace(term, range).first->second;
}

void Ranges::confine(TermRef term, const ConstantRange &range) {
  ConstantRange known = get(term), both = known.intersectWith(range);
  if (both.isEmptySet() || both == known)
    return;
  confined.insert_or_assign(term, both);
  memo.clear();
  if (term->is(ExtendU) || term->is(ExtendS))
    confine(term->operands[0], both.truncate(term->operands[0]->getWidth()));
  else if (term->is(Add) && term->operands[1]->isConstant())
    confine(term->operands[0], both.sub(term->operands[1]->range));
}

void Ranges::confineOperands(TermRef test) {
  for (auto [which, predicate] : {std::pair(Equal, CmpInst::ICMP_EQ),
                                  {Unequal, CmpInst::ICMP_NE},
                                  {LessU, CmpInst::ICMP_ULT},
                                  {LessS, CmpInst::ICMP_SLT},
                                  {AtMostU, CmpInst::ICMP_ULE},
                                  {AtMostS, CmpInst::ICMP_SLE}}) {
    if (!test->is(which))
      continue;
    TermRef lhs = test->operands[0], rhs = test->operands[1];
    confine(lhs, ConstantRange::makeAllowedICmpRegion(predicate, get(rhs)));
    confine(rhs, ConstantRange::makeAllowedICmpRegion(
                     CmpInst::getSwappedPredicate(predicate), get(lhs)));
  }
}

/// `1 << n == 32` leaves n the one value 5.
void Ranges::tryEachValue(TermRef test) {
  SmallVector<TermRef> unknowns;
  walk(test, [&](TermRef term) {
    if (term->kind != Term::Kind::Applied && !get(term).isSingleElement())
      unknowns.push_back(term);
  });
  if (unknowns.size() != 1 || test->depth < 2)
    return;
  ConstantRange known = get(unknowns[0]);
  if (known.isFullSet() || known.isSizeLargerThan(maxValuesTried))
    return;
  auto kept = ConstantRange::getEmpty(known.getBitWidth());
  Ranges trial;
  for (APInt value = known.getLower(); value != known.getUpper(); ++value) {
    trial.confined.insert_or_assign(unknowns[0], ConstantRange(value));
    trial.memo.clear();
    if (!trial.isFalse(test))
      kept = kept.unionWith(value);
  }
  confine(unknowns[0], kept);
}

Ranges Ranges::narrow(ArrayRef<TermRef> tests) const {
  Ranges narrower;
  narrower.confined = confined;
  // The second round is for what one test tells another.
  for (unsigned round = 0; round < std::min<size_t>(tests.size(), 2); ++round)
    for (TermRef test : tests) {
      narrower.confineOperands(test);
      narrower.tryEachValue(test);
    }
  for (TermRef test : tests)
    narrower.confine(test, APInt(1, 1));
  return narrower;
}
