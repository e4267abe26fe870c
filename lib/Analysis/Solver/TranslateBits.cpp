//===- TranslateBits.cpp - Quotients, shifts and masks as polynomials -----===//
//
// Each definition holds for all operands; Translator.cpp says why that is
// enough.
//
//  1. A quotient by zero is zero, and so is a remainder. A signed quotient
//     rounds toward zero, and a signed shift rounds down.
//  2. A shift by the width or more is by a power that is zero.
//  3. Only a power of two may take its remainder from a value that has not been
//     brought into range.
//  4. A mask is read as a remainder only if it is made of a power of two, which
//     may have been shifted away to zero.
//  5. x | y is x + y - (x & y), and x ^ y is x + y - 2 (x & y).
//
//===----------------------------------------------------------------------===//

#include "Translator.h"

using namespace mlir;
using namespace mlir::kernel;
using enum Operator;

/// Each run of ones in a constant mask costs two quotients.
constexpr unsigned maxRunsOfMask = 3;
constexpr unsigned maxDepthOfPower = 6;

//===----------------------------------------------------------------------===//
// Quotients
//===----------------------------------------------------------------------===//

/// Rounds down. Whole multiples need no variable: (8g + l) / 2 is 4g + l / 2.
Translator::Division Translator::divideByConstant(const Linear &whole,
                                                  const Integer &divisor) {
  Linear multiples(floorDiv(whole.constant, divisor));
  for (const auto &[variable, factor] : whole.parts)
    if (factor % divisor == 0)
      multiples.parts.push_back({variable, factor / divisor});
  // Nor do any, if what they all leave is small: (2l - 7b) % 2 is b, for a bit
  // b.
  Linear floors(multiples.constant);
  for (const auto &[variable, factor] : whole.parts)
    floors = floors + Linear::ofVariable(variable) * floorDiv(factor, divisor);
  if (auto [least, most] = problem.getBounds(whole - floors * divisor);
      least >= 0 && most < divisor)
    multiples = floors;
  Linear others = whole - multiples * divisor;
  auto known = llvm::find_if(divisions, [&](const Division &division) {
    return division.roundsDown && division.whole == others &&
           division.divisor == divisor;
  });
  if (known == divisions.end()) {
    auto [least, most] = problem.getBounds(others);
    Linear quotient = problem.addVariable(
        {floorDiv(least, divisor), floorDiv(most, divisor)});
    Linear rest = others - quotient * divisor;
    problem.require(problem.within(rest, {Integer(0), divisor - 1}));
    known = divisions.insert(known, {others, divisor, true, quotient, rest});
  }
  return {whole, divisor, true, multiples + known->quotient, known->rest};
}

/// Rounds toward zero, unless it `roundsDown`; then the divisor must not be
/// negative.
Translator::Division Translator::divide(const Linear &whole,
                                        const Linear &divisor,
                                        bool roundsDown) {
  Interval wholes = problem.getBounds(whole);
  Interval divisors = problem.getBounds(divisor);
  bool isNatural = wholes.least >= 0 && divisors.least >= 0;
  roundsDown |= isNatural;
  if (roundsDown && divisors.isSingle() && divisors.least > 0)
    return divideByConstant(whole, divisors.least);
  for (const Division &known : divisions)
    if (known.whole == whole && known.divisor == divisor &&
        known.roundsDown == roundsDown)
      return known;

  Integer farthest = std::max(abs(wholes.least), abs(wholes.most));
  Integer most = ceilDiv(farthest, std::max(divisors.least, Integer(1)));
  Linear quotient = problem.addVariable({isNatural ? Integer(0) : -most, most});
  if (divisors.least > 0)
    farthest = roundsDown && !isNatural ? divisors.most - 1
                                        : std::min(farthest, divisors.most - 1);
  else if (roundsDown && !isNatural)
    farthest = std::max(farthest, divisors.most);
  Linear rest =
      problem.addVariable({isNatural ? Integer(0) : -farthest, farthest});
  problem.require(problem.same(
      whole, problem.multiply(quotient, nameStride(divisor)) + rest));
  auto isBelow = [&](const Linear &limit) {
    return problem.all(
        {problem.atMost(1, limit), problem.atMost(rest + 1, limit),
         problem.atMost(roundsDown ? Linear(0) : -limit + 1, rest)});
  };
  problem.require(problem.any(
      {isBelow(divisor), isBelow(-divisor),
       problem.all({problem.same(divisor, 0), problem.same(quotient, 0)})}));
  if (!roundsDown)
    problem.require(problem.any(
        {problem.all({problem.atMost(0, whole), problem.atMost(0, rest)}),
         problem.all({problem.atMost(whole, -1), problem.atMost(rest, 0)})}));
  return divisions.emplace_back(whole, divisor, roundsDown, quotient, rest);
}

