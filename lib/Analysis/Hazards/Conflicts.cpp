//===- Conflicts.cpp - Can two invocations touch one place? ---------------===//
//
// "No" is a proof, since each step keeps every pair of invocations that meet:
//
//  1. In another trip of a loop, the counter is another, and so is each value
//     that the trip makes for the whole workgroup.
//  2. A part is cancelled from two indices only if both invocations agree on
//     it, and it is added or xored, which can be undone.
//  3. Workgroups have nothing in common but the launch, so their indices are
//     never compared by local id alone.
//  4. Two stores write the same only if that is one term on which both agree.
//  5. Two roots may overlap at any distance, so their indices say nothing.
//
//===----------------------------------------------------------------------===//

#include "kernel/Analysis/Hazards/Conflicts.h"
#include "kernel/Analysis/Solver/Solver.h"

using namespace mlir;
using namespace mlir::kernel;
using enum Operator;

TripShift::TripShift(Trace &trace, Trips trips)
    : terms(trace.terms), facts(terms.getBool(true)) {
  if (trips.isAny) {
    firstRenamed = trace.firstDataSymbol;
    renamedLimit = terms.getSymbolCount();
    return;
  }
  for (auto [loop, kind] : trips.loops) {
    TermRef counter = loop->counter;
    auto createFrom = [&, loop = loop](uint64_t least) {
      least = loop->isBounded ? std::min(least, counter->getMax()) : 0;
      return terms.createSymbol(
          llvm::ConstantRange::getNonEmpty(APInt(32, least),
                                           counter->range.getUnsignedMax() + 1),
          counter->variance);
    };
    if (kind == Trips::Kind::First || kind == Trips::Kind::NotFirst) {
      memo[counter] =
          kind == Trips::Kind::First ? terms.getConstant(0) : createFrom(1);
      continue;
    }
    firstRenamed = loop->firstSymbol;
    renamedLimit = loop->symbolLimit;
    TermRef next = terms.apply(Add, counter, 1);
    memo[counter] = kind == Trips::Kind::Next ? next : createFrom(2);
    // The terms of a trip were simplified for counters within their range.
    facts = terms.apply(AtMostU, memo[counter], counter->getMax());
    if (kind == Trips::Kind::AfterNext && loop->isBounded)
      facts = terms.apply(LessU, next, memo[counter]);
  }
}

TermRef TripShift::apply(TermRef term) {
  if (memo.empty() && firstRenamed == renamedLimit)
    return term;
  return terms.substitute(
      term,
      [&](TermRef symbol) {
        bool isRenamed = symbol->value >= firstRenamed &&
                         symbol->value < renamedLimit &&
                         symbol->variance == Variance::Workgroup;
        return isRenamed ? terms.createSymbol(symbol->range, symbol->variance)
                         : symbol;
      },
      memo);
}

TripShift &Conflicts::getShift(const Trips &trips) {
  return shifts.try_emplace(trips, trace, trips).first->second;
}

/// Takes from both indices what the whole workgroup adds, or xors, to both.
void Conflicts::cancelCommonParts(Pair &pair) {
  auto isCommon = [](TermRef term) {
    return term->variance != Variance::Invocation;
  };
  for (auto &[first, second] : pair.indices) {
    if (first->isOfLocalId() || second->isOfLocalId())
      continue;
    Sum sums[2] = {trace.terms.getSum(first), trace.terms.getSum(second)};
    llvm::erase_if(sums[0].parts, [&](auto part) {
      auto *twin = llvm::find(sums[1].parts, part);
      if (twin == sums[1].parts.end() || !isCommon(part.first))
        return false;
      sums[1].parts.erase(twin);
      return true;
    });
    first = trace.terms.getTerm(sums[0], 32);
    second = trace.terms.getTerm(sums[1], 32);
    for (unsigned position : {0, 1})
      if (first->is(Xor) && second->is(Xor) &&
          isCommon(first->operands[position]) &&
          first->operands[position] == second->operands[position]) {
        first = first->operands[1 - position];
        second = second->operands[1 - position];
      }
  }
}

static bool overlap(const Footprint &first, const Footprint &second,
                    unsigned runSize) {
  auto lhs = first.touches.begin(), rhs = second.touches.begin();
  while (lhs != first.touches.end() && rhs != second.touches.end()) {
    if (lhs->first != rhs->first) {
      ++(lhs->first < rhs->first ? lhs : rhs);
      continue;
    }
    // They are apart only if one run has this element to itself.
    auto [element, lane] = *lhs;
    for (; lhs != first.touches.end() && lhs->first == element; ++lhs)
      if (lhs->second / runSize != lane / runSize)
        return true;
    for (; rhs != second.touches.end() && rhs->first == element; ++rhs)
      if (rhs->second / runSize != lane / runSize)
        return true;
  }
  return false;
}

