//===- Solver.cpp - Linear reasoning about terms --------------------------===//
//
// Terms wrap, and linear constraints do not. This file translates the one into
// the other, and Formula.cpp searches for a contradiction. Can two invocations
// meet if one writes a[2 * id] and the other reads a[2 * id + 1]? With x and y
// for their ids, and k for the wraps, that needs
//
//     2x - (2y + 1) = k * 2^32,
//
// whose left side is odd. Where the ranges leave k one value, it is a constant.
//
// The constraints may allow more than the kernel can do, and never less. So a
// refutation is a proof, and the lack of one says nothing. It is so because
// each run of the kernel gives the variables values that satisfy every
// constraint:
//
//  1. A sum is only congruent to its term. To be compared, it is brought into
//     the term's range, signed or not, by a variable multiple of the modulus.
//  2. Two terms are equal if they differ by such a multiple.
//  3. A term has one variable for both invocations only if they must agree on
//     it.
//  4. A signed quotient rounds toward zero. Only a power of two may take its
//     remainder from a sum that has not been brought into range.
//  5. A product of two unknowns is the true product, which may exceed the
//     width.
//  6. What is not understood, or is too large, is a free variable or is left
//     out.
//
//===----------------------------------------------------------------------===//

#include "kernel/Analysis/Solver/Solver.h"
#include "Formula.h"

using namespace mlir;
using namespace mlir::kernel;
using enum Operator;

/// The cost of a proof grows steeply with the number of variables.
constexpr size_t maxVariables = 24;
constexpr size_t maxFormulas = 400;

static Integer toInteger(const APInt &value, bool isSigned) {
  if (isSigned || value.isNonNegative() || value.getBitWidth() < 64)
    return Integer(isSigned ? value.getSExtValue() : value.getZExtValue());
  return Integer(value.sext(128) - APInt::getHighBitsSet(128, 64));
}

/// Two to the power of the width, in halves since 64 bits cannot hold it.
static Integer getModulus(TermRef term) {
  Integer half(int64_t{1} << (term->getWidth() / 2));
  return half * half * (1 + term->getWidth() % 2);
}

static Interval getInterval(TermRef term, bool isSigned) {
  const llvm::ConstantRange &range = term->range;
  return {toInteger(isSigned ? range.getSignedMin() : range.getUnsignedMin(),
                    isSigned),
          toInteger(isSigned ? range.getSignedMax() : range.getUnsignedMax(),
                    isSigned)};
}

namespace {
/// Gives terms linear values, and tests formulas. A `side` says which of the
/// two invocations computes a term. What defines a new variable is required at
/// once, even for a term in one arm of an alternative: every operator is total,
/// so a definition rules out no run.
///
/// Copying one is how a failed addition is undone.
class Translator {
public:
  Translator(Terms &terms, Variance shared, std::deque<Formula> &storage)
      : terms(&terms), shared(shared), storage(&storage) {}

  /// A formula that is true whenever `test` has the value `holds`.
  const Formula *translate(TermRef test, unsigned side, bool holds = true);
  /// The same, for the test that two terms are equal.
  const Formula *equate(SidedTerm lhs, SidedTerm rhs, bool holds = true);
  const Formula *any(ArrayRef<const Formula *> parts) {
    return make(
        {Formula::Kind::Any, {}, SmallVector<const Formula *, 2>(parts)});
  }
  void require(const Formula *formula) { required.push_back(formula); }
  bool isTooLarge() const {
    return bounds.size() > maxVariables || formulaCount > maxFormulas;
  }
  bool refute(Budget &budget) const {
    return !isTooLarge() && isUnsatisfiable(bounds, required, budget);
  }

private:
  struct Product {
    Linear factors[2], result;
    std::pair<TermRef, unsigned> keys[2];
  };

