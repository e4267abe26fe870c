//===- TraceLoops.cpp - Unroll or summarise the loops of a trace ----------===//
//
// The steps of a loop stand for all its trips:
//
//  1. It is unrolled only to a trip whose test fails for all. A trip that only
//     some make is under its test, and leaves results that are not known.
//  2. A carried value has a closed form only if each trip adds the same, or it
//     alternates. Both hold modulo the width.
//  3. The trips are bounded only by a test that must fail before the counter
//     can wrap. What runs before the test runs once more than the body.
//  4. With no barrier, invocations may be in different trips, so nothing that
//     the loop makes is common to them.
//
//===----------------------------------------------------------------------===//

#include "TraceBuilder.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace mlir::kernel;
using enum Operator;

/// Limits on unrolling, in ops: for one loop, and for the whole kernel.
constexpr uint64_t maxOpsOfLoop = 4096;
constexpr uint64_t maxOpsOfKernel = 24'000;
constexpr uint64_t maxSimulatedTrips = 64;
/// How many trips may be unrolled that only some invocations make.
constexpr uint64_t maxUndecidedTrips = 8;

//===----------------------------------------------------------------------===//
// How the trips follow each other
//===----------------------------------------------------------------------===//

/// Evaluates just what `value` needs of one trip, and records no step.
TermRef TraceBuilder::probe(Value value, const LoopView &loop,
                            DenseMap<Value, TermRef> &known) {
  if (TermRef term = known.lookup(value))
    return term;
  if (!loop.op->isAncestor(value.getParentBlock()->getParentOp()))
    return values[value];
  auto get = [&](Value operand) { return probe(operand, loop, known); };
  TermRef term = nullptr;
  if (auto argument = dyn_cast<BlockArgument>(value)) {
    term = get(loop.before->back().getOperand(1 + argument.getArgNumber()));
  } else if (auto branch = value.getDefiningOp<scf::IfOp>()) {
    unsigned index = cast<OpResult>(value).getResultNumber();
    TermRef test = get(branch.getCondition());
    TermRef chosen = get(branch.thenYield().getOperand(index));
    term =
        terms.select(test, chosen, get(branch.elseYield().getOperand(index)));
  } else if (value.getType().isInteger()) {
    term = compute(value.getDefiningOp(), get);
  }
  return known[value] = term && term->depth < 32 ? term : createUnknown(value);
}

static Operator getForTest(scf::ForOp loop) {
  return loop.getUnsignedCmp() ? LessU : LessS;
}

/// Evaluates one trip with a fresh symbol for each carried value. For
/// `i += 4`, the placeholder `p` gives the next value `p + 4`.
TraceBuilder::Recurrence TraceBuilder::findRecurrence(const LoopView &loop) {
  Recurrence recurrence;
  recurrence.firstSymbol = terms.getSymbolCount();
  DenseMap<Value, TermRef> known;
  for (auto [carried, init] : llvm::zip_equal(loop.carried, loop.inits)) {
    recurrence.placeholders.push_back(known[carried] = createUnknown(carried));
    recurrence.inits.push_back(values[init]);
  }
  if (scf::ForOp counted = loop.counted) {
    TermRef index = recurrence.placeholders[0];
    recurrence.test = terms.apply(getForTest(counted), index,
                                  values[counted.getUpperBound()]);
    recurrence.nexts.push_back(
        terms.apply(Add, index, values[counted.getStep()]));
  } else {
    recurrence.test = probe(loop.before->back().getOperand(0), loop, known);
  }
  for (Value next : loop.after->back().getOperands())
    recurrence.nexts.push_back(probe(next, loop, known));
  return recurrence;
}

/// What each trip adds to a carried value, if that is always the same.
TermRef TraceBuilder::getStride(const Recurrence &recurrence,
                                unsigned position) {
  TermRef current = recurrence.placeholders[position];
  TermRef stride = terms.getTerm(
      terms.getSum(terms.apply(Sub, recurrence.nexts[position], current)),
      current->getWidth());
  return recurrence.isInvariant(stride) ? stride : nullptr;
}

