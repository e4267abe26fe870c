//===- TraceLoops.cpp - Unroll or summarise the loops of a trace ----------===//
//
// The steps of a loop stand for all its trips:
//
//  1. It is unrolled only to a trip whose test fails for all. A trip that only
//     some make is under its test, which is a branch if barriers go with it.
//  2. A carried value with no closed form is what the trip before passed on, or
//     in the first trip what the loop starts from. A counter that may wrap does
//     not tell which trip is the first.
//  3. A value that strides toward a limit has not wrapped, if the limit leaves
//     room for one step past it. What runs before the test runs once more than
//     the body.
//  4. With no barrier, invocations may be in different trips, so nothing that
//     the loop makes is common to them.
//  5. The results are those of one more trip, with symbols of its own, whose
//     test fails while that of the trip before it held.
//
//===----------------------------------------------------------------------===//

#include "TraceBuilder.h"

using namespace mlir;
using namespace mlir::kernel;
using enum Operator;

/// Limits on unrolling, in ops: for one loop, and for the whole kernel.
constexpr uint64_t maxOpsOfLoop = 4096;
constexpr uint64_t maxOpsOfKernel = 24'000;
/// Each question sifts all the facts of its steps, so after this many loops in
/// a row they are forgotten.
constexpr unsigned maxLoopsLeft = 32;

/// Gives the test.
TermRef TraceBuilder::enterTrip(const LoopView &loop,
                                ArrayRef<TermRef> carried) {
  for (auto [value, term] : llvm::zip_equal(loop.carried, carried))
    bind(value, term);
  if (scf::ForOp counted = loop.counted)
    return terms.apply(loop.getCountedTest(), carried[0],
                       values[counted.getUpperBound()]);
  visit(*loop.before);
  Operation *condition = &loop.before->back();
  for (auto [argument, passed] : llvm::zip_equal(
           loop.after->getArguments(), condition->getOperands().drop_front()))
    bind(argument, values[passed]);
  return values[condition->getOperand(0)];
}

SmallVector<TermRef> TraceBuilder::finishTrip(const LoopView &loop) {
  visit(*loop.after);
  SmallVector<TermRef> next;
  if (scf::ForOp counted = loop.counted) {
    TermRef index = values[counted.getInductionVar()];
    next.push_back(terms.apply(Add, index, values[counted.getStep()]));
  }
  for (Value value : loop.after->back().getOperands())
    next.push_back(values[value]);
  return next;
}

/// `term` may be null, and may not show that a workgroup agrees on the result.
void TraceBuilder::bindResult(Value result, TermRef term) {
  TermRef unknown = createUnknown(result);
  bind(result, term && term->variance <= unknown->variance ? term : unknown);
}

void TraceBuilder::unroll(const LoopView &loop, uint64_t trips) {
  auto carried =
      llvm::map_to_vector(loop.inits, [&](Value init) { return values[init]; });
  auto getLast = [&] {
    return llvm::map_to_vector(loop.getLastValues(),
                               [&](Value last) { return values[last]; });
  };
  Position outside = here;
  // The tests that only some pass, with the results for those that do not.
  SmallVector<std::pair<TermRef, SmallVector<TermRef>>, 0> exits;
  for (uint64_t trip = 0;; ++trip) {
    TermRef test = enterTrip(loop, carried);
    if (trip == trips)
      break;
    if (!test->is(1))
      exits.emplace_back(test, getLast());
    Step *branch = !test->is(1) && isStructured(loop.op)
                       ? &addStep(Step::Kind::Branch, loop.op)
                       : nullptr;
    assume(test);
    if (branch) {
      branch->test = test;
      here.sequence = &branch->parts[0];
      here.ownReach = terms.getBool(true);
    }
    carried = finishTrip(loop);
    takeForGranted(test, carried);
  }
  here = outside;
  for (auto [position, result, last] :
       llvm::enumerate(loop.op->getResults(), getLast())) {
    TermRef term = last;
    for (const auto &[goesOn, earlier] : llvm::reverse(exits))
      term = terms.select(goesOn, term, earlier[position]);
    if (exits.empty())
      bind(result, term);
    else
      bindResult(result, result.getType().isInteger() ? term : nullptr);
  }
}

//===----------------------------------------------------------------------===//
// Any trip
//===----------------------------------------------------------------------===//

/// A carried value with no closed form. If it does not build on such values, it
/// is known from the trip before: a flag, or an index that each trip sets back.
TermRef TraceBuilder::lookBack(const Loop &loop, const Trip &trip,
                               unsigned position) {
  const Recurrence &recurrence = loop.recurrence;
  TermRef init = recurrence.inits[position], next = recurrence.nexts[position];
  Variance variance =
      std::max(recurrence.placeholders[position]->variance, trip.variance);
  bool isKnown =
      recurrence.isInvariant(next) || next->kind != Term::Kind::Symbol;
  walk(next, [&](TermRef term) {
    uint64_t carried = term->value - recurrence.firstSymbol;
    if (term->kind == Term::Kind::Symbol && carried < trip.carried.size())
      isKnown &= trip.carried[carried] &&
                 !getShifted(recurrence, carried, trip.counter);
  });
  if (isKnown) {
    Terms::Memo memo;
    TermRef term = terms.select(
        trip.isFirst, init,
        instantiate(recurrence, next, trip.previous, memo, trip.variance));
    if (term->variance <= variance)
      return term;
  }
  return terms.createSymbol(init->range.unionWith(next->range), variance);
}