  const Formula *make(Formula formula) {
    ++formulaCount;
    return &storage->emplace_back(std::move(formula));
  }
  const Formula *all(ArrayRef<const Formula *> parts) {
    return make(
        {Formula::Kind::All, {}, SmallVector<const Formula *, 2>(parts)});
  }
  const Formula *atMost(const Linear &lhs, const Linear &rhs) {
    return make({Formula::Kind::NotNegative, rhs - lhs});
  }
  const Formula *same(const Linear &lhs, const Linear &rhs) {
    return make({Formula::Kind::Zero, rhs - lhs});
  }
  /// Terms with one key have one value, and so share their variables.
  std::pair<TermRef, unsigned> getKey(TermRef term, unsigned side) const {
    return {term, term->variance > shared ? side : 0};
  }
  Linear addVariable(Interval interval);
  Linear fit(const Linear &value, Interval interval, const Integer &modulus);

  /// Equals `term` modulo two to the power of its width.
  Linear getCongruent(TermRef term, unsigned side);
  /// Equals `term`, read as signed or not. It may cost a variable.
  Linear getExact(TermRef term, unsigned side, bool isSigned);
  /// As `getCongruent`, for a term that is no sum.
  Linear definePart(TermRef term, unsigned side);
  Linear defineDivision(TermRef term, unsigned side);
  Linear defineChoice(TermRef term, unsigned side);
  Linear defineProduct(TermRef term, unsigned side);

  Terms *terms;
  Variance shared;
  std::deque<Formula> *storage;
  size_t formulaCount = 0;
  SmallVector<Interval> bounds;
  SmallVector<const Formula *> required;
  /// What `definePart` gave, and `getExact` for unsigned and for signed.
  DenseMap<std::pair<TermRef, unsigned>, Linear> parts, exact[2];
  SmallVector<Product, 0> products;
};
} // namespace

Linear Translator::addVariable(Interval interval) {
  if (interval.least == interval.most)
    return interval.least;
  bounds.push_back(std::move(interval));
  return Linear::ofVariable(bounds.size() - 1);
}

/// `value` less as many times `modulus` as can bring it into `interval`.
///
/// At four bits, x + 12 with x from 0 to 7 becomes x + 12 - 16k, with k either
/// 0 or 1. The caller requires that the result does lie in the interval.
Linear Translator::fit(const Linear &value, Interval interval,
                       const Integer &modulus) {
  Interval own = getBounds(value, bounds);
  Integer fewest = llvm::ceilDiv(own.least - interval.most, modulus);
  Integer most = llvm::floorDiv(own.most - interval.least, modulus);
  return value - addVariable({fewest, std::max(fewest, most)}) * modulus;
}

/// Factors are read as signed, so that x - 1 is not x + 4294967295, which would
/// need a wrap for nearly every x.
Linear Translator::getCongruent(TermRef term, unsigned side) {
  Sum sum = terms->getSum(term);
  unsigned width = term->getWidth();
  Linear total = llvm::SignExtend64(sum.constant, width);
  for (auto [part, factor] : sum.parts) {
    if (!parts.contains(getKey(part, side))) {
      Linear value = definePart(part, side);
      parts[getKey(part, side)] = value;
    }
    total = total + parts[getKey(part, side)] *
                        Integer(llvm::SignExtend64(factor, width));
  }
  return total;
}

Linear Translator::getExact(TermRef term, unsigned side, bool isSigned) {
  isSigned &= !term->range.isAllNonNegative();
  if (auto known = exact[isSigned].find(getKey(term, side));
      known != exact[isSigned].end())
    return known->second;
  Interval interval = getInterval(term, isSigned);
  Linear value = fit(getCongruent(term, side), interval, getModulus(term));
  Interval own = getBounds(value, bounds);
  if (own.least < interval.least)
    require(atMost(interval.least, value));
  if (own.most > interval.most)
    require(atMost(value, interval.most));
  return exact[isSigned][getKey(term, side)] = value;
}

