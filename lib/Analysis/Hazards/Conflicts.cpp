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
//  6. Two tickets are apart only if both come from one element, in range, that
//     the two invocations share.
//  7. Two subgroups have two ids, so they are apart if the ranges of an index
//     are for each two.
//
//===----------------------------------------------------------------------===//

#include "kernel/Analysis/Hazards/Conflicts.h"

using namespace mlir;
using namespace mlir::kernel;
using enum Operator;

/// In steps: what any question may take, and the most that a hard one may.
constexpr int64_t shareOfQuestion = 100'000;
constexpr int64_t mostForPass = 500'000, mostForVerdict = 4'000'000;
/// How many hard questions may take that much.
constexpr int64_t hardQuestions = 3;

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

static int64_t getMostForQuestion(const Trace &trace) {
  return trace.options.isPatient ? mostForVerdict : mostForPass;
}

Conflicts::Conflicts(Trace &trace, int64_t steps)
    : trace(trace), budget(steps), shares(steps),
      reserve(std::min(2 * steps, hardQuestions * getMostForQuestion(trace))),
      enumerator(trace, budget) {}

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

/// Whether each subgroup has a stretch of its own.
static bool areSubgroupsApart(Trace &trace, TermRef first, TermRef second) {
  constexpr uint64_t maxSubgroups = 64;
  uint64_t count = trace.subgroup->getMax() + 1;
  if (count > maxSubgroups)
    return false;
  SmallVector<std::array<llvm::ConstantRange, 2>, 0> ranges;
  for (uint64_t id : llvm::seq(count)) {
    DenseMap<TermRef, TermRef> memo = {
        {trace.subgroup, trace.terms.getConstant(id)}};
    auto getRange = [&](TermRef index) {
      return trace.terms.substitute(index, std::identity(), memo)->range;
    };
    std::array own = {getRange(first), getRange(second)};
    for (const auto &other : ranges)
      if (!own[0].intersectWith(other[1]).isEmptySet() ||
          !own[1].intersectWith(other[0]).isEmptySet())
        return false;
    ranges.push_back(own);
  }
  return true;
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

/// That the first invocation's ticket and the second's do not overlap.
static TermRef keepApart(Terms &terms, const Ticket &first,
                         const Ticket &second, TripShift &shift) {
  auto ofSecond = [&](TermRef term) {
    return terms.getOfSecond(shift.apply(term));
  };
  auto precedes = [&](TermRef earlier, TermRef step, TermRef later) {
    TermRef gap = terms.apply(Sub, later, earlier);
    return terms.both(terms.apply(AtMostU, step, gap),
                      terms.apply(AtMostU, gap, first.total));
  };
  TermRef isOneCounter =
      terms.both(first.draw->inRange, ofSecond(second.draw->inRange));
  for (auto [lhs, rhs] : llvm::zip(first.draw->indices, second.draw->indices))
    isOneCounter =
        terms.both(isOneCounter, terms.apply(Equal, lhs, ofSecond(rhs)));
  TermRef other = ofSecond(second.value);
  return terms.either(
      terms.negate(isOneCounter),
      terms.either(precedes(first.value, first.step, other),
                   precedes(other, ofSecond(second.step), first.value)));
}

using TermSet = llvm::SmallPtrSet<TermRef, 32>;

static void addTickets(Trace &trace, ArrayRef<TermSet> used, TripShift &shift,
                       Parties parties, Question &question) {
  auto counts = [&](const Ticket &ticket, unsigned side) {
    return used[side].contains(side ? shift.apply(ticket.value)
                                    : ticket.value) &&
           (parties.areInTwoWorkgroups
                ? ticket.draw->getSpace() != Space::Shared
                : !ticket.isOfWorkgroup);
  };
  for (const Ticket &first : trace.tickets)
    for (const Ticket &second : trace.tickets)
      if (counts(first, 0) && counts(second, 1) &&
          first.draw->root == second.draw->root)
        question.tests.push_back(
            {keepApart(trace.terms, first, second, shift)});
}

Question Conflicts::pose(const Pair &pair, TripShift &shift) {
  Question question;
  question.equal = pair.indices;
  question.ignoresOverflow = trace.options.ignoresOverflow;
  TermSet used[2];
  for (unsigned side : {0, 1}) {
    for (TermRef conjunct : getConjuncts(pair.guards[side]))
      question.tests.push_back({conjunct, side});
    for (TermRef conjunct : getConjuncts(pair.facts[side]))
      question.facts.push_back({conjunct, side});
    auto use = [&](TermRef term) { used[side].insert(term); };
    walk(pair.guards[side], use);
    for (auto [first, second] : pair.indices)
      walk(side ? second : first, use);
  }
  addTickets(trace, used, shift, pair.parties, question);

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
    if (pair.parties.areInTwoSubgroups)
      differIn(trace.subgroup);
    else if (llvm::any_of(used, [&](const TermSet &terms) {
               return terms.contains(trace.lane) ||
                      terms.contains(trace.subgroup);
             }))
      differIn({trace.subgroup, trace.lane});
  }
  if (pair.values[0])
    question.unequal.push_back({{pair.values[0], pair.values[1]}});
  return question;
}