/// x / (ab) is (x / a) / b, where all round down.
void Translator::tieQuotients() {
  for (const Division &inner : divisions)
    for (const Division &outer : divisions)
      for (const Division &once : divisions)
        if (&once != &inner && once.whole == inner.whole &&
            outer.whole == inner.quotient && once.roundsDown &&
            inner.roundsDown && outer.roundsDown && !isFull() &&
            problem
                .same(problem.multiply(inner.divisor, outer.divisor),
                      once.divisor)
                ->isTrue())
          problem.require(problem.same(once.quotient, outer.quotient));
}

Linear Translator::defineDivision(TermRef term, unsigned side) {
  bool isSigned = term->which == DivS || term->which == RemS;
  TermRef by = term->operands[1];
  Linear divisor = getExact(by, side, isSigned);
  if (term->which == RemU && by->isConstant() && llvm::isPowerOf2_64(by->value))
    return divideByConstant(getCongruent(term->operands[0], side),
                            divisor.constant)
        .rest;
  Division division = divide(getExact(term->operands[0], side, isSigned),
                             divisor, /*roundsDown=*/false);
  if (term->which == DivU || term->which == DivS)
    return division.quotient;
  return choose(problem.same(divisor, 0), 0, problem.differ(divisor, 0),
                division.rest);
}

//===----------------------------------------------------------------------===//
// Powers of two
//===----------------------------------------------------------------------===//

/// `1 << exponent`.
Linear Translator::getPower(TermRef exponent, unsigned side) {
  if (auto known = powers.find(getKey(exponent, side)); known != powers.end())
    return known->second;
  Linear steps = getExact(exponent, side, /*isSigned=*/false);
  Interval own = problem.getBounds(steps);
  Integer width(exponent->getWidth());
  auto least = int64_t(std::clamp(own.least, Integer(0), width));
  auto most = int64_t(std::clamp(own.most, Integer(0), width - 1));
  Linear power = problem.addVariable(
      {own.most < width ? getPowerOfTwo(least) : Integer(0),
       own.least < width ? getPowerOfTwo(most) : Integer(0)});
  SmallVector<const Formula *> cases;
  for (int64_t each = least; each <= most; ++each)
    cases.push_back(problem.all(
        {problem.same(steps, each), problem.same(power, getPowerOfTwo(each))}));
  cases.push_back(
      problem.all({problem.atMost(width, steps), problem.same(power, 0)}));
  problem.require(problem.any(cases), Urgency::Definition);
  return powers[getKey(exponent, side)] = power;
}

Linear Translator::defineShift(TermRef term, unsigned side) {
  Linear power = getPower(term->operands[1], side);
  if (term->which == Shl)
    return problem.multiply(getCongruent(term->operands[0], side), power);
  Linear whole = getExact(term->operands[0], side, term->which == ShrS);
  // Shifted all the way, a negative number is -1, and not a quotient by zero.
  if (problem.getBounds(power).least <= 0 && problem.getBounds(whole).least < 0)
    return defineUnknown(term, side);
  return divide(whole, power, /*roundsDown=*/true).quotient;
}

