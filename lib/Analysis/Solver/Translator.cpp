//===- Translator.cpp - Terms as polynomials ------------------------------===//
//
// Terms wrap, and polynomials do not. Can two invocations meet if one writes
// a[2 * id] and the other reads a[2 * id + 1]? With x and y for their ids, and
// k for the wraps, that needs
//
//     2x - (2y + 1) = k * 2^32,
//
// whose left side is odd. Where the bounds leave k one value, it is a constant.
// The bounds are those of the problem so far, so a test that is required first
// gives its range to all that follows.
//
// The constraints may allow more than the kernel can do, and never less. It is
// so because each run of the kernel gives the variables values that satisfy
// every constraint:
//
//  1. A sum or a product is only congruent to its term. To be compared, it is
//     brought into the term's range, signed or not, by a variable multiple of
//     the modulus.
//  2. Two terms are equal if they differ by such a multiple.
//  3. A term has one variable for both invocations only if they must agree on
//     it.
//  4. What is not understood, or is too large, is a free variable or is left
//     out.
//
//===----------------------------------------------------------------------===//

#include "Translator.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace mlir::kernel;
using enum Operator;

/// How many tests take as much room as one variable.
constexpr size_t testsForVariable = 4;

static Integer toInteger(const APInt &value, bool isSigned) {
  if (isSigned || value.isNonNegative() || value.getBitWidth() < 64)
    return Integer(isSigned ? value.getSExtValue() : value.getZExtValue());
  return Integer(value.getSExtValue()) + getPowerOfTwo(64);
}

static Interval getInterval(TermRef term, bool isSigned) {
  const llvm::ConstantRange &range = term->range;
  return {toInteger(isSigned ? range.getSignedMin() : range.getUnsignedMin(),
                    isSigned),
          toInteger(isSigned ? range.getSignedMax() : range.getUnsignedMax(),
                    isSigned)};
}

bool Translator::isFull() const {
  return problem.getBounds().size() > room ||
         testCount / testsForVariable > room;
}

void Translator::preview(TermRef test) {
  walk(test, [&](TermRef term) {
    if (term->is(ExtendU))
      readUnsigned.insert(term->operands[0]);
  });
}

void Translator::forbidOverflow(TermRef index) {
  walk(index, [&](TermRef term) {
    if (term->usesUnknown && term->kind == Term::Kind::Applied &&
        llvm::is_contained({Add, Sub, Mul, Shl}, term->which))
      neverOverflow.insert(term);
  });
}

//===----------------------------------------------------------------------===//
// Values
//===----------------------------------------------------------------------===//

/// Takes trouble only where `value` might wrap.
Interval Translator::getBounds(const Linear &value, unsigned width) {
  Interval own = problem.getBounds(value);
  if (problem.getProducts().empty() ||
      own.most - own.least < getPowerOfTwo(width - 1))
    return own;
  return own.intersect(problem.findBounds(value));
}

/// `value`, which lies in `own`, less as many times the modulus as can bring it
/// into `interval`.
///
/// At four bits, x + 12 with x from 0 to 7 becomes x + 12 - 16k, with k either
/// 0 or 1. The caller requires that the result does lie in the interval.
Linear Translator::fit(const Linear &value, const Interval &own,
                       const Interval &interval, unsigned width) {
  if (own.least >= interval.least && own.most <= interval.most)
    return value;
  Integer modulus = getPowerOfTwo(width);
  Integer fewest = llvm::ceilDiv(own.least - interval.most, modulus);
  Integer most = llvm::floorDiv(own.most - interval.least, modulus);
  return value -
         problem.addVariable({fewest, std::max(fewest, most)}) * modulus;
}

/// A constant is read as signed, so that x - 1 is not x + 4294967295, which
/// would need a wrap for nearly every x.
Linear Translator::getCongruent(TermRef term, unsigned side) {
  if (term->isConstant())
    return toInteger(term->range.getLower(), term->getWidth() > 1);
  if (auto known = congruent.find(getKey(term, side)); known != congruent.end())
    return known->second;
  Linear value = define(term, side);
  return congruent[getKey(term, side)] = value;
}