/// For a positive constant divisor. x / 4 is a variable q with
/// 0 <= x - 4q <= 3, and x % 4 is that difference. This is exact.
Linear Translator::defineDivision(TermRef term, unsigned side) {
  bool isSigned = term->is(DivS) || term->is(RemS);
  TermRef dividend = term->operands[0];
  Integer divisor(static_cast<int64_t>(term->operands[1]->value));
  // A remainder by a divisor of the modulus does not care about wrapping.
  if (term->is(RemU) && llvm::isPowerOf2_64(term->operands[1]->value)) {
    Linear rest =
        fit(getCongruent(dividend, side), {Integer(0), divisor - 1}, divisor);
    require(all({atMost(0, rest), atMost(rest, divisor - 1)}));
    return rest;
  }
  Linear whole = getExact(dividend, side, isSigned);
  if (term->is(RemU) || term->is(RemS))
    return whole - getCongruent(terms->apply(isSigned ? DivS : DivU, dividend,
                                             term->operands[1]),
                                side) *
                       divisor;
  Linear quotient = addVariable(getInterval(term, isSigned));
  Linear rest = whole - quotient * divisor;
  const Formula *upward = all({atMost(0, rest), atMost(rest, divisor - 1)});
  require(!isSigned ? upward
                    : any({all({atMost(0, whole), upward}),
                           all({atMost(whole, -1), atMost(rest, 0),
                                atMost(1 - divisor, rest)})}));
  return quotient;
}

/// A select, a minimum or a maximum is a variable that equals one operand if
/// the test holds, and the other if not.
Linear Translator::defineChoice(TermRef term, unsigned side) {
  ArrayRef<TermRef> choices = ArrayRef(term->operands).take_back(2);
  bool isSigned = term->is(MinS) || term->is(MaxS);
  bool isMin = term->is(MinS) || term->is(MinU);
  TermRef test = term->is(Select)
                     ? term->operands[0]
                     : terms->apply(isSigned ? LessS : LessU, choices[!isMin],
                                    choices[isMin]);
  Linear result = addVariable(getInterval(term, isSigned));
  auto getCase = [&](unsigned arm) {
    const Formula *taken = translate(test, side, arm == 0);
    return all({taken, same(result, getExact(choices[arm], side, isSigned))});
  };
  require(any({getCase(0), getCase(1)}));
  return result;
}

/// A product is a variable. Of two with a common factor w it is known that they
/// are equal or at least w apart, which proves `row * w + column` one to one.
/// Little else is known, so the variable may take values that the product
/// cannot.
Linear Translator::defineProduct(TermRef term, unsigned side) {
  Product product;
  for (unsigned position : {0, 1}) {
    product.factors[position] = getExact(term->operands[position], side, false);
    product.keys[position] = getKey(term->operands[position], side);
  }
  product.result =
      addVariable({Integer(0), getInterval(term->operands[0], false).most *
                                   getInterval(term->operands[1], false).most});
  for (const Product &other : products)
    for (auto [own, theirs] : {std::pair(0, 0), {0, 1}, {1, 0}, {1, 1}}) {
      if (product.keys[own] != other.keys[theirs])
        continue;
      const Linear &common = product.factors[own];
      const Linear &lhs = product.factors[1 - own];
      const Linear &rhs = other.factors[1 - theirs];
      require(any({all({same(lhs, rhs), same(product.result, other.result)}),
                   all({atMost(lhs + 1, rhs),
                        atMost(product.result + common, other.result)}),
                   all({atMost(rhs + 1, lhs),
                        atMost(other.result + common, product.result)})}));
    }
  // With factors that the guards keep small, it cannot wrap.
  constexpr int64_t small = 1 << 15;
  require(any({atMost(small + 1, product.factors[0]),
               atMost(small + 1, product.factors[1]),
               atMost(product.result, small * small)}));
  products.push_back(product);
  return product.result;
}

Linear Translator::definePart(TermRef term, unsigned side) {
  if (term->kind == Term::Kind::Applied && !isTooLarge()) {
    TermRef last = term->operands.back();
    bool isByPositive = last->isConstant() && last->range.isAllPositive();
    if (isByPositive &&
        llvm::is_contained({DivU, DivS, RemU, RemS}, term->which))
      return defineDivision(term, side);
    if (llvm::is_contained({Select, MinU, MinS, MaxU, MaxS}, term->which))
      return defineChoice(term, side);
    if (term->is(Mul))
      return defineProduct(term, side);
    if (term->is(Truncate))
      return getCongruent(last, side);
    if (term->is(ExtendU) || term->is(ExtendS))
      return getExact(last, side, term->is(ExtendS));
  }
  // Only its range is known, and of a comparison also when it is 1.
  // Taken as signed where that is the shorter interval.
  Linear value = addVariable(getInterval(term, term->range.isWrappedSet()));
  if (term->kind == Term::Kind::Applied && isComparison(term->which) &&
      !isTooLarge())
    require(any({all({same(value, 1), translate(term, side, true)}),
                 all({same(value, 0), translate(term, side, false)})}));
  return value;
}