/// The term of which `test` says that it has at most one bit; or null.
static TermRef findPower(TermRef test, Terms &terms, unsigned depth = 0) {
  if ((test->is(And) || test->is(Or)) && depth < maxDepthOfPower) {
    TermRef lhs = findPower(test->operands[0], terms, depth + 1);
    TermRef rhs = findPower(test->operands[1], terms, depth + 1);
    if (test->is(And))
      return lhs ? lhs : rhs;
    return lhs == rhs ? lhs : nullptr;
  }
  if (!test->is(Equal) || !test->operands[1]->is(0))
    return nullptr;
  TermRef zero = test->operands[0];
  if (zero->is(ExtendU) || zero->is(ExtendS))
    return zero->operands[0];
  if (zero->is(And))
    for (unsigned position : {0, 1})
      if (zero->operands[1 - position] ==
          terms.apply(Sub, zero->operands[position], 1))
        return zero->operands[position];
  return zero;
}

void Translator::learn(TermRef test, unsigned side) {
  knownTests[getKey(test, side)] = true;
  knownTests[getKey(terms.negate(test), side)] = false;
  TermRef power = findPower(test, terms);
  if (!power || isFull() || !knownPowers.insert(getKey(power, side)).second)
    return;
  Linear value = getExact(power, side, /*isSigned=*/false);
  SmallVector<const Formula *> cases = {problem.same(value, 0)};
  for (unsigned exponent : llvm::seq(power->getWidth()))
    cases.push_back(problem.same(value, getPowerOfTwo(exponent)));
  problem.require(problem.any(cases), Urgency::Definition);
}

/// Whether `term` has at most one bit.
bool Translator::isPowerOrZero(TermRef term, unsigned side,
                               unsigned depth) const {
  if (term->isConstant())
    return llvm::popcount(term->value) <= 1;
  if (knownPowers.contains(getKey(term, side)))
    return true;
  if (term->kind != Term::Kind::Applied || depth == maxDepthOfPower)
    return false;
  auto isPower = [&](TermRef operand) {
    return isPowerOrZero(operand, side, depth + 1);
  };
  ArrayRef<TermRef> operands = term->operands;
  auto isNotNegative = [&](TermRef operand) {
    auto known = exact[true].find(getKey(operand, side));
    return operand->range.isAllNonNegative() ||
           (known != exact[true].end() &&
            problem.getBounds(known->second).least >= 0);
  };
  switch (term->which) {
  case Shl:
  case ShrU:
  case ExtendU:
  case Truncate:
    return isPower(operands[0]);
  case ShrS:
    return isPower(operands[0]) && isNotNegative(operands[0]);
  case DivS:
    return llvm::all_of(operands, isPower) &&
           llvm::all_of(operands, isNotNegative);
  case Mul:
  case DivU:
  case MinU:
  case MaxU:
  case MinS:
  case MaxS:
  case Select:
    return llvm::all_of(operands.take_back(2), isPower);
  default:
    return false;
  }
}

//===----------------------------------------------------------------------===//
// Bits
//===----------------------------------------------------------------------===//

/// Congruent to `term & mask`.
std::optional<Linear> Translator::maskByConstant(TermRef term, uint64_t mask,
                                                 unsigned side) {
  uint64_t edges = mask ^ (mask << 1);
  if (llvm::popcount(edges) > static_cast<int>(2 * maxRunsOfMask))
    return std::nullopt;
  Linear whole = getCongruent(term, side), kept;
  auto getBitsBelow = [&](unsigned bit) {
    return divideByConstant(whole, getPowerOfTwo(bit)).rest;
  };
  for (unsigned bit : llvm::seq(term->getWidth()))
    if (edges >> bit & 1)
      kept =
          mask >> bit & 1 ? kept - getBitsBelow(bit) : kept + getBitsBelow(bit);
  return mask >> (term->getWidth() - 1) ? kept + whole : kept;
}