Linear Translator::getExact(TermRef term, unsigned side, bool isSigned) {
  if (term->isConstant())
    return toInteger(term->range.getLower(), isSigned);
  if (term->kind == Term::Kind::Unbounded)
    return getCongruent(term, side);
  llvm::SaveAndRestore saved(readsSigned, isSigned);
  isSigned &= !term->range.isAllNonNegative();
  Key key = getKey(term, side);
  if (auto known = exact[isSigned].find(key); known != exact[isSigned].end())
    return known->second;
  Interval interval = getInterval(term, isSigned);
  Linear value = getCongruent(term, side);
  if (!neverOverflow.contains(term))
    value = fit(value, getBounds(value, term->getWidth()), interval,
                term->getWidth());
  problem.require(problem.within(value, interval));
  // Tests speak of the first exact value, so what is built on it uses that.
  if (!exact[!isSigned].contains(key))
    congruent[key] = value;
  return exact[isSigned][key] = value;
}

Linear Translator::getOperand(TermRef user, unsigned position, unsigned side) {
  TermRef operand = user->operands[position];
  return user->kind == Term::Kind::Unbounded
             ? getExact(operand, side, /*isSigned=*/true)
             : getCongruent(operand, side);
}

Linear Translator::defineUnknown(TermRef term, unsigned side) {
  const llvm::ConstantRange &range = term->range;
  bool isSigned = range.isFullSet() ? readsSigned && term->getWidth() > 1 &&
                                          !readUnsigned.contains(term)
                                    : range.isWrappedSet();
  Linear value = problem.addVariable(getInterval(term, isSigned));
  if (term->kind == Term::Kind::Symbol || term->kind == Term::Kind::Opaque)
    unknowns.push_back({{term, getKey(term, side).second}, value});
  return value;
}

/// One variable for a sum such as `width - 2 * border`, so that it can be the
/// base of an index's digits.
Linear Translator::nameStride(const Linear &value) {
  if (value.parts.size() < 2)
    return value;
  Linear sum = value - value.constant;
  auto known = llvm::find(llvm::make_first_range(strides), sum);
  if (known.getCurrent() != strides.end())
    return known.getCurrent()->second + value.constant;
  Linear name = problem.addVariable(problem.getBounds(sum));
  problem.require(problem.same(name, sum));
  strides.emplace_back(sum, name);
  return name + value.constant;
}

/// Hash functions and the like make factors far past the modulus. One that is a
/// multiple of it counts wraps, and stays.
static Linear reduceFactors(Linear value, unsigned width) {
  if (width > 32)
    return value;
  Integer modulus = getPowerOfTwo(width);
  for (Linear::Part &part : value.parts)
    if (abs(part.factor) > modulus && part.factor % modulus != 0)
      part.factor = mod(part.factor + modulus / 2, modulus) - modulus / 2;
  return value;
}

Linear Translator::defineArithmetic(TermRef term, unsigned side) {
  Linear operands[] = {getOperand(term, 0, side), getOperand(term, 1, side)};
  if (term->which != Mul)
    return term->which == Add ? operands[0] + operands[1]
                              : operands[0] - operands[1];
  if (!operands[0].isConstant() && !operands[1].isConstant())
    for (auto [value, operand] : llvm::zip_equal(operands, term->operands))
      if (operand->variance == Variance::Launch)
        value = nameStride(value);
  return reduceFactors(problem.multiply(operands[0], operands[1]),
                       term->getWidth());
}

/// Whether `test` plainly keeps `value` from being negative.
static bool implies(const Formula *test, Linear value) {
  value.reduce();
  return test->kind == Formula::Kind::NotNegative &&
         test->value.parts == value.parts &&
         test->value.constant <= value.constant;
}