/// Looks for a test that a striding value must fail before it can wrap.
std::optional<TraceBuilder::TripBound>
TraceBuilder::boundTrips(const Recurrence &recurrence) {
  for (TermRef test : getConjuncts(recurrence.test)) {
    bool isSigned = test->is(LessS) || test->is(AtMostS);
    bool isStrict = test->is(LessS) || test->is(LessU);
    if (!isSigned && !isStrict && !test->is(AtMostU))
      continue;
    bool countsDown = recurrence.isInvariant(test->operands[0]);
    TermRef limit = test->operands[!countsDown];
    const TermRef *found =
        llvm::find(recurrence.placeholders, test->operands[countsDown]);
    if (found == recurrence.placeholders.end() ||
        !recurrence.isInvariant(limit))
      continue;
    unsigned position = found - recurrence.placeholders.begin();
    TermRef stride = getStride(recurrence, position);
    if (!stride || (!stride->isConstant() && stride->getWidth() != 32))
      continue;

    // These two maps turn every case into that of an unsigned count upward.
    unsigned width = stride->getWidth();
    auto normalize = [&](TermRef term) {
      llvm::ConstantRange range = term->range;
      if (isSigned)
        range = range.add(APInt::getSignedMinValue(width));
      return countsDown ? range.binaryNot() : range;
    };
    TermRef step = countsDown
                       ? terms.apply(Sub, terms.getConstant(0, width), stride)
                       : stride;
    APInt shortest = step->range.getSignedMin();
    APInt longest = step->range.getSignedMax();
    APInt first = normalize(recurrence.inits[position]).getUnsignedMin();
    APInt last = normalize(limit).getUnsignedMax();
    if (!shortest.isStrictlyPositive() || (isStrict && last.isZero()))
      continue;
    last -= isStrict;
    APInt span = last - first;
    if ((last + longest).ult(last) || span.udiv(shortest).uge(UINT32_MAX))
      continue;
    return TripBound{
        .trips = last.ult(first) ? 0 : span.udiv(shortest).getZExtValue() + 1,
        .isExact = test == recurrence.test && limit->isConstant() &&
                   step->isConstant() &&
                   recurrence.inits[position]->isConstant(),
        .counterPosition = position,
        .staysAfterStart = isSigned ? AtMostS : AtMostU,
        .countsDown = countsDown,
        .step = step,
        .span = span.getZExtValue()};
  }
  return std::nullopt;
}

/// Runs the test alone until it fails for every invocation.
std::optional<TripCount>
TraceBuilder::simulateTrips(const Recurrence &recurrence, bool mustBeDecided) {
  SmallVector<TermRef> current = recurrence.inits;
  auto getPosition = [&](TermRef symbol) {
    return symbol->value - recurrence.firstSymbol;
  };
  auto isPlaceholder = [&](TermRef term) {
    return term->kind == Term::Kind::Symbol &&
           getPosition(term) < current.size();
  };
  llvm::SetVector<unsigned> needed;
  auto need = [&](TermRef term) {
    if (isPlaceholder(term))
      needed.insert(getPosition(term));
  };
  walk(recurrence.test, need);
  for (size_t next = 0; next < needed.size(); ++next)
    walk(recurrence.nexts[needed[next]], need);

  uint64_t undecided = 0;
  for (uint64_t trip : llvm::seq(maxSimulatedTrips + 1)) {
    Terms::Memo memo;
    SmallVector<TermRef> before = current;
    // What else the loop makes is unknown afresh in each trip.
    auto replace = [&](TermRef symbol) {
      if (recurrence.isInvariant(symbol))
        return symbol;
      return isPlaceholder(symbol)
                 ? before[getPosition(symbol)]
                 : terms.createSymbol(symbol->range, symbol->variance);
    };
    TermRef test = terms.substitute(recurrence.test, replace, memo);
    if (test->is(0))
      return TripCount{trip, undecided == 0};
    if (!test->is(1) && (mustBeDecided || ++undecided > maxUndecidedTrips))
      break;
    for (unsigned position : needed)
      current[position] =
          terms.substitute(recurrence.nexts[position], replace, memo);
  }
  return std::nullopt;
}

/// A carried value in trip `counter`, if it strides or alternates; else null.
TermRef TraceBuilder::getClosedForm(const Recurrence &recurrence,
                                    unsigned position, TermRef counter) {
  TermRef current = recurrence.placeholders[position];
  TermRef init = recurrence.inits[position], next = recurrence.nexts[position];
  unsigned width = current->getWidth();
  if (TermRef stride = getStride(recurrence, position)) {
    // A counter that may wrap tells nothing of the higher bits.
    if (width > 32 && counter->range.isFullSet() && !stride->is(0))
      return nullptr;
    TermRef trip = terms.get(width < 32 ? Truncate : ExtendU, {counter}, width);
    return terms.apply(Add, init, terms.apply(Mul, trip, stride));
  }
  TermRef second = nullptr;
  if (TermRef total =
          terms.getTerm(terms.getSum(terms.apply(Add, next, current)), width);
      recurrence.isInvariant(total))
    second = terms.apply(Sub, total, init);
  else if (next->is(Xor) && next->operands[0] == current &&
           next->operands[1]->isConstant())
    second = terms.apply(Xor, init, next->operands[1]);
  if (!second)
    return nullptr;
  return terms.select(terms.apply(Equal, terms.apply(RemU, counter, 2), 0UL),
                      init, second);
}

/// How far `counter` trips go, in 64 bits. A 32-bit product of two unknowns may
/// wrap for all that the solver knows, and then tells no two trips apart.
TermRef TraceBuilder::getDistance(const TripBound &bound, TermRef counter) {
  return terms.apply(Mul, terms.get(ExtendU, {counter}, 64),
                     terms.get(ExtendU, {bound.step}, 64));
}

//===----------------------------------------------------------------------===//
// Tracing the trips
//===----------------------------------------------------------------------===//