/// To be equal, congruent values will do, with one variable for the wraps of
/// both. To be unequal, one exact value is below the other.
const Formula *Translator::equate(SidedTerm lhs, SidedTerm rhs, bool holds) {
  if (holds) {
    Linear first = getCongruent(lhs.term, lhs.side);
    Linear difference = first - getCongruent(rhs.term, rhs.side);
    return same(fit(difference, {Integer(0), Integer(0)}, getModulus(lhs.term)),
                0);
  }
  if (getKey(lhs.term, lhs.side) == getKey(rhs.term, rhs.side))
    return any({});
  Linear first = getExact(lhs.term, lhs.side, false);
  Linear second = getExact(rhs.term, rhs.side, false);
  return any({atMost(first + 1, second), atMost(second + 1, first)});
}

/// A negation goes down to the comparisons by De Morgan's laws. Past the size
/// limit a test becomes true, whichever value is asked of it.
const Formula *Translator::translate(TermRef test, unsigned side, bool holds) {
  if (test->isConstant() || isTooLarge())
    return test->isConstant() && test->value != holds ? any({}) : all({});
  ArrayRef<TermRef> operands = test->operands;
  if (test->is(And) || test->is(Or)) {
    const Formula *both[] = {translate(operands[0], side, holds),
                             translate(operands[1], side, holds)};
    return test->is(And) == holds ? all(both) : any(both);
  }
  if (test->is(Xor) && operands[1]->is(1))
    return translate(operands[0], side, !holds);
  if (test->kind != Term::Kind::Applied || !isComparison(test->which))
    return same(getExact(test, side, false), holds);
  if (test->is(Equal) || test->is(Unequal))
    return equate({operands[0], side}, {operands[1], side},
                  test->is(Equal) == holds);
  bool isSigned = test->is(LessS) || test->is(AtMostS);
  bool isStrict = test->is(LessS) || test->is(LessU);
  Linear lhs = getExact(operands[0], side, isSigned);
  Linear rhs = getExact(operands[1], side, isSigned);
  return holds ? atMost(lhs + isStrict, rhs) : atMost(rhs + !isStrict, lhs);
}

/// Adds the facts one by one, and leaves out each that would make the question
/// too large. If some of the facts cannot hold together, nor can all.
bool kernel::refute(const Question &question, Terms &terms, Budget &budget) {
  if (!budget.spend(2000))
    return false;
  std::deque<Formula> storage;
  Translator translator(terms, question.shared, storage);
  auto tryToAdd = [&](function_ref<const Formula *(Translator &)> add) {
    Translator larger = translator;
    larger.require(add(larger));
    if (!larger.isTooLarge())
      translator = std::move(larger);
    budget.spend(500);
  };
  for (auto [first, second] : question.equal)
    tryToAdd([&, first = first, second = second](Translator &into) {
      return into.equate({first, 0}, {second, 1});
    });
  for (const auto &pairs : question.unequal)
    tryToAdd([&](Translator &into) {
      return into.any(llvm::map_to_vector(pairs, [&](auto pair) {
        return into.equate({pair.first, 0}, {pair.second, 1}, false);
      }));
    });
  // The simplest tests first, as they tell the most for their size.
  SmallVector<SidedTerm> tests = question.tests;
  llvm::sort(tests, [](SidedTerm lhs, SidedTerm rhs) {
    return std::tuple(lhs.term->depth, lhs.term->number, lhs.side) <
           std::tuple(rhs.term->depth, rhs.term->number, rhs.side);
  });
  for (SidedTerm test : tests)
    tryToAdd(
        [&](Translator &into) { return into.translate(test.term, test.side); });
  return translator.refute(budget);
}