Question Conflicts::pose(const Step &first, const Step &second,
                         TripShift &shift, Parties parties) {
  return pose(
      makePair(first, second, shift, parties, /*onlyIfValuesDiffer=*/false),
      shift);
}

Finding Conflicts::solve(const Question &question) {
  int64_t share = std::min(shareOfQuestion, shares.getLeft());
  int64_t allowed =
      share + std::min(getMostForQuestion(trace), reserve.getLeft());
  Budget own(allowed);
  bool isApart = refute(question, trace.terms, own);
  int64_t taken = allowed - own.getLeft();
  effort += taken;
  shares.spend(std::min(taken, share));
  reserve.spend(taken - std::min(taken, share));
  return isApart         ? Finding::ApartBySolver
         : own.isSpent() ? Finding::OutOfBudget
                         : Finding::Undecided;
}

Conflicts::Pair Conflicts::makePair(const Step &first, const Step &second,
                                    TripShift &shift, Parties parties,
                                    bool onlyIfValuesDiffer) {
  Pair pair{{},
            {first.guard,
             trace.terms.both(shift.apply(second.guard), shift.getFacts())},
            {first.facts, shift.apply(second.facts)},
            {},
            parties};
  if (first.root == second.root)
    for (auto [lhs, rhs] : llvm::zip(first.indices, second.indices))
      pair.indices.emplace_back(lhs, shift.apply(rhs));
  if (onlyIfValuesDiffer) {
    pair.values[0] = first.stored;
    pair.values[1] = shift.apply(second.stored);
  }
  return pair;
}

Finding Conflicts::ask(const Step &first, const Step &second, TripShift &shift,
                       Parties parties, bool onlyIfValuesDiffer) {
  if (first.root == second.root)
    for (auto [lhs, rhs] : llvm::zip(first.indices, second.indices))
      if (lhs->range.intersectWith(shift.apply(rhs)->range).isEmptySet())
        return Finding::ApartByRanges;
  Pair pair = makePair(first, second, shift, parties, onlyIfValuesDiffer);
  Variance shared =
      parties.areInTwoWorkgroups ? Variance::Launch : Variance::Workgroup;
  if (pair.guards[0]->is(0) || pair.guards[1]->is(0) ||
      (onlyIfValuesDiffer && pair.values[0] == pair.values[1] &&
       first.stored->variance <= shared))
    return Finding::ApartByRanges;

  SmallVector<uintptr_t, 8> key = {parties.areInTwoWorkgroups ? 0
                                                              : parties.runSize,
                                   parties.areInTwoSubgroups};
  for (TermRef term : {pair.guards[0], pair.guards[1], pair.facts[0],
                       pair.facts[1], pair.values[0], pair.values[1]})
    key.push_back(reinterpret_cast<uintptr_t>(term));
  for (auto [lhs, rhs] : pair.indices)
    key.append({lhs->number, rhs->number});
  // What is known of tickets depends on the trips, though the terms may not.
  if (!trace.tickets.empty())
    key.push_back(reinterpret_cast<uintptr_t>(&shift));
  if (auto known = answers.find(key); known != answers.end())
    return known->second;
  if (parties.areInTwoSubgroups && llvm::any_of(pair.indices, [&](auto sides) {
        return areSubgroupsApart(trace, sides.first, sides.second);
      }))
    return answers[key] = Finding::ApartByRanges;
  Finding answer = Finding::Undecided;
  if (budget.spend(100) && !parties.areInTwoWorkgroups) {
    Pair reduced = pair;
    cancelCommonParts(reduced);
    answer = enumerate(reduced);
  }
  if (answer == Finding::Undecided && shares.getLeft() == 0)
    return Finding::OutOfBudget;
  return answers[key] =
             answer != Finding::Undecided ? answer : solve(pose(pair, shift));
}