/// Its counter runs up to `last`, if the loop is bounded.
TraceBuilder::Trip TraceBuilder::createTrip(const Loop &loop, uint64_t last,
                                            Variance variance) {
  const Recurrence &recurrence = loop.recurrence;
  // With at least two values, the counter is a symbol and not a constant.
  TermRef counter = terms.createSymbol(
      loop.bound ? std::max<uint64_t>(last, 1) : UINT32_MAX, 32, variance);
  Trip trip{counter, variance};
  TermRef shifts = counter->getMax() <= maxShifts
                       ? counter
                       : terms.createSymbol(maxShifts, 32, variance);
  trip.isFirst = terms.apply(Equal, counter, 0UL);
  if (!loop.bound)
    trip.isFirst = terms.both(trip.isFirst, terms.createSymbol(1, 1, variance));
  for (auto [position, placeholder] :
       llvm::enumerate(recurrence.placeholders)) {
    TermRef closed = getClosedForm(recurrence, position, counter);
    trip.previous.push_back(
        closed
            ? getClosedForm(recurrence, position, terms.apply(Sub, counter, 1))
            : terms.createSymbol(placeholder->range,
                                 std::max(placeholder->variance, variance)));
    trip.carried.push_back(closed ? closed
                                  : getShifted(recurrence, position, shifts));
  }
  SmallVector<TermRef> carried = trip.carried;
  for (auto [position, value] : llvm::enumerate(carried))
    value = value ? value : lookBack(loop, trip, position);
  trip.carried = carried;
  return trip;
}

void TraceBuilder::addApproachFacts(const Loop &loop, const Trip &trip) {
  for (const Approach &approach : loop.approaches) {
    if (approach.test->is(Unequal)) {
      addFact(terms.apply(AtMostU, trip.counter, approach.limit));
      continue;
    }
    unsigned width = approach.value->getWidth();
    if (!approach.trips && width > 32)
      continue;
    auto getNumber = [&](TermRef term) {
      return terms.getNumber(term, approach.isSigned);
    };
    TermRef step = terms.getNumber(approach.step, /*isSigned=*/true);
    auto advance = [&](TermRef from, TermRef by) {
      return terms.applyExactly(approach.countsDown ? Sub : Add,
                                {getNumber(from), by});
    };
    auto fits = [&](TermRef number) {
      int64_t least = approach.isSigned ? llvm::minIntN(width) : 0;
      int64_t most = approach.isSigned || width == 64 ? llvm::maxIntN(width)
                                                      : llvm::maxUIntN(width);
      return approach.countsDown
                 ? terms.applyExactly(AtMostS, {terms.getNumber(least), number})
                 : terms.applyExactly(AtMostS, {number, terms.getNumber(most)});
    };
    TermRef unwrapped = advance(
        approach.start,
        terms.applyExactly(Mul, {terms.getNumber(trip.counter, false), step}));
    // The ranges say as much already.
    if (approach.trips && fits(unwrapped)->is(1))
      continue;
    Terms::Memo memo;
    TermRef now =
        instantiate(loop.recurrence, approach.value, trip.carried, memo);
    TermRef fact = terms.applyExactly(Equal, {getNumber(now), unwrapped});
    if (!approach.trips) {
      TermRef overshoot =
          terms.applyExactly(Sub, {step, terms.getNumber(approach.isStrict)});
      TermRef hasRoom = terms.both(terms.apply(LessS, terms.getNumber(0), step),
                                   fits(advance(approach.limit, overshoot)));
      fact = terms.either(terms.negate(hasRoom), fact);
    }
    addFact(fact);
  }
}

