//===- TraceRecurrences.cpp - How the trips of a loop follow each other ---===//
//
//  1. What a trip passes on may be simplified by its test, since a trip whose
//     test fails passes nothing on.
//  2. A carried value has a closed form only if each trip adds the same, shifts
//     by the same, or it alternates. All hold modulo the width.
//  3. The trips are bounded only by a test that must fail before its value can
//     wrap, or that fails for all after so many shifts.
//
//===----------------------------------------------------------------------===//

#include "TraceBuilder.h"

using namespace mlir;
using namespace mlir::kernel;
using enum Operator;

constexpr uint64_t maxSimulatedTrips = 64;

//===----------------------------------------------------------------------===//
// One trip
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
    term = settle(compute(value.getDefiningOp(), get));
  }
  return known[value] = term && term->depth < 32 ? term : createUnknown(value);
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
    recurrence.test = terms.apply(loop.getCountedTest(), index,
                                  values[counted.getUpperBound()]);
    recurrence.nexts.push_back(
        terms.apply(Add, index, values[counted.getStep()]));
  } else {
    recurrence.test = probe(loop.before->back().getOperand(0), loop, known);
  }
  for (Value next : loop.after->back().getOperands())
    recurrence.nexts.push_back(probe(next, loop, known));
  recurrence.test = takeForGranted(recurrence.test, recurrence.nexts);
  for (auto [result, last] :
       llvm::zip_equal(loop.op->getResults(), loop.getLastValues()))
    recurrence.results.push_back(result.getType().isInteger() &&
                                         !result.use_empty()
                                     ? probe(last, loop, known)
                                     : nullptr);
  return recurrence;
}

/// A loop that is left by a `break` passes on `select(done, 0, i + 1)`, which
/// is `i + 1` if the loop goes on.
TermRef TraceBuilder::takeForGranted(TermRef test,
                                     MutableArrayRef<TermRef> later) {
  if (test->isConstant())
    return test;
  Terms::Memo granted;
  auto keep = [](TermRef symbol) { return symbol; };
  SmallVector<TermRef> conjuncts = getConjuncts(test);
  llvm::sort(conjuncts, [](TermRef lhs, TermRef rhs) {
    return std::pair(lhs->depth, lhs->number) <
           std::pair(rhs->depth, rhs->number);
  });
  TermRef simpler = terms.getBool(true);
  for (TermRef conjunct : conjuncts) {
    Terms::Memo memo = granted;
    for (TermRef part : getConjuncts(terms.substitute(conjunct, keep, memo))) {
      simpler = terms.both(simpler, part);
      granted[part] = terms.getBool(true);
      granted[terms.negate(part)] = terms.getBool(false);
    }
  }
  for (TermRef &term : later)
    term = terms.substitute(term, keep, granted);
  return simpler;
}

TermRef TraceBuilder::instantiate(const Recurrence &recurrence, TermRef term,
                                  ArrayRef<TermRef> carried, Terms::Memo &memo,
                                  Variance variance) {
  auto replace = [&](TermRef symbol) {
    if (recurrence.isInvariant(symbol))
      return symbol;
    uint64_t position = symbol->value - recurrence.firstSymbol;
    return position < carried.size()
               ? carried[position]
               : terms.createSymbol(symbol->range,
                                    std::max(symbol->variance, variance));
  };
  return terms.substitute(term, replace, memo);
}

//===----------------------------------------------------------------------===//
// Closed forms
//===----------------------------------------------------------------------===//

/// What each trip adds to `value`, if that is always the same.
TermRef TraceBuilder::getStride(const Recurrence &recurrence, TermRef value) {
  Terms::Memo memo;
  TermRef next = instantiate(recurrence, value, recurrence.nexts, memo);
  TermRef stride = terms.getTerm(terms.getSum(terms.apply(Sub, next, value)),
                                 value->getWidth());
  return recurrence.isInvariant(stride) ? stride : nullptr;
}