/// `opposite` must hold whenever `test` does not.
Linear Translator::choose(const Formula *test, const Linear &chosen,
                          const Formula *opposite, const Linear &other) {
  if (test->isFalse() || opposite->isFalse() || chosen == other)
    return test->isFalse() ? other : chosen;
  Linear result = problem.addVariable(
      problem.getBounds(chosen).unite(problem.getBounds(other)));
  problem.require(
      problem.any({problem.all({test, problem.same(result, chosen)}),
                   problem.all({opposite, problem.same(result, other)})}),
      Urgency::Definition);
  // If the test picks the larger or the smaller, that bounds the result in both
  // cases, which often saves telling them apart.
  for (int64_t sign : {1, -1}) {
    auto getLead = [&](const Linear &lhs, const Linear &rhs) {
      return (lhs - rhs) * Integer(sign);
    };
    if (implies(test, getLead(chosen, other)) &&
        implies(opposite, getLead(other, chosen)))
      for (const Linear &each : {chosen, other})
        problem.require(problem.atMost(0, getLead(result, each)));
  }
  return result;
}

Linear Translator::defineChoice(TermRef term, unsigned side) {
  ArrayRef<TermRef> operands = term->operands;
  if (term->which == Select) {
    const Formula *test = translate(operands[0], side, true);
    const Formula *opposite = translate(operands[0], side, false);
    if (test->isFalse() || opposite->isFalse())
      return getOperand(term, test->isFalse() ? 2 : 1, side);
    Linear chosen = getOperand(term, 1, side);
    return choose(test, chosen, opposite, getOperand(term, 2, side));
  }
  bool isSigned = term->which == MinS || term->which == MaxS;
  bool isMin = term->which == MinS || term->which == MinU;
  Linear lhs = getExact(operands[0], side, isSigned);
  Linear rhs = getExact(operands[1], side, isSigned);
  const Formula *test = problem.atMost(lhs, rhs);
  return choose(test, isMin ? lhs : rhs, problem.atMost(rhs + 1, lhs),
                isMin ? rhs : lhs);
}

Linear Translator::defineTruth(TermRef test, unsigned side) {
  const Formula *holds = translate(test, side, true);
  return choose(holds, 1, translate(test, side, false), 0);
}

static bool isLogical(TermRef term) {
  return term->getWidth() == 1 && (term->is(And) || term->is(Or) ||
                                   (term->is(Xor) && term->operands[1]->is(1)));
}

static bool isComparison(TermRef term) {
  return (term->kind == Term::Kind::Applied ||
          term->kind == Term::Kind::Unbounded) &&
         isComparison(term->which);
}

Linear Translator::define(TermRef term, unsigned side) {
  if (term->kind == Term::Kind::OfSecond)
    return getCongruent(term->operands[0], 1);
  // No variable could stand for an unbounded term, since it has no range.
  if (term->kind != Term::Kind::Unbounded &&
      (term->kind != Term::Kind::Applied || isFull()))
    return defineUnknown(term, side);
  if (isLogical(term) || ::isComparison(term))
    return defineTruth(term, side);
  switch (term->which) {
  case Add:
  case Sub:
  case Mul:
    return defineArithmetic(term, side);
  case DivU:
  case DivS:
  case RemU:
  case RemS:
    return defineDivision(term, side);
  case And:
  case Or:
  case Xor:
    return defineBits(term, side);
  case Shl:
  case ShrU:
  case ShrS:
    return defineShift(term, side);
  case Truncate:
    return getCongruent(term->operands[0], side);
  case ExtendU:
  case ExtendS:
    return getExact(term->operands[0], side, term->which == ExtendS);
  default:
    return defineChoice(term, side);
  }
}