/// Leaves it undecided if the solver might know better.
Finding Conflicts::enumerate(const Pair &pair) {
  const Footprint *first = enumerator.getFootprint(
      llvm::to_vector(llvm::make_first_range(pair.indices)), pair.guards[0]);
  if (!first)
    return Finding::Undecided;
  const Footprint *second = enumerator.getFootprint(
      llvm::to_vector(llvm::make_second_range(pair.indices)), pair.guards[1]);
  if (!second ||
      !budget.spend((first->touches.size() + second->touches.size()) / 4))
    return Finding::Undecided;
  if (!overlap(*first, *second, pair.parties.runSize))
    return Finding::ApartByEnumeration;
  if (first->isExact && second->isExact && !pair.values[0])
    return Finding::MetInEnumeration;
  return Finding::Undecided;
}

Finding Conflicts::solve(const Pair &pair) {
  Question question;
  question.equal = pair.indices;
  bool usesSubgroup = false;
  for (unsigned side : {0, 1}) {
    for (TermRef conjunct : getConjuncts(pair.guards[side]))
      question.tests.push_back({conjunct, side});
    walk(pair.guards[side], [&](TermRef term) {
      usesSubgroup |= term == trace.lane || term == trace.subgroup;
    });
  }
  for (auto [first, second] : pair.indices)
    for (TermRef index : {first, second})
      walk(index, [&](TermRef term) { usesSubgroup |= term == trace.lane; });

  auto differIn = [&](ArrayRef<TermRef> ids) {
    auto &pairs = question.unequal.emplace_back();
    for (TermRef id : ids)
      pairs.emplace_back(id, id);
  };
  if (pair.parties.areInTwoWorkgroups) {
    question.shared = Variance::Launch;
    differIn(trace.workgroupIds);
  } else {
    differIn(trace.terms.apply(DivU, trace.localIndex,
                               uint64_t{pair.parties.runSize}));
    if (usesSubgroup)
      differIn({trace.subgroup, trace.lane});
  }
  if (pair.values[0])
    question.unequal.push_back({{pair.values[0], pair.values[1]}});
  return refute(question, trace.terms, budget) ? Finding::ApartBySolver
                                               : Finding::Undecided;
}

Finding Conflicts::ask(const Step &first, const Step &second, TripShift &shift,
                       Parties parties, bool onlyIfValuesDiffer) {
  Pair pair;
  pair.parties = parties;
  size_t depth = first.root == second.root ? first.indices.size() : 0;
  for (auto [lhs, rhs] :
       llvm::zip(ArrayRef(first.indices).take_front(depth), second.indices)) {
    pair.indices.emplace_back(lhs, shift.apply(rhs));
    if (lhs->range.intersectWith(pair.indices.back().second->range)
            .isEmptySet())
      return Finding::ApartByRanges;
  }
  pair.guards[0] = first.guard;
  pair.guards[1] =
      trace.terms.both(shift.apply(second.guard), shift.getFacts());
  if (pair.guards[0]->is(0) || pair.guards[1]->is(0))
    return Finding::ApartByRanges;
  if (onlyIfValuesDiffer) {
    pair.values[0] = first.stored;
    pair.values[1] = shift.apply(second.stored);
    if (pair.values[0] == pair.values[1] &&
        first.stored->variance <= (parties.areInTwoWorkgroups
                                       ? Variance::Launch
                                       : Variance::Workgroup))
      return Finding::ApartByRanges;
  }

  SmallVector<uintptr_t, 8> key = {
      parties.areInTwoWorkgroups ? 0 : parties.runSize};
  for (TermRef term :
       {pair.guards[0], pair.guards[1], pair.values[0], pair.values[1]})
    key.push_back(reinterpret_cast<uintptr_t>(term));
  for (auto [lhs, rhs] : pair.indices)
    key.append({lhs->number, rhs->number});
  if (auto known = answers.find(key); known != answers.end())
    return known->second;
  if (!budget.spend(100))
    return Finding::Undecided;
  Finding answer = Finding::Undecided;
  if (!parties.areInTwoWorkgroups) {
    Pair reduced = pair;
    cancelCommonParts(reduced);
    answer = enumerate(reduced);
  }
  return answers[key] = answer != Finding::Undecided ? answer : solve(pair);
}