/// A carried value in trip `counter`, if it strides or alternates; else null.
TermRef TraceBuilder::getClosedForm(const Recurrence &recurrence,
                                    unsigned position, TermRef counter) {
  TermRef current = recurrence.placeholders[position];
  TermRef init = recurrence.inits[position], next = recurrence.nexts[position];
  unsigned width = current->getWidth();
  if (TermRef stride = getStride(recurrence, current)) {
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

/// A carried value after so many trips, if each shifts it; else null. `times`
/// must be small.
TermRef TraceBuilder::getShifted(const Recurrence &recurrence,
                                 unsigned position, TermRef times) {
  TermRef current = recurrence.placeholders[position];
  TermRef init = recurrence.inits[position], next = recurrence.nexts[position];
  if (next->is(Add) && next->operands[0] == next->operands[1])
    next = terms.apply(Mul, next->operands[0], 2);
  if (next->kind != Term::Kind::Applied || next->operands[0] != current ||
      next->operands.size() != 2 || !next->operands[1]->isConstant() ||
      next->getWidth() < 32)
    return nullptr;
  uint64_t operand = next->operands[1]->value;
  bool isPower = llvm::isPowerOf2_64(operand);
  bool isNatural = here.ranges->get(init).isAllNonNegative();
  auto shift = [&](Operator which, uint64_t bits) {
    TermRef wide = terms.get(ExtendU, {times}, next->getWidth());
    return terms.apply(which, init, terms.apply(Mul, wide, bits));
  };
  if (next->is(ShrS) && operand < next->getWidth())
    return shift(isNatural ? ShrU : ShrS, operand);
  if (isPower && (next->is(Mul) || next->is(DivU) ||
                  (next->is(DivS) && isNatural &&
                   next->operands[1]->range.isAllPositive())))
    return shift(next->is(Mul) ? Shl : ShrU, llvm::Log2_64(operand));
  return nullptr;
}

//===----------------------------------------------------------------------===//
// How many trips
//===----------------------------------------------------------------------===//

/// A value that goes by ones cannot pass its limit, so its distance from the
/// start is below that of the limit.
std::optional<TraceBuilder::Approach>
TraceBuilder::findArrival(const Recurrence &recurrence, TermRef test) {
  TermRef gap = terms.apply(Sub, test->operands[0], test->operands[1]);
  TermRef stride = getStride(recurrence, gap);
  Terms::Memo memo;
  TermRef first = instantiate(recurrence, gap, recurrence.inits, memo);
  if (gap->getWidth() != 32 || !stride || !recurrence.isInvariant(first) ||
      (!stride->is(1) && !stride->is(UINT32_MAX)))
    return std::nullopt;
  auto measure = [&](TermRef from, TermRef to) {
    return terms.getTerm(
        terms.getSum(terms.apply(Mul, terms.apply(Sub, to, from), stride)), 32);
  };
  TermRef zero = terms.getConstant(0);
  Approach approach{test,
                    measure(first, gap),
                    zero,
                    measure(first, zero),
                    terms.getConstant(1),
                    /*isSigned=*/false,
                    /*isStrict=*/true,
                    /*countsDown=*/false};
  approach.trips = boundTrips(approach);
  return approach;
}

std::optional<TraceBuilder::Approach>
TraceBuilder::findApproach(const Recurrence &recurrence, TermRef test) {
  if (test->is(Unequal))
    return findArrival(recurrence, test);
  bool isSigned = test->is(LessS) || test->is(AtMostS);
  bool isStrict = test->is(LessS) || test->is(LessU);
  if (!isSigned && !isStrict && !test->is(AtMostU))
    return std::nullopt;
  bool countsDown = recurrence.isInvariant(test->operands[0]);
  TermRef value = test->operands[countsDown];
  TermRef limit = test->operands[!countsDown];
  if (recurrence.isInvariant(value) || !recurrence.isInvariant(limit))
    return std::nullopt;
  TermRef step = getStride(recurrence, value);
  Terms::Memo memo;
  TermRef start = instantiate(recurrence, value, recurrence.inits, memo);
  if (!step || !recurrence.isInvariant(start))
    return std::nullopt;
  if (countsDown)
    step = terms.apply(Sub, terms.getConstant(0, step->getWidth()), step);
  Approach approach{test, value,    start,    limit,
                    step, isSigned, isStrict, countsDown};
  approach.trips = boundTrips(approach);
  return approach;
}

std::optional<uint64_t> TraceBuilder::boundTrips(const Approach &approach) {
  // These two maps turn every case into that of an unsigned count upward.
  auto normalize = [&](TermRef term) {
    llvm::ConstantRange range = here.ranges->get(term);
    if (approach.isSigned)
      range = range.add(APInt::getSignedMinValue(term->getWidth()));
    return approach.countsDown ? range.binaryNot() : range;
  };
  llvm::ConstantRange steps = here.ranges->get(approach.step);
  APInt shortest = steps.getSignedMin(), longest = steps.getSignedMax();
  APInt first = normalize(approach.start).getUnsignedMin();
  APInt last = normalize(approach.limit).getUnsignedMax();
  if (!shortest.isStrictlyPositive() || (approach.isStrict && last.isZero()))
    return std::nullopt;
  last -= approach.isStrict;
  APInt later = (last - first).udiv(shortest);
  if ((last + longest).ult(last) || later.uge(UINT32_MAX))
    return std::nullopt;
  return last.ult(first) ? 0 : later.getZExtValue() + 1;
}

/// The first trip whose test fails, whatever the values are that do not shift.
std::optional<uint64_t>
TraceBuilder::boundShifts(const Recurrence &recurrence) {
  SmallVector<TermRef> carried = recurrence.placeholders;
  for (uint64_t trip : llvm::seq(maxShifts + 1)) {
    for (auto [position, value] : llvm::enumerate(carried))
      if (TermRef shifted =
              getShifted(recurrence, position, terms.getConstant(trip)))
        value = shifted;
    if (carried == recurrence.placeholders)
      break;
    Terms::Memo memo;
    if (here.ranges->isFalse(
            instantiate(recurrence, recurrence.test, carried, memo)))
      return trip;
  }
  return std::nullopt;
}

TraceBuilder::Loop TraceBuilder::studyLoop(const LoopView &view) {
  Loop loop{view, findRecurrence(view)};
  for (TermRef test : getConjuncts(loop.recurrence.test))
    if (std::optional<Approach> approach = findApproach(loop.recurrence, test))
      loop.approaches.push_back(*approach);
  for (const Approach &approach : loop.approaches)
    if (approach.trips && (!loop.bound || *approach.trips < loop.bound->most))
      loop.bound = {*approach.trips, approach.test == loop.recurrence.test &&
                                         approach.start->isConstant() &&
                                         approach.step->isConstant() &&
                                         approach.limit->isConstant()};
  return loop;
}

/// Runs the test alone until it fails for every invocation.
std::optional<TripCount>
TraceBuilder::simulateTrips(const Recurrence &recurrence, bool mustBeDecided) {
  llvm::SetVector<unsigned> needed;
  auto need = [&](TermRef term) {
    uint64_t position = term->value - recurrence.firstSymbol;
    if (term->kind == Term::Kind::Symbol && position < recurrence.nexts.size())
      needed.insert(position);
  };
  walk(recurrence.test, need);
  for (size_t next = 0; next < needed.size(); ++next)
    walk(recurrence.nexts[needed[next]], need);

  SmallVector<TermRef> current = recurrence.inits;
  uint64_t undecided = 0;
  for (uint64_t trip : llvm::seq(maxSimulatedTrips + 1)) {
    Terms::Memo memo;
    SmallVector<TermRef> before = current;
    TermRef test = instantiate(recurrence, recurrence.test, before, memo);
    if (test->is(0))
      return TripCount{trip, undecided == 0};
    if (!test->is(1) && (mustBeDecided || ++undecided > maxUndecidedTrips))
      break;
    for (unsigned position : needed)
      current[position] =
          instantiate(recurrence, recurrence.nexts[position], before, memo);
  }
  return std::nullopt;
}