/// Traces the body once, for a trip that a new symbol counts.
void TraceBuilder::summarize(const Loop &loop) {
  const LoopView &view = loop.view;
  Step *step =
      isStructured(view.op) ? &addStep(Step::Kind::Loop, view.op) : nullptr;
  auto enterPart = [&](unsigned part) {
    if (!step)
      return;
    here.sequence = &step->parts[part];
    here.ownReach = terms.getBool(true);
  };
  std::shared_ptr<const Ranges> outside = here.ranges;
  here.repeats |= !step;
  unsigned firstSymbol = terms.getSymbolCount();
  // The test runs once more than the body, which matters if memory goes with
  // it.
  bool testsOnly =
      !view.before || llvm::all_of(*view.before, [&](Operation &op) {
        return isPure(&op) && op.getNumRegions() == 0;
      });
  uint64_t last =
      loop.bound ? std::max<uint64_t>(loop.bound->most, 1) - testsOnly : 0;
  here.passes *= loop.bound ? last + 1.0 : INFINITY;
  Trip trip = createTrip(
      loop, last, here.repeats ? Variance::Invocation : Variance::Workgroup);
  addApproachFacts(loop, trip);
  here.counters.push_back(trip.counter);

  enterPart(0);
  bool lackedLastTest = here.lacksLastTest;
  here.lacksLastTest |= view.before && testsOnly;
  TermRef test = enterTrip(view, trip.carried);
  here.lacksLastTest = lackedLastTest;
  assume(test);
  enterPart(1);
  finishTrip(view);
  if (!step)
    return;
  step->test = test;
  step->counter = trip.counter;
  step->isBounded = loop.bound.has_value();
  if (loop.bound && loop.bound->isExact)
    step->trips = loop.bound->most;
  step->firstSymbol = firstSymbol;
  step->symbolLimit = terms.getSymbolCount();
  Terms::Memo memo;
  const Recurrence &recurrence = loop.recurrence;
  step->mayBeSkipped = !outside->isTrue(
      instantiate(recurrence, recurrence.test, recurrence.inits, memo));
}

/// Binds the results of a loop that was not unrolled.
void TraceBuilder::leave(const Loop &loop) {
  const Recurrence &recurrence = loop.recurrence;
  ResultRange results = loop.view.op->getResults();
  if (llvm::none_of(recurrence.results, std::identity())) {
    for (Value result : results)
      bindResult(result, nullptr);
    return;
  }
  bool isCommon = !here.repeats && uniformity.isUniform(loop.view.after);
  Trip trip = createTrip(loop, loop.bound ? loop.bound->most : 0,
                         isCommon ? Variance::Workgroup : Variance::Invocation);
  Terms::Memo memo, earlier;
  auto getLast = [&](TermRef term) {
    return instantiate(recurrence, term, trip.carried, memo, trip.variance);
  };
  bool isOfUse = false;
  for (auto [result, term] : llvm::zip_equal(results, recurrence.results)) {
    bindResult(result, term ? getLast(term) : nullptr);
    isOfUse |= values[result]->kind == Term::Kind::Applied ||
               values[result] == trip.counter;
  }
  if (!isOfUse)
    return;
  if (++here.loopsLeft > maxLoopsLeft) {
    here.facts = launchFacts;
    here.loopsLeft = 1;
  }
  addApproachFacts(loop, trip);
  addFact(terms.negate(getLast(recurrence.test)));
  addFact(terms.either(trip.isFirst,
                       instantiate(recurrence, recurrence.test, trip.previous,
                                   earlier, trip.variance)));
}

/// For a loop of few trips, if a verdict would otherwise lose a value that
/// builds on itself, and on nothing that a trip reads.
bool TraceBuilder::isWorthUnrolling(const Loop &loop) {
  if (!options.assumeUsualLaunch || options.places || !loop.bound ||
      loop.bound->most > maxUndecidedTrips)
    return false;
  const Recurrence &recurrence = loop.recurrence;
  TermRef one = terms.getConstant(1);
  for (auto [position, next] : llvm::enumerate(recurrence.nexts)) {
    bool usesItself = false, usesData = false;
    walk(next, [&, position = position](TermRef term) {
      usesItself |= term == recurrence.placeholders[position];
      usesData |=
          term->symbolLimit >
              recurrence.firstSymbol + recurrence.nexts.size() ||
          (term->kind == Term::Kind::Opaque && !recurrence.isInvariant(term));
    });
    if (usesItself && !usesData && !getClosedForm(recurrence, position, one) &&
        !getShifted(recurrence, position, one))
      return true;
  }
  return false;
}

void TraceBuilder::visitLoop(const LoopView &view) {
  Loop loop = studyLoop(view);
  uint64_t size = contents[view.op].size;
  uint64_t room = std::min(
      maxOpsOfLoop, maxOpsOfKernel - std::min(maxOpsOfKernel, visitedOps));
  std::optional<TripCount> trips;
  if (loop.bound && loop.bound->isExact)
    trips = loop.bound;
  else if (size <= room)
    trips = simulateTrips(loop.recurrence, isStructured(view.op));
  if (auto [known, isNew] = trace.tripCounts.try_emplace(view.op, trips);
      !isNew && known->second != trips)
    known->second.reset();
  // A loop that touches nothing matters only for its results.
  if (!contents[view.op].hasAccess && !contents[view.op].hasBarrier)
    room /= 16;

  Position outside = here;
  here.takesPlaces &= isStructured(view.op);
  if (!trips && !loop.bound)
    if (std::optional<uint64_t> shifts = boundShifts(loop.recurrence))
      loop.bound = {*shifts, /*isExact=*/false};
  if (!trips && isWorthUnrolling(loop))
    trips = loop.bound;
  if (trips && trips->most * size <= room) {
    unroll(view, trips->most);
    here = outside;
    return;
  }
  summarize(loop);
  here = outside;
  leave(loop);
}