/// Gives the test.
TermRef TraceBuilder::enterTrip(const LoopView &loop,
                                ArrayRef<TermRef> carried) {
  for (auto [value, term] : llvm::zip_equal(loop.carried, carried))
    bind(value, term);
  if (scf::ForOp counted = loop.counted)
    return terms.apply(getForTest(counted), carried[0],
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

void TraceBuilder::unroll(const LoopView &loop, uint64_t trips) {
  auto carried =
      llvm::map_to_vector(loop.inits, [&](Value init) { return values[init]; });
  bool isDecided = true;
  for (uint64_t trip = 0;; ++trip) {
    TermRef test = enterTrip(loop, carried);
    if (trip == trips)
      break;
    isDecided &= test->is(1);
    assume(test);
    carried = finishTrip(loop);
  }
  for (auto [result, last] : llvm::zip_equal(
           loop.op->getResults(),
           loop.after->getArguments().take_back(loop.op->getNumResults())))
    bind(result, isDecided ? values[last] : createUnknown(result));
}

/// Traces the body once, for a trip that a new symbol counts. A carried value
/// is a formula of that symbol if it has a closed form, and else unknown.
void TraceBuilder::summarize(const LoopView &loop, const Recurrence &recurrence,
                             std::optional<TripBound> bound) {
  Step *step =
      isStructured(loop.op) ? &addStep(Step::Kind::Loop, loop.op) : nullptr;
  auto enterPart = [&](unsigned part) {
    if (!step)
      return;
    here.sequence = &step->parts[part];
    here.ownReach = terms.getBool(true);
  };
  here.repeats |= !step;
  unsigned firstSymbol = terms.getSymbolCount();
  // The test runs once more than the body, which matters if memory goes with
  // it.
  bool testsOnly =
      !loop.before || llvm::all_of(*loop.before, [&](Operation &op) {
        return isPure(&op) && op.getNumRegions() == 0;
      });
  // With at least two values, the counter is a symbol and not a constant.
  TermRef counter = terms.createSymbol(
      bound ? std::max<uint64_t>(bound->trips, 2) - testsOnly : UINT32_MAX, 32,
      here.repeats ? Variance::Invocation : Variance::Workgroup);
  SmallVector<TermRef> carried;
  for (auto [position, value] : llvm::enumerate(loop.carried)) {
    TermRef closed = getClosedForm(recurrence, position, counter);
    carried.push_back(closed ? closed : createUnknown(value));
  }
  TermRef distance = nullptr;
  if (bound && !bound->step->isConstant()) {
    distance = getDistance(*bound, counter);
    carried[bound->counterPosition] = terms.apply(
        bound->countsDown ? Sub : Add, recurrence.inits[bound->counterPosition],
        terms.get(Truncate, {distance}, 32));
  }

  enterPart(0);
  bool lackedLastTest = here.lacksLastTest;
  here.lacksLastTest |= loop.before && testsOnly;
  TermRef test = enterTrip(loop, carried);
  here.lacksLastTest = lackedLastTest;
  assume(test);
  if (bound) {
    TermRef start = recurrence.inits[bound->counterPosition];
    TermRef now = carried[bound->counterPosition];
    assume(terms.apply(bound->staysAfterStart, bound->countsDown ? now : start,
                       bound->countsDown ? start : now));
  }
  if (distance)
    assume(terms.apply(AtMostU, distance, bound->span));
  enterPart(1);
  finishTrip(loop);
  if (!step)
    return;
  step->test = test;
  step->counter = counter;
  step->isBounded = bound.has_value();
  if (bound && bound->isExact)
    step->trips = bound->trips;
  step->firstSymbol = firstSymbol;
  step->symbolLimit = terms.getSymbolCount();
  Terms::Memo memo;
  auto atStart = [&](TermRef symbol) {
    const TermRef *found = llvm::find(recurrence.placeholders, symbol);
    return found == recurrence.placeholders.end()
               ? symbol
               : recurrence.inits[found - recurrence.placeholders.begin()];
  };
  step->mayBeSkipped = !terms.substitute(recurrence.test, atStart, memo)->is(1);
}

void TraceBuilder::visitLoop(const LoopView &loop) {
  Recurrence recurrence = findRecurrence(loop);
  std::optional<TripBound> bound = boundTrips(recurrence);
  uint64_t size = contents[loop.op].size;
  uint64_t room = std::min(
      maxOpsOfLoop, maxOpsOfKernel - std::min(maxOpsOfKernel, visitedOps));
  std::optional<TripCount> trips;
  if (bound && bound->isExact)
    trips = {bound->trips, /*isExact=*/true};
  else if (size <= room)
    trips = simulateTrips(recurrence, isStructured(loop.op));
  if (auto [known, isNew] = trace.tripCounts.try_emplace(loop.op, trips);
      !isNew && known->second != trips)
    known->second.reset();
  // A loop that touches nothing matters only for its results.
  if (!contents[loop.op].hasAccess && !contents[loop.op].hasBarrier)
    room /= 16;

  Position outside = here;
  here.takesPlaces &= isStructured(loop.op);
  bool unrolls = trips && trips->most * size <= room;
  if (unrolls)
    unroll(loop, trips->most);
  else
    summarize(loop, recurrence, bound);
  here = outside;
  if (!unrolls)
    for (Value result : loop.op->getResults())
      bind(result, createUnknown(result));
}