void Translator::tieFunctions() {
  for (size_t later = 0; later < unknowns.size() && !isFull(); ++later)
    for (size_t earlier : llvm::seq(later)) {
      SidedTerm lhs = unknowns[earlier].first, rhs = unknowns[later].first;
      if (lhs.term->kind != Term::Kind::Opaque || isFull() ||
          rhs.term->kind != Term::Kind::Opaque ||
          lhs.term->value != rhs.term->value ||
          lhs.term->operands.size() != rhs.term->operands.size())
        continue;
      ++testCount;
      SmallVector<const Formula *> cases;
      for (auto [first, second] :
           llvm::zip_equal(lhs.term->operands, rhs.term->operands))
        cases.push_back(
            first->getWidth() == second->getWidth()
                ? equate({first, lhs.side}, {second, rhs.side}, false)
                : problem.all({}));
      if (problem.any(cases)->isTrue())
        continue;
      cases.push_back(equate(lhs, rhs));
      problem.require(problem.any(cases), Urgency::Definition);
    }
}

//===----------------------------------------------------------------------===//
// Tests
//===----------------------------------------------------------------------===//

/// To be equal, congruent values will do, with one variable for the wraps of
/// both. They are unequal if their difference, less the wraps, is not zero.
const Formula *Translator::equate(SidedTerm lhs, SidedTerm rhs, bool holds) {
  Linear first = getCongruent(lhs.term, lhs.side);
  Linear second = getCongruent(rhs.term, rhs.side), difference = first - second;
  if (holds &&
      (neverOverflow.contains(lhs.term) || neverOverflow.contains(rhs.term)))
    return problem.same(difference, 0);
  unsigned width = lhs.term->getWidth();
  Integer modulus = getPowerOfTwo(width);
  Interval own = problem.getBounds(difference);
  auto isShort = [&] { return own.least > -modulus && own.most < modulus; };
  if (!isShort()) {
    Interval firsts = getBounds(first, width),
             seconds = getBounds(second, width);
    own = own.intersect(
        {firsts.least - seconds.most, firsts.most - seconds.least});
  }
  if (holds)
    return problem.same(fit(difference, own, {Integer(0), Integer(0)}, width),
                        0);
  if (isShort())
    return problem.differ(difference, 0);
  Interval residues{Integer(0), modulus - 1};
  Linear residue = fit(difference, own, residues, width);
  problem.require(problem.within(residue, residues));
  return problem.atMost(1, residue);
}

/// A negation goes down to the comparisons by De Morgan's laws. Past the size
/// limit a test becomes true, whichever value is asked of it.
const Formula *Translator::translate(TermRef test, unsigned side, bool holds) {
  auto decide = [&](bool value) {
    return value == holds ? problem.all({}) : problem.any({});
  };
  if (test->isConstant())
    return decide(test->value);
  if (auto known = knownTests.find(getKey(test, side));
      known != knownTests.end())
    return decide(known->second);
  if (isFull())
    return decide(holds);
  ++testCount;
  ArrayRef<TermRef> operands = test->operands;
  if (isLogical(test)) {
    if (test->is(Xor))
      return translate(operands[0], side, !holds);
    const Formula *both[] = {translate(operands[0], side, holds),
                             translate(operands[1], side, holds)};
    return test->is(And) == holds ? problem.all(both) : problem.any(both);
  }
  if (test->is(Select))
    return problem.any({problem.all({translate(operands[0], side, true),
                                     translate(operands[1], side, holds)}),
                        problem.all({translate(operands[0], side, false),
                                     translate(operands[2], side, holds)})});
  if (!::isComparison(test))
    return problem.same(getExact(test, side, false), holds);
  if (test->is(Equal) || test->is(Unequal))
    return equate({operands[0], side}, {operands[1], side},
                  test->is(Equal) == holds);
  bool isSigned = test->which != LessU && test->which != AtMostU;
  bool isStrict = test->which == LessS || test->which == LessU;
  Linear lhs = getExact(operands[0], side, isSigned);
  Linear rhs = getExact(operands[1], side, isSigned);
  if (test->which == Equal)
    return holds ? problem.same(lhs, rhs) : problem.differ(lhs, rhs);
  return holds ? problem.atMost(lhs + isStrict, rhs)
               : problem.atMost(rhs + !isStrict, lhs);
}
