//===- CountedLoop.cpp - Short loops at the ends of the integers ----------===//

#include "CountedLoop.h"

using namespace kernelfuzz;
using llvm::APInt;
using llvm::APSInt;
using enum CountedLoop::Test;

bool CountedLoop::holds(const APSInt &counter) const {
  switch (test) {
  case Below:
    return counter < limit;
  case AtMost:
    return counter <= limit;
  case Above:
    return counter > limit;
  case AtLeast:
    return counter >= limit;
  default:
    return counter != limit;
  }
}

bool CountedLoop::endsWithin(unsigned trips, unsigned spread) const {
  APSInt first = start;
  for (unsigned offset = 0; offset <= spread; ++offset, ++first) {
    unsigned made = 0;
    for (APSInt counter = first; holds(counter); counter += step)
      if (++made > trips)
        return false;
  }
  return true;
}

bool CountedLoop::isRising(unsigned spread) const {
  if (test != Below || !step.APInt::isStrictlyPositive())
    return false;
  APSInt first = start;
  for (unsigned offset = 0; offset <= spread; ++offset, ++first)
    for (APSInt counter = first; holds(counter); counter += step)
      if (counter + step < counter)
        return false;
  return true;
}

/// At or near a multiple of an eighth of all the integers.
static APInt makeBound(Random &random, unsigned width) {
  APInt eighth = APInt::getOneBitSet(width, width - 3);
  APInt bound =
      eighth * (random.chance(50) ? random.below(8) : 4 * random.below(2));
  if (random.chance(20))
    return bound + APInt(64, random.getBits()).zextOrTrunc(width).lshr(3);
  return bound + random.below(13) - 6;
}

static CountedLoop propose(Random &random, unsigned width, unsigned trips) {
  bool isUnsigned = random.chance(40);
  auto test = random.pick(
      {Below, Below, Below, Below, AtMost, AtMost, Above, AtLeast, Unequal});
  bool falls = (test == Above || test == AtLeast) != random.chance(10);
  APInt start = makeBound(random, width), limit = makeBound(random, width);
  APInt step(width, 1 + random.below(4));
  // Often nearly all the trips that are allowed.
  unsigned wanted =
      trips - random.below(random.chance(60) ? 1 + trips / 4 : trips);
  if (random.chance(25))
    limit = falls ? start - step * wanted : start + step * wanted;
  else
    step += (falls ? start - limit : limit - start).udiv(wanted);
  if (falls)
    step.negate();
  if (test == Unequal)
    limit = start + step * wanted;
  return {APSInt(start, isUnsigned), APSInt(limit, isUnsigned),
          APSInt(step, isUnsigned), test};
}

CountedLoop kernelfuzz::makeExtremeLoop(Random &random, unsigned width,
                                        unsigned trips, unsigned spread) {
  // Half of all proposals never run, which says little.
  bool mustRun = random.chance(75);
  while (true) {
    CountedLoop loop = propose(random, width, trips);
    if (loop.endsWithin(trips, spread) && (!mustRun || loop.holds(loop.start)))
      return loop;
  }
}