/// `term & mask`, where the mask is p, p - 1 or the inverse of either, and p
/// has at most one bit.
std::optional<Linear> Translator::maskByPower(TermRef term, TermRef mask,
                                              unsigned side) {
  unsigned width = term->getWidth();
  auto tidy = [&](TermRef sum) {
    return terms.getTerm(terms.getSum(sum), width);
  };
  auto divideBy = [&](TermRef power) {
    Linear whole = getExact(term, side, /*isSigned=*/false);
    return divide(whole, getExact(power, side, /*isSigned=*/false), true);
  };
  if (TermRef power = tidy(terms.apply(Add, mask, 1));
      isPowerOrZero(power, side))
    return divideBy(power).rest;
  if (TermRef power = tidy(terms.apply(Sub, terms.getConstant(0, width), mask));
      isPowerOrZero(power, side)) {
    Division division = divideBy(power);
    return division.whole - division.rest;
  }
  if (isPowerOrZero(mask, side)) {
    Division division = divideBy(mask);
    return problem.multiply(
        divideByConstant(division.quotient, Integer(2)).rest, division.divisor);
  }
  if (mask->is(Xor) && mask->operands[1]->is(wrap(-1, width)))
    if (std::optional<Linear> rest = maskByPower(term, mask->operands[0], side))
      return getExact(term, side, /*isSigned=*/false) - *rest;
  return std::nullopt;
}

/// To xor with c can be undone, by doing it again.
void Translator::tieXors(const Xored &latest) {
  auto requireAlike = [&](const Linear &first, const Linear &second,
                          const Linear &third, const Linear &fourth) {
    problem.require(
        problem.any({problem.all({problem.same(first, second),
                                  problem.same(third, fourth)}),
                     problem.all({problem.differ(first, second),
                                  problem.differ(third, fourth)})}));
  };
  for (const Xored &other : xors)
    for (auto [own, theirs] : {std::pair(0, 0), {0, 1}, {1, 0}, {1, 1}}) {
      if (latest.operands[own] != other.operands[theirs] || isFull())
        continue;
      const Linear &x = latest.operands[!own], &y = other.operands[!theirs];
      requireAlike(x, y, latest.result, other.result);
      requireAlike(x, other.result, y, latest.result);
    }
  xors.push_back(latest);
}

/// Whether the bits of `low` all lie below those of `high`.
static bool areStacked(const Linear &high, const Interval &low) {
  unsigned bits = 0;
  while (getPowerOfTwo(bits) <= low.most)
    ++bits;
  Integer unit = getPowerOfTwo(bits);
  return high.constant % unit == 0 &&
         llvm::all_of(high.parts, [&](const Linear::Part &part) {
           return part.factor % unit == 0;
         });
}

Linear Translator::defineBits(TermRef term, unsigned side) {
  TermRef lhs = term->operands[0], rhs = term->operands[1];
  auto fromCommon = [&](const Linear &sum, const Linear &common) {
    return term->is(And) ? common
                         : sum - common * Integer(term->is(Or) ? 1 : 2);
  };
  if (rhs->isConstant())
    if (std::optional<Linear> common = maskByConstant(lhs, rhs->value, side))
      return fromCommon(getCongruent(lhs, side) + getCongruent(rhs, side),
                        *common);

  Linear first = getExact(lhs, side, false),
         second = getExact(rhs, side, false);
  Interval firsts = problem.getBounds(first);
  Interval seconds = problem.getBounds(second);
  if (areStacked(first, seconds) || areStacked(second, firsts))
    return fromCommon(first + second, 0);
  std::optional<Linear> common = maskByPower(lhs, rhs, side);
  common = common ? common : maskByPower(rhs, lhs, side);
  if (!common) {
    common =
        problem.addVariable({Integer(0), std::min(firsts.most, seconds.most)});
    Integer limit(1);
    while (limit <= std::max(firsts.most, seconds.most))
      limit *= 2;
    problem.require(problem.all(
        {problem.atMost(*common, first), problem.atMost(*common, second),
         problem.atMost(first + second - *common, limit - 1)}));
  }
  Linear result = fromCommon(first + second, *common);
  if (term->is(Xor))
    tieXors({{first, second}, result});
  return result;
}
